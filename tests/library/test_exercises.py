import subprocess
import sys
import threading

import numpy as np
import pytest
from lessons import EXERCISES

from lecturelib.exercises import check, hint, solution, yours_or_reference
from lecturelib.exercises.exercise import Exercise, Verdict

each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


@each_exercise
def test_the_solution_as_shown_runs_and_passes(exercise):
    namespace = {"np": np}
    exec(exercise.source(), namespace)
    verdict = check(namespace[exercise.name])
    assert verdict.status == "right", verdict
    for case in exercise.cases(np.random.default_rng(0)):
        assert exercise.reference(*case) is not None


@each_exercise
def test_each_known_mistake_gets_its_own_diagnosis(exercise):
    diagnoses = [mistake.diagnosis for mistake in exercise.mistakes]
    assert exercise.hints and diagnoses and len(set(diagnoses)) == len(diagnoses)
    for mistake in exercise.mistakes:
        assert exercise.judge(mistake.function).message == f"Close: {mistake.diagnosis}"


@each_exercise
def test_nonsense_is_neither_right_nor_a_known_mistake(exercise):
    assert exercise.judge(lambda *_: None).status == "not attempted"
    assert exercise.judge(lambda *_: 1 / 0).status == "error"
    for junk in ["text", 12345.678, np.zeros((7, 1, 2)), [[1], [1, 2]], {"a": 1}, object()]:
        assert exercise.judge(lambda *_, junk=junk: junk).status in ("wrong", "error")


def named_gp_mean(function):
    function.__name__ = "gp_mean"
    return function


def test_an_unknown_error_shows_the_smallest_input_and_both_values():
    message = check(named_gp_mean(lambda K, k_star, y, noise_std: k_star @ y)).message
    assert all(part in message for part in ["noise_std = 0.5", "expected:", "yours:"])


def test_shapes_and_exceptions_are_reported_plainly():
    reference = EXERCISES["gp_mean"].reference
    assert (
        "shape (1, 1), where an array of shape (1,)"
        in check(named_gp_mean(lambda *a: reference(*a)[:, None])).message
    )
    assert "raised KeyError" in check(named_gp_mean(lambda *a: {}["key"])).message
    assert "no exercise called" in check(len).message
    assert "without quotes" in check("gp_mean").message


def test_changing_the_inputs_does_not_fool_the_check():
    def gp_mean(K, k_star, y, noise_std):
        K += noise_std**2 * np.eye(len(y))
        return k_star @ np.linalg.inv(K) @ y

    assert check(gp_mean)
    function, note = yours_or_reference(gp_mean)
    K, y = np.eye(2), np.array([1.0, 2.0])
    for _ in range(2):  # a figure gives the same K to the mean and to the variance
        assert function(K, np.eye(2), y, noise_std=1.0) == pytest.approx(y / 2)
    assert note == "Drawn with your gp_mean." and np.array_equal(K, np.eye(2))


def test_a_figure_says_when_it_draws_the_reference():
    function, note = yours_or_reference(named_gp_mean(lambda *_: None))
    assert function is EXERCISES["gp_mean"].reference and "reference" in note


def test_hints_come_one_at_a_time_and_the_solution_is_plain_code(capsys):
    hint("gp_variance")
    assert "Hint 2" not in capsys.readouterr().out
    hint("gp_variance")
    assert "Hint 2 of 2" in capsys.readouterr().out
    solution("gp_mean")
    assert capsys.readouterr().out.startswith("def gp_mean(K, k_star, y, noise_std):\n    alpha =")


@pytest.mark.parametrize("ask", [hint, solution])
@pytest.mark.parametrize("typo", ["gp_maen", "GP_mean", "gp mean"])
def test_a_mistyped_name_gets_the_nearest_one(ask, typo, capsys):
    ask(typo)
    assert (
        capsys.readouterr().out
        == f'There is no exercise called {typo!r}. Did you mean "gp_mean"?\n'
    )


@pytest.fixture
def answer(tmp_path):
    """The verdict on a body for an exercise, typed into a file as into a cell."""

    def judge(*body, name="gp_mean"):
        head = EXERCISES[name].source().splitlines()[0]
        file = tmp_path / f"cell{len(list(tmp_path.iterdir()))}.py"
        file.write_text("\n    ".join([head, *body]), encoding="utf-8")
        exec(compile(file.read_text(encoding="utf-8"), file, "exec"), namespace := {"np": np})
        return check(namespace[name])

    return judge


A = "A = K + noise_std**2 * np.eye(len(y))"
SOLVE = "return k_star @ np.linalg.solve(A, y)"


@pytest.mark.parametrize("rest", [[A, SOLVE], ["A = K", SOLVE], ["return y"], ["1 / 0"], []])
def test_every_verdict_shows_what_was_printed_on_the_input_that_it_reports(answer, rest):
    message = answer("print(K.shape)", *rest).message
    assert "noise_std = 0.5\n" in message and message.endswith("It printed:\n(2, 2)")


