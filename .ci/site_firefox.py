"""A built site in Firefox: the book and a deck from a folder, then Python in the book and the lab."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from firefox import start_firefox, use_the_figure
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
import reader

PAGE = "06_gp_posterior.html"
# The lab runs a lesson by itself when a link opens it. A stored cell is trusted only after that.
HAS_RUN = """
const cells = jupyterapp.shell.currentWidget?.content?.widgets ?? [];
const last = cells.map(cell => cell.model).findLast(cell => cell.type === "code");
return Boolean(last?.trusted && last.executionCount && last.executionState === "idle");
"""


def read_and_lecture(browser: webdriver.Firefox, site: Path) -> None:
    def until(condition: Callable[[], Any]) -> Any:
        return WebDriverWait(browser, 30).until(lambda _: condition())

    def find(selector: str) -> Any:
        return until(lambda: browser.find_element(By.CSS_SELECTOR, selector))

    def move_the_slider() -> None:
        picture = "return document.querySelector('.player img').src"
        before = find(".reading").get_property("value"), browser.execute_script(picture)
        find(".player input").send_keys(Keys.ARROW_LEFT)
        until(lambda: browser.execute_script(picture) != before[1])
        assert find(".reading").get_property("value") != before[0]

    browser.get((site / PAGE).as_uri())
    find(".math math")
    until(lambda: browser.execute_script("return document.fonts.check('1em MJXTEX-I')"))
    move_the_slider()
    find("#open-search").click()
    find("#search input").send_keys("conditioning")
    assert "onditioning" in find("#search mark").text

    browser.get((site / "slides" / PAGE).as_uri())
    find(".reveal.ready")
    for _ in range(browser.execute_script("return Reveal.getTotalSlides()")):
        assert not (faults := browser.execute_script(f"return ({reader.OVERFLOW})()")), faults
        browser.execute_script("Reveal.navigateRight({skipFragments: true})")
    browser.execute_script("Reveal.slide(0)")
    while not find(".player").is_displayed():
        ActionChains(browser).send_keys(Keys.ARROW_RIGHT).perform()
    slide = browser.execute_script("return Reveal.getIndices().h")
    move_the_slider()
    assert browser.execute_script("return Reveal.getIndices().h") == slide


def use_python(browser: webdriver.Firefox, top: str) -> None:
    wait = WebDriverWait(browser, 240)
    browser.get(top + PAGE)
    browser.find_element(By.CSS_SELECTOR, ".reading").click()
    ActionChains(browser).send_keys("0.123", Keys.ENTER).perform()
    wait.until(lambda _: browser.find_element(By.CSS_SELECTOR, ".player img[src^='blob:']"))
    assert "0.10" in browser.find_element(By.CSS_SELECTOR, ".player .caption").text  # ρ f₁

    browser.get(f"{top}lab/lab/index.html?path=00_start_here.ipynb")
    wait.until(lambda _: browser.find_element(By.CSS_SELECTOR, ".course-help button")).click()
    wait.until(lambda _: browser.execute_script(HAS_RUN))
    use_the_figure(browser)


if __name__ == "__main__":
    with start_firefox() as firefox:
        firefox.set_window_size(1366, 850)
        read_and_lecture(firefox, Path(sys.argv[1]).resolve())
        with reader.served(Path(sys.argv[1]).resolve()) as address:
            use_python(firefox, address)
        print("The site works in Firefox", firefox.capabilities["browserVersion"])
