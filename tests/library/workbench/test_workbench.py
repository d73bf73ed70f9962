"""The workbench of lesson 16: preparing columns, a comparison without leaks, saving, and the form."""

import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from lecturelib import GaussianProcess, SparseGaussianProcess
from lecturelib.live.canvas import Canvas
from lecturelib.workbench import Form, compare, comparison, figures, methods, report
from lecturelib.workbench.columns import Recipe, suggested_inputs
from lecturelib.workbench.methods import Split

ODD = ["$x^$ <b>", '=HYPERLINK("a")', "it's \\ $_$"]


def wave(n=40):
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, n).round(3)
    return pd.DataFrame({"x": x, "y": (np.sin(2 * x) + 0.1 * rng.normal(size=n)).round(3)})


@pytest.fixture
def quick(monkeypatch):
    """Only the linear model beside the GP, for tests that are not about the methods."""
    monkeypatch.setattr(comparison, "METHODS", {"linear (ridge)": methods.linear})


def test_every_method_beats_the_baseline_and_the_line_on_a_wave():
    result = compare(wave(100), "y")
    share = result.scores.set_index("method")["share of baseline"]
    assert len(share) == 7 and share["baseline: the mean"] == 1 and share["linear (ridge)"] > 0.8
    assert share.drop(["baseline: the mean", "linear (ridge)"]).max() < 0.3
    assert type(result.final.model) is GaussianProcess and 0.88 < result.coverage() < 1
    assert "clearly below the baseline" in result.verdict()[0]
    saved = result.predictions()
    assert np.sqrt(np.mean((saved.y - saved.prediction) ** 2)) == pytest.approx(
        result.scores.set_index("method").error["Gaussian process"]
    )
    assert np.sqrt(saved.sd_y**2 - saved.sd_f**2).mean() == pytest.approx(0.1, rel=0.25)


def test_the_gp_sees_past_idle_inputs_in_a_small_table(quick):
    idle = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 6)), columns=list("abcdef"))
    assert compare(wave(60).join(idle), "y").scores.error[0] < 0.2


def test_noise_is_not_reported_as_a_finding():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)), columns=list("abcy"))
    assert compare(noise, "y").verdict()[0].startswith("No method is clearly better")


