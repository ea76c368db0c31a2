"""Pearson and partial correlations, with Fisher's intervals."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

# Variation smaller than this share of a variable's size is rounding error.
_NOISE = 1e-10


class Correlation(NamedTuple):
    """What is undefined is NaN: a constant has no r, and too few items have no interval."""

    n: int
    r: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


def correlation(
    x: np.ndarray,
    y: np.ndarray,
    control: np.ndarray | None = None,
    level: float = 0.95,
    classes: np.ndarray | None = None,
) -> Correlation:
    """Pearson's r, with a two-sided p; or the partial r, over the items that have a `control`.

    With each item's label in `classes`, all three are first centred in each class.

    >>> round(correlation(np.array([1, 2, 3, 4]), np.array([1, 3, 2, 4])).r, 6)
    0.8
    """
    from scipy.special import betainc

    labels = np.zeros(len(x)) if classes is None else classes
    if control is not None:
        known = ~np.isnan(control)
        x, y, control, labels = x[known], y[known], control[known], labels[known]
    names, groups = np.unique(labels, return_inverse=True)
    n = len(x)
    if n < 3:
        return Correlation(n)
    # A constant control explains nothing, and so costs no degree of freedom.
    explained = None if control is None else _direction(control, groups)
    freedom = n - 1 - len(names) - (explained is not None)
    first, second = _direction(x, groups, explained), _direction(y, groups, explained)
    if first is None or second is None or freedom < 1:
        return Correlation(n)
    r = float(np.clip(first @ second, -1, 1))
    p = float(betainc(freedom / 2, 0.5, 1 - r * r))
    if freedom < 2:
        return Correlation(n, r, p=p)
    margin = math.tanh(NormalDist().inv_cdf((1 + level) / 2) / math.sqrt(freedom - 1))
    # tanh(atanh(r) ± z), in a form that holds at r = ±1 too.
    return Correlation(n, r, (r - margin) / (1 - r * margin), (r + margin) / (1 + r * margin), p)


def centred(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Less the mean of each group. The groups are numbered from 0."""
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]


def _direction(
    values: np.ndarray, groups: np.ndarray, without: np.ndarray | None = None
) -> np.ndarray | None:
    """The unit vector of what the groups' means and `without` leave; None if that is nothing."""
    scaled = values / (np.abs(values).max() or 1)
    rest = centred(scaled, groups)
    if without is not None:
        rest -= (rest @ without) * without
    size = np.linalg.norm(rest)
    return rest / size if size > _NOISE * np.linalg.norm(scaled) else None
