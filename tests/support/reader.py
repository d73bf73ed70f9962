"""The built site in a browser, and what every page, deck and player must do there."""

import base64
import io
import json
import re
import threading
from contextlib import contextmanager, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup
from lessons import read
from PIL import Image

from lecturelib.live import Live
from lecturelib.live.controls import ends
from tools.site.frames import SCALE

LAB_WORDS = ["Not attempted", "Run All Cells", "run the lesson to", "Shift+Enter"]
# Times differ from run to run. Of a figure that draws some, only this share, from the left, is compared.
UNTIMED = {"scoreboard": 0.6}
PIXELS = """image => {
    const canvas = document.createElement('canvas');
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext('2d').drawImage(image, 0, 0);
    return canvas.toDataURL().split(',')[1];
}"""
# What sticks out of the slide on screen, or would have to be scrolled.
OVERFLOW = """() => {
    const sheet = Reveal.getCurrentSlide().querySelector('.sheet'), box = sheet.getBoundingClientRect();
    const wide = [sheet, ...sheet.querySelectorAll('.display, .wide, pre, .caption, .control')]
        .filter(node => node.scrollWidth > node.clientWidth + 1).map(node => `${node.className} is too wide`);
    const over = sheet.scrollHeight - sheet.clientHeight;
    const outside = box.left < -1 || box.top < -1 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1;
    return [...wide, ...(over > 1 ? [`${over} px too high`] : []), ...(outside ? ['off the screen'] : [])];
}"""


class Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


@contextmanager
def served(site):
    """The site's address under a sub-path, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=site.parent)) as server:
        server.handle_error = lambda *_: None  # a page that closes drops its connections
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


@contextmanager
def visit(browser, top, name, size=(1366, 768), **options):
    """A page that can reach only what is under `top`. Asking for more, or any error, fails."""
    viewport, faults = {"width": size[0], "height": size[1]}, []
    with browser.new_context(viewport=viewport, **options) as context:
        context.route(
            re.compile(f"^(?!{re.escape(top)})"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "404" in said.text and faults.append(said.location))
        page.goto(top + name)
        if name.startswith("slides/"):
            page.wait_for_function("Reveal.isReady()")
        yield page
        assert not faults, f"{name}: {faults}"


def live_figures(path):
    """A lesson's figures by name, from running its code here."""
    names, figures = {}, {}
    for cell in read(path).cells:
        if cell.cell_type == "code":
            with redirect_stdout(io.StringIO()):
                exec(cell.source, names)
            for name, value in names.items():
                if isinstance(value, Live) and figures.get(name) is not value:
                    figures[name] = value
                    yield name, value  # before a later cell reuses its variables


class Player:
    def __init__(self, page, name):
        self.root = page.locator(f".player[data-name='{name}']")
        self.compared = UNTIMED.get(name, 1)
        self.data = json.loads(self.root.locator("script").text_content())
        self.controls = {control["name"]: control for control in self.data["controls"]}

    def field(self, name):
        return self.root.locator(f"[data-control='{list(self.controls).index(name)}']")

    def settle(self):
        self.root.evaluate("""async player => {
            while (player.ariaBusy === 'true') await new Promise(done => setTimeout(done, 5));
        }""")

    def press(self, label):
        self.root.locator("button").get_by_text(label, exact=True).click()
        self.settle()

    def move(self, name, index):
        field, kind = self.field(name), self.controls[name]["kind"]
        if kind == "slider":
            field.locator("input").fill(str(index))
        elif kind == "toggle":
            field.locator("input").set_checked(bool(index))
        elif kind == "button":
            field.click()
        else:
            field.locator("select").select_option(index=index)
        self.settle()

    def readings(self):
        """What each field that applies says on the screen."""
        pairs = self.root.locator(".control:not(.idle)").evaluate_all("""fields => fields.map(field => [
            field.dataset.control,
            field.querySelector('.reading')?.textContent ?? field.querySelector('select')?.value
                ?? (field.querySelector('input').checked ? 'on' : 'off')])""")
        return {list(self.controls)[int(i)]: text for i, text in pairs}

    def caption(self):
        return BeautifulSoup(self.root.locator(".caption").inner_html(), "html.parser")

    def showing(self):
        return self.root.locator("img").get_attribute("src").split("/")[-1], str(self.caption())

    def wrong_pixels(self, image):
        """How many differ by more than compression explains."""
        png = base64.b64decode(self.root.locator("img").evaluate(PIXELS))
        ours, theirs = (
            np.asarray(i.convert("L"), int) for i in (Image.open(io.BytesIO(png)), image)
        )
        return int((np.abs(ours - theirs)[:, : round(self.compared * image.width)] > 60).sum())

    def values_read(self, figure):
        """The readings as values for the live figure, found from the text on the screen alone."""
        values = {}
        for name, text in self.readings().items():
            control = figure.controls[name]
            if ends(control):
                number, present = float(text.replace("−", "-")), figure.values[name]
                values[name] = present if number == pytest.approx(present, 5e-4, 0) else number
            else:
                values[name] = text == "on" if self.controls[name]["kind"] == "toggle" else text
        return values

    def assert_true_to(self, figure):
        """Set the live figure to the readings, and expect its picture and its caption."""
        figure.set(**self.values_read(figure))
        where = f"{figure.function.__name__} at {self.readings()}"
        assert self.caption() == BeautifulSoup(figure.caption, "html.parser"), where
        assert self.wrong_pixels(figure.render(scale=SCALE)[0]) < 5, where
        greyed = {name for name, control in figure.controls.items() if control.disabled}
        assert not greyed & self.readings().keys(), where


