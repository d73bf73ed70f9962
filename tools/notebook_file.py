"""Read a notebook that a person may have edited or merged."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode


def read_notebook(path: Path) -> NotebookNode:
    """Raises a ValueError that names the cause and the fix."""
    content = path.read_bytes()
    if mark := re.search(rb"^<{7} ", content, re.M):
        line = content.count(b"\n", 0, mark.start()) + 1
        raise ValueError(
            f"{path} has the marks of a merge conflict, from line {line}. Keep one side with "
            "`git checkout --ours FILE` or `git checkout --theirs FILE`, then run this again. "
            "A changed lesson that you keep beside your course file never conflicts."
        )
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error}") from None
