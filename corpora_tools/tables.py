"""Tables in TSV, CSV and xlsx, as people save them."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from corpora_tools.cells import as_text, quote_tsv, spreadsheet_safe, unguard, unquote
from corpora_tools.errors import InputError
from corpora_tools.files import Document, FilePath, atomic_write, suffix
from corpora_tools.numerals import Kind, parse_numbers

__all__ = ["Table", "find_table", "quote_tsv", "spreadsheet_safe", "write_table"]

log = logging.getLogger(__name__)

HeaderTest = Callable[[list[str]], bool]

MAX_TITLE_LINES = 50
# Other names for a column, tried in order when its own is absent.
ALIASES = {
    "word": ("words", "stimulus", "item"),
    "tree": ("trees", "parse"),
    "frequency": ("freq", "count", "token_frequency", "frequencies"),
    "rating": ("ratings", "judgment", "judgement", "acceptability", "response"),
    "subject": (
        *("participant", "subj", "subject_id", "subjectid", "participant_id", "participantid"),
        *("respondent", "respondent_id", "responseid", "response_id", "workerid", "worker_id"),
        *("pid", "prolific_pid"),
    ),
    "order": ("trial_order", "trial_number", "trial_index", "trial"),
    "segment": ("segments", "phoneme", "phone", "symbol", "seg", "ipa"),
}
_SPREADSHEET_ERRORS = frozenset(["#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#ERROR!"])
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060"))


@cache
def column_key(name: str) -> str:
    """A heading without its case and punctuation: `Phonotactic Rating` is phonotactic_rating."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def position(keys: Sequence[str], name: str) -> int | None:
    return next((keys.index(k) for k in (name, *ALIASES.get(name, ())) if k in keys), None)


def having(*names: str) -> HeaderTest:
    return lambda keys: all(position(keys, name) is not None for name in names)


class Table:
    """Columns of trimmed text, and the line that each row came from.

    `delimiter` is None where the cells were typed values, so that their numbers are unambiguous.
    """

    def __init__(
        self,
        name: str,
        header: Sequence[str],
        columns: list[list[str]],
        lines: Sequence[int],
        delimiter: str | None = None,
    ) -> None:
        self.name, self.header, self.columns = name, list(header), columns
        self.lines, self.delimiter = lines, delimiter
        self.keys = list(map(column_key, header))

    @classmethod
    def from_columns(cls, name: str, columns: Iterable[tuple[Any, Iterable[Any]]]) -> "Table":
        header, cells = [], []
        for heading, values in columns:
            header.append(str(heading))
            cells.append([unicodedata.normalize("NFC", as_text(v)).strip() for v in values])
        if len(set(map(len, cells))) > 1:
            raise InputError("the columns differ in length", name)
        return cls(name, header, cells, range(1, len(cells[0]) + 1 if cells else 1))

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return position(self.keys, name) is not None

    def error(self, problem: str, row: int) -> InputError:
        return InputError(problem, self.name, self.lines[row])

    def index(self, name: str) -> int:
        index = position(self.keys, name)
        if index is None:
            raise InputError(f"has no `{name}` column, only {', '.join(self.header)}", self.name)
        for other, key in enumerate(self.keys):
            if key == self.keys[index] and self.columns[other] != self.columns[index]:
                raise InputError(f"has two different columns called `{key}`", self.name)
        if self.keys[index] != name:
            log.info("%s: taking `%s` as the `%s` column", self.name, self.header[index], name)
        return index

    def required(self, name: str) -> list[str]:
        """A column in which every row has one line of text."""
        cells = self.columns[self.index(name)]
        if not all(cells):
            raise self.error(f"the `{name}` cell is empty", cells.index(""))
        joined = "".join(cells)
        if "#" in joined or "\t" in joined or "\n" in joined:
            for row, cell in enumerate(cells):
                if cell in _SPREADSHEET_ERRORS:
                    raise self.error(f"the `{name}` cell is the spreadsheet error {cell}", row)
                if name != "tree" and ("\t" in cell or "\n" in cell):
                    raise self.error(f"the `{name}` cell holds a tab or a line break", row)
        return cells

    def optional(self, name: str) -> list[str | None]:
        if name not in self:
            return [None] * len(self)
        return [cell or None for cell in self.columns[self.index(name)]]

    def numbers(self, column: str | int, kind: Kind) -> list[float | None]:
        if isinstance(column, str):
            if column not in self:
                return [None] * len(self)
            column = self.index(column)
        try:
            return parse_numbers(self.columns[column], kind, self.delimiter)
        except InputError as error:
            problem = f"in `{self.header[column]}`, {error.problem}"
            raise self.error(problem, error.line or 0) from None

    def others(self, *names: str) -> dict[str, int]:
        """The heading and index of each named column that is not one of `names`."""
        used = {self.keys[i] for name in names if (i := position(self.keys, name)) is not None}
        found: dict[str, int] = {}
        for index, heading in enumerate(self.header):
            if heading and self.keys[index] not in used:
                first = found.setdefault(heading, index)
                if self.columns[first] != self.columns[index]:
                    raise InputError(f"has two different columns called `{heading}`", self.name)
        return found

    def select(self, rows: Sequence[int]) -> "Table":
        columns = [[column[row] for row in rows] for column in self.columns]
        lines = [self.lines[row] for row in rows]
        return Table(self.name, self.header, columns, lines, self.delimiter)


