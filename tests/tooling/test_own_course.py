"""A lecturer's course file, and their own pages."""

import base64
import json
import re
import shutil
from dataclasses import replace
from datetime import date

import nbformat
import pytest
import reader
from bs4 import BeautifulSoup
from lessons import EXERCISES, LESSONS, ROOT, read
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.site.build import build
from tools.site.cache import BuildError, digest
from tools.site.course import file as course_file
from tools.site.course.edition import edition, for_jupyter, without_solutions
from tools.site.course.file import SHIPPED, read_course
from tools.site.pages.cells import cells_of
from tools.site.pages.paper import sheets

PICTURE = (ROOT / "docs/lesson.png").read_bytes()
COURSE = """
title = "STAT3021 <Kernel> Methods"
lecturer = "Department of Statistics"
logo = "logo.svg"
macros = "macros.tex"
source_lectures = false

[[part]]
title = "Week 1"
opens = 2027-02-01
solutions = 2027-02-08
pages = ["syllabus.md", "05", "more/my_lesson.ipynb"]

[[part]]
title = "Week 2"
opens = 2027-03-01
pages = ["06", "later.md"]
"""
OWN = [
    r"# Mine" "\n\n" r"$\newcommand{\R}{\mathbb R}\DeclareMathOperator{\tr}{tr}$",
    r"$x \in \R$, $\tr K$, $\E y$ by \\(\eqref{one}\\)." "\n\n" r"$$a = b \tag{7}\label{one}$$",
    '<img src="attachment:a.png" width="40" alt="pasted"> ![plot](my%20plot.png)',
    "[Rules](../regulations.pdf) [secret](../../secret.txt) [alias](alias.txt) [key](../.key) "
    '[back](../05_gp_prior.ipynb#Summary) <a href="../later.md">later</a> ![gone](gone.png)',
    "```mermaid\ngraph TD; A-->B\n```\n\n$\\nosuch$\n\n<div>Inside $z_1$</div>",
    "### Solution 4\n\n| a | b |\n|---|---|\n| $|t|$ | \\eqref{two} |\n\n"
    "\\begin{equation}c\\label{two}\\end{equation}\n\n$\\eqref{lost}$",
]


def read_text(folder, text, on=date(2027, 2, 1)):
    (folder / "course.toml").write_text(text, encoding="utf-8")
    return read_course(folder / "course.toml", on)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecturer") / "my course"
    (folder / "more").mkdir(parents=True)
    texts = {
        "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>',
        "macros.tex": "% ours\n\\newcommand{\\E}{\\mathbb E}\n",
        "syllabus.md": "\ufeff# Syllabus\n\nSee [week 2](06_gp_posterior.ipynb).",
        "later.md": "# Later\n\nUnopened words.",
        "regulations.pdf": "rules",
        ".key": "private words",
        "../secret.txt": "private words",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "more/my plot.png").write_bytes(PICTURE)
    (folder / "more/alias.txt").symlink_to(folder.parent / "secret.txt")
    cells = [
        *map(new_markdown_cell, OWN),
        new_code_cell("from IPython.display import Math\nMath('q^2')"),
    ]
    cells.append(new_markdown_cell("Words for JupyterLab.", metadata={"tags": ["lab-only"]}))
    cells[2].attachments = {"a.png": {"image/png": base64.b64encode(PICTURE).decode()}}
    nbformat.write(new_notebook(cells=cells), folder / "more/my_lesson.ipynb")
    return folder


def everything_in(site):
    """The text of every file but the pictures and the packages, without tags and escapes."""
    kinds = (".html", ".js", ".json", ".ipynb", ".md", ".txt", ".css")
    files = [file for file in site.rglob("*") if file.suffix in kinds and file.is_file()]
    marks = re.compile(r"</?\w[^<>]*>|\\n|\\")
    ours = (file for file in files if not file.is_relative_to(site / "lab/build"))
    return {file: " ".join(marks.sub("", file.read_text("utf-8")).split()) for file in ours}


