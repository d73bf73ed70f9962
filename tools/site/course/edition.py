"""A page as students get it. The book, the decks, search, paper and the lab all start from this."""

import copy
import posixpath
import re
from collections.abc import Callable
from urllib.parse import quote, urlsplit

from nbformat import NotebookNode

from .model import Course, Page, in_words

Report = Callable[[int, str], None]  # a cell's number, counted from 1, and what is wrong there
LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(([^()\s]+)\)")
NEXT = re.compile(r"^\*\*Next:\*\*.*?(\n\n|\Z)", re.M | re.S)
# A fold called Answer is a solution too, unless it starts with the letter of a quick question's option.
SOLUTION = re.compile(
    r"<details[^>]*>\s*<summary[^>]*>(?:(?!</summary>).)*?"
    r"(solution|answer(?!(?:(?!</summary>).)*</summary>\s*\*\*[A-H]\.))",
    re.I | re.S,
)
PRINTS_SOLUTION = re.compile(r"^\s*([\w.]*\bexercises\.)?solution\(", re.M)
UNFOLDED = re.compile(r"^(#+ |\*\*)(worked |model )?(solution|answer)", re.I | re.M)
ABOUT_THE_SOURCES = re.compile(
    r"^> \*\*Beside the slides.*(\n>.*)*\n*"
    r"|(?<=^\*)Covers lecture [AB]\b.*?\. (?=Builds|Needs|Draws|About)"
    r'|<span class="source-lectures">(?s:.*?)</span>',
    re.M,
)


def without_solutions(text: str, note: str) -> str:
    """Put the note in the place of each fold that holds a solution, and of any folds inside it."""
    while found := SOLUTION.search(text):
        depth, end = 0, len(text)
        for tag in re.finditer(r"<(/?)details[^>]*>", text[found.start() :], re.I):
            depth += -1 if tag[1] else 1
            if not depth:
                end = found.start() + tag.end()
                break
        text = f'{text[: found.start()]}<em class="withheld">{note}</em>{text[end:]}'
    return text


def solutions_note(course: Course, page: Page) -> str:
    day = course.withheld_until(page)
    return f"The solution will be here from {in_words(day)}." if day else ""


def _in_order(text: str, page: Page, course: Course) -> str:
    """Drop a paragraph "Next: …" whose link is not the next page."""
    following = course.pages[course.pages.index(page) + 1 :][:1]

    def kept(paragraph: re.Match[str]) -> str:
        link = LINK.search(paragraph[0])
        file = page.file_at(link[2]) if link else None
        other = course.page_of(file)
        wrong = course.is_left_out(file) or (other and following and other not in following)
        return "" if wrong else paragraph[0]

    return NEXT.sub(kept, text)


def _without_dead_links(text: str, page: Page, course: Course) -> tuple[str, list[str]]:
    """The text, and the names of the pages that it referred to in vain."""
    names: list[str] = []

    def kept(link: re.Match[str]) -> str:
        if course.is_left_out(file := page.file_at(link[2])) and file:
            names.append(file.stem)
            return link[1]
        return link[0]

    return LINK.sub(kept, text), list(dict.fromkeys(names))


def edition(notebook: NotebookNode, page: Page, course: Course, report: Report) -> NotebookNode:
    notebook, note = copy.deepcopy(notebook), solutions_note(course, page)
    for number, cell in enumerate(notebook.cells, start=1):
        if note and cell.cell_type == "code" and PRINTS_SOLUTION.search(cell.source):
            cell.outputs = []
        if cell.cell_type == "markdown":
            text = without_solutions(cell.source, note) if note else cell.source
            if note and UNFOLDED.search(text):
                report(
                    number, "This looks like a solution, but is not in a fold, so it is published."
                )
            text = text if course.source_lectures else ABOUT_THE_SOURCES.sub("", text)
            cell.source, absent = _without_dead_links(_in_order(text, page, course), page, course)
            if absent:
                report(number, f"It refers to pages that are left out: {', '.join(absent)}.")
    return notebook


def for_jupyter(notebook: NotebookNode, page: Page, course: Course) -> NotebookNode:
    """An edition that works in the lab: its links lead to the lab's files, and it has the macros."""

    def moved(link: re.Match[str]) -> str:
        other, address = course.page_of(page.file_at(link[2])), urlsplit(link[2])
        if not (other and address.path):
            return link[0]
        path = quote(posixpath.relpath(other.name, posixpath.dirname(page.name) or "."))
        return f"[{link[1]}]({address._replace(path=path).geturl()})"

    notebook = copy.deepcopy(notebook)
    notebook.cells = [c for c in notebook.cells if c.source or c.cell_type != "markdown"]
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        cell.source = LINK.sub(moved, cell.source)
    names = re.findall(
        r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\{?(\\\w+)", course.macros
    )
    if any(re.search(rf"{re.escape(n)}(?![a-zA-Z])", c.source) for n in names for c in prose):
        one_line = " ".join(re.sub(r"(?<!\\)%.*", "", course.macros).split())
        prose[0].source = f"${one_line}$\n\n{prose[0].source}"
    return notebook
