"""Maximise a marginal likelihood over a kernel's parameters and the noise.

The search descends from the given values, and from restarts that are scaled to the spread of the
inputs. It then tries bandwidths down to the spacing of neighbours, and goes on from the best of
those if that beats what it has.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import cycle, islice
from typing import Any

import numpy as np
import scipy

from ..contract import Array, at_most, warn
from ..contract.progress import progress
from ..contract.settings import positive, whole
from ..kernels import Kernel, Periodic
from ..kernels.base import ByName, mean_square
from .gradients import differentiable
from .scales import spacing, spacings

MAX_STEPS = 300
MOST_RESTARTS = 10_000
# How far a parameter may go below and above the value that suits the data.
RANGES = {"variance": (1e-8, 1e6), "noise_std": (1e-4, 1e2), "alpha": (1e-5, 1e5)}
OTHER_RANGE = (1e-4, 1e4)
# The restarts, as shares of the suitable bandwidth and of the targets' deviation.
STARTS = [(1.0, 0.3), (0.2, 0.1), (0.04, 0.1), (3.0, 0.7), (0.01, 0.03)]
COARSEST_RUNG = np.log(0.04)  # the restarts cover the bandwidths above this share


def _kind(name: str) -> str:
    return name.rpartition("__")[2]


@dataclass(frozen=True)
class _Space:
    """The free parameters as one vector of log(value / typical value), which has no units."""

    typical: ByName

    def flatten(self, values: ByName) -> Array:
        return np.concatenate(
            [np.broadcast_to(values[name], np.shape(v)).ravel() for name, v in self.typical.items()]
        )

    def names(self) -> Array:
        return self.flatten({name: name for name in self.typical})

    def by_kind(self, values: ByName, otherwise: float) -> Array:
        return np.array([values.get(_kind(name), otherwise) for name in self.names()])

    def values(self, point: Array) -> ByName:
        flat = iter(self.flatten(self.typical) * np.exp(point))
        return {
            name: tuple(islice(flat, np.size(v))) if np.ndim(v) else float(next(flat))
            for name, v in self.typical.items()
        }


def _free_parameters(typical: ByName, given: ByName, fixed: Iterable[str]) -> ByName:
    names = [fixed] if isinstance(fixed, str) else fixed
    held = {name.removeprefix("kernel__") for name in names}
    if unknown := held - {*given, *map(_kind, given)}:
        raise ValueError(f"fixed names {sorted(unknown)}. Choose from: {', '.join(typical)}.")
    return {name: value for name, value in typical.items() if not held & {name, _kind(name)}}


def _descend(
    loss: Callable[[Array], tuple[float, Array]],
    start: Array,
    bounds: Array,
    tolerance: float,
    steps: int,
) -> Any:
    """L-BFGS-B, in coordinates stretched so that its first step stays near the start.

    That step is the gradient itself, which from a poor start leaps over the nearest peak.
    """
    stretch = np.sqrt(max(1.0, 2 * np.abs(loss(start)[1]).max()))

    def stretched(point: Array) -> tuple[float, Array]:
        value, gradient = loss(point / stretch)
        return value, gradient / stretch

    options = {"maxiter": steps, "ftol": tolerance, "gtol": 1e-6 / stretch, "maxcor": 20}
    result = scipy.optimize.minimize(
        stretched, start * stretch, jac=True, bounds=bounds * stretch, options=options
    )
    result.x, result.jac = result.x / stretch, result.jac * stretch
    return result


def maximise(
    evidence: Callable[..., tuple[float, ByName]], model: Any, X: Array, y: Array
) -> tuple[Any, ...]:
    """The best kernel and, for a model that has one, the best noise: the arguments of `evidence`.

    That gives the log likelihood and its gradient in logs. `model` gives the settings of the search.
    """
    kernel, tolerance = differentiable(model.kernel_), positive("tolerance", model.tolerance)
    restarts = whole("restarts", model.restarts, least=0)
    at_most(MOST_RESTARTS, restarts, f"restarts is {restarts:,}", "A few are usually enough")
    y_scale = float(np.std(y)) if np.ptp(y) else np.sqrt(mean_square(y))
    noise = {"noise_std": model.noise_std} if hasattr(model, "noise_std") else {}
    given = kernel.get_params() | noise
    typical = kernel.typical(X, y) | dict.fromkeys(noise, y_scale)
    space = _Space(_free_parameters(typical, given, model.fixed))
    if not space.typical:
        return kernel, *noise.values()

    def model_at(point: Array) -> tuple[Any, ...]:
        values = noise | space.values(point)
        noises = [values.pop(name) for name in noise]
        return kernel.replace(**values), *noises

    @lru_cache(maxsize=64)  # a descent begins where the search has already been
    def evaluate(*point: float) -> tuple[float, Array]:
        done = evaluate.cache_info().misses
        report(done / (done + 15 * (1 + restarts)))
        value, gradient = evidence(*model_at(np.array(point)))
        # Per point and free of y's units, so that the tolerances mean the same on any data.
        return -value / len(y) - np.log(y_scale), -space.flatten(gradient) / len(y)

    def descend(start: Array, steps: int = MAX_STEPS) -> Any:
        return _descend(lambda p: evaluate(*p), start.clip(*bounds.T), bounds, tolerance, steps)

    finest = _finest(space, kernel, X)
    bounds = _bounds(space, finest)
    with progress("Maximising the marginal likelihood") as report:
        best = min(map(descend, _starts(space, given, restarts)), key=lambda result: result.fun)
        if rungs := [rung.clip(*bounds.T) for rung in _ladder(space, finest, best.x)]:
            rung = min(rungs, key=lambda point: evaluate(*point)[0])
            if restarts:
                rung = descend(rung, steps=2 * min(restarts, 3)).x
            if evaluate(*rung)[0] < best.fun - 1e-6:
                best = descend(rung)
    _report_doubts(best, space, bounds, tolerance)
    return model_at(best.x)


def _finest(space: _Space, kernel: Kernel, X: Array) -> Array:
    """For each bandwidth, where it equals the spacing of the inputs. Infinite for the others."""
    finest: ByName = dict.fromkeys(space.typical, np.inf)
    for name, typical in space.typical.items():
        owner = reduce(getattr, name.split("__")[:-1], kernel)
        if _kind(name) == "bandwidth" and not isinstance(owner, Periodic):  # whose ℓ has no unit
            finest[name] = spacings(X) if np.ndim(typical) else spacing(X)
    return np.log(np.maximum(space.flatten(finest) / space.flatten(space.typical), 1e-30))


def _bounds(space: _Space, finest: Array) -> Array:
    low, high = np.log([RANGES.get(_kind(name), OTHER_RANGE) for name in space.names()]).T
    return np.column_stack([np.minimum(low, finest + np.log(0.1)), high])


def _starts(space: _Space, given: ByName, restarts: int) -> Iterator[Array]:
    yield np.log(np.maximum(space.flatten(given) / space.flatten(space.typical), 1e-300))
    rng = np.random.default_rng(0)
    for width, noise in islice(cycle(STARTS), restarts):
        start = np.log(space.by_kind({"bandwidth": width, "noise_std": noise}, 1.0))
        # A nudge, or two equal terms of a sum would stay equal. A period must stay on its peak.
        yield start + rng.normal(size=len(start)) * space.by_kind({"period": 0.0}, 0.3)


def _ladder(space: _Space, finest: Array, best: Array) -> Iterator[Array]:
    """Points that ask if a short bandwidth explains part of what the `best` one calls noise."""
    names = space.names()
    # A bandwidth below the spacing acts as noise too, and then the best noise is no guide.
    noise = np.log(0.3) if np.any((best < finest) & np.isfinite(finest)) else best + np.log(0.5)
    base = np.where(names == "noise_std", noise, 0.0)
    for name in space.typical:
        moved = (names == name) & (finest + np.log(2) < COARSEST_RUNG)
        if moved.any():
            lowest = finest[moved] + np.log(2)
            count = min(int((COARSEST_RUNG - lowest.min()) / np.log(4)) + 1, 12)
            for rung in np.linspace(lowest, COARSEST_RUNG, count, endpoint=False):
                point = base.copy()
                point[moved] = rung
                yield point


def _report_doubts(best: Any, space: _Space, bounds: Array, tolerance: float) -> None:
    at_low, at_high = best.x < bounds[:, 0] + 1e-6, best.x > bounds[:, 1] - 1e-6
    for side, stuck in (("lower", at_low), ("upper", at_high)):
        if stuck.any():
            warn(
                f"{', '.join(dict.fromkeys(space.names()[stuck]))} ended on the {side} bound of the "
                "search: the data do not pin it down. Hold it with fixed=[...], or simplify the kernel."
            )
    # A line search that fails where the slope is nil has only run into rounding.
    slope = np.abs(best.jac[~(at_low | at_high)]).max(initial=0)
    if best.status == 1 or slope > max(1e-2, 10 * tolerance**0.5):
        warn(
            "The search for hyperparameters did not converge. Fit again from what it found, "
            "raise restarts, or hold some parameters with fixed=[...]."
        )
