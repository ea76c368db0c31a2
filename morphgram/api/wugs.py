"""Inflects a batch of novel words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.pair import PairModel

if TYPE_CHECKING:
    import pandas as pd


def wug(
    bases: str | Iterable[str],
    model: ModelSource = None,
    *,
    k: int | None = None,
    statistic: str | None = None,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """The k best forms of each base, with the columns of `morphgram wug`."""
    found = resolve(model, PairModel, "mgl", preset)
    return to_frame(parallel.table(wug_table, bases, found, jobs, k=k, statistic=statistic))


def wug_table(bases: Iterable[str], model: PairModel, **settings: Any) -> Table:
    return model.wug_table(bases, **settings)
