"""Lesson 16 in JupyterLab: from an uploaded file to a saved table, and the lesson opened again."""

import shutil

import lab
import numpy as np
import pandas as pd
import pytest
from lessons import ROOT
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
LESSON = "16_your_own_data.ipynb"
SLOW = {"timeout": lab.PATIENCE}


def semicolon_file():
    """As a German Excel saves it: semicolons, decimal commas, day first, cp1252."""
    rng = np.random.default_rng(0)
    heat = rng.uniform(-5, 30, 60).round(1)
    table = pd.DataFrame(
        {
            "Datum": pd.date_range("2024-01-01", periods=60).strftime("%d.%m.%Y"),
            "Wärme °C": heat,
            "<b>Ort</b>": ["Köln", "=1+1", "Graz"] * 20,
            "Preis $a^$": (5 * np.sin(heat / 5) + rng.normal(0, 0.5, 60)).round(2),
        }
    )
    table.iloc[4, 3] = np.nan
    return table.to_csv(sep=";", decimal=",", index=False).encode("cp1252")


def large_file():
    """More than the 10 MB that Jupyter's server accepts in one message."""
    return "\n".join(["x,note", *(f"{i},{'a' * 4000}" for i in range(3000))]).encode()


@pytest.fixture
def upload(tmp_path_factory):
    def choose(form, name, content):
        file = tmp_path_factory.mktemp("student") / name
        file.write_bytes(content)
        with form.page.expect_file_chooser() as chooser:
            form.get_by_role("button", name="Upload").click()
        chooser.value.set_files(file)

    return choose


def test_upload_compare_save_and_reopen(browser, tmp_path, upload):
    shutil.copy(ROOT / "notebooks" / LESSON, tmp_path)
    with lab.jupyter_lab(tmp_path) as url:
        notebook = lab.Notebook(browser, url(f"lab/tree/{LESSON}"))
        page = notebook.page
        form, note = page.locator(".lecturelib-form"), page.locator(".lecturelib-form-note")
        expect(note).to_be_visible(**SLOW)
        # Run only as far as the form, which must keep its keys without a live figure's help.
        page.locator(".jp-MarkdownCell", has_text="The left panel shows").click()
        notebook.command("notebook:run-all-above")
        expect(form).to_contain_text("Results for “body_mass_g” in penguins", **SLOW)
        expect(note).to_be_hidden()
        cells = page.locator(".jp-Cell").count()
        form.get_by_label("inputs").press("x")
        form.get_by_label("or a path").press_sequentially("nowhere.csv")
        form.get_by_label("or a path").press("Enter")
        expect(form.get_by_role("alert")).to_contain_text("Could not read nowhere.csv", **SLOW)
        assert page.locator(".jp-Cell").count() == cells
        notebook.run_all()  # JupyterLab keeps the style rules only of a notebook that ran whole
        expect(form).not_to_contain_text("nowhere.csv", **SLOW)
        expect(form).to_contain_text("Results for", **SLOW)

        upload(form, "empty.csv", b"")
        expect(form.get_by_role("alert")).to_contain_text("Could not read empty.csv", **SLOW)
        upload(form, "large.csv", large_file())
        expect(form).to_contain_text("large.csv: 3,000 rows, 2 columns", **SLOW)
        upload(form, "huge.csv", 2 * large_file())
        expect(form.get_by_role("alert")).to_contain_text("limit of 20 MB", **SLOW)
        upload(form, "preise.csv", semicolon_file())
        expect(form).to_contain_text("preise.csv: 60 rows, 4 columns", **SLOW)
        expect(form).not_to_contain_text("penguins", **SLOW)
        expect(form.locator("img")).to_have_count(0, **SLOW)

        form.get_by_label("target").select_option(label="<b>Ort</b>")
        form.get_by_role("button", name="Compare").click()
        expect(form.get_by_role("alert")).to_contain_text("“<b>Ort</b>” holds text", **SLOW)
        form.get_by_label("target").select_option(index=3)
        form.get_by_role("button", name="Compare").click()
        expect(form).to_contain_text("Results for “Preis $a^$” in preise.csv", **SLOW)
        expect(form).to_contain_text("clearly below the baseline")
        expect(form).to_contain_text("Used 59 of 60 rows")
        expect(form.get_by_alt_text("error bars for y")).to_be_visible(**SLOW)
        form.get_by_label("fit along").select_option(index=1)
        expect(form.get_by_alt_text("mean along Wärme °C")).to_be_visible(**SLOW)

        form.get_by_role("button", name="Save predictions").dblclick()
        expect(form).to_contain_text("Saved 60 rows", **SLOW)
        form.get_by_label("save as").fill("second")
        form.get_by_label("save as").press("Enter")
        expect(form).to_contain_text("Saved 60 rows to second.csv", **SLOW)
        lines = (tmp_path / "predictions.csv").read_text("utf-8-sig").splitlines()
        assert lines[1].startswith(semicolon_file().decode("cp1252").splitlines()[1] + ";")
        saved = pd.read_csv(tmp_path / "predictions.csv", sep=";", decimal=",")
        assert saved.status.value_counts().to_dict() == {"held out": 59, "no target": 1}
        assert list(saved["<b>Ort</b>"][:2]) == ["Köln", "'=1+1"]
        assert np.abs(saved.prediction - 5 * np.sin(saved["Wärme °C"] / 5)).mean() < 0.5

        upload(form, "preise.csv", semicolon_file())  # the same file again is read again
        expect(form).not_to_contain_text("Results for", **SLOW)

        notebook.command("docmanager:save")
        notebook.close()
        notebook = lab.Notebook(browser, url(f"lab/tree/{LESSON}"))
        cell = notebook.page.locator(".jp-Cell", has=notebook.page.locator(".lecturelib-form-note"))
        expect(cell.locator("img")).to_be_visible(**SLOW)
        expect(cell.locator(".jp-OutputArea-child").first).to_be_hidden()
        assert "model not found" not in cell.inner_text()
        notebook.close()
