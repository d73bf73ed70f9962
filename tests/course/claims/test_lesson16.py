import numpy as np
import pytest
from scipy.stats import binom, norm


def test_the_inputs_help_and_the_kernels_add_nothing(lesson):
    lesson.says(
        "Each of these three methods has less than half of the baseline's error. "
        "The kernel methods are no better"
    )
    three = ["linear (ridge)", "kernel ridge", "Gaussian process"]
    assert lesson.scores.error[three].max() < lesson.baseline / 2
    error, spread, share, _ = lesson.scores.loc["linear (ridge)"]
    assert share < 0.5 and lesson.scores.error.min() > error - spread


def test_only_the_leak_beats_the_baseline(lesson):
    lesson.says("usually falls, so the model looks better, although there is nothing to find")
    lesson.says("the model usually does worse than the baseline")
    some, many = (
        [lesson.draw("leak", candidates=c, seed=s) for s in range(6)] for c in (100, 5000)
    )
    assert np.mean([d.left for d in many]) < np.mean([d.left for d in some]) < 1
    assert np.mean([d.right > 1 for d in some + many]) > 0.75
    (few,) = lesson.numbers("If there are only # candidates, both panels keep all ten")
    drawn = lesson.draw("leak", candidates=few)
    assert drawn.left == pytest.approx(drawn.right)


def test_a_random_split_ties_two_bandwidths_that_forecast_very_differently(lesson):
    *bandwidths, about = lesson.numbers("ℓ = # and ℓ = # both have an error of about # parts")
    tied, (short, long) = (
        [lesson.draw("two_questions", rows=rows, bandwidth=ell).error for ell in bandwidths]
        for rows in ("random", "latest")
    )
    assert tied == pytest.approx([about, about], abs=0.2)
    assert short > lesson.numbers("bandwidth's error is more than # times as large")[0] * long


def test_the_band_for_f_holds_a_quarter_and_one_sd_of_y_two_thirds(lesson):
    def inside(preset=None):
        return lesson.draw("count_the_misses", preset).inside.mean()

    lesson.says("The band for $f$ contains only about a quarter of the penguins")
    (share,) = lesson.numbers(
        "About # of the penguins lie within two sd, and about two thirds within one"
    )
    assert [inside("band for f"), inside("one sd")] == pytest.approx([0.25, 2 / 3], abs=0.04)
    assert inside() == pytest.approx(share, abs=0.02)


def test_problem_1(lesson):
    train = lesson.numbers("The training targets are #, # and #.")
    y, predicted = np.split(
        np.array(lesson.numbers("are # and #, and a model predicts # and #.")), 2
    )
    model, baseline, peeking = (lesson.rmse(g, y) for g in (predicted, np.mean(train), y.mean()))
    sums = [2 * error**2 for error in (model, baseline, peeking)]
    lesson.says(
        "sum to #. The baseline predicts #, and its squared errors sum to #.",
        sums[0],
        np.mean(train),
        sums[1],
    )
    lesson.says(r"\sqrt{10/50} = #$", model / baseline)
    lesson.says(
        "mean is #. If the baseline predicts this mean, its squared errors sum to #, and the share would be #.",
        y.mean(),
        sums[2],
        model / peeking,
    )


def test_problem_2(lesson):
    s_f, noise = lesson.numbers(r"$s_f = #$ g and $\sigma = #$ g")
    for s, sentence in [
        (
            s_f,
            r"= #$ g. The band $\pm2s_f$ is ±60 g, which is # times $s_y$, so the probability is #",
        ),
        (
            s_f / 10,
            "$s_f$ is 3 g and $s_y$ is # g. Now $2s_f$ is # times $s_y$, so the probability is only #",
        ),
    ]:
        s_y = np.hypot(s, noise)
        lesson.says(sentence, s_y, 2 * s / s_y, 2 * norm.cdf(2 * s / s_y) - 1)


def test_problem_3(lesson):
    for m, sentence in [
        (40, "For 40 rows the standard error is #, so the share is # standard errors below"),
        (1000, "For 1,000 rows the standard error is #, so the share is # standard errors below"),
    ]:
        error = binom(m, 0.95).std() / m
        lesson.says(sentence, error, 0.05 / error)
    assert binom(40, 0.95).cdf(36) > 0.1


def test_one_miss_is_not_rounded_away(lesson):
    drawn = lesson.draw("count_the_misses", width=3.0)
    assert np.sum(~drawn.inside) == 1
    assert "contains 341 of the 342 penguins (99.7%)" in drawn.caption
