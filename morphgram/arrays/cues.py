"""Log-linear weights with readable names: one for a cue, such as "ends in ive", and an outcome."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.keys import Index
from morphgram.arrays.loglinear import Feature, Ranker, Weights, indicator
from morphgram.arrays.ragged import Ragged, row_numbers
from morphgram.arrays.symbols import index_of, number


class Pairings(NamedTuple):
    """Each cue of each candidate, beside the candidate's outcome. Both are given by number."""

    candidates: np.ndarray
    cues: np.ndarray
    outcomes: np.ndarray

    @classmethod
    def of(cls, cues: Ragged, outcomes: np.ndarray) -> "Pairings":
        """From a row of cues and an outcome for each candidate."""
        candidates = row_numbers(cues)
        return cls(candidates, cues.values, outcomes[candidates])

    def feature(self) -> Feature:
        return indicator("cue and outcome", *self)

    def distinct(self) -> "Pairings":
        rows = Index(self.feature().keys).distinct()
        return Pairings(*(column[rows] for column in self))


class CueWeights(NamedTuple):
    """Weight i is that of `cues[pairs[0, i]]` with `outcomes[pairs[1, i]]`."""

    cues: list[str]
    outcomes: list[str]
    pairs: np.ndarray
    values: np.ndarray

    @classmethod
    def named(
        cls, weights: Weights, seen: Iterable[Pairings], cues: list[str], outcomes: list[str]
    ) -> "CueWeights":
        """Names the weights that were fitted on the features of some pairings."""
        pairings = Pairings(*np.concatenate([np.zeros((3, 0), int), *seen], axis=1)).distinct()
        values = Ranker(weights).weights_of(pairings.feature().keys)
        rows = np.flatnonzero(values)
        rows = rows[np.argsort(_in_order(pairings.cues, pairings.outcomes)[rows])]
        used, numbers = np.unique(pairings.cues[rows], return_inverse=True)
        pairs = np.array([numbers, pairings.outcomes[rows]], np.int32)
        return cls([cues[cue] for cue in used], outcomes, pairs, values[rows].astype(np.float32))

    def check(self) -> None:
        check_type([self.cues, self.outcomes], list[list[str]])
        size = len(self.values)
        check_array(self.values, np.float32, (size,), -1e6, 1e6)
        check_array(self.pairs, np.int32, (2, size))
        check_array(self.pairs[0], np.int32, (size,), 0, len(self.cues))
        check_array(self.pairs[1], np.int32, (size,), 0, len(self.outcomes))
        if (np.diff(_in_order(*self.pairs)) <= 0).any():
            raise ValueError("the weights are out of order")

    def rows(self) -> list[tuple[str, str, float]]:
        """The cue, outcome and value of every weight, the strongest first."""
        order = np.argsort(-np.abs(self.values), kind="stable")
        cues, outcomes = self.pairs[:, order].tolist()
        rows = zip(cues, outcomes, self.values[order].astype(float).round(3).tolist(), strict=True)
        return [(self.cues[cue], self.outcomes[outcome], value) for cue, outcome, value in rows]


class CueScorer:
    def __init__(self, weights: CueWeights) -> None:
        self._cues, self._outcomes = index_of(weights.cues), index_of(weights.outcomes)
        # The pairs are in order, so they are searched as they lie. The last key catches the rest.
        self._keys = np.append(_in_order(*weights.pairs), np.iinfo(np.int64).max)
        self._values = np.append(weights.values, 0)

    def terms(self, cues: Sequence[Sequence[str]], outcomes: Sequence[str]) -> Ragged:
        """For each candidate, the weight of each of its cues. What was never seen weighs 0."""
        rows = number(cues, self._cues)
        pairings = Pairings.of(rows, number([outcomes], self._outcomes).values)
        wanted = _in_order(pairings.cues, pairings.outcomes)
        found = self._keys.searchsorted(wanted)
        return Ragged(np.where(self._keys[found] == wanted, self._values[found], 0.0), rows.offsets)


def _in_order(cues: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    return outcomes.astype(np.int64) << 32 | cues
