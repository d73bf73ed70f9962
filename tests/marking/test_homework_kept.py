"""Nothing that was handed in or marked is lost or changed without a word."""

import errno
import io
import os
import shutil
import subprocess
import time
import zipfile

import homework_class as simulated
import lab
import nbformat
import nbgrader.api
import psutil
import pytest
from homework_class import (
    answered,
    by_hand,
    cell,
    folder_of,
    mark,
    marks,
    page,
    small_set,
    snapshot,
)
from nbformat import v4

from homework.marking import batch, commands, execute
from homework.marking.course import Homework, Refusal, read
from homework.marking.model import model_answers
from homework.marking.restore import changed_parts, restore


def sent_on(day, user="a"):
    return f"HW 1_{user}_attempt_2026-03-{day:02}-10-00-00_hw1.ipynb"


def edit_source(homework, change):
    source = read(homework.source)
    change(source)
    nbformat.write(source, homework.source)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked")
    homework = small_set(folder)
    mark(homework, folder_of(folder / "in", {sent_on(5): answered(homework, "a")}))
    by_hand(homework, "a", "3a", 1.5, "Good on <gaps>.")
    mark(homework)
    return homework


@pytest.fixture
def homework(original, tmp_path):
    """Student A has 7.5 of 8, in a folder with signs that patterns and URLs take for their own."""
    root = tmp_path / "ML [2026] #1 (50% + é)"
    shutil.copytree(original.root, root)
    return Homework(root, "hw1")


def standing(homework):
    row = marks(homework)["a"]
    return row["status"], row["total"]


def test_a_resubmission_keeps_hand_marks_and_doubts_those_whose_answers_changed(homework, tmp_path):
    by_hand(homework, "a", "1a", 1)
    other = {sent_on(6): answered(homework, "a", {"3a": "Another answer."})}
    said = mark(homework, folder_of(tmp_path / "in", other))
    assert "Mark again, since the work or its points have changed: 3a." in said
    assert standing(homework) == ("to mark by hand", "6.5")
    assert "To be marked again" in page(homework, "a") and "gaps" not in page(homework, "a")
    by_hand(homework, "a", "3a", 1.5)
    assert "a: marked" in mark(homework, again=True)
    assert standing(homework) == ("marked", "6.5") and "Good on &lt;gaps&gt;." in page(
        homework, "a"
    )


def test_an_older_download_does_not_replace_a_newer_one(homework, tmp_path):
    older = answered(homework, "a", {"bump": "bump = 9"})
    download = folder_of(tmp_path / "in", {sent_on(4): older})
    said = mark(homework, download)
    assert "a: unchanged" in said and f"Of 2 notebooks, {sent_on(5)}" in said
    assert standing(homework) == ("marked", "7.5")
    assert older in snapshot(homework.root / "attempts").values()
    mark(homework, download, assign=[("2026-03-04", "a")])
    assert standing(homework) == ("marked", "5.5")


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("studentb_4_902_hw1.ipynb", "studentb_4_901_hw1.ipynb"),
        ("Student B_4_assignsubmission_file/hw1.ipynb",) * 2,
    ],
)
def test_downloads_that_give_no_time_are_ordered_too(homework, tmp_path, newer, older):
    for age, name in enumerate([newer, older]):
        folder = folder_of(
            tmp_path / str(age), {name: answered(homework, "b", {"3a": f"Age {age}"})}
        )
        if "assignsubmission" in name:
            os.utime(folder / name, (1e9 - age, 1e9 - age))
        commands.take_in(homework, folder, None, commands.Choices())
    assert cell(read(homework.file("submitted", "b")), "3a").source == "Age 0"


def test_a_file_can_be_assigned_and_taken_from_the_wrong_student(homework, original, tmp_path):
    download = original.root.parent / "in"
    for assign in ([(sent_on(5), "b")], []):  # and it is remembered
        mark(homework, download, assign=assign)
        assert homework.senders() == ["b"] and not homework.page("a").exists()
    assert "Assigned by hand" in marks(homework)["b"]["notes"]


def test_unreadable_files_are_listed_and_the_earlier_submission_stands(homework, tmp_path):
    hw2 = Homework(simulated.ROOT / "homework", "hw2").source.read_bytes()
    files = {"a.ipynb": b"", "a.pdf": b"%PDF\xe2", "a.zip": b"PK", "b.ipynb": hw2}
    mark(homework, folder_of(tmp_path / "in", files))
    a, b = marks(homework).values()
    for words in [
        "is empty",
        "a.pdf is damaged, or is not",
        "a.zip is damaged",
        "earlier submission",
    ]:
        assert words in a["notes"]
    assert (a["total"], b["status"]) == ("7.5", "not marked") and "not this set" in b["notes"]


