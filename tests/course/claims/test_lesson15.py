import copy

import numpy as np
import pytest

from lecturelib import GaussianProcess, LeastSquares, LocalRegression


def test_two_pairs_are_identical(lesson):
    lesson.says("Ridge gives the same curve as the mean of Bayesian regression")
    lesson.says("Kernel ridge gives the same curve as the mean of the GP")
    curves = {name: s.best_model.predict(lesson.grid) for name, s in lesson.at_start.items()}
    assert np.allclose(curves["ridge"], curves["Bayesian regression"])
    assert np.allclose(curves["kernel ridge"], curves["Gaussian process"])


def test_only_svr_ignores_the_outlier(lesson):
    lesson.says(
        "SVR hardly moves, because its loss grows only in proportion to the error. "
        "The other methods square the error"
    )
    data = lesson.draw("side_by_side", "an outlier").data
    at = data.x[data.y != lesson.y]
    for name, search in lesson.at_start.items():
        model = search.best_model
        shift = (copy.copy(model).fit(data.x, data.y).predict(at) - model.predict(at)).item()
        assert abs(shift) < 0.1 if name == "SVR" else shift > 0.9


def test_cross_validation_is_fooled_by_a_line(lesson):
    search = lesson.draw("side_by_side", "a straight line").searches["least squares"]
    lesson.says("for least squares, CV picks degree #,", len(search.best_model.theta_) - 1)


def test_signs_and_sums_of_the_weights(lesson):
    def weights(method, at):
        return lesson.draw("who_counts", method=method).model.influence(at)

    lesson.says("The local average never has a negative weight")
    assert weights("local average", lesson.grid).min() >= 0
    lesson.says("The GP, the RBF network and the polynomials give negative weights")
    for name in ["least squares", "RBF network", "kernel ridge, GP"]:
        assert weights(name, [1.0]).min() < -0.03
    lesson.says("with polynomials, and for local regression, the weights always sum to 1")
    for name in ["least squares", "local average", "local line"]:
        assert np.allclose(weights(name, lesson.grid).sum(axis=1), 1)
    lesson.says("The GP's weights shrink, their sum falls towards 0")
    assert lesson.draw("who_counts", "GP, beyond the data").h.sum() < 0.2
    lesson.says(
        "too large for the panel. Large weights increase the noise in the prediction. "
        "A polynomial of high degree increases the noise far more"
    )
    assert 1 < weights("local line", [6.0]).max() < weights("least squares", [6.0]).max() / 10


@pytest.mark.parametrize("model", [LeastSquares(), LocalRegression(0.5)])
def test_the_leave_one_out_shortcut_holds_beyond_the_gp(lesson, model):
    lesson.says(
        "seven smoothers, one fit to all the points gives the leave-one-out residual of every point"
    )
    x, y = lesson.x, lesson.y
    H = model.fit(x, y).influence(x)
    refits = [model.fit(np.delete(x, i), np.delete(y, i)).predict(x)[i] for i in range(30)]
    assert np.allclose((y - H @ y) / (1 - H.diagonal()), y - refits)


def test_the_contest(lesson):
    errors = lesson.errors
    gps = {name: table.filter(like="GP") for name, table in errors.items()}
    lesson.says(
        "A GP is best, or nearly best, on # of the four",
        sum(gps[n].min() < 1.03 * errors[n].min() for n in errors),
    )
    lesson.says("On the food data, the GPs are worst")
    assert gps["food"].min() > errors["food"].drop(gps["food"].index).max()
    lesson.says("have less than a tenth of the linear model's error")
    assert errors["copper"].iloc[2:].max() < errors["copper"].iloc[0] / 10


def test_one_rich_household_undoes_the_gp(lesson):
    undone = 0
    for seed in range(3):
        X, y, train, _ = lesson.split(lesson.tables["food"], seed)
        gp = lesson.entrants(X[train])["GP, one ℓ"][0].fit(X[train], y[train])
        squares = (y - gp.predict(X))[~train] ** 2
        rich, short = X[~train][squares.argmax(), 0] > 3, gp.kernel_.bandwidth < 1
        undone += rich and short and squares.max() > squares.sum() / 2
    lesson.says("In # of the splits it mistakes this noise for a pattern", undone)


def test_problems_1_and_2(lesson):
    x = lesson.numbers("least squares to three points, with the inputs #, # and #.")
    line = LeastSquares().fit(x, lesson.numbers("and the targets #, # and #. Find"))
    inside, outside = line.influence([0, 2])
    H = line.influence(x)
    for sentence, *values in [
        (r"each weight is #, and the variance $\sum_i h_i^2$ is #.", inside[0], inside @ inside),
        ("the weights are #, # and #, and the variance is #.", *outside, outside @ outside),
        ("$H_{ii}$ are #, # and #, which sum to #.", *H.diagonal(), H.trace()),
        ("so the residuals are #, # and #.", *(line.y_ - line.predict(x))),
        ("they become #, # and #.", *line.loo_residuals()),
    ]:
        lesson.says(sentence, *values, exactly=True)


def test_problem_3(lesson):
    (shift,), (share,) = (
        lesson.numbers("which adds # to each"),
        lesson.numbers("at the query sum to #."),
    )

    def change(model, x):
        return np.diff(
            [model.fit(x, np.full(len(x), level)).predict([0])[0] for level in (20, 20 + shift)]
        )

    lesson.says("so its prediction rises by #,", change(LocalRegression(), [1, 2]), exactly=True)
    gp = change(GaussianProcess(noise_std=np.sqrt(1 / share - 1)), [0])
    lesson.says("rises by only #, which is # degrees too little", gp, shift - gp, exactly=True)


def test_points_that_reach_both_edges_leave_nothing_beyond_them(lesson):
    x = np.linspace(-6, 6, 20)
    assert "among the points." in lesson.draw("side_by_side", data=(x, np.sin(x))).caption
    assert "beyond them." in lesson.draw("side_by_side").caption
