"""A table's columns, found by name and checked."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.io.cells import as_text
from corpora_tools.io.files import clean_text
from corpora_tools.io.numerals import Kind, parse_numbers

log = logging.getLogger(__name__)

HeaderTest = Callable[[list[str]], bool]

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


@lru_cache(maxsize=1024)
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
            cells.append([clean_text(as_text(v)).strip() for v in values])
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

    def named(self, heading: str) -> int | None:
        """The column that a user means by a heading. Case and punctuation matter only in a tie."""
        alike = [i for i, each in enumerate(self.header) if column_key(each) == column_key(heading)]
        alike = [i for i in alike if self.header[i] == heading] or alike
        if any(self.columns[i] != self.columns[alike[0]] for i in alike):
            raise InputError(f"has two different columns called `{heading}`", self.name)
        return next(iter(alike), None)

    def require_named(self, heading: str) -> int:
        if (index := self.named(heading)) is None:
            known = ", ".join(each[:40] for each in self.header[:100] if each)
            raise InputError(f"has no `{heading}` column, only {known}", self.name)
        return index

    def required(self, name: str) -> list[str]:
        """A column in which every row has one line of text."""
        cells = self._checked(name)
        if not all(cells):
            raise self.error(f"the `{name}` cell is empty", cells.index(""))
        return cells

    def optional(self, name: str) -> list[str | None]:
        if name not in self:
            return [None] * len(self)
        return [cell or None for cell in self._checked(name)]

    def _checked(self, name: str) -> list[str]:
        cells = self.columns[self.index(name)]
        joined = "".join(cells)
        if "#" in joined or "\t" in joined or "\n" in joined:
            for row, cell in enumerate(cells):
                if cell in _SPREADSHEET_ERRORS:
                    raise self.error(f"the `{name}` cell is the spreadsheet error {cell}", row)
                if name != "tree" and ("\t" in cell or "\n" in cell):
                    raise self.error(f"the `{name}` cell holds a tab or a line break", row)
        return cells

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
