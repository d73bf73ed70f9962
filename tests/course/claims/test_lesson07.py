import numpy as np
import pytest
from scipy.stats import multivariate_normal

from lecturelib import GaussianProcess, selection
from lecturelib.kernels import Custom, SquaredExponential


def test_less_noise_moves_the_peak_to_a_shorter_bandwidth(lesson):
    (low,) = lesson.numbers("If you lower the noise σ to #, the fit must pass")
    lesson.says("The peak moves to a shorter ℓ.")
    peaks = []
    for drawn in (lesson.draw("tune_by_hand"), lesson.draw("tune_by_hand", noise_std=low)):
        noise = drawn.noise_std**2 * np.eye(len(lesson.x))
        scores = [multivariate_normal(cov=K + noise).logpdf(lesson.y) for K in lesson.correlations]
        peaks.append(lesson.bandwidths[np.argmax(scores)])
        assert f"peak is near ℓ = {peaks[-1]:.1f}." in drawn.caption
    assert peaks[1] < peaks[0] / 2


def test_what_the_optimiser_finds_on_the_wave(lesson):
    gp = lesson.draw("tune_by_hand", optimise=True).gp
    found = (
        gp.log_marginal_likelihood(),
        gp.kernel_.bandwidth,
        1 / gp.kernel_.variance,
        gp.noise_std_,
    )
    lesson.says("The optimiser reaches a score of # at ℓ = #, λ = # and σ = #.", *found)


@pytest.mark.parametrize("noise_std", [0.03, 0.3, 1.5])
@pytest.mark.parametrize("precision", [0.1, 10])
def test_the_complexity_rises_and_the_curves_stay_in_their_panel(lesson, noise_std, precision):
    lesson.says("The complexity term rises with ℓ")
    drawn = lesson.draw("tune_by_hand", noise_std=noise_std, precision=precision)
    low, high = drawn.ax[1].get_ylim()
    assert np.all(np.diff(drawn.complexity) > 0)
    for line in drawn.ax[1].lines[:3]:
        assert low < line.get_ydata().min() and line.get_ydata().max() < high


def test_the_two_peaks(lesson):
    slope, bumps = lesson.draw("landscape"), lesson.draw("landscape", "start at small ℓ and σ")
    lesson.says("At ℓ = #, σ = # the fit is a gentle slope", slope.ell, slope.sigma)
    lesson.says("At ℓ = #, σ = # the fit follows the bumps", bumps.ell, bumps.sigma)
    lesson.says("is # for the fit with bumps, and # for the gentle slope", bumps.error, slope.error)
    both = slope.likelihood, bumps.likelihood
    lesson.says(
        "is # for the gentle slope, and # for the fit with bumps. These logarithms differ by #, "
        r"so one marginal likelihood is only $e^{#} \approx #$ times the other",
        *both,
        np.ptp(both),
        np.ptp(both),
        np.exp(np.ptp(both)),
    )


def forecast(lesson, terms, **values):
    """Measured minus forecast, its size, whether it is inside the band, and the log likelihood."""
    drawn = lesson.draw("mauna_loa", terms=terms, **values)
    miss = lesson.co2[drawn.future] - drawn.mean
    return miss, selection.rmse(0, miss), np.abs(miss) < 2 * drawn.std, drawn.likelihood


def test_the_forecasts(lesson):
    trend, season, drift, full = (forecast(lesson, terms) for terms in lesson.models)
    lesson.says("an error of # ppm, and # coverage", trend[1], trend[2].mean())
    lesson.says("the error falls to #, but the coverage falls to #", season[1], season[2].mean())
    lesson.says("The drift raises the score, but does not improve the forecast")
    assert drift[3] > season[3] and drift[1] >= season[1] and drift[2].mean() <= season[2].mean()
    lesson.says("The error falls to #, and the band gets wider", full[1])
    lesson.says("is # with the trend alone, and # with all the terms", trend[3], full[3])
    lesson.says("all the terms, the coverage is only #,", full[2].mean())

    (year,) = lesson.numbers("every month of # lies below the band")
    months = lesson.year[-len(full[0]) :] // 1 == year
    assert months.sum() == 12 and not full[2][months].any() and full[0][months].max() < 0
    lesson.says("the forecast is on average # ppm too high", -full[0][months].mean())


