"""Tables in TSV, CSV and xlsx, as people save them."""

import logging
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.io.cells import column_text, unguard
from corpora_tools.io.columns import HeaderTest, Table, column_key
from corpora_tools.io.delimited import delimited_text, is_comment, split_line, split_rows
from corpora_tools.io.files import Document, FilePath, atomic_write, suffix
from corpora_tools.io.numerals import is_number

log = logging.getLogger(__name__)

MAX_TITLE_LINES = 50
MAX_ABSENT_CELLS = 20_000_000
_QUOTED_CELL = re.compile(r'(?<![^\n\t,;])"(?:[^"\t]|"")*+(?:"(?![^\n\t,;])|\Z)')
_TREE = re.compile(r"\s*\(\S+ .*\)")


def find_table(document: Document, is_header: HeaderTest, spaced: bool = False) -> Table | None:
    """The table under the first row whose keys pass `is_header`, or None if no row does.

    With `spaced`, columns may also be separated by spaces.
    """
    if document.is_workbook:
        return _find_sheet(document, is_header)
    if (found := _find_header(document, is_header, spaced)) is None:
        return None
    name, (top, delimiter) = document.name, found
    *above, header = (split_line(line, delimiter) for line in top)
    _pass_over(name, above, header)
    body = document.text.split("\n", len(above))[-1]
    table = table_of_rows(name, *split_rows(name, body, len(top), delimiter), delimiter)
    if delimiter != "\t" and "'" in body:
        table.header = list(map(unguard, table.header))
        table.columns = [list(map(unguard, column)) for column in table.columns]
    return table


def has_header(document: Document, is_header: HeaderTest) -> bool:
    if document.is_workbook:
        return _find_sheet(document, is_header) is not None
    return _find_header(document, is_header, False) is not None


def _find_header(
    document: Document, is_header: HeaderTest, spaced: bool
) -> tuple[list[str], str] | None:
    """The lines down to the header, and its delimiter."""
    top = document.text[:200_000].split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES]
    starts = _row_starts(top)
    for delimiters in ("\t,;|", " " * spaced):
        for start, line in zip(starts, map(top.__getitem__, starts), strict=True):
            rows = {delimiter: split_line(line, delimiter) for delimiter in delimiters}
            fitting = [d for d, cells in rows.items() if _heads_table(cells, is_header)]
            if fitting and not (is_comment(line) and "\t" not in line):
                delimiter = max(fitting, key=lambda d: len(rows[d]))
                is_lone = len(rows[delimiter]) == 1 and document.suffix == ".csv"
                return top[: start + 1], "," if is_lone else delimiter
    return None


def _row_starts(lines: list[str]) -> list[int]:
    """The lines that do not continue a quoted cell, such as a survey's instructions."""
    text, inside = "\n".join(lines), set[int]()
    for cell in _QUOTED_CELL.finditer(text):
        if "\n" in cell[0]:
            first = text.count("\n", 0, cell.start()) + 1
            inside.update(range(first, first + cell[0].count("\n")))
    return [number for number in range(len(lines)) if number not in inside]


def _heads_table(cells: list[str], is_header: HeaderTest) -> bool:
    """A row that holds a tree is data, even if its word is "tree" or "word"."""
    return is_header(list(map(column_key, cells))) and not any(map(_TREE.match, cells))


def _pass_over(name: str, above: list[list[str]], header: list[str]) -> None:
    """Accounts for the lines above the header. Titles may go, but not data, as after `sort`."""
    width = sum(map(bool, header))
    filled = [[cell for cell in row if cell.strip()] for row in above]
    full = [
        line
        for line, row in enumerate(filled, 1)
        if row and row[0][0] != "#" and row[0][-1] != ":" and len(row) == width > 1
    ]
    if len(full) > 1 or any(_TREE.match(cell) for row in filled for cell in row[1:]):
        problem = f"rows stand above the header on line {len(above) + 1}; move it to the top"
        raise InputError(problem, name, min(full, default=1))
    if count := sum(map(bool, filled)):
        log.info("%s: passed over %d line(s) above the header", name, count)


