"""The text that search looks through, as a script: a page from file:// may not fetch data."""

import json
import re
from collections.abc import Iterator, Sequence

from .lesson import Lesson, words_of


def _sections(lesson: Lesson) -> Iterator[dict[str, str]]:
    section = {"url": lesson.page, "lesson": lesson.title, "title": lesson.title, "text": ""}
    for block in lesson.cells.select(".prose > :not(.slide-only), .about, div.source"):
        if block.name == "h2" and block.get("id"):
            yield section
            address = f"{lesson.page}#{block['id']}"
            section = section | {"url": address, "title": words_of(block), "text": ""}
        elif block.name != "h1":
            section["text"] += _without_tex(words_of(block)) + " "
    yield section


def _without_tex(text: str) -> str:
    return re.sub(r"\\(math[a-z]+|boldsymbol|text|operatorname)\b ?|[\\{}]", "", text)


def index_script(lessons: Sequence[Lesson]) -> str:
    sections = [section for lesson in lessons for section in _sections(lesson)]
    return f"window.sections = {json.dumps(sections)};\n"
