import numpy as np
import pytest

from lecturelib.exercises import check, hint, solution, yours_or_reference
from lecturelib.exercises.exercise import EXERCISES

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
    assert yours_or_reference(gp_mean) == (gp_mean, "Drawn with your gp_mean.")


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
    with pytest.raises(ValueError, match="gp_mean"):
        hint("gp_maen")
