"""`lecturelib start [DIR]`: copy the lessons to DIR, never over a file, and open JupyterLab."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..resources import folder

FIRST_LESSON = "00_start_here.ipynb"
FOR_LAB = [
    f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    "--ServerApp.kernel_websocket_connection_class=lecturelib.launch.connection.PromptConnection",
]


def copy_lessons(target: Path) -> tuple[int, int]:
    """Returns how many lessons were copied, and how many were there already."""
    target.mkdir(parents=True, exist_ok=True)
    lessons = sorted(folder("notebooks").glob("[0-9][0-9]_*.ipynb"))
    missing = [lesson for lesson in lessons if not os.path.lexists(target / lesson.name)]
    for lesson in missing:
        # A copy that is cut short must not pass for a student's own file next time.
        partial = target / f".{lesson.name}.partial"
        partial.write_bytes(lesson.read_bytes())
        partial.rename(target / lesson.name)
    return len(missing), len(lessons) - len(missing)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="lecturelib", description="A course on regression and kernels."
    )
    parser.add_argument("--version", action="version", version=__version__)
    start = parser.add_subparsers(required=True).add_parser(
        "start",
        help="copy the lessons and open JupyterLab",
        epilog="Further options, such as --port=8899, go to JupyterLab.",
        allow_abbrev=False,
    )
    start.add_argument("dir", nargs="?", default="lecturelib-course", help="default: %(default)s")
    start.add_argument("--no-launch", action="store_true", help="only copy")
    start.add_argument("--port", help="the port for JupyterLab")
    start.add_argument("--ip", help="the address for JupyterLab")
    options, for_lab = parser.parse_known_args(arguments)
    for_lab += [f"--{name}={value}" for name in ("port", "ip") if (value := getattr(options, name))]
    if options.no_launch and for_lab:
        parser.error(f"--no-launch starts no JupyterLab to take {' '.join(for_lab)}")

    target = Path(options.dir).expanduser().resolve()
    try:
        copied, kept = copy_lessons(target)
    except OSError as error:
        sys.exit(
            f"Cannot copy the lessons to {target}: {error.strerror}. Name a folder you can write to."
        )
    print(
        f"Lessons in {target}: {copied} copied, {kept} already there and left as they are.",
        flush=True,
    )
    if not options.no_launch:
        from jupyterlab.labapp import LabApp

        os.chdir(target)
        LabApp.launch_instance([*FOR_LAB, *for_lab])
