"""What a user says about a file of responses, and the numbers that its cells stand for."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.io.cells import as_text
from corpora_tools.io.columns import Table
from corpora_tools.io.conditions import Condition, rows_where
from corpora_tools.io.numerals import is_missing, is_number
from corpora_tools.records import Item

_YES_NO = dict.fromkeys(["yes", "y", "true"], "1") | dict.fromkeys(["no", "n", "false"], "0")
_ONE_ANSWER = re.compile(r"\{\s*\"[^\"]*\"\s*:[^{}]*\}|\[[^\[\],]*\]")


@dataclass(frozen=True)
class Layout:
    """The options of `read_ratings`."""

    response: str | None = None
    word: str | None = None
    subject: str | None = None
    order: str | None = None
    where: Sequence[Condition] = ()
    missing: Sequence[str] = ()
    labels: Sequence[str] = ()
    ignore: Sequence[str] = ()
    items: Sequence[Item] = ()
    # Starts the names of subjects who are known only by their place in a file.
    prefix: str = ""

    @cached_property
    def words(self) -> set[str]:
        return {item.word.casefold() for item in self.items}

    def responses(self, cells: Iterable[str]) -> dict[str, str]:
        """Each cell as a numeral, as "" if it is missing, or else as the text that it is."""
        counts = Counter(cells)
        codes = {_plain(code) for code in self.missing}
        texts = {cell: _unwrapped(cell) for cell in counts}
        # Two labels are a no and a yes. More are the points of a scale, from 1.
        first = int(len(self.labels) > 2)
        names = {label.casefold(): str(at) for at, label in enumerate(self.labels, first)}
        if not names:
            said = sum(counts[cell] for cell, text in texts.items() if text.lower() in _YES_NO)
            if said and said > sum(counts[c] for c, t in texts.items() if is_number(t, "rating")):
                names = _YES_NO

        def meaning(text: str) -> str:
            if _plain(text) in codes:
                return ""
            if text.casefold() in names:
                return names[text.casefold()]
            if is_missing(text):
                return ""
            # Beside labels, a numeral could be taken for one of their points.
            return f"unlabelled {text}" if self.labels and is_number(text, "rating") else text

        return {cell: meaning(text) for cell, text in texts.items()}

    def selected(self, table: Table) -> Table:
        """The rows that meet the conditions."""
        for condition in self.where:
            rows = rows_where(table, condition)
            if not rows:
                seen = sorted(set(table.columns[table.require_named(condition.column)]))
                shown = ", ".join(cell[:30] or "(empty)" for cell in seen[:12])
                raise NoRows(f"no row has {condition}; the column holds: {shown}", table.name)
            table = table.select(rows)
        return table


class NoRows(InputError):
    """A file with no trials, which in a folder is a subject who gave up or was left out."""


def response_values(
    table: Table, index: int, meanings: dict[str, str], advice: str
) -> list[float | None]:
    cells = [meanings[cell] for cell in table.columns[index]]
    column = Table(table.name, [table.header[index]], [cells], table.lines, table.delimiter)
    try:
        return column.numbers(0, "rating")
    except InputError as error:
        if not error.problem.endswith("is not a number"):
            raise
        problem = (
            f"{error.problem}. If it stands for no answer, give it to --missing; if the answers "
            f"are labels, list them from the lowest, as in --scale bad,fair,good; {advice}"
        )
        raise InputError(problem, error.source, error.line) from None


def _plain(text: str) -> str:
    """The same for -99, −99 and -99.0."""
    return re.sub(r"^(-?\d+)[.,]0*$", r"\1", text.strip().replace("−", "-")).casefold()


def _unwrapped(cell: str) -> str:
    """The one answer in jsPsych's {"Q0": 5} or PsychoPy's ['y']."""
    if not _ONE_ANSWER.fullmatch(cell):
        return cell
    if cell[0] == "[":
        return cell[1:-1].strip("'\" ")
    answers = json_object(cell)
    return as_text(*answers.values()) if len(answers) == 1 else cell


def json_object(cell: str) -> dict[str, Any]:
    """Empty, if the cell is anything else. Answers that are not plain values are left out."""
    try:
        found = json.loads(cell) if cell.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return {key: value for key, value in found.items() if not isinstance(value, list | dict)}