def check_presets(player, figure):
    """The start and each preset are exactly the live figure's."""
    for label, preset in [("Reset", {}), *figure.presets.items()]:
        player.press("Reset")
        player.press(label)
        figure.reset()
        figure.set(**preset)
        wanted = figure.values
        player.assert_true_to(figure)
        assert all(figure.values[name] == wanted[name] for name in player.readings()), label


def check_controls(player, figure):
    """Each control on offer changes the picture or the caption, to what the live figure shows."""
    for name, control in player.controls.items():
        if not control["moves"] or control["kind"] == "points":
            continue
        player.press("Reset")
        figure.reset()
        for other, wanted in figure.only.get(name, {}).items():
            figure.set(**{other: wanted[0] if isinstance(wanted, list) else wanted})
            player.move(other, int(getattr(figure.controls[other], "index", figure.values[other])))
        seen, count = {player.showing()}, len(control["readings"])
        for index in [1] if control["kind"] == "button" else [0, count - 1, (count + 1) // 3]:
            player.move(name, index)
            seen.add(player.showing())
            assert player.readings().get(name) in (None, control["readings"][index])
        if control["kind"] == "button":
            figure.set(**{name: 1})
        player.assert_true_to(figure)
        assert len(seen) > 1, f"{name} changes nothing in {figure.function.__name__}"


def check_chapter(page):
    """Its mathematics is typeset, it says nothing meant for JupyterLab, and it fits the window."""
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.locator(".math").count() == page.locator(".math .katex").count(), page.url
    assert not page.locator(".katex [mathcolor='#cc0000']").all_text_contents(), page.url
    prose = " ".join(page.locator(".prose").all_inner_texts())
    assert "$" not in prose and not re.search(r"\s\*\*\w", prose), page.url
    text = page.locator("main").inner_text()
    assert not [words for words in LAB_WORDS if words in text], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def overflowing_slides(page):
    """With every step shown, and for a figure with its longest caption too."""
    found = []
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({number}, 0, 99); document.fonts.ready")
        page.evaluate("""document.querySelectorAll('.present .player').forEach(player => {
            const {captions} = JSON.parse(player.querySelector('script').textContent);
            player.querySelector('.caption').innerHTML = captions.reduce((a, b) => b.length > a.length ? b : a);
        })""")
        found += [f"slide {number + 1}: {fault}" for fault in page.evaluate(OVERFLOW)]
    return found


def dead_links(site):
    """Addresses within the site that lead to no file or no heading, and files loaded from outside."""
    pages = {
        path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.glob("**/*.html")
    }
    dead = []
    for path, page in pages.items():
        for node in page.select("[href], [src]"):
            link = urlsplit(node.get("href") or node["src"])
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if link.scheme or link.netloc:
                sound = link.scheme == "data" or (node.name == "a" and link.scheme != "notebook")
            else:
                ids = [link.fragment, unquote(link.fragment)]
                sound = target.is_file() and (not link.fragment or pages[target].find(id=ids))
            dead += [] if sound else [f"{path.name}: {link.geturl()}"]
        for player in page.select(".player"):
            names = {frame[1] for frame in json.loads(player.script.string)["frames"]}
            files = [path.parent / player["data-frames"] / f"{name}.webp" for name in names]
            dead += [f"{path.name}: {file.name}" for file in files if not file.exists()]
    return dead
