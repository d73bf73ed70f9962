"""Work goes to its sender, or to nobody."""

import random

import openpyxl
import pytest
from homework_platforms import PLATFORMS, Person, save_sheet, sheet_rows, start_of_name

from homework.marking.course import Homework, Refusal
from homework.marking.enrolment import enrol
from homework.marking.roster import Roster
from homework.marking.senders import Senders
from homework.marking.sheet import read_sheet
from homework.marking.stamps import stamps_in

WHEN = "_attempt_2026-03-01-10-00-00_"


def roster_of(*rows):
    return Roster([dict(zip(["id", "name", "platform"], row, strict=False)) for row in rows])


def matched(roster, *paths, **evidence):
    return Senders(roster, list(paths), **evidence).match({}, {})


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("leeann_LATE_5501_998877_hw1-1.ipynb", "s1"),
        ("leeann_5501_998877_s2.ipynb", "s1"),
        (f"leeann_5501_998877_HW_s2{WHEN}.ipynb", "s1"),
        ("Ann Lee_77_assignsubmission_file_s2.ipynb", "s1"),
        ("Jo Ng_88_assignsubmission_file/hw1.ipynb", "s2"),
        ("Jo Ng_99_assignsubmission_file/hw1.ipynb", ""),  # two students have that name
        ("Ann Lee_88_assignsubmission_file/hw1.ipynb", ""),  # the number is another student's
        ("Student A_2_assignsubmission_file/hw1.ipynb", "1"),
        ("studenta_2_998877_hw1.ipynb", ""),
        (f"HW_1_s2{WHEN}s1.ipynb", "s2"),
        (f"HW 1_b_lind{WHEN}hw1.ipynb", "b_lind"),
        (f"HW 1_lind{WHEN}hw1.ipynb", "lind"),
        (f"HW 1_c_lind{WHEN}hw1.ipynb", ""),
        (f"HW 1_blind{WHEN}hw1.ipynb", ""),
        (f"HW 1_007{WHEN}hw1.ipynb", "7"),
        (f"s1/week_3_2026_all/HW 1_s2{WHEN}work.zip/s1/hw1.ipynb", "s2"),
        ("31-555 - Ann Lee - Mar 2, 2026 930 AM - s2.ipynb", "s1"),
        ("31-555 - s2 - Jo Ng - 2 March, 2026 1530/hw1.ipynb", "s2"),
        ("s1/hw1/hw1.ipynb", "s1"),
        ("my downloads/s1.zip/hw1.ipynb", "s1"),
        ("s1_2026_03_hw1.ipynb", "s1"),
        ("s1/s2.ipynb", ""),
        ("a_b.ipynb", "a_b"),
        ("b_lind_hw1.ipynb", "b_lind"),
        ("S1 final.ipynb", "s1"),
        ("s11.ipynb", ""),
    ],
)
def test_whose_file_it_is(path, student):
    roster = roster_of(
        ("s1", "Ann Lee", "5501"), ("s2", "Jo Ng", "Participant 88"), ("a_b", "Jo Ng"),
        ("1", "Student A"), ("2", "Student B"), ("b_lind", ""), ("lind", ""), ("7", ""),
    )  # fmt: skip
    verdict = matched(roster, path)[path]
    assert verdict.student == student
    assert student or verdict.note


def test_only_this_sets_worksheet_rules_a_participant_number_out():
    path = "Student A_9_assignsubmission_file/hw2.ipynb"
    row = {"id": "1", "fullname": "Student A", "identifier": "Participant 5"}
    assert matched(Roster([row]), path)[path].student == "1"
    assert "has 5 for" in matched(Roster([row | {"worksheet": "5"}]), path)[path].note


def test_a_folder_round_the_class_may_have_any_name():
    roster = roster_of(("1",), ("2",), ("s3",))
    verdicts = matched(roster, "1/1.ipynb", "1/2.ipynb", "1/stranger.ipynb")
    assert [verdict.student for verdict in verdicts.values()] == ["1", "2", ""]
    for path in ("s3/hw_1_2_final.ipynb", "s3_1_2_final.ipynb"):
        assert matched(roster, path)[path].student == ""


def test_a_disagreement_is_explained():
    path = "studenta_2_998877_hw1.ipynb"
    verdict = matched(roster_of(("1", "Student A"), ("2", "Student B")), path)[path]
    assert verdict.note == "it is from studenta, but the number 2 is 2 (Student B)"


def test_blackboards_receipt_or_the_notebook_settles_where_the_title_ends():
    path, roster = f"HW_b_lind{WHEN}hw1.ipynb", roster_of(("b_lind",), ("lind",))
    assert matched(roster, path, receipts={"HW_b_lind": "lind"})[path].student == "lind"
    assert matched(roster, path, typed={path: "lind"})[path].student == "lind"
    assert matched(roster, path)[path].student == ""


def test_two_senders_never_share_a_student():
    roster = roster_of(("1", "Student A"), ("2", "Student B"))
    paths = ["anon_aB3dE_1_hw1.ipynb", "LATE_anon_x9Yz2_2_hw1.ipynb"]
    for ids, students in [("12", ["1", "2"]), ("11", ["", ""]), ("13", ["1", ""])]:
        verdicts = matched(roster, *paths, typed=dict(zip(paths, ids, strict=True)))
        assert [verdict.student for verdict in verdicts.values()] == students
    namesake = "Student A_8_assignsubmission_file/hw1.ipynb"
    assert Senders(roster, [namesake]).match({}, {"Moodle 7": "1"})[namesake].student == ""


