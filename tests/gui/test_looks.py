"""Opening and closing every look, and the looks that compare and spoil runs."""

import numpy as np

from explorer.gui.looks.host import LOOKS
from explorer.gui.theme.theme import theme
from tests.gui.driver import count_of, pixels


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
    kinds = app.watch_jobs(monkeypatch)
    app.press("Right", "Right")
    assert kinds == {"frame"}


def test_up_to_four_runs_are_pinned_and_compared(app):
    app.press("End")
    look = app.look("Compare runs")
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
    app.look("Overfit")
    app.enter("flip_share", "0.25")
    assert app.window.header.corruption.text.text() == "Spoiled: about 25% of labels flipped"
    app.enter("training_share", "0.5")
    app.click("Plant")
    assert "tuesday" in app.snapshot.problem.features
    app.tab("Texts")
    assert app.state.corpus is corpus
    assert not app.state.unsaved
    app.click("Undo")
    assert np.array_equal(app.snapshot.weights, weights)
    assert not app.window.header.corruption.chip.isVisible()
