"""MathJax, reveal.js, MiniSearch and Pyodide, from the packages that package-lock.json pins."""

import shutil
import subprocess
from pathlib import Path

from .cache import HERE, BuildError, Files, digest_of_files, made_once

MANIFESTS = [HERE / "package.json", HERE / "package-lock.json"]
USED = [
    "mathjax-full/LICENSE",
    "mathjax-full/es5/output/chtml/fonts/woff-v2/*.woff",
    "minisearch/LICENSE.txt",
    "minisearch/dist/umd/index.js",
    "reveal.js/LICENSE",
    "reveal.js/dist/reveal.css",
    "reveal.js/dist/reveal.js",
    "reveal.js/plugin/notes/notes.js",
]


def _install(folder: Path) -> None:
    npm = shutil.which("npm")
    if not npm:
        raise BuildError(
            "Building the site needs npm, to fetch MathJax, reveal.js, MiniSearch and Pyodide once.\n"
            "Install Node.js, which includes it, from nodejs.org, and run this command again.\n"
            "The course itself does not need it."
        )
    print("Fetching MathJax, reveal.js, MiniSearch and Pyodide with npm.", flush=True)
    for manifest in MANIFESTS:
        shutil.copy(manifest, folder)
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    if subprocess.run([npm, "ci", *options], cwd=folder).returncode:
        raise BuildError("npm failed, for the reason above. Check the network, and run this again.")


def node_modules(cache: Path) -> Path:
    """The folder of the packages. They are fetched if the cache does not have them."""
    return made_once(cache / "node" / digest_of_files(MANIFESTS), _install) / "node_modules"


def vendor_files(modules: Path) -> Files:
    files = (file for pattern in USED for file in modules.glob(pattern))
    return {f"vendor/{file.relative_to(modules).as_posix()}": file for file in files}
