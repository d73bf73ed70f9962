import numpy as np
import pytest
from scipy.stats import multivariate_normal as normal

from lecturelib import GaussianProcess, datasets
from lecturelib.kernels import Custom, SquaredExponential


def missed(lesson, drawn):
    """The share of the true function that lies outside the band."""
    return np.mean(np.abs(datasets.wave_function(lesson.grid) - drawn.mean) > 2 * drawn.std)


def test_the_precision_sets_the_band_far_from_the_observations(lesson):
    start, raised = lesson.draw("posterior"), lesson.draw("posterior", precision=4)
    lesson.says(
        "the band reaches ± #. If you raise λ from # to #,",
        2 * start.std[start.far],
        start.precision,
        raised.precision,
    )
    lesson.says("It will reach ± #. Far", 2 * raised.std[raised.far])


def test_the_kernel_falls_quickly_with_distance(lesson):
    near, far = SquaredExponential()([0], [2, 3])[0]
    sentence = r"of $#\ell$, the kernel has # of its largest value. At a distance of $#\ell$, it has only #."
    lesson.says(sentence, 2, near, 3, far)


def test_a_stiff_prior_gives_a_narrow_band_that_misses_most_of_the_function(lesson):
    (ell,) = lesson.numbers("With ten points and ℓ = #, the band is narrow and misses most")
    lesson.says("The band therefore stays narrow, even when the fit is bad")
    stiff = [lesson.draw("posterior", "polynomial", degree=degree) for degree in range(1, 6)]
    for drawn in [lesson.draw("posterior", "10 points", bandwidth=ell), *stiff]:
        assert missed(lesson, drawn) > 0.5 and np.median(drawn.std) < 0.1


def test_the_highest_degree_misses_two_thirds(lesson):
    (degree,) = lesson.numbers(
        "Even at degree # the band misses about two thirds of the true function"
    )
    drawn = lesson.draw("posterior", "polynomial", degree=degree)
    assert missed(lesson, drawn) == pytest.approx(2 / 3, abs=0.03)


def test_two_points_that_disagree_overshoot_unless_there_is_noise(lesson):
    (noise,) = lesson.numbers("until it leaves the picture. If you raise σ to #, the GP")
    steep = lesson.draw("your_points", "points that disagree")
    calm = lesson.draw("your_points", "points that disagree", noise_std=noise)
    assert steep.gp.predict(lesson.grid).max() > steep.ax.get_ylim()[1]
    assert steep.gp.predict(lesson.grid).min() < steep.ax.get_ylim()[0]
    assert calm.gp.predict(lesson.grid).max() < 0.2


def test_one_noise_level_is_wrong_at_both_ends(lesson):
    lesson.says("It is too narrow on the left and wider than it needs to be on the right")
    drawn = lesson.draw("one_noise_level")
    assert drawn.left < 0.85 and drawn.right > 0.98


def test_derivation_of_conditioning(lesson):
    """The conditional density is the joint one over the marginal one."""
    lesson.says(r"B = \Sigma_{21}\Sigma_{11}^{-1}")
    lesson.says(r"B^\top = \Sigma_{22} - \Sigma_{21}\Sigma_{11}^{-1}\Sigma_{12}")
    rng = np.random.default_rng(0)
    root, f = rng.normal(size=(5, 7)), rng.normal(size=5)
    S = root @ root.T
    B = S[3:, :3] @ np.linalg.inv(S[:3, :3])
    conditional = normal(B @ f[:3], S[3:, 3:] - B @ S[:3, 3:]).pdf(f[3:])
    assert conditional == pytest.approx(normal(cov=S).pdf(f) / normal(cov=S[:3, :3]).pdf(f[:3]))


def test_question_2(lesson):
    (noise,) = lesson.numbers("a thousand times, with σ = #.")
    gp = GaussianProcess(noise_std=noise).fit(np.zeros(1000), np.zeros(1000))
    of_f, of_y = (gp.predict([0], True, noisy)[1] for noisy in (False, True))
    lesson.says("the band for $y$ stays near ±#", 2 * of_y)
    assert of_f < 0.02


def test_problem_1(lesson):
    one, noise, y1, y2, k12, k1, k2 = lesson.numbers(
        r"$k(x, x) = #$ and noise variance $\sigma^2 = #$. You observe $y_1 = #$ and $y_2 = #$ at inputs "
        r"with $k(x_1, x_2) = #$. A query has $k(x_*, x_1) = #$ and $k(x_*, x_2) = #$"
    )
    K = np.array([[one, k12, k1], [k12, one, k2], [k1, k2, one]])
    gp = GaussianProcess(Custom(lambda a, b: K[int(a), int(b)]), noise**0.5).fit([0, 1], [y1, y2])
    A, weights = K[:2, :2] + noise * np.eye(2), gp.influence([2])[0]
    mean, std = gp.predict([2], return_std=True)
    for sentence, *values in [
        ("has # on its diagonal and # off it", *A[0]),
        ("inverse has # on the diagonal and # off it", *np.linalg.inv(A)[0]),
        (
            r"\alpha = (#, #)$, and the mean is $#\,\alpha_1 + #\,\alpha_2 = #$",
            *gp.alpha_,
            k1,
            k2,
            mean,
        ),
        (
            r"gives $(#, #)$. The dot product of this vector with $\mathbf k(\mathbf X, x_*)$ is #",
            *weights,
            one - std**2,
        ),
        ("the variance of $f(x_*)$ is #", std**2),
        ("the variance of $y_*$ is #", gp.predict([2], True, include_noise=True)[1] ** 2),
    ]:
        lesson.says(sentence, *values, exactly=True)


def test_problem_2(lesson):
    lesson.says(
        r"mean $\frac{nv}{nv + \sigma^2}\,\bar y$ and variance $\frac{v\sigma^2}{nv + \sigma^2}$"
    )
    n, v, noise, y = 4, 1.7, 0.6, np.array([1.0, 2.5, 0.3, 1.1])
    gp = GaussianProcess(SquaredExponential(variance=v), noise**0.5).fit(np.zeros(n), y)
    mean, std = gp.predict([0], return_std=True)
    assert mean == pytest.approx(n * v / (n * v + noise) * y.mean())
    assert std**2 == pytest.approx(v * noise / (n * v + noise))


def test_problem_3(lesson):
    def covariance(noise):
        gp = GaussianProcess(SquaredExponential(), noise**0.5).fit([0], [1])
        return gp.predict([-1, 1], return_cov=True)[1][0, 1]

    lesson.says("e^{-2} = #$", covariance(1e9))
    lesson.says("Without noise, this covariance is #.", covariance(0))
    lesson.says(r"\sigma^2 > e - 1 = #$", np.e - 1)
    assert covariance(np.e - 1.01) < 0 < covariance(np.e - 0.99)
