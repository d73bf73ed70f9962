"""nbgrader's submitted/ folder, which holds the attempt that counts for each student."""

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook, MissingEntry

from .attempts import Attempt, History, digest
from .course import Homework, read
from .download import open_submission, typed_id
from .files import remove, save
from .restore import changed_parts, earlier_texts
from .roster import Roster


def adopt(homework: Homework, student: str, history: History) -> None:
    """Record a notebook that something else put in submitted/, such as nbgrader's exchange."""
    file = homework.file("submitted", student)
    if not file.exists() or (raw := digest(content := file.read_bytes())) in history.placed:
        return
    try:
        work = open_submission(content, read(homework.release))
    except ValueError:
        return  # marking will say what is wrong with it
    attempt = Attempt("", raw, digest(nbformat.writes(work).encode()), typed_id(work))
    history.counts = history.add(attempt, content)
    history.in_use = history.in_use or raw
    history.placed.append(raw)
    history.keep()


def hand_marks(book: Gradebook, homework: Homework, student: str) -> list[Grade]:
    try:
        work = book.find_submission_notebook(homework.name, homework.name, student)
    except MissingEntry:
        return []
    return [grade for grade in work.grades if grade.manual_score is not None]


def swap(book: Gradebook, homework: Homework, student: str, history: History) -> None:
    """Put the attempt that counts into submitted/, and doubt the hand marks of what it replaces.

    In this order of writes, a run that is cut short leaves a state from which the next can go on.
    """
    blank, raw = read(homework.release), history.counted.raw if history.counted else ""

    def work(raw: str) -> NotebookNode:
        return open_submission(history.file(raw).read_bytes(), blank) if raw else blank

    new = work(raw)
    if grades := hand_marks(book, homework, student):
        changed = changed_parts(work(history.in_use), new, blank, earlier_texts(homework))
        for grade in (grade for grade in grades if grade.name in changed):
            grade.needs_manual_grade = True
            history.mark_again[grade.name] = grade.manual_score
        book.db.commit()
    content = nbformat.writes(new).encode()
    history.placed.append(digest(content))
    history.keep()
    if raw:
        save(homework.file("submitted", student), content)
    else:
        remove(homework.file("submitted", student))
    history.in_use, history.placed = raw, [digest(content)]


def place(book: Gradebook, homework: Homework, roster: Roster, student: str, time: str) -> None:
    """Bring a student's folder in submitted/ up to date. `time` is from Moodle's worksheet."""
    history = History.of(homework, student)
    adopt(homework, student, history)
    counted = history.counted
    if not counted and not history.in_use:
        return
    if counted and counted.platform == "Moodle" and not counted.time:
        counted.time = time if all(time > each.time for each in history.attempts) else ""
    is_there = homework.file("submitted", student).exists()
    if not (is_there and counted and counted.raw == history.in_use):
        swap(book, homework, student, history)
    history.keep()
    typed = counted.typed if counted else ""
    is_own = roster.anonymous or student in roster.labelled(typed)
    if typed and is_own and typed.lower() != student.lower():
        save(homework.own_id(student), typed)
    else:
        remove(homework.own_id(student))
