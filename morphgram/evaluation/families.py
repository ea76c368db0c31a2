"""How likely a response is, given its linear predictor η, with the derivatives that a fit needs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit


class Likelihood(NamedTuple):
    loss: float  # -log likelihood
    score: np.ndarray  # minus the loss's derivative by each trial's η
    weights: np.ndarray  # its second derivative


class Sensitivity(NamedTuple):
    """Derivatives by the family's own parameters, a row for each, unless another is named."""

    loss: np.ndarray
    curvature: np.ndarray  # the loss's second derivatives
    pulls: np.ndarray  # of minus the score
    weights: np.ndarray
    weights_by_eta: np.ndarray


class Gaussian:
    """Normal noise, on a response in standard units. The parameter is the log of the noise's SD."""

    is_normal = True

    def __init__(self, response: np.ndarray) -> None:
        self.centre, self.spread = response.mean(), response.std()
        self.response = (response - self.centre) / self.spread
        self.start, self.intercept = np.array([-0.2]), 0.0

    def likelihood(self, eta: np.ndarray, own: np.ndarray) -> Likelihood:
        weight, residuals = np.exp(-2 * own[0]), self.response - eta
        constant = own[0] + np.log(self.spread) + np.log(2 * np.pi) / 2
        loss = weight * (residuals @ residuals) / 2 + len(eta) * constant
        return Likelihood(loss, weight * residuals, np.full(len(eta), weight))

    def sensitivity(self, eta: np.ndarray, own: np.ndarray) -> Sensitivity:
        _, score, weights = self.likelihood(eta, own)
        squares = score @ score / weights[0]
        return Sensitivity(
            np.array([len(eta) - squares]),
            np.array([[4 * squares]]),  # as the average information counts it
            2 * score[None],
            -2 * weights[None],
            np.zeros(len(eta)),
        )

    def residuals(self, eta: np.ndarray, own: np.ndarray) -> np.ndarray:
        return (self.response - eta) * self.spread


class CumulativeLogit:
    """Ordered categories: P(response ≤ k) is the logistic function of threshold k minus η.

    The first threshold is 0, since η has an intercept, and the others are the parameters. So with
    two categories there is none, and this is logistic regression.
    """

    is_normal = False
    centre, spread = 0.0, 1.0

    def __init__(self, response: np.ndarray) -> None:
        self.levels, self.codes, self.counts = np.unique(
            response, return_inverse=True, return_counts=True
        )
        # Random effects spread the thresholds out, typically by a fifth.
        thresholds = 1.2 * logit(np.cumsum(self.counts)[:-1] / len(response))
        self.start, self.intercept = thresholds[1:] - thresholds[0], -thresholds[0]

    def _tails(self, eta: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, ...]:
        """The chances of a response below and above the given one, and each category's width."""
        cuts = np.r_[-np.inf, 0, own, np.inf]
        return expit(cuts[self.codes] - eta), expit(eta - cuts[self.codes + 1]), np.diff(cuts)

    def likelihood(self, eta: np.ndarray, own: np.ndarray) -> Likelihood:
        below, above, widths = self._tails(eta, own)
        # The chance of the response is (1 - below)(1 - above)(1 - exp(-width)).
        loss = -np.log((1 - below) * (1 - above)).sum() - self.counts @ np.log(-np.expm1(-widths))
        return Likelihood(loss, below - above, below * (1 - below) + above * (1 - above))

    def sensitivity(self, eta: np.ndarray, own: np.ndarray) -> Sensitivity:
        below, above, widths = self._tails(eta, own)

        def by_threshold(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
            rows = np.zeros((len(widths) + 1, len(eta)))
            trials = np.arange(len(eta))
            rows[self.codes, trials], rows[self.codes + 1, trials] = lower, upper
            return rows[2:-1]

        lower, upper = below * (1 - below), above * (1 - above)
        lower_slope, upper_slope = lower * (1 - 2 * below), upper * (2 * above - 1)
        pulls = by_threshold(-lower, -upper)
        # How each category's width changes with each parameter.
        widening = np.diff(np.eye(len(widths) + 1))[2:-1]
        odds = 1 / np.expm1(widths)
        return Sensitivity(
            by_threshold(below, -above).sum(axis=1) - widening @ (self.counts * odds),
            widening * (self.counts * odds * (1 + odds)) @ widening.T - np.diag(pulls.sum(axis=1)),
            pulls,
            by_threshold(lower_slope, upper_slope),
            -lower_slope - upper_slope,
        )

    def residuals(self, eta: np.ndarray, own: np.ndarray) -> np.ndarray:
        """The response less its expected value."""
        passed = expit(eta[:, None] - np.r_[0, own])
        return self.levels[self.codes] - self.levels[0] - passed @ np.diff(self.levels)


Family = Gaussian | CumulativeLogit
