"""Build the course's site: a book, slide decks, pages to print, and JupyterLab in the browser."""

import argparse
import os
import re
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

from .build import FRAMES, build
from .cache import ROOT, BuildError
from .course.file import course_of, day, read_course, shipped_course
from .course.model import LESSONS, Course


def typed_path(text: str) -> Path:
    """run.py has changed directory, and says where the user was."""
    return Path(os.getenv("LECTURELIB_CALLED_FROM", ""), Path(text).expanduser()).resolve()


def notebook(text: str) -> Path:
    for path in (typed_path(text), LESSONS / text):
        if path.is_file():
            return path.resolve()
    raise argparse.ArgumentTypeError(f"there is no notebook {text}. The lessons are in {LESSONS}.")


def repository(text: str) -> str:
    address = r"(?:(?:https?://|git@)?(?:www\.)?github\.com[/:])?([\w-]+/[\w.-]+?)(?:\.git)?/?"
    if found := re.fullmatch(address, text):
        return found[1]
    raise argparse.ArgumentTypeError(f"{text} is not on GitHub. Give OWNER/NAME, or its address.")


def _course(options: argparse.Namespace) -> Course:
    on = day(options.on or date.today())
    if options.notebooks and options.course:
        raise BuildError("Give notebooks or --course, not both. List the notebooks in the file.")
    if options.notebooks:
        course = course_of(list(dict.fromkeys(options.notebooks)), on)
    else:
        course = read_course(options.course, on) if options.course else shipped_course(on)
    return replace(course, title=options.title or course.title, repository=options.repository)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    add = parser.add_argument
    add("notebooks", nargs="*", type=notebook, metavar="NOTEBOOK", help="default: every lesson")
    add("--course", type=typed_path, metavar="FILE", help="your course; see docs/your-course.md")
    add("--on", metavar="DATE", help="build the course as it will stand then, as in 2027-02-01")
    add("--out", type=typed_path, default=ROOT / "site", metavar="DIR", help="default: site")
    add("--repository", type=repository, metavar="OWNER/NAME", help="on GitHub, for Binder links")
    add("--title", help="the course's name, on every page")
    add("--pyodide", type=typed_path, metavar="DIR", help="a copy of Pyodide, to save the download")
    add(
        "--frames", type=int, default=FRAMES, metavar="N", help="for a figure; default: %(default)s"
    )
    options = parser.parse_intermixed_args(arguments)
    try:
        print(build(_course(options), options.out, options.frames, options.pyodide))
    except (BuildError, OSError) as error:
        sys.exit(f"The site was not built. {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to carry on.")


if __name__ == "__main__":
    main(sys.argv[1:])
