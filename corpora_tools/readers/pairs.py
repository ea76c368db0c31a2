"""Paired forms: a base and a form derived from it."""

import re
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.formats.java import read_learner_file
from corpora_tools.formats.known import recognise
from corpora_tools.formats.unimorph import unimorph_paradigms
from corpora_tools.io.columns import Table, column_key, having, position
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tables import find_table, has_header, table_of_rows
from corpora_tools.readers.lists import read_words
from corpora_tools.readers.sources import Source, open_source, require_table
from corpora_tools.records import Pair
from corpora_tools.trees import MAX_WORD_LENGTH

_COLUMNS = ("base", "derived", "frequency", "tag")
_COUNTED_PAIR = re.compile(r"[^\t]*[^\t\d][^\t]*\t[^\t]*[^\t\d][^\t]*\t\d[\d.,]*(?:\t[^\t]*)?")


def read_pairs(source: Source | Document, *, encoding: str | None = None) -> list[Pair]:
    """The pairs of a table, a UniMorph or `.in` file or a data set, with their forms as written.

    `source` may also be a DataFrame, or hold pairs or (base, derived[, frequency[, tag]]) tuples.
    """
    with collector_paused():
        opened = open_source(source, encoding)
        if isinstance(opened, list):
            pairs = opened if all(isinstance(r, Pair) for r in opened) else _from_tuples(opened)
        elif isinstance(opened, Document) and (read := _own_reader(opened)):
            pairs = read(opened)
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


def read_bases(path: FilePath, *, encoding: str | None = None) -> list[str]:
    """A table's `base` column, or else whatever `read_words` finds."""
    return list(map(base_text, read_asked(path, encoding)))


def read_asked(path: FilePath, encoding: str | None = None) -> list[Any]:
    """`read_bases`; but a base in a row with other columns is a `Pair` with no derived form."""
    document = Document(path, encoding)
    is_table = document.is_workbook or document.suffix in (".csv", ".tsv")
    # In a list, a line "base" is a word, unless it heads a spreadsheet's only column.
    is_headed = is_table and all(column_key(line) == "base" for line in document.head[:1])

    def is_header(keys: list[str]) -> bool:
        is_wide = sum(map(bool, keys)) > 1 and not any(map(str.isdigit, keys))
        return having("base")(keys) and (is_wide or is_headed)

    table = None if recognise(document) == "mgl" else find_table(document, is_header)
    return list(read_words(document)) if table is None else _asked(table, "base")


def bases_in(bases: Any) -> tuple[list[Any], bool]:
    """One base, many, or those of a table; and whether they are a column, and so written alike.

    Each is a text or, as in `read_asked`, a `Pair`.
    """
    if isinstance(bases, str) or not isinstance(bases, Iterable):
        return [bases], False
    is_columns = isinstance(bases, dict) and any(isinstance(c, list) for c in bases.values())
    if (is_columns or hasattr(bases, "columns")) and isinstance(
        table := open_source(bases, None), Table
    ):
        name = "word" if "word" in table and "base" not in table else "base"
        return _asked(table, name), True
    found = list(bases)
    for base in found:
        if isinstance(base, tuple | list | dict | set):
            raise InputError(f"a form must be text; got {base!r:.80}")
    return found, hasattr(bases, "to_frame")


def base_text(asked: Any) -> Any:
    return asked.base if isinstance(asked, Pair) else asked


def _asked(table: Table, name: str) -> list[Any]:
    bases = table.columns[table.index(name)]
    if len(table.keys) == 1:
        return bases
    return _with_other_columns([Pair(base, "") for base in bases], table, name)


def _own_reader(document: Document) -> Callable[[Document], list[Pair]] | None:
    """That for a format other than a table of pairs."""
    found = recognise(document)
    if found == "unimorph" and not has_header(document, having("base", "derived")):
        return unimorph_paradigms
    return (lambda opened: read_learner_file(opened).pairs) if found == "mgl" else None


def _without_header(document: Document) -> Document | Table:
    """Only a frequency in the first row shows that it is data, not a header with other names."""
    if not document.head or not all(_COUNTED_PAIR.fullmatch(x[:500]) for x in document.head[:5]):
        return document
    rows = [list(_COLUMNS), *(line.split("\t") for line in document.text.split("\n"))]
    return table_of_rows(document.name, rows, range(len(rows)), "\t")


def _from_table(table: Table) -> list[Pair]:
    pairs = list(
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
    return _with_other_columns(pairs, table, *_COLUMNS)


def _with_other_columns(pairs: list[Pair], table: Table, *used: str) -> list[Pair]:
    if "cell" in table:
        for pair, cell in zip(pairs, table.optional("cell"), strict=True):
            pair.cell = cell
    taken = {table.keys[at] for n in (*used, "cell") if (at := position(table.keys, n)) is not None}
    for heading, key, cells in zip(table.header, table.keys, table.columns, strict=True):
        # Of two columns with one name, neither is known to be the one that is meant.
        if key and key not in taken and table.keys.count(key) == 1:
            for pair, cell in zip(pairs, cells, strict=True):
                pair.extra[heading] = cell
    return pairs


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
    pairs = _from_table(Table.from_columns("the pairs", columns))
    return [old if isinstance(old, Pair) else new for old, new in zip(records, pairs, strict=True)]
