"""Markdown as HTML that runs nothing and fetches nothing. Formulas become MathML."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath

PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|bmp|svg\+xml);base64,[\w+/=\s]+")
NOT_FOR_STUDENTS = {"href", "style", "class", "id"}  # attributes that TeX commands can set


@lru_cache(maxsize=4096)
def formula(tex: str, display: str) -> str:
    try:
        tree = convert_to_element(
            tex.replace(r"\lVert", r"\|").replace(r"\rVert", r"\|"), display=display
        )
        for node in tree.iter():
            node.text = html.unescape(node.text or "")
            node.attrib = {
                k: html.unescape(v) for k, v in node.items() if k not in NOT_FOR_STUDENTS
            }
        markup = ElementTree.tostring(tree, encoding="unicode")
    except (
        Exception
    ):  # the converter has no common base for its errors, and the TeX is still legible
        return f"<code>{html.escape(tex)}</code>"
    return f'<span class="{display}-math">{markup}</span>'


def picture(url: str, text: str) -> str:
    return f'<img src="{url}" alt="{html.escape(text)}">' if PICTURE.fullmatch(url) else ""


class Inert(HTMLRenderer):
    """HTML in the text is shown as it was written."""

    def __init__(self, pictures: Mapping[str, str]) -> None:
        super().__init__(escape=True)
        self.pictures, self.shown = pictures, set[str]()

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name, text = unquote(url).removeprefix("attachment:"), Markup(text).striptags()
        if tag := picture(self.pictures.get(name, url), text):
            self.shown.add(name)
        return tag or f"<em>[The picture {html.escape(name[:200])} is not in the notebook.]</em>"

    def inline_math(self, body: str) -> str:
        return formula(body, "inline")

    def block_math(self, body: str) -> str:
        return formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


@lru_cache(maxsize=256)
def rendered(text: str, pictures: tuple[tuple[str, str], ...]) -> Markup:
    renderer = Inert(dict(pictures))
    parser = MarkdownWithMath(renderer=renderer)
    for rules in (parser.block.rules, parser.block.list_rules, parser.block.block_quote_rules):
        rules.remove("raw_html")  # or a line that starts with a tag would lose its Markdown
    body = parser.render(text)
    rest = (picture(url, name) for name, url in pictures if name not in renderer.shown)
    return Markup(body + "".join(rest))


def markdown(text: str, attachments: Mapping[str, Mapping[str, str]] | None = None) -> Markup:
    """A pasted picture that the text does not place comes at the end."""
    forms = ((name, *form) for name, each in (attachments or {}).items() for form in each.items())
    return rendered(text, tuple((name, f"data:{kind};base64,{data}") for name, kind, data in forms))