@pytest.fixture(scope="module")
def built(home, pyodide):
    """Built after the solutions' date, and then into the same folder before it."""
    out = home.parent / "site"
    build(read_text(home, COURSE, date(2027, 2, 8)), out, frames=0, pyodide=pyodide)
    with_solutions = everything_in(out)
    report = build(read_text(home, COURSE.replace("Week 2", "Later")), out, 0, pyodide)
    return out, report, with_solutions


def page_of(site, name):
    return BeautifulSoup((site / name).read_bytes(), "html.parser")


def test_withheld_text_is_in_no_file_until_its_date(built):
    site, report, with_solutions = built
    assert "Notebooks run: 0" in report
    folds = [
        c.source.split("<b>Solution</b>")[1]
        for c in read(LESSONS[5]).cells
        if "<b>Solution" in c.source
    ]
    phrases = [max(re.findall(r"[A-Za-z ,]+", fold), key=len).strip(" ,") for fold in folds]
    code = EXERCISES["se_kernel"].source().splitlines()[-1].strip()
    assert len(phrases) >= 2 and min(map(len, phrases)) > 30
    withheld = everything_in(site)
    for text in [*phrases, code]:
        assert [file for file, content in with_solutions.items() if text in content], text
        assert not [file for file, content in withheld.items() if text in content], text
    for text in [
        "Unopened words",
        "private words",
        "Slicing a Gaussian",
        "Beside the slides",
        "Covers lecture",
    ]:
        assert not [file for file, content in withheld.items() if text in content], text
    assert site / "print/part-1-solutions.html" in with_solutions.keys() - withheld.keys()
    assert "from 8 February 2027" in withheld[site / "lab/files/05_gp_prior.ipynb"]