def test_a_shorter_class_list_loses_nobody_with_marks(homework, tmp_path):
    (tmp_path / "short.csv").write_text("id,name\nc,Student C")
    said = mark(homework, None, tmp_path / "short.csv")
    assert "a (marked): No longer in the class list." in said
    assert {id: row["name"] for id, row in marks(homework).items()} == {
        "c": "Student C",
        "a": "Student A",
    }


def add_a_cell(source):
    source.cells.append(v4.new_markdown_cell("An erratum."))


def change_points(source):
    cell(source, "3a").metadata.nbgrader.points = 1


def change_numbers(source):
    cell(source, "given_1a").source += "\nd += 1"


@pytest.mark.parametrize(
    ("change", "message"),
    [(add_a_cell, "cells were added"), (change_points, "3a had 2"), (change_numbers, "numbers")],
)
def test_the_tasks_of_a_marked_set_cannot_change(homework, change, message):
    edit_source(homework, change)
    before = snapshot(homework.root)
    for act in (lambda: commands.release(homework, None, None), lambda: mark(homework)):
        with pytest.raises(Refusal, match=f"{message}.*Undo that"):
            act()
    assert snapshot(homework.root) == before


def test_an_erratum_is_released_and_blames_nobody(homework):
    edit_source(homework, lambda source: cell(source, "text_3a").update(source="Corrected."))
    commands.release(homework, None, None)
    assert "Corrected." in homework.file("copies", "b").read_text(encoding="utf-8")
    mark(homework)
    assert standing(homework) == ("marked", "7.5") and not marks(homework)["a"]["notes"]


def test_edited_checks_cause_new_marking(homework):
    homework.checks.write_text(homework.checks.read_text().replace("row @ row", "row.sum()"))
    assert "a: marked" in mark(homework)
    assert standing(homework) == ("marked", "3.5")


def test_refusals_change_nothing(homework, original, tmp_path):
    (tmp_path / "swapped.csv").write_text("id,name\na,Student B\nb,Student A")
    (tmp_path / "longer.csv").write_text("id,name\na,Student A\nc,Student C")
    longer, download = tmp_path / "longer.csv", original.root.parent / "in"
    fresh, before = Homework(tmp_path / "fresh", "hw1"), snapshot(tmp_path)
    for act, message in [
        (lambda: commands.release(homework, "another", longer), "another seed"),
        (lambda: commands.release(fresh, None, None), "no seed"),
        (lambda: commands.release(fresh, "x", tmp_path / "none.csv"), "no file"),
        (lambda: commands.release(Homework(fresh.root, "hw9"), "x", None), "hw1, hw2, hw3"),
        (lambda: commands.new(Homework(simulated.ROOT / "homework", "mine")), "outside"),
        (lambda: mark(fresh), "Release it"),
        (lambda: mark(homework, tmp_path / "none", longer), "not a folder"),
        (lambda: mark(homework, None, tmp_path / "swapped.csv"), "wrong student"),
        (lambda: mark(homework, download, longer, assign=[("nothing", "a")]), "fits 0"),
        (lambda: mark(homework, None, longer, due="1/3/2026"), "not a date"),
        (lambda: mark(homework, penalty=10), "--due"),
        (lambda: mark(homework, extension=[("z", "2026-03-01")]), "Nobody"),
    ]:
        with pytest.raises(Refusal, match=message):
            act()
        assert snapshot(tmp_path) == before


def test_a_new_seed_is_refused_while_marks_exist(homework):
    (homework.root / "seed.txt").unlink()
    before = snapshot(homework.root)
    for name in ("hw1", "hw2"):
        with pytest.raises(Refusal, match=r"hw1 has marks.*old phrase"):
            commands.release(Homework(homework.root, name), "a new seed", None)
    assert snapshot(homework.root) == before
    commands.release(homework, "a seed", None)
    assert batch.is_marked(homework, "a")


