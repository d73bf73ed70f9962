"""A small course's book and decks in Chromium, with other hosts blocked. `.ci/full site` checks all."""

import re
from urllib.parse import urlsplit

import axe
import numpy as np
import pytest
import reader
from lessons import ROOT
from playwright.sync_api import expect
from reader import Player, visit

pytestmark = pytest.mark.browser
LESSON = ROOT / "notebooks/05_gp_prior.ipynb"
PAGE, FIRST = "05_gp_prior.html", "00_start_here.html"


@pytest.fixture(scope="module")
def folder(site):
    """From a folder, a deck starts no Python."""
    return site.as_uri() + "/"


@pytest.fixture(scope="module")
def figures():
    lessons = [ROOT / "notebooks/00_start_here.ipynb", LESSON]
    return {name: figure for path in lessons for name, figure in reader.live_figures(path)}


def test_drawn_frames_show_what_the_live_figure_shows_and_need_no_python(browser, top, figures):
    figure = figures["prior"]
    with visit(browser, top, PAGE) as page:
        player = Player(page, "prior")
        reader.check_presets(player, figure)
        player.press("Reset")
        figure.reset()
        player.field("bandwidth").locator("[type=range]").press("ArrowRight")
        player.settle()
        assert player.wrong_pixels(figure.render(scale=reader.SCALE)[0]) > 500  # one step shows
        player.assert_true_to(figure)
        assert not page.workers


def test_python_draws_any_other_setting_and_no_control_moves_by_itself(browser, top, figures):
    figure = figures["prior"]
    figure.reset()
    with visit(browser, top, PAGE) as page:
        player = Player(page, "prior")
        player.type("bandwidth", "0,3")  # drawn in advance
        for index in range(10):  # while Python starts
            player.field("precision").locator("[type=range]").fill(str(index))
        expect(player.status()).to_contain_text("The picture is not up to date")
        asked = player.readings()
        player.settle()
        assert player.readings() == asked and asked["bandwidth"] == "0.3"
        assert not player.status().text_content()
        player.assert_true_to(figure)
        assert player.difference(figure, {"bandwidth": 0.6}) > reader.ALIKE
        reader.check_controls(player, figure)
        reader.check_at_random(player, figure, np.random.default_rng(0))

        player.type("bandwidth", 51)
        expect(player.status()).to_contain_text("cannot be 51")
        player.assert_true_to(figure)

        # A drag builds no queue, and a computed frame that comes late replaces no newer one.
        asks = page.evaluate(
            """root => {
                const [ask, slider] = [python.ask, root.querySelector('[type=range]')];
                let count = 0;
                python.ask = (request) => (count++, ask.call(python, request));
                for (let i = 0; i < 60; i++) {
                    slider.value = i % 10;
                    slider.dispatchEvent(new Event('input'));
                }
                root.querySelector('.reset').click();
                return new Promise(done => setTimeout(() => done(count), 2000));
            }""",
            player.root.element_handle(),
        )
        assert asks <= 2 and player.showing()[0].endswith(".webp")


def test_a_deck_starts_python_and_keeps_the_points_that_are_placed(browser, top, figures):
    figure = figures["first_gp"]
    with visit(browser, top, f"slides/{FIRST}") as page:
        expect(page.locator("#python")).to_contain_text("Python is ready", timeout=240_000)
        player = Player(page, "first_gp")
        player.root.evaluate("n => Reveal.slide(Reveal.getIndices(n.closest('section')).h)")
        start = player.points()
        reader.check_at_random(player, figure, np.random.default_rng(1))
        placed = player.points()
        assert len(placed["data"][0]) == len(start["data"][0]) + 2
        player.press("Reset")
        expect(player.status()).to_contain_text("2 points that you placed were replaced")
        assert player.points() == start
        player.press("Undo")
        assert player.points() == placed
        player.assert_true_to(figure)

        place = page.evaluate("Reveal.getIndices()")
        page.keyboard.press("Tab")
        for key in ["ArrowRight", "ArrowUp", "Enter"]:
            page.keyboard.press(key)
        player.settle()
        assert len(player.points()["data"][0]) == len(placed["data"][0]) + 1
        assert page.evaluate("Reveal.getIndices()") == place
        expect(player.root.locator(".spoken")).to_have_text(
            player.root.locator(".caption").inner_text()
        )
        player.root.get_by_text("Numbers in this figure").click()
        expect(player.root.locator(".numbers table").first).to_be_visible()
        assert not axe.violations(page)


