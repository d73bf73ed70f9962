"""The methods beside scikit-learn and statsmodels, and how they grow. One BLAS thread."""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from timeit import timeit
from types import ModuleType
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk
from statsmodels.nonparametric.kernel_regression import KernelReg
from threadpoolctl import threadpool_limits

import lecturelib as ll
from lecturelib.datasets import load, wave
from lecturelib.kernels import Linear, SquaredExponential

Work = Callable[[], Any]


def seconds(*works: Work, patience: float = 1.0) -> list[float]:
    """Each work's best processor time, taking turns for `patience` seconds each, and at least twice."""
    rounds: list[list[float]] = []
    while len(rounds) < 2 or np.sum(rounds) < patience * len(works):
        rounds.append([timeit(work, timer=time.process_time, number=1) for work in works])
    return np.min(rounds, axis=0).tolist()


def megabytes(work: Work) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(task: str, ours: float, theirs: float, unit: str = "ms") -> None:
    factor = 1e3 if unit == "ms" else 1
    print(
        f"| {task} | {factor * ours:,.1f} {unit} | {factor * theirs:,.1f} {unit} | {theirs / ours:.2f} |",
        flush=True,
    )


def gaussian_process() -> None:
    x, y = wave(1000)
    X, queries = x[:, None], np.linspace(-5, 5, 1000)[:, None]
    ours, theirs = (
        ll.GaussianProcess(),
        GaussianProcessRegressor(1 * sk.RBF(), alpha=0.01, optimizer=None),
    )
    both = [lambda gp=gp: gp.fit(X, y).predict(queries, return_std=True) for gp in (ours, theirs)]
    row("GP fit and predict with deviations, 1,000 points and queries", *seconds(*both))
    theirs.set_params(kernel=1 * sk.RBF() + sk.WhiteKernel(0.01), alpha=0).fit(X, y)
    both = [
        lambda: ours.log_marginal_likelihood(return_gradient=True),
        lambda: theirs.log_marginal_likelihood(theirs.kernel_.theta, eval_gradient=True),
    ]
    row("GP likelihood with its gradient, 1,000 points", *seconds(*both))
    row("The same, peak memory", *map(megabytes, both), unit="MB")
    pair = ll.GaussianProcessClassifier(), GaussianProcessClassifier(1 * sk.RBF(), optimizer=None)
    both = [lambda gp=gp: gp.fit(X, y > 0).predict_proba(queries) for gp in pair]
    row("GP classifier's fit and probabilities, 1,000 points and queries", *seconds(*both))


def local_regression() -> None:
    queries = np.linspace(-5, 5, 200)
    for n in (100, 10_000):
        x, y = wave(n)
        ours, theirs = seconds(
            lambda x=x, y=y: ll.LocalRegression(0.3).fit(x, y).predict(queries),
            lambda x=x, y=y: KernelReg(y, x, "c", "ll", bw=[0.3]).fit(queries),
        )
        row(f"Local linear regression, {n:,} points, 200 queries", ours, theirs)


def cliffs() -> None:
    """Cases that are unlike the usual ones, and must not be much slower."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3000, 2)), rng.random(3000) < 0.05
    pair = ll.SupportVectorClassifier(Linear(), 1e-3, True), svm.SVC(kernel="linear", C=1 / 6)
    times = seconds(*(partial(model.fit, X, y) for model in pair), patience=0.3)
    support = " and ".join(str(len(model.support_)) for model in pair)
    row(f"Linear SVC, 3,000 random labels; {support} support vectors", *times)

    x = np.arange(20_000.0)
    gapped = x + 5 * (x >= 10_000)
    cases = {
        "in order": (x, x),
        "shuffled": (x, rng.permutation(x)),
        "with a gap": (gapped, gapped),
    }
    works = [
        lambda x=x, queries=queries: ll.LocalRegression(5).fit(x, np.sin(x / 20)).predict(queries)
        for x, queries in cases.values()
    ]
    times = seconds(*works, patience=0.3)
    for case, ours in zip(list(cases)[1:], times[1:], strict=True):
        row(f"Local regression, 20,000 points and queries, {case}; peer: in order", ours, times[0])


def svm_seconds(
    X: np.ndarray,
    y: np.ndarray,
    lam: float,
    width: float,
    epsilon: float = 0.1,
    patience: float = 0.2,
) -> list[float]:
    """Our time and LIBSVM's for the same fit. Labels ask for a classifier."""
    kernel, same = SquaredExponential(width), {"C": 1 / (2 * len(y) * lam), "gamma": 0.5 / width**2}
    if y.dtype == bool:
        ours, peer = ll.SupportVectorClassifier(kernel, lam, True), svm.SVC(**same)
    else:
        ours = ll.SupportVectorRegression(kernel, lam, epsilon, True)
        peer = svm.SVR(epsilon=epsilon, **same)
    times = seconds(partial(ours.fit, X, y), partial(peer.fit, X, y), patience=patience)
    assert ours.duality_gap_ < 1e-6
    return times


