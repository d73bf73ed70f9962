"""Checks, hints and reference solutions. Each lesson's exercises are in notebooks/exercises."""

import copy
import difflib
import functools
import html
import re
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..resources import folder
from .exercise import EXERCISES, Exercise, Verdict, exercise

__all__ = ["Verdict", "check", "exercise", "find", "hint", "solution", "yours_or_reference"]

_COLOURS = {"right": "#009E73", "not attempted": "#7f7f7f", "help": "#0072B2"}


@functools.cache
def _shipped() -> dict[str, Path]:
    """The file that defines each of the lessons' exercises."""
    files = (folder("notebooks") / "exercises").glob("[0-9]*.py")
    pattern = re.compile(r"^@exercise\(.*?^def (\w+)", re.M | re.S)
    return {name: file for file in files for name in pattern.findall(file.read_text("utf-8"))}


def find(name: str | Callable[..., Any]) -> Exercise:
    """An exercise, by its name or by a function of that name. Only its own lesson's file is run."""
    name = name if isinstance(name, str) else getattr(name, "__name__", repr(name))
    if name not in EXERCISES and (file := _shipped().get(name)):
        own = dict(EXERCISES)  # a lecturer's exercise keeps its name
        runpy.run_path(str(file), run_name=file.stem)
        EXERCISES.update(own)
    if name not in EXERCISES:
        near = difflib.get_close_matches(name[:60].lower(), [*EXERCISES, *_shipped()], n=1)
        otherwise = "Use the name that the lesson gave the function."
        advice = f'Did you mean "{near[0]}"?' if near else otherwise
        raise ValueError(f"There is no exercise called {name[:60]!r}. {advice}")
    return EXERCISES[name]


def _say(message: str, status: str) -> None:
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        print(message)
        return
    from IPython.display import display

    colour = _COLOURS.get(status, "#D55E00")
    style = f"border-left: 4px solid {colour}; margin: 0; padding: 4px 10px"
    box = f'<pre style="{style}; white-space: pre-wrap; word-break: normal">{html.escape(message)}</pre>'
    display({"text/html": box, "text/plain": message}, raw=True)


def check(function: Callable[..., Any]) -> Verdict:
    """Run your function on several inputs, and say what it got right or wrong. Never raises."""
    try:
        verdict = find(function).judge(function)
    except ValueError as error:
        verdict = Verdict("error", str(error))
    _say(verdict.message, verdict.status)
    return verdict


def _help_with(which: Any, text: Callable[[Exercise], str]) -> None:
    try:
        _say(text(find(which)), "help")
    except ValueError as error:
        _say(str(error), "error")


def hint(name: str | Callable[..., Any]) -> None:
    """Show an exercise's first hint. Call it again for the next."""
    _help_with(name, Exercise.more_hints)


def solution(name: str | Callable[..., Any]) -> None:
    """Show an exercise's reference solution."""
    _help_with(name, Exercise.source)


def yours_or_reference(function: Callable[..., Any]) -> tuple[Callable[..., Any], str]:
    """For a figure: your function if it is right, else the reference, and a line that says which."""
    task = find(function)
    if not task.judge(function):
        advice = "Solve the exercise and run this cell again to use yours."
        return task.reference, f"Drawn with the reference {task.name}. {advice}"

    @functools.wraps(function)
    def on_copies(*inputs: Any, **named: Any) -> Any:
        """The check gave it copies too, so a right answer may well change its inputs."""
        return function(*map(copy.deepcopy, inputs), **copy.deepcopy(named))

    return on_copies, f"Drawn with your {task.name}."
