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
    x: np.ndarray, y: np.ndarray, control: np.ndarray | None = None, level: float = 0.95
) -> Correlation:
    """Pearson's r, with a two-sided p; or the partial r, over the items that have a `control`.

    >>> round(correlation(np.array([1, 2, 3, 4]), np.array([1, 3, 2, 4])).r, 6)
    0.8
    """
    from scipy.special import betainc

    if control is not None:
        known = ~np.isnan(control)
        x, y, control = x[known], y[known], control[known]
    n = len(x)
    if n < 3:
        return Correlation(n)
    # A constant control explains nothing, and so costs no degree of freedom.
    explained = None if control is None else _direction(control)
    freedom = n - 2 - (explained is not None)
    first, second = _direction(x, explained), _direction(y, explained)
    if first is None or second is None or freedom < 1:
        return Correlation(n)
    r = float(np.clip(first @ second, -1, 1))
    p = float(betainc(freedom / 2, 0.5, 1 - r * r))
    if freedom < 2:
        return Correlation(n, r, p=p)
    margin = math.tanh(NormalDist().inv_cdf((1 + level) / 2) / math.sqrt(freedom - 1))
    # tanh(atanh(r) ± z), in a form that holds at r = ±1 too.
    return Correlation(n, r, (r - margin) / (1 - r * margin), (r + margin) / (1 + r * margin), p)


def _direction(values: np.ndarray, without: np.ndarray | None = None) -> np.ndarray | None:
    """The unit vector of what remains after the mean and `without`; None if nothing does."""
    scaled = values / (np.abs(values).max() or 1)
    rest = scaled - scaled.mean()
    if without is not None:
        rest -= (rest @ without) * without
    size = np.linalg.norm(rest)
    return rest / size if size > _NOISE * np.linalg.norm(scaled) else None
