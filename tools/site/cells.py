"""A notebook's cells as HTML, by nbconvert. The book and the decks are both cut from this."""

import ast
import html
from contextlib import suppress
from typing import Any

from bs4 import BeautifulSoup
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors import Preprocessor, TagRemovePreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_output

from lecturelib.exercises import find

from .cache import FRAMES_MIME, HERE
from .execute import LAB_ONLY, figures_in

WIDGET = "application/vnd.jupyter.widget-view+json"


def _tex(source: str, display: bool) -> str:
    return f'<span class="math{" display" * display}">{html.escape(source)}</span>'


class MarkedMath(IPythonRenderer):
    """Marks each formula for KaTeX, so that no other dollar sign is taken for one."""

    def inline_math(self, body: str) -> str:
        return _tex(body, display=False)

    def block_math(self, body: str) -> str:
        return _tex(body, display=True)

    def latex_environment(self, name: str, body: str) -> str:
        return _tex(f"\\begin{{{name}}}{body}\\end{{{name}}}", display=True)


class Figures(Preprocessor):
    """A live figure's widget, still picture and note become one player. Other widgets get a note."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if cell.cell_type != "code":
            return cell, resources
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
            elif data is None or (data and FRAMES_MIME not in data):
                kept.append(output)
        cell.outputs = kept
        return cell, resources


class Exercises(Preprocessor):
    """A cell that ends in `check(name)` shows its code, and hints and a solution for the verdict."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        task, _, last = cell.source.rstrip().rpartition("\n")
        name = last.partition("#")[0].strip().removeprefix("check(").removesuffix(")")
        if cell.cell_type == "code" and last.startswith("check(") and _unsolved(task):
            cell.source, cell.outputs = task.rstrip(), []
            with suppress(ValueError):  # an exercise that the notebook itself defines
                exercise = find(name)
                cell.metadata["exercise"] = {"hints": exercise.hints, "solution": exercise.source()}
        return cell, resources


def _unsolved(code: str) -> bool:
    """Whether `...` still stands for the student's work."""
    try:
        return any(getattr(node, "value", None) is ... for node in ast.walk(ast.parse(code)))
    except SyntaxError:  # IPython's magics
        return False


class CellExporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        attachments = context.get("cell", {}).get("attachments", {})
        renderer = MarkedMath(escape=False, attachments=attachments, anchor_link_text="#")
        text = MarkdownWithMath(renderer=renderer).render(source)
        # Embedding closes every open tag, so it must see a whole <details> and not its first line.
        folder = context["resources"]["metadata"]["path"]
        return IPythonRenderer(escape=False, embed_images=True, path=folder).block_html(text)


def cells_of(notebook: NotebookNode, folder: str) -> BeautifulSoup:
    """One `div.cell` for each cell that is shown. Its `data-slide` is the cell's slide type."""
    exporter = CellExporter(
        template_name="basic",
        template_file="cells.html.j2",
        extra_template_paths=[str(HERE / "templates")],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    for step in (TagRemovePreprocessor(remove_cell_tags={LAB_ONLY}), Figures(), Exercises()):
        exporter.register_preprocessor(step, enabled=True)
    body, _ = exporter.from_notebook_node(notebook, {"metadata": {"path": folder}})
    soup = BeautifulSoup(body, "html.parser")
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
