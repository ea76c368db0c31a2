"""A log-linear choice among a word's candidate analyses."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from morphgram.models.fragment.keys import Index, joint_keys, text_keys
from morphgram.ragged import check_array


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


class Examples(NamedTuple):
    features: list[Feature]
    words: np.ndarray  # of the candidates
    is_right: np.ndarray


# A feature that fewer words have is left out, and so is one whose weight ends up smaller.
LEAST_WORDS = 2
LEAST_WEIGHT = 0.005


def fit_weights(batches: Sequence[Examples], prior: Weights, penalty: float) -> Weights:
    """Maximises the probability of the right candidates, less an L2 pull towards `prior`."""
    from scipy import optimize, sparse

    rows, keys, amounts, words, is_right = _informative(batches)
    if not len(words):
        return prior
    firsts = Index(keys).firsts
    support = np.bincount(firsts[Index(joint_keys(keys, words[rows])).distinct()])
    kept = np.union1d(keys[np.flatnonzero(support >= LEAST_WORDS)], prior.keys)
    columns = Index(kept).first(keys)
    used = columns >= 0
    design = sparse.csr_array((amounts[used], (rows[used], columns[used])), (len(words), len(kept)))
    centre, right = Ranker(prior).weights_of(kept), np.flatnonzero(is_right)
    # Scaling by the curvature lets the search converge in far fewer steps.
    scale = (penalty + 0.02 * design.power(2).sum(axis=0)) ** -0.5

    def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
        change = scale * step
        scores = design @ (centre + change)
        totals, right_totals = log_sums(scores, words), log_sums(scores[right], words[right])
        excess = np.exp(scores - totals[words])
        excess[right] -= np.exp(scores[right] - right_totals[words[right]])
        value = (totals - right_totals).sum() + penalty / 2 * np.square(change).sum()
        return value, scale * (excess @ design + penalty * change)

    found = optimize.minimize(
        loss, np.zeros(len(kept)), jac=True, method="L-BFGS-B", options={"maxiter": 150}
    )
    values = (centre + scale * found.x).round(3).astype(np.float32)
    matters = np.abs(values) >= LEAST_WEIGHT
    return Weights(kept[matters], values[matters])


def _informative(batches: Sequence[Examples]) -> tuple[np.ndarray, ...]:
    """Joins the batches, keeping the words that have both right and wrong candidates."""
    none = np.zeros(0, np.int64)
    occurrences, choices = [(none, none, none)], [(none, none)]
    rows_before = words_before = 0
    for features, words, is_right in batches:
        rights = np.bincount(words, is_right)
        teaches = (rights > 0) & (rights < np.bincount(words))
        keep = teaches[words]
        numbers = rows_before + np.cumsum(keep) - 1
        for candidates, keys, amounts in features:
            used = keep[candidates]
            amounts = np.ones(len(keys)) if amounts is None else amounts
            occurrences.append((numbers[candidates[used]], keys[used], amounts[used]))
        choices.append((words_before + np.cumsum(teaches)[words[keep]] - 1, is_right[keep]))
        rows_before, words_before = rows_before + keep.sum(), words_before + teaches.sum()
    return tuple(
        map(np.concatenate, [*zip(*occurrences, strict=True), *zip(*choices, strict=True)])
    )
