"""Typeset every formula during the build, so that a page needs no script for it and errors are named."""

import html
import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..cache import BuildError, digest, store
from .cells import cell_number
from .lesson import Lesson

SCRIPT = Path(__file__).with_name("typeset.cjs")
MARKED = re.compile(r'<span class="(math[^"]*)" data-formula="(\d+)">[^<]*</span>([.,;:?!)]*)')


def _typeset(request: str, modules: Path, cache: Path) -> bytes:
    record = cache / "maths" / digest(request, SCRIPT.read_bytes(), str(modules))
    if not record.exists():
        command = ["node", str(SCRIPT), str(modules)]
        result = subprocess.run(command, input=request.encode(), capture_output=True)
        if result.returncode:
            raise BuildError(f"MathJax failed:\n{result.stderr.decode(errors='replace')[-2000:]}")
        store(record, result.stdout)
    return record.read_bytes()


class Formulas:
    """Numbers the lessons' formulas. Their HTML is long, so it goes into a page only at the end."""

    def __init__(self, lessons: Sequence[Lesson], macros: str, modules: Path, cache: Path) -> None:
        nodes = [lesson.cells.select("span.math") for lesson in lessons]
        request = [
            [[macros, False], *([node.text, "display" in node["class"]] for node in on_page)]
            for on_page in nodes
        ]
        answer = json.loads(_typeset(json.dumps(request), modules, cache))
        self.styles: str = answer["styles"]
        self.html: list[str] = []
        for lesson, on_page, results in zip(lessons, nodes, answer["pages"], strict=True):
            if error := results[0][1]:
                raise BuildError(
                    f"The file of macros has a mistake: {html.unescape(error)}. "
                    r"It may hold \newcommand, \def and \DeclareMathOperator, but no \usepackage."
                )
            for node, (typeset, error) in zip(on_page, results[1:], strict=True):
                if error:
                    problem = (
                        f"The formula {node.text.strip()} cannot be shown: {html.unescape(error)}."
                    )
                    lesson.report(cell_number(node), problem)
                    typeset = f'<code class="failed">{html.escape(node.text)}</code>'
                node["data-formula"] = str(len(self.html))
                self.html.append(typeset)

    def fill(self, page: str) -> str:
        """Punctuation goes inside a formula's span, or a line could start with it."""

        def typeset(at: re.Match[str]) -> str:
            return f'<span class="{at[1]}">{self.html[int(at[2])]}{at[3]}</span>'

        return MARKED.sub(typeset, page)

    def as_mathml(self, notes: str) -> str:
        """For the speaker's window, which has no style sheet of ours."""

        def mathml(at: re.Match[str]) -> str:
            typeset = self.html[int(at[2])]
            found = re.search(r"<math\b.*</math>", typeset, re.S)
            return (found[0] if found else typeset) + at[3]

        return MARKED.sub(mathml, notes)
