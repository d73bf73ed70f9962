"""What lesson 15 says of its figures, recomputed with the lesson's own data and searches."""

import copy
from types import SimpleNamespace

import numpy as np
import pytest
from lessons import ROOT, read

from lecturelib import LeastSquares, LocalRegression


@pytest.fixture(scope="module")
def lesson():
    """The lesson's definitions, without its figures and its contest."""
    names = {}
    for cell in read(ROOT / "notebooks" / "15_choosing_a_method.ipynb").cells:
        parts = ["import copy", "def tune", "smoothers = ", "def split", "def entrants"]
        if cell.cell_type == "code" and any(part in cell.source for part in parts):
            exec(cell.source.split("@live")[0].split("def contest")[0], names)
    return SimpleNamespace(**names)


def test_two_pairs_are_identical(lesson):
    curves = {name: s.best_model.predict(lesson.grid) for name, s in lesson.at_start.items()}
    assert np.allclose(curves["ridge"], curves["Bayesian regression"])
    assert np.allclose(curves["kernel ridge"], curves["Gaussian process"])


def test_only_svr_ignores_the_outlier(lesson):
    x, wild = lesson.x, np.where(np.arange(30) == 10, 2.5, lesson.y)
    for name, search in lesson.at_start.items():
        model = search.best_model
        shift = (copy.copy(model).fit(x, wild).predict(x) - model.predict(x))[10]
        assert abs(shift) < 0.1 if name == "SVR" else shift > 0.9


def test_cross_validation_picks_degree_6_for_a_line(lesson):
    search = lesson.tune(lesson.x, 0.3 * lesson.x + lesson.scatter)["least squares"]
    assert len(search.best_model.theta_) == 7


def test_signs_and_sums_of_the_weights(lesson):
    def weights(name, at):
        return lesson.smoothers[name](0.7, 9).fit(lesson.x, lesson.y).influence(at)

    assert weights("local average", lesson.grid).min() >= 0
    for name in ["least squares", "RBF network", "kernel ridge, GP"]:
        assert weights(name, [1.0]).min() < -0.03
    for name in ["least squares", "local average", "local line"]:
        assert np.allclose(weights(name, lesson.grid).sum(axis=1), 1)
    assert weights("kernel ridge, GP", [6.0]).sum() < 0.2
    assert 1 < weights("local line", [6.0]).max() < weights("least squares", [6.0]).max() / 10


@pytest.mark.parametrize("model", [LeastSquares(), LocalRegression(0.5)])
def test_the_leave_one_out_shortcut_holds_beyond_the_gp(lesson, model):
    x, y = lesson.x, lesson.y
    H = model.fit(x, y).influence(x)
    refits = [model.fit(np.delete(x, i), np.delete(y, i)).predict(x)[i] for i in range(30)]
    assert np.allclose((y - H @ y) / (1 - H.diagonal()), y - refits)


def test_one_rich_household_undoes_the_gp_in_two_splits(lesson):
    undone = 0
    for seed in range(3):
        X, y, train, _ = lesson.split(lesson.tables["food"], seed)
        gp = lesson.entrants(X[train])["GP, one ℓ"][0].fit(X[train], y[train])
        squares = (y - gp.predict(X))[~train] ** 2
        rich, short = X[~train][squares.argmax(), 0] > 3, gp.kernel_.bandwidth < 1
        undone += rich and short and squares.max() > squares.sum() / 2
    assert undone == 2