def find_table(document: Document, is_header: HeaderTest, spaced: bool = False) -> Table | None:
    """The table under the first row whose keys pass `is_header`, or None if no row does.

    With `spaced`, columns may also be separated by spaces.
    """
    if document.is_workbook:
        return _find_sheet(document, is_header)
    top = document.text[:1_000_000].split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES]
    for delimiters in ("\t,;|", " " * spaced):
        for start, line in enumerate(top):
            headers = {d: list(map(column_key, _split_line(line, d))) for d in delimiters}
            fitting = [d for d, keys in headers.items() if is_header(keys)]
            if not fitting or line.startswith("# ") and any(map(_is_comment, top[start + 1 :][:1])):
                continue
            delimiter = max(fitting, key=lambda d: len(headers[d]))
            if len(headers[delimiter]) == 1 and document.suffix == ".csv":
                delimiter = ","
            _note_title(document.name, top[:start])
            body = document.text.split("\n", start)[-1]
            return _delimited_table(document.name, body, start + 1, delimiter)
    return None


def _is_comment(line: str) -> bool:
    return line.startswith("# ") or line == "#"


def _note_title(name: str, lines: Sequence[str]) -> None:
    if count := sum(bool(line.strip(" \t,;")) for line in lines):
        log.info("%s: passed over %d line(s) above the header", name, count)


def _split_line(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _delimited_table(name: str, text: str, first: int, delimiter: str) -> Table:
    if "\u200b" in text or "\u2060" in text:
        text = text.translate(_INVISIBLE)
    lines = text.rstrip("\n").split("\n")
    numbers: Sequence[int] = range(first, first + len(lines))
    if '"' not in text and delimiter != " ":
        rows = [line.split(delimiter) for line in lines]
    else:
        rows, numbers = _quoted_rows(name, lines, first, delimiter)
    table = table_of_rows(name, rows, numbers, delimiter)
    if delimiter != "\t" and "'" in text:
        table.header = list(map(unguard, table.header))
        table.columns = [list(map(unguard, column)) for column in table.columns]
    return table


def _quoted_rows(
    name: str, lines: list[str], first: int, delimiter: str
) -> tuple[list[list[str]], Sequence[int]]:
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


def table_of_rows(
    name: str, rows: list[list[str]], lines: Sequence[int], delimiter: str | None
) -> Table:
    """The first row is the header. Blank rows, comments and repeats of the header are left out."""
    header, rows, lines = [cell.strip() for cell in rows[0]], rows[1:], lines[1:]
    if set(map(len, rows)) - {len(header)}:
        if all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for row in rows):
            header.insert(0, "")  # R's write.table gives its row numbers no heading
        width = len(header)
        for row, line in zip(rows, lines, strict=True):
            if row and width > 1 and _is_comment(row[0]) and len(row) != width:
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
        unwanted = {("",) * len(header), tuple(header) if len(header) > 1 else ()}
        cells = zip(*columns, strict=True)
        table = table.select([index for index, row in enumerate(cells) if row not in unwanted])
    return table


def _find_sheet(document: Document, is_header: HeaderTest) -> Table | None:
    from corpora_tools.workbooks import read_sheets

    found = []
    for title, rows in read_sheets(document).items():
        for start, row in enumerate(rows[:MAX_TITLE_LINES]):
            if is_header(list(map(column_key, row))):
                found.append((title, rows, start))
                break
    if not found:
        return None
    title, rows, start = found[0]
    if len(found) > 1:
        titles = ", ".join(repr(title) for title, *_ in found)
        problem = f"several sheets hold such a table ({titles}); save the one to read on its own"
        raise InputError(problem, document.name)
    _note_title(document.name, ["".join(row) for row in rows[:start]])
    return table_of_rows(document.name, rows[start:], range(start + 1, len(rows) + 1), None)


def write_table(path: FilePath, columns: Mapping[str, Sequence[Any]]) -> None:
    """Writes xlsx or CSV if the extension says so, and otherwise TSV. None is an empty cell."""
    with atomic_write(path) as file:
        if suffix(path) == ".xlsx":
            from corpora_tools.workbooks import workbook_bytes

            file.write(workbook_bytes(columns))
            return
        is_csv = suffix(path) == ".csv"
        protect = spreadsheet_safe if is_csv else quote_tsv
        cells = [list(map(protect, map(as_text, [name, *c]))) for name, c in columns.items()]
        rows = zip(*cells, strict=True)
        if is_csv:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(rows)
            # Without the mark, Excel reads UTF-8 as Windows-1252.
            file.write(
                text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
            )
        else:
            file.write("".join(["\t".join(row) + "\n" for row in rows]).encode())
