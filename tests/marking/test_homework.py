"""The lecturer's path, from a class list to marks, and what students may and may not see."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile

import homework_class as simulated
import nbformat
import pytest
from bs4 import BeautifulSoup
from homework_class import cell, faults, hand_in, marks, page, run

from homework.marking import commands, converters, extensions
from homework.marking.course import Homework, read
from homework.marking.model import model_answers
from homework.marking.restore import restore

NAMES = {"007": 'O\'Neil, "Jo"', "s2": "=1+1 <b>Zoë</b>", "s3": "Ann Lee"}


def released(folder, names, cpu_seconds=15):
    rows = [f'{id},"{name.replace(chr(34), chr(34) * 2)}"' for id, name in names.items()]
    (folder / "class.csv").write_text("\n".join(["id,name", *rows]), encoding="utf-8")
    homework = Homework(folder / "course", "hw1")
    commands.release(homework, "a seed", folder / "class.csv")
    with (homework.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.ExecuteToTheEnd.cpu_seconds = {cpu_seconds}\n")
    return homework


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    homework = released(folder, NAMES)
    files = {
        "007": ("untidy", "Homework 1_007_attempt_2026-03-01-12-00-00_hw1.ipynb"),
        "s2": ("edited_tests", "S2.ipynb"),
        "s3": ("crash", "Ann Lee_4711_assignsubmission_file/my work.ipynb"),
    }
    expected = {
        id: hand_in(homework, id, kind, folder / "in" / file) for id, (kind, file) in files.items()
    }
    (folder / "in" / "nobody.ipynb").touch()
    return homework, expected, run(homework, "mark", folder / "in").stdout


def test_a_class_of_three_is_marked(three):
    homework, expected, said = three
    assert not faults(homework, expected)
    assert "[3/3" in said and "fits nobody in the class list: nobody.ipynb" in said
    rows = marks(homework)
    assert [row["name"] for row in rows.values()] == [NAMES["007"], "'" + NAMES["s2"], "Ann Lee"]
    row = rows["s2"]
    assert (row["status"], row["out_of"], row["3d"]) == ("to mark by hand", "100.0", "")


def test_feedback_names_the_mistake_and_shows_no_test_or_solution(three):
    homework, _, _ = three
    assert "This is neighbour k + 1" in page(homework, "s2")
    assert "69 of 75 marks so far" in page(homework, "s2")
    for student in NAMES:
        assert not re.search(
            r"HIDDEN|homework[./](marking|checks)|Traceback", page(homework, student)
        )
    assert "np.sort(np.abs" not in page(homework, "s3")  # the part that this student got wrong
    soup = BeautifulSoup(page(homework, "007"), "html.parser")
    assert not soup("script") and "<script>alert(2)</script>" in soup.text


def test_an_untidy_notebook_is_shown_as_it_was_written(three):
    homework, _, _ = three
    soup = BeautifulSoup(page(homework, "007"), "html.parser")
    assert "<br>if sd<miss" in soup.text and soup.find("code", string="sd<miss")
    assert soup.find("img", alt="my sketch")["src"] == f"data:image/png;base64,{simulated.PICTURE}"
    assert "(70,)" in soup.text and "NameError" not in soup.text  # names from the figure's cell


def test_each_copy_has_its_id_and_not_the_seed(three):
    homework, _, _ = three
    copy = homework.file("copies", "007")
    assert cell(read(copy), "student_id").source == 'STUDENT_ID = "007"'
    assert "a seed" not in copy.read_text(encoding="utf-8")
    assert [file.name for file in homework.release.parent.iterdir()] == ["hw1.ipynb"]


def test_an_answer_in_a_cell_of_the_students_own_is_kept(three):
    homework, _, _ = three
    work = model_answers(homework, "s2")
    simulated.after(work, "text_2e", source := cell(work, "centred_kernel").source)
    work.cells.remove(cell(work, "centred_kernel"))
    sources = [each.source for each in restore(work, read(homework.release)).cells]
    assert [each for each in sources if "def centred_kernel" in each] == [source]
    assert sources.index(source) < sources.index(cell(work, "2e").source)


def test_every_extension_that_nbgrader_brings_is_switched_off(tmp_path):
    from importlib.metadata import files

    extensions.switch_off(tmp_path)
    off = "".join(file.read_text() for file in tmp_path.rglob("*.json"))
    brought = []
    for file in [*files("nbgrader"), *files("notebook")]:
        if "jupyter_server_config.d" in file.parts:
            brought += json.loads(file.read_text())["ServerApp"]["jpserver_extensions"]
        elif re.search(r"share/jupyter/labextensions/@[^/]+/[^/]+/package.json", file.as_posix()):
            brought.append(json.loads(file.read_text())["name"])
    assert len(brought) == 7 and all(f'"{name}"' in off for name in brought)


@pytest.mark.endurance
def test_the_wheel_holds_no_homework(tmp_path):
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        tmp_path,
        simulated.ROOT,
    ]
    subprocess.run(build, check=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert names and not [name for name in names if re.search(r"homework|hw\d", name)]


@pytest.mark.endurance
def test_every_kind_of_submission_with_an_interruption(tmp_path):
    homework = released(tmp_path, dict.fromkeys(simulated.KINDS, ""), cpu_seconds=6)
    folder = tmp_path / "in"
    expected = {k: hand_in(homework, k, k, folder / f"{k}.ipynb") for k in simulated.KINDS}
    words = [*simulated.COMMAND, "mark", "hw1", folder, "--course", homework.root]
    with subprocess.Popen(
        words, env=simulated.ENVIRONMENT, stdout=subprocess.PIPE, start_new_session=True
    ) as first:
        first.stdout.readline()
        os.killpg(first.pid, signal.SIGINT)  # as Ctrl-C does
    assert first.returncode == 1
    said = run(homework, "mark", folder).stdout
    assert "unchanged" in said and ": marked" in said
    assert not faults(homework, expected)


@pytest.mark.endurance
@pytest.mark.parametrize("name", ["hw2", "hw3", "private"])
def test_nbgraders_own_commands_work_on_the_folder(name, tmp_path):
    homework = Homework(tmp_path, name)
    if name == "private":
        run(homework, "new")
    run(homework, "release", "--seed", "x")

    def nbgrader(*words):
        command = [sys.executable, "-m", "nbgrader", *words]
        subprocess.run(command, cwd=tmp_path, env=simulated.ENVIRONMENT, check=True)

    nbgrader("generate_assignment", name, "--force")
    for student, work in [("a", model_answers(homework, "a")), ("b", read(homework.release))]:
        homework.file("submitted", student).parent.mkdir(parents=True)
        nbformat.write(work, homework.file("submitted", student))
    nbgrader("autograde", name)
    nbgrader("generate_feedback", name)
    with converters.gradebook(homework) as book:
        scores = [book.find_submission(name, student).score for student in "ab"]
    assert scores == [6 if name == "private" else 75, 0]
    assert "HIDDEN" not in homework.file("feedback", "b", ".html").read_text(encoding="utf-8")
