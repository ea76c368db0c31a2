"""The lexical statistics of Albright, "The lexical bases of morphological well-formedness", (2)."""

from typing import Any, NamedTuple

import numpy as np

STATISTICS = (
    *("adjusted-type", "adjusted-token", "raw-type", "raw-token", "type-token", "length"),
    *("scope-type", "scope-token", "hits-type", "hits-token"),
)
LENGTH_REWARD = 1.2


class Counts(NamedTuple):
    """What the statistics need to know of each rule."""

    scope: np.ndarray
    hits: np.ndarray
    token_scope: np.ndarray
    token_hits: np.ndarray
    # How many segments its context spells out.
    literals: np.ndarray
    # Its adjusted type reliability, after any impugnment.
    adjusted: np.ndarray


def score(statistic: str, counts: Counts, confidence: float) -> np.ndarray:
    """A statistic of each rule.

    `type-token` and `length` multiply adjusted reliabilities, as the paper defines them; its
    examples of the two use raw ones.
    """
    if statistic == "type-token":
        return counts.adjusted * score("adjusted-token", counts, confidence)
    if statistic == "length":
        return counts.adjusted * LENGTH_REWARD ** counts.literals.astype(float)
    measure, unit = statistic.split("-")
    scope, hits = counts[:2] if unit == "type" else counts[2:4]
    if measure == "adjusted":
        return counts.adjusted if unit == "type" else lower_limit(hits, scope, confidence)
    if measure == "raw":
        return hits / np.where(scope > 0, scope, 1)
    return (scope if measure == "scope" else hits).astype(float)


def lower_limit(hits: Any, scope: Any, confidence: float) -> np.ndarray:
    """Adjusted reliability: the lower confidence limit of hits / scope (Mikheev 1997).

    It is 0 for a scope of 1 or less, which leaves no degree of freedom.

    >>> round(float(lower_limit(6, 10, 0.75)), 4)
    0.4817
    """
    hits, scope = np.asarray(hits), np.asarray(scope)
    distinct, which = np.unique(scope, return_inverse=True)
    return limit(hits, scope, -quantiles(distinct, confidence)[which])


def quantiles(scopes: np.ndarray, confidence: float) -> np.ndarray:
    """Student's t with scope - 1 degrees of freedom."""
    from scipy.special import stdtrit

    return np.where(scopes > 1, stdtrit(np.where(scopes > 1, scopes - 1, 1), confidence), np.inf)


def limit(hits: np.ndarray, scope: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The smoothed reliability plus `t` standard errors, within 0 and 1."""
    reliability = (hits + 0.5) / (scope + 1)
    error = np.sqrt(reliability * (1 - reliability) / np.maximum(scope, 1))
    return np.clip(reliability + t * error, 0, 1)
