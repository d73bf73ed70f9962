"""One lesson's site in Chromium, with other hosts blocked. `.ci/full site` checks all of them."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
import reader
from lessons import ROOT
from playwright.sync_api import expect
from reader import Player, visit

from tools.site.build import build

pytestmark = pytest.mark.browser
LESSON = ROOT / "notebooks/05_gp_prior.ipynb"
PAGE = "05_gp_prior.html"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if not shutil.which("npm") and not os.environ.get("LECTURELIB_REQUIRE_BROWSER"):
        pytest.skip("No npm, which the site's build needs.")
    folder = tmp_path_factory.mktemp("site")
    build([LESSON], folder / "course", "OWNER/NAME", frames=0, cache=folder / "cache")
    return folder / "course"


@pytest.fixture(scope="module")
def top(site):
    with reader.served(site) as address:
        yield address


def test_the_player_shows_what_the_live_figure_shows(browser, top):
    figure = next(f for name, f in reader.live_figures(LESSON) if name == "prior")
    with visit(browser, top, PAGE) as page:
        player = Player(page, "prior")
        reader.check_presets(player, figure)
        reader.check_controls(player, figure)

        player.press("Reset")
        figure.reset()
        player.field("bandwidth").locator("input").press("ArrowRight")
        player.settle()
        assert player.wrong_pixels(figure.render(scale=reader.SCALE)[0]) > 500  # one step shows
        player.assert_true_to(figure)

        player.move("precision", 3)  # the coarsest grid has no such pair
        expect(player.root.get_by_role("status")).to_contain_text("bandwidth ℓ went to 1")
        player.assert_true_to(figure)


@pytest.mark.parametrize("name", [PAGE, f"slides/{PAGE}"])
def test_a_drag_in_the_picture_sets_the_value_under_the_pointer(browser, top, name):
    figure = next(f for name, f in reader.live_figures(LESSON) if name == "two_values")
    panel = figure.panels[1]
    with visit(browser, top, name) as page:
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
            expect(player.field("distance").locator(".reading")).to_have_text(str(distance))
        player.assert_true_to(figure)


def test_a_reading_waits_for_its_picture_and_outlives_a_lost_one(browser, top):
    with visit(browser, top, PAGE) as page:
        held, player = [], Player(page, "prior_and_copper")
        page.route("**/*.webp", lambda route: held.append(route))
        before = player.readings(), player.showing()
        slider = player.field("bandwidth").locator("input")
        with page.expect_request("**/*.webp"):
            slider.fill("7")
        page.wait_for_timeout(200)
        assert (player.readings(), player.showing()) == before
        while held:
            held.pop().abort()
            page.wait_for_timeout(10)
        expect(player.root.get_by_role("status")).to_contain_text("did not load")
        assert (player.readings(), player.showing()) == before and slider.input_value() == "0"
        page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize("address", ["missing.png", "http://127.0.0.1:{port}/outside.png"])
def test_these_checks_notice_a_request_that_the_site_cannot_answer(browser, top, address):
    address = address.format(port=urlsplit(top).port)
    with pytest.raises(AssertionError, match=address), visit(browser, top, PAGE) as page:
        page.evaluate("src => Object.assign(new Image(), {src}).decode().catch(() => 0)", address)
        page.wait_for_timeout(200)


def test_the_book_works_from_a_folder_on_a_phone(browser, site):
    assert not reader.dead_links(site)
    with visit(browser, site.as_uri() + "/", PAGE, (375, 700), has_touch=True) as page:
        reader.check_chapter(page)
        assert page.locator(".math .katex").count() > 50
        binder = page.get_by_role("link", name="Run on Binder").get_attribute("href")
        assert binder.endswith(f"/gh/OWNER/NAME/HEAD?urlpath=lab/tree/notebooks/{LESSON.name}")
        player = Player(page, "two_values")
        before = player.showing()
        player.field("distance").locator("input").tap()
        expect(player.field("distance").locator(".reading")).to_have_text("2")
        assert player.showing() != before

        page.get_by_role("button", name="Search").click()
        page.keyboard.type("coppe")
        page.locator("#search a").first.click()
        expect(page.locator("h2:target")).to_be_in_viewport()


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
def test_every_slide_fits(browser, top, size):
    with visit(browser, top, f"slides/{PAGE}", size) as page:
        assert not reader.overflowing_slides(page)
        page.evaluate("Reveal.getCurrentSlide().querySelector('.body').append('more '.repeat(900))")
        assert page.evaluate(reader.OVERFLOW)


def test_arrows_move_a_slider_and_a_clicker_turns_the_slide(browser, top):
    with visit(browser, top, f"slides/{PAGE}") as page:
        player = Player(page, "two_values")
        player.root.evaluate("n => Reveal.slide(Reveal.getIndices(n.closest('section')).h)")
        place, answer = page.evaluate("Reveal.getIndices()"), page.locator(".present .fragment")
        player.field("distance").locator("input").press("ArrowRight")
        expect(player.field("distance").locator(".reading")).not_to_have_text("0.4")
        assert page.evaluate("Reveal.getIndices()") == place and answer.is_hidden()
        moved = player.readings()
        page.keyboard.press("PageDown")
        expect(answer).to_be_visible()
        assert player.readings() == moved
        page.keyboard.press("ArrowRight")
        assert page.evaluate("Reveal.getIndices().h") == place["h"] + 1


def test_a_deck_prints_one_page_for_each_slide(browser, top):
    with visit(browser, top, f"slides/{PAGE}?print-pdf") as page:
        page.locator(".pdf-page").first.wait_for()
        pdf = page.pdf(prefer_css_page_size=True)
        assert pdf.count(b"/Type /Page\n") == page.locator(".sheet").count() > 10
