"""The words for a wrong answer: the input, both results, the student's line and its likely slip."""

import ast
import inspect
import re
import textwrap
import traceback
from typing import Any

import numpy as np

from ..contract import Array
from .trial import Function, OutOfTime, Trial, same

# Python that is easy to mean differently, as `ast.unparse` spells it.
SLIPS = {
    r" \^ ": "In Python ^ is not a power. Write x**2.",
    r"\*\* \(-1(\.0)?\)": "On a matrix, **-1 inverts each entry. Use np.linalg.solve(A, b) for A⁻¹b.",
    r"/ 2(\.0)? \* \w+ \*\* 2": "a / 2 * b**2 multiplies by b². To divide, write a / (2 * b**2).",
    r"\b(np\.)?max\((0(\.0)?,|[^=\n]*, 0(\.0)?\))": (
        "max and np.max give one largest value. For the larger of two, entry by entry, use np.maximum."
    ),
}


def slips_in(function: Function) -> list[str]:
    try:
        source = ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, TypeError, SyntaxError):  # it was not typed into a cell or a file
        return []
    return [advice for pattern, advice in SLIPS.items() if re.search(pattern, source)]


def failure(function: Function, name: str, error: BaseException) -> list[str]:
    """What went wrong, and the last line of the student's own that was running."""
    lines = [f"{name} raised {type(error).__name__}: {error}"]
    if isinstance(error, OutOfTime):
        lines = [f"{name} did not finish, so it was stopped. Look for a loop that never ends."]
    notebook = getattr(function, "__globals__", None)
    own = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is notebook]
    for at in traceback.StackSummary.extract(iter(own[-1:])):
        lines.append(f"It was at line {at.lineno}, in {at.name}:  {at.line}".rstrip(": "))
    return lines


def difference(name: str, wanted: Any, got: Any) -> str:
    """How a wrong result differs from the right one."""
    if _shape(got) != _shape(wanted):
        return f"Not yet: {name} returned {_shape(got)}, where {_shape(wanted)} is expected."
    where = "the values differ on this input."
    if isinstance(wanted, tuple):
        wrong = [i for i in range(len(wanted)) if not same(wanted[i], got[i])]
        if same(wanted, got[::-1]):
            return "Not yet: the results are right, but in the opposite order."
        where = f"result {wrong[0] + 1} of {len(wanted)} differs on this input."
        wanted, got = wanted[wrong[0]], got[wrong[0]]
    a, b = np.asarray(wanted), np.asarray(got, dtype=object)
    numbers = a.dtype.kind == "f" and all(isinstance(v, int | float) for v in b.flat)
    return f"Not yet: {where} {_relation(a, b.astype(float)) if numbers else ''}".rstrip()


def _relation(wanted: Array, got: Array) -> str:
    """A simple rule that turns the expected numbers into the student's, if there is one."""
    if not np.isfinite(got).all():
        return (
            "Yours has nan or inf: look for a division by 0, or a root or log of a negative number."
        )
    gap = np.abs(got - wanted).max()
    if gap < 1e-3 * np.abs(wanted).max():
        return (
            f"The difference is tiny, {gap:.1g} at most. Leave out any jitter, rounding or "
            "shortened constant that the exercise does not ask for."
        )
    rules = {
        "the opposite sign": -wanted,
        "the square root of what is expected": np.sqrt(np.abs(wanted)),
        "the square of what is expected": wanted**2,
        "rows and columns swapped": wanted.T,
    }
    if np.ptp(wanted):  # a single value is some multiple of any other
        factor, shift = np.vdot(got, wanted) / np.vdot(wanted, wanted), np.mean(got - wanted)
        rules[f"{factor:.4g} times each expected value"] = factor * wanted
        rules[f"each expected value {'plus' if shift > 0 else 'minus'} {abs(shift):.4g}"] = (
            wanted + shift
        )
    return next((f"Yours has {rule}." for rule, values in rules.items() if same(values, got)), "")


def inputs(reference: Function, trial: Trial) -> list[str]:
    names = inspect.signature(reference).parameters
    return [_line(f"{name} = ", value) for name, value in zip(names, trial.case, strict=False)]


def results(wanted: Any, got: Any) -> list[str]:
    """Both results, with enough digits to tell them apart."""
    if isinstance(got, BaseException):
        return [_line("expected: ", wanted)]
    digits = next((d for d in range(4, 17) if _line("", wanted, d) != _line("", got, d)), 0)
    if not digits:  # they differ in the entries that a long array leaves out
        return [_line("expected: ", wanted, 8, whole=True), _line("yours:    ", got, 8, whole=True)]
    digits += 2 * (digits > 4)
    return [_line("expected: ", wanted, digits), _line("yours:    ", got, digits)]


def printout(trial: Trial) -> list[str]:
    lines = trial.printed[:2000].splitlines()[:20]
    more = ["…"] * (len("\n".join(lines)) < len(trial.printed.rstrip()))
    return ["It printed:", *lines, *more] if lines else []


def _shape(value: Any) -> str:
    if isinstance(value, tuple):
        return f"{len(value)} results ({', '.join(map(_shape, value))})"
    if isinstance(value, list):
        inner = {
            getattr(row, "shape", (len(row),) if isinstance(row, list) else ()) for row in value
        }
        return f"an array of shape {(len(value), *(inner.pop() if len(inner) == 1 else ()))}"
    if getattr(value, "shape", ()):
        return f"an array of shape {value.shape}"
    if isinstance(value, int | float | np.number | np.bool_):
        return "a single value"
    if value is None:
        return "nothing"
    return f"a {'str' if isinstance(value, str) else type(value).__name__}"


def _line(label: str, value: Any, digits: int = 4, whole: bool = False) -> str:
    most = 2000 if whole else 40
    with np.printoptions(precision=digits, suppress=True, threshold=most, legacy="1.25"):
        if isinstance(value, np.ndarray):
            return label + np.array2string(value, separator=", ", prefix=label)
        if isinstance(value, float):
            return f"{label}{value:.{digits + 2}g}"
        return label + (getattr(value, "__name__", None) or repr(value))[: 10 * most]
