"""A table as people save it reads like the clean one, or is refused with its cause."""

import datetime
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import PatternFill

from lecturelib import datasets
from lecturelib.datasets import TableFile, cells, read_table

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


def rewritten(content, *replacements):
    """A workbook with some of its XML replaced."""
    old, file = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        for a, b in replacements:
            assert any(a in part for part in parts.values())
            parts = {name: part.replace(a, b) for name, part in parts.items()}
        for name, part in parts.items():
            new.writestr(name, part)
    return file.getvalue()


def edited(rows, edit):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(file)
    return file.getvalue()


OLD, STRICT = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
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
    "strict xlsx": rewritten(
        workbook(data=SHEET),
        (f"{OLD}spreadsheetml/2006/main", f"{STRICT}spreadsheetml/main"),
        (f"{OLD}officeDocument/2006/relationships", f"{STRICT}officeDocument/relationships"),
    ),
    "empty fill": rewritten(workbook(data=SHEET), ("</fills>", "<fill/></fills>")),
    "merged title": edited(SHEET, lambda page: page.merge_cells("A1:E2")),
    "comments": "# a, b, c, d, e\n# day, site, dose, count\n" + CLEAN,
    "many comments": "# made on 2024-04-01, by us\n" * 80 + GERMAN,
    "spaces apart": CLEAN.replace(",,", ",NA,")
    .replace(",", " ")
    .replace("São Paulo", '"São Paulo"'),
    "runs of spaces and tabs": "  day   site\tdose count\n2024-01-05 \tZürich  0.5 1200 \n"
    '2024-02-17\t"São Paulo" -1.25\t\t35\n 2024-03-03 Köln NA    7\n',
    **{e: GERMAN.replace(";;", f";{e};") for e in ["#NV", "#DIV/0!", "#WERT!", "#NOM?", "Err:502"]},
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
        ("a,b,c\nx,1,2\ny,2,3\nGrand Total,3,5\nPage 1 of 1,,\n", "Row 4.*summary"),
        ("a,b,c\nx,1,2\ny,2,3\nTotal,,5\nPrinted by us,,\nDraft,,\n", "Row 4.*summary"),
        ("a,b,c\nx,1,2\ny,2,3\nPage 1 of 1,,\n", "Row 4.*footer"),
        ("a,b\n1,5%\n2,7\n3,9%\n", "Row 3, column 'b': '7' has no % sign, unlike '5%'"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81\x8d", "neither"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "xlsx or CSV"),
        (workbook(first=SHEET, second=SHEET), "sheet="),
        ("@relation r\n@attribute x numeric\n@data\n1\n", "ARFF"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("t;price;n\n8.42;1,656;10\n9.15;1,712;12\n", "Row 2, column 'price'.*decimal="),
        ("t\tprice\n8,42\t1.656\n9,15\t1.712\n", "Row 2, column 'price'.*decimal="),
        ("body mass age\n1 2\n3 4\n", "Row 2 has 2 cells"),
        ("x,y\n1,2,5\n2,3,5\n", "Row 2 has 3 cells"),
        ("x,y\n1,2\n3,4\nSource: us\n", "Row 4 has 1 cells"),
        ("x,y\n1,2\n3\n5,6\n", "Row 3 has 1 cells"),
        ("x:y\n1:2:3\n", "only one column"),
        ("x,y\n1," + "a" * 140_000 + "\n2,b\n", "Row 2 has a cell of over 131,072"),
        ('x,y\n1,"a\n' + "2,b\n" * 40_000, "Row 2 opens a quotation mark"),
        ("Trial,spring\nx,y\n1,2\n3,4\n", "row 1 is a title, pass header_row=2"),
        ("Trial,2020\nx,y\n1,2\n3,4\n", "row 1 holds numbers or dates. If it is a title"),
        ("born,y\n1/15/45,1\n2/15/85,2\n", "century"),
        (
            edited(SHEET, lambda page: page.cell(900_000, 9000, "oops")),
            "column MHD and row 900,000",
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_unclear_is_refused_with_its_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def days(*texts):
    return list(map(pd.Timestamp, texts))


NEXT = pd.Timestamp.now().year + 1
NAN = pytest.approx(np.nan, nan_ok=True)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("x y\n1 200\n2 450\n3 610\n", {"x": [1, 2, 3], "y": [200, 450, 610]}),
        ("1 200\n2 450\n", {"column 1": [1, 2], "column 2": [200, 450]}),
        ("# x y\n1 200\n2 450\n", {"x": [1, 2], "y": [200, 450]}),
        ("x y\n1,5 2,5\n2,5 4\n", {"x": [1.5, 2.5], "y": [2.5, 4]}),
        (
            '18.0  8\t"a b"\n15.0  6\t"c"\n',
            {"column 1": [18, 15], "column 2": [8, 6], "column 3": ["a b", "c"]},
        ),
        ("full name\nAnn Lee\nBo Li\n", {"full name": ["Ann Lee", "Bo Li"]}),
        ("q,y\n2015-Q1,1\n2015-Q2", {"q": days("2015-01", "2015-04"), "y": [1, NAN]}),
        ("# rooms,price\n5,196.9 €\n8,376.1 €\n", {"# rooms": [5, 8], "price": [196.9, 376.1]}),
        ("a,b;c,d\nu,v;w,x\n", {"a": ["u"], "b;c": ["v;w"], "d": ["x"]}),
        ("a, kg;b, m\n1,5 kg;2,5\n", {"a, kg": [1.5], "b, m": [2.5]}),
        ("mass\n1,5\n2\n2,25\n", {"mass": [1.5, 2, 2.25]}),
        ("body mass\n1,5\n2,25\n", {"body mass": [1.5, 2.25]}),
        ("x,y\n1,5%\n2,0\n3,0.0\n", {"x": [1, 2, 3], "y": [0.05, 0, 0]}),
        ("x,y\nAverage,1\nGood,2\nFair,\n", {"x": ["Average", "Good", "Fair"], "y": [1, 2, NAN]}),
        ("rate\n1.2019\n1.2043\n1.1987\n", {"rate": [1.2019, 1.2043, 1.1987]}),
        ("n\n201911\n201912\n201913\n", {"n": [201911, 201912, 201913]}),
        ("n\n20190227\n20190230\n20190301\n", {"n": [20190227, 20190230, 20190301]}),
        ("mass\n1 200\n2 450\n", {"mass": [1200, 2450]}),
        (
            "Our rooms\nroom no\ty\nRoom 1\t2\nRoom 3\t4\n",
            {"room no": ["Room 1", "Room 3"], "y": [2, 4]},
        ),
        ("# a, b\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        (
            "# legs,name,y\nNA,a,NA\n4,b,2\n",
            {"# legs": [NAN, 4], "name": ["a", "b"], "y": [NAN, 2]},
        ),
        ("u,v\n1,3.6,79\n2,1.8,54\n", {"column 1": [1, 2], "u": [3.6, 1.8], "v": [79, 54]}),
        ('"u" "v"\n"a b" 3 79\n"c" 1 54\n', {"column 1": ["a b", "c"], "u": [3, 1], "v": [79, 54]}),
        (
            "Length, mm;Mass, g\n" + "1,5;2,25\n" * 5,
            {"Length, mm": [1.5] * 5, "Mass, g": [2.25] * 5},
        ),
        ("t;price\n8.42;1,65\n9.15;1,712\n", {"t": [8.42, 9.15], "price": [1.65, 1.712]}),
        (
            "code,zip\n007,01234\n07,90210\n7,10001\n",
            {"code": ["007", "07", "7"], "zip": ["01234", "90210", "10001"]},
        ),
        ("m,h,time\n01,00,0030\n12,09,2300\n", {"m": [1, 12], "h": [0, 9], "time": [30, 2300]}),
        ("id,y\n1234567890123456789,1\n,2\n", {"id": ["1234567890123456789", NAN], "y": [1, 2]}),
        ("m,y\nDec-18,1\nJan-19,2\n", {"m": days("2018-12", "2019-01"), "y": [1, 2]}),
        ("m,y\nDec-59,1\nJan-60,2\n", {"m": days("1959-12", "1960-01"), "y": [1, 2]}),
        ("m;y\nMär 19;1\naoût-19;2\n", {"m": days("2019-03", "2019-08"), "y": [1, 2]}),
        ("m,y\nJan-19,1\nJan-20,2\n", {"m": ["Jan-19", "Jan-20"], "y": [1, 2]}),
        ("q,y\n2015-Q1,1\nQ4 2015,2\n", {"q": days("2015-01", "2015-10"), "y": [1, 2]}),
        (
            f"d,y\n12/27/20,1\n12/27/{NEXT % 100}",
            {"d": days("2020-12-27", f"{NEXT}-12-27"), "y": [1, NAN]},
        ),
        ("x,y\n1,2\n3\n4\n", {"x": [1, 3, 4], "y": [2, NAN, NAN]}),
        (
            edited([["x", "y"], [10, 1], [None, 2]], lambda page: page.merge_cells("A2:A3")),
            {"x": [10, 10], "y": [1, 2]},
        ),
        (workbook(data=[["x", "y"], [1, "#DIV/0!"], [2, 3]]), {"x": [1, 2], "y": [NAN, 3]}),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_each_kind_of_file_gives_its_values(content, columns):
    assert read(content).to_dict("list") == columns


MONTHS = pd.date_range("2019-09-01", periods=6, freq="MS")


@pytest.mark.parametrize("form", "%Y%m %Y%m%d %m.%Y %Y.%m %m/%Y %m-%Y %Y/%m %YM%m".split())  # noqa: SIM905
@pytest.mark.parametrize("separator", ",;")
def test_months_in_digits_are_dates(form, separator):
    rows = [f"month{separator}y", *(f"{month:{form}}{separator}7" for month in MONTHS)]
    file = TableFile(io.StringIO("\n".join([*rows, f"NA{separator}7\n"])))
    assert file.table.month.tolist() == [*MONTHS, pd.NaT]
    assert file.decimal == {",": ".", ";": ","}[separator]
    passes_for_a_number = f"{MONTHS[0]:{form}}".replace(".", "").isdigit()
    assert ["was read as a date" in note for note in file.notes] == [True] * passes_for_a_number


def test_a_workbooks_numbers_can_be_months_too():
    rows = [[int(f"{month:%Y%m}"), float(f"{month:%m.%Y}")] for month in MONTHS]
    table = read(workbook(data=[["a", "b"], *rows]))
    assert table.a.tolist() == table.b.tolist() == list(MONTHS)


def test_a_very_wide_table_is_read():
    rows = [[f"x{i}" for i in range(3000)], *[list(map(str, range(3000)))] * 3]
    assert read("\n".join(map(",".join, rows))).to_numpy().tolist() == [list(range(3000))] * 3


def test_coloured_empty_cells_are_no_part_of_a_table():
    def colour(page):
        for row in range(1, 10_001):
            page.cell(row, 16384).fill = PatternFill("solid", "FFFF00")

    assert read(edited([["x", "y"], *([i, i] for i in range(100))], colour)).shape == (100, 2)


@pytest.mark.parametrize("locale", ["de", "fr"])
def test_what_libreoffice_exports_reads_like_its_workbook(locale):
    """The workbook is simulated, and shows thousands, percentages, euros, months and an error."""
    folder = Path(__file__).with_name("tables")
    table, expected = read_table(folder / f"{locale}.csv"), read_table(folder / "source.xlsx")
    assert expected.iloc[0].tolist()[:6] == [
        *days("2019-01-13", "2019-01"),
        "Köln",
        1200,
        0.125,
        -3.5,
    ]
    pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize(
    ("content", "strays", "y"),
    [
        ("x,y\n1,2\n2,k.A.\n5+,4\n", {"x": ["5+"], "y": ["k.A."]}, [2, NAN, 4]),
        ("x,y\ncm,kg\n1,2\n3,4\n", {"x": ["cm"], "y": ["kg"]}, [2, 4]),
    ],
)
def test_a_refusal_lists_the_cells_that_can_be_taken_as_missing(content, strays, y):
    with pytest.raises(ValueError, match="as missing") as refusal:
        read(content)
    assert refusal.value.strays == strays
    assert TableFile(io.StringIO(content), missing=strays).table.y.tolist() == y


def test_a_number_is_missing_in_any_spelling_but_only_in_its_column():
    file = TableFile(io.StringIO("x;y\n-999;-999,0\n1;2,5\n"), missing={"y": [-999]})
    assert file.table.to_dict("list") == {"x": [-999, 1], "y": [NAN, 2.5]}


def test_options_settle_what_is_ambiguous():
    assert read("a;b\n1.234;7\n", decimal=",").a[0] == 1234
    assert read("a;b\n1.234;7\n", decimal=".").a[0] == 1.234
    assert read("t;p\n8.42;1,656\n", decimal=",").to_dict("list") == {"t": [8.42], "p": [1.656]}
    assert read("1,2\n3,4\n", header_row=0)["column 2"].tolist() == [2, 4]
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
