"""A course: its name, and its parts with their dates and pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from ..cache import ROOT

LESSONS = ROOT / "notebooks"
TITLE = "Regression and kernel methods"


def shipped_lessons() -> list[Path]:
    return sorted(LESSONS.glob("[0-9][0-9]_*.ipynb"))


@dataclass(frozen=True)
class Page:
    """A notebook or a Markdown file. Of the files that it names, only those in `folder` are published."""

    path: Path
    folder: Path

    @property
    def name(self) -> str:
        """Its place in the lab, where the files keep their folders."""
        return self.name_of(self.path) or self.path.name

    @property
    def address(self) -> str:
        return quote(f"{self.path.stem}.html")

    @property
    def is_lesson(self) -> bool:
        """Whether it is a shipped lesson, or a lecturer's copy of one."""
        return LESSONS / self.path.name in shipped_lessons()

    def name_of(self, file: Path) -> str | None:
        """The name under which a file may be published. None if it is hidden or outside the folder."""
        if not file.resolve().is_relative_to(self.folder):
            return None
        inside = file.resolve().relative_to(self.folder)
        return None if any(part.startswith(".") for part in inside.parts) else inside.as_posix()

    def file_at(self, address: str) -> Path | None:
        """The file that a link on this page means. None if the link leads to another site."""
        link = urlsplit(address)
        if link.scheme or link.netloc:
            return None
        if not link.path:
            return self.path
        file, shipped = (
            (top / unquote(link.path)).resolve() for top in (self.path.parent, LESSONS)
        )
        return shipped if self.is_lesson and shipped.exists() and not file.exists() else file


@dataclass(frozen=True)
class Part:
    pages: Sequence[Page]
    title: str = ""
    opens: date | None = None
    solutions: date | None = None


@dataclass(frozen=True)
class Course:
    """The course as it stands on the day `on`."""

    parts: Sequence[Part]
    on: date
    title: str = TITLE
    lecturer: str = ""
    logo: Path | None = None
    macros: str = ""
    source_lectures: bool = True
    repository: str | None = None  # OWNER/NAME on GitHub

    def is_open(self, part: Part) -> bool:
        return not part.opens or part.opens <= self.on

    @property
    def pages(self) -> list[Page]:
        """The open pages, in order."""
        return [page for part in self.parts if self.is_open(part) for page in part.pages]

    def withheld_until(self, page: Page) -> date | None:
        """The day of a page's solutions, if it has not come yet."""
        day = next(part.solutions for part in self.parts if page in part.pages)
        return day if day and day > self.on else None

    def page_of(self, file: Path | None) -> Page | None:
        """The open page that a link to this file means. A lesson is known by its name alone."""
        for page in self.pages:
            if file and (page.path == file or (page.is_lesson and page.path.name == file.name)):
                return page
        return None

    def is_left_out(self, file: Path | None) -> bool:
        """Whether the file is a lesson or a page of this course, but is not open."""
        names = [lesson.name for lesson in shipped_lessons()]
        listed = [page.path for part in self.parts for page in part.pages]
        return bool(file and (file.name in names or file in listed) and not self.page_of(file))


def in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
