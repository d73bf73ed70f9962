"""What the build keeps between runs, under names that change whenever the contents would."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

Files = dict[str, str | bytes | Path]  # by each name in the site: its content, or a file to copy
HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FRAMES_MIME = (
    "application/vnd.lecturelib.frames+json"  # the output that describes a figure's frames
)


class BuildError(Exception):
    """The build cannot go on. The message says why, and what to do."""


def digest(*parts: str | bytes) -> str:
    each = (hashlib.sha256(p.encode() if isinstance(p, str) else p).digest() for p in parts)
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]


def digest_of_files(paths: Iterable[Path]) -> str:
    return digest(*(path.read_bytes() for path in sorted(paths) if path.is_file()))


@cache
def library_digest() -> str:
    """All that a frame depends on outside its notebook."""
    files = [*ROOT.glob("lecturelib/**/*.py"), *ROOT.glob("data/*"), HERE / "drawing/frames.py"]
    return digest(digest_of_files(files), *map(version, ["matplotlib", "numpy", "scipy"]))


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """A folder that `make` fills unless it is there. It appears whole, even if two builds run."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (partial := Path(scratch, "partial")).mkdir()
            make(partial)
            if not folder.exists():
                partial.rename(folder)
    return folder


def store(path: Path, content: bytes) -> None:
    """Write all or nothing, so that a build that is stopped, or a full disk, leaves no half file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{os.getpid()}-{threading.get_ident()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
