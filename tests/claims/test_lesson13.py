"""What the prose of lesson 13 states and no cell prints."""

import numpy as np
import pytest

from lecturelib import KernelLogisticRegression, SupportVectorClassifier, datasets
from lecturelib.kernels import Linear, SquaredExponential

rng = np.random.default_rng(1)
X = rng.uniform(-2.6, 2.6, size=(60, 2)) * [1.0, 0.8]
Y = np.where(X[:, 1] - np.sin(1.4 * X[:, 0]) + 0.35 * rng.normal(size=60) > 0, 1, -1)
KERNEL = SquaredExponential(1.0)


def fit(lam, kernel=KERNEL):
    return SupportVectorClassifier(kernel, lam).fit(X, Y)


def margins(model):
    return Y * model.decision_function(X)


@pytest.mark.parametrize("kernel", [Linear(), KERNEL])
def test_a_larger_lam_lets_more_points_into_the_margin(kernel):
    fits = [fit(lam, kernel) for lam in (0.001, 0.03, 0.3)]
    assert (np.diff([len(svm.support_) for svm in fits]) > 0).all()
    assert (np.diff([np.sum(margins(svm) < 0.9999) for svm in fits]) > 0).all()


def test_the_ends_of_figure_3():
    assert np.abs(margins(fit(1))).max() < 1 and len(fit(1).support_) == 60
    assert margins(fit(1e-4)).min() > 0
    assert len(fit(0.003, SquaredExponential(0.2)).support_) == 60


@pytest.mark.parametrize(("lam", "island"), [(0.003, False), (1e-4, True)])
def test_a_lone_point_wins_an_island_only_at_small_lam(lam, island):
    lone = [-0.5, 1.3]
    svm = SupportVectorClassifier(KERNEL, lam).fit([*X, lone], [*Y, -1])
    assert 60 in svm.support_
    assert (svm.predict([lone])[0] == -1) == island


def test_alpha_is_c_times_the_label_times_the_pull():
    svm, logistic = fit(0.003), KernelLogisticRegression(KERNEL, 0.003).fit(X, Y)
    C, m = 1 / (2 * 60 * 0.003), margins(svm)
    assert np.allclose(svm.alpha_[m < 0.9999], C * Y[m < 0.9999])
    assert not svm.alpha_[m > 1.0001].any()
    assert np.allclose(logistic.alpha_, C * Y / (1 + np.exp(margins(logistic))))


def test_nu_lies_between_the_two_shares_and_reaches_one():
    for svm in map(fit, np.logspace(-4, 0, 9)):
        assert np.mean(margins(svm) < 0.9999) - 1e-9 <= svm.nu_ <= len(svm.support_) / 60 + 1e-9
    assert fit(0.1).nu_ < 0.99 and fit(0.15).nu_ == pytest.approx(1)


def test_c_and_nu_give_the_same_boundary_in_libsvm():
    libsvm = pytest.importorskip("sklearn.svm")
    ours = SupportVectorClassifier(KERNEL, 0.01, intercept=True).fit(X, Y)
    f = ours.decision_function(X)
    by_c = libsvm.SVC(C=1 / (2 * 60 * 0.01), gamma=0.5, tol=1e-8).fit(X, Y)
    by_nu = libsvm.NuSVC(nu=ours.nu_, gamma=0.5, tol=1e-8).fit(X, Y)
    assert np.allclose(by_c.decision_function(X), f, atol=1e-3)
    assert np.allclose(by_nu.decision_function(X), f, atol=1e-3)


def test_the_penguin_presets():
    birds = datasets.load("penguins").query("species != 'Gentoo'")
    size, species = (
        birds[["bill_length_mm", "body_mass_g"]].to_numpy(float),
        birds.species.to_numpy(str),
    )
    test = np.arange(len(birds)) % 3 == 0
    sd = size[~test].std(axis=0)

    def scores(lam, bandwidth):
        svm = SupportVectorClassifier(SquaredExponential(bandwidth), lam, intercept=True)
        svm.fit(size[~test], species[~test])
        return [svm.score(size[rows], species[rows]) for rows in (~test, test)]

    assert len(birds) == 219
    on_train, on_test = scores(1e-4, 0.1 * sd)
    assert on_train == 1 and on_test < 0.92
    assert scores(0.1, 4 * sd)[1] == np.mean(species[test] == "Adelie")
    assert scores(1e-4, sd[1])[1] == pytest.approx(np.mean(species[test] == "Adelie"), abs=0.02)
