"""The one problem behind both support vector machines.

    minimise ½ αᵀKα − αᵀy + ε‖α‖₁   with |α_i| ≤ C

Classification has ε = 0 and y_i α_i ≥ 0; an intercept adds Σα = 0. Writing α_i = Σ_s sign_si z_si
with 0 ≤ z ≤ C (one row s for classification, two for regression) makes it a quadratic on a box.
A predictor-corrector interior point method gets close in ten to fifty Newton steps.
It never touches the box's faces, so an active-set finish supplies the exact zeros.
With many points, `gram.py` makes each step cheaper.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
from scipy.linalg import lstsq

from ..contract import Array, warn
from .gram import Dense, Gram, LowRank

MAX_STEPS = 80
GOAL, ACCEPTABLE = 1e-9, 1e-6  # duality gaps, relative to the primal objective


class Solution(NamedTuple):
    alpha: Array
    intercept: float
    primal: float  # ½ αᵀKα + C Σ loss
    gap: float


def regression_dual(K: Gram, y: Array, C: float, epsilon: float, intercept: bool) -> Solution:
    level = float(np.median(y)) if intercept else 0.0  # an offset in y would cost digits
    both_signs = np.outer([1, -1], np.ones(len(y)))
    solution = _solve(K, y - level, both_signs, epsilon, C, intercept)
    return solution._replace(intercept=solution.intercept + level)


def classification_dual(K: Gram, y: Array, C: float, intercept: bool) -> Solution:
    return _solve(K, y, y[None], 0.0, C, intercept)


def _solve(K: Gram, y: Array, sign: Array, epsilon: float, C: float, intercept: bool) -> Solution:
    for form in K.forms():
        dual = Dual(form, y, sign, epsilon, C, intercept)
        best = dual.solve()
        if isinstance(form, LowRank):  # the gap that counts is the true K's
            best = dual.assess(best.alpha, K @ best.alpha)
        if best.gap <= ACCEPTABLE:
            return best
    warn(
        f"The SVM solver stopped short, at a relative duality gap of {best.gap:.0e}, so the "
        "fit is approximate. Raise lam, or standardise X so that the kernel's values are smaller."
    )
    return best


@dataclass(frozen=True)
class Dual:
    K: Dense | LowRank
    y: Array
    sign: Array  # (1, n) labels, or (2, n): a row of +1 and a row of −1
    epsilon: float
    C: float
    intercept: bool

    @cached_property
    def linear(self) -> Array:
        return self.epsilon - self.sign * self.y

    def solve(self) -> Solution:
        nothing = np.zeros(len(self.y))
        best = self.assess(nothing, nothing)  # optimal if the tube holds every point
        if best.gap <= GOAL:
            return best
        for alpha, free in self._interior_points():
            best = min(best, self._finish(alpha, free), key=lambda solution: solution.gap)
            if best.gap <= GOAL:
                break
        return best

    def assess(self, alpha: Array, f: Array) -> Solution:
        """Given f = Kα, pair α with its best intercept, and measure how far the pair is from optimal."""
        b = 0.0
        if self.intercept:
            # The loss is piecewise linear in b, and each kink raises its slope by one.
            kinks, falling = np.sort(-self.sign * self.linear - f, axis=None), np.sum(self.sign > 0)
            b = float(kinks[falling - 1] + kinks[falling]) / 2
        loss = np.maximum(0, -self.linear - self.sign * (f + b)).sum()
        primal = alpha @ f / 2 + self.C * loss
        dual = alpha @ (self.y - b) - self.epsilon * np.abs(alpha).sum() - alpha @ f / 2
        gap = (abs(primal - dual) + abs(b * alpha.sum())) / primal if primal > 0 else 0.0
        if self.intercept and abs(alpha.sum()) > 1e-9 * np.abs(alpha).sum():
            gap = np.inf  # an α that breaks Σα = 0 proves nothing
        return Solution(alpha, b, float(primal), float(gap) if primal >= 0 else np.inf)

    def _interior_points(self) -> Iterator[tuple[Array, Array]]:
        """Once the path nears the optimum, yield α rounded to the box, and which α_i are inside."""
        slack, price = earlier = self._start()
        b = 0.0
        for step in range(MAX_STEPS):
            alpha = (self.sign * slack[0]).sum(axis=0)
            f = self.K @ alpha
            size, left = abs(alpha @ f / 2 + np.vdot(self.linear, slack[0])), np.vdot(slack, price)
            if left < 1e-7 * size or step == MAX_STEPS - 1:
                # Of each slack and its multiplier, the one that shrinks faster is bound for 0.
                at_face = slack / earlier[0] < price / earlier[1]
                z = np.where(at_face[0], 0, np.where(at_face[1], self.C, slack[0]))
                yield (self.sign * z).sum(axis=0), (~at_face.any(axis=0)).sum(axis=0) > 0
                if left < 1e-17 * size:
                    return
            slope = self.linear + self.sign * (f + b)
            d_slack, d_price, d_b, length = self._step(slack, price, slope, alpha.sum())
            earlier = slack, price
            slack, price, b = slack + length * d_slack, price + length * d_price, b + length * d_b

    def _start(self) -> tuple[Array, Array]:
        """slack[0] is z and slack[1] is C − z; each has a multiplier, whose product with it → 0."""
        # The middle of the box, or for labels nearer to 0, where f is not absurdly large.
        f = self.K @ self.sign.sum(axis=0)
        level = self.C / max(2, self.C * np.abs(f).max() / 10)
        z, slope = np.full(self.sign.shape, level), self.linear + self.sign * f * level
        return np.array([z, self.C - z]), np.maximum([slope, -slope], 0) + np.abs(slope).mean()

    def _step(
        self, slack: Array, price: Array, slope: Array, imbalance: float
    ) -> tuple[Array, Array, float, float]:
        """Mehrotra's step: aim at the optimum, see how far that gets, and aim again."""
        sign, D = self.sign, (price / slack).sum(axis=0)
        stiffness = 1 / (1 / D).sum(axis=0)
        solve = self.K.solver(stiffness)
        ones = solve(np.ones(len(stiffness))) if self.intercept else None

        def newton(aim: Array) -> tuple[Array, Array, float, float]:
            r = aim[0] / slack[0] - aim[1] / slack[1] - slope
            d_alpha, d_b = solve(stiffness * (sign * r / D).sum(axis=0)), 0.0
            if ones is not None:
                d_b = (d_alpha.sum() + imbalance) / ones.sum()
                d_alpha -= d_b * ones
            d_z = sign * d_alpha
            if len(sign) == 2:  # share the change between α's positive and negative part
                d_z = (r.sum(axis=0) + D[::-1] * d_z) / D.sum(axis=0)
            d_slack = np.array([d_z, -d_z])
            d_price = (aim - price * d_slack) / slack - price
            fastest = -min((d_slack / slack).min(), (d_price / price).min())
            return d_slack, d_price, d_b, 0.99 / max(fastest, 0.99)

        d_slack, d_price, _, length = newton(np.zeros_like(slack))
        now = np.vdot(slack, price)
        hoped = np.vdot(slack + length * d_slack, price + length * d_price)
        return newton((hoped / now) ** 3 * now / slack.size - length * d_slack * d_price)

    def _finish(self, alpha: Array, free: Array) -> Solution:
        """Put the free points exactly on the margin or the tube's edge, staying inside the box."""
        side = np.sign(alpha)
        low, high = self.C * np.minimum(side, 0), self.C * np.maximum(side, 0)
        if self.epsilon == 0 and len(self.sign) == 2:  # no kink at 0, so α may cross it
            low, high = np.full_like(alpha, -self.C), np.full_like(alpha, self.C)
        if isinstance(self.K, LowRank) and free.sum() > 2 * len(self.K.Gt) + 2:
            # Many α are optimal, and the path ends amid them. A corner of that set is sparse.
            same = np.vstack([self.K.Gt[:, free], np.ones((int(self.intercept), free.sum()))])
            alpha = alpha.copy()
            alpha[free] = self.C * _corner(same, alpha[free] / self.C, low[free], high[free])
            free = free & (low < alpha) & (alpha < high)
        f = self.K @ alpha
        best = self.assess(alpha, f)
        for _ in range(6):
            if not free.any():
                break
            A = self.K.among(free)
            r = (self.y - self.epsilon * side - best.intercept - f)[free]
            if self.intercept:
                unit = A.diagonal().mean() or 1.0
                A, r = np.pad(A, (0, 1), constant_values=unit), np.append(r, -unit * alpha.sum())
                A[-1, -1] = 0
            moved = alpha.copy()
            moved[free] += lstsq(A, r, cond=1e-14, lapack_driver="gelsy")[0][: free.sum()]
            alpha = moved.clip(low, high)
            f = self.K @ alpha
            best = min(self.assess(alpha, f), best, key=lambda solution: solution.gap)
            if best.gap <= GOAL or (alpha == moved).all():
                break
            free = free & (alpha == moved)
        return best


def _corner(A: Array, x: Array, low: Array, high: Array) -> Array:
    """A point with the same Ax, and all but len(A) entries at 0 or ±1 as the bounds' signs allow."""
    A = np.linalg.qr(A.T)[0].T  # rows of one size, for the simplex method's tolerances
    box = np.sign([low, high]).T
    found = scipy.optimize.linprog(
        np.zeros(len(x)), A_eq=A, b_eq=A @ x, bounds=box, options={"presolve": False}
    )
    return found.x if found.success else x
