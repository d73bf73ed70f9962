"""Text that is written for a slide. It stands in a Markdown cell as a comment, which JupyterLab hides.

<!-- slide: The title
[equation: \\mu]
- $k$ is the kernel
-->
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence

SLIDE = re.compile(r"^<!-- slide:(.*?)(?:\n((?s:.*?)))??-->\n*", re.M)
EQUATION = re.compile(r"^\[equation(?:: *(.*))?\] *$", re.M)
FIGURE = re.compile(r"^\[figure: *(\w+)(?:, *(.*))?\] *$", re.M)


def without_slides(source: str) -> str:
    return SLIDE.sub("", source)


def slides_in(sources: Sequence[str], say: Callable[[str], None]) -> Iterator[tuple[str, str]]:
    """The title and the Markdown of each slide in the first source. The others may lend equations."""

    def equation(asked: re.Match[str]) -> str:
        part = (asked[1] or "").strip()
        for source in sources if part else sources[:1]:
            for found in re.findall(r"\$\$.+?\$\$", without_slides(source), re.S):
                if part in found:
                    return (
                        "\n"
                        + re.sub(r"\\label\{.*?\}|(?<!\\)(?<!right)[.,](?=\s*\$\$)", "", found)
                        + "\n"
                    )
        say(f"A slide asks for {asked[0]}, but the lesson displays no such equation.")
        return ""

    def figure(asked: re.Match[str]) -> str:
        preset = html.escape((asked[2] or "").strip())
        return f'\n<div class="shown" data-figure="{asked[1]}" data-preset="{preset}"></div>\n'

    for title, body in SLIDE.findall(sources[0]):
        body = re.sub(r"^--- *$", "\n---\n", body, flags=re.M)  # or it would underline a heading
        yield title.strip(), FIGURE.sub(figure, EQUATION.sub(equation, body))
