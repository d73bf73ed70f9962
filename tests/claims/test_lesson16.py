"""What the prose of lesson 16 says and no cell prints."""

import numpy as np
import pytest

from lecturelib import GaussianProcess, datasets
from lecturelib.kernels import SquaredExponential
from lecturelib.selection import rmse
from lecturelib.workbench import compare, comparison, methods


def test_a_random_split_ties_two_bandwidths_that_forecast_very_differently():
    air = datasets.load("mauna_loa_co2")[::8]
    year, co2, place = air.decimal_year.to_numpy(), air.co2_ppm.to_numpy(), np.arange(len(air))

    def error(order, bandwidth):
        held, train = np.split(order, [len(year) // 5])
        gp = GaussianProcess(SquaredExponential(bandwidth), 0.1, normalize_y=True)
        return rmse(gp.fit(year[train], co2[train]).predict(year[held]), co2[held])

    shuffled = np.random.default_rng(0).permutation(place)
    assert [error(shuffled, 0.3), error(shuffled, 50)] == pytest.approx([2, 2], abs=0.2)
    assert error(place[::-1], 0.3) > 10 * error(place[::-1], 50)


def test_the_band_for_f_holds_a_quarter_and_one_sd_of_y_two_thirds(monkeypatch):
    monkeypatch.setattr(comparison, "METHODS", {"linear (ridge)": methods.linear})
    inputs = ["flipper_length_mm", "species", "sex"]
    saved = compare(datasets.load("penguins"), "body_mass_g", inputs).predictions()
    miss = np.abs(saved.body_mass_g - saved.prediction)
    assert np.mean(miss <= 2 * saved.sd_f) == pytest.approx(0.25, abs=0.04)
    assert np.mean(miss <= saved.sd_y) == pytest.approx(2 / 3, abs=0.04)
