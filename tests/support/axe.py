"""axe-core's check of a page against WCAG 2.1, levels A and AA."""

import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

VERSION = "4.14.1"
SCRIPT = Path(__file__).resolve().parents[2] / "build" / f"axe-core-{VERSION}.js"
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]


@cache
def script():
    """npm fetches it once. Tests that run side by side each move a whole file into place."""
    if not SCRIPT.exists():
        SCRIPT.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=SCRIPT.parent) as folder:
            pack = [shutil.which("npm") or "npm", "pack", "--silent", f"axe-core@{VERSION}"]
            subprocess.run(pack, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
                Path(folder, "axe").write_bytes(archive.extractfile("package/axe.min.js").read())
            Path(folder, "axe").replace(SCRIPT)
    return SCRIPT.read_text(encoding="utf-8")


def violations(page, within=":root"):
    """A line for each element that breaks a rule, among those that the selector `within` covers."""
    if not page.evaluate("Boolean(window.axe)"):
        page.evaluate(script())
    found = page.evaluate(
        "async ([within, runOnly]) => (await axe.run(within, {runOnly})).violations", [within, TAGS]
    )
    return [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
    ]