def test_an_exception_points_at_the_students_line(answer):
    message = answer("A = K + noise_std^2 * np.eye(len(y))", SOLVE).message
    assert "line 2, in gp_mean:  A = K + noise_std^2" in message and "Write x**2" in message
    assert f"line 3, in gp_mean:  {SOLVE}" in answer("A = 0 * K", SOLVE).message


def test_a_forgotten_return_is_an_attempt(answer):
    verdict = answer(A, SOLVE.removeprefix("return "))
    assert verdict.status == "wrong" and "`return`" in verdict.message
    for stub in ["...", "pass", "return ...", "raise NotImplementedError"]:
        assert answer('"""A docstring."""', stub).status == "not attempted"


def test_a_tiny_difference_is_visible_and_called_tiny(answer):
    message = answer(A + " + 1e-6 * np.eye(len(y))", SOLVE).message
    expected, yours = (
        message.split(label)[1].split("]")[0] for label in ("expected: ", "yours:    ")
    )
    assert "tiny" in message and expected != yours


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("-mean", "the opposite sign"),
        ("np.nan * mean", "nan or inf"),
        ("mean * (1 + (len(y) > 2))", "2 times each"),
        ("mean - 3 * (len(y) > 2)", "minus 3"),
        ("k_star @ (K + 1)**-1 @ y", "inverts each entry"),
        ("np.max(0, mean)", "np.maximum"),
        ("mean / 2*noise_std**2", "a / (2 * b**2)"),
    ],
)
def test_slips_that_no_exercise_lists_are_named(answer, result, words):
    assert words in answer(A, SOLVE.replace("return", "mean ="), f"return {result}").message


@pytest.mark.parametrize(
    "loop",
    [
        ["while True: print(y)"],
        ["while len(y) > 2: pass", "return y"],
        ["while True:", "    try: return np.linalg.cholesky(-K)", "    except: pass"],
        ["while True:", "    try:", "        while True: pass", "    except: continue"],
        [
            "kept = []",
            "while True:",
            "    try: y = -y",
            "    except BaseException as e: kept += [e]",
        ],
        ["return [i for i in iter(int, 1) if i]"],
        ["import timeit", "timeit.timeit(np.random.default_rng, number=10**12)"],
    ],
)
def test_an_endless_loop_gets_a_verdict(answer, loop, monkeypatch):
    assert sys.modules[Verdict.__module__].PATIENCE < 10
    monkeypatch.setattr(sys.modules[Verdict.__module__], "PATIENCE", 0.2)
    monkeypatch.delattr(threading.Thread, "start")  # a browser has no threads
    tracer, errors = sys.gettrace(), (np.geterr(), np.geterrcall())
    verdict = answer(*loop)
    assert (sys.gettrace(), (np.geterr(), np.geterrcall())) == (tracer, errors)
    assert verdict.status == "error" and "did not finish" in verdict.message
    assert len(verdict.message) < 3000


def test_a_check_leaves_numpys_settings_and_random_numbers_as_they_were(answer):
    def state():
        return np.geterr(), np.get_printoptions(), str(np.random.get_state())  # noqa: NPY002

    before = state()
    changes = ["np.seterr(all='raise')", "np.set_printoptions(2)", "np.random.seed(1)"]
    assert answer(*changes, A, SOLVE) and state() == before


@pytest.mark.parametrize("part", ["reference", "cases"])
@pytest.mark.parametrize("function", [lambda x: None, lambda x: 1 / 0])
def test_a_failure_of_the_checker_is_never_a_verdict_on_the_answer(part, function):
    exercise = Exercise(plain, lambda rng: [(1.0,)], [])
    setattr(exercise, part, lambda x: 1 / 0)
    verdict = exercise.judge(function)
    assert verdict.status == "error" and "checker failed" in verdict.message
    assert "ZeroDivisionError" in verdict.message


def test_only_the_lesson_that_is_asked_for_is_loaded_and_a_lecturers_exercise_stays():
    program = """
from lecturelib.exercises import EXERCISES, exercise, find
assert not EXERCISES
@exercise(lambda rng: [(1,)], hints=[])
def gp_mean(x): return x
assert find("gp_variance") and find("gp_mean") is gp_mean
assert sorted(EXERCISES) == ["condition_2d", "gp_mean", "gp_variance"]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def plain(x, by=2):
    # a comment
    return x / by


def one_line(x): return x - 1  # fmt: skip


def test_a_solution_without_annotations_keeps_its_body():
    assert (
        Exercise(plain, None, []).source()
        == "def plain(x, by=2):\n    # a comment\n    return x / by"
    )
    assert Exercise(one_line, None, []).source().startswith("def one_line(x):\n    return x - 1")
