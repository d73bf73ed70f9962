"""A table as people save it reads like the clean one, or is refused with its cause."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lecturelib import datasets
from lecturelib.datasets import cells, read_table

CLEAN = "day,site,dose,count\n2024-01-05,Zürich,0.5,1200\n2024-02-17,São Paulo,-1.25,35\n2024-03-03,Köln,,7\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = pd.DataFrame(
    {
        "day": pd.to_datetime(["2024-01-05", "2024-02-17", "2024-03-03"]).astype("datetime64[us]"),
        "site": ["Zürich", "São Paulo", "Köln"],
        "dose": [0.5, -1.25, np.nan],
        "count": [1200, 35, 7],
    }
)


def read(content, **options):
    return read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def dated(*days):
    text = CLEAN
    for old, new in zip(["2024-01-05", "2024-02-17", "2024-03-03"], days, strict=True):
        text = text.replace(old, new)
    return text


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


SHEET = [
    ["Field notes"],
    [],
    [None, "day", "site", "dose", "count"],
    [None, datetime.date(2024, 1, 5), "Zürich", 0.5, 1200],
    [None, datetime.date(2024, 2, 17), " São Paulo", "-1.25", 35],
    [None, datetime.date(2024, 3, 3), "Köln", None, 7],
]
SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "spaced thousands": GERMAN.replace("1200", "1\u202f200"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Field notes, spring\n\n" + CLEAN,
    "padded title": "Field notes;;;\nExported;2024-04-01;;\n;;;\n" + GERMAN,
    "Excel's hint": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": GERMAN.replace("\n", ";\n"),
    "marker": CLEAN.replace(",,", ",n/a,"),
    "typographic minus": CLEAN.replace("-1.25", "−1.25"),
    "units": CLEAN.replace("0.5", "0.5 mg").replace("1.25", "1.25 mg"),
    "currency": CLEAN.replace("1200", '"$1,200"').replace("35", "$35"),
    "day first": dated("05/01/2024", "17/02/2024", "03/03/2024"),
    "month first": dated("1/5/24", "2/17/24", "3/3/24"),
    "dots": dated("5.1.2024", "17.2.2024", "3.3.2024"),
    "month names": dated("5 Jan 2024", '"February 17, 2024"', "03-MAR-2024"),
    "xlsx": workbook(about=[["Read me"]], data=SHEET),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_like_the_clean_file(content):
    pd.testing.assert_frame_equal(read(content), EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "No row of column names"),
        ("x,1,2\ny,3,4\nnote,on,this\n", "No row of column names"),
        ("a,a\n1,2\n", "2 columns 'a'"),
        ("Title\n\na,b\n1,2\n3,oops\n5,6\n", "Row 5, column 'b': 'oops' is text"),
        ("a,b\n1,2\n3,inf\n5,6\n", "Row 3, column 'b'"),
        ("a,b\n1,2\n3,1e999\n", "too large"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "Row 3 has 3 cells"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "Row 4 has 2 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Row 3 opens a quotation mark"),
        ("a;b\n1.234;7\n2.500;8\n", "Row 2, column 'a'.*decimal="),
        ("a;b\n1,5;7\n2.5;8\n3,5;9\n", "Row 3, column 'a'.*decimal mark"),
        ("a,b\n01/02/2024,1\n03/04/2024,2\n", "Row 2, column 'a'.*dayfirst="),
        ("a,b\n13/02/2024,1\n03/14/2024,2\n", "Row 3, column 'a'"),
        ("a,b\n2024-02-30,1\n2024-03-01,2\n", "Row 2, column 'a'"),
        ("a,b\n2024-02-03,1\nsoon,2\n2024-03-01,2\n", "Row 3, column 'a'.*not a date"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "Row 4.*summary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81\x8d", "neither"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "xlsx or CSV"),
        (workbook(first=SHEET, second=SHEET), "sheet="),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_unclear_is_refused_with_its_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_options_settle_what_is_ambiguous():
    assert read("a;b\n1.234;7\n", decimal=",").a[0] == 1234
    assert read("a;b\n1.234;7\n", decimal=".").a[0] == 1.234
    assert read("a,b\n01/02/2024,1\n", dayfirst=True).a[0].month == 2
    assert read("a,b\n01/02/2024,1\n", dayfirst=False).a[0].month == 1
    assert read("город,b\nМосква,1\n".encode("cp1251"), encoding="cp1251")["город"][0] == "Москва"
    assert list(read("land,2023,2024\nx,1,2\n", header_row=1)) == ["land", "2023", "2024"]
    assert len(read(workbook(first=SHEET, second=SHEET[:4]), sheet="second")) == 1


def test_text_stays_text():
    table = read('=cost $,<b>land\n"=1+1",NA\n"a,\n""b""",DE\n')
    assert table.to_dict("list") == {"=cost $": ["=1+1", 'a,\n"b"'], "<b>land": ["NA", "DE"]}


def test_limits_and_missing_files_are_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="20 MB"):
        read(b"1,2\n" * 5_000_001)
    with pytest.raises(ValueError, match="no file at"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(cells, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="10 cells"):
        read(CLEAN)


@pytest.mark.parametrize("name", datasets.names())
def test_bundled_tables_read_as_pandas_reads_them(name):
    expected = datasets.load(name)
    if "date" in expected:
        expected["date"] = pd.to_datetime(expected.date).astype("datetime64[us]")
    pd.testing.assert_frame_equal(read_table(datasets.path(name)), expected)


def test_an_unknown_data_set_lists_the_known_ones():
    with pytest.raises(ValueError, match="penguins"):
        datasets.load("pinguins")
