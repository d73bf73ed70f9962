"""What the student and the marker see."""

import subprocess
import time

import homework_class as simulated
import lab
import nbformat
import pytest
from bs4 import BeautifulSoup
from homework_class import PICTURE, by_hand, cell, folder_of, mark, page, small_set
from playwright.sync_api import expect

from homework.marking.converters import gradebook
from homework.marking.course import SHIPPED, read
from homework.marking.markup import markdown
from homework.marking.model import model_answers


def soup_of(html):
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "x <img src=x onerror=alert(1)>",
        "[x](javascript:alert(1))",
        "![x](https://example.org/seen.png)",
        '![x" onerror="alert(1)](attachment:a.png)',
        "![x](attachment:b.png)",
        r"$\text{<script>alert(1)</script>}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{y}$",
        r"$\frac{<b>$ and $x^^2$",
    ],
)
def test_markdown_is_inert(text):
    pictures = {"a.png": {"image/png": PICTURE}, "b.png": {"image/png": '"><script>'}}
    soup = soup_of(markdown(text, pictures))
    assert not soup(["script", "b"]) and len(soup("img")) == 1
    for tag in soup():
        assert not tag.attrs.keys() & {"onerror", "style"}
        assert tag.get("src", "data:").startswith("data:") and "script" not in tag.get("href", "")


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3"])
def test_every_formula_of_a_set_becomes_mathml(name):
    cells = read(SHIPPED / "source" / name / f"{name}.ipynb").cells
    soup = soup_of("".join(markdown(c.source) for c in cells if c.cell_type == "markdown"))
    assert len(soup("math")) > 50 and not {"$", "\\"} & set(soup.text)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    homework = small_set(folder)
    work = model_answers(homework, "a")
    cell(work, "3a").source = r"$\frac12$ " + "x" * 200 + " ![](attachment:a.png)"
    cell(work, "3a").attachments = {"a.png": {"image/png": PICTURE}}
    cell(work, "bump").source = "bump = 9"
    mark(homework, folder_of(folder / "in", {"a.ipynb": nbformat.writes(work).encode()}))
    return homework


def test_feedback_agrees_with_marks_given_by_hand(marked):
    by_hand(marked, "a", "1a", 2)
    by_hand(marked, "a", "2a", 0)
    by_hand(marked, "a", "3a", 1, "**Good**, but $x^2$")
    mark(marked)
    rows = soup_of(page(marked, "a"))("tr")[1:]
    assert [row("td")[1].text for row in rows] == ["2 / 2", "0 / 4", "1 / 2"]
    assert rows[1]("td")[2].text.strip() == "The marker changed this mark from 4 to 0."
    assert "from 0 to 2. The test had said: This is not within" in rows[0].text
    assert rows[2].strong.text == "Good" and rows[2].math.msup


@pytest.mark.browser
def test_the_marker_starts_at_the_written_answer_and_loses_nothing(marked, browser):
    def stored():
        with gradebook(marked) as book:
            ids = "3a", "hw1", "hw1", "a"
            return book.find_grade(*ids).manual_score, book.find_comment(*ids).manual_comment

    def soon(*wanted):
        deadline = time.monotonic() + 30
        while stored() != wanted and time.monotonic() < deadline:
            time.sleep(0.1)
        return stored() == wanted

    def opened():
        tab = context.new_page()
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto(f"{address}/?token=test")
        expect(tab.locator('[id="3a"]')).to_be_focused(timeout=lab.PATIENCE)
        return tab

    by_hand(marked, "a", "3a", 1, "Old.")
    port, asked = lab.free_port(), []
    address, context = f"http://127.0.0.1:{port}", browser.new_context()
    words = [*simulated.COMMAND, "hand", "hw1", "--course", marked.root, f"--port={port}"]
    words += ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=test"]
    server = subprocess.Popen(words, env=simulated.ENVIRONMENT)
    try:
        lab.wait_for(f"{address}/api", server)
        tab = opened()
        for shown in ("section img", "section math", "text=the weights become equal"):
            expect(tab.locator(shown).locator("visible=true").first).to_be_in_viewport()
        expect(tab.locator("nav")).to_contain_text("Student A")
        tab.locator('[id="3a"]').fill("2")
        assert soon(2, "Old.")
        tab.keyboard.type("5")
        expect(tab.locator(".unsaved")).to_have_text("Not saved. Type a number from 0 to 2.")
        assert soon(1, "Old.")
        tab.locator('[id="3a"]').fill("1,5")
        tab.close()
        assert soon(1.5, "Old.")

        tab = opened()
        tab.keyboard.press("Tab")
        tab.keyboard.press("End")
        tab.keyboard.type(" New.")
        tab.close()
        assert soon(1.5, "Old. New.")

        with gradebook(marked) as book:  # as a changed answer leaves it
            book.find_grade("3a", "hw1", "hw1", "a").needs_manual_grade = True
            book.db.commit()
        tab = opened()
        tab.locator("section").get_by_text("keep this one").click()
        expect(tab.locator("section .doubt")).to_be_hidden()
        with gradebook(marked) as book:
            grade = book.find_grade("3a", "hw1", "hw1", "a")
            assert (grade.manual_score, grade.needs_manual_grade) == (1.5, False)
        tab.set_viewport_size({"width": 360, "height": 700})
        for url in (tab.url, marked.page("a").as_uri()):
            tab.goto(url)
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        assert all(url.startswith((address, "file:", "data:")) for url in asked)
    finally:
        context.close()
        lab.stop(server)
