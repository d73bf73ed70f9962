"""Find the shipped files: inside an installed wheel, or beside the package in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def folder(name: str) -> Path:
    """The folder "data" or "notebooks"."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def scripts(*names: str) -> str:
    """Files of the package as one text. Given a path, anywidget would start a thread to watch it."""
    return "\n".join((PACKAGE / name).read_text(encoding="utf-8") for name in names)
