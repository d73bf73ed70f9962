import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from lecturelib import RBFNetwork


def test_narrow_bumps_leave_holes_or_follow_the_noise(lesson):
    lesson.says("Between narrow bumps the fit drops to zero")
    network = lesson.draw("bumps", "too small").network
    between = (network.centres_[1:] + network.centres_[:-1]) / 2
    assert np.abs(network.predict(between)).max() < 0.05
    lesson.says("the training error falls well below the test error")
    training, test = lesson.draw("bumps", "many narrow bumps").errors
    assert training < test / 3


def test_wide_bumps_need_large_weights_and_a_tiny_penalty_restores_the_wiggles(lesson):
    lesson.says(
        "large weights of opposite signs. So the weighted bumps are too tall to fit in the plot"
    )
    theta = lesson.draw("bumps", "too large").network.theta_
    assert theta.min() < -3 and theta.max() > 3
    grid = np.linspace(-4.5, 4.5, 200)
    wiggle = 0.5 * np.sin(2.3 * grid)

    def share_of_wiggle(**values):
        fit = lesson.draw("bumps", **values).network.predict(grid)
        return (fit - np.sin(grid)) @ wiggle / (wiggle @ wiggle)

    ell, lam = lesson.numbers("Set ℓ = #, and the fit misses the smaller waves. Now lower λ to $#$")
    assert share_of_wiggle(bandwidth=ell) < 0.3 < 0.7 < share_of_wiggle(bandwidth=ell, lam=lam)


def test_the_least_bent_curve_through_the_data_is_a_cubic_spline(lesson):
    lesson.says("the best fit is a *cubic spline*")
    x, fine = np.arange(6.0), np.linspace(0, 5, 2001)

    def bending(f):
        return np.sum(np.diff(f(fine), 2) ** 2)

    least = bending(CubicSpline(x, np.sin(x), bc_type="natural"))
    for bandwidth in (0.5, 1, 2):
        assert bending(RBFNetwork(x, bandwidth, lam=0).fit(x, np.sin(x)).predict) > 1.01 * least


def test_the_start_decides_the_valley(lesson):
    for start in lesson.numbers("From ℓ = # or # the descent reaches"):
        end = lesson.draw("learn_the_width", start=start).path[-1]
        lesson.says("the descent reaches ℓ = #, with loss #,", end.bandwidth, end.loss)
    *starts, valley = lesson.numbers("From ℓ = # or # the descent ends near ℓ = #,")
    for start in starts:
        end = lesson.draw("learn_the_width", start=start).path[-1]
        assert end.bandwidth == pytest.approx(valley, abs=0.1)
        lesson.says("with loss #, and the fit is nearly a straight line", end.loss)


def network(lesson, centres, bandwidth):
    return RBFNetwork(centres, bandwidth, lesson.lam).fit(lesson.u, lesson.v)


def test_the_hump(lesson):
    (at,) = lesson.numbers("a peak between them at ℓ = #.")
    before, top, after = (network(lesson, lesson.four, at + d).loss_ for d in (-0.01, 0, 0.01))
    assert before < top > after


def test_centres_that_start_together_stay_together(lesson):
    spread, left, middle = (
        lesson.draw("learn_the_centres", layout=name).path[-1] for name in lesson.layouts
    )
    lesson.says(
        "at about # if the centres start on the left, and at # if they start in the middle",
        left.loss,
        middle.loss,
    )
    lesson.says("Then the loss falls to #,", spread.loss)
    assert left.centres.max() < 0


def test_derivation_of_the_slopes(lesson):
    """Finite differences solve for θ again, and the formulas do not."""
    lesson.says(r"So the sum vanishes, and we never need $d\theta_j/d\ell$")
    here, d = network(lesson, lesson.four, 0.5), lesson.u[:, None] - lesson.four
    pull = 2 * (here.predict(lesson.u) - lesson.v)[:, None] * here.theta_ * here.features_(lesson.u)
    nudged = [network(lesson, lesson.four + 1e-6 * row, 0.5).loss_ for row in np.eye(4)]
    nudged.append(network(lesson, lesson.four, 0.5 + 1e-6).loss_)
    slopes = [*np.mean(pull * d / 0.5**2, axis=0), np.mean(pull * d**2 / 0.5**3, axis=0).sum()]
    assert np.allclose(slopes, (np.array(nudged) - here.loss_) / 1e-6, atol=1e-4)


def test_the_robot(lesson):
    robot, test = lesson.robot, lesson.test
    lesson.says("converted the recording to # rows per second", 1 / np.diff(lesson.time).mean())
    lesson.says("Neighbouring rows are very similar")
    assert robot.effort_raw.autocorr() > 0.7
    best = lesson.draw("friction", "best on validation")
    lesson.says("the fit has the step, and its test error is #.", best.errors[1])
    tanh = lesson.after("guesses = {")
    lesson.says(
        "is only slightly better than the best network, with a test error of #.",
        lesson.rmse(tanh.Phi[test] @ tanh.theta, lesson.effort[test]),
    )
    scatter = robot.effort_raw - robot.effort_smoothed
    lesson.says("the smoothed curve have a standard deviation of #.", scatter[test].std())
    lesson.says("the fast, noisy moves all come early")
    assert scatter[~test].std() > 2 * scatter[test].std()
    lesson.says("stays within about ±# rad/s", np.abs(lesson.velocity[test]).max())


def test_two_efforts_at_one_angle(lesson):
    sentence = "The mean effort is # at # s, but # at # s."
    _, first, _, second = lesson.numbers(sentence)
    early, late = ((t <= lesson.time) & (lesson.time < t + 0.5) for t in (first, second))
    lesson.says(sentence, lesson.effort[early].mean(), first, lesson.effort[late].mean(), second)
    lesson.says("The robot's joint stands still twice, in almost the same position")
    states = np.array([lesson.state[rows].mean(axis=0) for rows in (early, late)])
    assert np.ptp(states[:, 0]) < 0.001 and np.abs(states[:, 1]).max() < 0.001


def test_problem_1(lesson):
    def fitted(a, lam=0):
        return RBFNetwork([0, 1], np.sqrt(-0.5 / np.log(a)), lam).fit([0, 1], [1, 0])

    for sentence in ("For $a = #$ the weights are # and #.", "For $a = #$ they are # and #."):
        a = lesson.numbers(sentence)[0]
        lesson.says(sentence, a, *fitted(a).theta_)
    lesson.says("predicts nearly the same at both inputs")
    assert np.ptp(fitted(a, lam=0.01).predict([0, 1])) < 0.01


def test_problem_2(lesson):
    def loss(ell):
        return (2 * np.exp(-0.5 / ell**2) - 1) ** 2

    slope = (loss(1 + 1e-6) - loss(1 - 1e-6)) / 2e-6
    (rate,) = lesson.numbers(r"one step in $\log\ell$ with $\eta = #$")
    lesson.says(
        "= #$, so the residual is $r = 1 - 1.213 = #$.", 1 + loss(1) ** 0.5, -(loss(1) ** 0.5)
    )
    lesson.says(r"^2/\ell^3 = #$", slope)
    lesson.says("from 0 to #, so the new bandwidth is #.", -rate * slope, np.exp(-rate * slope))


def test_problem_3(lesson):
    c, v, effort = np.degrees(1), lesson.velocity, lesson.effort
    lesson.says("the bumps are $c = #$ times too narrow", c)
    lesson.says("the nearest centre is more than # bandwidths away", c // 2)
    fits = [RBFNetwork(k * lesson.spread, k * 0.03).fit(k * v, effort).theta_ for k in (1, c)]
    assert np.allclose(*fits)
