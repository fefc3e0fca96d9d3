"""Checks that the window shows what a run from the start would give."""

import re

import numpy as np
from PySide6.QtWidgets import QAbstractScrollArea, QLabel, QLineEdit, QWidget

from explorer.engine.network import same_weights
from explorer.experiment.run_cache import RunCache
from explorer.gui.widgets.bound import Control
from explorer.work import finish


def assert_shows_a_fresh_run(app):
    fresh, shown = _fresh_run(app), app.snapshot
    assert shown.step == fresh.step == app.player.step
    assert same_weights(shown.model, fresh.model)
    assert np.array_equal(shown.picture.points, fresh.picture.points)
    assert np.isfinite(shown.picture.points).all()
    assert shown.curves_so_far().tobytes() == fresh.curves_so_far().tobytes()


def assert_shows_the_truth(app):
    """What is shown equals a fresh run of the shown settings, and no figure is NaN."""
    state = app.state
    if app.snapshot:
        assert_shows_a_fresh_run(app)
    else:
        assert _fresh_run(app) is None
    app.window.grab()
    for widget in app.window.findChildren(QWidget):
        if not widget.isVisible() or isinstance(widget, QAbstractScrollArea | QLineEdit):
            continue
        if isinstance(widget, Control) and isinstance(
            box := getattr(widget, "box", None), QLineEdit
        ):
            assert box.isModified() or box.text() == _written(state, widget.setting), widget.setting
        words = widget.text() if isinstance(widget, QLabel) else widget.accessibleName()
        # The monkey types "nan" itself, so look for it only where a figure would stand.
        assert not re.search(r"[=:≈(]\s*[-−+]?nan\b(?![”'\w])|nan%", words) or "nan" in str(
            (state.corpus.classes, state.scene.choices.sentence_text)
        ), words


def _fresh_run(app):
    return finish(RunCache().frame(app.state.experiment, app.player.point)).snapshot


def _written(state, setting):
    """A setting as its box must show it. On the summed loss, some are scaled by the texts."""
    value, problem = getattr(state.settings_now, setting), state.dataset and state.dataset.problem
    power = {"strength": 1, "stop_loss": 1, "learning_rate": -1}.get(setting)
    if power and problem and state.notation.summed:
        value = float(f"{value * len(problem.training) ** power:.6g}")
    return value if value == "all" else f"{value:.10g}"
