"""The difference between two kinds of word, as in Table 2 of Oseki & Marantz (2020)."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr


class Effect(NamedTuple):
    mean_a: float = math.nan
    mean_b: float = math.nan
    t: float = math.nan
    df: float = math.nan
    p: float = math.nan
    d: float = math.nan


def effect(a: np.ndarray, b: np.ndarray) -> Effect:
    """Student's t and Cohen's d of `a` minus `b`, with the pooled standard deviation.

    >>> effect(np.array([3.0, 4, 5]), np.array([1.0, 2, 3])).d
    2.0

    Without variation inside either group, there is neither.
    """
    means = float(a.mean()), float(b.mean())
    df = len(a) + len(b) - 2
    pooled = math.sqrt((len(a) * a.var() + len(b) * b.var()) / df) if df else 0
    if pooled <= 1e-12 * max(map(abs, means)):
        return Effect(*means)
    d = (means[0] - means[1]) / pooled
    t = d / math.sqrt(1 / len(a) + 1 / len(b))
    return Effect(*means, t, df, float(2 * stdtr(df, -abs(t))), d)
