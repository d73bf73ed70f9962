"""The lecturer's path, from a class list to marks, and what students may and may not see."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile

import pytest

if not os.environ.get("LECTURELIB_REQUIRE_HOMEWORK"):
    pytest.importorskip("nbgrader", reason="`python run.py homework --help` installs nbgrader")

import homework_class as simulated
import lab
import nbformat
from bs4 import BeautifulSoup
from homework_class import cell, faults, hand_in, marks, run

from homework.marking import batch, commands, download, extensions
from homework.marking.course import Homework, Refusal, read
from homework.marking.model import model_answers
from homework.marking.restore import restore
from homework.marking.roster import Roster, class_list, read_rows

NAMES = {"007": 'O\'Neil, "Jo"', "s2": "=1+1 <b>Zoë</b>", "s3": "Ann Lee"}


def released(folder, names, cpu_seconds=15):
    rows = [f'{id},"{name.replace(chr(34), chr(34) * 2)}"' for id, name in names.items()]
    (folder / "class.csv").write_text("\n".join(["id,name", *rows]), encoding="utf-8")
    homework = Homework(folder / "course", "hw1")
    commands.release(homework, "a seed", folder / "class.csv")
    with (homework.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.ExecuteToTheEnd.cpu_seconds = {cpu_seconds}\n")
    return homework


def page(homework, student):
    return (homework.results / "feedback" / f"{student}.html").read_text(encoding="utf-8")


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
    assert not any("alert" in script.text for script in soup("script"))
    assert "alert(2)" in soup.text


def test_marking_again_keeps_hand_marks_and_runs_only_what_changed(three, tmp_path):
    homework, expected, _ = three
    with batch.gradebook(homework) as book:
        book.find_grade("3d", "hw1", "hw1", "s2").manual_score = 11
        book.find_grade("3e", "hw1", "hw1", "s2").manual_score = 0
        book.find_comment("3d", "hw1", "hw1", "s2").manual_comment = "Good on <gaps>."
        book.db.commit()
    resubmitted = {"s2": hand_in(homework, "s2", "model", tmp_path / "s2_hw1.ipynb")}
    said = run(homework, "mark", tmp_path).stdout
    assert "s2: marked" in said and said.count("unchanged") == 2
    assert not faults(homework, expected | resubmitted)
    row = marks(homework)["s2"]
    assert (row["status"], row["total"], row["by_hand"]) == ("marked", "86.0", "11.0")
    assert "86 of 100" in page(homework, "s2") and "Good on &lt;gaps&gt;." in page(homework, "s2")


def test_each_copy_has_its_id_and_not_the_seed(three):
    homework, _, _ = three
    copy = homework.file("copies", "007")
    assert cell(read(copy), "student_id").source == 'STUDENT_ID = "007"'
    assert "a seed" not in copy.read_text(encoding="utf-8")
    assert [file.name for file in homework.release.parent.iterdir()] == ["hw1.ipynb"]


def test_refusals_change_nothing(three, tmp_path):
    homework, _, _ = three
    before = homework.release.read_bytes()
    for act, message in [
        (lambda: commands.release(homework, "another", None), "another seed"),
        (lambda: commands.release(Homework(tmp_path, "hw1"), None, None), "no seed"),
        (lambda: commands.release(Homework(tmp_path, "hw9"), "x", None), "hw1, hw2, hw3"),
        (lambda: commands.mark(Homework(tmp_path, "hw2"), None, None, 1, False), "Release it"),
        (lambda: commands.mark(homework, tmp_path / "none", None, 1, False), "not a folder"),
        (lambda: commands.new(Homework(simulated.ROOT / "homework", "mine")), "outside"),
        (lambda: class_list(tmp_path, None), "--students"),
        (lambda: Roster([{"id": "a"}, {"id": "A"}]), "twice"),
        (lambda: Roster([{"id": "../a"}]), "letters or digits"),
    ]:
        with pytest.raises(Refusal, match=message):
            act()
    assert homework.release.read_bytes() == before


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("leeann_LATE_5501_998877_hw1-1.ipynb", "s1"),
        ("leeann_5501_998877_s2.ipynb", "s1"),
        ("Ann Lee_77_assignsubmission_file_s2.ipynb", "s1"),
        ("Jo Ng_88_assignsubmission_file/hw1.ipynb", "s2"),
        ("Jo Ng_99_assignsubmission_file/hw1.ipynb", None),  # two students have that name
        ("HW_1_s2_attempt_2026-03-01-12-00-00_s1.ipynb", "s2"),
        ("s1/hw1/hw1.ipynb", "s1"),
        ("a_b.ipynb", "a_b"),
        ("S1 final.ipynb", "s1"),
        ("s11.ipynb", None),
    ],
)
def test_whose_file_it_is(path, student):
    rows = [("s1", "Ann Lee", "5501"), ("s2", "Jo Ng", "Participant 88"), ("a_b", "Jo Ng", "")]
    roster = Roster([dict(zip(["id", "name", "platform"], row, strict=True)) for row in rows])
    assert download.sender(path, roster) == student


@pytest.mark.parametrize(
    "saved",
    [
        "id,name\n007,Zoë Ng\n".encode("utf-8-sig"),
        "Class of 2026\r\n\r\nFirst name;Surname;Student ID\r\nZoë;Ng;007\r\n;;\r\n".encode(
            "cp1252"
        ),
        "NAME\tID\nZoë Ng\t007".encode("utf-16"),
    ],
)
def test_class_lists_as_people_save_them(saved, tmp_path):
    (tmp_path / "class.csv").write_bytes(saved)
    assert Roster(read_rows(tmp_path / "class.csv")).names == {"007": "Zoë Ng"}


def test_unreadable_files_are_listed_and_the_last_attempt_counts(tmp_path):
    homework = released(
        tmp_path, {name: "" for name in ["empty", "damaged", "pdf", "other", "two"]}
    )
    folder = tmp_path / "in"
    expected = {
        k: hand_in(homework, k, k, folder / f"{k}.ipynb") for k in ["empty", "damaged", "pdf"]
    }
    (folder / "other.ipynb").write_bytes(
        Homework(simulated.ROOT / "homework", "hw2").source.read_bytes()
    )
    hand_in(homework, "two", "blank", folder / "two_hw1-9.ipynb")
    hand_in(homework, "two", "model", folder / "two_hw1-10.ipynb")
    notes, _ = download.collect(homework, folder, class_list(homework.root, None))
    assert all(note in notes[student][0] for student, (_, note) in expected.items())
    assert "not this set" in notes["other"][0] and "hw1-10.ipynb was marked" in notes["two"][0]
    assert [each.name for each in (homework.root / "submitted").iterdir()] == ["two"]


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
    with batch.gradebook(homework) as book:
        scores = [book.find_submission(name, student).score for student in "ab"]
    assert scores == [6 if name == "private" else 75, 0]
    assert "HIDDEN" not in homework.file("feedback", "b", ".html").read_text(encoding="utf-8")


@pytest.mark.endurance
@pytest.mark.browser
def test_a_mark_is_given_by_hand_in_the_formgrader(three, browser):
    homework, _, _ = three
    port = lab.free_port()
    words = [*simulated.COMMAND, "hand", "hw1", "--course", homework.root, f"--port={port}"]
    words += ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=test"]
    with batch.gradebook(homework) as book:
        notebook = book.find_submission_notebook("hw1", "hw1", "007").id
    server = subprocess.Popen(words, env=simulated.ENVIRONMENT)
    try:
        lab.wait_for(f"http://127.0.0.1:{port}/api", server)
        tab = browser.new_page()
        tab.goto(f"http://127.0.0.1:{port}/formgrader/gradebook/hw1/hw1?token=test")
        tab.locator(f'a[href*="{notebook}"]').first.click()
        tab.wait_for_load_state("networkidle")
        with tab.expect_response(lambda response: response.request.method == "PUT"):
            tab.locator('input[id="3d"]').fill("9")
            tab.keyboard.press("Tab")
        tab.close()
    finally:
        lab.stop(server)
    with batch.gradebook(homework) as book:
        assert book.find_grade("3d", "hw1", "hw1", "007").manual_score == 9
