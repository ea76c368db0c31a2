"""The deviance of a mixed model by Laplace's approximation, which is exact for normal noise.

As in lme4 (Bates, Mächler, Bolker & Walker 2015), η = Xβ + ZΛu with u standard normal, and the
deviance is -2 log p(y | u) + |u|² + log det H at the most likely u. The parameters are Λ's free
entries, then the family's own, then β.

Unlike lme4's, a term's block of Λ is square. A triangle stalls the search when its first variance
is near zero, as that of subjects is after z-scoring.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from morphgram.evaluation.crossed import Elimination, Pattern
from morphgram.evaluation.families import Family

_MAX_MODE_STEPS = 60
# At zero, an SD's gradient vanishes whether or not the deviance would fall beyond it.
_LEAST_SD = 1e-9
# Below this ratio of the noise's SD to the response's, the fit is perfect.
_PERFECT_FIT = 1e-4
# Log odds this large for one SD mean that some effect separates the responses.
_SEPARATION = 15


class Term(NamedTuple):
    """Effects that may be correlated, for each level of a factor: lme4's `(1 + x|factor)`."""

    factor: str
    codes: np.ndarray  # from 0, with none unused
    columns: dict[str, np.ndarray]


class RandomEffects:
    """Z in standard units, with a row for each column of the terms, and the shape of Λ."""

    def __init__(self, terms: Sequence[Term], trials: int) -> None:
        codes = {term.factor: term.codes for term in terms}
        widths = {f: sum(len(t.columns) for t in terms if t.factor == f) for f in codes}
        factors = sorted(codes, key=lambda f: -(codes[f].max() + 1) * widths[f])
        self.pattern = Pattern([codes[f] for f in factors], [widths[f] for f in factors], trials)
        ordered = sorted(enumerate(terms), key=lambda pair: factors.index(pair[1].factor))
        self.names = [(term.factor, name) for _, term in ordered for name in term.columns]
        z = np.array([c for _, t in ordered for c in t.columns.values()]).reshape(-1, trials)
        self.scales = np.sqrt((z**2).mean(axis=1))
        self.z = z / self.scales[:, None]
        owner = np.array([number for number, term in ordered for _ in term.columns])
        self.together = owner[:, None] == owner  # which columns may be correlated
        self.free = np.nonzero(self.together)


