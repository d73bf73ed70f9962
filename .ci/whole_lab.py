"""Work every lesson in a built site's lab: `python .ci/whole_lab.py SITE [NOTEBOOK…]`."""

import re
import sys
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
import lab
import reader
from browser_lab import Lab, text_of
from lessons import EXERCISES, LESSONS, read


def printed(cell: Any) -> str:
    return text_of(o for o in cell.get("outputs", []) if o["output_type"] in ("stream", "error"))


def compare_with_the_stored_outputs(student: Lab, lesson: Path) -> None:
    pairs = zip(read(lesson).cells, student.cells(), strict=True)
    wrong = [
        (printed(stored), printed(run))
        for stored, run in pairs
        if printed(stored) != printed(run) and "NBVAL_IGNORE_OUTPUT" not in stored.source
    ]
    assert not wrong, (lesson.name, wrong)


def answer_an_exercise(student: Lab, lesson: Path) -> None:
    """The reference is right, and a known mistake is diagnosed."""
    names = re.findall(r"^check\((\w+)\)", "\n".join(c.source for c in read(lesson).cells), re.M)
    for name in names:
        check = f"check({name})"
        assert student.run(check).startswith("Not attempted"), name
        mistake = (
            f"from lecturelib.exercises import find\n{name} = find({name!r}).mistakes[0].function"
        )
        renamed = f"{mistake}\n{name}.__name__ = {name!r}\n{check}"
        assert EXERCISES[name].mistakes[0].diagnosis in student.run(check, renamed), name
        assert student.run(check, f"{EXERCISES[name].source()}\n{check}").startswith("Right"), name


def check_lesson(student: Lab, lesson: Path) -> float:
    start = time.monotonic()
    student.follow_link(lesson.name)
    student.close_the_help()
    student.wait_for_the_last_cell()
    seconds = time.monotonic() - start
    compare_with_the_stored_outputs(student, lesson)
    if any("@live(" in cell.source for cell in read(lesson).cells):
        figure = student.first_figure()
        with figure.changes():
            if (handle := figure.root.locator(".noUi-target:not([disabled]) .noUi-handle")).count():
                at_the_end = handle.first.evaluate(
                    "n => n.parentNode.style.transform.includes('(0%')"
                )
                handle.first.press("PageDown" if at_the_end else "PageUp")
            else:
                figure.root.locator(".lecturelib-buttons button").first.click()
        assert not figure.text("error").text_content()
    answer_an_exercise(student, lesson)
    return seconds


if __name__ == "__main__":
    with reader.served(Path(sys.argv[1]).resolve()) as top, lab.chromium() as chromium:
        for path in map(Path, sys.argv[2:] or LESSONS):
            with reader.visit(chromium, top, "index.html") as page:
                seconds = check_lesson(Lab(page, top), path)
            print(f"{path.stem}: true, and it ran in {seconds:.0f} s", flush=True)