def support_vectors() -> None:
    x, y = wave(100)
    sliders = product([1e-6, 1e-4, 1e-2, 1], [0.1, 0.3, 1, 5], [0.01, 0.1, 0.5])
    times = [svm_seconds(x[:, None], y, *setting, patience=0.02) for setting in sliders]
    row(f"SVR, 100 points, slowest of {len(times)} settings", *np.max(times, axis=0))

    tasks = {}
    for kind, n in product(["SVR", "SVC"], [1000, 3000]):
        x, y = wave(n)
        tasks[f"{kind}, one input, {n:,} points"] = x[:, None], y if kind == "SVR" else y > 0, 1
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (3000, 2))
    y = np.sin(2 * X[:, 0]) + 0.3 * X[:, 1] + 0.2 * rng.normal(size=3000)
    tasks["SVR, two inputs, 3,000 points"] = X, y, 1
    table = load("concrete").to_numpy(float)
    table = (table - table.mean(axis=0)) / table.std(axis=0)
    tasks["SVR, standardised concrete, ℓ = 2"] = table[:, :-1], table[:, -1], 2

    lams = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2]
    print("\n| Task |", *(f"λ = {lam:g} |" for lam in lams), "\n" + "|---" * 6 + "|")
    for task, (X, y, width) in tasks.items():
        times = [svm_seconds(X, y, lam, width) for lam in lams]
        cells = [f"{theirs / ours:.2f} ({1e3 * ours:.0f} ms) |" for ours, theirs in times]
        print(f"| {task} |", *cells, flush=True)


def growth_models(ll: ModuleType) -> list[tuple[Any, tuple[int, ...], str]]:
    """Each model of the library `ll`, three sizes for it, and its bounds on time and memory."""
    cubic, linear = (100, 1000, 2000), (1000, 10_000, 100_000)
    return [
        (ll.LeastSquares(ll.features.Polynomial(9)), linear, "n, n"),
        (ll.Ridge(ll.features.Polynomial(9)), linear, "n, n"),
        (ll.BayesianLinearRegression(ll.features.Polynomial(9)), linear, "n, n"),
        (ll.RBFNetwork(25), linear, "n, n"),
        (ll.LocalRegression(), linear, "n, n"),
        (ll.BayesianLocalRegression(), linear, "n, n"),
        (ll.KernelNeighborsClassifier(k=5), linear, "n log n, n"),
        (ll.SparseGaussianProcess(), (12_000, 120_000, 200_000), "n, n"),
        (ll.GaussianProcess(), cubic, "n³, n²"),
        (ll.KernelRidge(), cubic, "n³, n²"),
        (ll.SupportVectorRegression(), cubic, "n³, n²"),
        (ll.SupportVectorClassifier(), cubic, "n³, n²"),
        (ll.KernelLogisticRegression(), cubic, "n³, n²"),
    ]


def growth() -> None:
    """Fit, then predict at 200 queries. The exponents are measured between the last two sizes."""
    models = [*growth_models(ll), (ll.GaussianProcessClassifier(), (100, 1000, 2000), "n³, n²")]
    print("\n| Method | Points | ms | MB | Measured powers of n | At most |\n" + "|---" * 6 + "|")
    for model, sizes, theory in models:
        times, peaks = [], []
        for n in sizes:
            times.append(1e3 * seconds(fit_and_predict(model, n), patience=0.3)[0])
            peaks.append(megabytes(fit_and_predict(model, n)))
        powers = [np.log(v[2] / v[1]) / np.log(sizes[2] / sizes[1]) for v in (times, peaks)]
        cells = [
            " / ".join(f"{v:,.{int(v < 10)}f}" for v in values) for values in (sizes, times, peaks)
        ]
        print(
            f"| `{type(model).__name__}` |",
            " | ".join(cells),
            f"| {powers[0]:.1f}, {powers[1]:z.1f} | {theory} |",
            flush=True,
        )


def fit_and_predict(model: Any, n: int) -> Work:
    x, y = wave(n)
    y = y > 0 if hasattr(model, "decision_function") or hasattr(model, "neighbors") else y
    return lambda: model.fit(x, y).predict(np.linspace(-5, 5, 200))


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    print("| Task | lecturelib | Peer | Ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        for part in (gaussian_process, local_regression, cliffs, support_vectors, growth):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
