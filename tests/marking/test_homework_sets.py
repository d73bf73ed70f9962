"""The three sets' model answers, known mistakes and figures, run in this process."""

import re

import numpy as np
import pytest
from homework_class import cell

from homework.marking import commands
from homework.marking.course import Homework, is_answer, is_test, name_of, read, tagged
from homework.marking.excerpts import needed_by
from homework.marking.hidden import check_part, given_code, givens, parts
from homework.marking.model import model_answers
from homework.marking.parts import Function, Typed, Wrong
from homework.marking.prepare import key

FEW_AND_MANY = [range(3), pytest.param(range(3, 200), marks=pytest.mark.endurance)]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module", params=["hw1", "hw2", "hw3"])
def homework(request, course):
    homework = Homework(course, request.param)
    commands.release(homework, "a seed", None)
    return homework


def worked(notebook):
    """The namespace after a notebook's givens and answers have run."""
    namespace = {"In": [], "__name__": "__main__"}
    for each in notebook.cells:
        if each.cell_type == "code" and (is_answer(each) or tagged(each, "given")):
            namespace["In"].append(each.source)
            exec(each.source, namespace)
    return namespace


def lost(homework, student, namespace):
    feedback = {}
    for name in parts(homework):
        try:
            check_part(homework, name, student, namespace)
        except Wrong as wrong:
            feedback[name] = str(wrong)
    return feedback


def typed_parts(homework):
    return {name: part for name, part in parts(homework).items() if isinstance(part, Typed)}


def typed_in(part, value):
    return [f"{part.name} = {np.round(value, 3).tolist()}"]


def test_the_marks_add_up_as_stated(homework):
    cells = read(homework.source).cells
    points = {name_of(c): c.metadata.nbgrader.points for c in cells if c.metadata.nbgrader.grade}
    assert [name_of(c) for c in cells if is_test(c)] == list(parts(homework))
    assert (sum(points.values()), sum(points[name] for name in parts(homework))) == (100, 75)
    stated = re.findall(
        r"^##+ (\d\w?)\. .*\((\d+) marks\)", "\n".join(c.source for c in cells), re.M
    )
    assert len(stated) == 18
    for task, marks in stated:
        assert sum(value for name, value in points.items() if name.startswith(task)) == int(marks)
    assert all(f'check("{name_of(c)}")' in c.source for c in cells if is_test(c))


def test_a_copy_holds_no_solution_rubric_or_hidden_test(homework):
    copy = "\n".join(each.source for each in read(homework.release).cells)
    assert not re.search(r"SOLUTION|HIDDEN|Rubric|homework\.marking|check\(", copy)
    for each in filter(is_answer, read(homework.source).cells):
        solution = each.source.partition("BEGIN SOLUTION")[2]
        lines = [line.strip() for line in solution.splitlines() if "import" not in line]
        assert not [line for line in lines if len(line) > 30 and line in copy]


@pytest.mark.parametrize("ids", FEW_AND_MANY)
def test_model_answers_get_full_marks_and_each_typed_mistake_is_named(homework, ids):
    for student in map(str, ids):
        assert not lost(homework, student, worked(model_answers(homework, student)))
        given = givens(homework, student)
        for part in typed_parts(homework).values():
            for message, mistake in part.mistakes.items():
                with pytest.raises(Wrong, match=re.escape(message)):
                    part.check(typed_in(part, mistake(given)), given)


def test_each_mistake_loses_only_its_own_marks(homework):
    right = worked(model_answers(homework, "a"))
    for name, part in parts(homework).items():
        for message, mistake in part.mistakes.items():
            if isinstance(part, Function):
                slip = {part.name: mistake}
            else:
                slip = {"In": right["In"] + typed_in(part, mistake(givens(homework, "a")))}
            feedback = lost(homework, "a", right | slip)
            assert feedback[name] == message
            assert {parts(homework)[each].name for each in feedback} == {part.name}


def test_the_blank_copy_gets_nothing(homework):
    blank = read(homework.release)
    cell(blank, "student_id").source = 'STUDENT_ID = "a"'
    assert lost(homework, "a", worked(blank)) == dict.fromkeys(parts(homework), "No answer.")


