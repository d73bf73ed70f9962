"""Gradient descent on an RBF network's log ℓ and centres, at a plain rate or with a line search."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy

from ..contract import Array, at_most, chunks, warn
from ..contract.progress import progress
from ..contract.settings import positive, whole
from ..features import RadialBasis, design_in_blocks
from ..kernels.stationary import squared_distances
from .least_squares import least_squares
from .scales import spacing

MOST_PLAIN_STEPS = 10**6


class Step(NamedTuple):
    """One point of the descent: where it stood, the loss there, and the loss's derivatives."""

    bandwidth: float
    centres: Array
    loss: float
    bandwidth_gradient: float
    centres_gradient: Array


def learnable(name: str, value: Sequence[str]) -> set[str]:
    learn = {value} if isinstance(value, str) else set(value)
    if not learn <= {"bandwidth", "centres"}:
        raise ValueError(f"{name} is {value!r}. It may name 'bandwidth', 'centres' or both.")
    return learn


def step_at(X: Array, y: Array, lam: float, basis: RadialBasis, theta: Array | None = None) -> Step:
    """The chain rule, with ∂φ_i/∂ℓ = φ_i ‖x − μ_i‖² / ℓ³ and ∂φ_i/∂μ_i = φ_i (x − μ_i) / ℓ².

    At the best `theta` the loss is flat in θ, so these derivatives may hold θ still.
    """
    n, width, centres = len(y), basis.bandwidth, basis.centres
    if theta is None:
        theta, _ = least_squares(design_in_blocks(basis, X), y, penalty=n * lam)
    loss, by_width, by_centres = lam * theta @ theta, 0.0, np.zeros_like(centres)
    for rows in chunks(n, len(centres)):
        Phi = basis(X[rows])
        residual = y[rows] - Phi @ theta
        pull = -2 / n * residual[:, None] * Phi * theta / width**2
        loss += residual @ residual / n
        by_width += np.vdot(pull, squared_distances(X[rows], centres)) / width
        # x − μ is taken as (x − x₀) − (μ − x₀), which keeps its digits far from the origin.
        by_centres += pull.T @ (X[rows] - X[0]) - pull.sum(axis=0)[:, None] * (centres - X[0])
    return Step(width, centres, float(loss), float(by_width), by_centres)


def descend(
    X: Array,
    y: Array,
    lam: float,
    start: RadialBasis,
    learn: Sequence[str],
    steps: int,
    learning_rate: float | None,
) -> tuple[RadialBasis, list[Step]]:
    """The end, and the steps before it. With no rate, each is shortened until the loss falls."""
    if not learn:
        return start, []
    evaluate = partial(step_at, X, y, lam)
    path, steps = [evaluate(start)], whole("steps", steps, least=0)
    plain = learning_rate is not None
    if plain:
        at_most(MOST_PLAIN_STEPS, steps, f"steps is {steps:,}", "Leave out learning_rate instead")
    # Bumps that are far too narrow or too wide leave the loss flat, with no slope to follow.
    suited = _width_that_suits(X, start.centres)
    widest = max(20 * suited, 2 * float(np.linalg.norm(np.ptp(X, axis=0))))
    stranded = bool(steps and suited) and not suited / 20 < start.bandwidth < widest
    if stranded and "bandwidth" in learn and not plain:
        leap = evaluate(RadialBasis(start.centres, suited))
        path, stranded = [*path, leap] if leap.loss < path[0].loss else path, False

    rate = positive("learning_rate", learning_rate) if plain else 0.1 / (path[-1].loss or 1)
    with progress("Descending") as report:
        while len(path) <= steps:
            report(len(path) / steps)
            here = path[-1]
            down_width = -("bandwidth" in learn) * here.bandwidth * here.bandwidth_gradient
            down_centres = -("centres" in learn) * here.centres_gradient
            if plain:
                if abs(rate * down_width) > 10:
                    raise ValueError(f"learning_rate={rate} makes the descent diverge. Lower it.")
                path.append(evaluate(_moved(here, rate * down_width, rate * down_centres)))
            elif found := _line_search(evaluate, here, down_width, down_centres, 2 * rate):
                there, rate = found
                path.append(there)
            else:
                break
    if path[-1].loss > path[0].loss * (1 + 1e-9):
        warn(f"The loss rose, because learning_rate={rate} overshoots. Lower it or leave it out.")
    elif stranded and not suited / 20 < path[-1].bandwidth < widest:
        warn(
            f"bandwidth={start.bandwidth:g} is far from the scale of X, so the descent has little "
            f"slope to follow. Start near bandwidth={suited:.3g}, or standardise X."
        )
    return RadialBasis(path[-1].centres, path[-1].bandwidth), path[:-1]


def _width_that_suits(X: Array, centres: Array) -> float:
    """Wide enough to reach the next centre, and the points between. 0 if all of them coincide."""
    to_points = 2 * np.median(scipy.spatial.KDTree(centres).query(X[:: 1 + len(X) // 300])[0])
    return float(max(np.nan_to_num(spacing(centres), posinf=0), to_points))


def _moved(here: Step, log_width: float, centres: Array) -> RadialBasis:
    return RadialBasis(here.centres + centres, here.bandwidth * np.exp(log_width))


def _line_search(
    evaluate: Callable[[RadialBasis], Step],
    here: Step,
    down_width: float,
    down_centres: Array,
    rate: float,
) -> tuple[Step, float] | None:
    """Halve the rate until the loss falls. None if even the shortest step does not lower it."""
    # Centres move in bandwidths, so that the units of x do not matter.
    down_centres = down_centres * here.bandwidth**2
    reach = max(abs(down_width), np.abs(down_centres).max() / here.bandwidth)
    rate = min(rate, 0.3 / (reach or 1))
    while True:
        there = evaluate(_moved(here, rate * down_width, rate * down_centres))
        if there.loss < here.loss:
            return there, rate
        rate /= 2
        if rate * reach < 1e-7:
            return None
