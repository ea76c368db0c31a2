"""Tests many sets of bits against many rules at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_TESTS_AT_ONCE = 1 << 18


class Probes(NamedTuple):
    """Sets of bits, and for each the one at the form's earlier site, or -1."""

    words: np.ndarray
    earlier: np.ndarray


def to_words(bit_sets: Sequence[int], width: int) -> np.ndarray:
    """Integers of `width` bits as columns of 64-bit words."""
    words = -(-width // 64)
    packed = b"".join([bits.to_bytes(8 * words, "little") for bits in bit_sets])
    return np.frombuffer(packed, "<u8").reshape(-1, words).T.copy()


def fits(
    rule_keys: np.ndarray, rules: np.ndarray, keys: np.ndarray, tried: np.ndarray, probes: Probes
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of (n, rule) such that probe `tried[n]` fits the rule, and no earlier one does.

    It is tried only on the rules whose key, in the sorted `rule_keys`, is `keys[n]`.
    """
    starts = np.searchsorted(rule_keys, keys)
    sizes = np.searchsorted(rule_keys, keys, "right") - starts
    # Runs of about the same length are padded to one length, and tested as one matrix.
    lengths = np.where(sizes, np.ceil(1.3 ** np.ceil(np.log(sizes + 1) / np.log(1.3))), 0)
    excluded = np.pad(~rules, ((0, 0), (0, int(lengths.max(initial=0)))))
    for length in map(int, np.unique(lengths[sizes > 0])):
        runs = sliding_window_view(excluded, length, axis=1)
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(
            alike, min(len(alike), len(alike) * length // _TESTS_AT_ONCE + 1)
        ):
            tested = runs[:, starts[batch]]
            fit = _fit(tested, probes.words[:, tried[batch]])
            fit &= np.arange(length) < sizes[batch, None]
            rows, earlier = np.arange(len(batch)), probes.earlier[tried[batch]]
            while len(rows := rows[earlier >= 0]):
                earlier = earlier[earlier >= 0]
                fit[rows] &= ~_fit(tested[:, rows], probes.words[:, earlier])
                earlier = probes.earlier[earlier]
            rows, columns = np.nonzero(fit)
            yield batch[rows], starts[batch][rows] + columns


def _fit(excluded: np.ndarray, words: np.ndarray) -> np.ndarray:
    return np.bitwise_or.reduce(excluded & words[:, :, None]) == 0