def test_a_copied_notebook_loses_the_personal_marks(homework):
    copied, personal = worked(model_answers(homework, "a")), typed_parts(homework).keys()
    assert lost(homework, "b", copied).keys() == personal
    assert lost(homework, "b", copied | {"STUDENT_ID": "b"}).keys() == personal
    assert not lost(homework, "a", copied | {"STUDENT_ID": " A "})
    formulas = read(homework.source)  # which would adapt to any id
    feedback = lost(homework, "example", worked(formulas))
    assert feedback.keys() == personal and "not as code" in feedback["1a"]


@pytest.mark.endurance
def test_two_students_seldom_share_an_answer(homework):
    for name, part in typed_parts(homework).items():
        answers = np.array([np.ravel(part.right(givens(homework, str(i)))) for i in range(100)])
        same = np.abs(answers[:, None] - answers).max(axis=2) <= part.tolerance
        assert same[np.triu_indices(100, 1)].mean() < 0.04, name


@pytest.mark.endurance
def test_another_seed_gives_other_numbers(homework, tmp_path):
    other = Homework(tmp_path, homework.name)
    commands.release(other, "another seed", None)
    assert (
        lost(other, "a", worked(model_answers(homework, "a"))).keys() == typed_parts(other).keys()
    )


def test_the_figure_draws_at_the_ends_of_its_controls(homework):
    notebook = model_answers(homework, "a")
    namespace = worked(notebook)
    exec(source := cell(notebook, "figure").source, namespace)
    figure = namespace[re.search(r"^def (\w+)", source, re.M)[1]]
    settings = {
        "hw1": [{"bandwidth": 50}, {"window": "k nearest", "k": 3}, {"k": 120, "query": 5000}],
        "hw2": [{"bandwidth": 0.05}, {"bandwidth": 10, "season": True}],
        "hw3": [{"bandwidth": 0.05, "lam": 1e-4}, {"kernel": "linear", "lam": 1}],
    }
    for values in settings[homework.name]:
        before = figure.frame
        figure.set(**values)
        assert figure.frame != before and not figure.error
    figure.close()


def test_each_set_has_its_own_key(homework):
    keys = {name: key("a seed", name) for name in ("hw1", "hw2", "hw3")}
    assert len(set(keys.values())) == 3
    assert f'KEY = "{keys[homework.name]}"' in cell(read(homework.release), "setup").source


def test_a_students_numbers_do_not_depend_on_the_platform(homework):
    """SHA-256 and RandomState's shuffle are the same everywhere, while 32 bits hold every range."""
    code = given_code(homework)
    assert not re.search(r"\bhash\(|default_rng|randint|\.integers|import random|\bset\(", code)
    namespace, sizes = {"STUDENT_ID": "a"}, []
    for each in read(homework.release).cells:
        if tagged(each, "given"):
            exec(each.source, namespace)
        if name_of(each) == "setup":
            your = namespace["your"]
            namespace["your"] = lambda n, o, your=your: sizes.append(len(o)) or your(n, o)
    assert len(sizes) > 10 and max(sizes) < 2**31


def test_working_can_use_the_names_of_a_figure_that_is_not_run(homework):
    source, namespace = cell(read(homework.release), "figure").source, vars(givens(homework, "a"))
    model = re.search(r"from lecturelib import (\w+), plots", source)[1]
    excerpt = needed_by([f"fitted = {model}()"], source)
    assert excerpt == f"from lecturelib import {model}"
    assert model not in namespace


def test_slips_that_are_on_no_list_are_described():
    pair = Typed("pair", lambda given: [1, 2])
    pair.check(["pair = [9, 9]", "pair = [2 / 2,  # first\n  2.001]", "not Python ("], None)
    for text, message in [("[2, 1]", "wrong order"), ("[1, 3]", "number 2"), ("1", "2 numbers")]:
        with pytest.raises(Wrong, match=message):
            pair.check([f"pair = {text}"], None)
    double = Function("f", lambda x: 2 * x, lambda rng: (rng.normal(size=3),))
    for slip, message in [(lambda x: x, r"0\.5 times"), (lambda x: x * np.nan, "shape is right")]:
        with pytest.raises(Wrong, match=message):
            double.check({"f": slip}, np.random.default_rng(0))
