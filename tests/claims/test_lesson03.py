"""What lesson 03 says in its prose and no cell prints."""

import numpy as np
import pytest

from lecturelib import BayesianLocalRegression, LeastSquares, LocalRegression, datasets

GRID = np.linspace(-5, 5, 200)
X, Y = datasets.wave(80, noise_std=0.2)
KEPT = (X < -3.5) | (X > -1.5)
GAP = X[KEPT], Y[KEPT]
KELVIN, EXPANSION = datasets.load("copper_expansion").to_numpy().T


def rms(values):
    return np.sqrt(np.mean(values**2))


def test_bandwidth_and_degree():
    def error(bandwidth, degree=1):
        return rms(LocalRegression(bandwidth, degree).fit(X, Y).loo_residuals())

    assert error(0.3) < error(0.05) < error(0.05, degree=2)
    assert error(0.3) < error(2)
    wide, straight = LocalRegression(20).fit(X, Y), LeastSquares().fit(X, Y)
    assert wide.predict(GRID) == pytest.approx(straight.predict(GRID), abs=0.03)


def test_degree_two_comes_closer_to_the_peaks():
    peaks = np.array([-0.8, 0.8])
    line, parabola = (
        np.abs(LocalRegression(0.5, d).fit(X, Y).predict(peaks) - datasets.wave_function(peaks))
        for d in (1, 2)
    )
    assert np.all(parabola < 0.5 * line)


def test_dropped_points_have_tiny_weights():
    assert LocalRegression(0.3).fit([0.0], [0.0]).weights([1.5])[0, 0] < 4e-6


def test_a_ridge_acts_in_the_gap_and_little_elsewhere():
    plain = LocalRegression(0.2).fit(*GAP)
    slope_only, everything = (
        LocalRegression(0.2, ridge=0.01, centred=centred).fit(*GAP) for centred in (True, False)
    )
    assert slope_only.predict(GAP[0]) == pytest.approx(plain.predict(GAP[0]), abs=0.1)
    assert np.ptp(slope_only.local_curve(-2.8, GRID)) < 0.01
    assert slope_only.influence([-2.8]).sum() == pytest.approx(1)
    assert abs(everything.predict([-2.5])[0]) < 0.01


def test_the_slides_covariance_lacks_a_factor_but_its_mean_is_right():
    design = np.column_stack([np.ones(80), X])
    XtW, at = design.T * np.exp(-((X - 1.5) ** 2) / (2 * 0.3**2)), np.array([1, 1.5])
    slide = np.linalg.inv(XtW @ design + 0.2**2 * np.eye(2))
    model = BayesianLocalRegression(0.3, 0.2, 1.0, centred=False).fit(X, Y)
    mean, std = model.predict([1.5], return_std=True)
    assert at @ slide @ XtW @ Y == pytest.approx(mean[0])
    assert np.sqrt(at @ slide @ at) == pytest.approx(std[0] / 0.2)
    ridge = LocalRegression(0.3, ridge=0.2**2, centred=False).fit(X, Y)
    assert ridge.predict([1.5]) == pytest.approx(mean)


def test_the_prior_returns_in_the_gap_and_a_wide_window_narrows_the_band():
    def band(at, bandwidth, precision):
        model = BayesianLocalRegression(bandwidth, 0.2, precision).fit(*GAP)
        return model.predict(at, return_std=True)

    for precision in (0.25, 1, 25):
        mean, std = band([-2.5], 0.25, precision)
        assert abs(mean[0]) < 0.02 and std[0] == pytest.approx(precision**-0.5, rel=0.02)
    assert np.all(band(GRID, 2, 1)[1] < band(GRID, 0.25, 1)[1])


def test_no_bandwidth_suits_both_ends_of_copper():
    narrow, wide = (LocalRegression(width).fit(KELVIN, EXPANSION) for width in (5, 30))
    gap, cold = np.arange(752, 846, 2), KELVIN < 150
    course = np.interp(gap, KELVIN, EXPANSION)
    assert round(np.abs(narrow.predict(gap) - course).max()) == 2
    assert np.abs(wide.predict(gap) - course).max() < 0.15
    misses = narrow.loo_residuals(), wide.loo_residuals()
    assert [rms(miss) for miss in misses] == pytest.approx([0.089, 0.261], abs=5e-4)
    assert round(rms(misses[1][cold]) / rms(misses[0][cold])) == 5


def test_edge_bias_on_copper():
    fits = [LocalRegression(15, d).fit(KELVIN, EXPANSION).predict([14])[0] for d in (0, 1, 2)]
    assert EXPANSION[0] == 0.08
    assert fits == pytest.approx([1.0, -0.4, 0.08], abs=0.06)
