import numpy as np
from sweep import gesture, press


def test_a_short_bandwidth_returns_to_the_prior_between_the_points(lesson):
    assert lesson.draw("first_gp", "small ℓ").caption.endswith("There the band is 0.00 ± 2.00.")
    assert lesson.draw("first_gp", "large ℓ").std.max() < 0.3


def test_three_added_points_come_back_after_reset_or_empty(lesson):
    figure = lesson.first_gp
    for x in (-4, 2, 4):
        gesture(figure, (x, 2.5))
    placed = figure.values["data"].xy
    for label in ("Reset", "empty"):
        press(figure, label)
        assert figure.notice.startswith("3 points that you placed were replaced")
        press(figure, "Undo")
        np.testing.assert_array_equal(figure.values["data"].xy, placed)
    figure.reset()


def test_it_says_how_to_get_back_from_a_double_click(lesson):
    assert "double click on text" in lesson.prose and "Press Shift+Enter to get" in lesson.prose
