import tracemalloc

import numpy as np
import pytest

from lecturelib import GaussianProcess, SparseGaussianProcess, datasets
from lecturelib.features import RandomFourier
from lecturelib.kernels import Custom


def apart(drawn):
    """How far the approximation's mean is from the exact one, as the caption says."""
    return float(drawn.apart.split()[-1][:-1])


def peak_bytes(model, x, y):
    tracemalloc.start()
    try:
        model.fit(x, y)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_an_exact_fit_holds_two_matrices_and_a_sparse_one_not_even_k_nm(lesson):
    lesson.says("lecturelib's fit holds two such arrays")
    assert peak_bytes(GaussianProcess(), *datasets.wave(1000)) == pytest.approx(
        2 * 8 * 1000**2, rel=0.1
    )
    lesson.says(r"never stores the whole of $\mathbf K_{nm}$")
    assert peak_bytes(SparseGaussianProcess(inducing=30), lesson.x_many, lesson.y_many) < 8 * 30e5


def test_half_the_bandwidth_takes_twice_the_inducing_points(lesson):
    enough = lesson.draw("inducing_points", "enough points")
    lesson.says(
        "With # inducing points, the distance is about # ℓ.",
        enough.m,
        np.diff(enough.Z)[0] / enough.bandwidth,
    )
    lesson.says("halve the distance between the inducing points, so you need twice as many")
    same, twice = (
        lesson.draw("inducing_points", m=k * enough.m, bandwidth=enough.bandwidth / 2)
        for k in (1, 2)
    )
    assert max(apart(enough), apart(twice)) <= 0.02 < apart(same)


def test_only_a_long_bandwidth_reaches_the_other_half(lesson):
    lesson.says("the fit there returns to the prior: mean 0, band ±2")
    right = np.linspace(2.5, 5, 20)
    for m in (7, 20):
        mean, std = lesson.draw("inducing_points", last=-1.0, m=m).sparse.predict(right, True)
        assert np.abs(mean).max() < 0.1 and std.min() > 0.99
    m, ell = lesson.numbers(
        "With # inducing points on the left and ℓ = #, the fit also follows some of the data"
    )
    x, y = lesson.x[lesson.x > 1], lesson.y[lesson.x > 1]
    reaching = lesson.draw("inducing_points", last=-1.0, m=m, bandwidth=ell).sparse
    assert reaching.score(x, y) > 0.5


def test_few_inducing_points_are_overconfident_at_the_one_in_the_gap(lesson):
    (at,) = lesson.numbers("can be too narrow. To see this, press **Reset** and look at $x = #$")
    drawn = lesson.draw("inducing_points")
    exact = np.interp(at, lesson.grid, lesson.exact(drawn.bandwidth)[1])
    assert drawn.sparse.predict([at], return_std=True)[1][0] < exact / 2


def test_few_random_features_are_too_sure_beyond_the_data(lesson):
    many, few = lesson.draw("random_waves"), lesson.draw("random_waves", "10 features")
    lesson.says("With # random features, the blue band is close to the exact band.", many.m)
    lesson.says("With only # features, will the blue band be too wide or too narrow", few.m)
    exact = lesson.exact(many.bandwidth)[1][[0, -1]]
    close, narrow = (d.model.predict([-7, 7], return_std=True)[1] for d in (many, few))
    assert close == pytest.approx(exact, abs=0.1) and np.all(narrow < exact / 2)


def test_many_random_features_fit_the_data_but_the_gap_is_luck(lesson):
    (m,) = lesson.numbers("With # features, the fit is close to the exact fit where there are data")
    draws = [lesson.draw("random_waves", m=m, seed=seed) for seed in range(6)]
    lesson.says(
        'by at most #. Press "New waves", and the largest difference becomes #.',
        *map(apart, draws[:2]),
    )
    exact = (
        GaussianProcess(lesson.kernel, lesson.noise_std).fit(lesson.x, lesson.y).predict(lesson.x)
    )
    assert max(lesson.rmse(d.model.predict(lesson.x), exact) for d in draws) < 0.03
    (few,) = lesson.numbers("With # features, new waves change the fit even where there are data")
    fits = [
        lesson.draw("random_waves", m=few, seed=seed).model.predict(lesson.x) for seed in range(6)
    ]
    assert np.std(fits, axis=0).mean() > 0.1
    lesson.says("you need more random features than inducing points")
    assert (
        apart(lesson.draw("random_waves", m=20))
        > 0.1
        > apart(lesson.draw("inducing_points", "enough points"))
    )


