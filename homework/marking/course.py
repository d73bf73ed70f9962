"""Where the files of one set are, in an nbgrader course folder."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

SHIPPED = Path(__file__).resolve().parent.parent


class Refusal(Exception):
    """Something for the lecturer to put right. The message says how."""


def read(path: Path) -> NotebookNode:
    import nbformat  # slow, and every student's kernel imports this module

    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError):
        raise Refusal(f"{path} is damaged. Restore it from a backup.") from None


def name_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_answer(cell: NotebookNode) -> bool:
    return cell.metadata.get("nbgrader", {}).get("solution", False)


def is_test(cell: NotebookNode) -> bool:
    graded = cell.metadata.get("nbgrader", {}).get("grade", False)
    return graded and cell.cell_type == "code" and not is_answer(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether this is an answer that a person marks."""
    return is_answer(cell) and cell.metadata.nbgrader.get("grade", False)


def points(notebook: NotebookNode) -> dict[str, float]:
    parts = (cell for cell in notebook.cells if "points" in cell.metadata.get("nbgrader", {}))
    return {name_of(cell): float(cell.metadata.nbgrader.points) for cell in parts}


def tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


@dataclass(frozen=True)
class Homework:
    root: Path
    name: str

    @property
    def source(self) -> Path:
        return self.root / "source" / self.name / f"{self.name}.ipynb"

    @property
    def checks(self) -> Path:
        """Outside source/, because nbgrader hands out every file that is in there."""
        return self.root / "checks" / f"{self.name}.py"

    @property
    def release(self) -> Path:
        return self.root / "release" / self.name / f"{self.name}.ipynb"

    @property
    def results(self) -> Path:
        return self.root / "results" / self.name

    @property
    def config(self) -> Path:
        return self.root / "nbgrader_config.py"

    @property
    def earlier_texts(self) -> Path:
        """What the cells said before an erratum. Students may still hold those copies."""
        return self.results / "earlier-texts.json"

    def page(self, student: str) -> Path:
        return self.results / "feedback" / f"{student}.html"

    def own_id(self, student: str) -> Path:
        """Exists if the student rightly typed another id than the class list's, and holds it."""
        return self.file("submitted", student, ".id")

    def senders(self) -> list[str]:
        """Everyone who has work in this course folder for the set."""
        folders = sorted(self.root.glob("submitted/*"))
        return [each.name for each in folders if self.file("submitted", each.name).exists()]

    def file(self, step: str, student: str, suffix: str = ".ipynb") -> Path:
        """A student's file in submitted/, autograded/ or feedback/."""
        return self.root / step / student / self.name / f"{self.name}{suffix}"
