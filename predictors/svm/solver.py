"""Sequential minimal optimisation with libsvm's working-set rule (Fan, Chen and Lin 2005).

libsvm cannot start from an earlier solution, which the grid search and the jackknife live on,
and it wants a precomputed kernel in double precision, at twice the memory.
"""

from copy import copy
from typing import Self

import numpy as np

from predictors.base import Floats, Labels
from predictors.compiling import compiled

TOLERANCE = 1e-3  # libsvm's
MAX_STEPS = 10_000_000
ROUNDING = 1e-12  # a coefficient this close to a bound, relative to its range, is at the bound
# Between copies of a window, the curvature is only the kernel's rounding noise. Taken at face
# value it would promise great gains, and the solver would swap their coefficients for ever.
NOISE = np.float32(1e-5)
INDEX_BITS = 2**20 - 1
NOBODY = -(2**63)


class Dual:
    """The dual problem on one kernel matrix, and its current solution.

    A coefficient is the window's alpha times its sign (+1 or -1). A residual is the sign less
    the decision value without the intercept.
    """

    def __init__(self, kernel: Floats, labels: Labels) -> None:
        self.kernel = kernel
        self.diagonal = kernel.diagonal().copy()
        self.signs = 2.0 * labels - 1
        self.coefficients = np.zeros(len(labels))
        self.residuals = self.signs.copy()

    def solve(self, costs: Floats) -> Self:
        """Optimise under each window's C, which the current solution must not exceed."""
        self.lower, self.upper = (
            np.minimum(self.signs * costs, 0),
            np.maximum(self.signs * costs, 0),
        )
        self.intercept = _optimise(
            self.kernel, self.diagonal, self.lower, self.upper, self.coefficients, self.residuals
        )
        if np.isnan(self.intercept):
            raise ValueError(f"the SVM did not converge in {MAX_STEPS:,} steps: lower C")
        return self

    def scale(self, factor: float) -> None:
        """Stretch the solution, as a start for a C that is `factor` times as large."""
        self.coefficients *= factor
        self.residuals = self.signs - factor * (self.signs - self.residuals)

    def copy(self) -> Self:
        twin = copy(self)
        twin.coefficients, twin.residuals = self.coefficients.copy(), self.residuals.copy()
        return twin

    def on(self, kernel: Floats) -> Self:
        """The same coefficients, as a start on another kernel over the same windows."""
        twin = self.copy()
        twin.kernel, twin.diagonal = kernel, kernel.diagonal().copy()
        twin.residuals = self.signs - np.einsum("ij,j->i", kernel, self.coefficients)
        return twin

    def refit_without(self, window: int) -> float:
        """Take `window` out of a solved problem, solve again, and give its decision value."""
        costs = self.upper - self.lower
        sign, row = self.signs[window], self.kernel[window]
        room = np.abs((self.upper if sign > 0 else self.lower) - self.coefficients)
        room[window] = 0
        # The coefficients must keep their sum, so the most similar windows take this one's over.
        while (left := abs(self.coefficients[window])) > ROUNDING * costs[window]:
            heir = int(np.where(room > 0, row, -np.inf).argmax())
            step, room[heir] = sign * min(left, room[heir]), 0
            self.coefficients[[window, heir]] += -step, step
            self.residuals += step * np.subtract(row, self.kernel[heir], dtype=float)
        self.coefficients[window] = costs[window] = 0
        self.solve(costs)
        return sign - self.residuals[window] + self.intercept


@compiled(inline="always")
def _keyed(value: float | np.floating, index: int) -> int:
    """An integer that sorts as `value` and ends in `index`. Unlike argmax, its max vectorises."""
    bits = np.float64(value).view(np.int64)
    return ((bits ^ ((bits >> 63) & ~NOBODY)) & ~INDEX_BITS) | index  # type: ignore[return-value]


@compiled(error_model="numpy")
def _optimise(
    kernel: Floats,
    diagonal: Floats,
    lower: Floats,
    upper: Floats,
    coefficients: Floats,
    residuals: Floats,
) -> float:
    """Update `coefficients` and `residuals` in place. Returns the intercept, or NaN on failure."""
    n = len(residuals)
    can_rise, can_fall = np.empty(n, np.uint8), np.empty(n, np.uint8)
    for t in range(n):
        _mark(t, lower, upper, coefficients, can_rise, can_fall)

    i, j, step = 0, 0, 0.0
    for _ in range(MAX_STEPS):
        risen, fallen, best = kernel[i], kernel[j], NOBODY
        for t in range(n):
            residual = residuals[t] - step * (np.float64(risen[t]) - np.float64(fallen[t]))
            residuals[t] = residual
            key = _keyed(residual, t)
            best = max(best, key if can_rise[t] else NOBODY)
        i = best & INDEX_BITS

        row, top, own, best, violations = kernel[i], residuals[i], diagonal[i], NOBODY, 0
        flattest = max(NOISE * own, np.float32(1e-12))
        for t in range(n):
            gap = max(top - residuals[t], 0.0) * can_fall[t]
            curvature = max(own + diagonal[t] - row[t] - row[t], flattest)
            best = max(best, _keyed(np.float32(gap * gap) / curvature, t))
            violations += gap > TOLERANCE
        if not violations:
            return _intercept(residuals, can_rise, can_fall)
        j = best & INDEX_BITS

        step = (top - residuals[j]) / max(own + diagonal[j] - row[j] - row[j], flattest)
        step = min(step, upper[i] - coefficients[i], coefficients[j] - lower[j])
        coefficients[i] += step
        coefficients[j] -= step
        for t in (i, j):
            _mark(t, lower, upper, coefficients, can_rise, can_fall)
    return np.nan


@compiled()
def _mark(
    t: int, lower: Floats, upper: Floats, coefficients: Floats, can_rise: Labels, can_fall: Labels
) -> None:
    margin = ROUNDING * (upper[t] - lower[t])
    can_rise[t] = coefficients[t] < upper[t] - margin
    can_fall[t] = coefficients[t] > lower[t] + margin


@compiled()
def _intercept(residuals: Floats, can_rise: Labels, can_fall: Labels) -> float:
    """The mean residual of the free support vectors, else the middle of the optimal range."""
    total, free, least, most = 0.0, 0, -np.inf, np.inf
    for t in range(len(residuals)):
        if can_rise[t] and can_fall[t]:
            total, free = total + residuals[t], free + 1
        elif can_rise[t]:
            least = max(least, residuals[t])
        elif can_fall[t]:
            most = min(most, residuals[t])
    return total / free if free else (least + most) / 2