@pytest.mark.parametrize("lost", ["worker.mjs", "numpy-*"])
def test_a_failed_download_leaves_the_drawn_frames_and_names_the_fix(browser, top, figures, lost):
    with visit(browser, top, PAGE) as page:
        page.context.route(f"**/{lost}", lambda route: route.abort())
        player = Player(page, "prior")
        player.type("bandwidth", 0.123)
        expect(player.root.locator(".kernel-note")).to_contain_text("then reload this page")
        player.settle()
        figures["prior"].reset()
        player.assert_true_to(figures["prior"])


@pytest.mark.parametrize("name", [PAGE, f"slides/{PAGE}"])
def test_a_drag_in_the_picture_sets_the_value_under_the_pointer(browser, folder, figures, name):
    figure = figures["two_values"]
    figure.reset()
    panel = figure.panels[1]
    with visit(browser, folder, name) as page:
        player = Player(page, "two_values")
        player.root.evaluate("n => window.Reveal?.slide(Reveal.getIndices(n.closest('section')).h)")
        player.root.scroll_into_view_if_needed()
        box = player.root.locator("img").bounding_box()
        scale = min(box["width"] / figure.size[0], box["height"] / figure.size[1])
        for distance in (3, 1):
            pixel = panel.to_pixels.transform([distance, 0])[0] - figure.size[0] / 2
            page.mouse.move(
                box["x"] + box["width"] / 2 + scale * pixel, box["y"] + box["height"] / 2
            )
            if distance == 3:
                page.mouse.down()
            expect(player.field("distance").locator(".reading")).to_have_value(str(distance))
        player.settle()
        player.assert_true_to(figure)


def test_without_python_a_lost_picture_takes_its_reading_back(browser, top):
    with visit(browser, top, PAGE) as page:
        page.evaluate("python.possible = false")
        held, player = [], Player(page, "prior_and_copper")
        page.route("**/*.webp", lambda route: held.append(route))
        before = player.readings(), player.showing()
        slider = player.field("bandwidth").locator("[type=range]")
        with page.expect_request("**/*.webp"):
            slider.fill("7")
        page.wait_for_timeout(200)
        assert player.showing() == before[1] and player.root.get_attribute("aria-busy") == "true"
        while held:
            held.pop().abort()
            page.wait_for_timeout(10)
        expect(player.status()).to_contain_text("did not load")
        assert (player.readings(), player.showing()) == before and slider.input_value() == "0"
        page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("address", ["missing.png", "http://127.0.0.1:{port}/outside.png"])
def test_these_checks_notice_a_request_that_the_site_cannot_answer(browser, top, address):
    address = address.format(port=urlsplit(top).port)
    with pytest.raises(AssertionError, match=address), visit(browser, top, PAGE) as page:
        page.evaluate("src => Object.assign(new Image(), {src}).decode().catch(() => 0)", address)
        page.wait_for_timeout(200)


