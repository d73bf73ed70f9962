"""An exercise is a reference solution, inputs to try, hints, and mistakes that students make."""

import ast
import dis
import inspect
import textwrap
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..contract import Array
from . import feedback
from .trial import Case, Function, OutOfTime, Trial, attempt, same

__all__ = ["EXERCISES", "Array", "Case", "Exercise", "Verdict", "exercise"]

EXERCISES: dict[str, "Exercise"] = {}
PATIENCE = 5.0  # seconds for an answer, over all its inputs


@dataclass(frozen=True, repr=False)
class Verdict:
    """`status` is "right", "not attempted", "mistake", "wrong" or "error". True only if right."""

    status: str
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return self.message

    def _ipython_display_(self) -> None:
        """`check` has shown it already."""


class Mistake(NamedTuple):
    function: Function
    diagnosis: str
    symptom: Callable[..., bool] | None


@dataclass
class Exercise:
    reference: Function
    cases: Callable[[np.random.Generator], Iterable[Case]]
    hints: Sequence[str]
    view: Function | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    hints_shown: int = 0

    @property
    def name(self) -> str:
        return self.reference.__name__

    def mistake(
        self, diagnosis: str, symptom: Callable[..., bool] | None = None
    ) -> Callable[[Function], Function]:
        """Register a wrong function. A student whose results equal its results gets `diagnosis`.

        For a mistake with many forms, such as shuffling, `symptom(result, *inputs)` recognises it.
        """

        def register(function: Function) -> Function:
            self.mistakes.append(Mistake(function, diagnosis, symptom))
            return function

        return register

    def more_hints(self) -> str:
        """The hints so far, and one more."""
        self.hints_shown = min(self.hints_shown + 1, len(self.hints))
        shown = enumerate(self.hints[: self.hints_shown], start=1)
        return "\n".join(f"Hint {i} of {len(self.hints)}: {text}" for i, text in shown)

    def source(self) -> str:
        """The reference as a student would write it: no decorator and no type annotations."""
        lines = textwrap.dedent(inspect.getsource(self.reference)).splitlines()
        definition: Any = ast.parse("\n".join(lines)).body[0]
        start = definition.body[0].lineno - 1
        lines[start] = "    " + lines[start].encode()[definition.body[0].col_offset :].decode()
        while start and lines[start - 1].lstrip().startswith("#"):
            start -= 1
        parameters = inspect.signature(self.reference).parameters.values()
        bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
        return "\n".join([f"def {self.name}{bare}:", *lines[start:]])

    def judge(self, function: Function) -> Verdict:
        if not callable(function):
            return Verdict(
                "error", f"Pass the function itself, without quotes: check({self.name})."
            )
        try:
            return self._compare(function)
        except (Exception, OutOfTime) as error:
            return Verdict(
                "error",
                f"The checker failed, so {self.name} was not judged: {error!r}\n"
                "Restart the kernel and try again. If it fails again, tell your lecturer.",
            )

    def _compare(self, function: Function) -> Verdict:
        cases = sorted(self.cases(np.random.default_rng(0)), key=_size)
        wanted = [trial.result for trial in self._run(self.reference, cases)]
        for result in wanted:
            if isinstance(result, BaseException):
                raise result
        trials = self._run(function, cases)
        if all(_unfinished(trial.result) for trial in trials):
            return self._without_a_result(function, trials[0])
        failed = [(w, t) for w, t in zip(wanted, trials, strict=False) if not same(w, t.result)]
        if not failed:
            right = f"Right: {self.name} gives the expected result on all {len(cases)} inputs."
            return self._verdict("right", right, trials[0])
        if isinstance(trials[-1].result, OutOfTime):
            return self._explain(function, *failed[-1])
        for mistake in self.mistakes:
            if self._matches(mistake, trials):
                return self._verdict("mistake", f"Close: {mistake.diagnosis}", failed[0][1])
        return self._explain(function, *failed[0])

    def _run(self, function: Function, cases: list[Case]) -> list[Trial]:
        """A trial for each case, up to the one on which the time runs out."""

        def viewed(*case: Any) -> Any:
            result = function(*case)
            return self.view(result) if self.view and not _unfinished(result) else result

        trials, deadline = [], time.monotonic() + PATIENCE
        for case in cases:
            trials.append(attempt(viewed, case, max(deadline - time.monotonic(), 0.1)))
            if isinstance(trials[-1].result, OutOfTime):
                break
        return trials

    def _matches(self, mistake: Mistake, trials: list[Trial]) -> bool:
        if all(isinstance(trial.result, BaseException) for trial in trials):
            return False  # any typo fails everywhere; that identifies nothing
        if symptom := mistake.symptom:
            return any(_holds(symptom, trial) for trial in trials)
        known = self._run(mistake.function, [trial.case for trial in trials])
        pairs = [(a.result, b.result) for a, b in zip(known, trials, strict=True)]
        return all(type(a) is type(b) if isinstance(a, Exception) else same(a, b) for a, b in pairs)

    def _verdict(self, status: str, message: str, trial: Trial) -> Verdict:
        """The message and, if the function printed anything, that and the input."""
        shown = [
            "On this input:",
            *feedback.inputs(self.reference, trial),
            *feedback.printout(trial),
        ]
        return Verdict(status, "\n".join([message, *shown]) if trial.printed else message)

    def _without_a_result(self, function: Function, trial: Trial) -> Verdict:
        if trial.result is None and _does_something(function):
            message = f"Not yet: {self.name} runs, but returns nothing. End it with `return` and your result."
            return self._verdict("wrong", message, trial)
        message = (
            f"Not attempted: {self.name} returns nothing yet. "
            f'For help, run hint("{self.name}"); to see the answer, solution("{self.name}").'
        )
        return self._verdict("not attempted", message, trial)

    def _explain(self, function: Function, wanted: Any, trial: Trial) -> Verdict:
        if raised := isinstance(trial.result, BaseException):
            head = [*feedback.failure(function, self.name, trial.result), "That was on this input."]
        else:
            head = [feedback.difference(self.name, wanted, trial.result)]
        lines = [
            *head,
            *feedback.inputs(self.reference, trial),
            *feedback.results(wanted, trial.result),
            *feedback.printout(trial),
            *feedback.slips_in(function),
        ]
        return Verdict("error" if raised else "wrong", "\n".join(lines))


def exercise(
    cases: Callable[[np.random.Generator], Iterable[Case]],
    hints: Sequence[str],
    view: Function | None = None,
) -> Callable[[Function], Exercise]:
    """Register a reference solution. `cases(rng)` gives tuples of arguments, a tiny one among them.

    Where several results are right, `view(result)` reduces each to what must agree.
    """

    def register(reference: Function) -> Exercise:
        EXERCISES[reference.__name__] = Exercise(reference, cases, hints, view)
        return EXERCISES[reference.__name__]

    return register


def _unfinished(result: Any) -> bool:
    return result is None or result is ... or isinstance(result, NotImplementedError)


def _does_something(function: Function) -> bool:
    """Whether the body uses a variable, which `...`, `pass` and a docstring do not."""
    code = getattr(function, "__code__", None)
    steps = dis.get_instructions(code) if code else []
    return any("LOAD_FAST" in step.opname or "LOAD_GLOBAL" in step.opname for step in steps)


def _holds(symptom: Callable[..., bool], trial: Trial) -> bool:
    try:
        return bool(symptom(trial.result, *trial.case))
    except Exception:  # a result of the wrong kind does not have this symptom
        return False


def _size(case: Case) -> int:
    return sum(len(v) if isinstance(v, list) else getattr(v, "size", 1) for v in case)
