"""Hash tables for kernels: an array whose rows are (key, value), keyed by 63-bit hashes."""

from typing import cast

import numpy as np

from morphgram.arrays.kernels import kernel, lean_kernel

# A NumPy integer, since Numba compiles a function anew for each Python literal that it is given.
SEED = cast(int, np.int64(0x243F6A8885A308D3))
_LOW_HALF = (1 << 32) - 1


def new_table(entries: int) -> np.ndarray:
    """A table that stays at most half full with this many entries."""
    return np.zeros((2 << int(entries).bit_length(), 2), np.int64)


@lean_kernel
def mix(key: int, value: int) -> int:
    """The key of a sequence, from the key of its start and its next value. Never 0."""
    # Unsigned, since compiled code may assume that signed sums never overflow.
    bits = np.uint64(np.uint64(key) + np.uint64(value) * np.uint64(0x9E3779B97F4A7C15))
    bits ^= np.uint64(SEED)
    bits = np.uint64((bits ^ (bits >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9))
    return np.int64((bits ^ (bits >> np.uint64(29))) | np.uint64(1 << 63))  # type: ignore[return-value]


@lean_kernel
def slot(table: np.ndarray, key: int) -> int:
    """The row that holds the key, or else the empty row where it belongs."""
    mask = len(table) - 1
    row = key & mask
    while table[row, 0] != key and table[row, 0] != 0:
        row = (row + 1) & mask
    return row


@lean_kernel
def lookup(table: np.ndarray, key: int) -> int:
    """The key's value, or 0."""
    return table[slot(table, key), 1]


@lean_kernel
def add(table: np.ndarray, key: int, amount: int) -> int:
    """Adds to the key's value, and returns what it was before."""
    row = slot(table, key)
    table[row, 0] = key
    table[row, 1] += amount
    return table[row, 1] - amount


def compacted(table: np.ndarray) -> np.ndarray:
    """The same entries in no more room than they need, which the processor's cache rewards."""
    smaller = new_table(int(np.count_nonzero(table[:, 0])))
    if len(smaller) >= len(table):
        return table
    _copy_entries(table, smaller)
    return smaller


@kernel
def _copy_entries(source: np.ndarray, target: np.ndarray) -> None:
    for row in range(len(source)):
        if source[row, 0]:
            add(target, source[row, 0], source[row, 1])


@lean_kernel
def observe(table: np.ndarray, context: int, outcome: int, count: int) -> None:
    """Counts an outcome for `interpolate`. A context's value packs its types over its tokens."""
    is_new = add(table, mix(context, outcome), count) == 0
    add(table, context, count + (is_new << 32))


@lean_kernel
def interpolate(table: np.ndarray, context: int, outcome: int, fallback: float) -> float:
    """Witten-Bell: the counts of this context, mixed with a shorter context's probability."""
    packed = lookup(table, context)
    if packed == 0:
        return fallback
    types, tokens = packed >> 32, packed & _LOW_HALF
    return (lookup(table, mix(context, outcome)) + types * fallback) / (tokens + types)
