from math import factorial

import numpy as np
import pytest

from lecturelib.kernels import KernelCheck, SquaredExponential, check_kernel


@pytest.mark.parametrize(
    ("sentence", "c", "positive", "negative"),
    [
        ("four non-zero eigenvalues: one for each of the features", 1, 4, 0),
        ("At $c = 0$ only the feature $x^3$ is left, so only one eigenvalue is not zero", 0, 1, 0),
        ("For a negative $c$, two of the four eigenvalues are negative", -0.1, 2, 2),
        ("For a negative $c$, two of the four eigenvalues are negative", -1, 2, 2),
    ],
)
def test_eigenvalues_of_the_cubic_kernel(lesson, sentence, c, positive, negative):
    lesson.says(sentence)
    values = lesson.draw("four_views", "cubic", c=c).values
    assert (np.sum(values > 1e-9), np.sum(values < -1e-9)) == (positive, negative)


def test_eigenvalues_fall_faster_for_smooth_and_wide_kernels(lesson):
    def fall(name, bandwidth=0.5):
        values = lesson.draw("four_views", name=name, bandwidth=bandwidth).values
        return values[9] / values[0]

    lesson.says("The eigenvalues of Matérn 1/2 fall slowly")
    lesson.says(
        "With a shorter bandwidth, the eigenvalues fall more slowly, "
        "both for the squared exponential and for the Matérn kernels"
    )
    names = list(lesson.gallery)[:4]
    assert (np.diff([fall(name) for name in names]) > 0).all()
    assert all(fall(name, 0.2) > fall(name) for name in names)


def test_sum_and_product_are_valid_and_the_difference_is_not(lesson):
    total, product, difference = (
        lesson.draw("combine", p) for p in (None, "a product", "a difference")
    )
    lesson.says(
        "Half of the entries in the linear kernel's matrix are negative (brown), but that kernel is valid"
    )
    assert total.K1.min() < 0 and KernelCheck.of(total.K1)
    assert (
        KernelCheck.of(total.K) and KernelCheck.of(product.K) and not KernelCheck.of(difference.K)
    )
    lesson.says(r"even has $\kappa(0, 0) = #$", difference.K[50, 50], exactly=True)


def test_the_next_puzzle_has_no_verdict_before_a_guess(lesson):
    figure = lesson.guess_the_kernel
    figure.set(guess=str(lesson.answers[1]))
    figure.controls["puzzle"].click()
    assert "Puzzle 2. Choose a kernel." in figure.caption


def test_powers_above_two_are_invalid(lesson):
    (limit,) = lesson.numbers("The function is invalid for every $q$ above #.")
    for q in (0.5, 1, 1.9, 2, 2.1, 3, 6):
        assert bool(KernelCheck.of(lesson.draw("towards_the_box", q=q).K)) == (q <= limit)
    third = lesson.draw("three_similarities").power
    lesson.says("our first figure's third curve, $q = #$, is invalid", third)
    assert third > limit
    (negative,) = lesson.numbers("At $q = #$ the formula gives negative variances")
    assert lesson.draw("towards_the_box", q=negative).variance.min() < 0
    (raised,) = lesson.numbers(
        "At $q = #$ the formula claims that, at some inputs, measuring has *raised* the variance"
    )
    assert lesson.draw("towards_the_box", q=raised).variance.max() > 1.1


@pytest.mark.parametrize("q", [0.5, 1, 2])
def test_the_formula_is_the_variance_of_kernel_ridges_error(lesson, q):
    lesson.says("For a valid kernel it lies between 0 and 1")
    drawn, eye = lesson.draw("towards_the_box", q=q), np.eye(len(lesson.wide))
    weights = np.linalg.solve(drawn.A, drawn.K[lesson.seen])
    miss = eye - weights.T @ eye[lesson.seen]  # the error is miss @ f - weights.T @ noise
    assert np.allclose(
        drawn.variance, np.diag(miss @ drawn.K @ miss.T + 0.01 * weights.T @ weights)
    )
    assert drawn.variance.min() > 0 and drawn.variance.max() < 1


def test_the_shorter_length_is_a_kernel_and_the_longer_is_not(lesson):
    lesson.says("with `min` is valid. Let feature $j$ be 1 if the word has at least $j$ letters")
    assert check_kernel(lambda a, b: min(len(a), len(b)), lesson.adjectives[::4])
    assert not check_kernel(lambda a, b: max(len(a), len(b)), lesson.adjectives[::4])


def test_derivations_of_the_reproducing_property_and_of_products(lesson):
    K1, K2 = (lesson.parts[name][::10, ::10] for name in ("periodic", "Matérn 1/2"))
    phi, psi = lesson.features_of(K1), lesson.features_of(K2)
    lesson.says(r"\langle f, \kappa(\mathbf z, \cdot)\rangle = f(\mathbf z)")
    a = np.random.default_rng(0).normal(size=len(K2))
    assert np.allclose(psi @ (psi.T @ a), K2 @ a)
    lesson.says(r"one feature $\phi_a\psi_b$ for each pair")
    pairs = (phi[:, :, None] * psi[:, None, :]).reshape(len(K1), -1)
    assert np.allclose(pairs @ pairs.T, K1 * K2)


def test_problem_1(lesson):
    def eigenvalues(a):
        return check_kernel(lambda x, z: [1, a, 0][int(abs(x - z))], [0, 1, 2]).eigenvalues

    lesson.says(r"the eigenvalues $1 \pm a\sqrt2$")
    assert eigenvalues(0.3) == pytest.approx(1 + 0.3 * np.sqrt(2) * np.array([-1, 0, 1]))
    (most,) = lesson.numbers(r"at most $1/\sqrt2 = #$")
    assert eigenvalues(most)[0] > 0 > eigenvalues(most + 0.001)[0]
    lesson.says("and the eigenvalue #.", eigenvalues(1)[0])


def test_problem_2(lesson):
    lesson.says(r"\frac{(\mathbf x^\top\mathbf x')^p}{p!\,\ell^{2p}}")
    x, ell = lesson.grid, 0.7
    g = np.exp(-(x**2) / (2 * ell**2))
    series = sum(np.outer(x, x) ** p / (factorial(p) * ell ** (2 * p)) for p in range(20))
    assert np.allclose(g[:, None] * series * g, SquaredExponential(ell)(x))


def test_problem_3(lesson):
    lesson.says("(a) is valid")
    assert check_kernel(lambda x, z: 1 + x**2 * z**2, lesson.grid)
    lesson.says(
        r"input 0, where $\kappa(0, 0) = #$", check_kernel(lambda x, z: x * z - 1, [0]).gram
    )
    lesson.says(
        "so the determinant is #.",
        check_kernel(lambda x, z: (x - z) ** 2, [0, 1]).eigenvalues.prod(),
    )
    lesson.says(
        r"input −1, where $\kappa(-1, -1) = #$.", check_kernel(lambda x, z: x + z, [-1]).gram
    )
    pair = check_kernel(lambda x, z: x + z, [1, 2])
    lesson.says(
        r"the determinant is $# \cdot # - # \cdot # = #$",
        *pair.gram.diagonal(),
        pair.gram[0, 1],
        pair.gram[1, 0],
        pair.eigenvalues.prod(),
    )
