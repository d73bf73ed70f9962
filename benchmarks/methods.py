"""The methods beside scikit-learn and statsmodels, and how they grow. One BLAS thread, simulated data."""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk
from statsmodels.nonparametric.kernel_regression import KernelReg
from threadpoolctl import threadpool_limits

import lecturelib as ll
from lecturelib.datasets import wave
from lecturelib.kernels import SquaredExponential

Work = Callable[[], Any]


def seconds(work: Work, patience: float = 1.0) -> float:
    """The best of as many runs as fit in `patience` seconds."""
    times: list[float] = []
    while not times or sum(times) < patience:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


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
    row("GP fit and predict with deviations, 1,000 points and queries", *map(seconds, both))
    theirs.set_params(kernel=1 * sk.RBF() + sk.WhiteKernel(0.01), alpha=0).fit(X, y)
    both = [
        lambda: ours.log_marginal_likelihood(return_gradient=True),
        lambda: theirs.log_marginal_likelihood(theirs.kernel_.theta, eval_gradient=True),
    ]
    row("GP likelihood with its gradient, 1,000 points", *map(seconds, both))
    row("The same, peak memory", *map(megabytes, both), unit="MB")


def local_regression() -> None:
    queries = np.linspace(-5, 5, 200)
    for n in (100, 10_000):
        x, y = wave(n)
        ours = seconds(lambda x=x, y=y: ll.LocalRegression(0.3).fit(x, y).predict(queries))
        theirs = seconds(lambda x=x, y=y: KernelReg(y, x, "c", "ll", bw=[0.3]).fit(queries))
        row(f"Local linear regression, {n:,} points, 200 queries", ours, theirs)


def support_vectors() -> None:
    sliders = list(product([1e-6, 1e-4, 1e-2, 1], [0.1, 0.3, 1, 5], [0.01, 0.1, 0.5]))
    for n, settings in [
        (100, sliders),
        *product([1000, 3000], [[(1e-2, 1, 0.1)], [(1e-6, 1, 0.1)]]),
    ]:
        x, y = wave(n)
        ours, theirs = [], []
        for lam, width, epsilon in settings:
            model = ll.SupportVectorRegression(SquaredExponential(width), lam, epsilon, True)
            peer = svm.SVR(C=1 / (2 * n * lam), gamma=0.5 / width**2, epsilon=epsilon)
            ours.append(seconds(partial(model.fit, x, y), 0.05))
            theirs.append(seconds(partial(peer.fit, x[:, None], y), 0.05))
        which = f"slowest of {len(settings)} settings" if n == 100 else f"λ = {lam:g}"
        row(f"SVR, {n:,} points, {which}", max(ours), max(theirs))


def growth() -> None:
    """Fit, then predict at 200 queries. The exponents are measured between the last two sizes."""
    cubic, linear = (100, 1000, 2000), (1000, 10_000, 100_000)
    models = [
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
    print("\n| Method | Points | ms | MB | Measured powers of n | At most |\n" + "|---" * 6 + "|")
    for model, sizes, theory in models:
        times, peaks = [], []
        for n in sizes:
            x, y = wave(n)
            y = y > 0 if hasattr(model, "decision_function") or hasattr(model, "neighbors") else y
            times.append(1e3 * seconds(partial(fit_and_predict, model, x, y), 0.3))
            peaks.append(megabytes(partial(fit_and_predict, model, x, y)))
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


def fit_and_predict(model: Any, x: np.ndarray, y: np.ndarray) -> None:
    model.fit(x, y).predict(np.linspace(-5, 5, 200))


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    print("| Task | lecturelib | Peer | Ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        for part in (gaussian_process, local_regression, support_vectors, growth):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
