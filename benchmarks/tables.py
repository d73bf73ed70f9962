"""`read_table` beside pandas, which is told the format, on simulated cells: 100,000 × 5 and 3 × 20,000."""

import io
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecturelib.datasets import read_table

ROWS = 100_000


def files() -> dict[str, tuple[bytes, Callable[[Any], pd.DataFrame]]]:
    """Each file, and how pandas reads it."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(0, 100, (ROWS, 5)).round(4), columns=list("abcde"))
    days = pd.date_range("2000-01-01", periods=ROWS, freq="h").strftime("%d.%m.%Y")
    mixed = numbers.assign(a=days, b=rng.choice(["Köln", "Graz"], ROWS))
    german: Any = {"sep": ";", "decimal": ","}
    wide = pd.DataFrame(rng.normal(0, 100, (3, 20_000)).round(4)).add_prefix("x")
    book = io.BytesIO()
    numbers.to_excel(book, index=False)
    return {
        "numbers, CSV": (numbers.to_csv(index=False).encode(), pd.read_csv),
        "dates, text and decimal commas": (
            mixed.to_csv(index=False, **german).encode(),
            partial(pd.read_csv, parse_dates=["a"], dayfirst=True, **german),
        ),
        "numbers, xlsx": (book.getvalue(), partial(pd.read_excel, engine="calamine")),
        "3 rows of 20,000 columns": (wide.to_csv(index=False).encode(), pd.read_csv),
    }


def seconds(read: Callable[[Any], pd.DataFrame], content: bytes) -> float:
    start = time.process_time()
    read(io.BytesIO(content))
    return time.process_time() - start


if __name__ == "__main__":
    print("| File | `read_table` | pandas | Ratio |\n|---|---|---|---|")
    for name, (content, peer) in files().items():
        runs = [[seconds(read, content) for read in (read_table, peer)] for _ in range(3)]
        ours, theirs = np.min(runs, axis=0)
        print(f"| {name} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f} |")
