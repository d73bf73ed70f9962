import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.nonparametric.kernel_regression import KernelReg
from zoo import problem

from lecturelib import BayesianLocalRegression, LocalRegression, NumericalWarning
from lecturelib.features import Polynomial
from lecturelib.models import local
from lecturelib.solvers.windows import IN_CACHE, Windows

X, y, Q = problem()


def slide_formula(query, bandwidth, degree, penalty, centred):
    """The mean and x̃ᵀ(X̃ᵀWX̃ + penalty)⁻¹x̃, with W built in full."""
    W = np.diag(np.exp(-np.sum((X - query) ** 2, axis=1) / (2 * bandwidth**2)))
    A, a = Polynomial(degree)(X - centred * query), Polynomial(degree)([query - centred * query])[0]
    inverse = np.linalg.inv(A.T @ W @ A + np.diag(penalty))
    return a @ inverse @ A.T @ W @ y, a @ inverse @ a


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(("degree", "kind"), [(0, "lc"), (1, "ll")])
def test_agrees_with_statsmodels(degree, kind):
    theirs = KernelReg(y, X, "cc", kind, bw=[0.6, 0.6]).fit(Q)[0]
    assert_allclose(LocalRegression(0.6, degree).fit(X, y).predict(Q), theirs)


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("ridge", [0, 0.3])
def test_local_ridge_is_the_slides_formula(centred, ridge):
    penalty = ridge * np.array([not centred, 1, 1, 1, 1, 1])
    expected = [slide_formula(q, 0.7, 2, penalty, centred)[0] for q in Q]
    assert_allclose(LocalRegression(0.7, 2, ridge, centred).fit(X, y).predict(Q), expected)


@pytest.mark.parametrize("centred", [False, True])
def test_the_bayesian_form(centred):
    mean, spread = np.transpose([slide_formula(q, 0.7, 1, [0.09 * 2] * 3, centred) for q in Q])
    model = BayesianLocalRegression(0.7, 0.3, 2.0, centred).fit(X, y)
    assert_allclose(model.predict(Q, return_std=True), [mean, 0.3 * np.sqrt(spread)])


def test_vanishing_weights():
    x, y = [0, 0.1, 0.2, 0.3], [1, 3, 2, 5]
    assert_allclose(
        LocalRegression().fit(x, y).predict([0.15, 40]), [2.748750, 1138.784], rtol=1e-6
    )
    assert LocalRegression().fit(x, y).predict([1e6]) == pytest.approx(5)
    assert LocalRegression(ridge=0.1).fit(x, y).predict([1e6]) == pytest.approx(5)
    assert LocalRegression().fit([2, 2, 2], [1, 2, 6]).predict([3]) == pytest.approx(3)
    assert_allclose(
        BayesianLocalRegression(prior_precision=4).fit(x, y).predict([1e3], True), [[0], [0.5]]
    )
    with pytest.warns(NumericalWarning, match="falls to 0"):
        LocalRegression(ridge=0.1, centred=False).fit(x, y).predict([40])
    for bandwidth, value in [(0.05, 11.8), (1, 11.630551)]:
        assert LocalRegression(bandwidth).fit([0, 1, 2, 3], [10, 11, 13, 12]).predict(
            [1.4]
        ) == pytest.approx(value)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_steep_weights_agree_with_exact_arithmetic(degree):
    x, y, queries = [0, 0.9, 2.1, 3, 4.2, 5], [1, 3, 2, 5, 4, 7], [0.3, 1.4, 2.7, 5.5]
    exact = []
    with mpmath.workdps(200):
        for q in queries:
            A = mpmath.matrix([[(mpmath.mpf(v) - q) ** k for k in range(degree + 1)] for v in x])
            W = mpmath.diag([mpmath.exp(-((mpmath.mpf(v) - q) ** 2) / (2 * 0.45**2)) for v in x])
            exact.append(float(mpmath.lu_solve(A.T * W * A, A.T * W * mpmath.matrix(y))[0]))
    assert_allclose(LocalRegression(0.45, degree).fit(x, y).predict(queries), exact, rtol=1e-7)


