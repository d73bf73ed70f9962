"""Read a course file. Every mistake in it is named before any work starts."""

import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from ..cache import BuildError
from .model import LESSONS, TITLE, Course, Page, Part, shipped_lessons

SHIPPED = LESSONS / "course.toml"
TEXT, DAY, PAGES = (
    "text in quotes",
    "a date such as 2027-02-01",
    'a list such as ["00", "notes.md"]',
)
PART_KEYS = {"title": TEXT, "opens": DAY, "solutions": DAY, "pages": PAGES}
COURSE_KEYS = {
    **dict.fromkeys(["title", "lecturer", "logo", "macros"], TEXT),
    "source_lectures": "true or false",
    "pages": PAGES,
    "part": "a heading [[part]] for each part",
}
TYPES = {TEXT: str, DAY: (date, str), "true or false": bool}
LOGOS = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BuildError(f"{path} is not in UTF-8. Save it again with that encoding.") from None


def day(value: str | date) -> date:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return date.fromisoformat(value)
    except ValueError:
        raise BuildError(f"{value!r} is not a date. Write {DAY}: year, month, day.") from None


def _check_keys(table: Mapping[str, Any], known: Mapping[str, str]) -> None:
    for key, value in table.items():
        if key not in known:
            near = difflib.get_close_matches(key.lower(), known, n=1)
            advice = f'Did you mean "{near[0]}"?' if near else f"It may have: {', '.join(known)}."
            if key in COURSE_KEYS:
                advice = "Move it above the first [[part]]."
            raise BuildError(f'There is no key "{key}" here. {advice}')
        fits = isinstance(value, TYPES.get(known[key], list))  # type: ignore[arg-type]
        if not fits or (key == "part" and not all(isinstance(part, dict) for part in value)):
            raise BuildError(f"{key} is {value!r}. It needs {known[key]}.")


def _file(name: str, folder: Path, kinds: Sequence[str]) -> Path:
    path = (folder / name.replace("\\", "/")).resolve()
    if not path.is_file():
        near = difflib.get_close_matches(name, [file.name for file in folder.iterdir()], n=1)
        advice = f'Did you mean "{near[0]}"?' if near else "Paths start at the course file."
        raise BuildError(f'There is no file "{name}" in {folder}. {advice}')
    if kinds and path.suffix.lower() not in kinds:
        raise BuildError(f'"{name}" must end in one of: {", ".join(kinds)}.')
    return path


def _page(entry: Any, folder: Path) -> Page:
    """A lesson may be named by its number. A copy of it beside the course file takes its place."""
    name = str(entry).zfill(2)
    for lesson in shipped_lessons():
        if name in (lesson.name[:2], lesson.stem, lesson.name):
            path = folder / lesson.name if (folder / lesson.name).is_file() else lesson
            return Page(path.resolve(), path.parent)
    if name.isdigit():
        last = shipped_lessons()[-1].name[:2]
        raise BuildError(f'There is no lesson "{name}". The lessons are "00" to "{last}".')
    page = Page(_file(name, folder, (".ipynb", ".md")), folder)
    if not page.name_of(page.path):
        raise BuildError(f'"{name}" is hidden, or outside {folder}. Move it into that folder.')
    return page


def _part(table: Mapping[str, Any], folder: Path) -> Part:
    _check_keys(table, PART_KEYS)
    if not table.get("pages"):
        raise BuildError(f"It has no pages. Add pages = with {PAGES}.")
    opens, solutions = (day(table[key]) if key in table else None for key in ("opens", "solutions"))
    if opens and solutions and solutions < opens:
        raise BuildError(f"solutions = {solutions} is before opens = {opens}. Correct one of them.")
    pages = [_page(entry, folder) for entry in table["pages"]]
    return Part(pages, table.get("title", ""), opens, solutions)


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()
        advice = (
            "Text and lesson numbers go in straight quotes, a path has / between folders, "
            f"a part starts with [[part]], and a day is {DAY}."
        )
        raise BuildError(f"{error}:\n    {line}\n{advice}") from None


def read_course(path: Path, on: date) -> Course:
    if not path.is_file():
        raise BuildError(f"There is no course file {path}.")
    folder, where, parts = path.parent.resolve(), path.name, []
    try:
        table = _parse(read_text(path))
        _check_keys(table, COURSE_KEYS)
        logo = _file(table["logo"], folder, LOGOS) if "logo" in table else None
        macros = read_text(_file(table["macros"], folder, ())) if "macros" in table else ""
        if "pages" in table or not table.get("part"):
            parts.append(_part({"pages": table.get("pages", [])}, folder))
        for number, part in enumerate(table.get("part", []), start=1):
            where = f"{path.name}, part {number}"
            parts.append(_part(part, folder))
    except BuildError as error:
        raise BuildError(f"{where}: {error}") from None
    names = table.get("title", TITLE), table.get("lecturer", "")
    return _checked(Course(parts, on, *names, logo, macros, table.get("source_lectures", True)))


def shipped_course(on: date) -> Course:
    """A lesson that was added to notebooks/, but not to the file there, comes last."""
    course = read_course(SHIPPED, on)
    listed = [page.path for part in course.parts for page in part.pages]
    added = [Page(path, LESSONS) for path in shipped_lessons() if path not in listed]
    return replace(course, parts=[*course.parts, Part(added, "More lessons")]) if added else course


def course_of(notebooks: Sequence[Path], on: date) -> Course:
    """The course that holds these notebooks and has no settings."""
    return _checked(Course([Part([Page(path, path.parent) for path in notebooks])], on))


def _checked(course: Course) -> Course:
    taken = {"index": "the front page"}
    for path in (page.path for part in course.parts for page in part.pages):
        if (other := taken.get(path.stem.casefold())) == str(path):
            raise BuildError(f"{path.name} is listed twice. Keep one of the two.")
        if other:
            raise BuildError(f"{path} and {other} would both be {path.stem}.html. Rename one.")
        taken[path.stem.casefold()] = str(path)
    return course
