"""Each lesson's running time and peak memory, and the kernel's time to redraw each of its figures."""

import json
import sys
import tempfile
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from lessons import LESSONS, run_lesson

MEASURE = """
import json, sweep
times = {f.function.__name__: sweep.seconds_in_a_drag(f) for f in sweep.figures_in(globals())}
for f in sweep.figures_in(globals()):
    list(sweep.sweep(f))
print(json.dumps([times, sweep.peak_megabytes()]))
"""

if __name__ == "__main__":
    print("| Lesson | Run all, s | Peak, MB | Redraw, ms |\n|---|---|---|---|")
    for path in LESSONS:
        if path.name[:2] in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                notebook, printed = run_lesson(path, MEASURE, folder)
            times, peak = json.loads(printed)
            stamps = sorted(
                s for c in notebook.cells for s in c.metadata.get("execution", {}).values()
            )
            duration = datetime.fromisoformat(stamps[-1]) - datetime.fromisoformat(stamps[0])
            figures = ", ".join(f"`{name}` {1e3 * t:.0f}" for name, t in times.items())
            print(
                f"| {path.name[:2]} | {duration.total_seconds():.0f} | {peak:.0f} | {figures} |",
                flush=True,
            )
