"""Runs a kernel as plain Python, with the arithmetic that it would have if it were compiled.

NumPy's own scalars would differ: an int32 stays 32 bits wide, where Numba widens it. So the kernel
sees its arrays through a subclass that gives Python's integers. That also counts its steps and
records its writes, so that a run which turns out too long can be undone.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

_get, _set = np.ndarray.__getitem__, np.ndarray.__setitem__


class GivenUpError(Exception):
    """The run was too long, or did what only compiled code can. Its writes have been undone."""


class _Run:
    """The one run in progress."""

    steps_left = 0
    extend: Callable[[], int]
    writes: list[tuple[Any, Any, Any]]


def run(
    function: Callable[..., Any], arguments: tuple[Any, ...], steps: int, most: Callable[[], int]
) -> tuple[Any, int]:
    """The result, and the steps taken. If `steps` run out, `most` says how many there may be."""
    allowed = steps

    def extend() -> int:
        nonlocal allowed
        more, allowed = most() - allowed, most()
        return more

    _Run.steps_left, _Run.extend, _Run.writes = steps, extend, []
    try:
        with np.errstate(all="ignore"):
            return _unwatched(function(*_watched(arguments))), allowed - _Run.steps_left
    except BaseException as error:
        for target, index, value in reversed(_Run.writes):
            target[index] = value
        if isinstance(error, Exception):
            raise GivenUpError from error
        raise
    finally:
        _Run.writes = []


def _step() -> None:
    _Run.steps_left -= 1
    if _Run.steps_left < 0:
        _Run.steps_left += _Run.extend()
        if _Run.steps_left < 0:
            raise GivenUpError


def _give_up(*arguments: Any, **keywords: Any) -> NoReturn:
    raise GivenUpError


class _Array(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        _step()
        value = _get(self, index)
        return _SCALARS.get(type(value), _same)(value)

    def __setitem__(self, index: Any, value: Any) -> None:
        _step()
        plain = self.view(np.ndarray)
        _Run.writes.append((plain, index, _get(plain, index).copy()))
        _set(plain, index, value.record if isinstance(value, _Record) else value)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    # Writes of these kinds would go unrecorded.
    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ior__ = __iand__ = _give_up
    sort = fill = _give_up


class _Record:
    """A row of a structured array, whose fields are attributes."""

    __slots__ = ("record",)
    record: Any

    def __init__(self, record: np.void) -> None:
        object.__setattr__(self, "record", record)

    def __getattr__(self, name: str) -> Any:
        _step()
        value = self.record[name]
        return _SCALARS[type(value)](value)

    def __setattr__(self, name: str, value: Any) -> None:
        _step()
        _Run.writes.append((self.record, name, self.record[name]))
        self.record[name] = value

    __getitem__, __setitem__ = __getattr__, __setattr__


def _same(value: Any) -> Any:
    return value


# Floats stay NumPy's, since Python's raise an error when divided by 0. There is no float32, whose
# arithmetic differs between NumPy and Numba.
_SCALARS: dict[type, Callable[[Any], Any]] = {
    **{np.dtype(code).type: int for code in np.typecodes["AllInteger"]},
    np.bool_: bool,
    np.float64: _same,
    np.float32: _give_up,
    np.void: _Record,
}


def _watched(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.view(_Array)
    if isinstance(value, tuple):
        return getattr(type(value), "_make", tuple)(map(_watched, value))
    return np.float64(value) if type(value) is float else _SCALARS.get(type(value), _same)(value)


def _unwatched(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.view(np.ndarray)
    if isinstance(value, tuple):
        return getattr(type(value), "_make", tuple)(map(_unwatched, value))
    return value.item() if isinstance(value, np.generic) else value


def _elementary(exact: Callable[[float], float], ufunc: np.ufunc) -> Callable[[Any], Any]:
    """Numba calls the C library, as `math` does. NumPy's own result may differ in its last bit."""

    def function(value: Any) -> Any:
        try:
            return np.float64(exact(value))
        except (ValueError, OverflowError):  # infinite, or not a number
            return ufunc(value)

    return function


def _integer_type(scalar: type[np.integer]) -> Callable[[int], int]:
    """A function that wraps a number round into the type's range, and also serves as its dtype."""
    least = np.iinfo(scalar).min

    def wrapped(value: int) -> int:
        return (int(value) - least & 0xFFFF_FFFF_FFFF_FFFF) + least

    vars(wrapped)["dtype"] = np.dtype(scalar)
    return wrapped


class _NumPy:
    """What a kernel has for `np`."""

    log = staticmethod(_elementary(math.log, np.log))
    log1p = staticmethod(_elementary(math.log1p, np.log1p))
    exp = staticmethod(_elementary(math.exp, np.exp))

    int64 = staticmethod(_integer_type(np.int64))
    uint64 = staticmethod(_integer_type(np.uint64))

    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name)
        if isinstance(found, type) or not callable(found):
            return found
        return lambda *arguments, **keywords: _watched(found(*arguments, **keywords))


def stand_in(value: Any) -> Any:
    """What an interpreted kernel has in place of one of its global names."""
    return _NumPy() if value is np else _watched(value)
