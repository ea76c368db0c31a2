"""Finds a mixed model's least deviance by Newton's method. Λ needs no bounds."""

from __future__ import annotations

import numpy as np

from morphgram.evaluation.laplace import Point

MAX_STEPS = 100
# Most fits are done by then. The rest are small, or lie where the rough Hessian is poor.
_ROUGH_STEPS = 20
# A fit has converged when the next step promises no greater fall in deviance than this.
_TOLERANCE = 1e-10
# The share of a deviance that rounding may add.
_ROUNDING = 1e-12


def minimum(point: Point) -> tuple[Point, bool]:
    """The best point that was found from this one, and whether the search converged."""
    last = None
    for number in range(MAX_STEPS):
        if point.is_degenerate:
            break
        hessian = _corrected(point, last) if number < _ROUGH_STEPS else point.hessian
        curvatures, axes = np.linalg.eigh(hessian)
        step = -axes @ (point.gradient @ axes / np.maximum(abs(curvatures), 1e-6))
        gain, rounding = -point.gradient @ step / 2, _ROUNDING * (abs(point.deviance) + 1e3)
        lower = None
        if gain < 1e-4 and curvatures[0] < -0.1:  # a saddle, as where an SD should leave zero
            downhill = -np.copysign(0.2, point.gradient @ axes[:, 0]) * axes[:, 0]
            lower = _descend(point, downhill, -max(gain, rounding), 8)
        if lower is None and gain < _TOLERANCE:
            return point, True
        lower = lower or _descend(point, step / max(1, abs(step).max()), rounding, 30)
        if lower is None:
            break
        last, point = point, lower
    return point, False


def _corrected(point: Point, last: Point | None) -> np.ndarray:
    """The rough Hessian, made to agree with the last step by a BFGS update if that was short."""
    hessian = point.rough_hessian
    if last is None:
        return hessian
    step, change = point.parameters - last.parameters, point.gradient - last.gradient
    expected = hessian @ step
    if not 0 < step @ change < 0.5 or step @ expected <= 0:
        return hessian
    hessian = hessian + np.outer(change, change) / (step @ change)
    return hessian - np.outer(expected, expected) / (step @ expected)


def _descend(point: Point, step: np.ndarray, allowance: float, halvings: int) -> Point | None:
    for halving in range(halvings):
        moved = point.moved(step / 2**halving)
        if moved.deviance < point.deviance + allowance:
            return moved
    return None
