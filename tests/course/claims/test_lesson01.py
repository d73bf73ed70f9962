import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from lecturelib import BayesianLinearRegression, LeastSquares, Ridge


def inside(model, x, y, include_noise=False):
    mean, std = model.predict(x, return_std=True, include_noise=include_noise)
    return np.mean(np.abs(y - mean) < 2 * std)


def test_least_squares_overfits(lesson):
    drawn = lesson.draw("degree_and_penalty")
    lesson.says("the training error never rises with the degree")
    assert (np.diff(drawn.train) <= 0).all()
    lesson.says("The test error falls to # at degree # and", drawn.test[drawn.degree], drawn.degree)
    outside = np.array(drawn.test) > drawn.ax[1].get_ylim()[1]
    lesson.says("At degree # it rises above the top of the plot.", outside.argmax())
    lesson.says("using huge weights that nearly cancel")
    assert np.abs(drawn.fits[-1].theta_).max() > 1000


def test_a_small_penalty_rescues_and_a_large_one_flattens(lesson):
    wild, tame, flat = (
        lesson.draw("degree_and_penalty", preset)
        for preset in ("overfitted", "degree 12, ridge", "too much penalty")
    )
    sentence = "At degree #, a penalty of only $#$ brings the test error from # down to #."
    lesson.says(sentence, tame.degree, tame.lam, wild.test[-1], tame.test[-1])
    lesson.says(
        "At λ = # the weights are so small that the curve is nearly flat, and both", flat.lam
    )
    assert min(flat.train[-1], flat.test[-1]) > 0.5
    assert np.abs(flat.fits[-1].predict(lesson.grid)).max() < 0.4


def test_the_three_lambdas_give_one_fit(lesson):
    lesson.says("`lam = noise_std**2 * prior_precision / n`")
    Phi, ridge = lesson.Phi, lesson.noise_std**2 * lesson.precision
    summed = np.linalg.solve(Phi.T @ Phi + ridge * np.eye(4), Phi.T @ lesson.y)
    assert np.allclose(summed, lesson.bayes.theta_) and np.allclose(summed, lesson.ridge.theta_)


def test_the_band_swells_in_the_gap_and_is_widest_at_the_far_left(lesson):
    gap = lesson.numbers(
        "widens in the gap between $x = #$ and $#$, and it is widest at the far left"
    )
    model = lesson.draw("bayesian_band").model
    assert not ((lesson.x > gap[0] + 0.05) & (lesson.x < gap[1] - 0.05)).any()
    at_points = model.predict(lesson.x, return_std=True)[1]
    assert model.predict([np.mean(gap)], return_std=True)[1][0] > 2 * at_points.max()
    assert model.predict(lesson.grid, return_std=True)[1].argmax() == 0


def test_a_higher_precision_narrows_the_band_everywhere(lesson):
    lesson.says("Narrower. With a larger λ, the prior allows only small weights")
    bands = [lesson.draw("bayesian_band", precision=p).std for p in (0.01, 1, 100)]
    assert np.all(np.diff(bands, axis=0) < 0)


def test_with_many_points_only_the_band_for_y_holds_them(lesson):
    (count,) = lesson.numbers(
        "With # observations the band for $f$ is thin, and most points lie outside it"
    )
    model = lesson.draw("bayesian_band", count=count).model
    assert inside(model, model.X_, model.y_) < 0.5 < 0.95 < inside(model, model.X_, model.y_, True)


def test_an_overconfident_band_misses_most_of_the_function(lesson):
    (precision,) = lesson.numbers(
        "At λ = # the prior is stronger than the data, and the band misses much"
    )
    (noise_std,) = lesson.numbers(
        "At σ = # the model trusts the points too much, and its thin band misses most"
    )
    for setting in ({"precision": precision}, {"noise_std": noise_std}):
        model = lesson.draw("bayesian_band", **setting).model
        assert inside(model, lesson.grid, np.sin(3 * lesson.grid)) < 0.5


def test_the_prior_tames_a_high_degree(lesson):
    (degree,) = lesson.numbers(
        "Even at degree #, the mean does not oscillate as the least squares fit does"
    )
    mean = lesson.draw("bayesian_band", degree=degree).model.predict(lesson.x_test)
    assert lesson.rmse(mean, lesson.y_test) < lesson.draw("degree_and_penalty").test[-1] / 10


def test_derivation_of_the_posterior(lesson):
    """Likelihood times prior is a constant multiple of the Gaussian that the lesson gives."""
    lesson.says("This method is called *completing the square*")
    ratios = [
        norm(lesson.Phi @ theta, lesson.noise_std).logpdf(lesson.y).sum()
        + norm(0, lesson.precision**-0.5).logpdf(theta).sum()
        - multivariate_normal(lesson.mu, lesson.Sigma).logpdf(theta)
        for theta in np.random.default_rng(0).normal(size=(20, 4))
    ]
    assert np.ptp(ratios) < 1e-8


def test_problem_1(lesson):
    x1, y1, x2, y2 = lesson.numbers("to the two points $(#, #)$ and $(#, #)$")
    (lam,) = lesson.numbers(r"ridge regression with penalty $\lambda = #$")
    (precision,) = lesson.numbers("so the precision is #.")
    x, y = np.array([x1, x2]), np.array([y1, y2])
    plain, ridge, bayes = (
        model.fit(x, y)
        for model in (
            LeastSquares(np.copy),
            Ridge(np.copy, lam),
            BayesianLinearRegression(np.copy, 1, precision),
        )
    )
    assert bayes.theta_ == pytest.approx(ridge.theta_)
    for sentence, *values in [
        (
            r"x_i^2 = #$ and $\sum_i x_iy_i = #$, so least squares gives $\theta = #$",
            x @ x,
            x @ y,
            plain.theta_,
        ),
        (r"$n\lambda = #$ to the #, and gives $\theta = #$", 2 * lam, x @ x, ridge.theta_),
        ("$1/(# + #) = #$", x @ x, precision, bayes.covariance_),
        ("its variance is # times as large, which is #.", 4**2, bayes.predict([4], True)[1] ** 2),
        (
            r"$\sigma^2 = #$. So the measurement's variance is $# + # = #$.",
            bayes.noise_std**2,
            bayes.predict([4], True)[1] ** 2,
            bayes.noise_std**2,
            bayes.predict([4], True, True)[1] ** 2,
        ),
    ]:
        lesson.says(sentence, *values, exactly=True)


def test_problem_2(lesson):
    lesson.says(r"\sum_i r_i = n\lambda\theta_0.")
    model = Ridge(lesson.cubic, 0.3).fit(lesson.x, lesson.y)
    total = np.sum(lesson.y - model.predict(lesson.x))
    assert total == pytest.approx(lesson.n * 0.3 * model.theta_[0])
    lesson.says(r"with a positive $\theta_0$, the sum is positive, so the predictions are too low")


def test_problem_3(lesson):
    once, twice = (lesson.x, lesson.y), (np.tile(lesson.x, 2), np.tile(lesson.y, 2))
    lesson.says("The factors cancel, and the weights stay as they were")
    assert np.allclose(*(Ridge(lesson.cubic).fit(*data).theta_ for data in (once, twice)))
    before, after = (
        BayesianLinearRegression(lesson.cubic, 0.2, 1e-9).fit(*data).predict([0.5], True)
        for data in (once, twice)
    )
    assert after[0] == pytest.approx(before[0])
    lesson.says(r"$1/\sqrt2 = #$ of its width", after[1] / before[1])
