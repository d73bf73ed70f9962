"""The site's pages: the front page, a chapter and a deck for each lesson, and the sheets to print."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

import lecturelib

from ..cache import ROOT, Files
from ..course.model import Course, in_words
from .cells import TEMPLATES
from .deck import slides_of
from .lesson import Lesson
from .links import seen_from
from .maths import Formulas
from .paper import sheets
from .search import index_script

STATIC = Path(__file__).with_name("static")
SHARED = [Path(lecturelib.__file__).with_name("live") / n for n in ("pointer.js", "sliders.js")]
SHEETS = {
    "notes": "Notes",
    "problems": "Tutorial sheet",
    "solutions": "Tutorial sheet with solutions",
}


def _code_colours() -> str:
    def rules(style: str) -> str:
        return "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))

    light, dark = rules("xcode"), rules("github-dark")
    return f"{light}\n@media screen and (prefers-color-scheme: dark) {{ .book {{\n{dark}\n}} }}\n"


def _data_credits() -> str:
    files = [ROOT / "data/SOURCES.md", *sorted(ROOT.glob("data/licenses/*"))]
    texts = (f"===== {file.name} =====\n\n{file.read_text('utf-8')}" for file in files)
    return "\ufeff" + "\n\n".join(texts)  # the mark tells a browser that this is UTF-8


def _parts(
    course: Course, lessons: Sequence[Lesson], texts: dict[str, dict[str, str]]
) -> Iterator[dict[str, Any]]:
    """Each part, with its open lessons and the sheets that have something on them."""
    for number, part in enumerate(course.parts, start=1):
        inside = [lesson for lesson in lessons if lesson.source in part.pages]
        withheld = course.withheld_until(part.pages[0])
        offered = [
            {"file": f"print/part-{number}-{kind}.html", "kind": kind, "title": title}
            for kind, title in SHEETS.items()
            if any(texts[lesson.page][kind] for lesson in inside)
            and not (withheld and kind == "solutions")
        ]
        yield {"part": part, "lessons": inside, "sheets": offered, "withheld": withheld}


def pages(course: Course, lessons: Sequence[Lesson], formulas: Formulas) -> Files:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined
    )
    logo = f"static/logo{course.logo.suffix.lower()}" if course.logo else None
    templates.globals.update(course=course, lessons=lessons, logo=logo, lesson=None)
    templates.filters.update(in_words=in_words, as_mathml=formulas.as_mathml)
    files: Files = {f"static/{file.name}": file for file in [*STATIC.iterdir(), *SHARED]}
    files |= {logo: course.logo} if logo and course.logo else {}
    files |= {"static/code.css": _code_colours(), "static/maths.css": formulas.styles}
    files |= {"LICENSE.txt": ROOT / "LICENSE", "DATA.txt": _data_credits()}
    files["static/sections.js"] = index_script(lessons)

    def write(name: str, template: str, **values: Any) -> None:
        top = "../" * name.count("/")
        page = templates.get_template(f"{template}.html.j2").render(top=top, **values)
        files[name] = formulas.fill(page)

    for i, lesson in enumerate(lessons):
        name, cells = f"{lesson.source.path.stem}.html", seen_from("", lesson)
        around = {"before": lessons[max(i - 1, 0) : i], "after": lessons[i + 1 : i + 2]}
        write(name, "chapter", lesson=lesson, cells=cells, **around)
        if lesson.is_notebook:
            slides = slides_of(seen_from("../", lesson, for_slides=True), lesson.report)
            write(f"slides/{name}", "deck", lesson=lesson, slides=slides)

    macros: Any = templates.get_template("player.html.j2").module
    texts = {lesson.page: sheets(seen_from("../", lesson), macros.on_paper) for lesson in lessons}
    parts = list(_parts(course, lessons, texts))
    for about in parts:
        for sheet in about["sheets"]:
            title = " · ".join(filter(None, [about["part"].title, sheet["title"]]))
            values = {"title": title, "kind": sheet["kind"], "inside": about["lessons"]}
            write(sheet["file"], "paper", texts=texts, **values)
    if revision := any(text["summary"] for text in texts.values()):
        values = {"title": "Revision sheet", "kind": "summary", "inside": lessons}
        write("print/revision.html", "paper", texts=texts, **values)
    opening = next(filter(None, (each.cells.select_one(".player") for each in lessons)), None)
    write("index.html", "index", figure=opening, parts=parts, revision=revision)
    return files