def test_the_book_works_from_a_folder_on_a_phone(browser, site, folder, figures):
    assert not reader.dead_links(site)
    with visit(browser, folder, PAGE, (375, 700), has_touch=True) as page:
        reader.check_chapter(page)
        assert page.locator(".math math").count() > 50
        binder = page.get_by_role("link", name="Run on Binder").get_attribute("href")
        assert binder.endswith(f"/gh/OWNER/NAME/HEAD?urlpath=lab/tree/notebooks/{LESSON.name}")
        player = Player(page, "two_values")
        before = player.showing()
        player.field("distance").locator("[type=range]").tap()
        player.settle()
        assert player.readings()["distance"] == "2" and player.showing() != before

        player = Player(page, "prior")
        player.move("bandwidth", 3)
        player.move("precision", 3)  # the coarsest grid has no such pair
        expect(player.status()).to_contain_text("bandwidth ℓ went to 1")
        expect(player.root.locator(".kernel-note")).to_contain_text("python -m http.server")
        figures["prior"].reset()
        player.assert_true_to(figures["prior"])

        page.get_by_role("button", name="Search").click()
        page.keyboard.type("coppe")
        page.locator("#search a").first.click()
        expect(page.locator("h2:target")).to_be_in_viewport()


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
def test_every_slide_fits(browser, folder, size):
    with visit(browser, folder, f"slides/{PAGE}", size) as page:
        assert not reader.overflowing_slides(page)
        page.evaluate("Reveal.getCurrentSlide().querySelector('.body').append('more '.repeat(900))")
        assert page.evaluate(reader.OVERFLOW)


def test_arrows_move_a_slider_and_a_clicker_turns_the_slide(browser, folder):
    with visit(browser, folder, f"slides/{PAGE}") as page:
        player = Player(page, "two_values")
        player.root.evaluate("n => Reveal.slide(Reveal.getIndices(n.closest('section')).h)")
        place, answer = (
            page.evaluate("Reveal.getIndices()"),
            page.locator(".present .fragment").first,
        )
        player.field("distance").locator("[type=range]").press("ArrowRight")
        expect(player.field("distance").locator(".reading")).not_to_have_value("0.4")
        assert page.evaluate("Reveal.getIndices()") == place and answer.is_hidden()
        moved = player.readings()
        page.keyboard.press("PageDown")
        expect(answer).to_be_visible()
        assert player.readings() == moved
        page.keyboard.press("ArrowLeft")
        expect(answer).to_be_hidden()
        player.field("distance").locator("[type=range]").focus()
        with page.expect_popup():
            page.keyboard.press("s")


def test_tab_never_reaches_a_hidden_slide(browser, folder):
    with visit(browser, folder, f"slides/{PAGE}") as page:
        for _ in range(12):
            page.keyboard.press("PageDown")
            page.keyboard.press("Tab")
            assert not page.evaluate("document.activeElement.closest('section:not(.present)')")


@pytest.mark.parametrize("name", [PAGE, f"slides/{PAGE}"])
def test_a_quick_question_is_answered_by_choosing(browser, folder, name):
    with visit(browser, folder, name) as page:
        options = page.locator(".options").first
        options.evaluate("n => window.Reveal?.slide(Reveal.getIndices(n.closest('section')).h)")
        question = page.locator(":is(.cell, .sheet):has(.options)").first
        answer = question.locator("details p, .fragment p").first
        expect(answer).to_be_hidden()
        for button in options.locator("button").all():
            button.click()
            expect(answer).to_be_visible()
        letter = answer.locator("strong").first.text_content()
        expect(options.locator("button", has_text="Right")).to_have_text(
            re.compile(f"^✓ Right{letter}")
        )


@pytest.mark.parametrize(
    ("name", "width", "scheme"),
    [
        ("index.html", 1366, "light"),
        (PAGE, 390, "dark"),
        ("print/part-1-notes.html", 1366, "light"),
    ],
)
def test_axe_finds_no_violation(browser, folder, name, width, scheme):
    with visit(browser, folder, name, (width, 800), color_scheme=scheme) as page:
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert not axe.violations(page)


def test_a_deck_prints_one_page_for_each_slide(browser, top):
    with visit(browser, top, f"slides/{PAGE}?print-pdf") as page:
        page.locator(".pdf-page").first.wait_for()
        pdf = page.pdf(prefer_css_page_size=True)
        assert pdf.count(b"/Type /Page\n") == page.locator(".sheet").count() > 10