@pytest.mark.parametrize("split", [{}, {"order_by": True}, {"group_by": "batch"}])
def test_a_held_out_row_cannot_reach_scaling_filling_or_tuning(split):
    """Spoil one held-out row: no method's prediction for the rest of its fold may move."""
    table = wave().assign(kind=list("ab") * 20, batch=np.arange(40) // 4)
    table.loc[::7, "x"] = np.nan
    _, held = Split.of(table, split.get("order_by"), split.get("group_by")).folds(5)[1]
    spoiled = table.copy()
    spoiled.loc[held[0], ["x", "y", "kind"]] = [1e4, -1e4, "c"]
    before, after = (compare(t, "y", ["x", "kind"], **split) for t in (table, spoiled))
    pd.testing.assert_frame_equal(before.guesses.loc[held[1:]], after.guesses.loc[held[1:]])
    np.testing.assert_array_equal(before.moments[held[1:]], after.moments[held[1:]])
    assert not np.allclose(before.guesses.drop(held), after.guesses.drop(held))


@pytest.mark.parametrize("count", [1, 3, 5])
def test_folds_keep_equal_keys_together_and_train_on_the_past(count):
    keys = np.random.default_rng(0).integers(0, 20, 100).astype(float)
    assert len(Split(keys, "order").folds(count)) == len(Split(keys, "group").folds(count)) == count
    for train, held in Split(keys, "order").folds(count):
        assert keys[train].max() < keys[held].min()
    for train, held in Split(keys, "group").folds(count):
        assert len(train) + len(held) == 100 and not set(keys[train]) & set(keys[held])


def test_a_shuffled_series_is_held_out_by_its_dates(quick):
    days = np.random.default_rng(0).permutation(40)
    table = pd.DataFrame(
        {"day": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"), "y": days}
    )
    result = compare(table, "y", order_by="day")
    assert list(result.status) == ["held out" if day >= 20 else "training" for day in days]
    last = result.scores.set_index("method").error["baseline: last value"]
    assert last == pytest.approx(np.sqrt(np.mean(np.square([1, 2, 3, 4]))))
    assert "hold out later rows" in compare(table, "y").cautions[0]


def test_units_do_not_matter(quick):
    table = wave().assign(z=np.random.default_rng(1).normal(size=40))
    scaled = table * [1e-160, 1e160, 1] + [0, 0, 1e6]
    assert compare(scaled, "y").scores.error.to_numpy() / 1e160 == pytest.approx(
        compare(table, "y").scores.error.to_numpy(), rel=1e-2
    )


def test_the_recipe_handles_each_kind_of_column_and_says_so():
    n = 120
    table = pd.DataFrame(
        {
            "when": pd.date_range("2001-01-01", periods=n, freq="MS", tz="UTC"),
            "town": [f"t{i % 20}" for i in range(n)],
            "id": [f"p{i}" for i in range(n)],
            "same": 0.1,
            "empty": np.nan,
            "gaps": [np.nan, np.inf, *range(n - 2)],
            "assay": ["<0.5", *map(str, range(n - 1))],
            "flag": [True, False] * (n // 2),
        }
    )
    recipe = Recipe.learn(table)
    widths = {step.name: step(table[step.name]).shape[1] for step in recipe.steps}
    assert widths == {"when": 3, "town": 12, "gaps": 2, "assay": 2, "flag": 1}
    assert np.abs(recipe(table)).max() < 2
    for words in [
        "“when”: dates turned into elapsed time, plus time of year.",
        "8 rarer levels pooled",
        "“id”: left out, because its 120 different values look like identifiers",
        "“same”: left out",
        "“empty”: left out",
        "“gaps”: 2 missing values filled",
        "“assay”: 1 missing or non-numeric value filled",
    ]:
        assert words in " ".join(recipe.notes)
    assert not recipe.steps[1](pd.Series(["unseen", None])).any()
    assert suggested_inputs(wave().assign(number=range(40)), "y") == ["x"]


def test_rows_without_a_target_are_counted_and_predicted(quick):
    table = wave().assign(batch=np.arange(40.0) // 2).set_axis(range(500, 460, -1))
    table.iloc[[3, 8], 1], table.iloc[5, 2] = np.nan, np.nan
    result = compare(table, "y", group_by="batch")
    saved = result.predictions()
    assert result.notes[0] == "Used 37 of 40 rows and left out 3."
    assert list(saved.status[[3, 5, 8, 9]]) == ["no target", "left out", "no target", "held out"]
    assert list(saved.data_row) == list(range(1, 41)) and list(saved.x) == list(table.x)
    assert saved.prediction[3] == pytest.approx(np.sin(2 * saved.x[3]), abs=0.3)
    assert result.predict(table.iloc[[3]]).prediction.item() == pytest.approx(saved.prediction[3])


def test_an_input_that_is_constant_in_one_fold_is_survived():
    table = wave(15).assign(x=[1.0] + [0.0] * 14)
    assert np.isfinite(compare(table, "y").scores.error).all()


def test_copies_are_pointed_out(quick):
    table = pd.concat([wave(20)] * 2).assign(cents=lambda t: 100 * t.y)
    cautions = " ".join(compare(table, "y").cautions)
    assert "“cents” is almost a copy" in cautions and "inputs and target: 20" in cautions


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (wave(14), {}, "Too few rows: 14 of 14"),
        (wave().assign(y=np.nan), {}, "Too few rows: 0 of 40"),
        (wave().assign(y="tall"), {}, "holds text, such as “tall” in data row 1"),
        (wave().assign(y=pd.Timestamp("2020")), {}, "holds dates"),
        (wave().assign(y=2.0), {}, "nothing to predict"),
        (wave().assign(x=1), {}, "No usable inputs. “x”: left out"),
        (wave(), {"inputs": []}, "no inputs"),
        (wave(), {"inputs": ["x", "y"]}, "cannot also be an input"),
        (wave(), {"inputs": ["z"]}, "no column “z”"),
        (wave().assign(g="a"), {"group_by": "g"}, "too few rows to train on"),
        (wave().assign(g="a"), {"order_by": "g"}, "no order in time"),
        (pd.DataFrame(np.eye(102)).rename(columns={0: "y"}), {}, "Choose fewer inputs"),
    ],
)
def test_a_question_without_an_answer_says_why(table, options, words):
    with pytest.raises(ValueError, match=words):
        compare(table, "y", **options)


def test_many_rows_get_the_sparse_gp(quick):
    result = compare(wave(2500), "y")
    assert type(result.final.model) is SparseGaussianProcess
    assert result.scores.error[0] == pytest.approx(0.1, rel=0.1)
    assert pd.Series(result.status).value_counts().to_dict() == {"training": 2000, "held out": 500}


LARGE = """
import numpy as np
from lecturelib.workbench import Form
rng = np.random.default_rng(0)
X = rng.normal(size=(200_000, 4))
y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + 0.1 * rng.normal(size=len(X))
np.savetxt("big.csv", np.column_stack([X, y]), "%.4f", ",", header="a,b,c,d,y", comments="")
form = Form("big.csv")
form.report.save.click()
print(form.result.scores.error[0], open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.endurance
def test_200000_rows_fit_in_binders_memory(tmp_path):
    printed = subprocess.check_output([sys.executable, "-c", LARGE], cwd=tmp_path, text=True)
    error, peak_kb = map(float, printed.split())
    assert error < 0.12 and peak_kb * 1024 < 400e6  # a kernel adds about 50 MB
    assert (tmp_path / "predictions.csv").read_bytes().count(b"\n") == 200_001


def odd_table():
    levels = ["=1+1", "@SUM(A1)", "-2+3", "<b>$a^$", "-5"] * 8
    table = wave().assign(level=levels, prediction=-1.5)
    return table.rename(columns=dict(zip(["x", "y", "level"], ODD, strict=True)))


def test_saving_defuses_formulas_and_never_overwrites(quick, tmp_path):
    result = compare(odd_table(), ODD[1])
    with pytest.warns(UserWarning, match="apostrophe was put before 25 cells"):
        path = result.save(tmp_path / "p.csv")
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header[:5] == ["data_row", ODD[0], "'" + ODD[1], ODD[2], "prediction"]
    assert header[5:] == ["status", "prediction_new", "sd_f", "sd_y"]
    assert [row[3] for row in rows[:5]] == ["'=1+1", "'@SUM(A1)", "'-2+3", "<b>$a^$", "-5"]
    assert ",-1.5," in path.read_text("utf-8-sig") and result.table[ODD[2]][0] == "=1+1"
    assert pd.read_csv(path).prediction_new.to_numpy() == pytest.approx(result.moments[:, 0])
    path.write_text("mine")
    with pytest.raises(FileExistsError, match=r"p-2\.csv"):
        result.save(path)
    assert path.read_text() == "mine"


def test_pictures_say_whose_band_it_is_and_take_any_name(quick):
    result = compare(odd_table(), ODD[1])
    for name in (ODD[0], ODD[2]):
        canvas = Canvas(1, (760, 290), None)
        canvas.draw(lambda ax, name=name: figures.along(ax, result, name))
        canvas.render()  # "$x^$" would not parse as mathematics
        assert {"f ± 2 sd", "y ± 2 sd"} <= set(canvas.axes[0].get_legend_handles_labels()[1])


def upload(form, name, content):
    content = content.encode() if isinstance(content, str) else content
    for start in range(0, len(content) or 1, 100):
        send_piece(form, name, content, start)


def send_piece(form, name, content, start):
    about = {"name": name, "size": len(content), "start": start}
    form.upload._handle_custom_msg(about, [memoryview(content[start : start + 100])])


@pytest.fixture(scope="module")
def pictures():
    return {}


@pytest.fixture
def form(quick, tmp_path, monkeypatch, pictures):
    """Every test's form starts alike, so its first two pictures are drawn only once."""

    def render(draw, panels, real=report._render):
        if panels not in pictures:
            pictures[panels] = real(draw, panels)
        return pictures[panels]

    monkeypatch.chdir(tmp_path)
    wave().to_csv("first.csv", index=False)
    with monkeypatch.context() as starting:
        starting.setattr(report, "_render", render)
        return Form("first.csv")


def repeated(form):
    namespace = {}
    exec(form.report.code, namespace)
    assert not {"table", "result"} & set(namespace)  # the lesson's own
    pd.testing.assert_frame_equal(namespace["my_result"].scores, form.result.scores)
    pd.testing.assert_frame_equal(namespace["my_predictions"], form.result.predictions())


def test_the_code_repeats_an_upload_with_odd_names(form, tmp_path):
    name, text = "it's $a$.csv", odd_table().to_csv(sep=";", decimal=",", index=False)
    upload(form, name, text)
    form.options["decimal"].value = ","
    form.target.value, form.split.value = ODD[1], {"order_by": ODD[0]}
    form.compare.click()
    assert form.result.question.order_by == ODD[0] and "decimal=','" in form.report.code
    for part in (form.preview, form.report.summary, form.report.listing):
        assert "&lt;b&gt;" in part.value and "$x^$" not in part.value and " <b>" not in part.value
    (tmp_path / name).write_text("another file of that name")
    repeated(form)


def test_the_code_repeats_a_bundled_table_with_every_method():
    repeated(Form("engel_food"))


def test_a_new_file_clears_the_results(form, tmp_path):
    assert form.result and "first.csv" in form.report.summary.value
    upload(form, "second.csv", wave(30).to_csv(index=False))
    assert form.result is None and form.report.summary.value == form.report.fit.value == ""
    form.report.save.click()
    assert not (tmp_path / "predictions.csv").exists()
    form.compare.click()
    assert len(form.result.y) == 30 and "<img" in form.report.fit.value


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0", b"a,b\n", b"PK\x03\x04junk"])
def test_a_bad_file_is_refused_in_the_form_and_loses_nothing(form, content):
    result, table = form.result, form.table
    upload(form, "bad.csv", content)
    assert "Could not read bad.csv" in form.file_status.value
    assert "still holds first.csv" in form.file_status.value
    assert form.result is result and form.table is table and form.inputs.value == ("x",)


def test_an_upload_with_a_piece_missing_is_refused_and_can_be_repeated(form):
    content = wave(30).to_csv(index=False).encode()
    send_piece(form, "second.csv", content, 0)
    assert "Receiving second.csv" in form.file_status.value
    for start in range(200, len(content), 100):
        send_piece(form, "second.csv", content, start)
    assert "Upload it again. The form still holds first.csv" in form.file_status.value
    upload(form, "second.csv", content)
    pd.testing.assert_frame_equal(form.table, wave(30))


def test_a_wrong_path_or_question_is_refused_in_the_form_and_loses_nothing(form):
    result = form.result
    form.path.value = "nowhere.csv"
    form.open.click()
    assert "Could not read nowhere.csv" in form.file_status.value
    form.inputs.value = ()
    assert "earlier choices" in form.status.value
    form.compare.click()
    assert "no inputs" in form.status.value and form.result is result and not form.compare.disabled


def test_an_ambiguous_file_is_read_once_its_option_is_set_and_the_option_does_not_linger(form):
    upload(form, "dates.csv", "day,y\n" + "".join(f"0{d}/02/2020,{d}\n" for d in range(1, 9)))
    assert "dayfirst" in form.file_status.value
    form.options["dayfirst"].value = True
    assert form.file_status.value == "" and set(form.table.day.dt.month) == {2}
    upload(form, "other.csv", wave().to_csv(index=False))
    assert form.options["dayfirst"].label == "automatic"


def test_the_save_button_reports_a_name_that_is_taken(form, tmp_path):
    form.report.save.click()
    assert "Saved 40 rows to predictions.csv" in form.report.saved.value
    before = (tmp_path / "first.csv").read_bytes()
    form.report.file_name.value = "first"
    form.report.save.click()
    assert "Not saved" in form.report.saved.value
    assert (tmp_path / "first.csv").read_bytes() == before


def test_placeholders_are_named_and_the_form_can_treat_them_as_missing(form, tmp_path):
    table = wave().assign(y=lambda t: t.y + 10, score=np.linspace(60, 99, 40))
    table.loc[[4, 9], "y"] = -999
    table[["x", "score", "y"]].to_csv("coded.csv", index=False)
    form.path.value = "coded.csv"
    form.open.click()
    form.compare.click()
    assert form.result.placeholders == {"y": [-999]}
    assert form.result.cautions[0].startswith("“y” is -999 in 2 rows")
    form.report.as_missing.click()
    assert form.result.scores.error[0] < 0.3 and not form.result.placeholders
    repeated(form)
    form.report.save.click()
    assert list(pd.read_csv("predictions.csv").query("status == 'no target'").y) == [-999, -999]


def test_an_input_that_varies_only_by_rounding_is_left_out(quick):
    result = compare(wave().assign(c=[0.1 + 0.2] + [0.3] * 39), "y")
    assert "“c”: left out" in " ".join(result.notes)
    new = result.predict(pd.DataFrame({"x": [0.5], "c": [0.31]}))
    assert new.prediction.item() == pytest.approx(np.sin(1), abs=0.2)


def test_rows_to_predict_with_unknown_inputs_are_marked_and_get_no_bar(quick):
    new = pd.DataFrame({"x": [1, np.nan, 1], "kind": ["A", "a", "z"]})
    result = compare(pd.concat([wave().assign(kind=list("ab") * 20), new]), "y")
    for found in (result.predictions()[40:], result.predict(new)):
        assert list(found.caution) == ["", "lacks “x”", "rare or unseen value of “kind”"]
        assert list(found.sd_y.isna()) == list(found.sd_f.isna()) == [False, True, True]
        assert found.prediction.notna().all()
    assert "2 rows to predict" in result.cautions[0] and "data row 42" in result.cautions[0]


def test_a_year_is_an_input_and_a_row_number_is_named_as_left_out(quick):
    table = wave().assign(Jahr=range(1980, 2020), t=range(40))
    result = compare(table, "y", order_by="Jahr")
    assert result.question.inputs == ("x", "Jahr")
    assert "“t”: not an input, because it only counts the rows." in result.notes
    assert "t" in suggested_inputs(table, "y", order_by="t")


def test_the_notes_say_when_the_gp_has_one_bandwidth_for_all(quick):
    idle = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 49))).add_prefix("x")
    assert "stop at 20 inputs" in compare(wave().join(idle), "y").notes[-1]
    assert "bandwidth" not in " ".join(compare(wave(), "y").notes)


