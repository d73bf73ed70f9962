"""Point a page's links and pictures at the site's files."""

import base64
import copy
import mimetypes
import re
from urllib.parse import quote, urlsplit

from bs4 import BeautifulSoup, Tag

from ..cache import ROOT, Files, digest
from ..course.published import Published
from .cells import cell_number
from .lesson import Lesson

ADDRESSES = ("href", "src", "poster", "data-frames", "data-program")
EMBEDDED = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.S)


def _target(address: str, node: Tag, lesson: Lesson, published: Published) -> str | None:
    """An address from the site's top folder. None for a file that the site does not hold."""
    course, page, link = lesson.course, lesson.source, urlsplit(address)
    if link.scheme == "run":
        if lesson.has_lab:
            node.string = "run the lesson in your browser"
        return lesson.lab(link.path) or lesson.binder or lesson.notebook
    file = page.file_at(address.removeprefix("attachment:"))
    if not file:
        return address
    fragment = f"#{link.fragment}" if link.fragment else ""
    if other := course.page_of(file):
        return other.address + fragment
    if name := published.add_file(page, file):
        return quote(f"notebooks/{name}") + fragment
    if file.is_relative_to(ROOT) and file.exists() and page.is_lesson and node.name == "a":
        inside = quote(file.relative_to(ROOT).as_posix())
        at = f"https://github.com/{course.repository}/blob/HEAD/{inside}{fragment}"
        return at if course.repository and not course.is_left_out(file) else None
    why = (
        "is not open, or is hidden or outside the course's folder"
        if file.is_file()
        else "was not found"
    )
    lesson.report(cell_number(node), f"{address} {why}, so it is not published.")
    return None


def resolve_links(lesson: Lesson, published: Published) -> Files:
    """Make addresses start at the site's top; dead links become text. Returns the page's pictures."""
    pictures: Files = {}
    for node in lesson.cells.select("a[href], [src]:not(.player *)"):
        key = "href" if node.name == "a" else "src"
        if embedded := EMBEDDED.fullmatch(str(node[key])):
            content = base64.b64decode(embedded[2])
            name = f"pictures/{digest(content)}{mimetypes.guess_extension(embedded[1]) or ''}"
            node[key], pictures[name] = name, content
        elif target := _target(str(node[key]), node, lesson, published):
            node[key] = target
            if target == lesson.notebook:
                node["download"] = ""
        else:
            node.append(str(node.get("alt", "")))
            node.unwrap()
    for player in lesson.cells.select(".player") if lesson.has_lab else []:
        player["data-program"] = quote(f"python/lessons/{lesson.source.path.stem}.json")
    return pictures


def seen_from(top: str, lesson: Lesson, for_slides: bool = False) -> BeautifulSoup:
    """The lesson's cells for a page that reaches the site's top folder by `top`."""
    cells = copy.copy(lesson.cells)
    for slide in [] if for_slides else cells.select(".slide-only"):
        slide.extract()
    for node in cells.find_all(True) if top else []:
        for key in node.attrs.keys() & ADDRESSES:
            link = urlsplit(str(node[key]))
            if link.path and not (link.scheme or link.netloc):
                node[key] = f"{top}{node[key]}"
    return cells
