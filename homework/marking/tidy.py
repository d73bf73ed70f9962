"""The step of `autograde` that leaves only the outputs that are safe to score and to show."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from .course import is_test


def feedback(error: NotebookNode) -> str:
    if error.ename == "NotImplementedError":
        return "No answer."
    if (
        error.ename in ("Wrong", "AnotherId", "Stopped", "NotYet", "AssertionError")
        and error.evalue
    ):
        return error.evalue
    return f"The test met an error: {error.ename}: {error.evalue}"


class Tidy(NbGraderPreprocessor):
    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if is_test(cell):
            # nbgrader would take a warning for a failure, and a traceback would quote the test.
            cell.outputs = [out for out in cell.outputs if out.output_type == "error"][:1]
            for error in cell.outputs:
                error.traceback = [feedback(error)]
        else:
            for output in cell.get("outputs", []):
                if "data" in output:
                    kinds = output.data.keys() & {"text/plain", "image/png"}
                    output.data, output.metadata = {kind: output.data[kind] for kind in kinds}, {}
        return cell, resources

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super().preprocess(nb, resources)
        errors = [out for cell in nb.cells for out in cell.get("outputs", []) if "ename" in out]
        kinds = {error.ename for error in errors}
        if "AnotherId" in kinds:
            nb.metadata.notes.append("The notebook holds another id than its sender's.")
        if kinds & {"SyntaxError", "IndentationError", "TabError", "_IncompleteInputError"}:
            nb.metadata.notes.append("A cell has a syntax error.")
        return nb, resources
