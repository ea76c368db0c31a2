"""Linear regression with crossed random intercepts, fitted by maximum likelihood."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from mixedlm import lmer
from scipy import sparse

from corpora_tools.errors import InputError

# Below this ratio of the residual variance to the response's, the likelihood has no maximum.
_PERFECT_FIT = 1e-8


@dataclass(frozen=True)
class Fit:
    deviance: float  # -2 log likelihood
    # The intercept comes first, then a slope for each column.
    estimates: np.ndarray
    standard_errors: np.ndarray
    variances: dict[str, float]  # of each grouping factor, and of the residual
    residuals: np.ndarray  # conditional on the random intercepts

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


class RandomIntercepts:
    """Regressions of one response with the same grouping factors, given as codes from 0.

    `centred` names a factor within whose levels the response has mean zero. Its variance is then
    nearly always zero, and a fit without it is an order of magnitude quicker. Such a fit stands
    only if the deviance provably rises as that variance leaves zero.
    """

    def __init__(
        self, response: np.ndarray, groups: Mapping[str, np.ndarray], centred: str | None = None
    ) -> None:
        self.response, self.groups = response, dict(groups)
        self.centred = centred if centred in groups and len(groups) > 1 else None

    def fit(self, columns: np.ndarray) -> Fit:
        """Fits an intercept and a slope for each column. The columns must be `independent`."""
        if self.centred is not None:
            fit = self._fit(columns, [name for name in self.groups if name != self.centred])
            if self._stays_at_zero(self.centred, fit):
                return fit
        return self._fit(columns, list(self.groups))

    def _fit(self, columns: np.ndarray, factors: list[str]) -> Fit:
        # Standard units keep the fit accurate on any scale. Invented names keep users' column
        # names out of the formula.
        centre, spread = columns.mean(axis=0), columns.std(axis=0)
        fixed = {f"x{i}": column for i, column in enumerate(((columns - centre) / spread).T)}
        frame = pd.DataFrame({"y": self.response, **fixed, **self.groups})
        terms = ["1", *fixed, *(f"(1|{name})" for name in factors)]
        try:
            with warnings.catch_warnings():
                # Singular fits are expected, and convergence is checked below.
                warnings.simplefilter("ignore")
                fitted = lmer(f"y ~ {' + '.join(terms)}", frame, REML=False)
                covariance = fitted.vcov()
        except (ValueError, RuntimeError, np.linalg.LinAlgError) as error:
            raise InputError(
                f"the mixed model cannot be fitted to these ratings: {error}"
            ) from error
        if not fitted.sigma**2 > _PERFECT_FIT * self.response.var():
            raise InputError(
                "no noise is left to model: too few trials, or all subjects agree exactly"
            )
        if not fitted.converged:
            raise InputError(f"the mixed model did not converge: {fitted.message}")

        to_original = np.diag([1.0, *(1 / spread)])
        to_original[0, 1:] = -centre / spread
        estimated = {
            name: float(sum(group.variance.values()))
            for name, group in fitted.VarCorr().groups.items()
        }
        return Fit(
            deviance=float(fitted.deviance),
            estimates=to_original @ fitted.beta,
            standard_errors=np.sqrt(np.diag(to_original @ covariance @ to_original.T)),
            variances=dict.fromkeys(self.groups, 0.0) | estimated | {"residual": fitted.sigma**2},
            residuals=np.asarray(fitted.residuals()),
        )

    def _stays_at_zero(self, factor: str, fit: Fit) -> bool:
        """Whether the deviance rises with the variance of a factor that `fit` left out.

        With V the response's covariance, e the residuals and s2 their variance, the derivative is
        the sum over the factor's indicators z of z'V⁻¹z - (z'e / s2)². By Cauchy and Schwarz,
        z'V⁻¹z is at least (z'z)² / z'Vz, which takes only counting.
        """
        levels, s2 = self.groups[factor], fit.variances["residual"]
        sizes = np.bincount(levels).astype(float)
        zvz = s2 * sizes
        for name, others in self.groups.items():
            shared = sparse.csr_array((np.ones(len(levels)), (levels, others)))
            zvz += fit.variances[name] * shared.power(2).sum(axis=1)
        ze = np.bincount(levels, fit.residuals)
        return bool((sizes**2 / zvz).sum() > ((ze / s2) ** 2).sum())
