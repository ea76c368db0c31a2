"""Inflects a batch of novel words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from corpora_tools.readers.pairs import bases_in
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.pair import PairModel

if TYPE_CHECKING:
    import pandas as pd


def wug(
    bases: Any,
    model: ModelSource = None,
    *,
    k: int | None = None,
    statistic: str | None = None,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """The k best forms of each base, with the columns of `morphgram wug`.

    `bases` is one or many, or a DataFrame with a `base` or `word` column.
    """
    found = resolve(model, PairModel, "mgl", preset)
    texts, is_column = bases_in(bases)
    settings = {"k": k, "statistic": statistic}
    sound = is_column and found.is_in_sound([text] for text in texts)
    return to_frame(parallel.table(wug_table, texts, found, jobs, **settings, sound=sound))


def wug_table(bases: Iterable[str], model: PairModel, **settings: Any) -> Table:
    return model.wug_table(bases, **settings)
