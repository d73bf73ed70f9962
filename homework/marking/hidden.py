"""What a hidden test calls, inside the student's kernel."""

import io
import json
import os
import runpy
import zlib
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython import get_ipython

from .course import Homework
from .parts import AnotherId, Function, Typed, Wrong


@cache
def parts(homework: Homework) -> dict[str, Function | Typed]:
    return runpy.run_path(str(homework.checks))["PARTS"]


@cache
def given_code(homework: Homework) -> str:
    cells = json.loads(homework.release.read_bytes())["cells"]
    given = (cell for cell in cells if "given" in cell["metadata"].get("tags", []))
    return "\n".join("".join(cell["source"]) for cell in given)


@cache
def givens(homework: Homework, student: str) -> SimpleNamespace:
    """A student's numbers, from the set's own cells, out of reach of the notebook's variables."""
    namespace = {"STUDENT_ID": student}
    with redirect_stdout(io.StringIO()):
        exec(given_code(homework), namespace)
    return SimpleNamespace(**namespace)


def check_part(homework: Homework, name: str, student: str, namespace: Mapping[str, Any]) -> None:
    part = parts(homework)[name]
    if isinstance(part, Function):
        part.check(namespace, np.random.default_rng(zlib.crc32(part.name.encode())))
        return
    typed = str(namespace.get("STUDENT_ID", "")).strip()
    if typed.lower() in ("", student.lower()):
        part.check(namespace["In"], givens(homework, student))
        return
    try:
        part.check(namespace["In"], givens(homework, typed))
        verdict = "right"
    except Wrong:
        verdict = "wrong"
    raise AnotherId(f"The notebook's id is {typed}, not {student}. For that id this is {verdict}.")


def check(name: str) -> None:
    """Test one part for the student whose folder is being marked. Otherwise, do nothing."""
    if student := os.getenv("HOMEWORK_STUDENT"):
        homework = Homework(Path(os.environ["HOMEWORK_COURSE"]), os.environ["HOMEWORK_SET"])
        if homework.own_id(student).exists():
            student = homework.own_id(student).read_text(encoding="utf-8")
        check_part(homework, name, student, get_ipython().user_ns)
