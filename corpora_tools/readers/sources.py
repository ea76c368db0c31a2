"""What readers accept: a path, a DataFrame, or records."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, TypeAlias

from corpora_tools.errors import InputError
from corpora_tools.formats.known import wrong_kind
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document, FilePath
from corpora_tools.io.tables import find_table

Source: TypeAlias = FilePath | Iterable[Any]


def open_source(source: Source | Document, encoding: str | None) -> Document | Table | list[Any]:
    """A file to parse, a table, or a list of records."""
    if isinstance(source, Document):
        return source
    if isinstance(source, str | os.PathLike):
        return Document(source, encoding)
    if hasattr(source, "columns") and hasattr(source, "reset_index"):
        return _frame_table(source)
    if isinstance(source, Mapping):
        if any(isinstance(c, str) or not isinstance(c, Iterable) for c in source.values()):
            raise InputError("a mapping must give a list of values for each column's name")
        return Table.from_columns("the columns", source.items())
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"expected a path, a DataFrame or records; got {type(source).__name__}")
    records: list[Any] = list(source)
    if records and all(isinstance(record, dict) for record in records):
        names = dict.fromkeys(chain.from_iterable(records))
        return Table.from_columns("the records", ((n, [r.get(n) for r in records]) for n in names))
    return records


def _frame_table(frame: Any) -> Table:
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    return Table.from_columns("the DataFrame", ((n, cells.tolist()) for n, cells in frame.items()))


def require_table(opened: Document | Table, expected: str, *columns: str) -> Table:
    """The table that has these columns and at least one row."""
    if isinstance(opened, Document):
        table = find_table(opened, having(*columns), spaced=len(columns) > 1)
        if table is None:
            raise wrong_kind(opened, expected)
        opened = table
    if not len(opened):
        raise InputError("has a header but no rows", opened.name)
    return opened


def require_records(records: list[Any], record_type: type) -> list[Any]:
    for number, record in enumerate(records, 1):
        if not isinstance(record, record_type):
            found = f"record {number} is {record!r:.80}"
            raise InputError(f"expected {record_type.__name__} records, but {found}")
    return records
