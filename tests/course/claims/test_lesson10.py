import numpy as np
import pytest
from scipy.optimize import minimize

from lecturelib import KernelRidge, SupportVectorRegression
from lecturelib.kernels import Linear


def test_a_wider_tube_gives_a_smaller_coarser_model(lesson):
    none, some, wide = (lesson.draw("tube", p) for p in ("no tube", "narrow tube", "wide tube"))
    counts = none.count, some.epsilon, some.count, wide.epsilon, wide.count
    lesson.says(
        "all # points are support vectors, at ε = # there are #, and at ε = # there are #.", *counts
    )
    errors = [lesson.rmse(d.fit, d.truth) for d in (none, some, wide)]
    lesson.says("the true curve is # with no tube, # at ε = 0.25 and # at ε = 1", *errors)


def test_the_widest_tube_needs_no_points_and_a_poor_bandwidth_needs_most(lesson):
    (epsilon,) = lesson.numbers(r"At ε = #, the tube can easily hold every point")
    assert lesson.draw("tube", epsilon=epsilon).count == 0
    (ell,) = lesson.numbers(
        "At ℓ = # the curve is too stiff to follow the true function, and again most points"
    )
    assert (
        min(lesson.draw("tube", "narrow bumps").count, lesson.draw("tube", bandwidth=ell).count)
        > 25
    )


def test_a_strong_penalty_puts_most_weights_at_the_bound(lesson):
    lesson.says(r"the weights of most support vectors reach $\pm C$")
    svr = lesson.draw("tube", "strong penalty").svr
    assert np.isclose(np.abs(svr.alpha_[svr.support_]), 1 / (2 * lesson.n * svr.lam)).mean() > 0.8


def test_most_support_vectors_are_on_the_edge(lesson):
    lesson.says("At the figure's starting settings, most support vectors are on the edge")
    drawn = lesson.draw("tube")
    assert drawn.outside < drawn.count / 2


def test_a_higher_outlier_moves_kernel_ridge_but_not_svr(lesson):
    lesson.says("Kernel ridge (orange) follows the outlier, and SVR (blue) does not move at all")
    low, high, grid = lesson.draw("outlier"), lesson.draw("outlier", "twice as high"), lesson.grid
    assert high.height == 2 * low.height
    assert low.svr.predict(grid) == pytest.approx(high.svr.predict(grid), abs=1e-5)
    assert np.abs(low.ridge.predict(grid) - high.ridge.predict(grid)).max() > 0.5


def test_svr_follows_a_lone_outlier_until_the_penalty_rises(lesson):
    (lam,) = lesson.numbers(
        "Now SVR follows the outlier too. Raise λ to #, and the blue curve falls back"
    )
    lone = lesson.draw("outlier", "no neighbours")
    assert lone.svr.predict([lone.at])[0] == pytest.approx(lone.height - lone.svr.epsilon)
    assert lesson.draw("outlier", "no neighbours", lam=lam).svr.predict([lone.at])[0] < 0


def test_copper(lesson):
    (tolerance,) = lesson.numbers("The stored curve must be within # of every measurement.")
    lesson.says(
        "Every residual is within the tolerance, and SVR keeps fewer than 10% of the points"
    )
    drawn = lesson.draw("copper")
    assert (
        np.abs(drawn.residuals).max() < tolerance + 1e-6
        and len(drawn.support) < len(lesson.kelvin) / 10
    )


def test_the_loss_is_a_maximum_over_the_weight(lesson):
    lesson.says(r"\big(\alpha_i r_i - \varepsilon|\alpha_i|\big)")
    r, alpha = np.linspace(-2, 2, 41), np.linspace(-3, 3, 61)[:, None]
    assert np.max(alpha * r - 0.5 * abs(alpha), axis=0) == pytest.approx(
        3 * np.maximum(0, abs(r) - 0.5)
    )


