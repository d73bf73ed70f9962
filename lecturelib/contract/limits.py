"""Work in chunks, and refuse at once what would still run out of memory or never end."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np

GIGABYTES = 4.0  # for one call, unless the variable LECTURELIB_MAX_GB says otherwise


def at_most(limit: float, amount: float, what: str, fix: str) -> None:
    if amount > limit:
        raise ValueError(f"{what}, and the limit is {limit:,.0f}. {fix}.")


def within_memory(numbers: float, what: str, fix: str) -> None:
    """Refuse work that must hold this many floats at once."""
    limit = float(os.environ.get("LECTURELIB_MAX_GB", GIGABYTES))
    if (needed := 8e-9 * numbers) > limit:
        raise ValueError(
            f"{what} would take {needed:,.1f} GB of memory, and the limit is {limit:g}. {fix}, "
            "or set the environment variable LECTURELIB_MAX_GB if you have the memory."
        )


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread inside. Python in a browser has no more, and no threadpoolctl."""
    if sys.platform == "emscripten":
        return nullcontext()
    return _thread_pools().limit(limits=1, user_api="blas")


# glibc hands freed memory back to the system unless it has seen a larger block freed. Each chunk
# would then fault its pages in again, which takes up to seven times as long as the arithmetic.
np.empty(2**19)


def chunks(rows: int, width: int, entries: int = 2**19) -> Iterator[slice]:
    """Cut `rows` rows into slices, so that a block `width` wide has about `entries` entries."""
    step = max(1, entries // max(1, width))
    return (slice(start, min(start + step, rows)) for start in range(0, max(rows, 1), step))
