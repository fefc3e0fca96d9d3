"""Moving through a run, changing it on the way, and stopping it early."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.explain import seeking
from explorer.gui.theme.theme import theme
from explorer.work import finish
from tests.gui.driver import count_of, pixels
from tests.gui.truth import assert_shows_a_fresh_run

MOVES = st.one_of(
    st.tuples(st.just("seek"), st.integers(0, 900)),
    st.tuples(st.just("play"), st.sampled_from(["max", 300.0, 5000.0])),
    st.tuples(st.just("press"), st.sampled_from(["Left", "Right", "Home", "Shift+Right"])),
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["none", "l1", "l2"]), st.lists(MOVES, max_size=6), st.integers(1, 900))
def test_any_way_to_a_step_gives_the_same_bits(app, penalty, moves, goal):
    app.open_sample("languages")
    app.state.change(penalty=penalty)
    for kind, value in moves:
        if kind == "seek":
            app.player.seek(value)
        elif kind == "press":
            app.press(value, settle=False)
        else:
            with app.qtbot.waitSignal(app.player.frame_shown, timeout=60_000):
                app.player.set_speed(value)
                app.player.play()
            # At full speed, one frame may be enough for the whole run.
            shown = app.snapshot
            app.wait(lambda shown=shown: app.snapshot is not shown or not app.player.playing)
    app.seek(goal)
    assert app.snapshot.step == goal
    assert_shows_a_fresh_run(app)


def test_a_click_on_the_curve_and_the_jump_keys(app):
    plot = app.tab("Train").curves.plot
    app.click(plot, plot.coords.point(4, 0.3))
    assert float(app.player.point) == pytest.approx(4, abs=0.05)
    mistake = finish(seeking.next_mistake(app.snapshot))
    app.press("M")
    assert app.snapshot.step == mistake
    app.press("B")
    best = app.snapshot.measures.validation.loss
    app.press("End")
    assert best == app.snapshot.samples["validation_loss"].min()


def test_a_change_from_here_on_keeps_the_past_and_is_marked(app):
    app.press("Shift+Right")
    plot, before = app.tab("Train").curves.plot, app.snapshot
    assert count_of(theme().series[1], pixels(plot), 60) < 20
    app.click("More")
    app.click("Apply changes from here on")
    app.enter("learning_rate", "0.5")
    assert np.array_equal(app.snapshot.weights, before.weights)
    assert count_of(theme().series[1], pixels(plot), 60) > 20
    app.press("Right")
    assert app.snapshot.record.step.rate == 0.5
    assert_shows_a_fresh_run(app)
    app.press("Left", "Left")
    assert app.control("learning_rate").box.text() == "0.1"
    app.click("Clear 1 mid-run change")
    assert not app.snapshot.plan.interventions


def test_playing_stops_early_and_says_why(app):
    app.click("More")
    app.enter("stop_loss", "0.4")
    app.player.set_speed("max")
    app.press("Space")
    assert app.snapshot.step == app.snapshot.stop.step < app.snapshot.plan.last_step
    assert "fell below 0.4" in app.notice