def test_the_lab_knows_each_file_by_its_content(built):
    lab = built[0] / "lab"
    config = json.loads((lab / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    assert "05_gp_prior.ipynb" in config["courseFiles"]
    for name, version in config["courseFiles"].items():
        assert version == digest((lab / "files" / name).read_bytes())


def test_only_open_pages_are_offered_and_references_to_others_are_listed(built):
    site, report, _ = built
    assert not reader.dead_links(site)
    assert "Later Opens on 1 March 2027." in " ".join(page_of(site, "index.html").text.split())
    lesson = page_of(site, "05_gp_prior.html")
    assert [a["href"] for a in lesson.select(".turn a")] == ["syllabus.html", "my_lesson.html"]
    assert "Next:" not in lesson.text
    assert "syllabus.md, cell 1: It refers to pages that are left out: 06_gp_posterior" in report
    assert "06_gp" not in (site / "lab/files/syllabus.md").read_text("utf-8")


@pytest.mark.parametrize(
    "name", ["index.html", "slides/my_lesson.html", "print/part-1-problems.html"]
)
def test_pages_carry_the_courses_identity_as_text(built, name):
    page = page_of(built[0], name)
    assert "STAT3021 <Kernel> Methods" in page.body.text and "Department of Statistics" in page.text
    assert page.select("img[src$='static/logo.svg']")
    assert ("MIT licence" in page.text) != name.startswith("slides")


def test_paper_has_presets_for_sliders_and_problems_without_help(built):
    notes, sheet = (page_of(built[0], f"print/part-1-{k}.html") for k in ("notes", "problems"))
    assert (
        len({image["src"] for image in notes.select(".views img")})
        > len(notes.select(".views"))
        > 2
    )
    assert not notes.select("input") and "Problem 1." not in notes.text
    assert "Problem 1." in sheet.text and not sheet.select("details")
    assert len(page_of(built[0], "print/revision.html").select("article li")) == 5


def test_an_own_page_shows_what_jupyterlab_shows_and_the_rest_is_named(built):
    site, report, _ = built
    page = page_of(site, "my_lesson.html")
    formulas = [math.text for math in page.select(".math math")]
    assert formulas[1:5] == ["x∈R", "trK", "Ey", "(7)"] and formulas[-1] == "q2"
    assert "z1" in formulas and [math.text for math in page.select("td math")] == ["|t|", "(1)"]
    assert "cell 6: This looks like a solution" in report and "eqref{lost} cannot" in report
    for alt in ("pasted", "plot"):
        address = page.select_one(f"img[alt={alt}]")["src"]
        assert (site / address.replace("%20", " ")).read_bytes() == PICTURE
    links = {a.text: a["href"] for a in page.select(".prose a:not(.anchor-link, .math a)")}
    assert links == {"Rules": "notebooks/regulations.pdf", "back": "05_gp_prior.html#Summary"}
    assert "Words for JupyterLab" not in page.text
    for number, words in [
        (4, "../../secret.txt"),
        (4, "gone.png was not"),
        (5, "A Mermaid"),
        (5, "The formula \\nosuch"),
    ]:
        assert f"more/my_lesson.ipynb, cell {number}: {words}" in report
    in_lab = read(site / "lab/files/more/my_lesson.ipynb").cells
    assert in_lab[0].source.startswith("$\\newcommand{\\E}{\\mathbb E}$")
    assert "(../05_gp_prior.ipynb#Summary)" in in_lab[3].source
    assert (site / "lab/files/more/my plot.png").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "A"\npages = ["00"]', 'no key "titel" here. Did you mean "title"'),
        ('[[part]]\npages = ["00"]\nlogo = "a.svg"', "part 1: .*Move it above the first"),
        (
            '[[part]]\npages = ["00"]\n[[part]]\npages = ["gone.md"]',
            'part 2: There is no file "gone.md"',
        ),
        ('pages = ["19"]', 'no lesson "19"'),
        ('pages = "00"', "It needs a list"),
        ('pages = ["00", 0]', "00_start_here.ipynb is listed twice"),
        ('pages = ["course.toml"]', "must end in one of: .ipynb, .md"),
        ('[part]\npages = ["00"]', r"\[\[part\]\]"),
        ('title = "A"', "no pages"),
        ('[[part]]\nopens = 2027-02-30\npages = ["00"]', "opens = 2027-02-30"),
        ('[[part]]\nopens = "1/2/2027"\npages = ["00"]', "'1/2/2027' is not a date"),
        ('[[part]]\nopens = 2027-02-02\nsolutions = 2027-02-01\npages = ["00"]', "is before opens"),
        ("title = “A”", "straight quotes"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    with pytest.raises(BuildError, match=message):
        read_text(tmp_path, text)


def test_a_copy_beside_the_file_replaces_the_lesson(tmp_path):
    shutil.copy(LESSONS[3], tmp_path)
    course = read_text(tmp_path, '\ufeff[[part]]\r\nopens = "2027-02-01"\r\npages = [3, "04"]\r\n')
    assert [page.path for page in course.pages] == [tmp_path / LESSONS[3].name, LESSONS[4]]
    assert course.page_of(course.pages[1].file_at(LESSONS[3].name)) == course.pages[0]
    assert not replace(course, on=date(2027, 1, 31)).pages


def test_the_shipped_course_has_every_lesson_unchanged_and_can_leave_out_its_sources():
    course = read_course(SHIPPED, date.today())
    assert [page.path for page in course.pages] == LESSONS
    for page in course.pages:
        notebook = read(page.path)
        assert edition(notebook, page, course, pytest.fail) == notebook
        alone = edition(notebook, page, replace(course, source_lectures=False), pytest.fail)
        prose = " ".join(cell.source for cell in alone.cells if cell.cell_type == "markdown")
        assert not re.search(r"\*\*Beside the slides|Covers lecture", prose), page.name
        assert "**Sources.**" in prose


def test_a_lesson_that_the_shipped_file_does_not_list_is_still_built(tmp_path, monkeypatch):
    read_text(tmp_path, f"pages = {[path.stem for path in LESSONS[1:]]}")
    monkeypatch.setattr(course_file, "SHIPPED", tmp_path / "course.toml")
    pages = course_file.shipped_course(date.today()).pages
    assert [page.path for page in pages] == [*LESSONS[1:], LESSONS[0]]


def test_a_fold_inside_a_solution_is_withheld_with_it():
    inner = "<details><summary>Why</summary>a</details>"
    text = f"Q <DETAILS open>\n<summary>**solution**</summary>{inner}b</details> end"
    assert without_solutions(text, "Later.") == 'Q <em class="withheld">Later.</em> end'


@pytest.mark.parametrize(
    ("title", "body", "kept"),
    [
        ("Show the solution", "x", False),
        ("<b>Answer</b>", "It is 2.", False),
        ("<b>Answer</b>", "**B.** It is 2.", True),
        ("Hint", "The solution is short.", True),
    ],
)
def test_a_solution_is_known_by_its_folds_title(title, body, kept):
    text = f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
    assert (body in without_solutions(text, "Later.")) == kept


@pytest.mark.parametrize("call", ["solution", "exercises.solution", "ll.exercises.solution"])
def test_a_solution_that_a_cell_prints_waits_for_its_day(tmp_path, call):
    text = '[[part]]\nopens = 2027-02-01\nsolutions = 2027-02-02\npages = ["05"]'
    printed = [new_output("stream", text="Words.")]
    sources = [f'{call}("se_kernel")', "problem.solution()"]
    notebook = new_notebook(cells=[new_code_cell(code, outputs=printed) for code in sources])
    for day, outputs in [(1, []), (2, printed)]:
        course = read_text(tmp_path, text, date(2027, 2, day))
        cells = edition(notebook, course.pages[0], course, pytest.fail).cells
        assert [cell.outputs for cell in cells] == [outputs, printed]


def test_solutions_may_come_on_the_day_that_a_part_opens(tmp_path):
    text = '[[part]]\nopens = 2027-02-01\nsolutions = 2027-02-01\npages = ["05"]'
    course = read_text(tmp_path, text)
    assert course.withheld_until(course.pages[0]) is None


def test_the_lab_has_the_macros_even_if_the_first_cell_is_empty(home):
    course = read_text(home, COURSE)
    notebook = new_notebook(cells=[new_markdown_cell(""), new_markdown_cell(r"$\E y$")])
    (cell,) = for_jupyter(notebook, course.pages[2], course).cells
    assert cell.source == "$\\newcommand{\\E}{\\mathbb E}$\n\n$\\E y$"


@pytest.mark.parametrize("order", [1, -1])
def test_sections_that_share_a_cell_reach_their_own_sheets(order):
    """A Markdown file is one cell."""
    sections = ["## Problems\n\nProve it.\n\n### Harder\n\nAgain.", "## Summary\n\nIn short."]
    text = "\n\n".join(["# Mine\n\nOpening.", *sections[::order], "## Reading\n\nA book."])
    cells = cells_of(new_notebook(cells=[new_markdown_cell(text)]), pytest.fail)
    found = {
        kind: [p.text for p in BeautifulSoup(html, "html.parser")("p")]
        for kind, html in sheets(cells, pytest.fail).items()
    }
    assert found == {
        "notes": ["Opening.", "In short.", "A book."],
        "problems": ["Prove it.", "Again."],
        "solutions": ["Prove it.", "Again."],
        "summary": ["In short."],
    }


def test_a_corrected_formula_is_typeset_again(tmp_path, no_python):
    for power in "23":
        (tmp_path / "a.md").write_text(f"# Mine\n\n$x^{power}$")
        build(read_text(tmp_path, 'pages = ["a.md"]'), tmp_path / "out", cache=tmp_path / "cache")
        assert page_of(tmp_path / "out", "a.html").select_one(".math math").text == f"x{power}"