def test_derivation_of_the_dual(lesson):
    """A general optimiser solves the primal with its slacks; the lesson's α solves the dual."""
    lesson.says(r"r_i \le \varepsilon + \xi_i,\quad -r_i \le \varepsilon + \xi'_i")
    lesson.says(r"a_i\,(r_i - \varepsilon - \xi_i) = 0, \qquad (C - a_i)\,\xi_i = 0")
    K, y, C, epsilon, alpha, n = (
        lesson.K,
        lesson.y,
        lesson.C,
        lesson.epsilon,
        lesson.alpha,
        lesson.n,
    )
    values, vectors = np.linalg.eigh(K)
    Phi = (vectors * np.sqrt(values.clip(0)))[:, -25:]
    rows = np.block([[Phi, np.eye(n), np.zeros((n, n))], [-Phi, np.zeros((n, n)), np.eye(n)]])
    primal = minimize(
        lambda v: (v[:25] @ v[:25] / 2 + C * v[25:].sum(), np.r_[v[:25], np.full(2 * n, C)]),
        np.zeros(25 + 2 * n),
        jac=True,
        bounds=[(None, None)] * 25 + [(0, None)] * 2 * n,
        constraints={
            "type": "ineq",
            "fun": lambda v: rows @ v + epsilon - np.r_[y, -y],
            "jac": lambda v: rows,
        },
        options={"maxiter": 500, "ftol": 1e-10},
    )
    assert primal.fun == pytest.approx(
        -alpha @ K @ alpha / 2 + alpha @ y - epsilon * abs(alpha).sum(), 1e-5
    )
    a, xi, r = alpha.clip(0), primal.x[25 : 25 + n], y - Phi @ primal.x[:25]
    assert np.allclose([a * (r - epsilon - xi), (C - a) * xi], 0, atol=1e-2)


def test_problem_1(lesson):
    y, epsilon = lesson.numbers(
        r"with $y = #$ and $\kappa(x, x) = 1$. The tube has $\varepsilon = #$"
    )
    for lam, end in [
        (0.5, "with the penalty the objective is #."),
        (0.1, "no loss, and the objective is #."),
    ]:
        svr = SupportVectorRegression(Linear(), lam, epsilon).fit([1], [y])
        sentence = (
            rf"For $\lambda = {lam}$ the bound is $C = #$, so $\alpha = #$ and the residual is #."
        )
        lesson.says(sentence, svr.C_, svr.alpha_, y - svr.predict([1]), exactly=True)
        lesson.says(end, svr.objective_, exactly=True)
    lesson.says("The loss is #, and", y - 1 - epsilon, exactly=True)


@pytest.mark.parametrize(("on_the_edge", "end"), [(0, 0), (1, 1)])
def test_problem_2(lesson, on_the_edge, end):
    """Points too far apart to see each other, with targets that leave these residuals."""
    lam, epsilon, *r = lesson.numbers(
        r"$\lambda = #$ and $\varepsilon = #$. The residuals are #, #, #, # and #."
    )
    third, fourth = lesson.numbers("are outside, with the weights # and #.")
    alpha = np.array([0, -on_the_edge, third, fourth, on_the_edge])
    svr = SupportVectorRegression(lam=lam, epsilon=epsilon).fit(100 * np.arange(5), r + alpha)
    assert svr.alpha_ == pytest.approx(alpha, abs=1e-6)
    lesson.says("The bound is $C = #$. The first point", svr.C_, exactly=True)
    assert lesson.numbers("between # and # support vectors")[end] == np.sum(abs(svr.alpha_) > 1e-6)


def test_problem_3(lesson):
    (tube,), (penalty,) = (
        lesson.numbers("ε is multiplied by #."),
        lesson.numbers("λ is divided by #."),
    )
    x, y = lesson.x, lesson.y
    scaled = SupportVectorRegression(lesson.kernel, lesson.lam / penalty, lesson.epsilon * tube)
    assert scaled.fit(x, 10 * y).predict(x) == pytest.approx(10 * lesson.svr.predict(x), abs=1e-5)
    lesson.says("kernel ridge keeps its λ")
    assert KernelRidge().fit(x, 10 * y).alpha_ == pytest.approx(10 * KernelRidge().fit(x, y).alpha_)
