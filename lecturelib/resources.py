"""Find the lessons and the data: inside an installed wheel, or beside the package in a checkout."""

from pathlib import Path


def folder(name: str) -> Path:
    """The folder "data" or "notebooks"."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name