def on_diamonds(lesson, method, size):
    mean, std, _ = lesson.run(method, size)
    miss = lesson.price[lesson.test] - mean
    return lesson.rmse(0, miss), np.mean(np.abs(miss) < 2 * std)


def test_the_diamonds(lesson):
    inducing, waves = (
        on_diamonds(lesson, method, 10) for method in ("inducing points", "random features")
    )
    lesson.says("With ten inducing points, it holds #, so it is too wide", inducing[1])
    lesson.says("With ten random features, it holds only #.", waves[1])
    lesson.says(
        "they hold # (inducing points) and # (random features).",
        *(on_diamonds(lesson, name, 200)[1] for name in ("inducing points", "random features")),
    )
    lesson.says("by chance, ten random features give a lower error than ten inducing points")
    assert waves[0] < inducing[0]
    lesson.says(
        "The error is # with 200 inducing points, and # with a subset of 2,000 stones",
        on_diamonds(lesson, "inducing points", 200)[0],
        on_diamonds(lesson, "exact GP on a subset", 2000)[0],
    )
    (size,) = lesson.numbers("A larger subset, of # stones, would reach")
    lesson.says(
        "would reach an error of #.", on_diamonds(lesson, "exact GP on a subset", int(size))[0]
    )
    m, size = map(int, lesson.numbers("# of them give a lower error than the subset of # stones"))
    assert (
        on_diamonds(lesson, "inducing points", m)[0]
        < on_diamonds(lesson, "exact GP on a subset", size)[0]
    )


def test_a_hundred_times_the_data_gives_about_a_tenth_of_the_band(lesson):
    lesson.says(
        "uses all # training points, and the exact GP uses a subset of #.",
        len(lesson.x_many),
        len(lesson.subset.y_),
    )
    lesson.says("a hundred times as much data, the sparse GP's band is about a tenth as wide")
    along = np.linspace(-5, 5, 200)
    wide, narrow = (
        gp.predict(along, return_std=True)[1].mean() for gp in (lesson.subset, lesson.big)
    )
    assert 8 < wide / narrow < 12


def test_derivation_of_the_sparse_gp(lesson):
    """The m × m formulas give what an exact GP with the Nyström kernel gives."""
    lesson.says(r"= \sigma^2\mathbf A^{-1}")
    c = lesson.after("left_open = ")
    nystrom, cross = (c.K_nm @ np.linalg.solve(c.K_mm, right) for right in (c.K_nm.T, c.k_star))
    weights = np.linalg.solve(nystrom + c.noise_std**2 * np.eye(len(c.x)), cross)
    assert (weights @ c.y, 1 - weights @ cross) == pytest.approx((c.mean, c.variance))


def test_problem_1(lesson):
    small, seconds, n = lesson.numbers(
        "fits # points in # seconds. (a) Estimate the time and the memory for # points"
    )
    work = (n / small) ** 3
    lesson.says(
        "With # times as many points, the fit needs # times as many operations, so it takes # minutes",
        n / small,
        work,
        work * seconds / 60,
    )
    lesson.says("The two matrices take # GB", 16 * n**2 / 1e9)
    lesson.says("2 GB gives $n = #$", np.sqrt(2e9 / 16))
    lesson.says("(3m^2)$, which is #.", n**3 / 3 / (n * 200**2))


def test_problem_2(lesson):
    k1, k2, *y, noise = lesson.numbers(
        r"= #$ and $#$, and the targets # and #. The noise variance is $\sigma^2 = #$"
    )
    to_z = [1, k1, k2, 0.5, 0]  # point 0 is z, 1 and 2 are the data, and 3 and 4 the queries
    kernel = Custom(lambda a, b: 1 if a == b else to_z[int(a)] * to_z[int(b)])
    gp = SparseGaussianProcess(kernel, noise**0.5, inducing=[0]).fit([1, 2], y)
    lesson.says(
        r"0.5^2 = #$ and $\mathbf K_{mn}\mathbf y = #$",
        noise + k1**2 + k2**2,
        np.dot([k1, k2], y),
        exactly=True,
    )
    for query, where in [(0, "At $z$"), (3, "At the query"), (4, "Far away")]:
        mean, std = gp.predict([query], return_std=True)
        lesson.says(where + " the mean is # and the variance #", mean, std**2, exactly=True)


def test_problem_3(lesson):
    deviation, m = lesson.numbers("A standard deviation of # therefore needs # features")
    Phi = RandomFourier(int(m))(20.0 * np.arange(60))
    assert (Phi @ Phi.T)[np.triu_indices(60, 1)].std() == pytest.approx(deviation, rel=0.25)
