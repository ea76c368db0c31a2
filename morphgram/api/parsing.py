"""Parses a batch of words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.parser import ParsingModel

if TYPE_CHECKING:
    import pandas as pd


def default_parser(preset: str | None) -> str:
    """The most accurate parser; but a paper's set-up means the paper's parser."""
    return "pcfg" if preset else "fragment"


def parsing_model(model: ModelSource, preset: str | None = None) -> ParsingModel:
    return resolve(model, ParsingModel, default_parser(preset), preset)


def parse(
    words: str | Iterable[str],
    model: ModelSource = None,
    *,
    k: int = 1,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """The k best trees of each word, with the columns of `morphgram parse`.

    `words` is a word, a list, or a DataFrame with a `word` column. A `+` fixes a word's morphemes.
    Without `model`, the parser is the English `fragment`. A word with no tree keeps its row, and
    `note` says why.
    """
    return to_frame(parallel.table(parse_table, words, parsing_model(model, preset), jobs, k=k))


def parse_table(words: Iterable[str], model: ParsingModel, **settings: Any) -> Table:
    return model.parse_table(words, **settings)
