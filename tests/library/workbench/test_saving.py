"""A saved file holds the student's own cells, with the new ones beside them."""

import csv
import io
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lecturelib.datasets import TableFile, read_table
from lecturelib.workbench import compare

ROWS = 20
SPELLINGS = [
    lambda r, mark: str(r.randrange(10**17, 10**19)),
    lambda r, mark: f"{r.randrange(999):03}",
    lambda r, mark: f"2024-03-{r.randint(1, 28):02}T00:30+10:00",
    lambda r, mark: f"{r.randint(13, 28)}.3.24",
    lambda r, mark: f"{r.randint(-99, 99)}%",
    lambda r, mark: f"1{mark}{r.randint(1, 9)}0",
    lambda r, mark: f"{r.randint(-99, 99)}{mark}5 kg",
    lambda r, mark: f"{r.choice(['', '-'])}${r.randint(1, 9)} 200{mark}50",
    lambda r, mark: r.choice(["+1e3", " 7 ", "-", "NA", "", "#DIV/0!", "−2"]),
    lambda r, mark: r.choice(
        ["Łódź", 'a "b"', "a,b;c", "two\r\nlines", "a\tb", " a", "NA", "a;=1"]
    ),
]


def cells(path, separator):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def text_of(rows, separator, **style):
    out = io.StringIO(newline="")
    csv.writer(out, delimiter=separator, **style).writerows(rows)
    return out.getvalue()


@pytest.fixture(scope="module")
def result():
    x = np.linspace(0, 3, ROWS)
    return compare(pd.DataFrame({"x": x, "y": np.where(x < 3, np.sin(x), np.nan)}), "y")


def saved_beside(result, text, path, **options):
    """One comparison stands in for all: what is written beside a file does not depend on its values."""
    file = TableFile(io.BytesIO(text.encode()), **options)
    return replace(result, file=file, table=file.table).save(path)


@pytest.mark.parametrize("seed", [*range(100), 156, 1068])
def test_saving_returns_every_original_cell(result, tmp_path, seed):
    r = random.Random(seed)
    separator, mark = r.choice(",;\t| "), r.choice(".,")
    kinds = [lambda r, mark: f"{r.randint(0, 99)}{mark}25", *r.sample(SPELLINGS, r.randint(1, 6))]
    above = r.choice([[], [["Trial"], []], [["#note"]]])
    header = [f"name{i}" for i in range(len(kinds))]
    body = [[kind(r, mark) for kind in kinds] for _ in range(ROWS)]
    quoting = csv.QUOTE_ALL if separator == " " or r.random() < 0.2 else csv.QUOTE_MINIMAL
    text = text_of([*above, header, *body], separator, quoting=quoting)

    back = cells(saved_beside(result, text, tmp_path / "p.csv"), separator)
    assert back[: len(above)] == above
    assert [row[:-5] for row in back[len(above) :]] == [header, *body]
    assert [row[-3] for row in back[-ROWS:]] == [
        str(value).replace(".", mark) for value in result.moments[:, 0]
    ]
    again = read_table(tmp_path / "p.csv")
    pd.testing.assert_frame_equal(again[header], read_table(io.StringIO(text)))
    assert again.sd_y.tolist() == result.moments[:, 2].tolist()


def test_formulas_stay_inert_under_any_separator(result, tmp_path):
    risky = ["=1+1", "@SUM(A1)", "-2+3", "+A1", "-1 +cmd|' /C calc'!A0"]
    rows = [["=title"], ["=x", "y"], *([cell, "a;=1"] for cell in risky * 4)]
    with pytest.warns(UserWarning, match="apostrophe was put before 22 cells"):
        path = saved_beside(result, text_of(rows, ","), tmp_path / "p.csv")
    assert [row[0] for row in cells(path, ",")] == [f"'{row[0]}" for row in rows]
    assert ',"a;=1",' in path.read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("top", "row", "options", "expected"),
    [
        ("u,v", "{},3.6,79", {}, [["", "u", "v", "data_row"], ["0", "3.6", "79", "1"]]),
        ("# u v", "{}  7", {}, [["u", "v", "data_row"], ["0", "7", "1"]]),
        ("", "{},,7", {"header_row": 0}, [["column 1", "column 2", "column 3", "data_row"]]),
        (
            "u,v\ncm,kg",
            "{},7",
            {"missing": {"u": ["cm"], "v": ["kg"]}},
            [["u", "v"], ["cm", "kg"], ["0", "7", "1"]],
        ),
    ],
)
def test_new_names_stand_above_their_cells(result, tmp_path, top, row, options, expected):
    text = "\n".join([top, *map(row.format, range(ROWS))])
    path = saved_beside(result, text, tmp_path / "p.csv", **options)
    back = cells(path, "," if "," in row else " ")
    assert [row[: len(start)] for row, start in zip(back, expected, strict=False)] == expected


def test_another_method_is_saved_with_its_own_predictions_and_no_bars(result, tmp_path):
    saved = pd.read_csv(result.save(tmp_path / "p.csv", method="kernel ridge"))
    assert list(saved) == ["data_row", "x", "y", "status", "prediction", "method"]
    error = result.scores.set_index("method").error["kernel ridge"]
    assert np.sqrt(np.mean((saved.y - saved.prediction) ** 2)) == pytest.approx(error)
    assert saved.prediction.iloc[-1] == pytest.approx(np.sin(3), abs=0.1)
    with pytest.raises(ValueError, match="Choose from"):
        result.save(tmp_path / "q.csv", method="magic")
    assert not (tmp_path / "q.csv").exists()


def test_a_refit_repeats_what_each_method_was_scored_on(result):
    """Large tables score only some held-out rows; the others' predictions are made on demand."""
    sampled = replace(result, guesses=result.guesses.iloc[1:])
    for method in result.methods[1:]:
        assert sampled.predictions(method).prediction[0] == pytest.approx(result.guesses[method][0])
