import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn import svm as libsvm

from lecturelib import KernelLogisticRegression, SupportVectorClassifier
from lecturelib.kernels import Linear


def test_the_logistic_pulls(lesson):
    lesson.says("The logistic pull is # at margin #,", 1 / (1 + np.exp(3)), 3)
    pulls = [float(lesson.draw("two_losses", margin=m).caption.split()[-1][:-1]) for m in (-1, -3)]
    lesson.says("from # at margin −1 to # at margin −3", *pulls)


@pytest.mark.parametrize("name", ["linear", "squared exponential"])
def test_a_larger_lam_lets_more_points_into_the_margin(lesson, name):
    lesson.says("A larger λ therefore allows *more* points inside the strip")
    drawn = [lesson.draw("figure_3", name=name, lam=lam) for lam in (0.001, 0.03, 0.3)]
    assert (np.diff([len(d.svm.support_) for d in drawn]) > 0).all()
    assert (np.diff([np.sum(d.margins < 0.9999) for d in drawn]) > 0).all()


def test_the_ends_of_figure_3(lesson):
    (large,) = lesson.numbers("at λ = #, $f$ never reaches ±1")
    drawn = lesson.draw("figure_3", lam=large)
    assert np.abs(drawn.margins).max() < 1 and len(drawn.svm.support_) == lesson.n
    (small,) = lesson.numbers("at λ = # it bends until no training point is misclassified")
    assert lesson.draw("figure_3", lam=small).margins.min() > 0
    ell, count = lesson.numbers(
        "At ℓ = # each point affects $f$ only very close to itself, so all # points are"
    )
    assert len(lesson.draw("figure_3", bandwidth=ell).svm.support_) == count


def test_a_margin_of_zero_is_not_counted_as_right(lesson):
    drawn = lesson.draw("figure_3", name="linear", data=([0, 1, -1], [0, 1, -1], [1, 1, -1]))
    assert drawn.margins[0] == 0 and "an error on 1 of the points" in drawn.caption


@pytest.mark.parametrize(("lam", "island"), [(0.003, False), (1e-4, True)])
def test_a_lone_point_wins_an_island_only_at_small_lam(lesson, lam, island):
    lesson.says("the boundary forms a small loop around this point only if λ is small")
    lone = [-0.5, 1.3]
    svm = lesson.draw(
        "figure_3", lam=lam, data=(*np.vstack([lesson.X, lone]).T, [*lesson.y, -1])
    ).svm
    assert lesson.n in svm.support_ and (svm.predict([lone])[0] == -1) == island


def test_alpha_is_c_times_the_label_times_the_pull(lesson):
    lesson.says(r"\hat\alpha_i = C\,y_i \times \text{pull}_i")
    X, y, C, svm = lesson.X, lesson.y, lesson.C, lesson.svm
    m = y * svm.decision_function(X)
    assert (
        np.allclose(svm.alpha_[m < 0.9999], C * y[m < 0.9999]) and not svm.alpha_[m > 1.0001].any()
    )
    logistic = KernelLogisticRegression(svm.kernel, svm.lam).fit(X, y)
    assert np.allclose(logistic.alpha_, C * y / (1 + np.exp(y * logistic.decision_function(X))))


def test_nu_lies_between_the_two_shares_and_reaches_one(lesson):
    lesson.says(r"The blue curve, $\nu$, stays between the curves of the two shares")
    drawn, nu = lesson.draw("three_names"), np.array([fit.nu_ for fit in lesson.fits])
    assert np.all(drawn.inside <= nu + 1e-9) and np.all(nu - 1e-9 <= drawn.support)
    lesson.says("pull is at least #.", *lesson.numbers("# of the points have a margin below 1"))
    lesson.says("pull is at most #.", *lesson.numbers("# of the points are support vectors"))
    (lam,) = lesson.numbers("When λ is about # or larger, every point pulls with full strength")
    below, at = (lesson.draw("figure_3", lam=value).svm.nu_ for value in (lam / 1.5, lam))
    assert below < 0.99 and at == pytest.approx(1)


def test_c_and_nu_give_the_same_boundary_in_libsvm(lesson):
    lesson.says(r"the same fit needs $C = 1/(2n\lambda)$")
    lesson.says(r"use this average pull as $\nu$, the $\nu$-SVM finds the same boundary")
    ours = lesson.draw("figure_3", lam=0.01, intercept=True).svm
    for peer in (libsvm.SVC(C=1 / (2 * lesson.n * 0.01)), libsvm.NuSVC(nu=ours.nu_)):
        peer.set_params(gamma=0.5, tol=1e-8).fit(lesson.X, lesson.y)
        assert np.allclose(
            peer.decision_function(lesson.X), ours.decision_function(lesson.X), atol=1e-3
        )


