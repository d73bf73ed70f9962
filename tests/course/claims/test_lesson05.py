import numpy as np
import pytest

from lecturelib import BayesianLinearRegression
from lecturelib.kernels import Matern, SquaredExponential, check_kernel


def samples(lesson, **values):
    """The five curves of the figure of priors, as columns."""
    return np.transpose(
        [line.get_ydata() for line in lesson.draw("prior", **values).ax[0].lines[1:]]
    )


def test_quoted_correlations(lesson):
    lesson.says(
        "one bandwidth apart, the correlation is #.", lesson.draw("two_values", "one ℓ apart").rho
    )
    matrix = lesson.draw("more_values").ax[1].images[0].get_array()
    lesson.says("Neighbours have correlation #,", matrix[0, 1])


def test_the_precision_only_scales_the_curves(lesson):
    (precision,) = lesson.numbers("At λ = # every curve is half as tall")
    assert samples(lesson, precision=precision) == pytest.approx(samples(lesson) / 2, abs=1e-5)


def test_samples_bend_gradually_with_the_bandwidth(lesson):
    lesson.says("when you move a slider the curves bend gradually")
    for ell in (0.1, 0.5, 1.0, 4.9):
        assert (
            np.abs(samples(lesson, bandwidth=1.02 * ell) - samples(lesson, bandwidth=ell)).max()
            < 0.1
        )


def test_the_table_gives_the_kernels_of_the_menu(lesson):
    grid = lesson.grid
    gap, product = np.abs(grid[:, None] - grid), np.outer(grid, grid)
    for name, printed, formula in [
        ("exponential", r"\exp(-\lvert x - x'\rvert / \ell)", np.exp(-gap / 0.7)),
        (
            "periodic",
            r"-2\sin^2(\pi(x - x')/4)\,/\,\ell^2",
            np.exp(-2 * np.sin(np.pi * gap / 4) ** 2 / 0.7**2),
        ),
        ("linear", "$xx'/25$", product / 25),
        ("polynomial", r"\frac14(1 + xx'/10)^\text{degree}", (1 + product / 10) ** 3 / 4),
    ]:
        lesson.says(printed)
        assert np.allclose(lesson.draw("prior", name=name, bandwidth=0.7).kernel(grid), formula)


def test_each_kernel_draws_its_own_kind_of_function(lesson):
    periodic, lines, cubics = (
        samples(lesson, name=name) for name in ("periodic", "linear", "polynomial")
    )
    lesson.says("values a whole period apart are equal")
    assert np.allclose(periodic[80:], periodic[:-80], atol=1e-5)
    lesson.says("allows only lines through the origin")
    assert np.allclose(lines, np.outer(lesson.grid / 5, lines[-1]), atol=1e-5)
    lesson.says("gives polynomials of the chosen degree")
    quadratic_miss, cubic_miss = (np.polyfit(lesson.grid, cubics, d, full=True)[1] for d in (2, 3))
    assert cubic_miss.max() < 1e-8 < quadratic_miss.min()


def test_copper(lesson):
    lesson.says(
        "The coldest measurement lies # of these standard deviations below the mean",
        -lesson.expansion[0],
    )
    drawn = lesson.draw("prior_and_copper", "plausible")
    values = drawn.bandwidth, drawn.precision, drawn.precision**-0.5
    lesson.says("near # K and λ near #. The prior then has an sd of about #,", *values)


def test_derivation_of_the_symmetric_root(lesson):
    lesson.says(r"$\mathbf Q\boldsymbol\Lambda^{1/2}\mathbf Q^\top$ is the *symmetric* root")
    values, Q = np.linalg.eigh(lesson.K)
    assert np.allclose(np.cov(Q * np.sqrt(values) @ Q.T @ lesson.z), lesson.K, atol=0.01)


def test_problem_1(lesson):
    a, b, c = lesson.numbers("have variances # and #, and covariance #.")
    L = np.linalg.cholesky([[a, c], [c, b]])
    lesson.says(r"\sqrt{4 \cdot 1} = #$", c / np.sqrt(a * b), exactly=True)
    lesson.says("$(a, b, c) = (#, #, #)$", *L[np.tril_indices(2)], exactly=True)
    lesson.says(r"$\mathbf L\mathbf z = (#, #)$", *(L @ [1, -1]), exactly=True)
    (most,) = lesson.numbers("the covariance is at most #.")
    assert np.linalg.det([[a, most], [most, b]]) == pytest.approx(0)


def test_problem_2(lesson):
    lesson.says(r"\mathbb E[b^2] = 1 + 4xx'$")
    (zero,) = lesson.numbers("is zero at $x = #$")
    prior = BayesianLinearRegression(lambda X: np.column_stack([X**0, 2 * X]))
    x = np.array([1, zero, -1])
    assert np.cov(prior.sample(x, 200_000, 0)) == pytest.approx(1 + 4 * np.outer(x, x), abs=0.05)
    assert check_kernel(lambda a, b: 1 + 4 * a * b, x).gram[0, 1] == 0


def test_problem_3(lesson):
    lesson.says(r"the step has variance $h^2/\ell^2$")
    lesson.says(r"the step has variance $2h/\ell$")
    h, ell, step = 1e-3, 0.7, np.array([-1, 1])
    for kernel, variance in [
        (SquaredExponential(ell), h**2 / ell**2),
        (Matern(ell, nu=0.5), 2 * h / ell),
    ]:
        assert step @ kernel([0, h]) @ step == pytest.approx(variance, rel=1e-3)
