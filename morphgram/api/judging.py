"""Judges a batch of words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.formalisms.judge import Judge

if TYPE_CHECKING:
    import pandas as pd


def judge(words: Any, model: ModelSource = None, *, jobs: int | None = None) -> pd.DataFrame:
    """How acceptable each word is, from 0 to 1, with its morphemes and the reason.

    `words` are as `score` takes them. `model` is a judge, by default the English one.
    """
    return to_frame(parallel.table(judge_table, words, judging_model(model), jobs))


def judging_model(model: ModelSource) -> Judge:
    return resolve(model, Judge, "judge")


def judge_table(words: Any, model: Judge) -> Table:
    return model.judge_table(words)
