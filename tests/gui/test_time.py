import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from explorer.gui.closer.host import LOOKS
from explorer.gui.theme import theme
from explorer.insight import seeking
from explorer.work import finish
from tests.gui.driver import count_of, pixels
from tests.gui.test_train_controls import assert_shows_a_fresh_run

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
            with app.qtbot.waitSignals([app.player.frame_shown] * 2, timeout=60_000):
                app.player.set_speed(value)
                app.player.play()
    app.player.seek(goal)
    app.settle()
    assert app.snapshot.step == goal
    assert_shows_a_fresh_run(app)


def test_a_click_on_the_curve_and_the_jump_keys(app):
    plot = app.tab("Train").curves.plot
    app.click(plot, plot.lens.point(4, 0.3))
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
    app.click("Apply changes from here on")
    app.enter("learning_rate", "0.5")
    assert np.array_equal(app.snapshot.weights, before.weights)
    assert count_of(theme().series[1], pixels(plot), 60) > 20
    app.press("Right")
    assert app.snapshot.record.taken.rate == 0.5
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


def test_up_to_four_runs_are_pinned_and_compared(app):
    app.press("End")
    app.menu("View", "Look closer", "Compare runs")
    look = app.tab("Train").looks.pages.currentWidget()
    for penalty in ("L1", "None", "L2", "L1"):
        app.click("Pin this run")
        app.click(penalty)
    assert not look.pin.isEnabled()
    assert look.figures.rows[:2] == [
        ("", "A", "B", "C", "D", "Now"),
        ("Penalty", "L2", "L1", "none", "L2", "L1"),
    ]
    assert count_of(theme().series[3], pixels(look.plot), 30) > 100
    app.click(look.unpins[2])
    assert count_of(theme().series[3], pixels(look.plot), 30) == 0


def test_overfitting_is_marked_reversible_and_leaves_the_labels_alone(app):
    app.press("End")
    corpus, weights = app.state.corpus, app.snapshot.weights
    app.menu("View", "Look closer", "Overfit")
    app.enter("flip_share", "0.25")
    assert app.window.header.tampering.text.text() == "Spoiled: about 25% of labels flipped"
    app.enter("training_share", "0.5")
    app.click("Plant")
    assert "tuesday" in app.snapshot.problem.features
    app.tab("Texts")
    assert app.state.corpus is corpus
    assert not app.state.unsaved
    app.click("Undo")
    assert np.array_equal(app.snapshot.weights, weights)
    assert not app.window.header.tampering.chip.isVisible()


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_the_boundary_goes_where_it_is_dragged_and_sgd_goes_on(app, output):
    app.state.change(plane="centroids", train_on_axes=True, output=output)
    app.press("Shift+Right")
    card, accuracy = app.tab("Train").map, app.snapshot.measures.training.accuracy
    viewport, lens = card.plot.viewport(), card.plot.lens
    start, _, pivot = (QPoint(*map(int, at)) for at in card.drag.handles(lens).T)
    end = start + QPoint(60, 0)
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=end)
    app.settle()
    field = app.snapshot.picture.field
    for place in (end, pivot):
        scores = lens.values(place.toPointF()) @ field.slopes + field.offsets
        assert scores[1] - scores[0] == pytest.approx(0, abs=0.03)
    assert 0.5 < app.snapshot.measures.training.accuracy != accuracy
    dragged = app.snapshot.weights
    app.press("Right")
    assert np.array_equal(app.snapshot.record.before.matrix(), dragged)


def test_every_look_opens_in_two_clicks_fits_and_costs_nothing_once_closed(app, monkeypatch):
    app.press("Shift+Right")
    train = app.tab("Train")
    for action in filter(lambda action: action.text(), train.strip.closer.menu().actions()):
        action.trigger()
        app.settle()
        assert LOOKS[train.looks.pages.name].title == action.text()
        assert (
            train.looks.pages.currentWidget().minimumSizeHint().width() <= train.looks.pages.width()
        )
        app.press("Escape")
        assert train.strip.isVisible()
    kinds, submit = set(), app.state.worker.submit
    monkeypatch.setattr(app.state.worker, "submit", lambda *job: (kinds.add(job[0]), submit(*job)))
    app.press("Right", "Right")
    assert kinds == {"frame"}
