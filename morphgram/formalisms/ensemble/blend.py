"""From what the parts say of a form to its score."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

# What the parts say, each from 0 to 1: maxent's probability; that of its direction that reads the
# stem before the affix; the best rule's lead over its rival; and the form's share of the analogies.
TERMS = ("maxent", "stem-first", "rule-share", "analogy")
# What counts against a form, each 0 or more.
COSTS = ("bareness", "phonotactics", "gaps")
# A part that gives a form less than this says about the same as one that gives it nothing.
_FLOOR = 0.01


def log_odds(shares: np.ndarray) -> np.ndarray:
    """On a scale from 0 to 1. People tell 1% from 10%, and 90% from 99%.

    >>> log_odds(np.array([0, 0.1, 0.5, 1])).round(2).tolist()
    [0.0, 0.27, 0.5, 1.0]
    """
    odds = (shares + _FLOOR) / (1 - shares.clip(max=1) + _FLOOR)
    return np.where(shares == 0, 0, 0.5 + 0.5 * np.log(odds) / np.log(1 + 1 / _FLOOR)).clip(0, 1)


class Evidence(NamedTuple):
    """What is known of some forms, with a row for each."""

    # TERMS and then COSTS. A part with no say has NaN.
    values: np.ndarray
    # The number of each form's base.
    owners: np.ndarray
    # Whether the model proposes the form. Only those are rivals, so no score depends on what else
    # is asked.
    is_candidate: np.ndarray


def blended(evidence: Evidence, recipe: Mapping[str, Any]) -> np.ndarray:
    """Each form's support, over a power of the total support for its base's forms."""
    values, owners, is_candidate = evidence
    terms, costs = np.split(values, [len(TERMS)], axis=1)
    weights = np.array([recipe["weights"][name] for name in TERMS], float) * ~np.isnan(terms)
    powers = np.array([recipe["powers"][name] for name in COSTS], float)
    mean = (log_odds(np.nan_to_num(terms)) * weights).sum(1) / weights.sum(1).clip(1e-9)
    support = mean * np.exp(-(costs * powers).sum(1))
    totals = np.bincount(owners, support * is_candidate)[owners] + support * ~is_candidate
    return support / totals.clip(1e-9) ** min(1, recipe["powers"]["rivals"])
