"""The words that a command or function is given, each perhaps with a tree that fixes it."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document
from corpora_tools.io.tables import has_header
from corpora_tools.readers.items import read_items
from corpora_tools.readers.lists import read_words
from corpora_tools.readers.sources import open_source
from corpora_tools.shapes import check_trees


def given_words(source: Any) -> Iterable[Any]:
    """One word or many; or a file or DataFrame, whose `tree` column makes its words `Item`s."""
    if isinstance(source, Document):
        has_trees = has_header(source, having("word", "tree"))
    elif hasattr(source, "columns") or _is_columns(source):
        has_trees = "tree" in cast(Table, open_source(source, None))
    else:
        is_one = isinstance(source, str) or hasattr(source, "label")
        return [source] if is_one or not isinstance(source, Iterable) else source
    if not has_trees:
        return read_words(source)
    items = read_items(source)
    check_trees(items, each=True)
    return items


def _is_columns(source: Any) -> bool:
    return isinstance(source, Mapping) and any(isinstance(c, list) for c in source.values())
