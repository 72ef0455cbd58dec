"""The optimiser that the fits share."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from skillglue.learners.arrays import Floats
from skillglue.model import Finding, InputError, Location, Severity
from skillglue.model.blas import one_thread
from skillglue.model.messages import argument
from skillglue.spaces.labels import check_count

Progress: TypeAlias = Callable[[int, float], object]  # the step, and the log-likelihood so far
MAX_ITERATIONS = 2000
TOLERANCE = 2e-4  # a fit has converged when _PATIENCE steps together gain less log-likelihood than this
_PATIENCE = 4


class Ascent:
    """Quasi-Newton ascent (L-BFGS-B). Its steps are counted across calls, and reported as they are taken."""

    def __init__(self, max_iterations: int, progress: Progress | None, tolerance: float = TOLERANCE) -> None:
        check_count(max_iterations, "max_iterations")
        if progress is not None and not callable(progress):
            raise InputError(f"progress is {progress!r}. Give a function of the step and the log-likelihood.")
        self.max_iterations, self._progress, self._tolerance = max_iterations, progress, tolerance
        self.steps, self._reached = 0, -math.inf
        self.converged = True  # every call so far

    def report(self, log_likelihood: float) -> None:
        """Count a step."""
        self.steps, self._reached = self.steps + 1, log_likelihood
        self.pulse()

    def pulse(self) -> None:
        """Report the last step again from inside a long one, so that the caller can give up."""
        if self._progress:
            self._progress(self.steps, self._reached)

    def findings(self, place: Location) -> list[Finding]:
        message = (
            f"the fit had not converged after {self.steps:,} steps. Raise " + argument("max_iterations") + "."
        )
        return [] if self.converged else [Finding("not-converged", Severity.WARNING, message, place)]

    @one_thread()
    def maximise(
        self,
        objective: Callable[[Floats], tuple[float, Floats]],
        start: Floats,
        curvature: Floats,
        bounds: tuple[Floats, Floats] | None = None,
    ) -> Floats:
        """`objective` gives a value and its gradient; `curvature` is a rough diagonal of its Hessian."""
        from scipy.optimize import Bounds, minimize

        scale, values = np.sqrt(curvature), list[float]()
        flat = math.sqrt(self._tolerance / TOLERANCE)  # a gain goes with the square of the gradient

        def descent(scaled: Floats) -> tuple[float, Floats]:
            value, gradient = objective(scaled / scale)
            return -value, -gradient / scale

        def settled() -> bool:
            return len(values) > _PATIENCE and values[-1] - values[-1 - _PATIENCE] < self._tolerance

        def step(intermediate_result: Any) -> None:
            values.append(-float(intermediate_result.fun))
            self.report(values[-1])
            if settled() or self.steps >= self.max_iterations:
                raise StopIteration

        if self.steps >= self.max_iterations:
            self.converged = False
            return start
        result = minimize(
            descent,
            start * scale,
            jac=True,
            method="L-BFGS-B",
            bounds=None if bounds is None else Bounds(bounds[0] * scale, bounds[1] * scale),
            callback=step,
            options={"maxcor": 30, "ftol": 0.0, "gtol": 1e-4 * flat, "maxiter": 2**30, "maxfun": 2**30},
        )
        # A line search also fails at the top, where rounding hides any gain.
        self.converged &= settled() or result.status == 0 or bool(np.abs(result.jac).max() < 1e-2 * flat)
        return np.asarray(result.x / scale)
