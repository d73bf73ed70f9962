"""What each command of `run.py homework` does."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from . import release as releasing
from .batch import is_marked, mark_all
from .collect import Download, worksheet_times
from .converters import gradebook
from .course import SHIPPED, Homework, Refusal
from .deadline import Deadline
from .enrolment import enrol
from .files import alone_in, load_json, remove, save
from .marks import write_marks
from .model import model_answers
from .pages import feedback_page
from .result import Result
from .roster import Roster
from .sheet import Sheet
from .submitted import place
from .upload import choose_column, write_uploads


@dataclass(frozen=True)
class Choices:
    """The options of `mark` that the course folder remembers."""

    assign: Sequence[tuple[str, str]] = ()
    anonymous: bool = False
    column: str | None = None
    due: str | None = None
    extension: Sequence[tuple[str, str]] = ()
    penalty: float | None = None


def new(homework: Homework) -> None:
    if homework.root.is_relative_to(SHIPPED.parent):
        raise Refusal("A private set belongs outside this repository. Add --course FOLDER.")
    if homework.source.exists():
        raise Refusal(f"{homework.source} exists already. Choose another name.")
    template = SHIPPED / "template"
    releasing.start_from(homework, template / "template.ipynb", template / "checks.py")
    print(f"Write the tasks in {homework.source}\nand their hidden tests in {homework.checks}")


def release(homework: Homework, seed: str | None, students: Path | None) -> None:
    with alone_in(homework.root) if homework.root.exists() else nullcontext():
        releasing.release(homework, seed, students)


def require_release(homework: Homework) -> None:
    if not homework.release.exists():
        raise Refusal(
            f"{homework.name} has not been released in {homework.root}. Release it first."
        )


def name_students(book: Gradebook, roster: Roster) -> None:
    """The formgrader's lists show "last name, first name". A hub's own names are left alone."""
    for student in book.students:
        if student.id in roster.names and student.first_name in (None, student.id):
            student.last_name, student.first_name = roster.names[student.id] or "Id", student.id
    book.db.commit()


def take_in(
    homework: Homework, download: Path | None, students: Path | None, choices: Choices
) -> tuple[Roster, Sheet | None]:
    """Check all that the lecturer has given, and only then store any of it."""
    releasing.require_same_tasks(homework)
    enrolment = enrol(homework, students)
    if not enrolment.rows and not enrolment.sheet:
        raise Refusal("Give the class list once, with --students FILE: a table of id and name.")
    roster, deadline = enrolment.roster(), Deadline.of(homework)
    extensions = {roster.require(student): date for student, date in choices.extension}
    deadline.change(choices.due, extensions, choices.penalty)
    if choices.column:
        choose_column(enrolment.sheet, choices.column)
    files, times = Download(homework, roster), worksheet_times(enrolment.sheet)
    if download:
        files.read(download)
        files.match(choices.assign, choices.anonymous)
    elif choices.assign or choices.anonymous:
        raise Refusal("--assign and --anonymous need the download that holds the files.")

    enrolment.keep()
    deadline.keep(homework)
    if download:
        files.keep(times)
    with gradebook(homework) as book:
        for student in roster.names:
            place(book, homework, roster, student, times.get(student, ""))
    for line in enrolment.said:
        print(line)
    return roster, enrolment.sheet


def report(
    homework: Homework, roster: Roster, sheet: Sheet | None, failures: dict[str, str]
) -> None:
    with gradebook(homework) as book:
        name_students(book, roster)
        marked = (student for student in homework.senders() if is_marked(homework, student))
        results = {student: Result.of(book, homework, student) for student in marked}
    for student in roster.names:
        page = feedback_page(homework.name, student, results[student]) if student in results else ""
        for file in (homework.page(student), homework.file("feedback", student, ".html")):
            if page:
                save(file, page)
            else:
                remove(file)
    notes = load_json(homework.results / "collected.json", {})
    notes |= {student: [*notes.get(student, []), cause] for student, cause in failures.items()}
    rows = write_marks(homework, roster, results, notes)
    uploads = write_uploads(homework, sheet, results)

    for row in rows:
        if row["notes"]:
            print(f"{row['id']} ({row['status']}): {row['notes']}")
    if strays := load_json(homework.results / "unmatched.json", []):
        print(*strays, sep="\n")
        print("To say whose a file is, mark the download again with --assign FILE ID.")
    counts = Counter(row["status"] for row in rows)
    print(", ".join(f"{status}: {count}" for status, count in counts.items()))
    if counts["to mark by hand"]:
        print(f"To mark the written answers, run `hand {homework.name}`.")
    print(f"Marks: {homework.results / 'marks.csv'}")
    print(f"Feedback: {homework.results / 'feedback'}", *uploads, sep="\n")


def mark(
    homework: Homework,
    download: Path | None = None,
    students: Path | None = None,
    jobs: int = 2,
    again: bool = False,
    choices: Choices | None = None,
) -> None:
    require_release(homework)
    with alone_in(homework.root):
        roster, sheet = take_in(homework, download, students, choices or Choices())
        report(homework, roster, sheet, mark_all(homework, homework.senders(), jobs, again))


def hand(homework: Homework, for_server: list[str]) -> None:
    from jupyter_server.serverapp import ServerApp

    require_release(homework)
    with gradebook(homework) as book:
        work = book.notebook_submissions(homework.name, homework.name)
        work = [each for each in work if homework.file("autograded", each.student.id).exists()]
        if not work:
            raise Refusal(f"Nothing to mark by hand yet. Run `mark {homework.name} FOLDER` first.")
        first = min(work, key=lambda each: (not each.needs_manual_grade, each.id)).id
        name_students(book, enrol(homework, None).roster())
    print(f"When you have finished, press Ctrl-C and run `mark {homework.name}` again.")
    os.chdir(homework.root)
    ServerApp.launch_instance(
        [
            "--ServerApp.jpserver_extensions=nbgrader.server_extensions.formgrader=True",
            f"--ServerApp.default_url=/formgrader/submissions/{first}/",
            "--ServerApp.open_browser=True",
            # Without this, the login holds for the formgrader's first page and not for its data.
            "--IdentityProvider.cookie_options=path=/",
            *for_server,
        ]
    )


def answers(homework: Homework, student: str) -> None:
    require_release(homework)
    path = homework.results / "answers" / f"{student}.ipynb"
    save(path, nbformat.writes(model_answers(homework, student)))
    print(f"Model answers for {student}: {path}")
