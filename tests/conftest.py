import gc
import os

import lab
import pytest
from threadpoolctl import threadpool_limits

# Tests run side by side, and more BLAS threads than cores only slow each other down.
threadpool_limits(1)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()  # or every garbage collection walks through all the tests and their imports


@pytest.fixture(scope="session")
def browser():
    with lab.chromium() as running:
        if not running:
            message = "No Chromium: install it, or run `playwright install chromium`."
            (pytest.fail if os.environ.get("LECTURELIB_REQUIRE_BROWSER") else pytest.skip)(message)
        yield running