def test_nothing_of_a_model_answer_is_handed_out(homework):
    def with_secrets(source):
        answer, question = cell(source, "3a"), cell(source, "text_3a")
        answer.source = answer.source.replace("All the", "![](attachment:a.png) All the")
        answer.attachments = {"a.png": {"image/png": "SECRET"}}
        question.source += " ![](attachment:q.png)"
        question.attachments = {"q.png": {"image/png": "SHOWN"}, "old.png": {"image/png": "SECRET"}}
        answer.metadata.draft = source.metadata.widgets = {"state": "SECRET"}
        cell(source, "bump").outputs = [v4.new_output("stream", text="SECRET")]

    edit_source(homework, with_secrets)
    shutil.copy(homework.source, homework.source.with_name("hw1-Copy1.ipynb"))
    commands.release(homework, None, None)
    assert list(homework.release.parent.iterdir()) == [homework.release]
    copy = homework.release.read_text(encoding="utf-8")
    assert "SECRET" not in copy and "SHOWN" in copy


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("3a", "It is the global fit.", "after END SOLUTION"),
        ("text_3a", "### Begin solution\nIt is the global fit.", "would see"),
        ("text_3a", "**Rubric.** One mark for the global fit.", "would see"),
        ("text_3a", "### BEGIN SOLUTION\nThe global fit.\n### END SOLUTION", "non-solution cell"),
        ("hw1.py", "### BEGIN SOLUTION", "holds answers"),
    ],
)
def test_an_answer_in_the_wrong_place_stops_the_release(homework, name, text, message):
    if "." in name:
        homework.source.with_name(name).write_text(text)
    else:
        edit_source(
            homework, lambda nb: cell(nb, name).update(source=f"{cell(nb, name).source}\n{text}")
        )
    before = snapshot(homework.root)
    with pytest.raises(Refusal, match=message):
        commands.release(homework, None, None)
    assert snapshot(homework.root) == before


def test_answers_in_odd_places_are_marked_or_wait(homework, tmp_path):
    work = model_answers(homework, "b")
    cell(work, "3a").source = cell(read(homework.release), "3a").source
    work.cells.insert(-1, v4.new_markdown_cell("My answer is down here."))
    cell(work, "bump").source = f"%%time\n{cell(work, 'bump').source}"
    function = cell(work, "squared_lengths")
    function.source = f"name = input()\n%pwd\nTWO = 2\n{function.source.replace('**2', '**TWO')}"
    mark(homework, folder_of(tmp_path / "in", {"b.ipynb": nbformat.writes(work).encode()}))
    row = marks(homework)["b"]
    assert (row["status"], row["automatic"], row["3a"]) == ("to mark by hand", "6.0", "")
    assert "left to the marker: 3a" in row["notes"] and "squared_lengths stopped" in row["notes"]
    assert "My answer is down here." in page(homework, "b")


@pytest.mark.parametrize("place", ["code below", "above", "at the top", "in the question", "copy"])
def test_a_written_answer_is_found_wherever_it_is(original, place):
    blank, work = read(original.release), read(original.release)
    match place:
        case "code below":
            simulated.after(work, "3a", "# Mine.")
        case "above" | "at the top":
            work.cells.insert(-2 if place == "above" else 0, v4.new_markdown_cell("Mine."))
        case "in the question":
            cell(work, "text_3a").source += "\nMine."
        case "copy":
            work.cells.append(nbformat.from_dict(cell(work, "3a") | {"source": "Mine."}))
    restored = restore(work, blank)
    assert any("Mine." in each.source for each in restored.cells)
    assert restored.metadata.notes[-1].endswith("left to the marker: 3a.")
    assert "3a" in changed_parts(blank, work, blank, ())
    assert not restore(blank, blank).metadata.notes


def test_tests_that_were_not_reached_score_nothing(homework, tmp_path, monkeypatch):
    monkeypatch.setattr(execute, "MAX_RUNS", 1)
    work = answered(homework, "b", {"squared_lengths": "import os\nos._exit(1)"})
    mark(homework, folder_of(tmp_path / "in", {"b.ipynb": work}))
    row = marks(homework)["b"]
    assert (row["1a"], row["2a"]) == ("2.0", "0.0") and "gave up" in row["notes"]
    assert "This test was not reached." in page(homework, "b")


