"""Ratings, with a row for each judgment or, as survey tools export them, for each subject."""

import re

from corpora_tools.formats.known import wrong_kind
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document, collector_paused
from corpora_tools.io.tables import find_table
from corpora_tools.readers.sources import Source, open_source, require_records, require_table
from corpora_tools.readers.surveys import is_wide_header, wide_ratings
from corpora_tools.records import Rating

_EXPECTED = (
    "ratings: a table with `rating` and either `word` or `base` and `derived`, "
    "or with `subject` and a column for each word"
)
_COLUMNS = ("rating", "word", "base", "derived", "subject", "order", "class", "phonotactic_rating")


def read_ratings(source: Source | Document, *, encoding: str | None = None) -> list[Rating]:
    """The judgments in a table or a data set. A missing rating is kept, as None."""
    with collector_paused():
        opened = open_source(source, encoding)
        if isinstance(opened, list):
            return require_records(opened, Rating)
        if isinstance(opened, Document):
            table = find_table(opened, _is_long_header, spaced=True)
            if table is None:
                table = find_table(opened, is_wide_header)
            if table is None:
                raise wrong_kind(opened, _EXPECTED)
            opened = table
        table = require_table(opened, _EXPECTED)
        if not _is_long_header(table.keys) and is_wide_header(table.keys):
            return wide_ratings(table)
        return _long_ratings(table)


def _is_long_header(keys: list[str]) -> bool:
    return having("rating", "word")(keys) or having("rating", "base", "derived")(keys)


def _long_ratings(table: Table) -> list[Rating]:
    paired = "base" in table and "derived" in table
    # Beside a pair, a column called `item` numbers it and is no word.
    names = [n for n in _COLUMNS if n != "word" or not paired or "word" in table.keys]
    absent = [None] * len(table)
    extras = {name: table.columns[index] for name, index in table.others(*names).items()}
    return list(
        map(
            Rating,
            table.numbers(table.index("rating"), "rating"),
            absent
            if "word" not in names
            else table.optional("word")
            if paired
            else table.required("word"),
            table.required("base") if paired else table.optional("base"),
            table.required("derived") if paired else table.optional("derived"),
            _labels(table, "subject"),
            _labels(table, "order"),
            table.optional("class"),
            table.numbers("phonotactic_rating", "rating"),
            [{name: cells[row] for name, cells in extras.items()} for row in range(len(table))],
            [table.name] * len(table),
            table.lines,
        )
    )


def _labels(table: Table, name: str) -> list[str | None]:
    """Without the .0 that pandas gives to whole numbers in a column with a gap."""
    cells = table.optional(name)
    tidy = {cell: cell and re.sub(r"^(\d+)[.,]0$", r"\1", cell) for cell in set(cells)}
    return [tidy[cell] for cell in cells]
