"""Runs the tests of every submission that is new or changed, on several cores."""

import errno
import hashlib
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import get_context, parent_process

import psutil
from sqlalchemy.exc import OperationalError

from .converters import AutogradeOne, convert
from .course import Homework, Refusal
from .files import remove, save

RULES = b"2"  # raise this when a change to marking must reach the work that is already marked


def fingerprint(homework: Homework, student: str) -> str:
    files = [homework.file("submitted", student), homework.own_id(student)]
    files += [homework.source, homework.release, homework.checks, homework.config]
    contents = (file.read_bytes() for file in files if file.exists())
    return hashlib.sha256(b"".join([RULES, *contents])).hexdigest()


def is_marked(homework: Homework, student: str) -> bool:
    stamp = homework.file("autograded", student, ".done")
    there = stamp.exists() and homework.file("autograded", student).exists()
    return there and stamp.read_text() == fingerprint(homework, student)


def mark_one(homework: Homework, student: str) -> str:
    """Returns the cause if this notebook cannot be marked. A fault of the machine is raised."""
    stamp, version = homework.file("autograded", student, ".done"), fingerprint(homework, student)
    remove(stamp)
    try:
        convert(AutogradeOne, homework, student)
    except OperationalError as error:
        raise OSError(errno.EIO, f"The gradebook cannot be written ({error.orig})") from None
    except OSError:
        raise
    except Exception as error:
        return f"nbgrader failed: {type(error).__name__}: {error}"
    save(stamp, version)
    return ""


def end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        for kernel in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                kernel.kill()
        os._exit(1)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # or Ctrl-C is taken for a fault in a notebook
    threading.Thread(target=end_with_parent, daemon=True).start()


def mark_all(homework: Homework, students: list[str], jobs: int, again: bool) -> dict[str, str]:
    """Shows progress, and returns the cause for each student who could not be marked."""
    due = [student for student in students if again or not is_marked(homework, student)]
    failures, start = {}, time.monotonic()

    def report(count: int, student: str, outcome: str) -> None:
        elapsed = time.monotonic() - start
        print(f"[{count}/{len(students)}, {elapsed:.0f} s] {student}: {outcome}", flush=True)

    unchanged = [student for student in students if student not in due]
    for count, student in enumerate(unchanged, 1):
        report(count, student, "unchanged")
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), start_worker)
    try:
        tasks = {pool.submit(mark_one, homework, student): student for student in due}
        for count, task in enumerate(as_completed(tasks), len(unchanged) + 1):
            if cause := task.result():
                failures[tasks[task]] = cause
            report(count, tasks[task], cause or "marked")
    except BrokenProcessPool:
        raise Refusal("A marking process was killed. Run the same command again.") from None
    finally:
        pool.shutdown(cancel_futures=True)
    return failures
