"""Training pairs as arrays of segment numbers, each factored into edits at any number of sites."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from morphgram.arrays.checks import check_type
from morphgram.arrays.kernels import kernel
from morphgram.arrays.ragged import Ragged
from morphgram.phonology import Form
from morphgram.phonology.alphabet import MAX_SEGMENTS


class EditedPairs:
    """The distinct pairs, sorted, so that nothing learned depends on the order of the rows."""

    def __init__(
        self, symbols: list[str], bases: Ragged, derived: Ragged, weights: np.ndarray
    ) -> None:
        self.symbols, self.weights = symbols, weights
        self.bases, self.derived = Ragged(*bases), Ragged(*derived)

    @classmethod
    def of(
        cls, bases: Sequence[Form], derived: Sequence[Form], weights: Sequence[float]
    ) -> EditedPairs:
        """Rows that repeat a pair add to its weight."""
        totals: dict[tuple[Form, Form], float] = {}
        for base, form, weight in sorted(zip(bases, derived, weights, strict=True)):
            totals[base, form] = totals.get((base, form), 0.0) + weight
        symbols = sorted(set(chain(*bases, *derived)))
        numbers = {symbol: number for number, symbol in enumerate(symbols)}
        first, second = (
            Ragged(
                np.fromiter(map(numbers.__getitem__, chain(*forms)), np.int32),
                np.cumsum([0, *map(len, forms)], dtype=np.int64),
            )
            for forms in zip(*totals, strict=True)
        )
        return cls(symbols, first, second, np.array(list(totals.values())))

    def __len__(self) -> int:
        return len(self.weights)

    def state(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("symbols", "bases", "derived", "weights")}

    def check(self) -> None:
        check_type(self.symbols, list[str])
        for segments, starts in (self.bases, self.derived):
            lengths = np.diff(starts)
            if not (
                (segments.dtype, segments.ndim, starts.dtype) == (np.int32, 1, np.int64)
                and (*lengths.shape, starts[0], starts[-1]) == (len(self), 0, len(segments))
                and 0 < lengths.min() <= lengths.max() <= MAX_SEGMENTS
                and 0 <= segments.min() <= segments.max() < len(self.symbols)
            ):
                raise ValueError("not a list of forms")
        if self.weights.ndim != 1 or not np.all((self.weights >= 0) & (self.weights < np.inf)):
            raise ValueError("not weights")

    def pair(self, index: int) -> tuple[Form, Form]:
        base, derived = (
            tuple(self.symbols[s] for s in segments[starts[index] : starts[index + 1]].tolist())
            for segments, starts in (self.bases, self.derived)
        )
        return base, derived

    def spans(self, index: int) -> list[list[int]]:
        spans, starts = self.edits
        return spans[starts[index] : starts[index + 1]].tolist()

    @cached_property
    def edits(self) -> Ragged:
        """Each pair's edits, from left to right.

        An edit is the start and end of a stretch of the base, then those of the stretch of the
        derived form that replaces it.
        """
        return factored(self.bases, self.derived)

    @cached_property
    def edge_shares(self) -> tuple[float, float]:
        """The shares of the pairs that change at their start and at their end."""
        spans, starts = self.edits
        lengths = np.repeat(np.diff(self.bases.offsets), np.diff(starts))
        return np.sum(spans[:, 0] == 0) / len(self), np.sum(spans[:, 1] == lengths) / len(self)


def factored(bases: Ragged, derived: Ragged) -> Ragged:
    """`EditedPairs.edits` of any rows of int32 numbers."""
    return Ragged(*_factor(*bases, *derived))


@kernel
def _factor(
    bases: np.ndarray, base_starts: np.ndarray, derived: np.ndarray, derived_starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The cheapest edits of each pair; of equally cheap ones, those furthest to the right.

    A segment taken out or put in costs 2, and each end of an edit that is inside the word costs
    1. So as much as possible is kept, in as few pieces as possible, and an edit prefers the edge:
    geben -> gegeben has a prefix.
    """
    count = len(base_starts) - 1
    spans = np.empty((len(bases) + count, 4), np.int64)
    starts = np.zeros(count + 1, np.int64)
    # The cost of the rest of both forms, after a kept segment and from within an edit.
    kept = np.empty((MAX_SEGMENTS + 1, MAX_SEGMENTS + 1), np.int64)
    editing = np.empty((MAX_SEGMENTS + 2, MAX_SEGMENTS + 2), np.int64)
    never, used = 10 * MAX_SEGMENTS, 0
    for pair in range(count):
        old = bases[base_starts[pair] : base_starts[pair + 1]]
        new = derived[derived_starts[pair] : derived_starts[pair + 1]]
        n, m = len(old), len(new)
        for j in range(m + 1):
            editing[n + 1, j] = never
        for i in range(n, -1, -1):
            editing[i, m + 1] = never
            for j in range(m, -1, -1):
                edit = 2 + min(editing[i + 1, j], editing[i, j + 1])
                keep = kept[i + 1, j + 1] if i < n and j < m and old[i] == new[j] else never
                kept[i, j] = 0 if i == n and j == m else min(keep, edit + (i + j > 0))
                editing[i, j] = 0 if i == n and j == m else min(keep + 1, edit)
        i = j = 0
        within = False
        while i < n or j < m:
            rest = editing[i, j] - 1 if within else kept[i, j]
            if i < n and j < m and old[i] == new[j] and kept[i + 1, j + 1] == rest:
                i, j, within = i + 1, j + 1, False
                continue
            if not within:
                spans[used, 0], spans[used, 2] = i, j
                used, within = used + 1, True
            if editing[i + 1, j] <= editing[i, j + 1]:
                i += 1
            else:
                j += 1
            spans[used - 1, 1], spans[used - 1, 3] = i, j
        starts[pair + 1] = used
    return spans[:used], starts
