"""In a browser, each package that is imported must first be downloaded."""

import subprocess
import sys

SCRIPT = """
import sys
import lecturelib
from lecturelib import contract, datasets

heavy = {"scipy.optimize", "scipy.spatial", "scipy.stats", "scipy.cluster"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
x, y = datasets.wave()
lecturelib.GaussianProcess(optimize=True).fit(x, y).predict(x, return_std=True)
platform, sys.platform = sys.platform, "emscripten"
with contract.one_thread():
    sys.platform = platform
others = {"rapidfuzz", "python_calamine", "charset_normalizer", "threadpoolctl", "matplotlib"}
assert not {"pandas", "ipywidgets", *others} & set(sys.modules)
datasets.load(datasets.names()[0])
assert "read_table" in dir(datasets) and datasets.read_table
assert not others & set(sys.modules), others & set(sys.modules)
"""


def test_a_gaussian_process_needs_only_numpy_and_scipy():
    blocked = "import sys; sys.modules['charset_normalizer'] = None; import scipy.linalg\n"
    blocked += "del sys.modules['charset_normalizer']\n"  # numpy imports it if it is there
    run = subprocess.run([sys.executable, "-c", blocked + SCRIPT], capture_output=True, text=True)
    assert not run.returncode, run.stderr