def test_the_penguins(lesson):
    lesson.says("We have # birds", len(lesson.birds))
    lesson.says(
        "With # held-out birds, one more mistake lowers the share of correct answers by # percentage",
        lesson.test.sum(),
        100 / lesson.test.sum(),
    )
    lesson.says("classifies every training bird correctly, but on the held-out birds it does worse")
    overfitted = lesson.draw("penguins", "overfitted")
    assert overfitted.on_train == 1 and overfitted.on_test < 0.92 < lesson.draw("penguins").on_test
    lesson.says("species, Adélie, for almost every bird. A very large λ has the same result")
    commoner = np.mean(lesson.species[lesson.test] == "Adelie")
    assert lesson.draw("penguins", lam=0.1).on_test == commoner
    assert lesson.draw("penguins", "not standardised").on_test == pytest.approx(commoner, abs=0.02)


def test_derivation_of_the_dual(lesson):
    """A general optimiser's maximum of the dual is the primal's minimum, and meets the KKT conditions."""
    lesson.says(r"\sum_i a_i - \tfrac12\sum_{i,j}a_ia_j\,y_iy_j\,\kappa(\mathbf x_i, \mathbf x_j)")
    lesson.says(r"a_i\,(1 - \xi_i - m_i) = 0, \qquad (C - a_i)\,\xi_i = 0")
    drawn, y, C = lesson.draw("figure_3", intercept=True), lesson.y, lesson.C
    Q, xi = np.outer(y, y) * lesson.K, np.maximum(0, 1 - drawn.margins)
    dual = minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.zeros(lesson.n),
        jac=True,
        bounds=[(0, C)] * lesson.n,
        constraints={"type": "eq", "fun": lambda a: a @ y},
        options={"maxiter": 500, "ftol": 1e-12},
    )
    alpha, a = drawn.svm.alpha_, dual.x
    assert -dual.fun == pytest.approx(alpha @ lesson.K @ alpha / 2 + C * xi.sum())
    assert np.allclose([a * y - alpha, a * (1 - xi - drawn.margins), (C - a) * xi], 0, atol=1e-3)


def test_problem_1(lesson):
    x = np.array(lesson.numbers("class −1 at $x = #$, and one of class +1 at $x = #$"))
    for lam, sentence, end in [
        (
            0.1,
            r"corner, so $\theta = #$. The margins are # and #, and $C = #$",
            r"has $\hat\alpha_2 = #$",
        ),
        (
            0.4,
            r"zero at $\theta = #$. The margins are # and #, and $C = #$",
            r"with $\hat\alpha_2 = #$",
        ),
    ]:
        svm = SupportVectorClassifier(Linear(), lam).fit(x, [-1, 1])
        lesson.says(
            sentence, svm.alpha_ @ x, *(svm.decision_function(x) * [-1, 1]), svm.C_, exactly=True
        )
        lesson.says(end, svm.alpha_[1], exactly=True)
        assert svm.alpha_[0] == 0


def test_problem_2(lesson):
    *theta, b = lesson.numbers(r"$\boldsymbol\theta = (#, #)$ and $b = #$")
    f, unit = np.sum(theta) + b, theta / np.linalg.norm(theta)
    lesson.says("$f = #$, so its margin is # and its hinge loss is #.", f, -f, 1 + f, exactly=True)
    (width,) = lesson.numbers(r"so $t = 2/\|\boldsymbol\theta\| = #$")
    (distance,) = lesson.numbers("= #$ from the boundary")
    assert width * unit @ theta == pytest.approx(2) and (
        1 - distance * unit
    ) @ theta + b == pytest.approx(0)


def test_problem_3(lesson):
    n, support = lesson.numbers("An SVM on # points has # support vectors")
    lesson.says("at most #, which is # of the points", support, support / n, exactly=True)
    svm, X, y = lesson.svm, lesson.X, lesson.y
    for i in np.flatnonzero(svm.alpha_ == 0):
        without = SupportVectorClassifier(svm.kernel, svm.lam * len(y) / (len(y) - 1))
        without.fit(np.delete(X, i, axis=0), np.delete(y, i))
        assert np.allclose(without.decision_function(X), svm.decision_function(X), atol=1e-5)


def test_the_caption_gives_no_largest_weight_when_no_margin_is_above_1(lesson):
    logistic = KernelLogisticRegression(lesson.kernel, 0.1).fit(lesson.X, lesson.y)
    assert (lesson.y * (lesson.K @ logistic.alpha_)).max() < 1
    assert "logistic loss, no margin is above 1." in lesson.draw("sparse_or_not", lam=0.1).caption
    start = lesson.draw("sparse_or_not").caption
    assert "hinge loss, the largest |α|/C for margins above 1 is 0.00." in start
    assert "logistic loss, the largest |α|/C for margins above 1 is 0.26." in start
