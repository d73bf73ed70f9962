"""From each platform's own sheet and download to the files that go back to it."""

import csv
import shutil
import zipfile

import pytest
from homework_class import answered, by_hand, folder_of, mark, marks, page, small_set
from homework_platforms import (
    PLATFORMS,
    Person,
    form_of,
    save_sheet,
    sheet_rows,
    start_of_name,
    zipped,
)

from homework.marking.attempts import Attempt
from homework.marking.course import Homework, Refusal
from homework.marking.deadline import Deadline

PEOPLE = [
    Person("Student", "Ä", "0042", "b_lind", 2),
    Person("Student", "B", "20", "lind", 42),
    Person("Student", "C", "77", "absent", 20000),
]
# The row of the first student, and the column for the marks.
PLACE = {"Moodle": (1, 5), "Canvas": (3, 6), "Blackboard": (1, 7), "Brightspace": (1, 4)}


def uploaded(homework, platform):
    separator, encoding, suffix = form_of(platform)
    file = homework.results / "upload" / f"marks-for-{platform}{suffix}"
    with file.open(encoding=encoding, newline="") as stream:
        return list(csv.reader(stream, delimiter=separator))


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("anonymous", [False, True])
def test_a_class_goes_from_its_download_to_its_upload(platform, anonymous, tmp_path):
    homework, rows = small_set(tmp_path, None), sheet_rows(platform, PEOPLE, anonymous)
    first, second = (start_of_name(platform, person, anonymous) for person in PEOPLE[:2])
    typed = [person.user if platform == "Blackboard" else person.id for person in PEOPLE]
    own_zip = {"ml/hw1.ipynb": homework.release.read_bytes(), "__MACOSX/._hw1.ipynb": b"\0"}
    own_zip["ml/done.ipynb"] = answered(homework, typed[0])
    files = {f"{first}work.zip": zipped(own_zip), "index.html": b"<html>"}
    files[f"{second}hw1.ipynb"] = answered(homework, typed[1], {"bump": "bump = 9"})
    (tmp_path / "download.zip").write_bytes(zipped(files))

    sheet = save_sheet(tmp_path, platform, rows)
    said = mark(homework, tmp_path / "download.zip", sheet, due="2026-03-01")
    assert "Not marked" not in said and uploaded(homework, platform) == rows
    a, b, c = marks(homework).values()
    assert [a["automatic"], b["automatic"], c["status"]] == ["6.0", "4.0", "no submission"]
    time, hours = ("", "") if platform == "Canvas" else ("2026-03-02 09:30:00", "9.51")
    assert (a["late"], a["submitted"], a["hours_late"], a["penalty"]) == ("yes", time, hours, "0.0")

    by_hand(homework, a["id"], "3a", 1.5)
    mark(homework)
    line, column = PLACE[platform]
    rows[line][column - 3 * (anonymous and platform == "Moodle")] = "7.5"
    assert uploaded(homework, platform) == rows  # the second student still waits
    with zipfile.ZipFile(homework.results / "upload" / "feedback.zip") as archive:
        start = first.replace("/", "_") if platform == "Moodle" else first
        assert archive.namelist() == [f"{start}feedback.html"]
        assert "7.5 of 8" in archive.read(f"{start}feedback.html").decode()
    if anonymous and platform == "Moodle":  # the lecturer reveals the names
        mark(homework, None, save_sheet(tmp_path, platform, sheet_rows(platform, PEOPLE)))
        assert marks(homework)[a["id"]]["name"] == "Student Ä"
        assert uploaded(homework, platform)[line][column] == "7.5"


def test_the_column_the_scale_and_the_penalty_are_the_lecturers(tmp_path):
    homework, rows = small_set(tmp_path, None), sheet_rows("Blackboard", PEOPLE)
    rows[0][7], rows[1][7] = "Coursework [Total Pts: 20 Score] |71", "3"
    files = {start_of_name("Blackboard", PEOPLE[0]) + "hw1.ipynb": answered(homework, "b_lind")}
    said = mark(
        homework, folder_of(tmp_path / "in", files), save_sheet(tmp_path, "Blackboard", rows)
    )
    assert "--column. It has: Coursework" in said and not (homework.results / "upload").exists()
    with pytest.raises(Refusal, match="Coursework"):
        mark(homework, column="Total")

    by_hand(homework, "b_lind", "3a", 2)
    said = mark(homework, column="coursework", due="2026-03-01 09:00", penalty=12.5)
    assert "scaled from 8 to its 20" in said and "now replaced, for b_lind" in said
    assert (marks(homework)["b_lind"]["total"], uploaded(homework, "Blackboard")[1][7]) == (
        "6.0",
        "15",
    )
    assert "6 of 8" in page(homework, "b_lind") and "2 were taken off" in page(homework, "b_lind")
    mark(homework, extension=[("b_lind", "2026-03-02")])
    assert (marks(homework)["b_lind"]["late"], uploaded(homework, "Blackboard")[1][7]) == (
        "no",
        "20",
    )


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platform")
    homework, rows = small_set(folder, None), sheet_rows("Blackboard", PEOPLE)
    files = {start_of_name("Blackboard", PEOPLE[0]) + "hw1.ipynb": answered(homework, "b_lind")}
    mark(homework, folder_of(folder / "in", files), save_sheet(folder, "Blackboard", rows))
    by_hand(homework, "b_lind", "3a", 1)
    mark(homework)
    return homework


@pytest.fixture
def homework(marked, tmp_path):
    """One student has a final 7 of 8, from Blackboard."""
    return Homework(shutil.copytree(marked.root, tmp_path / "course"), "hw1")


def test_a_penalty_stops_at_no_marks(homework):
    mark(homework, due="2026-02-01", penalty=50)
    row = marks(homework)["b_lind"]
    assert (row["total"], row["penalty"]) == ("0.0", "7.0")
    assert uploaded(homework, "Blackboard")[1][7] == "0"


@pytest.mark.parametrize("word", ["EX", "Exempt"])
def test_an_excused_student_stays_excused(homework, tmp_path, word):
    rows = sheet_rows("Blackboard", PEOPLE)
    rows[1][7] = word
    said = mark(homework, None, save_sheet(tmp_path, "Blackboard", rows))
    assert "b_lind is excused" in said and uploaded(homework, "Blackboard") == rows


def test_no_file_is_left_to_upload_that_is_out_of_date(homework, tmp_path):
    folder, rows = homework.results / "upload", sheet_rows("Blackboard", PEOPLE)
    assert len(list(folder.iterdir())) == 2
    rows[0][7] = "Coursework [Total Pts: 20 Score] |71"
    by_hand(homework, "b_lind", "3a", None)
    mark(homework, None, save_sheet(tmp_path, "Blackboard", rows))
    assert not list(folder.glob("*"))


@pytest.mark.parametrize(
    ("time", "late", "share"),
    [
        ("01 12:00:00", "no", 0),
        ("01 12:00:01", "yes", 0.4),
        ("02 12:00:00", "yes", 0.4),
        ("09 00:00:00", "yes", 1),
    ],
)
def test_each_day_that_has_begun_counts(time, late, share):
    deadline = Deadline()
    deadline.change("2026-03-01 12:00", {}, 40)
    judged = deadline.judge("a", Attempt("", "", "", time=f"2026-03-{time}"))
    assert (judged.late, judged.share) == (late, share)
