"""A notebook that has been run and converted, with what the pages say about it."""

import copy
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from bs4 import BeautifulSoup, Tag

from ..cache import ROOT
from ..course.edition import Report
from ..course.model import Course, Page


def words_of(node: Tag) -> str:
    """What a reader sees of a node, on one line."""
    node = copy.copy(node)
    for unseen in node.select(".anchor-link, script, style, .fields, .buttons, .numbers, .display"):
        unseen.extract()
    return " ".join(node.get_text().split())


@dataclass
class Lesson:
    source: Page
    course: Course
    cells: BeautifulSoup
    has_lab: bool
    report: Report

    @property
    def page(self) -> str:
        return self.source.address

    @property
    def is_notebook(self) -> bool:
        return self.source.path.suffix.lower() == ".ipynb"

    @property
    def notebook(self) -> str:
        return quote(f"notebooks/{self.source.name}")

    def lab(self, cell: str = "") -> str | None:
        """The address that opens it in the lab, at the cell with this id."""
        query = urlencode(
            {"path": self.source.name} | ({"cell": cell} if cell else {}), quote_via=quote
        )
        return f"lab/lab/index.html?{query}" if self.has_lab and self.is_notebook else None

    @property
    def binder(self) -> str | None:
        repository, path = self.course.repository, self.source.path
        if not (repository and path.is_relative_to(ROOT) and self.is_notebook):
            return None
        inside = quote(path.relative_to(ROOT).as_posix())
        return f"https://mybinder.org/v2/gh/{repository}/HEAD?urlpath=lab/tree/{inside}"

    @property
    def title(self) -> str:
        heading = self.cells.select_one(".prose h1")
        return words_of(heading) if heading else self.source.path.stem.replace("_", " ")

    @property
    def question(self) -> str:
        """The bold line under the title."""
        line = self.cells.select_one(".prose h1 + p > strong")
        return words_of(line) if line else ""

    @property
    def picture(self) -> str | None:
        """The address of the first figure, a live one if there is any."""
        image = self.cells.select_one(".player img") or self.cells.select_one("img.still")
        return str(image["src"]) if image else None

    @property
    def sections(self) -> list[tuple[str, str]]:
        return [(str(h["id"]), words_of(h)) for h in self.cells.select(".prose > h2[id]")]
