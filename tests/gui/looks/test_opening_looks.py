"""Opening and closing every look, and spoiling the training set."""

import numpy as np

from explorer.gui.looks.registry import LOOKS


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


def test_overfitting_is_marked_reversible_and_leaves_the_labels_alone(app):
    app.press("End")
    corpus, weights = app.state.corpus, app.snapshot.weights
    app.enter("flip_share", "0.25")
    assert app.window.header.corruption.text.text() == "Spoiled: about 25% of labels flipped"
    app.enter("training_share", "0.5")
    app.control("planted_word").box.click()
    app.settle()
    assert "tuesday" in app.snapshot.problem.features
    app.tab("Texts")
    assert app.state.corpus is corpus
    assert not app.state.unsaved
    app.click("Undo")
    assert np.array_equal(app.snapshot.weights, weights)
    assert not app.window.header.corruption.chip.isVisible()
