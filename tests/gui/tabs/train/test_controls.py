from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from tests.gui.driver import drag, pixels
from tests.gui.truth import assert_shows_a_fresh_run


@pytest.fixture
def trained(app):
    app.press("Shift+Right", "Shift+Right")
    return app


def test_every_toggle_redoes_the_run_to_the_same_point(trained):
    app = trained
    plot = app.tab("Train").map.plot
    for name in ("Softmax", "Hinge", "L1", "None", "Sigmoid", "Cross-entropy", "L2"):
        weights, picture = app.snapshot.weights, pixels(plot)
        app.click(name)
        assert app.button(name).isChecked()
        assert app.snapshot.plan.epochs_at(app.snapshot.step) == 2
        assert not np.array_equal(weights, app.snapshot.weights)
        assert not np.array_equal(picture, pixels(plot))
        assert_shows_a_fresh_run(app)


def test_the_folded_controls_each_change_their_setting(trained):
    app = trained
    for setting, typed, value in (
        ("seed", "3", 3),
        ("split_seed", "4", 4),
        ("validation_share", "30%", 0.3),
        ("test_share", "0,1", 0.1),
        ("strength", "1e-3", 0.001),
        ("batch_size", "all", "all"),
    ):
        weights = app.snapshot.weights
        app.enter(setting, typed)
        assert getattr(app.state.settings, setting) == value
        assert not np.array_equal(weights, app.snapshot.weights)
    app.pick(app.control("schedule").list, "η / (1 + finished epochs)")
    app.click(app.control("shuffle").box)
    app.enter("epochs", "1,000")
    settings = app.state.settings
    assert (settings.schedule, settings.shuffle, settings.epochs) == ("inverse", False, 1000)
    assert_shows_a_fresh_run(app)


@pytest.mark.parametrize(
    "setting", ["strength", "learning_rate", "batch_size", "epochs", "validation_share"]
)
def test_both_ends_of_every_slider_give_finite_numbers(trained, setting):
    app = trained
    slider = app.control(setting).slider
    slider.setFocus()
    for key, stop in (("End", slider.stops[-1]), ("Home", slider.stops[0])):
        app.press(key)
        assert getattr(app.state.settings, setting) == stop
        assert np.isfinite(app.snapshot.measures.objective)
        assert np.isfinite(app.snapshot.picture.points).all()
        assert "nan" not in app.window.pages.currentWidget().strip.chain.accessibleName()


def test_the_picture_ends_where_a_dragged_slider_does_and_leaves_one_ghost(trained, monkeypatch):
    app, before = trained, trained.snapshot.samples
    # However slowly it runs, the drag is one gesture.
    monkeypatch.setattr("explorer.gui.state.player._GESTURE_SECONDS", 1e9)
    app.player._changed_at = -1e10
    slider = app.control("learning_rate").slider
    drag(slider, *(QPoint(x, 10) for x in range(20, 150, 10)))
    app.settle()
    assert app.snapshot.settings.learning_rate == slider.stops[slider.value()] > 0.1
    assert app.player.ghost is before
    assert_shows_a_fresh_run(app)


def test_the_point_outlasts_a_trip_to_the_largest_batch(app):
    app.press(*["Right"] * 5)
    app.enter("batch_size", "all")
    assert app.snapshot.step == 1
    app.enter("batch_size", "1")
    assert app.snapshot.step == 5


@pytest.mark.parametrize("typed", ["-1", "fast", "nan", "1e99"])
def test_a_value_that_cannot_be_is_explained_and_springs_back(app, typed):
    app.enter("learning_rate", typed)
    assert "learning rate cannot be" in app.notice
    assert app.control("learning_rate").box.text() == "0.1"


def test_controls_that_cannot_apply_say_why(app):
    app.click("None")
    assert not app.control("strength").isEnabled()
    assert "L1 or L2 penalty first" in app.control("strength").toolTip()
    app.open_texts(["a b", "b c", "c d"], [("x", "y"), ("y",), ()])
    assert not app.control("output").isEnabled()
    assert "several labels" in app.control("output").toolTip()


def test_transport_buttons_and_keys(app):
    texts = len(app.snapshot.problem.training)
    for name, key, start, step in (
        ("Take one step", "Right", 7, 8),
        ("Go back one step", "Left", 7, 6),
        ("Epoch", "Shift+Right", 7, texts),
        ("Go to the end of the run", "End", 7, 10 * texts),
        ("Rewind", "Home", 7, 0),
    ):
        for act, what in ((app.click, name), (app.press, key)):
            app.seek(start)
            act(what)
            assert app.snapshot.step == step
    transport = app.tab("Train").transport
    app.click(transport.timeline)
    assert app.snapshot.step == pytest.approx(5 * texts, rel=0.02)
    assert f"step {app.snapshot.step:,} of" in transport.position.text


def test_the_weights_are_the_same_at_any_speed(app):
    app.open_sample("tiny")
    transport, ends = app.tab("Train").transport, []
    for speed in ("max", "70", "2000"):
        app.enter(transport.speed_box, speed)
        app.press("Home")
        app.press("Space")
        assert app.snapshot.step == 80
        ends.append((app.snapshot.weights.tobytes(), app.snapshot.samples.tobytes()))
    assert ends[0] == ends[1] == ends[2]
    assert_shows_a_fresh_run(app)


def test_pausing_stays_on_the_picture_and_leaves_the_worker_idle(app):
    transport = app.tab("Train").transport
    app.click(transport.speed)
    assert app.player.speed not in ("auto", "max")
    app.click("Play", settle=False)
    app.wait(lambda: app.snapshot.step > 3)
    app.click("Pause", settle=False)
    step = app.snapshot.step
    app.settle()
    assert app.snapshot.step == app.player.step == step
    assert app.state.worker.idle


def test_playing_at_the_end_keeps_training(app):
    app.open_sample("tiny")
    app.player.set_speed("max")
    app.press("End")
    app.press("Space", settle=False)
    app.wait(lambda: app.player.point > 45)
    app.press("Space")
    assert app.state.settings.epochs >= app.player.point > Fraction(45)
    assert_shows_a_fresh_run(app)


def test_a_long_catch_up_shows_progress_and_can_be_cancelled(app):
    app.state.change(epochs=10_000)
    app.press("End", settle=False)
    app.wait(app.window.header.activity.isVisible)
    app.wait(lambda: app.player.catching_up)
    app.click("Cancel")
    assert 0 < app.snapshot.step == app.player.step < app.snapshot.plan.last_step
    assert not app.window.header.activity.isVisible()
