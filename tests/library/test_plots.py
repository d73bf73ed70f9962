import inspect

import numpy as np
import pytest
import sweep
from lessons import ROOT
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from lecturelib import SupportVectorClassifier, kernels, plots
from lecturelib.live.canvas import Canvas


def test_the_boundary_margins_and_regions_are_where_the_model_puts_them():
    model = SupportVectorClassifier(kernels.Linear(), 1e-3).fit([[-1, 0], [1, 0]], ["a", "b"])
    canvas = Canvas(1, (400, 300), None)
    canvas.draw(lambda ax: plots.boundary(ax, model, (-2, 2), (-2, 2)))
    picture = canvas.render()
    for line, level in zip(canvas.axes[0].lines, (0, 1), strict=True):
        x = line.get_xdata()
        assert np.isfinite(x).sum() > 50
        assert_allclose(np.abs(x[np.isfinite(x)]), level, atol=1e-6)
    for x, colour in [(-1.5, (0xFC, 0xF0, 0xD9)), (1.5, (0xDC, 0xEB, 0xF4))]:
        column, row = canvas.panels()[0].to_pixels.transform((x, 0))
        assert picture.getpixel((int(column), 300 - int(row)))[:3] == colour


def test_a_boundary_that_is_out_of_view_still_draws():
    model = SupportVectorClassifier(kernels.Linear()).fit([[-1, 0], [1, 0]], ["a", "b"])
    canvas = Canvas(1, (400, 300), None)
    canvas.draw(lambda ax: plots.boundary(ax, model, (5, 6), (5, 6)))
    assert canvas.jpeg() and not any(
        np.isfinite(line.get_xdata()).any() for line in canvas.axes[0].lines
    )


def test_a_contour_follows_its_levels_and_does_not_join_them():
    u, v = np.meshgrid(np.linspace(-3, 3, 90), np.linspace(-2.5, 2.5, 80))
    canvas = Canvas(1, (400, 300), None)
    canvas.draw(lambda ax: plots.contour(ax, u, v, u**2 + v**2, [1, 4, 100]))
    radius = np.hypot(*canvas.axes[0].lines[0].get_data())
    assert_allclose(np.unique(radius[np.isfinite(radius)].round(2)), [1, 2])
    assert np.nanmax(np.abs(np.diff(radius))) < 0.01


def test_a_boundary_is_true_to_about_a_pixel_where_f_falls_steeply():
    X = np.array([[-1.0, -0.8], [1.0, 0.8]])
    model = SupportVectorClassifier(kernels.SquaredExponential(0.2), 1e-3).fit(X, ["a", "b"])
    canvas = Canvas(1, (760, 320), None)
    canvas.draw(lambda ax: plots.boundary(ax, model, (-3, 3), (-2.4, 2.4)))
    xy = canvas.axes[0].lines[0].get_xydata()
    off_the_bisector = np.abs(xy @ X[1]) / np.linalg.norm(X[1])
    assert np.isfinite(xy).sum() > 100 and np.nanmax(off_the_bisector) < 1.5 * 6 / 760


def test_the_reference_lists_every_public_name_with_its_real_signature():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for name, value in vars(plots).items():
        if name.isupper():
            assert f"`plots.{name}`" in text
        elif getattr(value, "__module__", None) == plots.__name__ and name[0] != "_":
            parameters = inspect.signature(value).parameters.values()
            bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
            assert f"`plots.{name}{bare}`" in text


@pytest.fixture
def ax():
    return Figure().subplots()


def legend(ax):
    return ax.get_legend_handles_labels()[1]


def test_a_band_is_as_wide_as_its_label_says(ax):
    plots.band(ax, [0, 1], np.array([1, 5]), np.array([0.5, 2]), of="y")
    corners = set(map(tuple, ax.collections[0].get_paths()[0].vertices))
    assert corners == {(0, 0), (0, 2), (1, 1), (1, 9)}
    assert list(ax.lines[0].get_ydata()) == [1, 5] and legend(ax) == ["mean", "y ± 2 sd"]


def test_a_gram_matrix_is_white_at_zero_and_has_its_first_row_on_top(ax):
    plots.gram(ax, np.array([[2, 0], [-1, 2]]), x=[10, 20])
    image = ax.images[0]
    assert image.get_clim() == (-2, 2) and tuple(image.get_extent()) == (5, 25, 25, 5)
    assert_allclose(image.to_rgba(0), 1, atol=0.01)


def test_each_class_has_its_own_points_marker_and_literal_name(ax):
    plots.classes(ax, np.array([[0, 1], [2, 3], [4, 5]]), ["b", "$a$", "b"])
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[2, 3]], [[0, 1], [4, 5]]]
    assert [line.get_marker() for line in ax.lines] == ["^", "o"]
    assert legend(ax) == [r"\$a\$", "b"]


def test_stems_keep_their_signs_and_a_query_is_upright(ax):
    plots.query(ax, 3)
    plots.stems(ax, [1, 2], [-4, 5])
    assert list(ax.lines[0].get_xdata()) == [3, 3]
    assert_allclose(ax.collections[0].get_segments(), [[[1, 0], [1, -4]], [[2, 0], [2, 5]]])


def test_each_column_is_one_curve_and_the_legend_names_them_once(ax):
    columns = np.array([[1, 2], [3, 4]])
    plots.samples(ax, [0, 1], columns)
    plots.curves(ax, [0, 1], columns)
    first, second, joined = (line.get_ydata() for line in ax.lines)
    assert_allclose([first, second], columns.T)
    assert_allclose(joined, [1, 3, np.nan, 2, 4, np.nan])
    assert legend(ax) == ["samples"]


def test_a_label_starts_or_ends_at_its_point(ax):
    for side in ("left", "right"):
        plots.beside(ax, 0.5, 0.5, "word", side)
    starts, ends = (patch.get_window_extent() for patch in ax.patches)
    assert ends.x1 < ax.transData.transform((0.5, 0.5))[0] < starts.x0


def test_a_relief_is_darker_where_it_is_higher(ax):
    u, v = np.meshgrid([0.0, 2.0], [0.0, 1.0])
    bands = plots.relief(u, v, u, [0, 1, 2])(ax)
    assert [path.vertices[:, 0].max() for path in bands.get_paths()] == [1, 2]
    assert bands.get_facecolor()[0, 0] > bands.get_facecolor()[1, 0]


def test_every_colour_has_a_contrast_of_three_with_white():
    assert sweep.contrast("#E69F00") == pytest.approx(2.25, abs=0.005)
    cycle = plots.STYLE["axes.prop_cycle"].by_key()["color"]
    assert min(map(sweep.contrast, [plots.DATA, *cycle, *plots.SAMPLES])) >= 3
