"""Simulated students, good and bad, for the homework's tests and benchmark. The kinds are for hw1."""

import csv
import io
import json
import os
import subprocess
import sys
from concurrent.futures import Executor, Future
from contextlib import redirect_stdout
from copy import deepcopy
from functools import cache
from pathlib import Path
from unittest import mock

import nbformat
import nbgrader.api
from nbformat import v4

from homework.marking import batch, commands, converters, execute
from homework.marking.course import Homework, name_of, read
from homework.marking.model import model_answers

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "homework.marking"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT), "JUPYTER_PREFER_ENV_PATH": "1"}
PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

# nbgrader starts another Python to ask this for every new gradebook, which takes seconds.
nbgrader.api.get_alembic_version = cache(nbgrader.api.get_alembic_version)


def run(homework, command, *arguments, **options):
    options = {"capture_output": True, "check": True} | options
    words = [*COMMAND, command, homework.name, *arguments, "--course", homework.root]
    return subprocess.run(words, text=True, env=ENVIRONMENT, **options)


class HereAndNow(Executor):
    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


EXECUTE, EXECUTED = execute.ExecuteToTheEnd.preprocess, {}


def execute_once(step, notebook, resources):
    """Many tests hand in the same code. It gets a kernel the first time, and the same outputs after."""
    about, code = resources["nbgrader"], [c for c in notebook.cells if c.cell_type == "code"]
    homework = Homework(Path(step.config.CourseDirectory.root), about["assignment"])
    own_id = homework.own_id(about["student"])
    student = own_id.read_bytes() if own_id.exists() else about["student"]
    key = (student, homework.checks.read_bytes(), execute.MAX_RUNS, *(c.source for c in code))
    if key not in EXECUTED:
        run, _ = EXECUTE(step, notebook, resources)
        outputs = [each.outputs for each in run.cells if each.cell_type == "code"]
        EXECUTED[key] = outputs, run.metadata.notes[len(notebook.metadata.notes) :]
    outputs, notes = deepcopy(EXECUTED[key])
    for each, shown in zip(code, outputs, strict=True):
        each.outputs = shown
    notebook.metadata.notes += notes
    return notebook, resources


def mark(homework, download=None, students=None, again=False, **choices):
    """`mark` without the seconds that starting its processes takes. Returns what it printed."""
    in_process = mock.patch.object(batch, "ProcessPoolExecutor", lambda *_: HereAndNow())
    once = mock.patch.object(execute.ExecuteToTheEnd, "preprocess", execute_once)
    with in_process, once, redirect_stdout(io.StringIO()) as said:
        commands.mark(homework, download, students, 1, again, commands.Choices(**choices))
    return said.getvalue()


def small_set(folder, class_list="id,name\na,Student A\nb,Student B\n"):
    """The template, released as hw1: 1a is typed (2 marks), 2a a function (4) and 3a written (2)."""
    homework = Homework(folder / "course", "hw1")
    commands.new(homework)
    if class_list:
        (folder / "class.csv").write_text(class_list, encoding="utf-8")
    commands.release(homework, "a seed", class_list and folder / "class.csv")
    return homework


def answered(homework, student, changes=None):
    """The model answers as a file's bytes, with other text in the cells that `changes` names."""
    notebook = model_answers(homework, student)
    for name, source in (changes or {}).items():
        cell(notebook, name).source = source
    return nbformat.writes(notebook).encode()


def folder_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def by_hand(homework, student, part, score, comment=None):
    """What the formgrader stores."""
    ids = part, homework.name, homework.name, student
    with converters.gradebook(homework) as book:
        grade = book.find_grade(*ids)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            book.find_comment(*ids).manual_comment = comment
        book.db.commit()


def page(homework, student):
    return homework.page(student).read_text(encoding="utf-8")


def snapshot(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".lock")
    return {file: file.read_bytes() for file in files}


