"""Numbers that lesson 07 states in its prose and no cell prints."""

import numpy as np
import pytest

from lecturelib import GaussianProcess, datasets, selection
from lecturelib.kernels import Periodic, RationalQuadratic, SquaredExponential

X14 = [-3.9, -3.1, -3.0, -2.1, -1.6, -1.1, -0.1, 0.3, 1.0, 1.4, 2.2, 2.9, 3.2, 3.9]
Y14 = [-1.6, -1.6, -1.7, -0.6, -0.7, -0.9, 0.0, 0.4, 0.6, 0.7, 0.7, 1.3, 1.5, 1.4]
YEAR, CO2 = (
    datasets.load("mauna_loa_co2")
    .pipe(lambda weekly: weekly.groupby(weekly.date.str[:7])[["decimal_year", "co2_ppm"]].mean())
    .to_numpy()
    .T
)
TREND = 42**2 * SquaredExponential(45)
DRIFTING = TREND + 3.4**2 * SquaredExponential(160) * Periodic(1.6)
FULL = DRIFTING + 3.9**2 * RationalQuadratic(2.2, alpha=0.0016)


def forecast(kernel, noise_std, cut=1992):
    """Measured minus forecast, whether that is inside the band, and the log likelihood."""
    past, level = cut > YEAR, CO2[cut > YEAR].mean()
    gp = GaussianProcess(kernel, noise_std).fit(YEAR[past], CO2[past] - level)
    mean, std = gp.predict(YEAR[~past], return_std=True, include_noise=True)
    miss = CO2[~past] - level - mean
    return miss, np.abs(miss) < 2 * std, gp.log_marginal_likelihood()


def test_what_the_optimiser_finds_on_the_wave():
    gp = GaussianProcess(optimize=True).fit(*datasets.wave(25))
    found = gp.kernel_.bandwidth, 1 / gp.kernel_.variance, gp.noise_std_
    assert found == pytest.approx((0.73, 1.40, 0.21), abs=0.005)
    assert gp.log_marginal_likelihood() == pytest.approx(-14.9, abs=0.05)


@pytest.mark.parametrize(
    ("start", "peak"),
    [((10, 0.8), (4.28, 0.25, -7.19, 0.27)), ((0.5, 0.05), (1.02, 0.09, -6.77, 0.14))],
)
def test_the_two_peaks(start, peak):
    gp = GaussianProcess(
        SquaredExponential(start[0]), start[1], optimize=True, fixed=["variance"], restarts=0
    ).fit(X14, Y14)
    error = selection.leave_one_out(gp, X14, Y14)
    found = gp.kernel_.bandwidth, gp.noise_std_, gp.log_marginal_likelihood(), error
    assert found == pytest.approx(peak, abs=0.0051)


def test_the_season_lowers_the_error_and_the_coverage_and_its_drift_only_raises_the_score():
    miss, inside, score = forecast(TREND + 4**2 * Periodic(1.9), 0.43)
    assert (round(selection.rmse(0, miss), 1), round(inside.mean(), 2)) == (1.6, 0.35)
    drifting_miss, drifting_inside, drifting_score = forecast(DRIFTING, 0.41)
    assert drifting_score > score
    assert (
        selection.rmse(0, drifting_miss) >= selection.rmse(0, miss)
        and drifting_inside.mean() <= inside.mean()
    )


def test_the_full_model_misses_all_of_1993():
    miss, inside, score = forecast(FULL, 0.18)
    assert (round(score), round(selection.rmse(0, miss), 1), round(inside.mean(), 2)) == (
        -82,
        1.1,
        0.78,
    )
    in_1993 = YEAR[YEAR >= 1992] // 1 == 1993
    assert in_1993.sum() == 12 and not inside[in_1993].any() and miss[in_1993].max() < 0
    assert miss[in_1993].mean() == pytest.approx(-1.7, abs=0.05)


def test_the_rise_slowed_after_1991_and_a_forecast_from_1996_is_too_low():
    level = {year: CO2[year == YEAR // 1].mean() for year in (1981, 1991, 1993)}
    assert (level[1993] - level[1991]) / 2 < 0.6 * (level[1991] - level[1981]) / 10
    assert forecast(FULL, 0.18, cut=1996)[0].mean() > 1


def test_the_worst_of_seven_splits_by_mix_covers_85_percent():
    table = datasets.load("concrete").to_numpy()
    X, y = table[:, :8], table[:, 8]
    mix = np.unique(X[:, :7], axis=0, return_inverse=True)[1].ravel()
    test = np.random.default_rng(2).permutation(427)[mix] < 137
    X = (X - X[~test].mean(axis=0)) / X[~test].std(axis=0)
    gp = GaussianProcess(
        SquaredExponential([3.0] * 8), 0.3, optimize=True, normalize_y=True, restarts=0
    ).fit(X[~test], y[~test])
    mean, std = gp.predict(X[test], return_std=True, include_noise=True)
    assert np.mean(np.abs(y[test] - mean) < 2 * std) == pytest.approx(0.85, abs=0.01)
