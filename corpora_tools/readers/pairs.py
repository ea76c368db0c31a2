"""Paired forms: a base and a form derived from it."""

import re
from itertools import repeat
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.formats.java import read_learner_file
from corpora_tools.formats.known import recognise
from corpora_tools.io.columns import Table
from corpora_tools.io.files import Document, collector_paused
from corpora_tools.io.tables import table_of_rows
from corpora_tools.readers.sources import Source, open_source, require_table
from corpora_tools.records import Pair
from corpora_tools.trees import MAX_WORD_LENGTH

_COLUMNS = ("base", "derived", "frequency", "tag")
_COUNTED_PAIR = re.compile(r"[^\t]*[^\t\d][^\t]*\t[^\t]*[^\t\d][^\t]*\t\d[\d.,]*(?:\t[^\t]*)?")


def read_pairs(source: Source | Document, *, encoding: str | None = None) -> list[Pair]:
    """The pairs of a table, a `.in` file or a data set, with their forms as written.

    `source` may also be a DataFrame, or hold pairs or (base, derived[, frequency[, tag]]) tuples.
    """
    with collector_paused():
        opened = open_source(source, encoding)
        if isinstance(opened, list):
            pairs = opened if all(isinstance(r, Pair) for r in opened) else _from_tuples(opened)
        elif isinstance(opened, Document) and recognise(opened) == "mgl":
            pairs = read_learner_file(opened).pairs
        else:
            if isinstance(opened, Document):
                opened = _without_header(opened)
            expected = "paired forms: a table with `base` and `derived` columns"
            pairs = _from_table(require_table(opened, expected, "base", "derived"))
    for pair in pairs:
        for form in (pair.base, pair.derived):
            if len(form) > MAX_WORD_LENGTH and len(form.replace(" ", "")) > MAX_WORD_LENGTH:
                problem = f"the form {form[:20]!r}... is longer than {MAX_WORD_LENGTH} characters"
                raise InputError(problem, pair.source, pair.line)
    return pairs


def _without_header(document: Document) -> Document | Table:
    """Only a frequency in the first row shows that it is data, not a header with other names."""
    if not document.head or not all(_COUNTED_PAIR.fullmatch(x[:500]) for x in document.head[:5]):
        return document
    rows = [list(_COLUMNS), *(line.split("\t") for line in document.text.split("\n"))]
    return table_of_rows(document.name, rows, range(len(rows)), "\t")


def _from_table(table: Table) -> list[Pair]:
    return list(
        map(
            Pair,
            table.required("base"),
            table.required("derived"),
            table.numbers("frequency", "count"),
            table.optional("tag"),
            repeat(table.name),
            table.lines,
        )
    )


def _from_tuples(records: list[Any]) -> list[Pair]:
    rows = []
    for number, record in enumerate(records, 1):
        if isinstance(record, Pair):
            record = (record.base, record.derived, record.frequency, record.tag)
        if not (
            isinstance(record, tuple | list)
            and 2 <= len(record) <= len(_COLUMNS)
            and all(isinstance(form, str) for form in record[:2])
        ):
            found = f"record {number} is {record!r:.80}"
            raise InputError(f"expected (base, derived[, frequency[, tag]]), but {found}")
        rows.append([*record, None, None][: len(_COLUMNS)])
    columns = zip(_COLUMNS, zip(*rows, strict=True), strict=True)
    return _from_table(Table.from_columns("the pairs", columns))
