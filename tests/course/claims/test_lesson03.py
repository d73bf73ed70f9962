import numpy as np
import pytest

from lecturelib import BayesianLocalRegression, LeastSquares, LocalRegression, datasets


def test_bandwidth_and_degree(lesson):
    small, right, large = (
        lesson.draw("local_fit", p) for p in ("too small", "about right", "too large")
    )
    lesson.says("At ℓ = # the leave-one-out error is #,", right.bandwidth, right.error)
    lesson.says("At ℓ = #, degree 2 follows the noise even more", small.bandwidth)
    lesson.says("It rises. The lines follow the noise")
    assert right.error < small.error < lesson.draw("local_fit", "too small", degree=2).error
    assert right.error < large.error
    (ell,) = lesson.numbers("At ℓ = # all the weights are nearly 1, and we get the ordinary least")
    wide, straight = (
        lesson.draw("local_fit", bandwidth=ell).model,
        LeastSquares().fit(lesson.x, lesson.y),
    )
    assert wide.predict(lesson.grid) == pytest.approx(straight.predict(lesson.grid), abs=0.03)


def test_tiny_weights_are_not_called_zero(lesson):
    drawn = [lesson.draw("local_fit", "too small", query=q) for q in np.arange(-5, 5.1, 0.25)]
    faintest = min(drawn, key=lambda d: d.w.sum())
    assert (
        faintest.w.sum() < 0.05 and "0.0." not in faintest.caption and "ratios" in faintest.caption
    )


def test_degree_two_comes_closer_to_the_peaks(lesson):
    (ell,) = lesson.numbers("At ℓ = #, degree 1 cuts the peaks off and degree 2 reaches them")
    peaks = np.array([-0.8, 0.8])
    line, parabola = (
        np.abs(
            lesson.draw("local_fit", bandwidth=ell, degree=d).model.predict(peaks)
            - datasets.wave_function(peaks)
        )
        for d in (1, 2)
    )
    assert np.all(parabola < 0.5 * line)


def test_dropped_points_have_tiny_weights(lesson):
    far, *limit = lesson.numbers(
        r"more than $#\ell$ from the query has a weight below $# \times #$"
    )
    assert LocalRegression().fit([0.0], [0.0]).weights([far])[0, 0] < np.prod(limit)


def test_a_ridge_acts_in_the_gap_and_little_elsewhere(lesson):
    plain, slope, everything = (
        lesson.draw("across_a_gap", p) for p in (None, "shrink slope", "shrink all")
    )
    lesson.says("it has a strong effect in the gap and changes little elsewhere")
    assert slope.model.predict(lesson.x_gap) == pytest.approx(
        plain.model.predict(lesson.x_gap), abs=0.1
    )
    lesson.says(
        "If only the slope shrinks, the influences still sum to #",
        slope.h.sum(),
        exactly=True,
    )
    assert np.ptp(slope.model.local_curve(slope.query, lesson.grid)) < 0.01
    lesson.says("the prediction goes to 0 in the middle of the gap")
    assert abs(everything.model.predict([-2.5])[0]) < 0.01
    lesson.says("their sum falls towards 0 in the gap")
    assert abs(everything.model.influence([-2.5]).sum()) < 0.01


def test_the_slides_covariance_lacks_a_factor_but_its_mean_is_right(lesson):
    lesson.says("two factors cancel in the formula for the mean, so the slide's mean is right")
    lesson.says(r"the slide's error bars equal our error bars divided by $\sigma$")
    cell = lesson.after("Sigma = noise_std**2")
    slide = np.linalg.inv(cell.XtW @ cell.X + cell.noise_std**2 * cell.precision * np.eye(2))
    assert (slide @ cell.XtW @ cell.y)[0] == pytest.approx(cell.mean[0])
    assert np.sqrt(slide[0, 0]) == pytest.approx(cell.std[0] / cell.noise_std)


def test_the_prior_returns_in_the_gap_and_a_wide_window_narrows_the_band(lesson):
    lesson.says(r"The mean is 0, and the band is close to $\pm 2/\sqrt\lambda$")
    for precision in (0.25, 1, 25):
        mean, std = lesson.draw("bayesian_band", precision=precision).model.predict([-2.5], True)
        assert abs(mean[0]) < 0.02 and std[0] == pytest.approx(precision**-0.5, rel=0.02)
    lesson.says("A large ℓ makes the band *narrower*")
    assert np.all(
        lesson.draw("bayesian_band", "ℓ too large").std < lesson.draw("bayesian_band").std
    )


