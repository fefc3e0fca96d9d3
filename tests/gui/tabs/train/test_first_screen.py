"""What keeps the Train tab calm: few curves, short figures, and notices out of the way."""

import re

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QToolTip

from explorer.gui.looks.step.page import StepTable
from explorer.gui.widgets.formula import Formula
from explorer.wording import figure
from tests.gui.driver import pixels
from tests.making import as_number


def tip_at(widget, place):
    QToolTip.showText(QPoint(), "none")
    QApplication.sendEvent(
        widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place))
    )
    text = re.sub("<.*?>", "", QToolTip.text())
    for window in QApplication.topLevelWidgets():
        if window.inherits("QTipLabel"):
            window.close()
    return text


def test_dots_and_the_penalty_wait_to_be_asked_for(app):
    app.click("L1")
    app.press("End")
    card = app.tab("Train").curves
    assert [one.name for one in card.plot.series] == ["training", "validation"]
    for action in card.extras.values():
        action.trigger()
    batch, penalty = card.figure.others.entries
    assert batch.text.startswith("batch")
    assert as_number(penalty.tip.split()[1]) == pytest.approx(app.snapshot.measures.penalty)


def test_a_hidden_penalty_does_not_set_the_height(app):
    app.state.change(strength=0.1)
    app.click("Table")
    app.type_in(app.tab("Train").weights.table, "30", row=2)
    card = app.tab("Train").curves
    assert card.plot.coords.bounds.top < 10
    card.extras["penalty"].trigger()
    assert card.plot.coords.bounds.top > 90


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.05, "0.050"), (-1.2934, "−1.293"), (9.9996, "10.00"), (220.14, "220.1"), (12345, "1.2e4")],
)
def test_a_figure_has_four_digits_at_most(value, text):
    assert figure(value) == text


@pytest.mark.parametrize(
    ("strength", "kept"),
    [(0.002, "0.9996·w"), (1e-4, "(1 − 2e−5)·w"), (0.00123, "(1 − 0.000246)·w"), (0, "w")],
)
def test_a_decay_is_never_rounded_away(app, strength, kept):
    app.state.change(strength=strength)
    app.press("Right")
    assert app.tab("Train").strip.chain.links[-1][1] == f"w ← {kept} + 0.05·x"


def test_hover_gives_the_full_value_unless_a_quiz_hides_it(app):
    app.seek(500)
    tab, snapshot = app.tab("Train"), app.snapshot
    chain, bars = tab.strip.chain, tab.weights.bars
    pixels(bars)
    loss = chain.boxes()[3].center().toPoint()
    for widget, place, value in (
        (chain, loss, snapshot.line.loss),
        (bars, bars.bars[0][0].center().toPoint(), snapshot.weights.min()),
        (tab.weights.bias, QPoint(5, 5), snapshot.bias[0]),
    ):
        assert as_number(tip_at(widget, place).split()[-1]) == pytest.approx(value, rel=1e-11)
    app.state.scene.set(quiz=True)
    assert tip_at(chain, loss) == "none"


@pytest.mark.parametrize("size", [(1366, 700), (1024, 640), (1920, 1040)])
def test_a_notice_covers_no_number_or_control_and_moves_nothing(app, size):
    def box(widget):
        return QRect(widget.mapTo(app.window, QPoint()), widget.size())

    app.window.resize(*size)
    app.wait(lambda: app.window.appearance.style.compact == (size[0] < 1200))
    app.press("Right")
    tab = app.tab("Train")
    panels = tab.strip, tab.controls, tab.transport, tab.map
    before = [*map(box, panels)]
    app.state.complain("This is a long account of what went wrong, and of its cure. " * 3)
    app.settle()
    assert [*map(box, panels)] == before
    for look in (None, "step"):
        app.state.scene.set(look=look)
        app.settle()
        app.settle()
        kinds = QAbstractButton, StepTable, Formula
        kept = [*panels[:3], *(own for kind in kinds for own in tab.findChildren(kind))]
        assert app.notice
        assert not [own for own in kept if own.isVisible() and box(own) & box(app.window.banner)]
