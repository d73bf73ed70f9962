"""Follow the manual's recipe for a new lesson in a copy of the project, and test the result."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
from lessons import LESSONS, ROOT, read

MODEL, NUMBER = "06_gp_posterior", f"{len(LESSONS):02}"
NEW = f"{NUMBER}_my_lesson"


def renamed(text):
    return re.sub(r"\b(condition_2d|gp_mean|gp_variance)\b", r"my_\1", text)


def with_row(text, start, replacing):
    """The text with a copy of its last table row that has `start`, pointing at the new lesson."""
    row = re.findall(rf"^\|.*{re.escape(start)}.*$", text, re.M)[-1]
    copy = row.replace(MODEL, NEW).replace(start, replacing)
    return text.replace(row, f"{row}\n{copy}")


def test_the_recipe_for_a_lesson_gives_one_that_passes(tmp_path):
    guide = (ROOT / "docs/writing.md").read_text(encoding="utf-8")
    assert f"Copy `notebooks/{MODEL}.ipynb` and `notebooks/exercises/{MODEL}.py`" in guide
    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))
    notebooks = project / "notebooks"

    def edit(source, change, target=None):
        if source.suffix == ".ipynb":
            notebook = read(source)
            for cell in notebook.cells:
                cell.source = change(cell.source)
            nbformat.write(notebook, target or source)
        else:
            (target or source).write_text(change(source.read_text("utf-8")), "utf-8")

    for name in ("{}.ipynb", "exercises/{}.py"):
        edit(notebooks / name.format(MODEL), renamed, notebooks / name.format(NEW))
    edit(
        notebooks / LESSONS[0].name,
        lambda s: with_row(s, "[06", f"[{NUMBER}") if "| [06" in s else s,
    )
    edit(
        notebooks / LESSONS[-1].name, lambda s: s.replace("**Next:**", f"**Next:** []({NEW}.ipynb)")
    )
    edit(project / "docs/lecture-map.md", lambda s: with_row(s, "[06]", f"[{NUMBER}]"))

    tests = [f"tests/course/test_{name}.py" for name in ("anatomy", "docs", "lessons")]
    tests.append("tests/library/test_exercises.py")
    chosen = "my_ or next or lecture_map or share"
    for command in (
        ["tools/refresh.py", f"{NEW}.ipynb"],
        ["-m", "pytest", "-v", *tests, "-k", chosen],
    ):
        result = subprocess.run(
            [sys.executable, *command],
            cwd=project,
            env=os.environ | {"PYTHONPATH": str(project)},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stdout + result.stderr
    assert f"all_its_exercises[{NEW}] PASSED" in result.stdout
