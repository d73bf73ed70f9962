"""Cut a lesson's cells into slides: by the slides written in them, or else by their slide types."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from ..course.edition import Report
from .cells import cell_number
from .lesson import words_of

MOST_WORDS = 90  # on a slide that is cut from a cell with no slide type
TITLE_WORDS = 25  # under the title
EQUATION_WORDS = 20  # the room that a displayed equation takes


@dataclass
class Slide:
    """The parts are HTML. Beside a figure, the `questions` take turns with their answers, the steps."""

    kind: str  # "title", "predict", "figure", "picture" or "text"
    heading: str
    body: str
    questions: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _html(blocks: list[Tag]) -> str:
    return "".join(map(str, blocks))


def _children(node: Tag) -> list[Tag]:
    return [child for child in node.children if isinstance(child, Tag)]


def _inside(fold: Tag) -> list[Tag]:
    return [child for child in _children(fold) if child.name != "summary"]


def _pages(blocks: list[Tag]) -> Iterator[list[Tag]]:
    """Paragraphs in runs that fit a slide. A heading starts a new run."""
    page: list[Tag] = []
    used = 0
    for block in blocks:
        words = len(words_of(block).split()) + EQUATION_WORDS * len(block.select(".display"))
        heading = block.name in ("h1", "h2", "h3")
        room = TITLE_WORDS if page and page[0].name == "h1" else MOST_WORDS
        if page and (heading or ((used or room == TITLE_WORDS) and used + words > room)):
            yield page
            page, used = [], 0
        page.append(block)
        used += 0 if heading else words
    if page:
        yield page


def _show_figures(cells: BeautifulSoup, report: Report) -> None:
    """Put a picture of the figure, at its start or at a preset, where a slide asks for one."""
    for place in cells.select("[data-figure]"):
        name, label = place["data-figure"], place["data-preset"]
        image = copy.copy(cells.select_one(f"[data-defines~='{name}'] .outputs img"))
        script = cells.select_one(f"[data-defines~='{name}'] .player script")
        figure = json.loads(script.text) if script else {"presets": []}
        frames = [figure["frames"][p["frame"]] for p in figure["presets"] if p["label"] == label]
        if not image or (label and not frames):
            report(
                cell_number(place), f"A slide asks for a figure that is not there: {name} {label}"
            )
            continue
        for _, picture, _ in frames:
            image["src"] = f"{str(image['src']).rpartition('/')[0]}/{picture}.webp"
        image.attrs = {"src": image["src"], "alt": image["alt"]}
        place.append(image)


def _parts(cells: BeautifulSoup) -> Iterator[tuple[str, list[Tag]]]:
    """Each cell's slide type and blocks. With no type, text and pictures are shown, and code is not.

    Written slides take the place of their cell's prose, which becomes their notes. But they come
    after a title or an Explanation, and before a Predict, and those are shown too.
    """
    for cell in cells.select("div.cell"):
        written = [("written", _children(slide.extract())) for slide in cell.select(".slide-only")]
        kind, blocks = str(cell["data-slide"]), _children(cell)
        fold = words_of(blocks[0]) if blocks and blocks[0].name == "details" else ""
        if "code" in cell["class"]:
            blocks = cell.select("div.source, .outputs" if kind else ".outputs")
            yield kind or ("slide" if cell.select("img") else "skip"), blocks
        elif fold.startswith("Explanation"):
            yield from [(kind or "fragment", blocks), *written]
        elif any(len(slide) > 1 for _, slide in written) and not cell.select("h1, p.predict"):
            yield from [("notes ahead", blocks), *written]
        else:
            typed = (
                [(kind or "skip", blocks)]
                if kind or fold
                else [("slide", p) for p in _pages(blocks)]
            )
            yield from typed + written if cell.h1 else written + typed


def _turns(blocks: list[Tag]) -> list[str]:
    """The items of a numbered list, if the blocks are one or end in one. Otherwise all of them."""
    if blocks and blocks[-1].name == "ol":
        return [item.decode_contents() for item in _children(blocks[-1])]
    return [_html(blocks)]


def _slide(heading: str, blocks: list[Tag]) -> Slide:
    shown = [block for block in blocks if block.name != "details"]
    slide = Slide("text", heading, _html(shown))
    if blocks[0].name == "h1":
        slide.kind, slide.heading = "title", ""
    elif any("outputs" in block.get_attribute_list("class") and block.img for block in blocks):
        slide.kind = "figure"
    elif "predict" in blocks[0].get_attribute_list("class"):
        slide.kind, slide.questions = "predict", _turns(shown)
        if shown[-1].name == "ol":
            slide.questions = [f"<strong>Predict.</strong> {text}" for text in slide.questions]
    for fold in (block for block in blocks if block.name == "details"):
        is_answer = words_of(fold).startswith("Answer")
        (slide.steps if is_answer else slide.notes).append(_html(_inside(fold)))
    return slide


def _written(blocks: list[Tag]) -> Slide:
    """A rule divides its body into steps."""
    body, *steps = _html(blocks[1:]).split("<hr/>")
    kind = "picture" if any(block.img for block in blocks) else "text"
    return Slide(kind, blocks[0].decode_contents(), body, steps=steps)


class Deck:
    def __init__(self) -> None:
        self.slides: list[Slide] = []
        self.heading, self.new_section = "", True
        self.title = ""  # written for the next slide that comes from a cell
        self.waiting: list[str] = []  # notes for the next slide

    def begin(self, slide: Slide) -> None:
        if slide.kind == "figure" and self.slides and self.slides[-1].kind == "predict":
            asked = self.slides.pop()
            slide.questions, slide.notes[:0] = asked.questions, asked.notes
        slide.notes[:0], self.waiting, self.new_section = self.waiting, [], False
        self.slides.append(slide)

    def add(self, kind: str, blocks: list[Tag]) -> None:
        if kind == "written" and len(blocks) == 1:
            self.title = blocks[0].decode_contents()
            return
        if kind == "written":
            return self.begin(_written(blocks))
        for title in (block for block in blocks if block.name == "h2"):
            self.heading, self.new_section = title.decode_contents(), True
        body = [block for block in blocks if block.name != "h2"]
        if kind == "skip" or not body:
            return
        if kind.startswith("notes"):
            ahead = self.new_section or kind == "notes ahead"
            (self.waiting if ahead else self.slides[-1].notes).append(_html(blocks))
        elif kind in ("slide", "subslide") or self.new_section:
            self.begin(_slide(self.title or self.heading, body))
            self.title *= self.slides[-1].kind == "predict"
        elif kind != "fragment":  # Jupyter's "-": more of the same slide
            self.slides[-1].body += _html(body)
        elif body[0].name == "details":
            first = _inside(body[0])[:1]
            self.slides[-1].steps += (
                _turns(first) if self.slides[-1].questions[1:] else [_html(first)]
            )
            self.slides[-1].notes.append(_html(_inside(body[0]) + body[1:]))
        else:
            self.slides[-1].steps.append(_html(body))


def slides_of(cells: BeautifulSoup, report: Report) -> list[Slide]:
    for anchor in cells.select(".anchor-link"):
        anchor.extract()
    _show_figures(cells, report)
    deck = Deck()
    for kind, blocks in _parts(cells):
        deck.add(kind, blocks)
    if deck.slides:
        deck.slides[-1].notes += deck.waiting
    return deck.slides
