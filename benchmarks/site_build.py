"""A first build of the site beside the release's: `python benchmarks/site_build.py [NOTEBOOK…]`.

Both are built from git's history into empty folders. Downloads are shared, and so is the compiling of
Python's packages, which the first build here does once. Needs one earlier `run.py site`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "8f835b4"
DOWNLOADS = ["node", "pyodide", "wheels", "packages", "lite"]


def first_build(commit: str, notebooks: list[str]) -> tuple[float, float]:
    """CPU seconds, and the megabytes of the site."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
        subprocess.run(["git", "checkout", "-q", commit], cwd=folder, check=True)
        for name in DOWNLOADS:
            shutil.copytree(ROOT / "build/site" / name, Path(folder, "build/site", name))
        command, before = [sys.executable, "-m", "tools.site", *notebooks], sum(os.times()[2:4])
        environment = os.environ | {"PYTHONPATH": folder}
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        size = sum(
            file.stat().st_size for file in Path(folder, "site").rglob("*") if file.is_file()
        )
        return sum(os.times()[2:4]) - before, size / 1e6


if __name__ == "__main__":
    then, now = (first_build(commit, sys.argv[1:]) for commit in (RELEASE, "HEAD"))
    print(
        f"The release: {then[0]:.0f} CPU s, {then[1]:.0f} MB. Now: {now[0]:.0f} CPU s, {now[1]:.0f} MB."
    )
    print(f"CPU time now ÷ then: {now[0] / then[0]:.2f}")
