"""Whole arrays of hash keys, and look-ups by them. Saved weights depend on these keys."""

from collections.abc import Sequence

import numpy as np

from morphgram.arrays.hashing import SEED, lookup, mix, new_table, slot
from morphgram.arrays.kernels import lean_kernel
from morphgram.arrays.ragged import Ragged, grouped, pack_text, take_rows


def _plain(values: np.ndarray) -> np.ndarray:
    # One array type, so that each kernel is compiled once.
    return np.ascontiguousarray(values, np.int64)


def span_keys(
    values: np.ndarray, starts: np.ndarray, ends: np.ndarray, before: np.ndarray | None = None
) -> np.ndarray:
    """The key of each `values[start:end]`, as it continues the sequence whose key is `before`."""
    keys = np.full(len(starts), SEED) if before is None else before.copy()
    _extend(keys, _plain(values), _plain(starts), _plain(ends))
    return keys


def row_keys(rows: Ragged) -> np.ndarray:
    return span_keys(rows.values, rows.offsets[:-1], rows.offsets[1:])


def text_keys(strings: Sequence[str]) -> np.ndarray:
    return row_keys(pack_text(strings))


def edge_keys(rows: Ragged, size: int) -> np.ndarray:
    """The key of the first `size` values of each row or, if it is negative, of the last."""
    starts, ends = rows.offsets[:-1], rows.offsets[1:]
    if size < 0:
        return span_keys(rows.values, np.maximum(ends + size, starts), ends)
    return span_keys(rows.values, starts, np.minimum(starts + size, ends))


def joint_keys(*columns: np.ndarray, seed: int = SEED) -> np.ndarray:
    """The key of each row of some columns."""
    keys = np.full(len(columns[0]), seed)
    for column in columns:
        _mix_in(keys, _plain(column))
    return keys


class Index:
    """Finds rows by their keys."""

    def __init__(self, keys: np.ndarray) -> None:
        self._table = new_table(len(keys))
        # For each row, the first with the same key.
        self.firsts = np.empty(len(keys), np.int64)
        _enter(self._table, _plain(keys), self.firsts)
        self._groups: Ragged | None = None

    def first(self, keys: np.ndarray) -> np.ndarray:
        """The first row with each key, or -1."""
        rows = np.empty(len(keys), np.int64)
        _find(self._table, _plain(keys), rows)
        return rows

    def all(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every match, as the index of the key and the row that has it."""
        if self._groups is None:
            self._groups = grouped(self.firsts, len(self.firsts))
        firsts = self.first(keys)
        found = np.flatnonzero(firsts >= 0)
        rows = take_rows(self._groups, firsts[found])
        return np.repeat(found, np.diff(rows.offsets)), rows.values

    def distinct(self) -> np.ndarray:
        """The rows whose key no earlier row has."""
        return np.flatnonzero(self.firsts == np.arange(len(self.firsts)))


@lean_kernel
def _extend(keys: np.ndarray, values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    for row in range(len(keys)):
        for position in range(starts[row], ends[row]):
            keys[row] = mix(keys[row], values[position])


@lean_kernel
def _mix_in(keys: np.ndarray, column: np.ndarray) -> None:
    for row in range(len(keys)):
        keys[row] = mix(keys[row], column[row])


@lean_kernel
def _enter(table: np.ndarray, keys: np.ndarray, firsts: np.ndarray) -> None:
    for row in range(len(keys)):
        place = slot(table, keys[row])
        if table[place, 0] == 0:
            table[place, 0], table[place, 1] = keys[row], row + 1
        firsts[row] = table[place, 1] - 1


@lean_kernel
def _find(table: np.ndarray, keys: np.ndarray, rows: np.ndarray) -> None:
    for row in range(len(keys)):
        rows[row] = lookup(table, keys[row]) - 1
