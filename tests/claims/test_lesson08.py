"""The numbers in lesson 08's prose that none of its cells prints."""

from math import comb

import numpy as np
import pytest

from lecturelib import LeastSquares, datasets, features, selection


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def curve(degree, width=1.0, seed=0):
    x, y = datasets.cosine(width=width, random_state=seed)
    model = LeastSquares(features.Polynomial(degree)).fit(x, y)
    return model.predict(np.linspace(0, width, 100))


@pytest.mark.parametrize(
    ("width", "degree", "error"),
    [(1.0, 1, 0.04), (1.0, 3, 0.05), (2 * np.pi, 1, 0.72), (2 * np.pi, 4, 0.05)],
)
def test_errors_against_the_cosine(width, degree, error):
    truth = np.cos(np.linspace(0, width, 100))
    assert rms(curve(degree, width) - truth) == pytest.approx(error, abs=0.005)


def test_degree_12_leaves_the_picture_and_changes_with_the_data():
    assert curve(12).max() > 1.5
    cubic, flexible = (np.std([curve(p, seed=s) for s in range(4)], axis=0) for p in (3, 12))
    assert rms(cubic) < 0.1 and rms(flexible) > 1


def test_the_count_of_features_and_the_cost_of_an_image():
    for inputs, degree in [(1, 3), (2, 2), (8, 3)]:
        Z = features.Polynomial(degree)(np.ones((1, inputs)))
        assert Z.shape[1] == comb(inputs + degree, degree)
    assert round(comb(784 + 3, 3), -6) == 81e6
    assert round(1000 * 8 * comb(784 + 3, 3), -10) == 650e9


def test_the_inverse_fails_where_qr_does_not():
    x, y = datasets.cosine(width=2 * np.pi)
    designs = [features.Polynomial(degree)(x) for degree in range(15)]
    assert np.linalg.cond(designs[7]) ** 2 < 1e16 < np.linalg.cond(designs[8]) ** 2
    by_qr = [rms(LeastSquares(features.Polynomial(p)).fit(x, y).predict(x) - y) for p in range(15)]
    by_inverse = [rms(Z @ (np.linalg.inv(Z.T @ Z) @ Z.T @ y) - y) for Z in designs]
    assert np.all(np.diff(by_qr) < 1e-6)
    assert max(by_inverse[9:]) > 5 * by_qr[8]
    assert np.linalg.cond(features.Polynomial(14)(x / np.pi - 1)) < 1e-6 * np.linalg.cond(
        designs[14]
    )


def test_cubic_features_match_quadratic_ones_on_one_split_of_the_concrete_and_lose_on_four():
    concrete = datasets.load("concrete")
    strength = concrete.pop("compressive_strength_mpa").to_numpy()
    scaled = ((concrete - concrete.mean()) / concrete.std()).to_numpy()
    mix = concrete.groupby(list(concrete.columns[:7])).ngroup().to_numpy()
    losses = []
    for seed in range(5):
        folds = selection.k_fold(len(mix), groups=mix, random_state=seed)
        quadratic, cubic = (
            selection.cross_validate(LeastSquares(features.Polynomial(p)), scaled, strength, folds)
            for p in (2, 3)
        )
        losses.append(cubic - quadratic)
    best, *others = sorted(losses)
    assert abs(best) < 0.2 and min(others) > 0.5