def test_codes_are_categories_and_levels_keep_their_spelling():
    table = pd.DataFrame(
        {"code": ["007", "07", "7"] * 2, "town": ["NYC", "NYC", "nyc"] + ["Rome"] * 3}
    )
    assert [step.levels for step in Recipe.learn(table).steps] == [
        ("007", "07", "7"),
        ("NYC", "Rome"),
    ]


def test_a_file_uploaded_again_starts_without_options(form):
    upload(form, "a.csv", "x;y\n1;1.685\n2;1.712\n")
    form.options["decimal"].value = ","
    assert form.table.y[0] == 1685
    upload(form, "a.csv", "x,y\n1,1.685\n2,1.712\n")
    assert form.table.y[0] == 1.685 and form.options["decimal"].value == ""


@pytest.mark.parametrize("refused", ["", "x\n1\n2\n", "x,y\n1,2\nTotal,2\n", None])
def test_after_a_refusal_the_options_leave_the_table_held_alone(form, refused):
    form.options["decimal"].value = "."
    form.compare.click()
    result = form.result
    if refused is None:
        form.upload._handle_custom_msg({"name": "bad.csv", "size": 10**9}, [])
    else:
        upload(form, "bad.csv", refused)
    form.options["decimal"].value = ","
    assert "Could not read bad.csv" in form.file_status.value and form.result is result
    form.go_back.click()
    assert form.options["decimal"].value == "." and form.file_status.value == ""


