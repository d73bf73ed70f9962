"""Check a built site against the lessons: `python .ci/whole_site.py SITE [NOTEBOOK…]`."""

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
import axe
import lab
import numpy as np
import reader
from lessons import LESSONS


def check_figures(browser: Any, top: str, lesson: Path) -> None:
    name = f"{lesson.stem}.html"
    with reader.visit(browser, top, name) as page:
        players = page.locator(".player").evaluate_all("all => all.map(p => p.dataset.name)")
        for figure_name, figure in reader.live_figures(lesson):
            if figure_name in players:
                player = reader.Player(page, players.pop(players.index(figure_name)))
                reader.check_presets(player, figure)
                reader.check_controls(player, figure)
                reader.check_at_random(player, figure, np.random.default_rng(0))
        assert not players, f"{lesson.name} has no live figure for {players}"


def check_layout(browser: Any, top: str, lesson: Path) -> None:
    name = f"{lesson.stem}.html"
    with reader.visit(browser, top, name, (375, 700)) as page:
        reader.check_chapter(page)
        assert not (found := axe.violations(page)), (name, found)
    for size in [(1366, 768), (1024, 768)]:
        with reader.visit(browser, top, f"slides/{name}", size) as page:
            faults = reader.overflowing_slides(page, axe.violations if size[0] > 1024 else None)
            assert not faults, f"slides/{name} at {size}: {faults}"


def check_search(browser: Any, top: str) -> None:
    """The names that other books use lead to the lesson that gives them."""
    for words, lesson in {"length scale": "04", "lengthscale": "04", "kriging": "06"}.items():
        with reader.visit(browser, top, "index.html") as page:
            page.get_by_role("button", name="Search").click()
            page.locator("#search input").fill(words)
            page.locator(f"#search a[href^='{lesson}_']").first.wait_for()


if __name__ == "__main__":
    site = Path(sys.argv[1]).resolve()
    sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
    assert len(sizes) < 20_000 and sum(sizes) < 250e6, (len(sizes), sum(sizes))
    assert not (dead := reader.dead_links(site)), dead
    with reader.served(site) as address, lab.chromium() as chromium:
        check_search(chromium, address)
        for other in [site / "index.html", *site.glob("print/*.html")]:
            with reader.visit(chromium, address, other.relative_to(site).as_posix()) as sheet:
                assert not (found := axe.violations(sheet)), (other.name, found)
        for path in map(Path, sys.argv[2:] or LESSONS):
            check_figures(chromium, address, path)
            check_layout(chromium, site.as_uri() + "/", path)  # from a folder, no Python starts
            print(f"{path.stem}: true, and it fits", flush=True)