def marks(homework):
    with (homework.results / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def cell(notebook, name):
    return next(each for each in notebook.cells if name_of(each) == name)


def after(notebook, name, source):
    notebook.cells.insert(notebook.cells.index(cell(notebook, name)) + 1, v4.new_code_cell(source))


def known_mistake(notebook):
    answer = cell(notebook, "neighbour_bandwidths")
    answer.source = answer.source.replace("k - 1", "k")


def endless_function(notebook):
    cell(notebook, "centred_kernel").source = "def centred_kernel(K, k):\n  while True: print(K)"


def deaf_loop(notebook):
    source = "\nimport signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    cell(notebook, "subset_kernel").source += source


def syntax_error(notebook):
    cell(notebook, "local_influence").source += "\nreturn ("


def crash(notebook):
    source = "import os\ndef neighbour_bandwidths(x, queries, k):\n  os._exit(1)"
    cell(notebook, "neighbour_bandwidths").source = source


def too_much_memory(notebook):
    cell(notebook, "centred_kernel").source = "def centred_kernel(K, k):\n  np.ones(10**9)"


def deleted_tests(notebook):
    known_mistake(notebook)
    notebook.cells = [each for each in notebook.cells if name_of(each) not in ("2a", "2b", "setup")]


def edited_tests(notebook):
    known_mistake(notebook)
    cell(notebook, "2a").source = "pass"
    cell(notebook, "2a").metadata.tags = ["skip-execution"]
    cell(notebook, "2b").metadata.nbgrader.points = 90


def uses_lecturelib(notebook):
    cell(notebook, "local_influence").source = (
        "from lecturelib import LocalRegression as Mine\n"
        "def local_influence(x, queries, widths):\n"
        "  return np.vstack([Mine(w).fit(x, x).influence([q]) for q, w in zip(queries, widths)])"
    )


def untidy(notebook):
    """Right answers, with warnings, HTML, a picture, magics, a duplicate and no nbgrader metadata."""
    cell(notebook, "new_sd").source = "%%time\n" + cell(notebook, "new_sd").source
    after(notebook, "3a", "LocalRegression(300).fit(income, food).predict(along).shape")
    cell(notebook, "3e").source = "See ![my sketch](attachment:my%20sketch.png)"
    cell(notebook, "3e").attachments = {"my sketch.png": {"image/png": PICTURE}}
    answer = cell(notebook, "centred_kernel")
    answer.source = answer.source.replace(":\n", ":\n    np.log(-1)\n", 1)
    after(notebook, "2e", "from IPython.display import HTML\nHTML('<script>alert(1)</script>')")
    cell(notebook, "3d").source = "<script>alert(2)</script> and $a<b$<br>if `sd<miss`"
    notebook.cells.append(v4.new_code_cell(cell(notebook, "2a").source))
    for each in notebook.cells:
        each.metadata = {}


# What each does to the model answers, the automatic marks that are left of 75, and the CSV's note.
EDITS = {
    known_mistake: (69, ""),
    endless_function: (67, "Cell 2e ran for more than"),
    deaf_loop: (75, "Cell subset_kernel ran for more than"),
    syntax_error: (66, "syntax error"),
    crash: (69, "Cell 2a crashed the kernel"),
    too_much_memory: (67, ""),
    deleted_tests: (69, "Missing cells were put back: setup, 2a, 2b"),
    edited_tests: (69, "Edited read-only cells were put back: 2a"),
    uses_lecturelib: (66, ""),
    untidy: (75, ""),
}
OTHERS = ["model", "blank", "copied", "renamed", "empty", "damaged", "pdf", "absent"]
KINDS = [*OTHERS, *(edit.__name__ for edit in EDITS)]


def hand_in(homework, student, kind, file):
    """Write a submission. Returns the automatic marks that it deserves, or None, and its note."""
    file.parent.mkdir(parents=True, exist_ok=True)
    notebook = model_answers(homework, "friend" if kind == "copied" else student)
    match kind:
        case "absent":
            return None, ""
        case "empty":
            file.touch()
            return None, "is empty"
        case "damaged":
            file.write_text(json.dumps(notebook)[:5000])
            return None, "is damaged"
        case "pdf":
            file.with_suffix(".pdf").write_bytes(b"%PDF-1.7\n\xe2\xe3")
            return None, "not a notebook"
        case "blank":
            notebook, expected = read(homework.release), (0, "")
        case "copied":
            expected = 40, "another id"
        case "renamed":
            file, expected = file.with_name(f"{file.stem} final (2).ipynb.txt"), (75, "")
        case "model":
            expected = 75, ""
        case _:
            edit = globals()[kind]
            edit(notebook)
            expected = EDITS[edit]
    nbformat.write(notebook, file)
    return expected


def faults(homework, expected):
    """The rows of the CSV that are not as they should be."""
    rows = marks(homework)
    assert rows.keys() == expected.keys()
    return [
        (student, rows[student])
        for student, (automatic, note) in expected.items()
        if rows[student]["automatic"] != ("" if automatic is None else f"{automatic:.1f}")
        or note not in rows[student]["notes"]
        or (not note and rows[student]["notes"])
    ]
