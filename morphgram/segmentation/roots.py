"""The price of an unknown root: a Witten-Bell character trigram model of the known ones."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from morphgram.arrays.hashing import SEED, compacted, interpolate, mix, new_table, observe
from morphgram.arrays.kernels import inlined_kernel, kernel
from morphgram.arrays.ragged import Ragged, pack_text

# The start and the end of a root; no letter has this code.
BOUNDARY = cast(int, np.int64(0x110000))

# A root is implausible if its letters are less likely than those of all but this share
# of the known roots. A small vocabulary says too little about the language to judge that.
IMPLAUSIBLE_SHARE = 0.0025
ROOTS_NEEDED_TO_JUDGE = 2000

_RECENT = np.dtype([("key", "i8"), ("logprob", "f8")])


class Trigrams(NamedTuple):
    counts: np.ndarray
    recent: np.ndarray  # what they last gave, in a row for each hash of three letters


class RootModel:
    def __init__(self, roots: Sequence[str]) -> None:
        self._roots, packed = roots, pack_text(roots)
        symbols = len(packed.values) + len(roots)
        table = new_table(6 * min(symbols, (len(set("".join(roots))) + 1) ** 3))
        _count_trigrams(table, packed)
        self.table = Trigrams(compacted(table), np.zeros(1 << 15, _RECENT))

    def logprobs(self, roots: Sequence[str]) -> np.ndarray:
        return _logprobs(self.table, pack_text(roots))

    def shortest_stem(self) -> int:
        """Shorter unknown roots turn up inside any word, as `ble` does in `blicker`."""
        return 3 if sum(map(len, self._roots)) > 4 * len(self._roots) else 2

    def plausibility(self) -> tuple[float, float]:
        """A plausible root of n symbols, the end included, scores n * mean - sqrt(n) * leeway."""
        if len(self._roots) < ROOTS_NEEDED_TO_JUDGE:
            return 0.0, np.inf
        # Judged on roots that the model has not seen, since it flatters those that it has.
        held_out = self._roots[1::2]
        totals = RootModel(self._roots[::2]).logprobs(held_out)
        symbols = np.array([len(root) + 1 for root in held_out])
        mean = totals.sum() / symbols.sum()
        shortfalls = np.sort((symbols * mean - totals) / np.sqrt(symbols))
        return float(mean), float(shortfalls[-1 - int(IMPLAUSIBLE_SHARE * len(symbols))])


@inlined_kernel
def letter_logprob(table: Trigrams, second_last: int, last: int, letter: int) -> float:
    bigram = mix(SEED + 1, last)
    trigram = mix(bigram, -1 - second_last)
    key = mix(trigram, letter)
    recent = table.recent[key & (len(table.recent) - 1)]
    if recent.key != key:
        probability = interpolate(table.counts, SEED, letter, 1 / (BOUNDARY + 1))
        probability = interpolate(table.counts, bigram, letter, probability)
        recent.key, recent.logprob = (
            key,
            np.log(interpolate(table.counts, trigram, letter, probability)),
        )
    return recent.logprob


@kernel
def _count_trigrams(table: np.ndarray, roots: Ragged) -> None:
    for root in range(len(roots.offsets) - 1):
        second_last = last = BOUNDARY
        end = roots.offsets[root + 1]
        for position in range(roots.offsets[root], end + 1):
            letter = roots.values[position] if position < end else BOUNDARY
            bigram = mix(SEED + 1, last)
            for context in (SEED, bigram, mix(bigram, -1 - second_last)):
                observe(table, context, letter, 1)
            second_last, last = last, letter


@inlined_kernel
def ending_logprob(
    table: Trigrams, second_last: int, last: int, letters: np.ndarray, start: int, end: int
) -> float:
    """The log-probability that a root goes on with `letters[start:end]` and then stops."""
    total = 0.0
    for position in range(start, end):
        total += letter_logprob(table, second_last, last, letters[position])
        second_last, last = last, letters[position]
    return total + letter_logprob(table, second_last, last, BOUNDARY)


@kernel
def _logprobs(table: Trigrams, roots: Ragged) -> np.ndarray:
    letters, offsets = roots
    totals = np.empty(len(offsets) - 1)
    for root in range(len(totals)):
        start, end = offsets[root], offsets[root + 1]
        totals[root] = ending_logprob(table, BOUNDARY, BOUNDARY, letters, start, end)
    return totals
