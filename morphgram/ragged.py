"""Rows of unequal length in two flat arrays, which kernels can read and model files can hold."""

from collections.abc import Collection, Sequence, Sized
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np


class Ragged(NamedTuple):
    """Row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def row_offsets(rows: Collection[Sized]) -> np.ndarray:
    return offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))


def pack_text(strings: Sequence[str]) -> Ragged:
    """The code points of each string."""
    codes = np.frombuffer(bytearray("".join(strings).encode("utf-32-le", "surrogatepass")), "<i4")
    return Ragged(codes, row_offsets(strings))


def pack_rows(rows: Collection[Sequence[int]]) -> Ragged:
    offsets = row_offsets(rows)
    return Ragged(np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]), offsets)


def unpack_rows(rows: Ragged) -> list[list[int]]:
    values, offsets = rows.values.tolist(), rows.offsets.tolist()
    return [values[start:end] for start, end in pairwise(offsets)]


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
