"""Tests many sets of bits against many rules at once."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_RULES_AT_ONCE = 128
_PROBES_AT_ONCE = 8192


class Matcher:
    """Rules and probes are sets of `width` bits. A probe fits a rule that has all its bits.

    `earlier` gives each probe the one at the same form's previous site, or -1.
    """

    def __init__(
        self, rules: Sequence[int], probes: Sequence[int], earlier: np.ndarray, width: int
    ) -> None:
        distinct: dict[int, int] = {}
        self.kinds = np.array([distinct.setdefault(bits, len(distinct)) for bits in probes], int)
        self.earlier = earlier
        self.probes = _to_words(list(distinct), width)
        self.excluded = np.pad(~_to_words(rules, width), ((0, 0), (0, _RULES_AT_ONCE)))

    def fits(
        self, rule_keys: np.ndarray, keys: np.ndarray, tried: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Batches of (n, rule) such that probe `tried[n]` fits the rule, and no earlier one does.

        It is tried only on the run of rules whose key, in the sorted `rule_keys`, is `keys[n]`.
        """
        starts = np.searchsorted(rule_keys, keys)
        sizes = np.searchsorted(rule_keys, keys, "right") - starts
        # Runs of about the same length are tested together, as one matrix.
        magnitudes = np.frexp(sizes)[1]
        for magnitude in np.unique(magnitudes[sizes > 0]):
            alike = np.flatnonzero(magnitudes == magnitude)
            alike = alike[np.argsort(starts[alike], kind="stable")]
            for batch in np.split(alike, range(_PROBES_AT_ONCE, len(alike), _PROBES_AT_ONCE)):
                for rows, rules in self._batch(starts[batch], sizes[batch], tried[batch]):
                    yield batch[rows], rules

    def _batch(
        self, starts: np.ndarray, sizes: np.ndarray, tried: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        # The probes themselves, then those one site earlier, and so on.
        levels, probes = [np.arange(len(tried))], [tried]
        while (further := self.earlier[probes[-1]] >= 0).any():
            levels.append(levels[-1][further])
            probes.append(self.earlier[probes[-1][further]])
        rows, kinds = np.concatenate(levels), self.kinds[np.concatenate(probes)]
        tests = starts[rows] * self.probes.shape[1] + kinds
        _, first, which = np.unique(tests, return_index=True, return_inverse=True)
        own, *before = np.split(which, np.cumsum(list(map(len, levels[:-1])), dtype=int))
        words, starts_tested = self.probes[:, kinds[first], None], starts[rows[first]]
        sizes_tested = sizes[rows[first], None]

        length = min(int(sizes.max()), _RULES_AT_ONCE)
        runs = sliding_window_view(self.excluded, length, axis=1)
        for offset in range(0, sizes.max(), length):
            at = np.minimum(starts_tested + offset, runs.shape[1] - 1)
            passed = np.arange(offset, offset + length) < sizes_tested
            for run, word in zip(runs, words, strict=True):
                passed &= run[at] & word == 0
            packed = np.packbits(passed, axis=1)
            fit = packed[own]
            for level, tested in zip(levels[1:], before, strict=True):
                fit[level] &= ~packed[tested]
            found = np.flatnonzero(np.unpackbits(fit, axis=1, count=length).view(bool))
            row, column = np.divmod(found, length)
            yield row, starts[row] + offset + column


def _to_words(bit_sets: Sequence[int], width: int) -> np.ndarray:
    """Integers as columns of 64-bit words."""
    words = -(-width // 64)
    packed = b"".join([bits.to_bytes(8 * words, "little") for bits in bit_sets])
    return np.frombuffer(packed, "<u8").reshape(-1, words).T.copy()