@pytest.mark.parametrize("spelling", ["%Y%m", "%Y%m%d", "%m.%Y"])
def test_a_forecast_takes_months_in_digits_as_dates(quick, spelling):
    months = pd.date_range("2019-01-01", periods=62, freq="MS").strftime(spelling).map(float)
    table = pd.DataFrame({"month": months[:61], "sales": [*(100 + 1.5 * np.arange(60)), np.nan]})
    result = compare(table, "sales", order_by="month")
    assert list(result.status[:60]) == ["training"] * 30 + ["held out"] * 30
    assert result.moments[60, 0] == pytest.approx(190, abs=1)
    assert "was read as a date" in " ".join(result.notes) and table.month[0] == months[0]
    assert result.predict(pd.DataFrame({"month": months[61:]})).prediction[0] == pytest.approx(
        191.5, abs=1
    )
    with pytest.raises(ValueError, match="were dates"):
        result.predict(pd.DataFrame({"month": [62]}))


def test_identifiers_are_no_inputs_but_large_measurements_are(quick):
    rng = np.random.default_rng(0)
    table = wave().assign(
        account=rng.integers(10**11, 10**12, 40),
        patient_id=rng.integers(100, 999, 40),
        acid=rng.integers(100, 999, 40),
        unix_ms=rng.integers(17 * 10**11, 18 * 10**11, 40),
        gdp=rng.integers(100, 999, 40) * 10**9,
    )
    result = compare(table, "y")
    assert result.question.inputs == ("x", "acid", "unix_ms", "gdp")
    assert "“account”: not an input, because it looks like an identifier." in result.notes


