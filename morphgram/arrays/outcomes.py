"""The log-linear learner of `ranking.py`, for millions of choices among the same few outcomes.

Each feature is a cue with an outcome. So the candidates need not be listed, and one walk over a
choice's cues scores them all.
"""

import math
from typing import NamedTuple

import numpy as np

from morphgram.arrays.checks import check_array
from morphgram.arrays.kernels import lean_kernel
from morphgram.arrays.ragged import Ragged, offsets_of, ranges


class OutcomeWeights(NamedTuple):
    """Cue i has weights for `outcomes[offsets[i]:offsets[i + 1]]`."""

    offsets: np.ndarray
    outcomes: np.ndarray
    values: np.ndarray

    def scores(self, choices: np.ndarray, cues: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
        """A row for each choice and a column for each outcome, from each cue of each choice."""
        starts = self.offsets[cues]
        owners, found = ranges(starts, self.offsets[cues + 1] - starts)
        cells = choices[owners] * shape[1] + self.outcomes[found]
        return np.bincount(cells, self.values[found], shape[0] * shape[1]).reshape(shape) + 0.0

    def check(self, cues: int, outcomes: int) -> None:
        check_array(np.diff(self.offsets, prepend=0), np.int64, (cues + 1,))
        check_array(self.outcomes, np.uint8, (self.offsets[-1],), 0, outcomes)
        check_array(self.values, np.float32, (self.offsets[-1],), -1e6, 1e6)


def fit_outcomes(
    cues: Ragged,
    chosen: np.ndarray,
    counts: np.ndarray,
    penalties: np.ndarray,
    passes: int,
    rate: float,
    complete: int = 0,
) -> OutcomeWeights:
    """Maximises the probability of the choices, less an L2 penalty that each cue has of its own.

    A cue has a weight for each outcome that was chosen with it, and the first `complete` cues for
    all. The weights are the mean of those after each of the later half of the passes.
    """
    size = int(chosen.max(initial=0)) + 1
    is_weighted, totals = np.zeros((len(penalties), size), np.uint8), np.zeros(len(penalties))
    _tally_outcomes(cues, chosen, counts, is_weighted, totals)
    is_weighted[:complete] = 1
    offsets = offsets_of(is_weighted.sum(1))
    outcomes = (np.flatnonzero(is_weighted) % size).astype(np.uint8)
    weights, squares = np.zeros(len(outcomes)), np.full(len(outcomes), _LEAST_SQUARES)
    # A cue's penalty is spread over the choices that have it.
    pulls = penalties / totals.clip(1e-9)
    mean, doubts = np.zeros(len(outcomes)), np.ones(len(chosen))
    learned = OutcomeWeights(offsets.astype(np.int32), outcomes, weights)
    for done in range(passes):
        # Every other pass leaves out the choices that were far from doubt in the one before.
        visited = np.flatnonzero(doubts >= _LEAST_DOUBT / 3 * (done % 2))
        _descend(
            cues, chosen, counts, visited, learned, squares, pulls, rate, doubts, np.empty(size)
        )
        if done >= passes // 2:
            mean += weights
    return OutcomeWeights(offsets, outcomes, (mean / (passes - passes // 2)).astype(np.float32))


# This keeps the first steps small where the gradient is.
_LEAST_SQUARES = 0.01
# A choice that is predicted with less doubt than this is passed over.
_LEAST_DOUBT = 0.001


@lean_kernel
def _tally_outcomes(
    cues: Ragged, chosen: np.ndarray, counts: np.ndarray, seen: np.ndarray, totals: np.ndarray
) -> None:
    for choice in range(len(chosen)):
        for at in range(cues.offsets[choice], cues.offsets[choice + 1]):
            seen[cues.values[at], chosen[choice]] = 1
            totals[cues.values[at]] += counts[choice]


@lean_kernel
def _descend(
    cues: Ragged,
    chosen: np.ndarray,
    counts: np.ndarray,
    visited: np.ndarray,
    learned: OutcomeWeights,
    squares: np.ndarray,
    pulls: np.ndarray,
    rate: float,
    doubts: np.ndarray,
    excess: np.ndarray,
) -> None:
    offsets, outcomes, weights = learned
    for choice in visited:
        own = cues.values[cues.offsets[choice] : cues.offsets[choice + 1]]
        for outcome in range(len(excess)):
            excess[outcome] = 0.0
        for cue in own:
            for at in range(np.uint64(offsets[cue]), np.uint64(offsets[cue + 1])):
                excess[outcomes[at]] += weights[at]
        greatest, total = excess[0], 0.0
        for outcome in range(len(excess)):
            greatest = max(greatest, excess[outcome])
        for outcome in range(len(excess)):
            excess[outcome] = math.exp(excess[outcome] - greatest)
            total += excess[outcome]
        for outcome in range(len(excess)):
            excess[outcome] = excess[outcome] / total - (outcome == chosen[choice])
        doubts[choice] = -excess[chosen[choice]]
        if doubts[choice] < _LEAST_DOUBT:
            continue
        count = counts[choice]
        for cue in own:
            pull = pulls[cue]
            for at in range(np.uint64(offsets[cue]), np.uint64(offsets[cue + 1])):
                slope = count * (excess[outcomes[at]] + pull * weights[at])
                squares[at] += slope * slope
                weights[at] -= rate * slope / math.sqrt(squares[at])
