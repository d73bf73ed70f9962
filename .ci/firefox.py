"""Lesson 00 in Firefox: a slider, a typed number, a dragged point and full screen.

Playwright drives only its own build of Firefox, so this uses selenium and geckodriver.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
import lab

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
VALUES = f"""
const code = `import json, lecturelib.live.figure
values = next(iter(lecturelib.live.figure.on_screen)).values
print(json.dumps([values["bandwidth"], values["data"].xy.tolist()]))`;
const request = {KERNEL}.requestExecute({{code}});
request.onIOPub = ({{content}}) => content.text && arguments[0](JSON.parse(content.text));
"""


def start_firefox() -> webdriver.Firefox:
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    if path := shutil.which("firefox-esr"):
        options.binary_location = path
    driver = shutil.which("geckodriver") or sys.exit("geckodriver is not on the PATH. Install it.")
    os.environ["SE_OFFLINE"] = "true"  # selenium must not fetch a browser of its own
    options.timeouts = {"script": lab.PATIENCE}
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def run_all(browser: webdriver.Firefox) -> None:
    wait = WebDriverWait(browser, lab.PATIENCE / 1000)
    wait.until(lambda _: browser.execute_script(f"return {KERNEL}?.status === 'idle'"))
    browser.execute_script(
        "return jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)"
    )


def use_the_figure(browser: webdriver.Firefox) -> None:
    def until(condition: Callable[[], Any]) -> Any:
        return WebDriverWait(browser, lab.PATIENCE / 1000).until(lambda _: condition())

    def find(selector: str) -> Any:
        return until(lambda: browser.find_element(By.CSS_SELECTOR, f".lecturelib-live {selector}"))

    def pixels() -> str:
        return browser.execute_script("return arguments[0].toDataURL()", canvas)

    def act(actions: ActionChains) -> list[Any]:
        """Wait until the picture has changed. Returns the bandwidth and the points."""
        before = pixels()
        actions.perform()
        until(lambda: pixels() != before)
        return browser.execute_async_script(VALUES)

    def mouse_at(x: int, y: int) -> ActionChains:
        return ActionChains(browser).move_to_element_with_offset(canvas, x, y)

    canvas = find("canvas[data-frames]")
    ActionChains(browser).pause(2).perform()  # Run All scrolls to the end
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", canvas)
    start, points = browser.execute_async_script(VALUES)

    bandwidth, _ = act(ActionChains(browser).drag_and_drop_by_offset(find(".noUi-handle"), -25, 0))
    assert bandwidth < 0.8 * start, bandwidth
    typing = ActionChains(browser).click(find(".widget-readout")).send_keys("2,5", Keys.ENTER)
    assert abs(act(typing)[0] - 2.5) < 1e-4

    _, added = act(mouse_at(100, -90).click().pause(1))
    _, moved = act(mouse_at(100, -90).click_and_hold().move_by_offset(60, 30).release())
    assert len(added) == len(moved) == len(points) + 1, (added, moved)
    assert moved[-1][0] > added[-1][0] and moved[-1][1] < added[-1][1], (added, moved)

    width = int(canvas.get_attribute("width"))
    find(".lecturelib-expand").click()
    until(lambda: int(canvas.get_attribute("width")) > width)
    assert browser.execute_script("return document.fullscreenElement.matches('.lecturelib-live')")
    assert not find(".lecturelib-error").text


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.jupyter_lab(folder, lab.LECTURELIB_START) as url,
        start_firefox() as firefox,
    ):
        firefox.set_window_size(1280, 800)
        firefox.get(url("lab/tree/00_start_here.ipynb"))
        run_all(firefox)
        use_the_figure(firefox)
        print("The figure works in Firefox", firefox.capabilities["browserVersion"])
