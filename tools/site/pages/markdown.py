"""Markdown to HTML, as JupyterLab reads it. Formulas are only marked here; maths.py typesets them."""

import html
import re
from collections.abc import Mapping
from urllib.parse import unquote

from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

IN_HTML = re.compile(
    r"<(code|pre|script|style)\b.*?</\1>|<[a-zA-Z/!][^>]*>|\\\$|(\$\$?)(.+?)\2", re.S
)

REFERENCE = re.compile(r"\\(eq)?ref\{[^{}]*\}")
BAR = "\ue000"  # stands for a | in a formula, which a table would take for the end of a cell
INLINE = re.compile(r"`[^`\n]*`|\\\$|\$[^$\n]+\$")


def _tex(source: str, display: bool) -> str:
    return (
        f'<span class="math{" display" * display}">{html.escape(source.replace(BAR, "|"))}</span>'
    )


class MarkedMath(IPythonRenderer):
    """Marks each formula, so that no other dollar sign is taken for one."""

    def inline_math(self, body: str) -> str:
        return _tex(body, display=False)

    def block_math(self, body: str) -> str:
        return _tex(body, display=True)

    def latex_environment(self, name: str, body: str) -> str:
        return _tex(f"\\begin{{{name}}}{body}\\end{{{name}}}", display=True)

    def block_html(self, html_: str) -> str:  # type: ignore[override]
        """JupyterLab typesets formulas inside HTML too, such as those in a <summary>."""

        def marked(found: re.Match[str]) -> str:
            return _tex(html.unescape(found[3]), found[2] == "$$") if found[2] else found[0]

        return IN_HTML.sub(marked, html_) + "\n"

    def text(self, text: str) -> str:
        return REFERENCE.sub(lambda found: _tex(found[0], display=False), super().text(text))

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return HTMLRenderer.image(self, text, url, title)  # to_html fills in attachments


def to_html(source: str, attachments: Mapping[str, Mapping[str, str]]) -> str:
    renderer = MarkedMath(escape=False, anchor_link_text="#")
    source = INLINE.sub(lambda at: at[0].replace("|", BAR) if at[0][0] == "$" else at[0], source)
    text = MarkdownWithMath(renderer=renderer).render(source).replace(BAR, "|")
    soup = BeautifulSoup(text, "html.parser")
    for image in soup.select("img[src^='attachment:']"):
        name = str(image["src"]).removeprefix("attachment:")
        for kind, content in (attachments.get(name) or attachments.get(unquote(name), {})).items():
            image["src"] = f"data:{kind};base64,{content}"
    return str(soup)
