"""The tables of a figure's numbers say what was drawn."""

import numpy as np
from bs4 import BeautifulSoup

from lecturelib import plots
from lecturelib.live import live, slider


def tables(html):
    return {
        table.caption.text: [[cell.text for cell in row] for row in table("tr")]
        for table in BeautifulSoup(html, "html.parser")("table")
    }


def test_curves_bands_points_and_straight_lines():
    @live(slope=slider(1, 5, value=2))
    def shown(ax, slope):
        x = np.linspace(-5, 15, 201)
        plots.band(ax, x, slope * x, np.full(201, 0.25))
        ax.plot([0, 4], [3, -1], label=plots.as_text("<b>$1"))
        plots.data(ax, [1.234, 7], [5, -1e-9])
        ax.scatter(np.arange(100), np.zeros(100), label="many")
        plots.query(ax, 2.5)
        ax.axhline(4, label="level")
        ax.set(xlim=(0, 10), ylim=(-2, 18), xlabel="t", ylabel="v")

    found = tables(shown.numbers())
    header, *rows, lowest, highest = found["v against t"]
    assert header == ["t", "mean", "<b>$1", "f ± 2 sd, lower edge", "f ± 2 sd, upper edge"]
    for t, row in enumerate(rows):
        short = f"{3 - t:.2f}" if t <= 4 else "none"
        assert row == [
            f"{t:.2f}",
            f"{2 * t:.2f}",
            short,
            f"{2 * t - 0.5:.2f}",
            f"{2 * t + 0.5:.2f}",
        ]
    assert (len(rows), lowest[2], highest[1]) == (11, "-1.00 at 4.00", "20.00 at 10.00")
    assert found["data"][1:] == [["1.23", "5.00"], ["7.00", "0.00"]]
    assert (found["query"][1], found["level"][1]) == (["2.50", "any"], ["any", "4.00"])
    assert len(found["many (25 of 100 points)"]) == 26
    assert tables(shown.numbers({"slope": 5}))["v against t"][2][1] == "5.00"
    assert tables(shown.numbers()) == found


def test_log_axes_named_bars_contours_and_a_failure():
    @live(count=slider(0, 1, value=1), panels=3)
    def shown(ax, count):
        x = np.geomspace(1e-5, 1e5, 101)
        ax[0].loglog(x, 1 / x, label=f"{1 // count} / x")
        ax[0].set_xlim(1e-5, 1e5)
        ax[1].barh([0, 1], [3, -2], label="score")
        ax[1].set_yticks([0, 1], ["good", "bad"])
        u, v = np.meshgrid(*[np.linspace(-2, 2, 99)] * 2)
        plots.contour(ax[2], u, v, np.hypot(u, v), [1], label="circle")

    found = tables(shown.numbers())
    curve = np.array(found["Panel 1: y against x"][1:-2], float)
    np.testing.assert_allclose(curve, 10.0 ** np.outer(np.arange(-5, 6), [1, -1]))
    assert found["Panel 2: score"][1:] == [["3.00", "good"], ["-2.00", "bad"]]
    (circle,) = (rows[1:] for title, rows in found.items() if "circle" in title)
    np.testing.assert_allclose(np.hypot(*np.array(circle, float).T), 1, atol=0.002)
    shown.controls["count"].value = 0
    assert shown.error and shown.numbers() == ""


def test_bars_that_were_placed_by_name_keep_their_names():
    @live(height=slider(1, 5, value=3))
    def shown(ax, height):
        ax.barh(["age", "water"], [height, 2], label="bandwidth")

    assert tables(shown.numbers())["bandwidth"][1:] == [["3.000", "age"], ["2.000", "water"]]


def test_a_matrix_and_an_unlabelled_line():
    @live(n=slider(1, 2), panels=3)
    def shown(ax, n):
        plots.gram(ax[0], np.array([[1, 2], [3, 4.0]]), x=[10, 20])
        ax[1].plot([0, 1], [0, 1], "r--", label="red")
        ax[2].plot([0, 1], [5, 5], "b-", [0, 1], [7, 7], "r--")

    found = tables(shown.numbers())
    assert found["Panel 1: matrix, x across"] == [
        ["y", "10.00", "20.00"],
        ["10.00", "1", "2"],
        ["20.00", "3", "4"],
    ]
    assert found["Panel 3: y against x"][:2] == [["x", "y", "red"], ["0.000", "5.000", "7.000"]]