def test_the_form_says_that_percent_became_fractions_and_cells_gained_an_apostrophe(form):
    table = wave().assign(tag=["-a", "b"] * 20, y=lambda t: (50 + t.y).astype(str) + "%")
    upload(form, "shares.csv", table.to_csv(index=False))
    form.compare.click()
    assert "is in percent" in form.preview.value and "is in percent" in form.report.details.value
    for _ in range(2):
        form.report.save.click()
        assert "apostrophe was put before 20 cells" in form.report.saved.value


def test_an_upload_that_cannot_be_kept_is_still_compared(form, tmp_path):
    (tmp_path / "uploads").write_text("in the way")
    upload(form, "second.csv", wave(30).to_csv(index=False))
    form.compare.click()
    assert len(form.result.y) == 30 and "No copy of your upload" in form.status.value


def test_stray_text_is_named_and_can_be_passed_over(form):
    upload(form, "a.csv", "x,kids,y,spare\n1,2,38.8%,\n2,5+,4%,\n3,1,5%,\n")
    assert "Row 3, column &#x27;kids&#x27;" in form.file_status.value
    form.as_missing.click()
    assert form.table.kids.isna().tolist() == [False, True, False] and form.target.value == "y"
    assert "<td>0.388</td>" in form.preview.value


def test_the_form_says_which_encoding_it_assumed(form):
    assert form.assumed.value == ""
    upload(form, "a.csv", "miasto;y\nŁódź;1\n".encode("cp1250"))
    assert "cp1252" in form.assumed.value
    form.options["encoding"].value = "cp1250"
    assert form.table.miasto[0] == "Łódź" and form.assumed.value == ""


def test_saving_says_what_happened(form, tmp_path):
    report = form.report
    report.save.click()
    report.save.click()
    assert "Saved 40 rows" in report.saved.value and "earlier" not in report.saved.value
    report.file_name.value = "nowhere/p.csv"
    report.save.click()
    assert "There is no folder nowhere" in report.saved.value
    form.split.index, report.file_name.value, report.method.value = 1, "q", "linear (ridge)"
    report.save.click()
    assert "earlier choices" in report.saved.value
    assert set(pd.read_csv("q.csv").method) == {"linear (ridge)"}
    form.split.index = 0
    assert not report.outdated and "method='linear (ridge)'" in report.code


def test_levels_that_differ_only_in_case_are_one_and_the_note_says_so():
    clean, typed = (
        pd.DataFrame({"sex": ["male", "female", first, "female"]}) for first in ("male", "MALE")
    )
    recipe = Recipe.learn(typed)
    assert np.array_equal(recipe(typed), Recipe.learn(clean)(clean))
    assert "letter case" in recipe.notes[0]
