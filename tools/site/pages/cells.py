"""A notebook's cells as HTML, by nbconvert. The book and the decks are both cut from this."""

import ast
import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_output

from lecturelib.exercises import find

from ..cache import FRAMES_MIME
from ..course.edition import Report
from ..drawing.execute import LAB_ONLY, figures_in
from .markdown import to_html
from .slide_text import slides_in, without_slides

TEMPLATES = Path(__file__).with_name("templates")
WIDGET = "application/vnd.jupyter.widget-view+json"
NEEDS_JUPYTER = re.compile(r"application/(vnd|javascript|pdf)|text/vnd")


def _with_players(cell: NotebookNode) -> None:
    """A live figure's widget, still picture and note become one player. Other widgets get a note."""
    figures = {figure["widget"]: figure for figure in figures_in(cell.outputs)}
    outputs, kept = iter(cell.outputs), []
    for output in outputs:
        data = output.get("data")
        if data and WIDGET in data:
            if figure := figures.get(data[WIDGET]["model_id"]):
                kept.append(new_output("display_data", metadata={"figure": figure}))
                next(outputs), next(outputs)
            else:
                cell.metadata["needs_kernel"] = True
        elif data and "text/latex" in data and "text/html" not in data:
            kept.append(new_output("display_data", {"text/markdown": data["text/latex"]}))
        elif data is None or (data and FRAMES_MIME not in data):
            kept.append(output)
    cell.outputs = kept


def _with_help(cell: NotebookNode, withheld: str) -> None:
    """A cell that ends in `check(name)` shows its code, and hints and a solution for the verdict."""
    task, _, last = cell.source.rstrip().rpartition("\n")
    name = last.partition("#")[0].strip().removeprefix("check(").removesuffix(")")
    if last.startswith("check(") and _unsolved(task):
        cell.source, cell.outputs = task.rstrip(), []
        about: dict[str, Any] = {"hints": [], "withheld": withheld}
        with suppress(ValueError):  # an exercise that is defined outside the lessons
            about |= {"hints": find(name).hints, "solution": find(name).source()}
        cell.metadata["exercise"] = about


def _unsolved(code: str) -> bool:
    """Whether `...` still stands for the student's work."""
    try:
        return any(getattr(node, "value", None) is ... for node in ast.walk(ast.parse(code)))
    except SyntaxError:  # IPython's magics
        return False


class CellExporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        return to_html(source, context.get("cell", {}).get("attachments", {}))


@cache
def _exporter() -> CellExporter:
    return CellExporter(
        template_name="basic",
        template_file="cells.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )


def _prepare(notebook: NotebookNode, report: Report, withheld: str) -> None:
    prose = [cell.source if cell.cell_type == "markdown" else "" for cell in notebook.cells]
    for number, cell in enumerate(notebook.cells, start=1):
        cell.metadata["number"], say = number, partial(report, number)
        if cell.cell_type == "markdown":
            nearest_first = [*reversed(prose[:number]), *prose[number:]]
            cell.metadata["slides"] = list(slides_in(nearest_first, say))
            cell.source = without_slides(cell.source)
        elif cell.cell_type == "code":
            _with_players(cell)
            _with_help(cell, withheld)
            cell.metadata["defines"] = " ".join(re.findall(r"^def (\w+)", cell.source, re.M))
            kinds = (kind for output in cell.outputs for kind in output.get("data", {}))
            for kind in filter(NEEDS_JUPYTER.match, kinds):
                say(f"An output of the kind {kind} may show only in JupyterLab.")
    notebook.cells = [c for c in notebook.cells if LAB_ONLY not in c.metadata.get("tags", [])]


def cell_number(node: Tag) -> int:
    cell = node.find_parent("div", class_="cell")
    return int(str(cell["data-cell"])) if cell else 0


def cells_of(notebook: NotebookNode, report: Report, withheld: str = "") -> BeautifulSoup:
    """One `div.cell` for each cell that is shown. `withheld` stands in for exercises' solutions."""
    _prepare(notebook, report, withheld)
    soup = BeautifulSoup(_exporter().from_notebook_node(notebook)[0], "html.parser")
    for diagram in soup.select(".jp-Mermaid"):
        report(cell_number(diagram), "A Mermaid diagram is shown as its source. Use a picture.")
    for block in soup.select("pre"):
        block["tabindex"] = "0"  # it may have to scroll
    for node in soup.select(f".{LAB_ONLY}"):
        parent = node.parent
        node.extract()
        if parent and parent.name in ("p", "li") and not (parent.text.strip() or parent.find()):
            parent.extract()
    for note in soup.select(".lecturelib-form-note"):  # it speaks of running the lesson
        note.extract()
    for lead in soup.select(".prose > p > strong:first-child"):
        if lead.text == "Predict." and lead.parent:
            lead.parent["class"] = "predict"
    for table in soup.select(".prose table, .outputs table"):
        if not table.find_parent(class_="player"):
            table.wrap(soup.new_tag("div", attrs={"class": "wide", "tabindex": "0"}))
    return soup
