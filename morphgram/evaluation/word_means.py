"""How well scores predict the mean response to each word, and how well anything could."""

from __future__ import annotations

import math

import numpy as np

SPLITS = 40


def cross_validated_r2(columns: np.ndarray, means: np.ndarray) -> float:
    """R² of a linear regression in which each word is predicted from all the others.

    >>> round(cross_validated_r2(np.array([[1.0], [2], [3], [4]]), np.array([1.0, 2, 3, 5])), 3)
    0.772
    """
    total = ((means - means.mean()) ** 2).sum()
    if total <= 1e-20 * (means**2).sum():
        return math.nan
    centred = columns - columns.mean(axis=0)
    x = np.column_stack([np.ones(len(means)), centred / (abs(columns).max(axis=0) + 1e-300)])
    axes, sizes, _ = np.linalg.svd(x, full_matrices=False)
    axes = axes[:, sizes > 1e-12 * sizes[0]]
    spare = 1 - (axes**2).sum(axis=1)
    # A word with a covariate's level to itself can be predicted only by the others' mean.
    errors = (means - means.mean()) * len(means) / (len(means) - 1)
    np.divide(means - axes @ (means @ axes), spare, out=errors, where=spare > 1e-9)
    return float(1 - errors @ errors / total)


def split_half_ceiling(values: np.ndarray, subjects: np.ndarray, words: np.ndarray) -> float:
    """The share of the variance in the words' means that is not noise, which bounds R².

    Each word's raters are split in two at random. The mean correlation between the halves' means is
    raised to the full number of raters by the Spearman-Brown formula.
    """
    count = subjects.max() + 1
    cells, cell_of = np.unique(words * count + subjects, return_inverse=True)
    values = np.bincount(cell_of, values) / np.bincount(cell_of)
    words, subjects = np.divmod(cells, count)
    sizes = np.bincount(words)
    if 2 * (sizes > 1).sum() < max(len(sizes), 6):
        return math.nan
    totals, halves = np.bincount(words, values), sizes // 2
    in_first = np.arange(len(words)) - (np.cumsum(sizes) - sizes)[words] < halves[words]
    # Numbered by their answers, so that neither their names nor their order affect the result.
    marks = np.bincount(subjects, values * (totals / sizes)[words] + np.sin(values)).round(8)
    subjects = np.argsort(np.lexsort([np.bincount(subjects, values * np.cos(words)), marks]))[
        subjects
    ]

    random, found, split = np.random.default_rng(0), [], sizes > 1
    for _ in range(SPLITS):
        shuffled = np.argsort(words * count + random.permutation(count)[subjects])
        first = np.bincount(words, values[shuffled] * in_first)[split]
        means = first / halves[split], (totals[split] - first) / (sizes - halves)[split]
        if min(map(np.ptp, means)) > 1e-12:
            found.append(np.corrcoef(*means)[0, 1])
    r = max(float(np.mean(found)), 0) if found else math.nan
    return 2 * r / (1 + r)
