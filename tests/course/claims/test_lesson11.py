from itertools import pairwise

import numpy as np
import pytest

from lecturelib import KernelNeighborsClassifier, selection
from lecturelib.kernels import Custom, Levenshtein, Polynomial, check_kernel


def test_only_the_quadratic_kernel_changes_the_neighbours(lesson):
    lesson.says("The squared exponential chooses the same points, at every bandwidth")
    plain = lesson.draw("neighbourhood")
    for ell in (0.5, 1, 5):
        assert list(
            lesson.draw("neighbourhood", name="squared exponential", bandwidth=ell).near
        ) == list(plain.near)
    lesson.says("it also finds neighbours on the opposite side of the origin")
    along, quadratic = lesson.X @ plain.query[0], lesson.draw("neighbourhood", name="quadratic")
    assert along[quadratic.near].min() < 0 < along[plain.near].min()


def test_the_chain_of_four_edits(lesson):
    chain = ["horrendous", "hrrendous", "trrendous", "treendous", "tremendous"]
    lesson.says(
        "delete one letter, replace two letters, and insert one letter: " + " → ".join(chain)
    )
    lesson.says('to "tremendous" it is #.', Levenshtein().edits(chain[:1], chain[-1:]))
    assert [Levenshtein().edits([a], [b]).item() for a, b in pairwise(chain)] == [1, 1, 1, 1]
    assert [len(b) - len(a) for a, b in pairwise(chain)] == [-1, 0, 0, 1]


@pytest.mark.parametrize("bandwidth", [0.5, 5, 20])
def test_example_8_4_at_any_bandwidth(lesson, bandwidth):
    lesson.says("For $k = 1$ the class is positive")
    lesson.says("They win the vote for $k = 3$ and $k = 4$")
    drawn = [lesson.draw("example_8_4", k=k, bandwidth=bandwidth) for k in (1, 3, 4)]
    assert [d.model.predict([d.word])[0] for d in drawn] == ["positive", "negative", "negative"]
    near = drawn[2].near
    sentence = '"horrendous" is "{}". The next nearest words are "{}", "{}" and "{}", # edits'
    lesson.says(sentence.format(*lesson.words[near]), lesson.edits[near[-1]])


def test_the_formula_rounds_to_a_ten_way_tie(lesson):
    (ell,) = lesson.numbers(r"At $\ell = #$ the formula gives all ten words the same distance")
    assert (Levenshtein(ell).distance_squared(["horrendous"], lesson.words) == 2).all()


@pytest.mark.parametrize(
    ("sentence", "word", "k", "positive_votes"),
    [
        ("end in -less, and is correctly called negative", "helpless", 9, 3),
        ("At $k = 15$, unrelated words win the vote, and make the answer wrong", "helpless", 15, 8),
        ('call "fearless" negative, which is wrong', "fearless", 9, 1),
        ('At $k = 1$, "unhelpful" is called positive, which is wrong', "unhelpful", 1, 1),
        ("negative at $k = 9$, but the vote is only five to four", "unhelpful", 9, 4),
        ("With the 400 words and $k = 9$, it is called positive", "horrendous", 9, 5),
    ],
)
def test_votes_among_the_adjectives(lesson, sentence, word, k, positive_votes):
    lesson.says(sentence)
    assert lesson.draw("nearest_adjectives", word=word, k=k).votes == positive_votes


def test_the_neighbours_of_unhelpful_share_its_ending(lesson):
    near = lesson.adjectives[lesson.draw("nearest_adjectives", "unhelpful").near]
    lesson.says("All its # neighbours end in -ful", sum(word.endswith("ful") for word in near))
    assert len(near) == 9


def test_ties_and_relatives(lesson):
    lesson.says("comes first in the table, and the table is in alphabetical order")
    assert list(lesson.adjectives) == sorted(lesson.adjectives)
    lesson.says('"delightful" and "delighted" are relatives')
    assert {"delighted", "delightful"} <= set(lesson.adjectives)
    tied = np.sum(lesson.LD.min(axis=1, keepdims=True) == lesson.LD, axis=1) > 1
    lesson.says("the first two neighbours are tied for # of the words", tied.mean())
    ninth, tenth = np.sort(lesson.LD, axis=1)[:, 8:10].T
    for sentence in ("For # of the 400 words, the 9th and the 10th", "For # words, the 9th and"):
        lesson.says(sentence, np.sum(ninth == tenth), exactly=True)
    lesson.says("A random rule for ties changes the accuracy by several percentage points")
    assert 3 < np.ptp([lesson.draw("how_good", seed=seed).score[4] for seed in range(1, 9)]) < 8
    strict = lesson.draw("how_good", strict=True).score / 100
    lesson.says(
        "$k = 9$ falls from # to #. At $k = 1$ it falls into the grey band",
        lesson.accuracy,
        strict[4],
    )
    lesson.says("may be smaller. In that case, expect an accuracy below #.", lesson.accuracy)
    assert 0.45 < strict[0] < 0.55


def test_problem_1(lesson):
    query, *inputs = lesson.numbers("$x_* = #$ to the training inputs #, # and #.")
    kernel = Polynomial(2, offset=0)
    lesson.says(
        "which gives #, # and #.", *kernel.distance_squared([query], inputs)[0], exactly=True
    )
    order = KernelNeighborsClassifier(kernel, 3).fit(inputs, list("aab")).neighbors([query])[0]
    lesson.says("So # is nearest, then #, then #.", *np.take(inputs, order))


def test_problem_2(lesson):
    near, far = lesson.numbers(r"\kappa(b, c) = #$ and $\kappa(a, c) = #$")

    def kernel(far):
        return Custom(lambda a, b: [1, near, far][int(abs(a - b))])

    d = np.sqrt(kernel(far).distance_squared([0], [1, 2])[0])
    lesson.says(
        "d(b, c) = #$, so $d(a, c)$ can be at most #. But $d(a, c) = #$", d[0], 2 * d[0], d[1]
    )
    assert not check_kernel(kernel(far), [0, 1, 2])
    most, least = lesson.numbers(
        r"\le #$, that is, $\kappa(a, c) \ge #$. A similarity can obey the inequality"
    )
    assert most == pytest.approx(4 * d[0] ** 2) == 2 - 2 * least
    assert not check_kernel(kernel(least), [0, 1, 2])


@pytest.mark.parametrize(
    ("positive", "sentence"),
    [(200, "wrongly. The accuracy is #,"), (240, "to 160. The accuracy is #,")],
)
def test_problem_3(lesson, positive, sentence):
    rows = np.arange(400)
    error = selection.leave_one_out(KernelNeighborsClassifier(k=399), rows, rows < positive)
    lesson.says(sentence, 1 - error, exactly=True)


def test_a_typed_word_comes_back_after_an_example(lesson):
    figure = lesson.example_8_4
    figure.controls["word"].value = "splendid"
    figure.apply("horrendous, k = 3")
    assert "“horrendous”" in figure.caption and "“splendid” was replaced" in figure.notice
    figure.undo()
    assert "“splendid”" in figure.caption
    figure.reset()


def test_the_caption_says_what_decides_an_equal_vote(lesson):
    equal, clear = (lesson.draw("example_8_4", k=k).caption for k in (10, 3))
    assert "5 of 10 votes. The votes are equal, so the nearest word decides." in equal
    assert "equal" not in clear
