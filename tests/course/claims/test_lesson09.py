import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import pdist, squareform

from lecturelib import KernelRidge
from lecturelib.kernels import Custom, SquaredExponential


def test_less_penalty_repairs_the_listing_with_far_larger_terms(lesson):
    listing, repaired = lesson.draw("kernel_ridge"), lesson.draw("kernel_ridge", "a better fit")
    errors = [lesson.rmse(drawn.fit, lesson.grid**2) for drawn in (listing, repaired)]
    lesson.says(
        "When λ goes from # to #, the error between the fit and the true curve $x^2$ falls "
        "from # to #. 2. The terms become about a hundred times",
        listing.lam,
        repaired.lam,
        *errors,
    )
    assert repaired.largest / listing.largest == pytest.approx(100, 0.1)


def test_a_large_penalty_pulls_to_zero_and_not_to_the_mean(lesson):
    (lam,) = lesson.numbers("At λ = # the fit is close to zero")
    assert np.abs(lesson.draw("kernel_ridge", lam=lam).fit).max() < 0.1 * lesson.y.mean()


def test_alpha_is_the_scaled_residual(lesson):
    lesson.says(r"$\hat\alpha_i = (y_i - \hat y(\mathbf x_i))/(n\lambda)$")
    residuals = lesson.y - lesson.model.predict(lesson.x)
    assert lesson.model.alpha_ == pytest.approx(residuals / (lesson.n * lesson.model.lam))


def test_the_listings_matrix_is_indefinite_and_fits_worse(lesson):
    drawn = lesson.draw("zero_diagonal")
    as_printed = squareform(np.exp(-(pdist(lesson.x[:, None]) ** 2) / (2 * 5**2)))
    assert drawn.shifted == pytest.approx(np.linalg.eigvalsh(as_printed) + lesson.n * drawn.lam)
    errors = [
        lesson.rmse(fit, lesson.grid**2) for fit in (lesson.model.predict(lesson.grid), drawn.fit)
    ]
    lesson.says(
        "are near #. The error against the true function grows from # to #.",
        np.median(drawn.shifted),
        *errors,
    )


def test_a_zero_diagonal_lowers_the_penalty_by_one_over_n(lesson):
    (lam,) = lesson.numbers(
        "This happens near λ = #, and the orange curve is then far from the data"
    )
    drawn = lesson.draw("zero_diagonal", lam=lam)
    assert np.abs(drawn.shifted).min() < 0.002 and np.abs(drawn.fit).max() > 100
    wrong, right = lesson.numbers("curve at λ = # equals the correct fit at λ = #.")
    assert lesson.draw("zero_diagonal", lam=wrong).fit == pytest.approx(
        lesson.draw("kernel_ridge", lam=right).fit
    )


def test_leave_one_out_sees_overfitting_and_is_flat_at_the_listings_bandwidth(lesson):
    (above,) = lesson.numbers("(the grey line), while the leave-one-out error is above #.")
    overfitted = lesson.draw("choose_lam", "overfitted")
    assert overfitted.training < 2 and lesson.rmse(overfitted.left_out, lesson.y) > above
    ell, lam = lesson.numbers("At ℓ = #, this error hardly changes when λ is smaller than #.")
    assert np.ptp(lesson.draw("choose_lam", bandwidth=ell).path[lesson.lams <= lam]) < 0.05


def test_derivation_of_woodbury_and_of_leave_one_out(lesson):
    lesson.says("This is the Woodbury identity that we used above.")
    cell = lesson.after("by_kernel = ")
    assert np.allclose(cell.theta, cell.Phi.T @ cell.alpha)
    lesson.says(r"\hat y_{-i} = \hat y_i + H_{ii}(\hat y_{-i} - y_i)")
    left_out, H = lesson.y - lesson.refitted, lesson.H
    assert np.allclose(left_out, H @ lesson.y + H.diagonal() * (left_out - lesson.y))


def test_derivation_of_the_representer_theorem(lesson):
    """Under another loss too, a general optimiser ends in the span of the points' features."""
    lesson.says(r"So at the minimum $\mathbf v = \mathbf 0$")
    rng = np.random.default_rng(0)
    Phi, y = rng.normal(size=(3, 8)), rng.normal(size=3)
    theta = minimize(lambda t: np.log(np.cosh(Phi @ t - y)).mean() + 0.1 * t @ t, np.ones(8)).x
    alpha = np.linalg.lstsq(Phi.T, theta)[0]
    assert np.allclose(theta, Phi.T @ alpha, atol=1e-4) and theta @ theta > 0.01


def test_problem_1(lesson):
    k, *y, lam = lesson.numbers(r"x_2) = #$ and the targets # and #. With $\lambda = #$")
    model = KernelRidge(Custom(lambda a, b: 1 if a == b else k), lam).fit([0, 1], y)
    A = model.kernel_([0, 1]) + 2 * lam * np.eye(2)
    for sentence, *values in [
        (
            "has # on its diagonal and # elsewhere. Its inverse has # on the diagonal and # elsewhere",
            *A[0],
            *np.linalg.inv(A)[0],
        ),
        (r"\alpha} = (#, #)$, and the fitted", *model.alpha_),
        (r"\alpha}$ are # and #.", *model.predict([0, 1])),
        ("$H_{ii} = #$", model.influence([0])[0, 0]),
        ("$1 - H_{ii}$ gives # and #.", *model.loo_residuals()),
        (
            "half of this weight, #.",
            KernelRidge(model.kernel, 2 * lam).fit([0], y[:1]).predict([1]),
        ),
    ]:
        lesson.says(sentence, *values, exactly=True)


def test_problem_2(lesson):
    *values, penalty = lesson.numbers(r"the eigenvalues #, # and #, with $n\lambda = #$")
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    K, rows = Q * values @ Q.T, [0, 1, 2]

    def H(penalty):
        return (
            KernelRidge(Custom(lambda a, b: K[int(a), int(b)]), penalty / 3)
            .fit(rows, rows)
            .influence(rows)
        )

    factors = np.diag(Q.T @ H(penalty) @ Q)
    lesson.says(
        "the factors are #, # and #, which sum to #.", *factors, H(penalty).trace(), exactly=True
    )
    lesson.says("the sum rises to #,", H(1e-6).trace())


def test_problem_3(lesson):
    x, y, lam = np.arange(5.0), lesson.y[:5], 0.3
    narrow, wide = (KernelRidge(SquaredExponential(ell), lam).fit(x, y) for ell in (1e-3, 1e5))
    lesson.says(r"The fit is $y_i/(1 + n\lambda)$ at each training input, and 0 everywhere else")
    assert narrow.predict([*x, 0.5]) == pytest.approx([*y / (1 + 5 * lam), 0])
    lesson.says(r"the constant $\bar y/(1 + \lambda)$")
    assert wide.predict(x + 0.5) == pytest.approx(y.mean() / (1 + lam))