def table_of_rows(
    name: str, rows: list[list[str]], lines: Sequence[int], delimiter: str | None
) -> Table:
    """The first row is the header. Blank rows, comments and repeats of the header are left out."""
    header, rows, lines = [cell.strip() for cell in rows[0]], rows[1:], lines[1:]
    if set(map(len, rows)) - {len(header)}:
        if all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for row in rows):
            header.insert(0, "")  # R's write.table gives its row numbers no heading
        width = len(header)
        if width * len(rows) - sum(map(len, rows)) > MAX_ABSENT_CELLS:
            raise InputError(f"the rows are far shorter than the header's {width:,} cells", name)
        for row, line in zip(rows, lines, strict=True):
            if delimiter and row and is_comment(row[0]) and width > 1 and not 1 < len(row) <= width:
                row.clear()
            if any(map(str.strip, row[width:])):
                problem = f"has {len(row)} cells, but the header has {width}"
                hint = "; put a cell that holds a comma in quotes" * (delimiter == ",")
                raise InputError(problem + hint, name, line)
            row[width:] = []
            row += [""] * (width - len(row))
    columns = [[row[index].strip() for row in rows] for index in range(len(header))]
    table = Table(name, header, columns, lines, delimiter)
    if "" in columns[0] or header[0] in columns[0]:
        cells = list(zip(*columns, strict=True))
        heading = tuple(header) if len(header) > 1 else None
        if heading in cells:
            log.info("%s: passed over %d repeat(s) of the header", name, cells.count(heading))
        table = table.select([i for i, row in enumerate(cells) if any(row) and row != heading])
    if delimiter == "|" and len(table) and not "".join(c[0] for c in table.columns).strip(":-"):
        table = table.select(range(1, len(table)))  # the rule under a Markdown header
    if _ends_in_total(table):
        log.info("%s, line %d: passed over a row of totals", name, table.lines[-1])
        table = table.select(range(len(table) - 1))
    return table


def _ends_in_total(table: Table) -> bool:
    """A word may be "total", so the rest of the row must be numbers, and one must add up."""
    if len(table) < 3:
        return False
    label, *rest = [column[-1] for column in table.columns if column[-1]] or [""]
    if label.lower() != "total" or not all(map(is_number, rest)):
        return False
    for index in range(len(table.columns)):
        with suppress(InputError):
            *values, total = table.numbers(index, "measure")
            parts = list(filter(None, values))
            if total and len(parts) > 1 and math.isclose(total, sum(parts), rel_tol=1e-4):
                return True
    return False


def _find_sheet(document: Document, is_header: HeaderTest) -> Table | None:
    from corpora_tools.io.workbooks import read_sheets

    found = []
    for title, rows in read_sheets(document).items():
        for start, row in enumerate(rows[:MAX_TITLE_LINES]):
            if _heads_table(row, is_header):
                found.append((title, rows, start))
                break
    if not found:
        return None
    title, rows, start = found[0]
    if len(found) > 1:
        titles = ", ".join(repr(title) for title, *_ in found)
        problem = f"several sheets hold such a table ({titles}); save the one to read on its own"
        raise InputError(problem, document.name)
    _pass_over(document.name, rows[:start], rows[start])
    return table_of_rows(document.name, rows[start:], range(start + 1, len(rows) + 1), None)


def write_table(path: FilePath, columns: Mapping[str, Sequence[Any]]) -> None:
    """Writes xlsx or CSV if the extension says so, and otherwise TSV. None is an empty cell."""
    with atomic_write(path) as file:
        if suffix(path) == ".xlsx":
            from corpora_tools.io.workbooks import workbook_bytes

            file.write(workbook_bytes(columns))
            return
        delimiter = "," if suffix(path) == ".csv" else "\t"
        text = delimited_text([[name, *column_text(c)] for name, c in columns.items()], delimiter)
        # Without the mark, Excel reads a CSV file in UTF-8 as Windows-1252.
        file.write(text.encode("utf-8-sig" if delimiter == "," and not text.isascii() else "utf-8"))
