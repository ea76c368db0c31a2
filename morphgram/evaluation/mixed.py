"""Regression with crossed random effects, fitted by maximum likelihood."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from corpora_tools.errors import InputError
from morphgram.evaluation.families import CumulativeLogit, Family, Gaussian
from morphgram.evaluation.laplace import Point, RandomEffects, Term
from morphgram.evaluation.newton import minimum

INTERCEPT = "1"
# In simulated studies, the fit without a slope had two optima only where chi-square was above 50.
_ONE_OPTIMUM = 20


class Start(NamedTuple):
    """Where a search begins, in standard units."""

    sds: dict[tuple[str, str], float]  # by factor and column
    own: np.ndarray
    beta: np.ndarray  # any further slopes start at zero


@dataclass(frozen=True)
class Fit:
    deviance: float  # -2 log likelihood
    converged: bool
    # The intercept or, for ordered categories, the thresholds; then a slope for each column.
    estimates: np.ndarray
    standard_errors: np.ndarray
    variances: dict[str, float]  # with any covariances, and the variance of normal noise
    residuals: np.ndarray  # conditional on the random effects
    end: Start

    @property
    def aic(self) -> float:
        return self.deviance + 2 * (len(self.estimates) + len(self.variances))


def independent(columns: np.ndarray) -> bool:
    """Whether the columns and an intercept all have slopes that can be told apart."""
    if not columns.shape[1]:
        return True
    spread = columns.std(axis=0)
    if (spread <= 1e-12 * np.abs(columns).max(axis=0)).any():
        return False
    standard = (columns - columns.mean(axis=0)) / spread
    return bool(np.linalg.eigvalsh(standard.T @ standard / len(columns))[0] > 1e-12)


def likelihood_ratio(smaller: Fit, larger: Fit) -> tuple[float, float]:
    """Chi-square and p for one added slope. Rounding alone can make the drop negative."""
    if not (smaller.converged and larger.converged):
        return math.nan, math.nan
    chi2 = max(smaller.deviance - larger.deviance, 0.0)
    return chi2, float(chdtrc(1, chi2))


class MixedModel:
    """Regressions of one response with the same random effects.

    Each has an intercept and a slope for each of some columns, which must be `independent`.
    """

    def __init__(self, response: np.ndarray, family: str, terms: Sequence[Term]) -> None:
        self.family: Family = (Gaussian if family == "gaussian" else CumulativeLogit)(response)
        self.has_thresholds, self.terms = family == "ordinal", terms
        self.random = RandomEffects(terms, len(response))

    def fit(self, columns: np.ndarray, start: Start | None = None, quick: bool = False) -> Fit:
        """With `quick`, the standard errors of a logit family take the variances as known."""
        centre, spread = columns.mean(axis=0), columns.std(axis=0)
        x = np.vstack([np.ones(len(columns)), ((columns - centre) / spread).T])
        sds, own, beta = start or Start({}, self.family.start, np.array([self.family.intercept]))
        usual = 0.2 if self.family.is_normal else 0.4
        loadings = np.diag([max(sds.get(name, usual), usual / 10) for name in self.random.names])
        parameters = np.r_[loadings[self.random.free], own, np.r_[beta, 0 * centre][: len(x)]]
        point, converged = minimum(Point(self.family, self.random, x, parameters))
        if self.family.is_normal and point.is_degenerate:
            raise InputError(
                "no noise is left to model: too few trials, or all subjects agree exactly"
            )

        # From the parameters of the search to the estimates in the columns' own units.
        picks = np.eye(len(parameters))
        slopes = picks[len(picks) - len(centre) :] / spread[:, None]
        constants = (picks[-len(x)] - centre @ slopes)[None]
        if self.has_thresholds:
            constants = np.vstack([0 * parameters, picks[-len(x) - len(own) : -len(x)]]) - constants
        to_estimates = np.vstack([constants, slopes]) * self.family.spread
        estimates = to_estimates @ point.parameters
        estimates[0] += self.family.centre
        errors = np.full(len(estimates), np.nan)
        if converged:
            hessian = point.rough_hessian if quick or self.family.is_normal else point.hessian
            curvatures, axes = np.linalg.eigh(hessian / 2)
            # A flat direction only turns Λ, and moves no estimate.
            errors = np.sqrt((to_estimates @ axes) ** 2 @ (1 / np.maximum(abs(curvatures), 1e-6)))
        sds = dict(zip(self.random.names, np.linalg.norm(point.loadings, axis=1), strict=True))
        return Fit(
            float(point.deviance),
            converged,
            estimates,
            errors,
            self._variances(point),
            self.family.residuals(point.eta, point.own),
            Start(sds, point.own, point.beta),
        )

    def fit_without(self, full: Fit, columns: np.ndarray, index: int, name: str) -> Fit:
        """`full` less the fixed slope of one column, whose random slopes are called `name`.

        What a strong slope explained must go either to the random intercepts or to the random
        slopes. Each can be a local optimum, so the search starts from both.
        """
        sds, own, beta = full.end

        def absorbed_by(column: str) -> Fit:
            grown = {
                key: np.hypot(sd, beta[1:][index] * (key[1] == column)) for key, sd in sds.items()
            }
            start = Start(grown, own, np.r_[beta[0], np.delete(beta[1:], index)])
            return self.fit(np.delete(columns, index, axis=1), start, quick=True)

        fits = [absorbed_by(INTERCEPT)]
        is_settled = fits[0].converged and fits[0].deviance - full.deviance < _ONE_OPTIMUM
        if not is_settled and any(column == name for _, column in sds):
            fits.append(absorbed_by(name))
        return min(fits, key=lambda fit: fit.deviance)

    def _variances(self, point: Point) -> dict[str, float]:
        # A variance at its boundary is reported as exactly zero.
        loadings = point.loadings * (abs(point.loadings) > 1e-6) * self.family.spread
        loadings /= self.random.scales[:, None]
        covariance, at = loadings @ loadings.T, self.random.names.index
        found = {}
        for factor, _, columns in self.terms:
            for name in columns:
                label = factor if name == INTERCEPT else f"{name}|{factor}"
                found[label] = covariance[at((factor, name)), at((factor, name))]
            for a, b in combinations(columns, 2):
                found[f"{a},{b}|{factor}"] = covariance[at((factor, a)), at((factor, b))]
        if self.family.is_normal:
            found["residual"] = (np.exp(point.own[0]) * self.family.spread) ** 2
        return {name: float(value) for name, value in found.items()}
