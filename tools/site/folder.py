"""Write the site's folder. Only files that an earlier build wrote are ever replaced or removed."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .cache import BuildError, Files, store

LISTING = ".site-files.json"


def earlier_files(out: Path, wanted: Mapping[str, object]) -> set[str]:
    """What the last build wrote. Refuses a folder in which `wanted` would replace anything else."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file. Give --out a folder.")
    listing = out / LISTING
    try:
        ours = set(json.loads(listing.read_bytes())) if listing.exists() else set()
    except ValueError:
        raise BuildError(
            f"{listing} is damaged, so the build cannot tell its own files from yours. "
            f"Move any file of your own out of {out}, delete that folder, and build again."
        ) from None
    for name in sorted(wanted.keys() - ours):
        if (out / name).exists():
            raise BuildError(
                f"The site would replace {out / name}, which it did not write. "
                "Move that file, or give --out another folder."
            )
    return ours


def write(out: Path, files: Files) -> None:
    """A file that is the same is left as it is. Old files go first, since they may be withheld now."""
    earlier = earlier_files(out, files)
    store(out / LISTING, json.dumps(sorted(earlier | files.keys())).encode())  # if it is stopped
    for name in earlier - files.keys():
        (out / name).unlink(missing_ok=True)
        with suppress(OSError):  # the folder holds more
            os.removedirs((out / name).parent)
    for name, source in files.items():
        content = source.read_bytes() if isinstance(source, Path) else source
        content = content.encode() if isinstance(content, str) else content
        if not ((out / name).exists() and (out / name).read_bytes() == content):
            store(out / name, content)
    store(out / LISTING, json.dumps(sorted(files)).encode())
