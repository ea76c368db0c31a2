"""The linear algebra of crossed random effects: H = I + A'WA, where A has a row for each trial.

H is eliminated in three stages. The largest grouping factor (usually words) has a small block for
each level. The second (usually subjects) falls into groups that share no level of the first, as the
lists of a study do. The other factors join the groups, and come last. So time grows only linearly
with the number of lists.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import connected_components

from corpora_tools.errors import InputError

MAX_CELLS = 200_000_000
# Smaller groups are merged, since calling LAPACK for each would cost more than their arithmetic.
_LEAST_GROUP = 24


class _Group(NamedTuple):
    width: int  # how many effects it has besides those of the first factor
    shared: np.ndarray  # which of the last stage's effects its trials have
    first: slice  # its effects of the first factor
    second: slice
    cross: slice  # its part of the buffer for the first factor against all the rest
    square: slice  # and of that for the rest against itself


class Pattern:
    """Where each trial's effects lie. `factors` are codes from 0, each with `widths` effects.

    The largest factor must come first. Arrays over trials have a row for each effect of a trial.
    """

    def __init__(self, factors: Sequence[np.ndarray], widths: Sequence[int], trials: int) -> None:
        # Factors with no effects stand in for any stage that a small model lacks.
        padded = list(factors) + [np.zeros(trials, np.intp)] * 3
        (first, second, *others), (k, k2, *other_widths) = padded, list(widths) + [0] * 3
        sizes = [(codes.max() + 1) * w for codes, w in zip(others, other_widths, strict=True)]
        self.k, shared = k, sum(sizes)
        _require_room(shared**2)
        group = _groups(first, second, _LEAST_GROUP / max(k2, 1))
        first, first_starts = _numbered_by_group(first, group)
        second, second_starts = _numbered_by_group(second, group)
        self.level, self.levels = first, first_starts[-1]
        first_starts, second_starts = first_starts * k, second_starts * k2
        self.shared = slice(first_starts[-1] + second_starts[-1], None)
        self.size = self.shared.start + shared

        def effects(codes: np.ndarray, count: int) -> np.ndarray:
            return codes * count + np.arange(count)[:, None]

        placed = zip(np.r_[0, np.cumsum(sizes)], others, other_widths, strict=False)
        last = np.vstack([offset + effects(codes, count) for offset, codes, count in placed])
        is_used = np.zeros((group.max() + 1, shared), bool)
        is_used[group, last] = True
        own = np.diff(second_starts)
        width = own + is_used.sum(axis=1)
        cross = np.r_[0, np.cumsum(np.diff(first_starts) * width)]
        square = np.r_[0, np.cumsum(width**2)]
        self.cells = cross[-1], square[-1]
        _require_room(sum(self.cells))
        edges = first_starts, first_starts[-1] + second_starts, cross, square
        self.groups = [
            _Group(size, np.flatnonzero(used), *(slice(*starts[n : n + 2]) for starts in edges))
            for n, (size, used) in enumerate(zip(width, is_used, strict=True))
        ]

        rows, columns = effects(first, k), effects(second, k2)
        self.index = np.vstack([rows, first_starts[-1] + columns, self.shared.start + last])
        among_used = is_used.cumsum(axis=1)[group, last] - 1
        local = np.vstack([columns - second_starts[group], own[group] + among_used])
        self.in_cross = (cross[group] + (rows - first_starts[group]) * width[group])[
            :, None
        ] + local
        self.pairs = np.triu_indices(len(local))
        self.in_square = square[group] + local[self.pairs[0]] * width[group] + local[self.pairs[1]]

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """A, from each trial's value for each of its effects."""
        count, trials = self.index.shape
        entries = values.T.ravel(), self.index.T.ravel(), np.arange(trials + 1) * count
        return sparse.csr_array(entries, shape=(trials, self.size))


def _require_room(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            "there are too many crossed random effects to fit: give fewer --random terms, or each "
            "word's mean"
        )


def _groups(first: np.ndarray, second: np.ndarray, least: float) -> np.ndarray:
    """Each trial's group, of about `least` levels of `second` or more. No level is in two."""
    levels = first.max() + 1
    size = levels + second.max() + 1
    links = sparse.csr_array((np.ones(len(first), bool), (first, levels + second)), (size, size))
    component = connected_components(links, directed=False)[1]
    sizes = np.bincount(component[levels:])
    merged = (np.cumsum(sizes) - sizes) // least
    return np.unique(merged, return_inverse=True)[1][component[first]]


