"""What a built site costs its reader: `python benchmarks/site_loading.py [SITE]`.

The bytes of each lesson's first view, and drags over a slow line on the sliders that have the most
to load. Needs the `test` extra and Chromium.
"""

import json
import sys
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from live_figures import drag, lab, reader

LINE = {"offline": False, "latency": 80, "downloadThroughput": 10e6 / 8, "uploadThroughput": 1e6}
SCREEN = {"width": 1366, "height": 768}
# On every animation frame, note whether the picture is another one, and whether it has its pixels.
WATCH = """root => {
    window.log = {frames: 0, blank: 0, moves: 0};
    addEventListener('pointermove', () => log.moves++);
    let last = root.querySelector('img');
    const tick = () => {
        const now = root.querySelector('img');
        log.frames += now !== last;
        log.blank += !(now.complete && now.naturalWidth);
        last = now;
        requestAnimationFrame(tick);
    };
    tick();
}"""


def first_view(browser: Any, address: str) -> float:
    """The megabytes that an empty cache takes in until the network is quiet, uncompressed."""
    with browser.new_page(viewport=SCREEN) as page:
        sizes = []
        page.on("response", lambda answer: sizes.append(int(answer.headers["content-length"])))
        page.goto(address, wait_until="networkidle")
    return sum(sizes) / 1e6


def sliders(site: Path) -> list[tuple[float, int, str, str, str]]:
    """Megabytes, steps, page, figure and name of each slider that moves from a figure's start."""
    found = []
    for path in site.glob("[0-9]*.html"):
        for player in BeautifulSoup(path.read_bytes(), "html.parser").select(".player"):
            data = json.loads(player.script.string)
            start, folder = data["frames"][0][0], site / player["data-frames"]
            for i, control in enumerate(data["controls"]):
                others = start[:i], start[i + 1 :]
                line = {
                    p for state, p, _ in data["frames"] if (state[:i], state[i + 1 :]) == others
                }
                if control["kind"] == "slider" and len(line) > 1:
                    size = sum((folder / f"{name}.webp").stat().st_size for name in line) / 1e6
                    found.append((size, len(line), path.name, player["data-name"], control["name"]))
    return sorted(found, reverse=True)


def slow_drag(browser: Any, address: str, figure: str, control: str) -> str:
    """Mouse moves and frames a second, and blank frames, after three seconds in view."""
    with browser.new_page(viewport=SCREEN) as page:
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", LINE)
        page.goto(address)
        player = reader.Player(page, figure)
        player.root.evaluate("node => node.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(3000)
        player.root.evaluate(WATCH)
        track = player.field(control).locator("[type=range]").bounding_box()
        height = track["y"] + track["height"] / 2
        page.mouse.move(track["x"] + track["width"] / 2, height)
        page.mouse.down()
        seconds = drag(page, track, height)
        log = page.evaluate("log")
    return f"{log['moves'] / seconds:.1f} | {log['frames'] / seconds:.1f} | {log['blank']}"


if __name__ == "__main__":
    built = Path(sys.argv[1] if sys.argv[1:] else "site").resolve()
    with reader.served(built) as top, lab.chromium() as chromium:
        views = sorted((first_view(chromium, top + p.name), p.name) for p in built.glob("*.html"))
        print(f"First view: {views[0][0]:.2f} MB to {views[-1][0]:.2f} MB ({views[-1][1]})")
        print("| Page | Figure | Slider | Pictures | MB | Moves/s | Frames/s | Blank frames |")
        print("|---" * 8 + "|")
        for megabytes, steps, name, *slider in sliders(built)[:5]:
            rates = slow_drag(chromium, top + name, *slider)
            print(f"| {name} | {' | '.join(slider)} | {steps} | {megabytes:.2f} | {rates} |")
