"""The log-linear learner: a choice among the candidates of a word, by named features.

A weight is keyed by the hash of its family's name and of its values. So a model that saves weights
can never rename a family, or recode its values. `cues.py` keeps weights under readable names.

Where every choice is among the same few outcomes, and each feature is a cue with an outcome,
`fit_outcomes` fits the same model without listing the candidates, and so takes millions of cues.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from morphgram.arrays.checks import check_array
from morphgram.arrays.kernels import lean_kernel
from morphgram.arrays.keys import Index, joint_keys, text_keys
from morphgram.arrays.ragged import Ragged, offsets_of, ranges


class Feature(NamedTuple):
    """Occurrences of a family of features: each has a candidate, a key and an amount."""

    candidates: np.ndarray
    keys: np.ndarray
    amounts: np.ndarray | None


@cache
def _family(name: str) -> int:
    return int(text_keys([name])[0])


def indicator(name: str, candidates: np.ndarray, *columns: np.ndarray) -> Feature:
    """A weight for each combination of the columns' values."""
    return Feature(candidates, joint_keys(*columns, seed=_family(name)), None)


def measure(name: str, candidates: np.ndarray, amounts: np.ndarray) -> Feature:
    """One weight, which multiplies the amounts."""
    return Feature(candidates, np.full(len(candidates), _family(name)), amounts)


def pack_digits(*digits: tuple[np.ndarray, int]) -> np.ndarray:
    """Several small facts as one column. Each comes with how many values it can take."""
    packed: Any = 0
    for values, count in digits:
        packed = packed * count + values
    return packed


class Weights(NamedTuple):
    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def of_measures(cls, weights: Mapping[str, float]) -> "Weights":
        return cls(text_keys(list(weights)), np.array(list(weights.values()), np.float32))

    def check(self) -> None:
        check_array(self.keys, np.int64, (len(self.values),), -np.inf, 0)
        check_array(self.values, np.float32, (len(self.keys),), -1e6, 1e6)


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self._index = Index(weights.keys)
        self._values = np.append(weights.values.astype(float), 0)

    def weights_of(self, keys: np.ndarray) -> np.ndarray:
        return self._values[self._index.first(keys)]

    def probabilities(self, features: Iterable[Feature], words: np.ndarray) -> np.ndarray:
        """Each candidate's share of its word."""
        scores = np.zeros(len(words))
        for candidates, keys, amounts in features:
            weights = self.weights_of(keys)
            terms = weights if amounts is None else weights * amounts
            scores += np.bincount(candidates, terms, len(words))
        return np.exp(scores - log_sums(scores, words)[words])


