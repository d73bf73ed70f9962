"""What the prose of lesson 02 states and no cell prints."""

import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from lecturelib import RBFNetwork, datasets

U = np.linspace(-3, 3, 61)
V = np.sin(1.5 * U) - 0.5 * U + 0.1 * np.random.default_rng(0).normal(size=61)
FOUR = (-2.0, -1.0, 1.0, 2.0)
BOTH = ("bandwidth", "centres")


def error(model, x, y):
    return np.sqrt(np.mean((model.predict(x) - y) ** 2))


def on_the_wave(m=12, bandwidth=1.0, lam=1e-4):
    return RBFNetwork(np.linspace(-5, 5, m), bandwidth, lam).fit(*datasets.wave(40))


def descend(centres, start, learn=(), steps=0):
    return RBFNetwork(centres, start, 1e-3, learn, steps, learning_rate=0.2).fit(U, V)


def test_narrow_bumps_leave_holes_or_follow_the_noise():
    between = np.linspace(-5, 5, 23)[1::2]
    assert np.abs(on_the_wave(bandwidth=0.15).predict(between)).max() < 0.05
    many = on_the_wave(40, 0.2)
    assert error(many, *datasets.wave(40)) < error(many, *datasets.wave(300, random_state=1)) / 3


def test_wide_bumps_need_large_weights_and_a_tiny_penalty_restores_the_wiggles():
    theta = on_the_wave(bandwidth=4).theta_
    assert theta.min() < -3 and theta.max() > 3
    grid = np.linspace(-4.5, 4.5, 200)
    wiggle = 0.5 * np.sin(2.3 * grid)

    def share_of_wiggle(network):
        return (network.predict(grid) - np.sin(grid)) @ wiggle / (wiggle @ wiggle)

    assert share_of_wiggle(on_the_wave(bandwidth=2)) < 0.3
    assert share_of_wiggle(on_the_wave(bandwidth=2, lam=1e-9)) > 0.7


def test_the_least_bent_curve_through_the_data_is_a_cubic_spline_not_a_sum_of_gaussians():
    x, fine = np.arange(6.0), np.linspace(0, 5, 2001)

    def bending(f):
        return np.sum(np.diff(f(fine), 2) ** 2)

    least = bending(CubicSpline(x, np.sin(x), bc_type="natural"))
    for bandwidth in (0.5, 1, 2):
        assert bending(RBFNetwork(x, bandwidth, lam=0).fit(x, np.sin(x)).predict) > 1.01 * least


@pytest.mark.parametrize(
    ("start", "end", "within", "loss"),
    [(0.2, 1.23, 0.005, 0.15), (2, 1.23, 0.005, 0.15), (3, 5.4, 0.1, 0.61), (9, 5.4, 0.1, 0.61)],
)
def test_the_start_decides_the_valley(start, end, within, loss):
    network = descend(FOUR, start, "bandwidth", 40)
    assert network.bandwidth_ == pytest.approx(end, abs=within)
    assert network.loss_ == pytest.approx(loss, abs=0.005)


def test_the_hump_is_at_2_45():
    before, top, after = (descend(FOUR, width).loss_ for width in (2.44, 2.45, 2.46))
    assert before < top > after


def test_centres_that_start_together_stay_together():
    left = descend((-2.5, -2.0, -1.5, -1.0), 0.5, BOTH, 100)
    assert left.centres_.max() < 0 and left.loss_ == pytest.approx(0.7, abs=0.05)
    assert descend((-0.6, -0.2, 0.2, 0.6), 0.5, BOTH, 100).loss_ == pytest.approx(1.26, abs=0.005)


def test_the_slope_for_a_centre_is_as_described():
    network = descend(FOUR, 0.5)
    Phi, residual = network.features_(U), network.predict(U) - V
    slope = 2 / len(U) * residual @ (network.theta_ * Phi * (U[:, None] - FOUR) / 0.5**2)
    nudged = [descend(FOUR + 1e-6 * row, 0.5).loss_ for row in np.eye(4)]
    assert np.allclose(slope, (np.array(nudged) - network.loss_) / 1e-6, atol=1e-4)


def test_the_robots_test_period_is_slow_and_quiet():
    robot = datasets.load("robot_joint")
    test, scatter = robot.time_s >= 45, robot.effort_raw - robot.effort_smoothed
    assert np.allclose(np.diff(robot.time_s), 1 / 20)
    assert robot.effort_raw.autocorr() > 0.7
    assert scatter[test].std() == pytest.approx(0.073, abs=0.0005)
    assert scatter[~test].std() > 2 * scatter[test].std()
    assert robot.velocity_rad_s[test].abs().max() == pytest.approx(0.1, abs=0.005)
