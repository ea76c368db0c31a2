"""Conditions on a table's rows, such as `scope>=10` or `Zone Type=slider`."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from corpora_tools.errors import OptionError
from corpora_tools.io.columns import Table
from corpora_tools.io.numerals import is_number

TESTS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    "~": operator.contains,
}
_CONDITION = re.compile(f"([^<>=!~]+)({'|'.join(TESTS)})=?(.*)", re.DOTALL)


class Condition(NamedTuple):
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return "".join(self)


def parse_condition(text: str) -> Condition:
    parts = _CONDITION.fullmatch(text)
    if not parts:
        raise OptionError(
            f"{text!r} is no condition: write a column, one of {' '.join(TESTS)}, and a value, as "
            "in scope>=10"
        )
    return Condition(*map(str.strip, parts.groups()))


def rows_where(table: Table, condition: Condition) -> list[int]:
    """The rows that meet a condition. Capitals do not matter, and 1.0 equals 1."""
    index, sign = table.require_named(condition.column), condition.sign
    cells, value, test = table.columns[index], condition.value, TESTS[sign]
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    if sign == "~" or (sign in ("=", "!=") and not is_number(value)):
        return [row for row, cell in enumerate(cells) if test(cell.casefold(), value.casefold())]
    try:
        number = float(value)
    except ValueError:
        raise OptionError(f"in {condition}, write a number such as 1200 or 0.5") from None
    # A platform's log has text among the numbers of a column. It meets only !=.
    numeric = set(filter(is_number, set(cells)))
    numbers = [cell if cell in numeric else "" for cell in cells]
    alone = Table(table.name, [condition.column], [numbers], table.lines, table.delimiter)
    return [
        row
        for row, cell in enumerate(alone.numbers(0, "measure"))
        if (sign == "!=" if cell is None else test(cell, number))
    ]
