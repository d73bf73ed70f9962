"""Make the students' copies of a homework set, and mark what comes back. See docs/homework.md."""

import argparse
import os
import re
import sys
from pathlib import Path

from sqlalchemy.exc import OperationalError

from .course import SHIPPED, Homework, Refusal
from .extensions import switch_off


def path(text: str) -> Path:
    return Path(os.getenv("LECTURELIB_CALLED_FROM", ""), Path(text).expanduser()).resolve()


def as_typed(text: str) -> str:
    """run.py turns a word into a full path if the caller has a folder of that name."""
    return Path(text).name if Path(text).is_absolute() else text


def word(text: str) -> str:
    name = Path(text).name
    if not re.fullmatch(r"\w[\w.@-]*", name):
        raise argparse.ArgumentTypeError("use letters, digits and . _ - @ only")
    return name


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="run.py homework", description=__doc__)
    commands = whole.add_subparsers(dest="command", required=True)

    def command(name: str, does: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=does, description=does)
        one.add_argument("set", type=word, help="such as hw1")
        one.add_argument("--course", type=path, default=SHIPPED, help="default: homework/")
        return one

    release = command("release", "make the students' copies")
    release.add_argument("--seed", help="any phrase; needed once")
    mark = command("mark", "mark submissions, and write the CSV and the feedback pages")
    mark.add_argument("download", nargs="?", type=path, help="a folder or zip file of new ones")
    mark.add_argument("--jobs", type=int, choices=range(1, 33), metavar="N", default=2)
    mark.add_argument("--again", action="store_true", help="also run the unchanged ones")
    for one in (release, mark):
        one.add_argument(
            "--students", type=path, help="a class list, or a platform's grading sheet"
        )
    for flag, pair, does in [
        ("--assign", ("FILE", "ID"), "say whose a file is, and make it the attempt that counts"),
        ("--extension", ("ID", "DATE"), "give one student another due date"),
    ]:
        mark.add_argument(flag, nargs=2, action="append", default=[], metavar=pair, help=does)
    mark.add_argument(
        "--anonymous", action="store_true", help="match leftover files by the id in the notebook"
    )
    mark.add_argument("--column", help="the title of the sheet's column for these marks")
    mark.add_argument("--due", metavar="DATE", help='2026-03-01, "2026-03-01 17:00" or none')
    mark.add_argument(
        "--penalty", type=float, metavar="PERCENT", help="of the full marks, for each day late"
    )
    command("hand", "open nbgrader's formgrader; further options go to its server")
    command("answers", "write one student's model answers").add_argument("id", type=word)
    command("new", "start a private set from the template")
    return whole


def main(arguments: list[str]) -> None:
    if Path(sys.prefix).resolve() == SHIPPED.parent / ".venv":  # ours, so not a hub's
        switch_off(Path(sys.prefix))
    arguments = [*map(as_typed, arguments[:1]), *arguments[1:]]
    options, rest = parser().parse_known_args(arguments)
    if rest and options.command != "hand":
        parser().error(f"unrecognized arguments: {' '.join(rest)}")

    from . import commands  # slow, and not needed for --help

    homework = Homework(options.course, options.set)
    match options.command:
        case "release":
            commands.release(homework, options.seed, options.students)
        case "mark":
            choices = commands.Choices(
                assign=[(file, as_typed(student)) for file, student in options.assign],
                anonymous=options.anonymous,
                column=options.column and as_typed(options.column),
                due=options.due,
                extension=[(as_typed(student), date) for student, date in options.extension],
                penalty=options.penalty,
            )
            commands.mark(
                homework, options.download, options.students, options.jobs, options.again, choices
            )
        case "hand":
            commands.hand(homework, rest)
        case "answers":
            commands.answers(homework, options.id)
        case "new":
            commands.new(homework)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Refusal as refusal:
        sys.exit(str(refusal))
    except (OSError, OperationalError) as error:
        sys.exit(
            f"{getattr(error, 'orig', error)}. Check that the disk has room, that the path is right "
            "and that no other program has the file open. Then run the same command again."
        )
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to carry on.")
