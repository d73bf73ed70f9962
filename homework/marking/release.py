"""Makes the students' copies. Everything is checked before anything is written."""

import ast
import logging
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import SaveCells

from .converters import GenerateOne, config, convert, other_files
from .course import SHIPPED, Homework, Refusal, name_of, points, read, tagged
from .enrolment import enrol
from .excerpts import statements
from .files import save, save_json
from .prepare import NO_ID, key, seed_in
from .restore import earlier_texts
from .settings import settings


def start_from(homework: Homework, source: Path, checks: Path) -> None:
    """Copy a set into the course folder, and make the folder if it is new."""
    for original, copy in ((checks, homework.checks), (source, homework.source)):
        if not copy.exists():
            save(copy, original.read_bytes())
    if not homework.config.exists():
        text = (SHIPPED / homework.config.name).read_text(encoding="utf-8")
        save(homework.config, text.replace("HERE.parent", f"Path({str(SHIPPED.parent)!r})"))


def origin(homework: Homework) -> Homework:
    for each in (homework, Homework(SHIPPED, homework.name)):
        if each.source.exists():
            return each
    sets = {p.name for root in (SHIPPED, homework.root) for p in root.glob("source/*/")}
    raise Refusal(f"There is no set {homework.name}. Use one of: {', '.join(sorted(sets))}.")


def checked_seed(root: Path, seed: str | None) -> str:
    seed, file = (seed or "").strip() or seed_in(root), root / "seed.txt"
    for other in (Homework(root, folder.name) for folder in root.glob("release/*/")):
        if other.senders() and other.release.exists():
            used = re.search(r'KEY = \\"(\w+)', other.release.read_text(encoding="utf-8"))
            if used and used[1] != key(seed, other.name):
                raise Refusal(
                    f"{other.name} has marks, and was released with another seed. A new seed would "
                    f"change everyone's numbers. Put the old phrase back in {file}, "
                    "or start another folder with --course."
                )
    if file.exists() and seed_in(root) != seed:
        raise Refusal(
            "This course has another seed, and a new one would change everyone's numbers. "
            f"Leave --seed out, or if nothing is handed out yet, delete {file}."
        )
    return seed


def numbers_code(notebook: NotebookNode) -> list[str]:
    """What draws the students' numbers, without comments and the lines that only print."""
    given = (c for c in notebook.cells if tagged(c, "given") and name_of(c) != "setup")
    lines = (ast.unparse(line) for cell in given for line in statements(cell.source))
    return [line for line in lines if not line.startswith("print(")]


def require_same_tasks(homework: Homework) -> None:
    """Marks are for the set as it was handed out, so after that only its wording may change."""
    old, new = read(homework.release), read(homework.source)
    cells = {name_of(c) or "one with no grade_id" for c in new.cells} ^ set(map(name_of, old.cells))
    before, after = points(old), points(new)
    if cells:
        change = f"cells were added or removed ({', '.join(sorted(cells))})"
    elif parts := sorted(p for p in before | after if before.get(p) != after.get(p)):
        was = ", ".join(f"{part} had {before.get(part, 0):g}" for part in parts)
        change = f"points were changed ({was})"
    elif numbers_code(old) != numbers_code(new):
        change = "the code that draws the students' numbers was changed"
    else:
        return
    way_out = (
        "Undo that. To correct the wording, edit the cells that are there and release again. "
        "To change the tasks, copy the set under a new name."
        if homework.senders()
        else "Release it again."
    )
    raise Refusal(f"Since {homework.name} was released, {change} in {homework.source}. {way_out}")


def rehearse(homework: Homework, source: Path, seed: str) -> None:
    """Run every step of a release that writes nothing, so that a fault in the set shows now."""
    options = config(homework) if homework.config.exists() else settings(homework.root)
    notebook, log = read(source), logging.Logger("nbgrader", logging.FATAL)
    resources = {"seed": seed, "nbgrader": {"assignment": homework.name}}
    try:
        for step in options.GenerateAssignment.preprocessors:
            if step is not SaveCells:
                notebook, resources = step(config=options, log=log).preprocess(notebook, resources)
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        raise Refusal(f"nbgrader cannot release {source}: {error}") from None
    for file in other_files(source.parent):
        if re.search(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", file.read_bytes()):
            raise Refusal(f"{file} holds answers, and would be handed out. Move it elsewhere.")


def release(homework: Homework, seed: str | None, students: Path | None) -> None:
    original, seed = origin(homework), checked_seed(homework.root, seed)
    enrolment = enrol(homework, students)
    roster = enrolment.roster()
    if homework.senders() and homework.release.exists() and homework.source.exists():
        require_same_tasks(homework)
    rehearse(homework, original.source, seed)

    start_from(homework, original.source, original.checks)
    save(homework.root / "seed.txt", seed)
    enrolment.keep()
    if homework.release.exists():
        texts = {cell.source for cell in read(homework.release).cells}
        save_json(homework.earlier_texts, sorted(texts.union(earlier_texts(homework))))
    try:
        convert(GenerateOne, homework)
    except (
        RuntimeError
    ) as error:  # the gradebook knows the cells, even if the released copy is gone
        raise Refusal(f"{error}. Undo that change in {homework.source}.") from None
    for line in enrolment.said:
        print(line)
    print(f"One copy for everyone, who type their ids in: {homework.release}")
    if others := other_files(homework.source.parent):
        print(f"These files were put beside it: {', '.join(file.name for file in others)}")
    if roster.names and not roster.anonymous:
        copy = read(homework.release)
        for cell in (cell for cell in copy.cells if cell.source == NO_ID):
            for student in roster.names:
                cell.source = f'STUDENT_ID = "{student}"'
                save(homework.file("copies", student), nbformat.writes(copy))
        print(f"Or {len(roster.names)} with the ids filled in: {homework.file('copies', 'ID')}")
