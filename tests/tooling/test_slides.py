"""How a notebook is cut into slides."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.site.pages.cells import cells_of
from tools.site.pages.deck import slides_of

fold = "<details><summary><b>{}</b></summary>\n\n{}\n\n</details>".format


def cell(source, kind=""):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}})


def figure():
    output = new_output("display_data", {"image/png": "AAAA", "text/plain": "A curve."})
    hidden = {"jupyter": {"source_hidden": True}}
    return new_code_cell("def curve(ax): ...", outputs=[output], metadata=hidden)


def slides(*cells):
    said = []

    def report(number, text):
        said.append(f"{number}: {text}")

    return slides_of(cells_of(new_notebook(cells=list(cells)), report), report), said


def test_slides_follow_the_metadata():
    (title, first, vote), _ = slides(
        cell("# Title", "slide"),
        cell('Aims.<span class="lab-only"> Press *Run*.</span>', "notes"),
        new_markdown_cell("Only in JupyterLab.", metadata={"tags": ["lab-only"]}),
        cell("## First\n\nOpening.", "notes"),
        cell("It costs \\$5 or \\$6, and $a<b$.", "slide"),
        cell(fold("Explanation", "Short.\n\nLong."), "fragment"),
        cell("## Check yourself", "skip"),
        cell("**Question 1.** Why?\n\n" + fold("Answer", "Because."), "slide"),
    )
    assert title.notes == ["<p>Aims.</p>"]
    assert (first.heading, first.steps) == ("First", ["<p>Short.</p>"])
    assert first.body == '<p>It costs $5 or $6, and <span class="math">a&lt;b</span>.</p>'
    assert "Opening." in first.notes[0] and first.notes[1] == "<p>Short.</p><p>Long.</p>"
    assert (vote.heading, vote.steps) == ("Check yourself", ["<p>Because.</p>"])
    assert "Because" not in vote.body


def test_a_written_slide_takes_its_cells_place_and_borrows_equations_and_pictures():
    written = "<!-- slide: The point\n[equation]\nOne.\n---\n[equation: c =]\n-->"
    (first, second), said = slides(
        cell("$$\nc = 3\n$$", "skip"),
        cell(f"## Part\n\nLong prose.\n\n$$\na_1 = b_1\n$$\n\n{written}", "slide"),
        cell("<!-- slide: Look\n[figure: curve]\n-->", "skip"),
        new_code_cell(**{**figure(), "metadata": {"slideshow": {"slide_type": "skip"}}}),
    )
    assert first.heading == "The point" and "a_1 = b_1" in first.body and "One." in first.body
    assert "Long prose" not in first.body and "Long prose" in first.notes[0]
    assert len(first.steps) == 1 and "c = 3" in first.steps[0]
    assert second.kind == "picture" and 'alt="A curve."' in second.body and not said


def test_a_title_may_hold_a_formula():
    ((slide,), _) = slides(cell("<!-- slide: Of $|x|$ alone\nText.\n-->"))
    assert slide.heading == 'Of <span class="math">|x|</span> alone'


def test_a_slide_that_asks_for_what_is_not_there_is_reported():
    _, said = slides(cell("<!-- slide: A\n[equation: z]\n[figure: none]\n-->"))
    assert len(said) == 2 and said[0].startswith("1: ") and "none" in said[1]


def test_a_predict_is_asked_beside_its_figure_one_question_at_a_time():
    (slide, after), _ = slides(
        cell("**Predict.**\n\n1. Up?\n2. Down?\n\n<!-- slide: A curve -->", "slide"),
        figure(),
        cell(fold("Explanation", "1. Yes.\n2. No.\n\nMore."), "fragment"),
        cell("Later.", "slide"),
    )
    assert (slide.kind, slide.heading, after.heading) == ("figure", "A curve", "")
    assert [question.split()[-1] for question in slide.questions] == ["Up?", "Down?"]
    assert slide.steps == ["Yes.", "No."] and "More." in slide.notes[-1]
