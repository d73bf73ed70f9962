"""A room that sees only the slides can follow: few words on each, and a picture beside each Predict."""

import re

import pytest
from bs4 import BeautifulSoup
from lessons import LESSONS, read

from tools.site.pages.cells import cells_of
from tools.site.pages.deck import slides_of


def count_words(html):
    """A formula in a line counts as one word, and a displayed one as none."""
    text = BeautifulSoup(html, "html.parser")
    for formula in text.select(".math"):
        formula.string = "" if "display" in formula["class"] else "x"
    return len(re.findall(r"\S*\w\S*", text.get_text()))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_slides_are_short_and_each_question_has_its_picture_and_its_answer(path):
    def fail(number, text):
        pytest.fail(f"cell {number}: {text}")

    # A stored lesson has no pictures of its presets. The site's own check looks for those.
    slides = slides_of(cells_of(read(path), fail), lambda *_: None)
    assert len(slides) > 5
    for slide in slides:
        assert slide.kind != "predict", slide.questions
        if slide.kind == "figure":
            assert len(slide.steps) == len(slide.questions), slide.heading
            assert all(question.count("?") <= 1 for question in slide.questions), slide.questions
            assert max(map(count_words, slide.questions + slide.steps), default=0) <= 45, (
                slide.heading
            )
        elif slide.heading not in ("Check yourself", "Summary"):
            assert count_words(" ".join([slide.body, *slide.steps])) <= 45, slide.heading
    titles = [slide.heading for slide in slides if slide.heading != "Check yourself"]
    assert len(set(titles)) == len(titles), "each slide needs a title of its own"
