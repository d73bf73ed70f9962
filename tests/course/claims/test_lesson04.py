from math import comb

import numpy as np
import pytest

from lecturelib import BayesianLinearRegression, KernelRidge, Ridge, features
from lecturelib.kernels import Linear, SquaredExponential, check_kernel


def test_the_number_of_features_behind_a_polynomial_kernel(lesson):
    inputs, degree = lesson.numbers(
        r"with # input variables, $(1 + \mathbf x_1^\top\mathbf x_2)^#$"
    )
    lesson.says(
        "scalar product of over # million features",
        comb(int(inputs + degree), int(degree)) // 10**6,
    )


def test_few_features_favour_their_centres(lesson):
    (D,) = lesson.numbers(
        "With # features the curve is tall when $x_1$ is at a centre, and less than a quarter"
    )
    on, between = (lesson.draw("towards_a_kernel", D=D, x1=x1).product.max() for x1 in (0.0, 0.85))
    assert on > 4 * between


@pytest.mark.parametrize("x1", [-3.0, 0.25, 0.6])
def test_a_spacing_of_one_bandwidth_reaches_the_wider_kernel(lesson, x1):
    lesson.says("When the spacing is about ℓ or smaller, the blue curve lies on the orange one")
    drawn = lesson.draw("towards_a_kernel", D=29, x1=x1)
    limit = SquaredExponential(np.sqrt(2) * drawn.bandwidth)(lesson.grid, [x1])[:, 0]
    assert drawn.product == pytest.approx(limit, abs=1e-3)


def test_the_integral_has_one_constant_for_each_input(lesson):
    lesson.says("one such factor for each input dimension")
    side, spacing = np.linspace(-5, 5, 51, retstep=True)
    centres = np.array([(u, v) for u in side for v in side])
    X = np.array([[0.0, 0.3], [0.9, -0.4]])
    Phi = features.RadialBasis(centres, 0.7)(X)
    kernel = SquaredExponential(np.sqrt(2) * 0.7, variance=(np.sqrt(np.pi) * 0.7) ** 2)
    assert np.allclose(spacing**2 * Phi @ Phi.T, kernel(X))


def test_the_penalty_is_the_noise_variance_times_the_precision(lesson):
    lesson.says(r"With $r = \sigma^2\lambda$, the prediction equals the mean of Bayesian")
    models = (
        BayesianLinearRegression(lesson.phi, 0.3, 2.0),
        Ridge(lesson.phi, 0.3**2 * 2.0 / len(lesson.x)),
    )
    assert np.allclose(*(model.fit(lesson.x, lesson.y).predict(lesson.grid) for model in models))


def test_derivation_of_woodbury(lesson):
    lesson.says(
        r"\mathbf I_D - \boldsymbol\Phi^\top(\boldsymbol\Phi\boldsymbol\Phi^\top + r\mathbf I_N)^{-1}"
    )
    Phi, lam = lesson.phi(lesson.x), lesson.ridge
    N, D = Phi.shape
    primal, dual = (
        np.linalg.inv(Phi.T @ Phi + lam * np.eye(D)),
        np.linalg.inv(Phi @ Phi.T + lam * np.eye(N)),
    )
    assert np.allclose(primal @ Phi.T, Phi.T @ dual)
    assert np.allclose(lam * primal, np.eye(D) - Phi.T @ dual @ Phi)


def test_problem_1(lesson):
    x1, y1, x2, y2, ridge = lesson.numbers(
        r"the points $(#, #)$ and $(#, #)$, and the ridge $r = #$"
    )
    x, y = np.array([x1, x2]), np.array([y1, y2])
    primal, dual = Ridge(np.copy, ridge / 2).fit(x, y), KernelRidge(Linear(), ridge / 2).fit(x, y)
    for sentence, *values in [
        (r"\Phi = #$ and $\boldsymbol\Phi^\top\mathbf y = #$", x @ x, x @ y),
        (r"so $\theta = #$, and the prediction is #.", primal.theta_, primal.predict([3])),
        (r"$\boldsymbol\alpha = (#, #)$", *dual.alpha_),
        (r"$#\alpha_1 + #\alpha_2 = #$ again", *(3 * x), dual.predict([3])),
        (r"= \alpha_1 + 2\alpha_2 = #$", x @ dual.alpha_),
    ]:
        lesson.says(sentence, *values, exactly=True)


def test_problem_2(lesson):
    check = check_kernel(lambda a, b: np.cos(a - b), np.linspace(-5, 5, 100))
    lesson.says("eigenvalues above zero, is at most #.", np.sum(check.eigenvalues > 1e-9))
    assert check and not check_kernel(lambda a, b: np.cos(a + b), [np.pi / 2])


def test_problem_3(lesson):
    lesson.says(r"$\alpha_i = (y_i - \hat y_i)/r$")
    x, y, ridge = lesson.x, lesson.y, 0.3
    fit = KernelRidge(lam=ridge / len(x)).fit(x, y)
    assert np.allclose(fit.alpha_, (y - fit.predict(x)) / ridge)
    more = KernelRidge(lam=ridge / (len(x) + 1)).fit([*x, 0.1], [*y, *fit.predict([0.1])])
    assert np.allclose(more.predict(lesson.grid), fit.predict(lesson.grid))


def test_the_two_forms_agree_even_where_the_fit_is_poor(lesson):
    (few,) = lesson.numbers("With only # features, the fit is poor.")
    poor, good = lesson.draw("two_forms", D=few), lesson.draw("two_forms")
    lesson.says("Both blue curves move away from the orange curve, but they stay equal")
    assert max(poor.apart, good.apart) < 1e-9
    off = [np.abs(d.pieces[0].sum(axis=1) - d.limit).max() for d in (good, poor)]
    assert off[0] < 0.01 and off[1] > 0.3
