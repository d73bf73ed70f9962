"""What every lesson is made of, and in which order."""

import ast
import inspect
import re

import pytest
from lessons import EXERCISES, LESSONS, ROOT, read

from tools.site.pages.slide_text import without_slides

each_notebook = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
each_lesson = pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)


def is_figure(cell):
    return cell.cell_type == "code" and re.search(r"^@(live|still)\(", cell.source, re.M)


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


def starting(path, words):
    return [cell.source for cell in read(path).cells if cell.source.startswith(words)]


def folds(text):
    return re.findall(r"<details><summary><b>(.*?)</b></summary>\n\n\S", text)


@each_notebook
def test_the_picture_comes_first_and_its_code_is_folded(path):
    code = [cell for cell in read(path).cells if cell.cell_type == "code"]
    for cell in code:
        assert is_folded(cell) or not is_figure(cell)
        assert not is_folded(cell) or re.match(r"# .{8,78}\n", cell.source), "name the folded cell"
    first = next(i for i, cell in enumerate(code) if "image/png" in str(cell.outputs))
    visible = [line for c in code[:first] if not is_folded(c) for line in c.source.splitlines()]
    assert len([line for line in visible if line]) <= 15


@each_notebook
def test_a_question_stands_right_above_its_figure(path):
    cells = read(path).cells
    for i, cell in enumerate(cells):
        assert "slide_type" in cell.metadata.get("slideshow", {}), "the deck needs a slide type"
        assert "⋆" not in cell.source and "\\star" not in cell.source, "the query is x*"
        if cell.cell_type == "markdown" and "**Predict.**" in cell.source:
            assert cell.source.startswith("**Predict.**") and is_figure(cells[i + 1])
            assert folds(cells[i + 2].source)[:1] == ["Explanation"]


@each_lesson
def test_there_is_work_for_a_pencil_and_further_reading(path):
    questions, problems = starting(path, "**Question "), starting(path, "**Problem ")
    assert len(questions) == 3 and len(problems) in (2, 3)
    for question in questions:
        assert (
            folds(question) == ["Answer"]
            and len(re.findall(r"^- \*\*[A-D]\.", question, re.M)) >= 3
        )
    assert len({re.search(r"</summary>\s+\*\*([A-D])\.", q)[1] for q in questions}) > 1
    assert all(folds(problem) == ["Hint", "Solution"] for problem in problems)
    reading = read(path).cells[-1].source.split("**Further reading.**")[1].split("**Sources.**")[0]
    assert len(re.findall(r"^- ", reading, re.M)) in (2, 3)


def test_no_two_lessons_share_an_exercises_name():
    files = (ROOT / "notebooks/exercises").glob("*.py")
    assert sum(file.read_text(encoding="utf-8").count("\n@exercise(") for file in files) == len(
        EXERCISES
    ), "rename the exercises of a copied lesson"


@each_lesson
def test_lesson_has_the_common_anatomy_and_all_its_exercises(path):
    cells = read(path).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for part in ["**Predict.**", "<details>", "## Exercises", "## Summary", "**Sources.**"]:
        assert part in prose
    asked = {}
    for cell in cells:
        if cell.cell_type == "code" and (name := re.search(r"^check\((\w+)\)", cell.source, re.M)):
            stub = next(n for n in ast.parse(cell.source).body if getattr(n, "name", "") == name[1])
            asked[name[1]] = [argument.arg for argument in stub.args.args]
            assert cell.outputs[0].data["text/plain"].startswith("Not attempted")
    assert len(asked) >= 2
    assert asked == {
        name: list(inspect.signature(exercise.reference).parameters)
        for name, exercise in EXERCISES.items()
        if exercise.reference.__module__ == path.stem
    }


@each_lesson
def test_the_stated_minutes_follow_the_teaching_guides_rule(path):
    cells = read(path).cells
    prose = "\n".join(without_slides(c.source) for c in cells if c.cell_type == "markdown")
    main_line = prose.split("## Check yourself")[0]
    words = re.sub(
        r"<details><summary><b>Derivation.*?</details>|\$\$.*?\$\$", "", main_line, flags=re.S
    )
    exercises = sum(bool(re.search(r"^check\(", cell.source, re.M)) for cell in cells)
    main = len(words.split()) / 130 + 3 * prose.count("**Predict.**") + 5 * exercises + 4
    extra = 10 * (prose.count("<b>Derivation") + prose.count("**Problem "))
    main = 5 * round(main / 5)
    assert f"About {main} minutes, and {extra} more with pen and paper." in prose
    (row,) = (
        line
        for c in read(LESSONS[0]).cells
        for line in c.source.splitlines()
        if line.startswith(f"| [{path.name[:2]}")
    )
    assert row.endswith(f"| {main} | {extra} |")
