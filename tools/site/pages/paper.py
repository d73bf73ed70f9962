"""What goes on paper: a lesson's notes, its problems, and its summary."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag

from .lesson import words_of

SCREEN_ONLY = ".anchor-link, .kernel-note, details.source, details.help, .outputs details"


def _views(player: Tag) -> Iterator[dict[str, str]]:
    """The figure at its start and at each preset, with the settings that were drawn."""
    figure: dict[str, Any] = json.loads(player.select("script")[0].text)
    labels = {p["frame"]: p["label"] for p in figure["presets"]} | {0: ""}
    for number, label in sorted(labels.items()):
        state, picture, caption = figure["frames"][number]
        settings = (
            f"{control['label']} = {control['readings'][index]}"
            for control, index in zip(figure["controls"], state, strict=True)
            if index is not None and control["kind"] not in ("button", "points")
        )
        yield {
            "label": label,
            "src": f"{player['data-frames']}{picture}.webp",
            "settings": ", ".join(settings),
            "caption": figure["captions"][caption],
        }


def _cut_at_headings(cells: BeautifulSoup) -> None:
    """Start a cell at each section. A Markdown file comes as one cell."""
    for heading in cells.select("div.cell > h2:not(:first-child)"):
        if cell := heading.parent:
            rest = cells.new_tag("div", attrs={"class": "cell prose"})
            rest.extend([heading, *heading.next_siblings])
            cell.insert_after(rest)


def _section(cells: BeautifulSoup, title: str) -> list[Tag]:
    """The cells from a heading up to the next one. The heading itself is taken out."""
    found, inside = [], False
    for cell in cells.select("div.cell"):
        for heading in cell.select("h2"):
            if inside := words_of(heading) == title:
                heading.extract()
        found += [cell] * inside
    return found


def _html(cells: list[Tag], with_help: bool = True) -> str:
    for fold in (fold for cell in cells for fold in cell.select("details, .withheld")):
        fold["open"] = ""
        if not with_help:
            fold.extract()
    return "".join(map(str, cells))


def sheets(cells: BeautifulSoup, show: Callable[..., str]) -> dict[str, str]:
    """One lesson's share of each kind of sheet. `show(views, alt)` lays out a figure's pictures."""
    for node in cells.select(SCREEN_ONLY):
        node.extract()
    for image in cells.select("img[loading]"):
        del image["loading"]
    for player in cells.select(".player"):
        pictures = show(list(_views(player)), player.select("img")[0]["alt"])
        player.replace_with(BeautifulSoup(pictures, "html.parser"))
    _cut_at_headings(cells)
    problems = [cell.extract() for cell in _section(cells, "Problems")]
    notes = _html(cells.select("div.cell"))
    return {
        "notes": notes,
        "solutions": _html(problems),
        "problems": _html(problems, with_help=False),
        "summary": _html(_section(cells, "Summary")[:1]),
    }
