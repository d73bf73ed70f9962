import numpy as np
import pytest
from scipy import stats
from sweep import gesture


def gain(mean, std, best):
    """Expected improvement, by quadrature."""
    return stats.norm(mean, std).expect(lambda f: f - best, lb=best)


def test_the_game_hides_the_function_until_ten_clicks_are_spent(lesson):
    def after(clicks):
        x = np.linspace(-5, 5, clicks + 1)
        return lesson.draw("the_game", clicks=(x, np.zeros_like(x)))

    for clicks, shown in [(9, False), (10, True)]:
        drawn = after(clicks)
        labels = [line.get_label() for line in drawn.ax[0].lines]
        assert ("true function" in labels) == ("The top is" in drawn.caption) == shown
    late = after(12)
    assert len(late.yours) == 11 and "measure nothing" in late.caption


def test_the_formula_for_expected_improvement(lesson):
    for mean, std in np.random.default_rng(0).uniform(0.1, 3, size=(5, 2)):
        assert lesson.expected_improvement(mean, std, 1.0, 0.3) == pytest.approx(
            gain(mean, std, 1.3)
        )


def test_the_three_rules(lesson):
    explore, exploit, improve = (
        lesson.draw("three_rules", preset)
        for preset in ("only explore", "only exploit", "expected improvement")
    )
    f = explore.f
    assert lesson.play(-f, lesson.uncertainty, 10) == explore.rows
    assert exploit.rows[-1] == exploit.rows[-5] == next(r for r in exploit.rows if f[r] > 0)
    lesson.says("Its best value is #, although the top is #.", f[exploit.rows].max(), f.max())
    lesson.says("Uncertainty sampling reaches # in ten steps", f[explore.rows].max())
    assert f.argmax() in improve.rows[:-1] and abs(improve.rows[-1] - f.argmax()) > 30


def test_the_next_measurement_is_at_the_top_of_the_score_however_small(lesson):
    drawn = lesson.draw("three_rules", "expected improvement", xi=0.7)
    assert 0 < drawn.a.max() < 1e-6 and drawn.following == drawn.a.argmax()


def test_the_wrong_bandwidth(lesson):
    short, right, long = lesson.mean_regret[::3]
    lesson.says(
        "is # with the right bandwidth, # with the short one and # with", right, short, long
    )
    lesson.says("its average over # hidden functions", len(lesson.after("mean_regret =").functions))
    lesson.says("Measuring at random places gives a mean regret of #.", lesson.at_random)
    drawn = lesson.draw("wrong_bandwidth", "too long")
    assert drawn.std.max() < 0.05 and drawn.inside < 0.1


def test_the_concrete(lesson):
    runs, top = lesson.runs, lesson.strength.max()
    random, unsure, bound, improve = runs.values()
    lesson.says("strength for # different *mixes*", len(lesson.mixes))
    lesson.says("random choice for # of the 40 starts", np.sum(improve[:, 19] < random[:, 19]))
    assert improve[:, -1].min() < random[:, -1].max()
    assert np.median(unsure[:, 9]) == max(np.median(best[:, 9]) for best in runs.values())
    lesson.says("A typical random run has reached only # MPa.", np.median(random[:, 9]))
    unusual = np.argsort(-np.linalg.norm(lesson.mixes, axis=1))[:10]
    lesson.says("these mixes has a strength of # MPa", lesson.strength[unusual].max())
    lesson.says("After ten trials, a typical run of uncertainty sampling has already found")
    assert np.median(unsure[:, 9]) == lesson.strength[unusual].max()
    assert np.median(unsure[:, -1]) == lesson.strength[unusual].max() and unsure.max() < top
    for best in (bound, improve):
        lesson.says(
            "their median is # MPa, and the median of random choice is # MPa.",
            *np.median([best, random], axis=1)[:, -1],
        )
        lesson.says(
            "ends at # MPa, while the worst random run ends at #.",
            best[:, -1].min(),
            random[:, -1].min(),
        )
    found = [np.sum(best[:, -1] == top) for best in (improve, bound, random)]
    lesson.says("in only # of the 40 runs. The upper bound finds that mix in # runs.", *found[:2])
    chance = stats.hypergeom(len(lesson.mixes), 1, 40).pmf(1)
    lesson.says(
        "= #$. This lesson ran 40 random searches. On average, # of these searches "
        "should find the strongest mix. In fact, # searches found it.",
        chance,
        40 * chance,
        found[2],
    )


def test_problem_1(lesson):
    (beta,) = lesson.numbers(r"when $\beta > #$")
    assert lesson.upper_bound(1, 0.2, 1, beta) == pytest.approx(lesson.upper_bound(0, 1, 1, beta))
    lesson.says(
        r"$\varphi(0) = #$, $\varphi(1) = #$ and $\Phi(-1) = #$",
        *stats.norm.pdf([0, 1]),
        stats.norm.cdf(-1),
    )
    lesson.says(r"\times 0.399 = #$", gain(1, 0.2, 1))
    lesson.says("+ 0.242 = #$", gain(0, 1, 1))
    lesson.says("The probability is # for A, and # for B.", *stats.norm([1, 0], [0.2, 1]).sf(1))


def test_problem_2(lesson):
    ei, z, h = lesson.expected_improvement, (0.4 - 1) / 1.5, 1e-6
    assert (ei(0.4 + h, 1.5, 1) - ei(0.4 - h, 1.5, 1)) / (2 * h) == pytest.approx(stats.norm.cdf(z))
    assert (ei(0.4, 1.5 + h, 1) - ei(0.4, 1.5 - h, 1)) / (2 * h) == pytest.approx(stats.norm.pdf(z))


def test_problem_3(lesson):
    lesson.says(
        "= #$, so you need # trials", np.log(0.05) / np.log(0.95), stats.geom(0.05).ppf(0.95)
    )


def test_a_measurement_cannot_be_taken_back(lesson):
    game = lesson.the_game
    for x in (-3, -2.75, -2.75):
        gesture(game, (x, 0))
    game.undo()
    np.testing.assert_allclose(game.values["clicks"].x, [0, -3, -2.75, -2.75])
    assert "Clicks left: 7." in game.caption
    game.reset()
