"""Filters and sorts the rows of a table, as `morphgram show` does."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from corpora_tools.errors import OptionError, require_choice
from corpora_tools.io.conditions import TESTS, parse_condition
from morphgram.arrays.table import Table


def select(
    table: Table, where: Iterable[str] = (), sort: str | None = None, limit: int | None = None
) -> Table:
    """The first `limit` rows that meet every condition, such as `scope>=10` or `rule~ŋ`.

    `sort` names a column: numbers go from the highest down, and text in alphabetical order.
    """
    columns = {name: getattr(each, "tolist", each.copy)() for name, each in table.items()}
    rows = list(range(len(next(iter(columns.values()), ()))))
    for condition in where:
        name, sign, value = parse_condition(condition)
        require_choice("the column of a condition", name, columns)
        passes, column = _test(columns[name], sign, value), columns[name]
        rows = [row for row in rows if column[row] is not None and passes(column[row])]
    if sort is not None:
        require_choice("the column to sort by", sort, columns)
        column = columns[sort]
        known = [row for row in rows if column[row] is not None and column[row] == column[row]]
        known.sort(key=column.__getitem__, reverse=_is_numeric(column))
        rows = list(dict.fromkeys([*known, *rows]))
    return {name: [column[row] for row in rows[:limit]] for name, column in columns.items()}


def _test(column: list[Any], sign: str, value: str) -> Callable[[Any], bool]:
    test = TESTS[sign]
    if column and isinstance(column[0], bool):
        require_choice("the value", value.lower(), ["true", "false"])
        return lambda cell: test(str(cell).lower(), value.lower())
    if sign == "~" or not _is_numeric(column):
        return lambda cell: test(str(cell), value)
    try:
        number = float(value)
    except ValueError:
        raise OptionError(f"this column holds numbers, and {value!r} is not one") from None
    return lambda cell: test(cell, number)


def _is_numeric(column: list[Any]) -> bool:
    return isinstance(next((cell for cell in column if cell is not None), None), Real)