def test_leftover_files_are_matched_by_their_notebooks_only_on_request():
    roster, typed = roster_of(("1", "Student A")), {"x93/hw1.ipynb": "1"}
    found = [matched(roster, *typed, typed=typed, anonymous=each) for each in (False, True)]
    assert [each["x93/hw1.ipynb"].student for each in found] == ["", "1"]


@pytest.mark.parametrize(
    ("name", "time"),
    [
        (f"HW 1_s2{WHEN}hw1.ipynb", "2026-03-01 10:00:00"),
        ("1-5 - A B - Mar 2, 2026 1205 AM", "2026-03-02 00:05:00"),
        ("1-5 - A B - 2 March, 2026 130 PM - x.ipynb", "2026-03-02 13:30:00"),
        ("1-5 - A B - 2 mars 2026 1330", ""),
    ],
)
def test_the_time_in_a_name(name, time):
    assert stamps_in(name)[0].time == time


def generated_class(rng):
    """Full of traps: namesakes, user names inside each other, and numbers that are others' ids."""
    users = rng.sample(["lind", "b_lind", "blind", "a_b_lind", "1_lind", "b", "3", "x.y", "12"], 7)
    ids, numbers = rng.sample(range(1, 13), 7), rng.sample(range(1, 13), 7)
    firsts, lasts = ["Ann", "Zoë", "Zoe", "Lee", "Mary Ann"], ["Lee", "O'Neil", "Ann", "de la Cruz"]
    return [
        Person(rng.choice(firsts), rng.choice(lasts), f"{id:0{rng.choice([1, 3])}}", user, number)
        for id, user, number in zip(ids, users, numbers, strict=True)
    ]


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("own_sheet", [True, False])
def test_generated_classes_never_credit_the_wrong_student(platform, own_sheet, tmp_path):
    credited = sent = 0
    for seed in range(150):
        rng = random.Random(seed)
        people = generated_class(rng)
        # The last is not in the list. A stranger with a student's very name cannot be told apart.
        listed, stranger = people[:-1], people[-1]
        people[-1] = Person("Stranger", stranger.last, stranger.id, stranger.user, stranger.number)
        key = "user" if platform == "Blackboard" else "id"
        rows = [["id", "name"], *([getattr(p, key).lstrip("0"), p.name] for p in listed)]
        rows = sheet_rows(platform, listed) if own_sheet else rows
        roster = enrol(Homework(tmp_path, "hw1"), save_sheet(tmp_path, platform, rows)).roster()
        truth = dict(zip(listed, roster.names, strict=True))
        above = rng.choice(["", "downloads/", "3/", "lind/", "ml_2026_03_all/", "HW 1 (2)/"])
        title, files, typed = rng.choice(["HW 1", "hw_1", "Set_one", "ML_1_2"]), {}, {}
        for person in rng.sample(people, rng.randint(1, 7)):
            other = rng.choice(people)
            own = [f"{other.id}.ipynb", f"{other.user}_hw1.ipynb", f"w.zip/{other.user}/hw1.ipynb"]
            path = above + start_of_name(platform, person, title=title) + rng.choice(own)
            files[path], typed[path] = person, rng.choice(["", getattr(person, key)])
        for path, verdict in matched(roster, *files, typed=typed).items():
            assert verdict.student in ("", truth.get(files[path])), (seed, path, verdict)
            credited, sent = credited + bool(verdict.student), sent + (files[path] in truth)
    by_number = own_sheet and platform in ("Moodle", "Canvas")
    assert credited == sent if by_number else credited > 0.4 * sent


@pytest.mark.parametrize(
    "saved",
    [
        "id,name\n007,Zoë Ng\n".encode("utf-8-sig"),
        "Class of 2026\r\n\r\nFirst name;Surname;Student ID\r\nZoë;Ng;007\r\n;;\r\n".encode(
            "cp1252"
        ),
        "NAME\tID\nZoë Ng\t007".encode("utf-16"),
        'id, name\n007, "Zoë Ng"\n'.encode(),
        [["Class of 2026"], ["Name", "ID"], ["Zoë Ng", "007"]],
    ],
)
def test_class_lists_as_people_save_them(saved, tmp_path):
    file = tmp_path / "class"
    if isinstance(saved, bytes):
        file.write_bytes(saved)
    else:
        book = openpyxl.Workbook()
        for row in saved:
            book.active.append(row)
        book.save(file)
    assert Roster(read_sheet(file).rows).names == {"007": "Zoë Ng"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\na\nA", "twice"),
        ("id\n../a", "letters or digits"),
        ("name\nStudent A", "no column of ids"),
        ("id,name\n", "no students"),
        ('id,name\na,"Student A\nb,Student B\n', "quotation mark"),
    ],
)
def test_a_faulty_class_list_is_refused(text, message, tmp_path):
    (tmp_path / "class.csv").write_text(text)
    with pytest.raises(Refusal, match=message):
        enrol(Homework(tmp_path, "hw1"), tmp_path / "class.csv")


@pytest.mark.parametrize("platform", [*PLATFORMS, "Excel"])
def test_students_keep_their_ids_under_a_new_list(platform, tmp_path):
    people = [Person("Student", "A", "007", "sa", 8), Person("Student", "B", "008", "sb", 7)]
    homework = Homework(tmp_path, "hw1")
    (tmp_path / "class.csv").write_text("id,name\n007,Student A\n008,Student B")
    enrol(homework, tmp_path / "class.csv").keep()
    rows = [["id", "name"], ["7", "Student A"], ["8", "Student B"]]
    rows = rows if platform == "Excel" else sheet_rows(platform, people)
    roster = enrol(homework, save_sheet(tmp_path, platform, rows)).roster()
    assert list(roster.names) == ["007", "008"]
    path = start_of_name(platform, people[0]) + "hw1.ipynb"
    assert matched(roster, path)[path].student == "007"
