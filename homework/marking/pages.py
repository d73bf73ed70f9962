"""The student's feedback page and the marker's page, from the templates in templates/."""

import re
from pathlib import Path
from typing import Any

import jinja2
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from .course import Homework, is_answer, is_test, is_written, name_of, read
from .markup import markdown
from .restore import added_beside, added_elsewhere
from .result import Part, Result

TEMPLATES = Path(__file__).with_name("templates")
PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
PAGES.filters |= {"markdown": markdown, "number": lambda value: f"{value:g}"}
PAGES.globals |= {each.__name__: each for each in (name_of, is_answer, is_test, is_written)}
PAGES.globals |= {each.__name__: each for each in (added_beside, added_elsewhere)}


def test_says(cell: NotebookNode) -> str:
    return cell.outputs[0].traceback[0] if cell.outputs else "Right."


def verdict(cell: NotebookNode, part: Part) -> str:
    if part.doubted:
        return "To be marked again."
    if part.score is None:
        return "Not marked yet."
    if is_written(cell):
        return "" if part.by_hand else "No answer."
    if part.score == part.automatic:
        return test_says(cell)
    change = f"The marker changed this mark from {part.automatic or 0:g} to {part.score:g}."
    return f"{change} The test had said: {test_says(cell)}" if cell.outputs else change


def feedback_page(name: str, student: str, result: Result) -> str:
    waiting = [part for part in result.parts.values() if part.waiting]
    return PAGES.get_template("feedback.html.j2").render(
        title=f"{name}: feedback for {student}",
        result=result,
        so_far=max(0, result.total - sum(part.score or 0 for part in waiting)),
        to_come=sum(part.points for part in waiting),
        verdict=verdict,
    )


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback` the same page."""

    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> Any:
        about, course = resources["nbgrader"], self.config.CourseDirectory
        homework = Homework(Path(course.root), about["assignment"])
        with Gradebook(course.db_url, course.course_id) as book:
            result = Result.of(book, homework, about["student"])
        page = feedback_page(homework.name, about["student"], result)
        return page, self._init_resources(resources)


def guides(source: NotebookNode) -> dict[str, dict[str, Any]]:
    """For each written answer: its question, its rubric and the model answer."""
    found = {}
    for question, cell in zip(source.cells, source.cells[1:], strict=False):
        if is_written(cell):
            text = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*$", "", cell.source)
            text = text if cell.cell_type == "markdown" else f"```\n{text.strip()}\n```"
            model, _, rubric = text.partition("**Rubric.**")
            pictures = cell.get("attachments", {}).items()
            model, rubric = (
                markdown(each.strip(), {n: p for n, p in pictures if f"attachment:{n}" in each})
                for each in (model, rubric)
            )
            found[name_of(cell)] = {"question": question, "model": model, "rubric": rubric}
    return found


def marking_page(root: Path, notebook: NotebookNode, about: dict[str, Any]) -> str:
    """The formgrader calls this, through the template formgrade.html.j2."""
    source = read(Homework(root, about["assignment_id"]).source)
    return PAGES.get_template("marking.html.j2").render(
        about=about, notebook=notebook, guides=guides(source), test_says=test_says
    )
