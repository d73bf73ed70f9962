import numpy as np
import pytest
from scipy import integrate, optimize, stats
from scipy.special import expit as s
from sklearn.metrics import log_loss

from lecturelib import GaussianProcess, GaussianProcessClassifier
from lecturelib.kernels import SquaredExponential


def one_label(variance):
    return GaussianProcessClassifier(SquaredExponential(1.0, variance)).fit([0, 100], [1, -1])


def test_a_wide_prior_clings_to_certainty_and_a_narrow_one_to_a_coin_toss(lesson):
    wide, narrow = (lesson.draw("squashed", f"sd = {sd}") for sd in (20, 0.2))
    assert wide.sure > 0.8 and np.abs(s(narrow.f) - 0.5).max() < 0.15


def test_the_one_point_posterior_is_exact_and_laplace_is_cautious(lesson):
    narrow, wide = (lesson.draw("one_point", f"sd = {sd}") for sd in (1, 20))
    assert np.abs(narrow.exact - narrow.laplace).max() < 0.01
    mean = integrate.quad(lambda f: 2 * f * s(f) * stats.norm.pdf(f, 0, 20), -200, 200)[0]
    assert wide.mean == pytest.approx(mean, abs=1e-4)
    lesson.says(
        "prior sd of 20, the peak is at #, but the exact posterior's mean is #.", wide.peak, mean
    )
    lesson.says("approximation gives #, but the exact answer is #.", wide.approximate, wide.again)


def test_the_regression_is_newtons_step_on_the_log_posterior(lesson):
    K = SquaredExponential(0.5, 3.0)([0.0, 0.4, 1.0])
    y, f, h = np.array([1, -1, 1]), np.array([0.3, 0.8, -0.5]), 1e-4 * np.eye(3)

    def slope(function, f):
        return np.array([function(f + step) - function(f - step) for step in h]) / 2e-4

    def gradient(f):
        return slope(lambda f: np.log(s(y * f)).sum() - f @ np.linalg.solve(K, f) / 2, f)

    g, w = y * s(-y * f), s(f) * s(-f)
    newton = f - np.linalg.solve(slope(gradient, f), gradient(f))
    assert K @ np.linalg.solve(K + np.diag(1 / w), f + g / w) == pytest.approx(newton, abs=1e-5)
    assert lesson.alpha == pytest.approx(lesson.g)


def test_averaging_keeps_the_boundary_and_pulls_towards_a_half(lesson):
    drawn = lesson.draw("three_classifiers", "λ = 0.00001")
    assert ((drawn.at_peak > 0.5) == (drawn.averaged > 0.5)).all()
    assert (np.abs(drawn.averaged - 0.5) <= np.abs(drawn.at_peak - 0.5)).all()
    lesson.says(
        "more than 90% sure of the class in # of the panel's area. "
        "For the GP, this share of the area is #.",
        *drawn.sure,
    )
    lesson.says("a boundary can separate the classes with no mistakes")
    assert (drawn.svm.predict(lesson.X) == lesson.y).all()


def test_the_penguins_calibration(lesson):
    tuned, small, large = (
        lesson.draw("honest_penguins", preset) for preset in (None, "too small", "too large")
    )
    lesson.says("half of the # birds", len(lesson.birds))
    assert tuned.losses[1] == pytest.approx(log_loss(tuned.truth, tuned.averaged))
    for loss in tuned.losses:
        lesson.says("both have a log loss of #,", loss)
    lesson.says(
        "to #, which is worse than always saying ½. The log loss of the average rises only to #.",
        *large.losses,
    )
    lesson.says("always says ½ has a log loss of #.", np.log(2))
    for drawn in (tuned, large):
        lesson.says("It is # with both prior sds", drawn.right)

    def steepness(p):
        return np.polyfit(*lesson.calibration(p, tuned.truth), 1)[0]

    assert (
        steepness(large.at_peak) < 0.8 and min(map(steepness, [small.at_peak, small.averaged])) > 2
    )
    size = len(tuned.truth) / 5
    lesson.says(
        "about # birds, so its share of males varies by chance, with an sd of up to #.",
        size,
        0.5 / size**0.5,
    )


def test_problem_1(lesson):
    lesson.says(r"the new $f = 4\alpha = #$", 4 * (0.5 / 0.25) / (4 + 1 / 0.25), exactly=True)
    lesson.says("$s(-1) = #$", s(-1))
    lesson.says(r"we have $4\,s(-f) = #$,", 4 * s(-1))
    (peak,), (variance,) = one_label(4.0).latent([0])
    assert peak == pytest.approx(4 * s(-peak))
    lesson.says("The exact peak is at #,", peak)
    lesson.says("At the peak, $w = #$", s(peak) * s(-peak))
    lesson.says("1/0.193) = #$", variance)
    gp = GaussianProcess(SquaredExponential(1.0, 4.0), noise_std=1.0).fit([0], [1])
    lesson.says("would have reduced the variance to #.", gp.predict([0], return_std=True)[1] ** 2)


def test_problem_2(lesson):
    f = np.array([0, 2 * np.log(9)])
    lesson.says(r"$s(\ln 9) = #$", s(f.mean()), exactly=True)
    lesson.says(r"#\right) = #$", s(f[1]), s(f).mean())


def test_problem_3(lesson):
    def loss(p):
        return log_loss([1] * 8 + [0] * 2, [p] * 10)

    lesson.says("which gives #, # and #.", *map(loss, (0.6, 0.8, 0.99)))
    lesson.says("is zero at $p = #$", optimize.minimize_scalar(loss, bounds=(0.01, 0.99)).x)


def test_two_points_have_a_straight_boundary_even_where_p_rounds_to_a_half(lesson):
    drawn = lesson.draw("three_classifiers", data=([-1, 1], [0, 0], [-1, 1]), bandwidth=0.3)
    assert np.sum(np.abs(drawn.averaged - 0.5) < 1e-15) > 100
    for panel in drawn.ax[1:]:
        (boundary,) = (line for line in panel.lines if line.get_label() == "boundary f = 0")
        assert np.nanmax(np.abs(boundary.get_xdata())) < 0.01
        palest = [path.vertices[:, 0] for path in panel.collections[0].get_paths()[2:4]]
        assert palest[0].max() < 0.01 and palest[1].min() > -0.01
