"""The manual and the readable copy: examples run, names exist, and links lead somewhere."""

import doctest
import importlib
import inspect
import re
import sys
from functools import reduce
from itertools import pairwise
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from lessons import LESSONS, ROOT, read
from nbconvert import HTMLExporter

import lecturelib
from lecturelib.exercises.exercise import EXERCISES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = {
    name: importlib.import_module(f"lecturelib.{name}")
    for name in ["datasets", "exercises", "features", "kernels", "live", "selection", "workbench"]
}

EXPORTERS = [HTMLExporter(template_name=name) for name in ("classic", "lab")]


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def headings(path):
    return re.findall(r"^#+ (.*)$", prose(path), flags=re.M)


def look_up(name):
    return reduce(getattr, name.split("."), lecturelib)


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in prose(p)], ids=lambda p: p.name)
def test_examples_run(page, monkeypatch):
    registry = dict(EXERCISES)
    monkeypatch.setattr(sys.modules["lecturelib.exercises.exercise"], "EXERCISES", registry)
    monkeypatch.setattr("lecturelib.exercises.EXERCISES", registry)
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_reference_lists_every_public_name_with_its_real_signature():
    text = prose(ROOT / "docs/reference.md")
    names = [name for name in lecturelib.__all__ if name not in MODULES]
    names += [f"{prefix}.{name}" for prefix, module in MODULES.items() for name in module.__all__]
    for name in names:
        listed = re.search(rf"`{name}(\(.*?\))?`", text)
        assert listed, name
        if listed[1]:
            real = inspect.signature(look_up(name))
            bare = [p.replace(annotation=p.empty) for p in real.parameters.values()]
            assert listed[1] == str(inspect.Signature(bare)), name


@pytest.mark.parametrize("path", PAGES + LESSONS, ids=lambda p: p.name)
def test_links_lead_somewhere(path):
    text = re.sub(r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$.*?\$", "", prose(path), flags=re.S)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        if path in LESSONS:
            assert target in LESSONS, f"{link} would be missing after `lecturelib start`"
        if anchor:
            titles = [title.replace(" ", "-") for title in headings(target)]
            assert anchor in (titles if target in LESSONS else map(str.lower, titles)), link


def test_each_lesson_links_to_the_next_and_the_first_to_all():
    for here, following in pairwise(LESSONS):
        assert f"]({following.name})" in prose(here) and f"]({following.name})" in prose(LESSONS[0])


def test_the_lecture_map_points_at_real_sections_and_names():
    rows = re.findall(
        r"^\|.*?\| \[(\d\d)\]\(.*?\) (.*?) \|(.*)\|$", prose(ROOT / "docs/lecture-map.md"), re.M
    )
    assert {number for number, _, _ in rows} == {lesson.name[:2] for lesson in LESSONS}
    for number, sections, names in rows:
        assert set(sections.split("; ")) <= set(headings(LESSONS[int(number)])), (number, sections)
        assert all(look_up(name) for name in re.findall(r"`(.*?)`", names))


@pytest.mark.parametrize("path", LESSONS, ids=lambda p: p.stem)
def test_an_export_has_every_picture_with_its_alt_text(path):
    notebook = read(path)
    classic, default = (
        BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
        for exporter in EXPORTERS
    )
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    pictures = classic.select(".output_png img")
    assert len(pictures) >= len(re.findall(r"^@(live|still)\(", code, flags=re.M)) > 0
    # nbconvert's default template drops alt text, so there the description must follow the picture.
    for picture, other in zip(pictures, default.select(".jp-RenderedImage img"), strict=True):
        assert picture["src"] == other["src"] and picture["src"].startswith(
            "data:image/png;base64,"
        )
        assert len(picture["alt"].split()) >= 5 and "No description" not in picture["alt"]
        assert picture["alt"] in other.find_next("small").text
    assert not default.select("script[type*='widget-view']")
