"""The step of `generate_assignment` that puts in the set's key and leaves no trace of an answer."""

import hashlib
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from .course import Refusal, is_written, name_of, tagged

NO_ID = 'STUDENT_ID = ""'
# Other metadata can hold anything, such as the pictures that widgets last showed.
NOTEBOOK_METADATA = {"kernelspec", "language_info"}
CELL_METADATA = {"nbgrader", "tags", "deletable", "editable", "jupyter"}
SECRET = re.compile(
    r"(?im)^\W*(begin|end)[ _]*(solution|hidden[ _]*test|mark[ _]*scheme)s?\W*$|^\W*rubric\W*(?:$|[.:])"
)


def seed_in(root: Path) -> str:
    file = root / "seed.txt"
    if not file.exists():
        raise Refusal(f"There is no seed yet. Give --seed, or write a phrase in {file}.")
    return file.read_text(encoding="utf-8").strip()


def key(seed: str, name: str) -> str:
    """What a student's copy holds in place of the seed. It says nothing of another set's."""
    return hashlib.sha256(f"{seed} {name}".encode()).hexdigest()[:16]


class Prepare(NbGraderPreprocessor):
    def has_tail(self, cell: NotebookNode) -> bool:
        return not cell.source.strip().endswith(self.config.ClearSolutions.text_stub)

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if not name_of(cell):
            raise Refusal(f"Cell {index + 1} has no grade_id. Give it one, or delete it.")
        if name_of(cell) == "student_id":
            cell.source = NO_ID
        elif tagged(cell, "typed"):
            cell.source = f"{name_of(cell)} = ..."
        elif name_of(cell) == "setup":
            seed = resources.get("seed") or seed_in(Path(self.config.CourseDirectory.root))
            secret = key(seed, resources["nbgrader"]["assignment"])
            cell.source = cell.source.replace('KEY = ""', f'KEY = "{secret}"')
        elif is_written(cell) and cell.cell_type == "markdown" and self.has_tail(cell):
            raise Refusal(
                f"Cell {name_of(cell)} has text after END SOLUTION, which students would see. "
                "Move it above that line, or into the question's cell."
            )
        return cell, resources


class Scrub(NbGraderPreprocessor):
    """Runs last, on what would be handed out."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.metadata = {name: v for name, v in nb.metadata.items() if name in NOTEBOOK_METADATA}
        for cell in nb.cells:
            cell.metadata = {name: v for name, v in cell.metadata.items() if name in CELL_METADATA}
            text, pictures = unquote(cell.source), cell.pop("attachments", {})
            if shown := {n: p for n, p in pictures.items() if f"attachment:{n}" in text}:
                cell.attachments = shown
            if found := SECRET.search(cell.source):
                raise Refusal(
                    f'Students would see "{found[0].strip()}" in cell {name_of(cell)}. Put what is '
                    "secret between ### BEGIN SOLUTION and ### END SOLUTION, in an answer's cell."
                )
        return nb, resources