def _numbered_by_group(codes: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """New codes that run through one group after another, and where each group starts."""
    of_level = np.zeros(codes.max() + 1, np.intp)
    of_level[codes] = group
    rank = np.argsort(np.argsort(of_level, kind="stable"))
    return rank[codes], np.r_[0, np.cumsum(np.bincount(of_level))]


class _Dense:
    """The Cholesky factor of a matrix, of which only the upper triangle is read."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.factor, failed = lapack.dpotrf(matrix.T, lower=True)
        if failed:
            raise np.linalg.LinAlgError("not positive definite")
        self.logdet = 2 * np.log(self.factor.diagonal()).sum()

    def solve(self, right: np.ndarray) -> np.ndarray:
        return lapack.dpotrs(self.factor, right, lower=True)[0] if right.size else right

    def inverse(self) -> np.ndarray:
        half = lapack.dpotri(self.factor, lower=True)[0] if self.factor.size else self.factor
        whole = half + half.T
        np.fill_diagonal(whole, half.diagonal())
        return whole


class Elimination:
    """H, factored for the values of A and the weights W."""

    def __init__(self, pattern: Pattern, values: np.ndarray, weights: np.ndarray) -> None:
        self.pattern, k = pattern, pattern.k
        first, self.rest = values[:k], values[k:]
        blocks = np.tile(np.eye(k), (pattern.levels, 1, 1))
        for i, j in zip(*np.tril_indices(k), strict=True):
            blocks[:, i, j] += np.bincount(pattern.level, weights * first[i] * first[j])
        # In units in which the first factor's blocks are the identity.
        self.whitener = blocks**-0.5 if k == 1 else np.linalg.inv(np.linalg.cholesky(blocks))
        self.logdet = -2 * np.log(self.whitener.diagonal(axis1=1, axis2=2)).sum()
        self.first = np.einsum("nij,jn->in", self.whitener[pattern.level], first)

        weighted = weights * self.rest
        cross = _sums(pattern.in_cross, self.first[:, None] * weighted, pattern.cells[0])
        products = weighted[pattern.pairs[0]] * self.rest[pattern.pairs[1]]
        square = _sums(pattern.in_square, products, pattern.cells[1])
        shared = np.eye(pattern.size - pattern.shared.start)
        self.stages = []
        for group in pattern.groups:
            own = group.second.stop - group.second.start
            links = cross[group.cross].reshape(group.first.stop - group.first.start, group.width)
            left = square[group.square].reshape(group.width, group.width)
            left -= links.T @ links
            second = _Dense(left[:own, :own] + np.eye(own))
            onward = second.solve(left[:own, own:])
            passed = left[own:, own:] - left[:own, own:].T @ onward
            shared[np.ix_(group.shared, group.shared)] += passed
            self.logdet += second.logdet
            self.stages.append((group, links, second, onward))
        self.last = _Dense(shared)
        self.logdet += self.last.logdet

    def solve(self, right: np.ndarray) -> np.ndarray:
        """H⁻¹ times a vector or a matrix."""
        pattern = self.pattern
        x = np.array(right[:, None] if right.ndim == 1 else right, order="C")
        first = x[: pattern.levels * pattern.k].reshape(pattern.levels, pattern.k, x.shape[1])
        first[:] = self.whitener @ first
        for group, links, second, onward in self.stages:
            passed = links.T @ x[group.first]
            own = x[group.second] - passed[: len(onward)]
            x[pattern.shared][group.shared] -= passed[len(onward) :] + onward.T @ own
            x[group.second] = second.solve(own)
        x[pattern.shared] = shared = self.last.solve(x[pattern.shared])
        for group, links, _, onward in self.stages:
            x[group.second] -= onward @ shared[group.shared]
            x[group.first] -= links @ np.vstack([x[group.second], shared[group.shared]])
        first[:] = self.whitener.transpose(0, 2, 1) @ first
        return x.reshape(right.shape)

    def influences(self) -> np.ndarray:
        """H⁻¹A' at the places where A' is not zero. Only those parts of H⁻¹ are computed."""
        pattern, k = self.pattern, self.pattern.k
        cross, square = map(np.empty, pattern.cells)
        shared, blocks = self.last.inverse(), []
        for group, links, second, onward in self.stages:
            own, inverse = len(onward), square[group.square].reshape(group.width, group.width)
            inverse[own:, own:] = shared[np.ix_(group.shared, group.shared)]
            inverse[:own, own:] = -onward @ inverse[own:, own:]
            inverse[own:, :own] = inverse[:own, own:].T
            inverse[:own, :own] = second.inverse() - inverse[:own, own:] @ onward.T
            linked = np.matmul(links, inverse, out=cross[group.cross].reshape(links.shape))
            shape = len(links) // k if k else pattern.levels, k, group.width
            blocks.append(np.einsum("lia,lja->lij", linked.reshape(shape), links.reshape(shape)))

        crossed = cross[pattern.in_cross]
        first = self.first - np.einsum("ijn,jn->in", crossed, self.rest)
        first += np.einsum("nij,jn->in", np.concatenate(blocks)[pattern.level], self.first)
        rest = -np.einsum("ijn,in->jn", crossed, self.first)
        for i, j, entry in zip(*pattern.pairs, square[pattern.in_square], strict=True):
            rest[i] += entry * self.rest[j]
            if i != j:
                rest[j] += entry * self.rest[i]
        return np.vstack([np.einsum("nij,in->jn", self.whitener[pattern.level], first), rest])


def _sums(places: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(places.ravel(), values.ravel(), size).astype(float, copy=False)
