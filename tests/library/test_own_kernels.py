"""A subclass of Kernel gets no trust that it has not earned."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from zoo import MODELS, outputs, problem

import lecturelib as ll
from lecturelib.kernels import Custom, Kernel, Linear, SquaredExponential

ON_KERNELS = [Model for Model in MODELS if hasattr(Model(), "kernel")]


class Tanh(Kernel):
    def matrix(self, X, Z):
        return np.tanh(X @ Z.T - 1)


class TanhFromBuiltIn(SquaredExponential):
    matrix = Tanh.matrix


class Cauchy(Kernel):
    def matrix(self, X, Z):
        return 1 / (1 + np.sum((X[:, None] - Z) ** 2, axis=2))


@pytest.mark.parametrize("kernel", [Tanh(), TanhFromBuiltIn(), Tanh() + Linear(1e-9)], ids=repr)
def test_an_invalid_subclass_is_tested_as_custom_is(kernel):
    x, y = [0, 0.5, 2], [1, 2, 3]
    with pytest.warns(ll.NumericalWarning, match="not positive semidefinite on these"):
        gp = ll.GaussianProcess(kernel, noise_std=3).fit(x, y)
    with pytest.warns(ll.NumericalWarning, match="variance came out negative"):
        gp.predict(x, return_std=True)
    with pytest.raises(ValueError, match="needs a valid kernel"):
        gp.sample(x)
    with pytest.raises(ValueError, match="not positive semidefinite on these"):
        ll.SupportVectorRegression(kernel).fit(np.linspace(0, 2, 300), np.arange(300))
    with pytest.raises(ValueError, match=r"no gradients.*grid_search"):
        ll.GaussianProcess(kernel, optimize=True).fit(x, y)


@pytest.mark.parametrize("Model", ON_KERNELS)
def test_a_matrix_is_all_that_a_subclass_needs(Model):
    X, y, Q = problem(model=Model)
    same = Custom(lambda x, z: 1 / (1 + np.sum((x - z) ** 2)))
    ours, theirs = (outputs(Model(kernel).fit(X, y), Q) for kernel in (Cauchy(), same))
    assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("wrong", [lambda X, Z: X @ Z.T * np.nan, lambda X, Z: X * 2])
def test_a_matrix_of_the_wrong_shape_or_with_nan_is_refused(wrong):
    class Mine(Kernel):
        def matrix(self, X, Z):
            return wrong(X, Z)

    with pytest.raises(ValueError, match=r"Mine.matrix must give"):
        ll.KernelNeighborsClassifier(Mine()).fit([0, 1, 2], list("aba")).predict([1, 2])


def test_a_subclass_with_its_own_gradient_can_be_optimised():
    @dataclass(frozen=True)
    class Dot(Kernel):
        variance: float = 1.0
        matrix, gradient, typical = Linear.matrix, Linear.gradient, Linear.typical

    X, y, _ = problem()
    ours, theirs = (ll.GaussianProcess(k, optimize=True).fit(X, y) for k in (Dot(), Linear()))
    assert ours.kernel_.variance == pytest.approx(theirs.kernel_.variance)
