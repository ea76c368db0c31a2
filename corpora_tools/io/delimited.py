"""Delimited text as rows of cells."""

import csv
import io
from collections.abc import Sequence

from corpora_tools.errors import InputError
from corpora_tools.io.cells import quote_tsv, spreadsheet_safe, unquote

NumberedRows = tuple[list[list[str]], Sequence[int]]


def is_comment(line: str) -> bool:
    return line.startswith("# ") or line == "#"


def split_line(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def split_rows(name: str, text: str, first: int, delimiter: str) -> NumberedRows:
    """The rows, and the line on which each starts, counting from `first`."""
    lines = text.rstrip("\n").split("\n")
    if '"' in text or delimiter == " ":
        return _quoted_rows(name, lines, first, delimiter)
    return [line.split(delimiter) for line in lines], range(first, first + len(lines))


def _quoted_rows(name: str, lines: list[str], first: int, delimiter: str) -> NumberedRows:
    """In TSV, a quotation mark may also be data, such as SAMPA's stress mark."""
    reader = csv.reader(
        (line.strip(" ") + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[list[str]] = []
    numbers = [first]
    try:
        for row in reader:
            spans_lines = first + reader.line_num > numbers[-1] + 1
            if spans_lines and (len(row) == 1 or any("\t" in c and "\n" in c for c in row)):
                raise csv.Error("it runs over several rows")
            rows.append(row)
            numbers.append(first + reader.line_num)
    except csv.Error as error:
        if delimiter != "\t":
            problem = f"a quoted cell is not closed properly ({error})"
            raise InputError(problem, name, numbers[-1]) from error
        rows = [list(map(unquote, line.split("\t"))) for line in lines]
        return rows, range(first, first + len(lines))
    return rows, numbers[:-1]


def delimited_text(columns: Sequence[Sequence[str]], delimiter: str) -> str:
    """Columns of cells as lines of TSV, or of CSV in which no cell can run as a formula."""
    if delimiter == ",":
        text = io.StringIO()
        rows = zip(*(map(spreadsheet_safe, column) for column in columns), strict=True)
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()
    return "\n".join([*map("\t".join, zip(*map(_tsv_cells, columns), strict=True)), ""])


def _tsv_cells(cells: Sequence[str]) -> Sequence[str]:
    # One look at the whole column usually shows that no cell needs quotes.
    text = "".join(cells)
    return list(map(quote_tsv, cells)) if any(mark in text for mark in '"\t\n\r') else cells
