"""Checks on the state of a loaded model, since kernels do not check their indices."""

from types import UnionType
from typing import Any, get_args, get_origin

import numpy as np

from morphgram.arrays.ragged import Ragged


def check_array(
    array: np.ndarray, dtype: type, shape: tuple[int, ...], low: float = 0, high: float = np.inf
) -> None:
    """Raises ValueError unless a loaded array is as expected, with values in [low, high)."""
    if array.dtype != dtype or array.shape != shape or not ((low <= array) & (array < high)).all():
        raise ValueError("an array has the wrong type, shape or range")


def check_rows(rows: Ragged, shortest: int, low: int, high: int) -> None:
    values, offsets = rows
    check_array(values, np.int32, (offsets[-1],), low, high)
    check_array(np.diff(offsets), np.int64, (len(offsets) - 1,), shortest)
    if offsets[0] != 0:
        raise ValueError("rows do not start at the beginning")


def check_type(value: Any, expected: Any) -> None:
    """Raises ValueError unless loaded state has a type such as `dict[tuple[str, ...], int]`."""
    if not _all_are([value], expected):
        raise ValueError(f"not a {expected}")


def _all_are(values: list[Any], expected: Any) -> bool:
    origin, parts = get_origin(expected), get_args(expected)
    if origin is UnionType:
        return all(any(_all_are([value], part) for part in parts) for value in values)
    if not all(issubclass(found, origin or expected) for found in set(map(type, values))):
        return False
    if origin is tuple and ... not in parts:
        return set(map(len, values)) <= {len(parts)} and all(
            _all_are([value[place] for value in values], part) for place, part in enumerate(parts)
        )
    if origin is dict and not _all_are([v for value in values for v in value.values()], parts[1]):
        return False
    return not parts or _all_are([each for value in values for each in value], parts[0])
