"""The site's folder `python/`: Pyodide and the packages, which the lab, the book and the decks share.

Compiling Python is most of a start, so the modules that lessons import go out compiled. A file's
name changes whenever its content does, so a browser may keep it for good.
"""

import io
import json
import re
import subprocess
import zipfile
from collections import defaultdict
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from ..cache import ROOT, BuildError, Files, digest, digest_of_files, made_once, store
from .sources import HERE, from_makers, from_pypi, kernel_extension, version_of

Members = dict[str, bytes]
CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
# These are fetched by the first import of them, as are the parts of scipy that SCIPY_PART matches.
ON_DEMAND = {"pandas", "fonttools", "charset_normalizer", "python_calamine", "rapidfuzz"}
SCIPY_PART = re.compile(r"scipy/(?!_|linalg|spatial|special|sparse|constants)(\w+)/")
LAB_ONLY = {"micropip", "piplite", "pyodide_kernel", "ipykernel"}
# rapidfuzz and psygnal have no build for the browser, but each also holds its code in plain Python.
UNUSED = re.compile(r"-linux-gnu\.so$|\.(pyi|pxd|h|a|map)$|(\.data|/tests|/sample_data)/|/$")
# matplotlib draws with the nearest font that it has.
RARE_FONTS = re.compile(r"mpl-data/fonts/(afm/|ttf/DejaVu(Serif|SansMono)-)")


def _members(archive: Path) -> Members:
    with zipfile.ZipFile(archive) as file:
        kept = (n for n in file.namelist() if not UNUSED.search(n) and not RARE_FONTS.search(n))
        return {name: file.read(name) for name in kept}


def _zip(members: Members, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """With no dates in it, so that the same files always give the same bytes."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in sorted(members.items()):
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def _bytecode(core: Path, packages: dict[str, Members], folder: Path) -> Members:
    print("Compiling Python's packages for the browser. This is done once.", flush=True)
    source, result = folder / "packages.zip", folder / "bytecode.zip"
    everything = {name: content for each in packages.values() for name, content in each.items()}
    store(source, _zip(everything, zipfile.ZIP_STORED))
    command = ["node", *map(str, [HERE / "bytecode.mjs", core, source, result])]
    run = subprocess.run(command, capture_output=True, errors="replace")
    source.unlink()
    if run.returncode:
        raise BuildError(
            f"Pyodide failed under Node.js. Use Node.js 20 or later.\n{run.stderr[-1500:]}"
        )
    return _members(result)


def _compiled(members: Members, bytecode: Members) -> Members:
    return dict((f"{n}c", bytecode[n]) if n in bytecode else (n, c) for n, c in members.items())


def _entry(name: str, members: Members, archives: Members) -> dict[str, Any]:
    """Add a package to `archives`, and describe it for runtime.mjs."""
    content = _zip(members)
    archives[file := f"packages/{name}-{digest(content)}.zip"] = content
    tops = sorted(filter(str.isidentifier, {re.split(r"[/]|\.py", path)[0] for path in members}))
    return {
        "file": file,
        "size": len(content),
        "imports": [name] if "." in name else tops,
        "onDemand": name in ON_DEMAND or "." in name,
        "labOnly": name in LAB_ONLY,
    }


def _repack(core: Path, wheels: list[Path], folder: Path) -> None:
    """Write the archives into `folder`, with their index."""
    packages: dict[str, Members] = defaultdict(dict)
    for wheel in wheels:
        for name, content in _members(wheel).items():
            part = SCIPY_PART.match(name)
            packages[f"scipy.{part[1]}" if part else wheel.name.split("-")[0]][name] = content
    bytecode = _bytecode(core, packages, folder)
    packages["stdlib"] = _members(core / "python_stdlib.zip")
    archives: Members = {}
    entries = [_entry(name, _compiled(each, bytecode), archives) for name, each in packages.items()]
    for name, archive in archives.items():
        store(folder / name, archive)
    store(folder / "index.json", json.dumps(entries).encode())


def _lecturelib() -> Members:
    """Laid out as its wheel is, but without the lessons, which the lab has as files."""
    patterns = ["lecturelib/**/*.py", "lecturelib/**/*.js", "lecturelib/**/*.css", "data/**/*.*"]
    files = (file for each in [*patterns, "notebooks/exercises/*.py"] for file in ROOT.glob(each))
    names = {file.relative_to(ROOT).as_posix().removeprefix("lecturelib/"): file for file in files}
    members = {f"lecturelib/{name}": file.read_bytes() for name, file in names.items()}
    installed = metadata.distribution("lecturelib")
    about = f"lecturelib-{installed.version}.dist-info"
    members[f"{about}/METADATA"] = (installed.read_text("METADATA") or "").encode()
    return members | {f"{about}/LICENSE": (ROOT / "LICENSE").read_bytes()}


def python_files(core: Path, cache: Path, local: Path | None) -> Files:
    """`core` is the makers' npm package: the interpreter, and the lock file of all the rest."""
    wheels = [*from_makers(core, cache, local), *from_pypi(cache)]
    wheels += sorted(kernel_extension().glob("static/pypi/[ip]*.whl"))
    recipe = digest_of_files([Path(__file__), HERE / "bytecode.mjs"])
    folder = cache / "packages" / digest(recipe, version_of(core), *(w.name for w in wheels))
    made_once(folder, partial(_repack, core, wheels))
    *entries, stdlib = json.loads((folder / "index.json").read_bytes())
    home = f"pyodide-{version_of(core)}"
    files: Files = {f"{home}/{name}": core / name for name in CORE}
    files |= {entry["file"]: folder / entry["file"] for entry in [*entries, stdlib]}
    files |= {file.name: file for file in (HERE / "python").glob("*.*")}
    ours: Members = {}
    index = {
        "home": home,
        "info": json.loads((core / "pyodide-lock.json").read_bytes())["info"],
        "interpreter": {"file": f"{home}/{CORE[2]}", "size": (core / CORE[2]).stat().st_size},
        "stdlib": stdlib,
        "packages": [*entries, _entry("lecturelib", _lecturelib(), ours)],
    }
    files |= {**ours, "index.json": json.dumps(index)}
    return {f"python/{name}": file for name, file in files.items()}
