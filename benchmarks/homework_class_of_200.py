"""Mark a simulated class on hw1, bad submissions among it, and check every row of the CSV.

python benchmarks/homework_class_of_200.py [STUDENTS]
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests/support")]

from homework_class import KINDS, faults, hand_in, run  # noqa: E402

from homework.marking.course import Homework  # noqa: E402


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main(size: int) -> None:
    kinds = ([kind for kind in KINDS if kind != "model"] * 3 + ["model"] * size)[:size]
    students = {f"s{number:04}": kind for number, kind in enumerate(kinds)}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        homework = Homework(folder / "course", "hw1")
        (folder / "class.csv").write_text("\n".join(["id", *students]))
        run(homework, "release", "--seed", "benchmark", "--students", folder / "class.csv")
        expected = {}
        for student, kind in students.items():
            file = folder / "download" / f"HW 1_{student}_attempt_2026-03-01-12-00-00_hw1.ipynb"
            expected[student] = hand_in(homework, student, kind, file)

        start, cpu = time.monotonic(), cpu_seconds()
        run(homework, "mark", folder / "download", capture_output=False)
        wall, cpu = time.monotonic() - start, cpu_seconds() - cpu
        wrong = faults(homework, expected)
    print(f"{size} students: {wall:.0f} s, {cpu:.0f} CPU seconds, load {os.getloadavg()[1]:.1f}")
    print(f"Wrong rows: {len(wrong)}", *wrong, sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
