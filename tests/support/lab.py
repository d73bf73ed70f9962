"""Real JupyterLab in Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    # The address bar's own web pages cost a second for each window. This replaces Playwright's list.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "PreloadTopChromeWebUI,AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,HttpsUpgrades,"
    "DestroyProfileOnBrowserClose,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,PaintHolding,"
    "OptimizationHints,PreconnectToSearch,SuppressFullscreenFromUnfocusedView",
]
PLAIN = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False}
}
# With every cell in the page, a test can count figures that are off the screen.
SETTINGS = PLAIN | {"@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"}}
PATIENCE = 120_000  # ms
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # loopback needs no proxy
JUPYTER_LAB = (sys.executable, "-m", "jupyterlab")
LECTURELIB_START = (sys.executable, "-m", "lecturelib", "start", ".")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(url, process, seconds=240):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and process.poll() is None:
        with suppress(OSError), DIRECT.open(url, timeout=5):
            return
        time.sleep(0.2)
    raise RuntimeError(f"Nothing answered at {url}; the server's exit code is {process.poll()}.")


def stop(process):
    """End a process that we started, and all that it started."""
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        for member in [process, *family]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def jupyter_lab(folder, command=JUPYTER_LAB, settings=SETTINGS):
    """Serve `folder` on loopback with throwaway settings. Yields a function from path to URL."""
    port, token = free_port(), secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as home:
        for name, values in settings.items():
            file = Path(home, "settings", f"{name}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        folders = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "JUPYTER_RUNTIME_DIR": "runtime",
        }
        environment = os.environ | {name: str(Path(home, sub)) for name, sub in folders.items()}
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--expose-app-in-browser",
            "--log-level=ERROR",
            f"--IdentityProvider.token={token}",
        ]
        options += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
        process = subprocess.Popen(
            [*command, *options], cwd=folder, env=environment, stdin=subprocess.DEVNULL
        )
        try:
            wait_for(f"http://127.0.0.1:{port}/api", process)
            yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}&reset"
        finally:
            stop(process)


def find_chromium(playwright):
    """The browser named by LECTURELIB_CHROMIUM, one on the PATH, Playwright's own, or None."""
    names = ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
    return os.environ.get("LECTURELIB_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


@contextmanager
def chromium():
    """A running browser, or None where there is none."""
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        yield path and playwright.chromium.launch(executable_path=path, args=QUIET)


class Notebook:
    """One notebook, open in a browser tab with an idle kernel."""

    def __init__(self, browser, url=None, **context):
        self.page = browser.new_context(
            **{"viewport": {"width": 1280, "height": 720}} | context
        ).new_page()
        self.page.set_default_timeout(PATIENCE)
        if url:
            self.open(url)

    def open(self, url):
        self.page.goto(url)
        self.wait_until_idle()

    def switch_to(self, path):
        """Open another notebook in this tab, which is far quicker than loading JupyterLab again."""
        self.page.evaluate(
            """async () => {
                await jupyterapp.serviceManager.sessions.shutdownAll();
                for (const widget of [...jupyterapp.shell.widgets('main')]) {
                    if (widget.context) widget.context.model.dirty = false;
                    widget.close();
                }
            }"""
        )
        expect(self.page.locator(".jp-Notebook")).to_have_count(0, timeout=PATIENCE)
        self.command("docmanager:open", path=path)
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            """() => { const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
                       return kernel?.status === 'idle' && kernel.connectionStatus === 'connected' }"""
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def evaluate(self, code):
        """Run code in the notebook's kernel, and return what it prints."""
        return self.page.evaluate(
            """async (code) => {
                const future = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
                let text = '';
                future.onIOPub = ({content}) => { text += content.text ?? content.evalue ?? '' };
                await future.done;
                return text.trim();
            }""",
            code,
        )

    def figure(self, index=0):
        return Figure(self.page, self.page.locator(".lecturelib-live").nth(index))

    def close(self):
        self.page.evaluate("async () => { await jupyterapp.serviceManager.sessions.shutdownAll() }")
        self.page.context.close()


class Figure:
    """A live figure as a student meets it."""

    def __init__(self, page, root):
        self.page, self.root, self.canvas = page, root, root.locator("canvas")
        root.locator("canvas[data-frames]").wait_for(state="attached")
        self.show()

    def show(self):
        self.root.evaluate("node => node.scrollIntoView({block: 'center'})")
        self.canvas.scroll_into_view_if_needed()

    def pixels(self):
        return self.canvas.evaluate("canvas => canvas.toDataURL()")

    def text(self, part="caption"):
        return self.root.locator(f".lecturelib-{part}")

    def expect_text(self, text, part="caption"):
        expect(self.text(part)).to_contain_text(text, timeout=30_000)

    def control(self, label):
        return self.root.locator(".widget-inline-hbox", has_text=label).first

    @contextmanager
    def changes(self):
        """Wait, after the block, until the canvas shows something else."""
        before = self.pixels()
        yield
        self.page.wait_for_function(
            "([canvas, before]) => canvas.toDataURL() !== before",
            arg=[self.canvas.element_handle(), before],
            timeout=30_000,
            polling=100,
        )

    def press(self, label, key):
        self.control(label).locator(".noUi-handle").press(key)

    def readout(self, label):
        return self.control(label).locator(".widget-readout")

    def type(self, label, text):
        readout = self.readout(label)
        readout.blur()
        readout.click()
        self.page.keyboard.type(f"{text}\n")

    def drag_slider(self, label, share, steps=15):
        """Drag a slider's handle to `share` of its length."""
        track = self.control(label).locator(".noUi-base").bounding_box()
        handle = self.control(label).locator(".noUi-handle").bounding_box()
        y = handle["y"] + handle["height"] / 2
        self._drag(
            (handle["x"] + handle["width"] / 2, y), (track["x"] + share * track["width"], y), steps
        )

    def _at(self, x, y):
        box = self.canvas.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def click(self, x, y):
        """Click at shares of the picture's width and height, from its top left corner."""
        self.page.mouse.click(*self._at(x, y))
        self.page.wait_for_timeout(450)  # or the next click would make it a double click

    def drag(self, start, end, steps=10):
        self._drag(self._at(*start), self._at(*end), steps)

    def _drag(self, start, end, steps):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()
