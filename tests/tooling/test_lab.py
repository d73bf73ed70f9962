"""The lab in Chromium, with other hosts blocked. `.ci/full site` runs every lesson there."""

import json

import pytest
from browser_lab import CELLS, Lab
from lessons import EXERCISES
from playwright.sync_api import expect
from reader import visit

pytestmark = pytest.mark.browser
NAME = "05_gp_prior.ipynb"


def test_a_student_works_through_a_lesson_and_finds_the_work_again(browser, top):
    with visit(browser, top, "05_gp_prior.html", expected="Failed to fetch") as page:
        lab, packages = Lab(page, top), []
        page.context.on("request", lambda request: packages.append(request.url))
        page.get_by_role("link", name="Run in your browser", exact=True).click()
        lab.close_the_help()
        lab.wait_for_the_last_cell()
        assert not [o for cell in lab.cells() for o in cell.get("outputs", []) if "ename" in o]
        figure = lab.first_figure()
        with figure.changes():
            figure.root.locator(".noUi-handle").first.press("ArrowRight")
        assert not figure.text("error").text_content()
        assert not [url for url in packages if "rapidfuzz" in url or "scipy.stats" in url]

        lab.evaluate("from lecturelib.kernels import Levenshtein; from scipy.fft import fft")
        on_demand = "print(Levenshtein().edits(['a'], ['bc']), fft([1, 1]).real)"
        assert lab.evaluate(on_demand) == "[[2]] [2. 0.]"

        right = EXERCISES["se_kernel"].source() + "\n\ncheck(se_kernel)"
        head, last = right.partition("\n")[0], "\ncheck(se_kernel)"
        loop = "\n  while True:\n    try:\n      while True: pass\n    except: pass"
        lab.evaluate("import sys; sys.modules['lecturelib.exercises.exercise'].PATIENCE = 1")
        assert lab.run("def se_kernel").startswith("Not attempted")
        assert lab.run("def se_kernel", right.replace("2 * bandwidth", "bandwidth")).startswith(
            "Close:"
        )
        assert "did not finish" in lab.run("def se_kernel", head + loop + last)
        assert lab.run("def se_kernel", right).startswith("Right")

        # An endless loop in a cell: the work is saved although the kernel never answers again.
        page.evaluate(
            """() => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({cell_type: 'code', source: 'while True: pass'});
                notebook.activeCellIndex = notebook.widgets.length - 1;
                jupyterapp.commands.execute('notebook:run-cell');
            }"""
        )
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

        def newer(route):
            config = route.fetch().json()
            config["jupyter-config-data"]["courseFiles"][NAME] = "newer"
            route.fulfill(body=json.dumps(config))

        page.evaluate(
            "navigator.serviceWorker.getRegistration().then(worker => worker.unregister())"
        )
        page.context.route(f"{top}lab/jupyter-lite.json", newer)
        page.context.route("**/numpy-*", lambda route: route.abort())
        lab.follow_link(NAME)
        offer = page.get_by_role("button", name="Get the new one, and keep mine too")
        offer.wait_for()
        sources = [cell["source"] for cell in lab.cells()]
        assert right in sources and sources[-1] == "while True: pass"
        assert not page.locator(".course-help").count()
        expect(page.locator(".course-status")).to_contain_text(
            "then reload this page", timeout=60_000
        )
        offer.click()
        page.get_by_text("Your work is in 05_gp_prior").wait_for(timeout=30_000)
        assert right not in [cell["source"] for cell in lab.cells()]
        copy, kept = page.evaluate("""async () => {
            const {contents} = jupyterapp.serviceManager;
            const {path} = (await contents.get('', {content: true})).content.find(f => /copy/i.test(f.name));
            return [path, (await contents.get(path, {content: true})).content.cells.map(cell => cell.source)];
        }""")
        assert kept == sources

        # A link opens its notebook alone, since every open notebook has a Python of its own.
        # The student's own copy is not run: it holds the endless loop.
        lab.follow_link(copy)
        expect(page.get_by_role("tab", name=copy)).to_be_visible(timeout=60_000)
        page.wait_for_function("jupyterapp.shell.currentWidget?.sessionContext?.isReady")
        assert page.locator(".jp-NotebookPanel").count() == 1
        assert page.evaluate(f"{CELLS}.every(cell => cell.model.executionState !== 'running')")


def test_from_a_folder_the_lab_names_the_command_that_serves_it(browser, site):
    with browser.new_page() as page:
        page.goto((site / "lab/lab/index.html").as_uri())
        expect(page.get_by_role("status")).to_contain_text("python -m http.server")