def test_the_rise_slowed_and_a_later_forecast_is_too_low(lesson):
    lesson.says("The rise of CO₂ slowed just after the training years")
    level = {year: lesson.co2[year == lesson.year // 1].mean() for year in (1981, 1991, 1993)}
    assert (level[1993] - level[1991]) / 2 < 0.6 * (level[1991] - level[1981]) / 10
    (cut,) = lesson.numbers("the start of the forecast to #, the forecast is too low instead")
    assert forecast(lesson, "+ irregularities", cut=cut)[0].mean() > 1


def on_concrete(lesson, gp, test):
    mean, std = gp.predict(lesson.standardised(test)[test], return_std=True, include_noise=True)
    miss = lesson.strength[test] - mean
    return selection.rmse(0, miss), np.mean(np.abs(miss) < 2 * std)


def test_concrete(lesson):
    error, coverage = on_concrete(lesson, lesson.per_input, lesson.test)
    lesson.says("The GP's band covers # of the test rows", coverage)
    on_new_mixes = on_concrete(lesson, lesson.on_new_mixes, lesson.new_mixes)[0]
    lesson.says("the GP's error rises from # to # MPa", error, on_new_mixes)
    lesson.says("Age has the shortest bandwidth, followed by water")
    drawn = lesson.draw("learned_bandwidths")
    assert list(drawn.names[drawn.order[-2:]]) == ["water", "age"]


def test_the_worst_of_seven_splits_by_mix(lesson):
    test = np.random.default_rng(2).permutation(lesson.mix.max() + 1)[lesson.mix] < 137
    gp = lesson.try_gp("", lesson.standardised(test), test, [3.0] * 8)
    lesson.says("its coverage was between # and 95%", on_concrete(lesson, gp, test)[1])


def test_derivation_of_the_likelihood_and_its_gradient(lesson):
    lesson.says(
        r"\tfrac12\operatorname{tr}\left(\mathbf A^{-1}\frac{\partial\mathbf A}{\partial\theta}"
    )
    lesson.says(r"$\mathbf A' = 2\sigma\mathbf I$")
    lesson.says(r"$A'_{ij} = K_{ij}\,(x_i - x_j)^2/\ell^3$")
    x, y, h, eye = lesson.x, lesson.y, 1e-6, np.eye(len(lesson.x))

    def score(ell, sigma):
        return multivariate_normal(cov=SquaredExponential(ell)(x) + sigma**2 * eye).logpdf(y)

    K = SquaredExponential(0.8)(x)
    inverse = np.linalg.inv(K + 0.3**2 * eye)
    alpha = inverse @ y
    for dA, step in [(K * (x[:, None] - x) ** 2 / 0.8**3, (h, 0)), (2 * 0.3 * eye, (0, h))]:
        slope = (score(*np.add((0.8, 0.3), step)) - score(*np.subtract((0.8, 0.3), step))) / (2 * h)
        assert alpha @ dA @ alpha / 2 - np.trace(inverse @ dA) / 2 == pytest.approx(slope, rel=1e-5)


def test_derivation_of_leave_one_out(lesson):
    lesson.says("with variance $1/P_{ii}$")
    cell = lesson.after("A_inverse = ")
    np.testing.assert_allclose(cell.residuals, cell.y14 - cell.left_out)
    std = cell.gp.predict(cell.x14[-1:], return_std=True, include_noise=True)[1]
    assert std**2 == pytest.approx(1 / cell.A_inverse[-1, -1])


def pair(rho, y, scale=1.0):
    return GaussianProcess(Custom(lambda a, b: 1 if a == b else rho, scale), 0.0).fit([0, 1], y)


def test_problem_1(lesson):
    (rho,) = lesson.numbers(r"and a longer one gives $\rho = #$")
    for row, r, y in [
        ("short, either data set", 0, [1, -1]),
        ("long, targets that agree", rho, [1, 1]),
        ("long, targets that differ", rho, [1, -1]),
    ]:
        gp = pair(r, y)
        fit, total = -gp.alpha_ @ y / 2, gp.log_marginal_likelihood() + np.log(2 * np.pi)
        lesson.says(f"| {row} | # | # | # |", fit, total - fit, total)


def test_problem_2(lesson):
    lesson.says(r"v = \frac qn = \frac{\mathbf y^\top\mathbf C^{-1}\mathbf y}{n}")
    y = np.array([2.0, -0.5])
    best = y @ pair(0.6, y).alpha_ / 2
    scores = [pair(0.6, y, best * factor).log_marginal_likelihood() for factor in (0.99, 1, 1.01)]
    assert np.argmax(scores) == 1 and -y @ pair(0.6, y, best).alpha_ / 2 == pytest.approx(-1)


def test_problem_3(lesson):
    (rho,) = lesson.numbers(r"and a longer one gives $\rho = #$")
    y = np.array(lesson.numbers(r"problem 1 and $\mathbf y = (#, #)$"))
    for scale in (1, 100):
        residuals = pair(rho, y, scale).loo_residuals()
        lesson.says("So the residuals are # and #.", *residuals, exactly=True)
    lesson.says(r"$\rho y_2 = #$ and the second as $\rho y_1 = #$", *(y - residuals), exactly=True)
