"""The public readers: those of `readers/`, which here also take a data set's name, or `english`."""

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from corpora_tools import english
from corpora_tools.datasets.catalogue import is_dataset
from corpora_tools.readers import (
    features,
    illicit,
    items,
    lexicons,
    lists,
    pairs,
    ratings,
    treebanks,
)

Reader = TypeVar("Reader", bound=Callable[..., Any])


def is_english(source: object) -> bool:
    """Whether a source names the built-in English data. A file of that name comes first."""
    return isinstance(source, str) and source == "english" and not os.path.exists(source)


def _by_name(reader: Reader, kind: str, in_english: Callable[[], Any] | None = None) -> Reader:
    """`kind` picks the part of a data set."""

    @functools.wraps(reader)
    def read(source: Any, **options: Any) -> Any:
        if in_english and is_english(source):
            return in_english()
        if isinstance(source, str) and is_dataset(source):
            from corpora_tools.datasets.download import load_dataset

            records = load_dataset(source, kind)
            source = records if isinstance(records, list) else [records]
        return reader(source, **options)

    read.__module__ = __name__  # where pickle looks for it
    return cast(Reader, read)


read_treebank = _by_name(
    treebanks.read_treebank, "treebank", lambda: english.entries(frequencies=True)
)
read_lexicon = _by_name(lexicons.read_lexicon, "treebank", english.entries)
read_pairs = _by_name(pairs.read_pairs, "pairs")
read_ratings = _by_name(ratings.read_ratings, "ratings")
read_features = _by_name(features.read_features, "features")
read_items = _by_name(items.read_items, "items")
read_words = _by_name(lists.read_words, "words")
read_illicit = _by_name(illicit.read_illicit, "illicit")
