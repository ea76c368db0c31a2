"""Lidstone smoothing: P(x | c) = (n(c, x) + alpha) / (n(c) + alpha * B(c))."""

from typing import NamedTuple

import numpy as np

from morphgram.chart.rules import Rules
from morphgram.segmentation import Vocabulary


class Smoothed(NamedTuple):
    seen: np.ndarray  # the probability of each seen rule
    is_flat: np.ndarray  # rules that are outcomes only because they were seen
    floor: np.ndarray  # by category, the probability of each of its unseen outcomes
    top: np.ndarray  # by category


def smooth(rules: Rules, vocabulary: Vocabulary, alpha: float) -> Smoothed:
    """A category's B outcomes are each known root, the unknown root, each (category, affix, side),
    each pair of categories, each conversion, and its own flat rules.
    """
    size = len(rules.categories)
    values, offsets = rules.rows
    parents, children = values[offsets[:-1]], np.diff(offsets) - 1
    ends_are_leaves = (values[offsets[:-1] + 1] >= 0) & (values[offsets[1:] - 1] >= 0)
    is_flat = (children > 2) | ((children == 2) & ends_are_leaves)
    prefixes, roots, suffixes = vocabulary.has_role.sum(axis=0).tolist()
    outcomes = roots + size * (prefixes + suffixes) + size * size + size
    alphas = np.full(size, alpha)
    alphas[rules.inflected] = 0
    totals = np.bincount(parents, rules.counts, size)
    totals = totals + alphas * (outcomes + np.bincount(parents[is_flat], minlength=size))
    totals[totals == 0] = 1
    top = np.zeros(size)
    top[rules.tops] = rules.top_counts + alpha
    seen = (rules.counts + alphas[parents]) / totals[parents]
    return Smoothed(seen, is_flat, alphas / totals, top / top.sum())
