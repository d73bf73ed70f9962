"""The files that students can download, and open in the lab: the pages and what they name."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..cache import BuildError, Files
from ..drawing.execute import code_cells, files_named
from .edition import Report, edition, for_jupyter
from .model import Course, Page


class Published:
    """`pages` holds each page's text, and `beside` the other files. Both go by their names in the lab."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.pages: dict[Page, str] = {}
        self.beside: dict[str, Path] = {}
        self.code: dict[Page, list[NotebookNode]] = {}
        self.inputs: dict[Page, list[str]] = {}  # the files that its code names

    def add_page(self, page: Page, stored: NotebookNode, report: Report) -> None:
        notebook = for_jupyter(edition(stored, page, self.course, report), page, self.course)
        if page.path.suffix.lower() == ".md":
            self.pages[page] = "\n\n".join(cell.source for cell in notebook.cells)
        else:
            self.pages[page] = nbformat.writes(notebook) + "\n"
        self.code[page] = code_cells(notebook)
        named = [] if page.path.suffix.lower() == ".md" else files_named(page.path, self.code[page])
        names = (self.add_file(page, file) for file in named if not self.course.page_of(file))
        self.inputs[page] = [name for name in names if name]

    def add_file(self, page: Page, file: Path) -> str | None:
        """Publish a file that the page names, and return its name. None if that is not allowed."""
        name = page.name_of(file)
        if not name or not file.is_file() or self.course.is_left_out(file):
            return None
        if self.beside.setdefault(name, file.resolve()) != file.resolve():
            raise BuildError(f"{file} and {self.beside[name]} would both be {name}. Rename one.")
        return name

    def downloads(self) -> Files:
        files: Files = {f"notebooks/{page.name}": text for page, text in self.pages.items()}
        return files | {f"notebooks/{name}": file for name, file in self.beside.items()}
