"""Nothing that a student placed or typed is lost without a word and a way back."""

import numpy as np
import pytest
from sweep import gesture, press

from lecturelib.live import button, just, live, log_slider, points, slider, text


def make(permanent=False):
    @live(
        data=points([2.0, 4.0], [2.0, 4.0], permanent=permanent),
        word=text("first"),
        slope=log_slider(0.1, 10, value=1),
        n=slider(1, 5),
        again=button("Again", resets=["data"]),
        presets={
            "empty": just(data=([], [])),
            "other": just(data=([1, 3, 5], [1, 1, 1])),
            "steep": {"slope": 9},
            "second": just(word="second"),
        },
    )
    def shown(ax, data, **_):
        ax.plot(data.x, data.y, "o")
        ax.set(xlim=(0, 10), ylim=(0, 10))

    return shown


def placed(shown):
    return shown.values["data"].xy.round(6).tolist()


@pytest.mark.parametrize("label", ["Reset", "empty", "Again"])
def test_replaced_points_are_reported_and_undo_brings_them_back(label):
    shown = make()
    assert not shown.can_undo
    for x in (6, 7, 8):
        gesture(shown, (x, 5))
    before = placed(shown), shown.values["again"], shown.frame
    press(shown, label)
    assert shown.notice == "3 points that you placed were replaced. Undo brings them back."
    assert [6, 5] not in placed(shown)
    press(shown, "Undo")
    assert (placed(shown), shown.values["again"], shown.frame) == before


def test_typed_text_is_kept_too_but_the_lessons_own_is_no_loss():
    shown = make()
    for label in ("second", "other", "Reset"):
        press(shown, label)
        assert shown.notice == ""
    for typed in ("m", "mi", "mine"):
        shown.controls["word"].value = typed
    shown.apply("steep")
    assert shown.notice == "“mine” was replaced. Undo brings it back."
    shown.controls["word"].value = "newer"
    for word in ("first", "mine", "first"):
        shown.handle({"kind": "undo"})
        assert shown.values["word"] == word


def test_undo_goes_back_through_any_gestures_and_presets():
    shown, rng, states = make(), np.random.default_rng(0), []
    for action in rng.choice(["add", "drag", "remove", "other", "Reset"], 25):
        before = placed(shown)
        if action in ("drag", "remove") and before:
            gesture(shown, before[0], *rng.uniform(1, 9, (3 * (action == "drag"), 2)))
            assert ("removed" in shown.notice) == (action == "remove")
        elif action in ("other", "Reset"):
            press(shown, action)
        else:
            gesture(shown, rng.uniform(1, 9, 2))
        states += [before] * (placed(shown) != before)
    for state in reversed(states):
        shown.undo()
        assert placed(shown) == state
    assert len(states) > 15 and not shown.can_undo


def test_a_permanent_point_cannot_be_taken_back():
    shown = make(permanent=True)
    gesture(shown, (6, 5))
    gesture(shown, (6, 5))
    gesture(shown, (2, 2), (9, 9))
    shown.undo()
    assert placed(shown) == [[2, 2], [4, 4], [6, 5], [6, 5], [2, 2]] and "remove" not in shown.hint


def test_a_drag_lets_go_when_a_preset_replaces_its_points():
    shown = make()
    gesture(shown, (2, 2), (3, 3), release=False)
    shown.apply("other")
    shown.handle({"kind": "move", "x": 0.5, "y": 0.5, "reach": 0.01})
    assert placed(shown) == [[1, 1], [3, 1], [5, 1]]


def test_a_clamped_or_refused_number_says_so():
    shown = make()
    shown.set(slope=51, n=2.2)
    assert shown.notice == "slope runs from 0.1 to 10, so 51 became 10."
    shown.handle({"kind": "typed", "label": "n", "value": "many"})
    assert shown.notice == "n needs a number, but it got 'many'." and shown.values["n"] == 2
    shown.set(slope=0.1)
    assert shown.notice == ""


@pytest.mark.parametrize("label", ["empty", "steep", "second"])
def test_preset_values_are_what_the_button_sets(label):
    shown = make()
    shown.set(slope=2, n=3, word="mine", data=([1], [1]))
    expected = shown.values | shown.preset_values(label)
    press(shown, label)
    np.testing.assert_equal(shown.values, expected)
    assert (expected["n"], len(expected["data"].x)) == (
        3 - 2 * (label == "steep"),
        label != "empty",
    )
    with pytest.raises(ValueError, match="no preset 'flat'"):
        shown.apply("flat")