def test_a_full_disk_at_any_write_loses_nothing(homework, tmp_path, monkeypatch):
    """Each run gets one write further than the last, until one gets through."""
    newer = {sent_on(6): answered(homework, "a", {"3a": "Another answer."})}
    download, table = folder_of(tmp_path / "in", newer), homework.results / "marks.csv"
    old, failed = table.read_bytes(), set()
    replace = type(table).replace

    def full_once(partial, target):
        if (key := (target, partial.stat().st_size // 200)) not in failed:
            failed.add(key)
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(partial, target)

    monkeypatch.setattr(type(table), "replace", full_once)
    for _ in range(30):
        try:
            mark(homework, download)
            break
        except OSError:
            assert read(homework.file("submitted", "a")).cells and homework.page("a").exists()
            assert table.read_bytes() == old or standing(homework) == ("to mark by hand", "7.5")
    assert len(failed) > 6 and standing(homework) == ("to mark by hand", "7.5")
    assert "Another answer." in page(homework, "a") and not list(homework.root.rglob("*.partial"))


def test_a_second_run_is_refused_and_a_killed_one_leaves_nothing_running(homework, tmp_path):
    started = tmp_path / "started"
    waits = f"import pathlib, time\nif not (p := pathlib.Path({str(started)!r})).exists():\n"
    waits += '    p.touch()\n    time.sleep(100)\nSTUDENT_ID = "b"'
    work = answered(homework, "b", {"student_id": waits})
    download = folder_of(tmp_path / "in", {"b.ipynb": work})
    words = [*simulated.COMMAND, "mark", "hw1", download, "--course", homework.root]
    first = subprocess.Popen(words, env=simulated.ENVIRONMENT)
    try:
        while not started.exists() and first.poll() is None:
            time.sleep(0.1)
        with pytest.raises(Refusal, match="Another command"):
            mark(homework)
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
        first.wait()
        deadline = time.monotonic() + 30
        while any(map(is_alive, family)) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert len(family) >= 2 and not any(map(is_alive, family))
    finally:
        lab.stop(first)
    mark(homework)
    assert [row["total"] for row in marks(homework).values()] == ["7.5", "6.0"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


OLD_RUN = """
import sys
from pathlib import Path
from homework.marking import batch, commands
from homework.marking.course import Homework
import nbgrader.api
folder, nbgrader.api.get_alembic_version = Path(sys.argv[1]), lambda: sys.argv[2]
homework = Homework(folder / "course", "hw1")
commands.release(homework, "a seed", folder / "class.csv")
(homework.results / "feedback").mkdir(parents=True)
commands.mark_all = lambda *_: batch.mark_one(homework, "007", False) and {}  # in this process
commands.answers(homework, "007")
commands.mark(homework, homework.results / "answers", None, 1, False)
with batch.gradebook(homework) as book:
    for part, score in {"3d": 11, "3e": 7.5, "2a": 1}.items():
        book.find_grade(part, "hw1", "hw1", "007").manual_score = score
    book.find_comment("3d", "hw1", "hw1", "007").manual_comment = "An old comment."
    book.db.commit()
commands.mark(homework, None, None, 1, False)
"""


def test_a_course_folder_of_release_8f835b4_opens_with_every_mark(tmp_path):
    git = ["git", "archive", "--format=zip", "8f835b4", "homework", "lecturelib", "data"]
    archive = subprocess.run(git, cwd=simulated.ROOT, capture_output=True)
    if archive.returncode and not os.environ.get("LECTURELIB_REQUIRE_RELEASE"):
        pytest.skip("This download has no git history.")
    old = tmp_path / "old"
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(old)
    (tmp_path / "class.csv").write_text("id,name\n007,Student A\nb,Student B")
    environment = simulated.ENVIRONMENT | {"PYTHONPATH": str(old)}
    command = [simulated.COMMAND[0], "-c", OLD_RUN, tmp_path, nbgrader.api.get_alembic_version()]
    subprocess.run(command, cwd=old, env=environment, check=True)
    homework = Homework(tmp_path / "course", "hw1")
    config = homework.config.read_text("utf-8").replace(repr(str(old)), repr(str(simulated.ROOT)))
    homework.config.write_text(config, "utf-8")

    before = marks(homework)
    for name in ("hw1", "hw2", "hw3"):  # so each student's numbers are the same, too
        then, now = (read(Homework(top / "homework", name).source) for top in (old, simulated.ROOT))
        assert [(c.metadata, c.cell_type == "code" and c.source) for c in then.cells] == [
            (c.metadata, c.cell_type == "code" and c.source) for c in now.cells
        ]
    # Today's wording, as an upgrade brings it to a course that is kept in homework/.
    shutil.copy(Homework(simulated.ROOT / "homework", "hw1").source, homework.source)
    commands.release(homework, None, None)
    mark(homework, homework.results / "answers")
    assert before["007"]["total"] == "88.5" and "An old comment." in page(homework, "007")
    for student, row in marks(homework).items():
        assert list(row.items())[: len(before[student])] == list(before[student].items())


def test_marking_leaves_the_environment_as_it_was(tmp_path):
    homework, before = simulated.small_set(tmp_path), dict(os.environ)
    work = simulated.answered(homework, "a", {"student_id": 'STUDENT_ID = "a"  # runs afresh'})
    simulated.mark(homework, simulated.folder_of(tmp_path / "download", {"a.ipynb": work}))
    assert simulated.marks(homework)["a"]["automatic"] == "6.0" and os.environ == before
