"""The tasks of `methods.py` on this library and on the last release, in turns in one process.

The release is loaded twice. The ratio between its two copies is the noise. Arguments pick the
tasks whose names contain them.
"""

import importlib
import io
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np
from methods import Work, fit_and_predict, growth_models, megabytes, seconds
from threadpoolctl import threadpool_limits

import lecturelib
from lecturelib.datasets import wave

RELEASE = "8f835b4"


def released(folder: str, name: str) -> ModuleType:
    """The released package from git's history, imported under another name."""
    command = ["git", "archive", "--format=zip", f"{RELEASE}:lecturelib"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(Path(folder, name))
    importlib.invalidate_caches()
    return importlib.import_module(name)


def tasks(ll: ModuleType) -> Iterator[tuple[str, Work]]:
    x, y = wave(1000)
    gp, queries = ll.GaussianProcess().fit(x, y), np.linspace(-5, 5, 1000)
    yield "GP with deviations, 1,000", lambda: gp.fit(x, y).predict(queries, return_std=True)
    yield "GP gradient, 1,000", partial(gp.log_marginal_likelihood, return_gradient=True)
    for n in (100, 10_000):
        yield f"LocalRegression(0.3), {n:,}", fit_and_predict(ll.LocalRegression(0.3), n)
    for n in (100, 1000, 3000):
        for lam in (1e-2, 1e-6):
            svr = ll.SupportVectorRegression(lam=lam, intercept=True)
            yield f"SVR fit at λ = {lam:g}, {n:,}", partial(svr.fit, *wave(n))
    for model, sizes, _ in growth_models(ll):
        for n in sizes:
            yield f"{type(model).__name__}, {n:,}", fit_and_predict(model, n)


def compare(*libraries: ModuleType) -> None:
    print("| Task, points | Release, ms | Noise | Now ÷ release | Release, MB | Now, MB |")
    print("|---" * 6 + "|")
    for versions in zip(*map(tasks, libraries), strict=True):
        (name, *_), works = zip(*versions, strict=True)
        if any(word in name for word in sys.argv[1:] or [""]):
            then, again, now = seconds(*works, patience=0.5)
            times = f"{1e3 * then:,.2f} | {again / then:.2f} | {now / then:.2f}"
            peaks = f"{megabytes(works[0]):.2f} | {megabytes(works[2]):.2f}"
            print(f"| {name} | {times} | {peaks} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        sys.path.append(folder)
        compare(released(folder, "release"), released(folder, "release_again"), lecturelib)
