"""Inflects a batch of novel words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from corpora_tools.readers.pairs import base_text, bases_in
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.pair import Cue, PairModel

if TYPE_CHECKING:
    import pandas as pd


def wug(
    bases: Any,
    model: ModelSource = None,
    *,
    k: int | None = None,
    statistic: str | None = None,
    cell: str | None = None,
    cue: Cue = None,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """The k best forms of each base, with the columns of `morphgram wug`.

    `bases` is one or many, or a DataFrame with a `base` or `word` column. A model of paradigms
    gives the `cell` that is named, or else every cell. `cue` is such as `{"gender": "f"}`.
    """
    found = resolve(model, PairModel, default_kind(statistic, preset), preset)
    asked, is_column = bases_in(bases)
    settings = {"k": k, "statistic": statistic, "cell": cell, "cue": cue}
    sound = is_column and found.is_in_sound([base_text(each)] for each in asked)
    return to_frame(parallel.table(wug_table, asked, found, jobs, **settings, sound=sound))


def default_kind(statistic: str | None = None, preset: str | None = None) -> str:
    """`maxent`, unless a preset or a statistic asks for the rule learner."""
    return "maxent" if preset is None and statistic in (None, "probability") else "mgl"


def wug_table(bases: Iterable[Any], model: PairModel, **settings: Any) -> Table:
    return model.wug_table(bases, **settings)
