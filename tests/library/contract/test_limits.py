"""Work that would run out of memory or never end is refused before it starts."""

import tracemalloc

import numpy as np
import pytest
from zoo import BAYESIAN, SMOOTHERS, problem

import lecturelib as ll
from lecturelib import features, kernels
from lecturelib.selection import grid_search, k_fold, leave_one_out

X, y, Q = problem()
wide, wide_y, _ = problem(n=100, inputs=20)
many, many_y, _ = problem(n=50_000, inputs=1)
long = ["ab" * 500_000, "ba" * 500_000]

TOO_MUCH = {
    "53,130 features": lambda: ll.BayesianLinearRegression(features.Polynomial(5)).fit(
        wide, wide_y
    ),
    "50,000 centres": lambda: ll.RBFNetwork(50_000).fit(many, many_y),
    "20,000 centres": lambda: ll.RBFNetwork(20_000).fit(many, many_y),
    "50,000 points of X": lambda: kernels.check_kernel(kernels.Matern(), many),
    "50,000 × 50,000 points": lambda: kernels.Matern()(many),
    "queries and 50,000 points": lambda: ll.Ridge().fit(many, many_y).influence(many),
    r"weights\(X\)": lambda: ll.LocalRegression().fit(many, many_y).weights(many),
    "n_features=1,000,000,000": lambda: ll.Ridge(features.RandomFourier(10**9)).fit(X, y),
    "degree=20000": lambda: features.Polynomial(20_000)(many),
    "degree=5 on 20 inputs": lambda: ll.LocalRegression(degree=5).fit(wide, wide_y),
    "restarts is": lambda: ll.GaussianProcess(optimize=True, restarts=10**6).fit(X, y),
    "steps is": lambda: ll.RBFNetwork(learn="centres", steps=10**9, learning_rate=0.1).fit(X, y),
    "X compare 4,000,000,000,000": lambda: ll.KernelRidge(kernels.Levenshtein()).fit(long, [0, 1]),
    "X compare 1,000,000,000,000": lambda: kernels.Levenshtein().edits(long[:1], long[1:]),
    "folds=50,000": lambda: leave_one_out(ll.KernelNeighborsClassifier(), many, many_y > 0),
    "folds=5 on": lambda: k_fold(10**10),
    "grid has": lambda: grid_search(ll.RBFNetwork(), {"lam": many_y, "steps": many_y}, X, y),
}


@pytest.mark.parametrize("cause", TOO_MUCH)
def test_the_refusal_names_the_cause_and_the_limit(cause):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause + r".*the limit is \d.*\. [A-Z]"):
            TOO_MUCH[cause]()
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("Model", [Model for Model in BAYESIAN if hasattr(Model, "sample")])
def test_a_billion_samples(Model):
    for model in (Model(), Model().fit(X, y)):
        with pytest.raises(ValueError, match="n_samples=1,000,000,000"):
            model.sample(Q, n_samples=10**9)


@pytest.mark.parametrize("Model", SMOOTHERS)
def test_the_limit_on_memory_can_be_moved(Model, monkeypatch):
    model, queries = Model().fit(X, y), np.tile(Q, (200, 1))
    monkeypatch.setenv("LECTURELIB_MAX_GB", "0.001")
    with pytest.raises(ValueError, match=r"influence.*LECTURELIB_MAX_GB"):
        model.influence(queries)
    monkeypatch.setenv("LECTURELIB_MAX_GB", "0.002")
    assert model.influence(queries).shape == (1800, 40)


def test_large_requests_that_are_cheap_still_work():
    assert len(ll.Ridge(features.Polynomial(4)).fit(wide, wide_y).theta_) == 10_626
    assert len(ll.RBFNetwork(50_000).fit(many.round(), many_y).centres_) == 5
    assert len(ll.RBFNetwork(3, learn="bandwidth", steps=10**9).fit(X, y).path_) < 2000
    assert kernels.Levenshtein().edits(long[:1], ["ab"]) == 999_998
