"""What the prose of lesson 11 states and no cell prints."""

from itertools import pairwise

import numpy as np
import pytest

from lecturelib import KernelNeighborsClassifier, datasets
from lecturelib.kernels import Levenshtein, Linear, Polynomial, SquaredExponential

WORDS = np.array(["awesome", "excellent", "spotless", "terrific", "tremendous"])
WORDS = np.append(WORDS, ["awful", "dreadful", "horrific", "outrageous", "terrible"])
MEANING = np.repeat([1, -1], 5)
TABLE = datasets.load("sentiment_words")
ADJECTIVES, LABEL = TABLE.word.to_numpy(str), TABLE.label.to_numpy()


def test_only_the_quadratic_kernel_changes_the_neighbours():
    X, query = np.random.default_rng(3).uniform(-2, 2, size=(40, 2)), np.array([1.0, 0.5])

    def near(kernel):
        return KernelNeighborsClassifier(kernel, 5).fit(X, X[:, 0] > 0).neighbors([query])[0]

    for bandwidth in (0.5, 1, 5):
        assert list(near(SquaredExponential(bandwidth))) == list(near(Linear()))
    assert (X[near(Polynomial(2, offset=0))] @ query).min() < 0 < (X[near(Linear())] @ query).min()


def test_the_chain_of_four_edits():
    chain = ["horrendous", "hrrendous", "trrendous", "treendous", "tremendous"]
    assert [Levenshtein().edits([a], [b]).item() for a, b in pairwise(chain)] == [1, 1, 1, 1]
    # A deletion, two replacements and an insertion.
    assert [len(b) - len(a) for a, b in pairwise(chain)] == [-1, 0, 0, 1]


@pytest.mark.parametrize("bandwidth", [0.5, 5, 20])
def test_example_8_4_at_any_bandwidth(bandwidth):
    fits = [
        KernelNeighborsClassifier(Levenshtein(bandwidth), k).fit(WORDS, MEANING) for k in (1, 3, 4)
    ]
    assert [fit.predict(["horrendous"])[0] for fit in fits] == [1, -1, -1]
    nearest = WORDS[fits[2].neighbors(["horrendous"])[0]]
    assert list(nearest) == ["tremendous", "dreadful", "horrific", "outrageous"]


def test_the_formula_rounds_to_a_ten_way_tie():
    assert (Levenshtein(0.3).distance_squared(["horrendous"], WORDS) == 2).all()


@pytest.mark.parametrize(
    ("word", "k", "positive_votes"),
    [
        ("helpless", 9, 3),
        ("helpless", 15, 8),
        ("fearless", 9, 1),
        ("unhelpful", 1, 1),
        ("unhelpful", 9, 4),
        ("horrendous", 9, 5),
    ],
)
def test_votes_among_the_adjectives(word, k, positive_votes):
    others = word != ADJECTIVES
    model = KernelNeighborsClassifier(Levenshtein(), k).fit(ADJECTIVES[others], LABEL[others])
    assert np.sum(LABEL[others][model.neighbors([word])[0]] > 0) == positive_votes


def accuracy(D, k, order):
    nearest = order[np.argsort(D[:, order], axis=1, kind="stable")[:, :k]]
    return np.mean(np.sign(LABEL[nearest].sum(axis=1)) == LABEL)


def test_ties_and_relatives():
    LD = np.where(np.eye(400), np.inf, Levenshtein().edits(ADJECTIVES))
    assert list(ADJECTIVES) == sorted(ADJECTIVES)
    assert {"delighted", "delightful"} <= set(ADJECTIVES)
    assert np.mean(np.sum(LD.min(axis=1, keepdims=True) == LD, axis=1) > 1) == 0.48
    shuffled = [accuracy(LD, 9, np.random.default_rng(s).permutation(400)) for s in range(1, 9)]
    assert 0.03 < np.ptp(shuffled) < 0.08

    stems = ADJECTIVES.astype("U4")
    strict = np.where(stems[:, None] == stems, np.inf, LD)
    assert accuracy(strict, 9, np.arange(400)) == 0.58
    assert 0.45 < accuracy(strict, 1, np.arange(400)) < 0.55