class Point:
    """The deviance at some parameters, and its derivatives. `u` is where to seek the mode from."""

    def __init__(
        self,
        family: Family,
        random: RandomEffects,
        x: np.ndarray,
        parameters: np.ndarray,
        u: np.ndarray | None = None,
    ) -> None:
        self.family, self.random, self.x, self.parameters = family, random, x, parameters
        theta, self.own, self.beta = np.split(parameters, [len(random.free[0]), -len(x)])
        self.loadings = np.zeros(random.together.shape)
        self.loadings[random.free] = theta
        sds = self.loadings.diagonal()
        np.fill_diagonal(self.loadings, np.where(abs(sds) < _LEAST_SD, _LEAST_SD, sds))
        self.values = self.loadings.T @ random.z
        self.a = random.pattern.matrix(self.values)
        with np.errstate(all="ignore"):
            try:
                self.deviance = self._at_mode(np.zeros(random.pattern.size) if u is None else u)
            except np.linalg.LinAlgError:
                self.deviance = np.inf

    def moved(self, step: np.ndarray) -> Point:
        return Point(self.family, self.random, self.x, self.parameters + step, self.u)

    @property
    def is_degenerate(self) -> bool:
        """Whether the likelihood seems to have its maximum at infinity."""
        if not np.isfinite(self.deviance):
            return True
        if self.family.is_normal:
            return np.exp(self.own[0]) < _PERFECT_FIT
        return abs(np.r_[0, self.loadings.ravel(), self.beta[1:]]).max() > _SEPARATION

    def _penalised(self, u: np.ndarray) -> float:
        self.u, self.eta = u, self.beta @ self.x + self.a @ u
        loss, self.score, self.weights = self.family.likelihood(self.eta, self.own)
        return 2 * loss + u @ u

    def _at_mode(self, u: np.ndarray) -> float:
        """Newton's method, which for normal noise takes one step."""
        penalised = self._penalised(u)
        for _ in range(_MAX_MODE_STEPS if np.isfinite(penalised) else 0):
            self.h = Elimination(self.random.pattern, self.values, self.weights)
            u, before = self.u, penalised
            step = self.h.solve(self.score @ self.a - u)
            if self.family.is_normal or abs(step).max(initial=0) < 1e-9:
                return self._penalised(u + step) + self.h.logdet
            while not (penalised := self._penalised(u + step)) <= before + 1e-7:
                step /= 2
                if not 1e-12 < abs(step).max() < np.inf:
                    return np.inf
        return np.inf

    @cached_property
    def _derivatives(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        index, by = self.random.pattern.index, self.family.sensitivity(self.eta, self.own)
        influences = self.h.influences()
        leverages = np.einsum("in,in->n", self.values, influences)
        by_own = 2 * by.loss + by.weights @ leverages
        by_eta, by_values = -2 * self.score, 2 * self.weights * influences
        if not self.family.is_normal:  # the weights in log det H move with the mode
            direct = leverages * by.weights_by_eta
            through_mode = self.h.solve(direct @ self.a)
            shift = self.a @ through_mode
            by_eta += direct - self.weights * shift
            by_values += self.score * through_mode[index]
            by_own -= by.pulls @ shift
        by_loadings = self.random.z @ (by_values + by_eta * self.u[index]).T * self.random.together
        return by_loadings, by_own, self.x @ by_eta, by.pulls, by.curvature

    @cached_property
    def gradient(self) -> np.ndarray:
        by_loadings, by_own, by_beta, *_ = self._derivatives
        return np.r_[by_loadings[self.random.free], by_own, by_beta]

    @cached_property
    def rough_hessian(self) -> np.ndarray:
        """From the average information (Gilmour, Thompson & Cullis 1995), which is cheap."""
        by_loadings, _, _, own_pulls, own_curvature = self._derivatives
        z, index, (rows, columns) = self.random.z, self.random.pattern.index, self.random.free
        totals = self.score @ self.random.pattern.matrix(z)
        # The change in the covariance of the trials with each entry of Λ, times the scores.
        shifts = z[rows] * self.u[index[columns]] + self.values[columns] * totals[index[rows]]
        shifts = np.vstack([shifts, own_pulls / np.maximum(self.weights, 1e-300), self.x])
        pulls = shifts * self.weights
        information = pulls @ shifts.T
        theta, own = slice(len(rows)), slice(len(rows), -len(self.x))
        information[own, own] = own_curvature
        absorbed = self.a.T @ pulls.T
        information -= absorbed.T @ self.h.solve(absorbed)

        variances = len(rows) + len(self.own) * self.family.is_normal
        hessian = np.zeros_like(information)
        hessian[:variances, :variances] = information[:variances, :variances]
        hessian[variances:, variances:] = 2 * information[variances:, variances:]
        # The covariance ΛΛ' is itself curved in Λ.
        by_covariance = by_loadings @ np.linalg.pinv(self.loadings, rtol=1e-13)
        by_covariance = (by_covariance + by_covariance.T) / 2
        hessian[theta, theta] += by_covariance[np.ix_(rows, rows)] * (columns[:, None] == columns)
        return hessian

    @cached_property
    def hessian(self) -> np.ndarray:
        """From differences of the gradient, at the cost of one more point for each parameter."""
        size = 1e-5
        near = (self.moved(step) for step in size * np.eye(len(self.parameters)))
        rows = [p.gradient - self.gradient if np.isfinite(p.deviance) else None for p in near]
        if any(row is None for row in rows):
            return self.rough_hessian
        return (np.array(rows) + np.array(rows).T) / (2 * size)
