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


def unpack_text(rows: Ragged) -> list[str]:
    text = rows.values.astype("<i4").tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(rows.offsets.tolist())]


def pack_rows(rows: Collection[Sequence[int]]) -> Ragged:
    offsets = row_offsets(rows)
    return Ragged(np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]), offsets)


def unpack_rows(rows: Ragged) -> list[list[int]]:
    values, offsets = rows.values.tolist(), rows.offsets.tolist()
    return [values[start:end] for start, end in pairwise(offsets)]


def ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number in each range, beside the index of its range."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def take_rows(rows: Ragged, chosen: np.ndarray) -> Ragged:
    lengths = rows.offsets[chosen + 1] - rows.offsets[chosen]
    return Ragged(rows.values[ranges(rows.offsets[chosen], lengths)[1]], offsets_of(lengths))


def join_rows(*parts: Ragged) -> Ragged:
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    return Ragged(np.concatenate([part.values for part in parts]), offsets_of(lengths))


def grouped(owners: np.ndarray, count: int) -> Ragged:
    """Row i lists the places at which `owners` is i."""
    return Ragged(np.argsort(owners, kind="stable"), offsets_of(np.bincount(owners, None, count)))


def by_ending(words: Ragged) -> np.ndarray:
    """An order that brings like endings together. The processor's caches then speed the search."""
    keys, letters = np.zeros(len(words.offsets) - 1, np.int64), np.append(words.values, 0)
    for back in range(1, 8):
        keys = keys << 8 | letters.take(words.offsets[1:] - back, mode="clip") & 0xFF
    return np.argsort(keys)


def ranks_within(owners: np.ndarray) -> np.ndarray:
    """The place of each row, from 0, among those of its owner. The owners are sorted."""
    counts = np.bincount(owners)
    return np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def row_numbers(rows: Ragged) -> np.ndarray:
    """The row to which each value belongs."""
    return np.repeat(np.arange(len(rows.offsets) - 1), np.diff(rows.offsets))
