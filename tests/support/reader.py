"""The built site in a browser, and what every page, deck and player must do there."""

import base64
import io
import json
import re
import threading
from contextlib import contextmanager, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from urllib.parse import parse_qs, unquote, urlsplit
from urllib.request import url2pathname

import numpy as np
import pytest
from bs4 import BeautifulSoup
from lessons import read
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from lecturelib.live import Live
from tools.site.drawing.frames import SCALE

LAB_WORDS = ["Not attempted", "Run All Cells", "run the lesson to", "Shift+Enter"]
# Times differ from run to run. Of a figure that draws some, only this share, from the left, is compared.
UNTIMED = {"scoreboard": 0.6}
BLUR, ALIKE = ImageFilter.GaussianBlur(6), 0.11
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


def is_missing(said):
    """JupyterLite also asks the server about the folders that a student makes, which is no fault."""
    return "404" in said.text and not re.search(r"/api/contents/.+/all\.json", said.location["url"])


@contextmanager
def visit(browser, top, name, size=(1366, 768), expected=None, **options):
    """A page that can reach only what is under `top`. Asking for more, or an unexpected error, fails."""
    viewport, faults = {"width": size[0], "height": size[1]}, []
    with browser.new_context(viewport=viewport, **options) as context:
        context.route(
            re.compile(f"^(?!{re.escape(top)})"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.on("pageerror", lambda error: error.message == expected or faults.append(error))
        page.on("console", lambda said: is_missing(said) and faults.append(said.location))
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
        self.name = name
        self.compared = UNTIMED.get(name, 1)
        self.data = json.loads(self.root.locator("script").text_content())
        self.controls = {control["name"]: control for control in self.data["controls"]}

    def field(self, name):
        return self.root.locator(f"[data-control='{list(self.controls).index(name)}']")

    def settle(self):
        expect(self.root).not_to_have_attribute("aria-busy", "true", timeout=180_000)

    def press(self, label):
        self.root.locator("button").get_by_text(label, exact=True).click()
        self.settle()

    def move(self, name, index):
        field, kind = self.field(name), self.controls[name]["kind"]
        if kind == "slider":
            field.locator("[type=range]").fill(str(index))
        elif kind == "toggle":
            field.locator("input").set_checked(bool(index))
        elif kind == "words":
            field.locator("input").fill(self.controls[name]["values"][index])
        elif kind == "button":
            field.click()
        else:
            field.locator("select").select_option(index=index)
        self.settle()

    def type(self, name, text):
        box = self.field(name).locator("[type=text]")
        box.fill(str(text))
        box.press("Enter")
        self.settle()

    def click(self, x, y):
        """At shares of the picture's width and height, from its top left corner."""
        stage = self.root.locator(".stage")
        box = stage.bounding_box()
        stage.click(position={"x": x * box["width"], "y": y * box["height"]})
        self.settle()

    def status(self):
        return self.root.locator(".status")

    def points(self):
        """Those that the page's Python holds."""
        request = {
            "kind": "look",
            "name": self.name,
            "cell": self.data["cell"],
            "scale": 1,
            "adds": 0,
        }
        values = self.root.evaluate("async (_, r) => (await python.ask(r)).values", request)
        return {name: values[name] for name, c in self.controls.items() if c["kind"] == "points"}

    def readings(self):
        """What each field that applies says on the screen."""
        fields = self.root.locator(".control[data-control]:not(.idle)")
        pairs = fields.evaluate_all("""fields => fields.map(field => [
            field.dataset.control,
            field.querySelector('[type=text], select')?.value
                ?? (field.querySelector('input').checked ? 'on' : 'off')])""")
        return {list(self.controls)[int(i)]: text for i, text in pairs}

    def caption(self):
        return BeautifulSoup(self.root.locator(".caption").inner_html(), "html.parser")

    def showing(self):
        return self.root.locator("img").get_attribute("src").split("/")[-1], str(self.caption())

    def wrong_pixels(self, image):
        """How many differ by more than compression explains."""
        ours, theirs = (np.asarray(i.convert("L"), int) for i in (self.picture(), image))
        return int((np.abs(ours - theirs)[:, : round(self.compared * image.width)] > 60).sum())

    def picture(self):
        image = self.root.locator("img")
        if (address := urlsplit(image.evaluate("image => image.src"))).scheme == "file":
            return Image.open(url2pathname(address.path))  # a script may not read its pixels
        return Image.open(io.BytesIO(base64.b64decode(image.evaluate(PIXELS))))

    def difference(self, figure, values=None):
        """From the live figure's picture, as a share of its ink, with both blurred and aligned.

        The browser has its own version of matplotlib, whose layout differs by a few pixels.
        """
        picture, (width, height) = self.picture(), figure.size
        part = (0, 0, round(self.compared * width), height)
        ours, theirs = (
            255 - np.asarray(i.convert("RGB").resize(figure.size).crop(part).filter(BLUR), float)
            for i in (picture, figure.render(values, picture.width / width)[0])
        )
        shifted = (np.roll(ours, shift, (0, 1)) for shift in product(range(-2, 3), repeat=2))
        return min(np.abs(each - theirs).sum() for each in shifted) / theirs.sum()

    def values_read(self, figure):
        """The readings as values for the live figure, found from the text on the screen alone."""
        values = {}
        for name, text in self.readings().items():
            if self.controls[name]["kind"] == "slider":
                number, present = float(text.replace("−", "-")), figure.values[name]
                values[name] = present if number == pytest.approx(present, 5e-4, 0) else number
            else:
                values[name] = text == "on" if self.controls[name]["kind"] == "toggle" else text
        return values

    def assert_true_to(self, figure):
        """Set the live figure to the readings, and expect its picture and its caption."""
        figure.set(**self.values_read(figure))
        where = f"{figure.function.__name__} at {self.readings()}"
        caption = BeautifulSoup(figure.caption, "html.parser")
        assert self.compared < 1 or self.caption() == caption, (where, self.caption(), caption)
        if self.showing()[0].endswith(".webp"):
            assert self.wrong_pixels(figure.render(scale=SCALE)[0]) < 5, where
        else:
            assert self.difference(figure) < ALIKE, (where, self.difference(figure))
        greyed = {name for name, control in figure.controls.items() if control.disabled}
        assert not greyed & self.readings().keys(), where


def check_presets(player, figure):
    """The start and each preset are exactly the live figure's."""
    for label, preset in [("Reset", {}), *figure.presets.items()]:
        player.press("Reset")
        player.press(label)
        figure.reset()
        figure.apply(preset)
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


def check_at_random(player, figure, rng, rounds=2):
    """Any combination of the controls, and edits of the points, show what the live figure shows."""
    player.press("Reset")
    figure.reset()
    for _ in range(rounds):
        for name, control in player.controls.items():
            kind = control["kind"]
            if kind == "button":
                player.move(name, 1)
                figure.controls[name].click()
            elif kind == "words":
                player.type(name, rng.choice(["splendid", "awkward", "naïve"]))
            elif kind != "points" and name in player.readings():
                player.move(name, int(rng.integers(len(control["values"]))))
        for editor in figure.points.values():
            (left, low), (right, high) = figure.panels[editor.panel].box.get_points() / figure.size
            before = player.points()
            player.click(
                rng.uniform(left + 0.02, right - 0.02), 1 - rng.uniform(low + 0.03, high - 0.03)
            )
            points = player.points()
            assert points != before or player.status().text_content()
            figure.set(**points)
        assert player.root.evaluate("() => python.possible"), player.status().text_content()
        player.assert_true_to(figure)


def check_chapter(page):
    """Its mathematics is typeset, it says nothing meant for JupyterLab, and it fits the window."""
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.locator(".math").count() == page.locator(".math math").count(), page.url
    prose = " ".join(page.locator(".prose").all_inner_texts())
    assert "$" not in prose and not re.search(r"\s\*\*\w", prose), page.url
    text = page.locator("main").inner_text()
    assert not [words for words in LAB_WORDS if words in text], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def overflowing_slides(page, more_faults=None):
    """With every step shown, and for a figure with its longest caption too."""
    found = []
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({number}, 0, 99); document.fonts.ready")
        page.evaluate("""document.querySelectorAll('.present .player').forEach(player => {
            const {captions} = JSON.parse(player.querySelector('script').textContent);
            player.querySelector('.caption').innerHTML = captions.reduce((a, b) => b.length > a.length ? b : a);
        })""")
        faults = page.evaluate(OVERFLOW) + (more_faults(page, ".present") if more_faults else [])
        found += [f"slide {number + 1}: {fault}" for fault in faults]
    return found


def dead_links(site):
    """Addresses within the site that lead to no file or no heading, and files loaded from outside."""
    pages = {
        path: BeautifulSoup(path.read_bytes(), "html.parser")
        for folder in (site, site / "slides", site / "print")
        for path in folder.glob("*.html")
    }
    dead = []
    for path, page in pages.items():
        for node in page.select("[href], [src]"):
            link = urlsplit(node.get("href") or node["src"])
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if link.scheme or link.netloc:
                sound = link.scheme == "data" or (node.name == "a" and link.scheme != "run")
            else:
                ids = [link.fragment, unquote(link.fragment)]
                sound = target.is_file() and (not link.fragment or pages[target].find(id=ids))
                for name in parse_qs(link.query).get("path", []):
                    sound = sound and (site / "lab/files" / name).is_file()
            dead += [] if sound else [f"{path.name}: {link.geturl()}"]
        for player in page.select(".player"):
            names = {frame[1] for frame in json.loads(player.script.string)["frames"]}
            files = [path.parent / player["data-frames"] / f"{name}.webp" for name in names]
            dead += [f"{path.name}: {file.name}" for file in files if not file.exists()]
    return dead
