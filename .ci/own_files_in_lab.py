"""A student's own files in a built site's lab: `python .ci/own_files_in_lab.py SITE`."""

import io
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
import homework_class as simulated
import lab
import numpy as np
import pandas as pd
import reader
from browser_lab import Lab, text_of
from lessons import read
from playwright.sync_api import expect

from homework.marking import commands
from homework.marking.course import Homework, is_answer, tagged

SLOW = {"timeout": 300_000}


def download(student: Lab, path: str, to: Path) -> None:
    student.command("filebrowser:go-to-path", path=path)
    with student.page.expect_download(timeout=20_000) as asked:
        student.command("filebrowser:download")
    asked.value.save_as(to)


def own_table(student: Lab, folder: Path) -> None:
    """A workbook goes into lesson 16's form, and its predictions come out as a download."""
    x = np.linspace(0, 6, 40)
    pd.DataFrame({"Wärme": x, "price": np.sin(x)}).to_excel(folder / "mine.xlsx", index=False)
    student.follow_link("16_your_own_data.ipynb")
    student.wait_for_the_last_cell()
    student.show_the_cell("workbench.Form(")
    form = student.page.locator(".lecturelib-form")
    with student.page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="Upload").click()
    chooser.value.set_files(folder / "mine.xlsx")
    expect(form).to_contain_text("40 rows, 2 columns", **SLOW)
    form.get_by_role("button", name="Compare").click()
    expect(form).to_contain_text("Results for “price” in mine.xlsx", **SLOW)
    form.get_by_role("button", name="Save predictions").click(timeout=20_000)
    expect(form).to_contain_text("Saved 40 rows", **SLOW)
    download(student, "predictions.csv", folder / "predictions.csv")
    saved = pd.read_csv(folder / "predictions.csv")
    assert np.abs(saved.prediction - np.sin(saved["Wärme"])).mean() < 0.05


def homework_set(student: Lab, name: str, folder: Path) -> None:
    """It prints the numbers that it prints here, and the downloaded file gets all automatic marks."""
    homework, file = Homework(folder / "course", name), folder / f"{name}.ipynb"
    (folder / "class.csv").write_text("id,name\ns1,Student A\n")
    commands.release(homework, "a seed", folder / "class.csv")
    file.write_bytes(simulated.answered(homework, "s1"))
    with student.page.expect_file_chooser(timeout=20_000) as chooser:
        student.page.locator("[title='Upload Files']").first.click(timeout=20_000)
    chooser.value.set_files(file)
    student.page.locator(".jp-DirListing-item", has_text=file.name).dblclick(timeout=20_000)
    student.page.locator(".lm-mod-current", has_text=file.name).wait_for(timeout=20_000)
    student.wait_until_idle()
    student.run_all()
    student.command("docmanager:save")
    download(student, file.name, handed_in := folder / name / "s1.ipynb")

    namespace: dict[str, object] = {}
    for cell in (cell for cell in read(handed_in).cells if cell.cell_type == "code"):
        assert not [output for output in cell.outputs if "ename" in output], cell.outputs
        if is_answer(cell) or tagged(cell, "given"):
            with redirect_stdout(io.StringIO()) as printed:
                exec(cell.source, namespace)
            assert printed.getvalue() == text_of(o for o in cell.outputs if "text" in o), (
                cell.source
            )
    simulated.mark(homework, handed_in.parent)
    assert not simulated.faults(homework, {"s1": (75, "")})


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        reader.served(Path(sys.argv[1]).resolve()) as top,
        lab.chromium() as chromium,
        reader.visit(chromium, top, "lab/lab/index.html") as page,
    ):
        page.on("dialog", lambda asked: asked.accept())  # "Leave this page?"
        visitor = Lab(page, top)
        visitor.close_the_help()
        for each in ("hw1", "hw2", "hw3"):
            homework_set(visitor, each, Path(scratch).resolve())
            print(f"{each}: the same numbers, and full marks", flush=True)
        own_table(visitor, Path(scratch))
        print("A workbook went in, and its predictions came out")
