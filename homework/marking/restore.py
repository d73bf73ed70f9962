"""The first step of `autograde`: put a student's work into a clean copy of the set.

Nothing else is taken from the submission, so no edit to a test cell or its metadata has any effect.
"""

from collections import defaultdict
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import NbGraderPreprocessor

from .course import Homework, is_answer, is_test, is_written, name_of, points, read
from .files import load_json

NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
ELSEWHERE = "*This cell was left empty. The answer may be in a cell that the student added.*"


def earlier_texts(homework: Homework) -> list[str]:
    return load_json(homework.earlier_texts, [])


def identify(cell: NotebookNode, blank: NotebookNode) -> NotebookNode | None:
    """The cell of the set that this one came from. Some editors drop metadata, and some ids."""
    for original in blank.cells:
        same_text = not is_answer(original) and cell.source == original.source
        if name_of(cell) == name_of(original) or cell.get("id") == original.id or same_text:
            return original
    return None


def is_copy_of(work: NotebookNode, blank: NotebookNode) -> bool:
    """Whether enough of its answers and tests are this set's. Two sets may share a few."""
    code = [cell for cell in blank.cells if cell.cell_type == "code"]
    answers = {name_of(cell) for cell in code if is_answer(cell)} - {"student_id", "working"}
    tests = {cell.source for cell in code if is_test(cell)}
    known = sum(name_of(cell) in answers or cell.source in tests for cell in work.cells)
    return known > len(answers) / 4


def copy_pictures(source: NotebookNode, target: NotebookNode) -> NotebookNode:
    """Add to the target's own, renaming any that would replace a different picture."""
    for name, picture in source.get("attachments", {}).items():
        if target.cell_type != "code":
            pictures = target.setdefault("attachments", {})
            while pictures.get(name, picture) != picture:
                name = f"another-{name}"
            target.attachments[name] = picture
    return target


def sort_cells(
    work: NotebookNode, blank: NotebookNode
) -> tuple[dict[str, NotebookNode], dict[str, list[NotebookNode]]]:
    """The set's cells by name, and the student's own by the cell of the set that they follow."""
    found: dict[str, NotebookNode] = {}
    added: dict[str, list[NotebookNode]] = defaultdict(list)
    place = name_of(blank.cells[0])
    for cell in work.cells:
        original = identify(cell, blank)
        if original and name_of(original) not in found:
            place = name_of(original)
            found[place] = cell
        elif not original or cell.source != original.source:  # or it is a mere duplicate
            follows = name_of(original) if original and is_written(original) else place
            added[follows].append(copy_pictures(cell, NEW_CELL[cell.cell_type](cell.source)))
    return found, added


def insertions(edited: NotebookNode, original: NotebookNode) -> list[NotebookNode]:
    """What a student wrote into a read-only cell, as a cell to be read but never run."""
    lines = [
        line for line in edited.source.splitlines() if line not in original.source.splitlines()
    ]
    kind = "markdown" if original.cell_type == "markdown" else "raw"
    return (
        [copy_pictures(edited, NEW_CELL[kind]("\n".join(lines)))] if "".join(lines).strip() else []
    )


def added_beside(cells: list[NotebookNode], answer: NotebookNode) -> list[NotebookNode]:
    """The student's own cells between an answer's question and the next cell of the set."""
    here = next(index for index, cell in enumerate(cells) if cell is answer)
    ours = [-1, *(i for i, cell in enumerate(cells) if name_of(cell)), len(cells)]
    start, end = ours[ours.index(here) - 1], ours[ours.index(here) + 1]
    return [c for c in cells[start + 1 : end] if c is not answer and c.source.strip()]


def added_elsewhere(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The student's own text that stands beside no written answer."""
    beside = {id(c) for answer in filter(is_written, cells) for c in added_beside(cells, answer)}
    own = (c for c in cells if not name_of(c) and c.cell_type != "code" and c.source.strip())
    return [cell for cell in own if id(cell) not in beside]


def restore(work: NotebookNode, blank: NotebookNode, earlier: Collection[str] = ()) -> NotebookNode:
    """`earlier` holds the texts that cells had before an erratum, which are no student's edits."""
    found, added = sort_cells(work, blank)
    clean, missing, edited = deepcopy(blank), [], []
    cells, clean.cells = clean.cells, []
    for cell in cells:
        name = name_of(cell)
        if name not in found:
            missing.append(name)
            if is_answer(cell) and cell.cell_type == "code" and not is_written(cell):
                cell.source = "# This cell was deleted."  # a stub would undo an answer elsewhere
        elif is_answer(cell):
            cell.source = found[name].source
            copy_pictures(found[name], cell)
        elif (text := found[name].source).strip() != cell.source.strip() and text not in earlier:
            edited.append(name)
            added[name][:0] = insertions(found[name], cell)
        clean.cells += [cell, *added[name]]

    stubs, misplaced = {name_of(cell): cell.source for cell in blank.cells}, []
    has_text = any(cell.cell_type == "markdown" for cell in added_elsewhere(clean.cells))
    for cell in filter(is_written, clean.cells):
        if cell.source == stubs[name_of(cell)] and (has_text or added_beside(clean.cells, cell)):
            # nbgrader gives an unchanged cell 0, and leaves a changed one to the marker.
            cell.source = ELSEWHERE if cell.cell_type == "markdown" else f"# {ELSEWHERE}"
            misplaced.append(name_of(cell))
    clean.metadata.notes = [
        f"{what}: {', '.join(names)}."
        for what, names in (
            ("Missing cells were put back", missing),
            ("Edited read-only cells were put back", edited),
            ("These answers may be in added cells, so they are left to the marker", misplaced),
        )
        if names
    ]
    return clean


def changed_parts(
    old: NotebookNode, new: NotebookNode, blank: NotebookNode, earlier: Collection[str]
) -> set[str]:
    """The parts whose hand marks may not hold for the new work. Any code can affect any test."""

    def evidence(work: NotebookNode) -> dict[str, Any]:
        cells = restore(work, blank, earlier).cells
        seen = {part: [c for c in cells if c.cell_type == "code"] for part in points(blank)}
        for cell in filter(is_written, cells):
            others = added_elsewhere(cells) if ELSEWHERE in cell.source else []
            seen[name_of(cell)] = [cell, *added_beside(cells, cell), *others]
        return {
            part: [(c.source.strip(), c.get("attachments")) for c in shown if c.source.strip()]
            for part, shown in seen.items()
        }

    before, after = evidence(old), evidence(new)
    return {part for part in before if before[part] != after[part]}


class Restore(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        root = Path(self.config.CourseDirectory.root)
        homework = Homework(root, resources["nbgrader"]["assignment"])
        return restore(nb, read(homework.release), earlier_texts(homework)), resources