def test_no_bandwidth_suits_both_ends_of_copper(lesson):
    narrow, wide = lesson.draw("copper", "line, 5 K"), lesson.draw("copper", "line, 30 K")
    gap = np.arange(752, 846, 2)
    course = np.interp(gap, lesson.kelvin, lesson.expansion)
    lesson.says(
        "is wrong by about # units in the gap", np.abs(narrow.model.predict(gap) - course).max()
    )
    (cold,) = lesson.numbers("With ℓ = 30 K, the error at temperatures below # K")
    assert np.abs(wide.model.predict(gap) - course).max() < 0.15
    sizes = [np.linalg.norm(d.model.loo_residuals()[lesson.kelvin < cold]) for d in (narrow, wide)]
    lesson.says("K is # times as large", sizes[1] / sizes[0])
    lesson.says(
        "error is # with ℓ = # K, and # with ℓ = # K",
        narrow.error,
        narrow.bandwidth,
        wide.error,
        wide.bandwidth,
    )


def test_edge_bias_on_copper(lesson):
    constant, line, parabola = (lesson.draw("copper", degree=d) for d in (0, 1, 2))
    measured = lesson.expansion[0]
    lesson.says(
        "ℓ = # K. At the coldest point the measured value is #, but degree 0 predicts about #.",
        constant.bandwidth,
        measured,
        constant.fit[0],
    )
    lesson.says("and predicts about #.", line.fit[0])
    assert (
        abs(parabola.fit[0] - measured)
        < lesson.numbers("misses the measured value by less than #.")[0]
    )


def test_derivation_of_weighted_least_squares(lesson):
    lesson.says(r"multiplied by $\sqrt{w_i}$")
    root = np.sqrt(LocalRegression(0.3).fit(lesson.x, lesson.y).weights([1.5])[0])
    theta = np.linalg.lstsq(np.column_stack([root, root * lesson.x]), root * lesson.y)[0]
    assert theta @ [1, 1.5] == pytest.approx(lesson.ours)


def test_problem_1(lesson):
    w, x = np.array(lesson.numbers("take their weights to be #, # and #.")), np.arange(3.0)
    sentence = r"w_i = #$, $\sum w_ix_i = #$, $\sum w_ix_i^2 = #$, $\sum w_iy_i = #$ and $\sum w_ix_iy_i = #$"
    lesson.says(sentence, w.sum(), w @ x, w @ x**2, w @ x**2, w @ x**3, exactly=True)
    lesson.says(r"/ \sum w_i = #$", np.average(x**2, weights=w))
    lesson.says("the intercept # and the slope #.", *np.polyfit(x, x**2, 1, w=np.sqrt(w))[::-1])


def test_problem_2(lesson):
    lesson.says(r"so $\sum_i h_ix_i = x$")
    h = LocalRegression(0.5).fit(lesson.x, lesson.y).influence([5.2])[0]
    assert (h.sum(), h @ lesson.x) == pytest.approx((1, 5.2)) and h.min() < 0


def test_problem_3(lesson):
    settings = lesson.numbers(r"has $\sigma = #$ and $\lambda = #$")
    for d, sentence in [
        (0, "$d = 0$, so the mean is # and the variance is #."),
        (1, "one bandwidth away, the mean is # and the variance is #."),
        (50, "we have the prior: mean #, variance #."),
    ]:
        mean, std = BayesianLocalRegression(1, *settings).fit([d], [2]).predict([0], True)
        lesson.says(sentence, mean, std**2)
        w = np.exp(-(d**2) / 2)
        s = w * (1 + d**2) + settings[0] ** 2
        assert (mean[0], std[0] ** 2) == pytest.approx((2 * w / s, 1 - w / s))


def test_a_preset_keeps_the_query_and_the_degree(lesson):
    figure = lesson.local_fit
    figure.set(query=-3, degree=2)
    for label, bandwidth in [("too large", 2), ("about right", 0.3)]:
        figure.apply(label)
        assert figure.values == pytest.approx({"query": -3, "degree": 2, "bandwidth": bandwidth})
    figure.reset()


def test_the_copper_presets_give_the_texts_numbers_in_any_order(lesson):
    narrow, wide = lesson.numbers("error is # with ℓ = 5 K, and # with ℓ = 30 K")
    quoted = [f"error is {narrow}", f"error is {wide}", "At 14 K, the fit is 0.98"]
    for label, number in [*zip(lesson.copper.presets, quoted, strict=True)] * 2:
        lesson.copper.apply(label)
        assert number in lesson.copper.caption
    lesson.copper.reset()
