"""Writing that survives a full disk, a killed process and a second command at the same time."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from .course import Refusal


def save(path: Path, content: bytes | str) -> None:
    """Afterwards the file holds all of the new content, or else all of the old."""
    content = content.encode() if isinstance(content, str) else content
    if path.exists() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            path.chmod(0o644)  # nbgrader makes files read-only, and Windows will not replace those
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove(path: Path) -> None:
    if path.exists():
        path.chmod(0o644)
        path.unlink()


def save_json(path: Path, value: Any) -> None:
    save(path, json.dumps(value, indent=1))


def load_json(path: Path, default: Any) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.exists() else default
    except ValueError:
        raise Refusal(f"{path} is damaged. Restore it from a backup, or delete it.") from None


@contextmanager
def alone_in(root: Path) -> Iterator[None]:
    """The operating system holds the lock, so a command that is killed leaves none behind."""
    lock = FileLock(root / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Another command is at work in {root}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()