@pytest.mark.filterwarnings("ignore:Too few points")
@pytest.mark.parametrize("seed", range(12))
def test_steep_weights_with_a_ridge_and_a_high_level_agree_with_exact_arithmetic(seed):
    rng = np.random.default_rng(seed)
    x, y, query = rng.uniform(0, 6, 9), 1e4 + rng.normal(size=9), rng.uniform(-1, 7)
    degree, ridge = 1 + seed % 3, [0, 1e-12, 1e-6, 1][seed % 4]
    with mpmath.workdps(200):
        A = mpmath.matrix([[(mpmath.mpf(v) - query) ** k for k in range(degree + 1)] for v in x])
        W = mpmath.diag([mpmath.exp(-((mpmath.mpf(v) - query) ** 2) / (2 * 0.3**2)) for v in x])
        H = (A.T * W * A + mpmath.diag([0] + [ridge] * degree)) ** -1 * A.T * W
        exact, shares = float((H * mpmath.matrix(y))[0]), np.array(H.tolist()[0], float)
    model = LocalRegression(0.3, degree, ridge).fit(x, y)
    assert model.predict([query]) == pytest.approx(exact, abs=1e-6)
    assert_allclose(model.influence([query])[0], shares, rtol=0, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Too few points")
@pytest.mark.parametrize("degree", [2, 3])
def test_the_influences_give_the_prediction_and_sum_to_one_under_steep_weights(degree):
    x, y, queries = [0, 1, 2.5, 4, 4.2, 7], [1, -2, 3, 0.5, 1, 4], np.linspace(-1, 8, 19)
    model = LocalRegression(0.3, degree).fit(x, y)
    assert_allclose(model.influence(queries) @ y, model.predict(queries), rtol=0, atol=1e-9)
    assert_allclose(model.influence(queries).sum(axis=1), 1)


@pytest.mark.parametrize("degree", [1, 2])
def test_two_inputs_that_lie_on_a_line_act_as_one(degree):
    x, q, direction = X[:, :1], Q[:, :1], np.array([0.6, 0.8])
    one = LocalRegression(0.7, degree).fit(x, y).predict(q)
    assert_allclose(LocalRegression(0.7, degree).fit(x * direction, y).predict(q * direction), one)


@pytest.mark.parametrize("order", ["sorted", "shuffled", "two clumps"])
def test_chunks_take_every_query_once_and_stay_small_in_any_order(order):
    x, rng = np.linspace(0, 100, 20_000)[:, None], np.random.default_rng(0)
    queries = {
        "sorted": np.linspace(-5, 105, 500),
        "shuffled": rng.uniform(-5, 105, 500),
        "two clumps": np.repeat([1.0, 99.0], 250),
    }[order][:, None]
    windows = Windows(x, x[:, 0], 0.1, 1, "query", 0.0)
    parts = list(windows.chunks(queries))
    assert [i for part in parts for i in range(500)[part]] == list(range(500))
    assert (
        max(2 * windows.around(queries[part], queries[part]).r2.size for part in parts) <= IN_CACHE
    )
    assert len(parts) < 25


def test_the_local_curve_is_the_weighted_polynomial():
    x = X[:, 0]
    model = LocalRegression(0.5, 2).fit(x, y)
    coefficients = np.polyfit(x, y, 2, w=np.sqrt(model.weights([0.3])[0]))
    assert_allclose(model.local_curve(0.3, Q[:, 0]), np.polyval(coefficients, Q[:, 0]))


@pytest.mark.parametrize("inputs", [1, 2])
def test_min_weight_drops_exactly_the_light_points_and_does_less_work(inputs, monkeypatch):
    X, y, Q = problem(n=3000, inputs=inputs)
    widths, fit = [], local.WeightedLeastSquares
    monkeypatch.setattr(
        local,
        "WeightedLeastSquares",
        lambda A, *rest: widths.append(A[1].shape[1]) or fit(A, *rest),
    )
    model = LocalRegression(0.05, min_weight=1e-3).fit(X, y)
    predicted = model.predict(Q)
    assert max(widths) < len(y) / 5
    for q, w, value in zip(Q, model.weights(Q), predicted, strict=True):
        kept = w >= 1e-3 * w.max()
        assert LocalRegression(0.05).fit(X[kept], y[kept]).predict([q]) == pytest.approx(value)


def test_min_weight_is_relative_to_the_largest_weight_in_the_slides_form_too():
    def at_five(x, y, **more):
        return LocalRegression(ridge=0.1, centred=False, **more).fit(x, y).predict([5])[0]

    assert at_five([0, 1, 2], [1, 2, 3], min_weight=0.1) == pytest.approx(at_five([2], [3]))


@pytest.mark.parametrize("gap", [0, 3])
@pytest.mark.parametrize(("degree", "ridge"), [(0, 0), (1, 0), (3, 0), (1, 0.5)])
def test_with_many_points_the_short_cuts_change_nothing(degree, ridge, gap):
    X, y, _ = problem(n=1500, inputs=1)
    x = X[:, 0] + gap * (X[:, 0] > 0)
    model = LocalRegression(0.1, degree, ridge).fit(x, y)
    for query in [-2.4, -2, -0.7, 0.3, 1.9]:
        root_w = np.exp(-((x - query) ** 2) / 0.04)
        A = root_w[:, None] * np.vander(x - query, degree + 1, increasing=True)
        A = np.vstack([A, np.sqrt(ridge) * np.eye(degree + 1)[1:]])
        weights = np.linalg.pinv(A)[0, : len(x)] * root_w
        assert_allclose(model.influence([query])[0], weights, atol=1e-8 * np.abs(weights).max())
        assert model.predict([query]) == pytest.approx(weights @ y, rel=1e-7)
    without_first = LocalRegression(0.1, degree, ridge).fit(x[1:], y[1:]).predict(x[:1])
    assert model.loo_residuals()[0] == pytest.approx(y[0] - without_first[0])


def test_the_bayesian_form_on_many_points():
    X, y, Q = problem(n=400)
    A, w = np.c_[np.ones(400), X - Q[0]], np.exp(-np.sum((X - Q[0]) ** 2, axis=1) / 2)
    inverse = np.linalg.inv(A.T * w @ A + 0.01 * np.eye(3))
    expected = inverse[0] @ A.T @ (w * y), 0.1 * np.sqrt(inverse[0, 0])
    assert_allclose(np.ravel(BayesianLocalRegression().fit(X, y).predict(Q[:1], True)), expected)


def test_repeating_every_point_changes_nothing_even_under_steep_weights():
    x, y, queries = [0, 0.9, 2.1, 3, 4.2, 5], [1, 3, 2, 5, 4, 7], [0.3, 1.4, 2.7, 5.5]
    once = LocalRegression(0.3, 2).fit(x, y).predict(queries)
    assert_allclose(LocalRegression(0.3, 2).fit(x * 64, y * 64).predict(queries), once, rtol=1e-5)


@pytest.mark.parametrize("inputs", [1, 2])
def test_leaving_out_a_lone_point_reaches_to_the_others(inputs):
    X = np.outer([0, 0.1, 0.2, 5, 9.8, 9.95], np.ones(inputs))
    model = LocalRegression(0.2, degree=0, min_weight=0.1)
    assert model.fit(X, [1, 2, 3, 10, 5, 6]).loo_residuals()[3] == pytest.approx(10 - 4)


@pytest.mark.parametrize("gap", [0, 6, 1e6])
def test_a_gap_or_shuffled_queries_do_not_widen_the_windows(gap):
    x = np.arange(20_000.0)[:, None]
    x[10_000:] += gap
    queries = np.random.default_rng(0).permutation(x)[:500]
    assert Windows(x, x[:, 0], 5, 1, "anywhere", 0.0).around(queries, queries).r2.shape[1] < 100


@pytest.mark.filterwarnings("ignore:Too few points")
@pytest.mark.parametrize("seed", range(6))
def test_windows_keep_the_far_points_that_a_lone_point_or_a_clump_needs(seed):
    rng, degree = np.random.default_rng(seed), 1 + seed % 2
    x = np.r_[rng.uniform(0, 50, 1100), 60, 70 + 1e-7 * rng.random(5), 80, 81.5, [92] * 9, 101]
    y, queries = np.sin(x) + rng.normal(size=len(x)), np.r_[rng.uniform(48, 104, 30), x[-20:]]
    windowed = LocalRegression(1, degree).fit(x, y)
    whole = LocalRegression(1, degree).fit(np.c_[x, 0 * x], y)  # two inputs have no windows
    assert_allclose(windowed.predict(queries), whole.predict(np.c_[queries, 0 * queries]), 1e-6)
    assert_allclose(windowed.loo_residuals()[-20:], whole.loo_residuals()[-20:], 1e-6, 1e-9)


@pytest.mark.parametrize("unit", [1e-140, 1e-30, 1e30, 1e140])
def test_a_high_degree_gives_the_same_answer_in_any_unit(unit):
    x, queries = 3 * X[:, 0], 3 * Q[:, 0]
    expected = [np.polyfit(x - q, y, 5, w=np.exp(-((x - q) ** 2) / 5.76))[-1] for q in queries]
    assert_allclose(
        LocalRegression(1.2 * unit, 5).fit(x * unit, y).predict(queries * unit), expected
    )
