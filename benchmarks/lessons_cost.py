"""Each lesson's running time and peak memory, and the kernel's time to answer each of its controls."""

import json
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
from lessons import LESSONS, run_lesson

MEASURE = """
import json, time, sweep

def seconds(figure, name):
    "The median CPU time over moves through the whole range of one control."
    start, times = figure.values | sweep.context_of(figure, name), []
    sweep.slide(figure, start)
    values = sweep.settings_of(figure, name)
    if name in figure.points:
        values = [start[name]._replace(y=start[name].y + 0.01 * i) for i in range(9)]
    elif isinstance(figure.controls[name], sweep.widgets.Text):
        values = [start[name][:end] for end in range(1, 10)]
    elif span := sweep.ends(control := figure.controls[name]):
        spaced = sweep.np.geomspace if hasattr(control, "base") else sweep.np.linspace
        values = [sweep.on_a_step(control, value) for value in spaced(*span, 9)]
    for value in (values * 9)[:9]:
        began = time.process_time()
        sweep.slide(figure, {name: value})
        times.append(time.process_time() - began)
    figure.reset()
    return sweep.np.median(times)

figures = sweep.figures_in(globals())
times = {f"{f.function.__name__}: {name}": seconds(f, name) for f in figures for name in f.values}
for f in figures:
    list(sweep.sweep(f))
print(json.dumps([times, sweep.peak_megabytes()]))
"""

if __name__ == "__main__":
    print("| Lesson | Run all, s | Peak, MB | Median control, ms | Slowest controls, ms |")
    print("|---" * 5 + "|")
    for path in LESSONS:
        if path.name[:2] in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                notebook, printed = run_lesson(path, MEASURE, folder)
            times, peak = json.loads(printed)
            stamps = sorted(
                s for c in notebook.cells for s in c.metadata.get("execution", {}).values()
            )
            duration = datetime.fromisoformat(stamps[-1]) - datetime.fromisoformat(stamps[0])
            ranked = sorted(times, key=times.__getitem__, reverse=True)
            slowest = [name for name in ranked if name == ranked[0] or times[name] > 0.05]
            listed = ", ".join(f"`{name}` {1e3 * times[name]:.0f}" for name in slowest)
            print(
                f"| {path.name[:2]} | {duration.total_seconds():.0f} | {peak:.0f} |",
                f"{1e3 * median(times.values()):.0f} | {listed} |",
                flush=True,
            )