def log_sums(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each group, the logarithm of the sum of the exponentials of its scores."""
    greatest = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(greatest, groups, scores)
    with np.errstate(divide="ignore"):
        return greatest + np.log(np.bincount(groups, np.exp(scores - greatest[groups])))


# A feature that fewer words have is left out, and so is one whose weight ends up smaller.
LEAST_WORDS = 2
LEAST_WEIGHT = 0.005


class Examples:
    """The words of a batch that have both right and wrong candidates, and their features.

    `counts` says how much each word counts. `offsets` are fixed parts of the candidates' scores.
    """

    def __init__(
        self,
        features: Iterable[Feature],
        words: np.ndarray,
        is_right: np.ndarray,
        counts: np.ndarray | None = None,
        offsets: np.ndarray | None = None,
    ) -> None:
        from scipy import sparse

        rights = np.bincount(words, is_right)
        teaches = (rights > 0) & (rights < np.bincount(words))
        keep = teaches[words]
        self.sizes, self.is_right = np.bincount(words)[teaches], is_right[keep]
        self.counts = np.ones(len(self.sizes)) if counts is None else counts[teaches]
        self.offsets = np.zeros(len(self.is_right)) if offsets is None else offsets[keep]
        blocks, keys, support, row_of = [], [], [], np.cumsum(keep) - 1
        for feature in features:
            used = np.flatnonzero(keep[feature.candidates])
            candidates, index = feature.candidates[used], Index(feature.keys[used])
            distinct = index.distinct()
            columns = np.searchsorted(distinct, index.firsts).astype(np.int32)
            amounts = np.ones(len(used)) if feature.amounts is None else feature.amounts[used]
            cells = (row_of[candidates].astype(np.int32), columns)
            blocks.append(sparse.csr_array((amounts, cells), (keep.sum(), len(distinct))))
            keys.append(feature.keys[used[distinct]])
            once = Index(joint_keys(columns, words[candidates])).distinct()
            support.append(np.bincount(columns[once], minlength=len(distinct)))
        # A row for each candidate, and a column for each key, which `support` words have.
        self.design = sparse.hstack(blocks, format="csr")
        self.keys, self.support = np.concatenate(keys), np.concatenate(support)

    @classmethod
    def yes_or_no(
        cls,
        features: Iterable[Feature],
        is_yes: np.ndarray,
        counts: np.ndarray | None = None,
        offsets: np.ndarray | None = None,
    ) -> "Examples":
        """Logistic regression: each candidate has one rival, which has no features."""
        doubled = (feature._replace(candidates=2 * feature.candidates) for feature in features)
        is_right = np.column_stack([is_yes, ~is_yes]).ravel()
        if offsets is not None:
            offsets = np.column_stack([offsets, np.zeros(len(offsets))]).ravel()
        return cls(doubled, np.arange(len(is_right)) // 2, is_right, counts, offsets)


def fit_weights(
    batches: Sequence[Examples], prior: Weights, penalty: float, most_steps: int = 150
) -> Weights:
    """Maximises the probability of the right candidates, less an L2 pull towards `prior`."""
    from scipy import optimize

    batches = [batch for batch in batches if len(batch.sizes)]
    if not batches:
        return prior
    keys, support, sizes, is_right, counts, offsets = (
        np.concatenate([getattr(batch, name) for batch in batches])
        for name in ("keys", "support", "sizes", "is_right", "counts", "offsets")
    )
    is_common = np.bincount(Index(keys).firsts, support) >= LEAST_WORDS
    kept = np.union1d(keys[np.flatnonzero(is_common)], prior.keys)
    # The column of a key that is left out is -1: a spare one, whose weight stays 0.
    columns = [Index(kept).first(batch.keys) for batch in batches]
    words, ends = (
        np.repeat(np.arange(len(sizes)), sizes),
        np.cumsum([len(b.is_right) for b in batches]),
    )
    centre, right = Ranker(prior).weights_of(kept), np.flatnonzero(is_right)

    def by_key(sums: Iterable[np.ndarray]) -> np.ndarray:
        return np.bincount(np.concatenate(columns) + 1, np.concatenate(list(sums)), len(kept) + 1)[
            1:
        ]

    # Scaling by the curvature lets the search converge in far fewer steps.
    scale = (penalty + 0.02 * by_key(b.design.power(2).sum(axis=0) for b in batches)) ** -0.5

    def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
        change = scale * step
        weights = np.append(centre + change, 0)
        scores = offsets + np.concatenate(
            [b.design @ weights[c] for b, c in zip(batches, columns, strict=True)]
        )
        totals, right_totals = log_sums(scores, words), log_sums(scores[right], words[right])
        excess = np.exp(scores - totals[words])
        excess[right] -= np.exp(scores[right] - right_totals[words[right]])
        value = (counts * (totals - right_totals)).sum() + penalty / 2 * np.square(change).sum()
        parts = zip(np.split(excess * counts[words], ends[:-1]), batches, strict=True)
        return value, scale * (by_key(part @ b.design for part, b in parts) + penalty * change)

    found = optimize.minimize(
        loss, np.zeros(len(kept)), jac=True, method="L-BFGS-B", options={"maxiter": most_steps}
    )
    values = (centre + scale * found.x).round(3).astype(np.float32)
    matters = np.abs(values) >= LEAST_WEIGHT
    return Weights(kept[matters], values[matters])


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
    """`fit_weights` with a penalty for each cue, by AdaGrad steps over the choices in their order.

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
