"""One weight over the epochs."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Signal
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.gui.marks import sign_colours
from explorer.gui.phrasing import term
from explorer.gui.plots.plot import Lens, Plot, round_top
from explorer.gui.plots.strokes import draw_callout, draw_dot, draw_line, thinned
from explorer.gui.theme import blend, theme
from explorer.insight.word_history import WordHistory
from explorer.maps.picture import Bounds


class WeightPlot(Plot):
    step_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__("A weight over time")
        self.history: WordHistory | None = None
        self._curve: Floats = np.zeros((3, 0))
        self._now = 0
        self.name_axes("epoch (click to go there)", "weight")
        self.clicked.connect(self._clicked)

    def show_history(self, history: WordHistory) -> None:
        snapshot, self.history = history.snapshot, history
        steps, step = history.curve[0], snapshot.step
        now = np.array([[step], [float(snapshot.plan.epochs_at(step))], [history.weight]])
        before = history.curve[:, steps < step]
        ahead = history.curve[:, (steps > step) & (steps <= snapshot.last_step)]
        self._curve, self._now = np.hstack([before, now, ahead]), before.shape[1]
        weights, epochs = self._curve[2], snapshot.plan.settings.epochs
        top = round_top(weights) if weights.max() > 0 else 0.0
        bottom = -round_top(-weights) if weights.min() < 0 else 0.0
        if top == bottom:
            top, bottom = 1.0, -1.0
        spare = 0.06 * (top - bottom)
        self.show_bounds(Bounds(-0.025 * epochs, 1.03 * epochs, bottom - spare, top + spare))
        self.setAccessibleDescription(
            f"The weight goes from {term(weights[0])} to {term(history.weight)} by step {step:,}."
        )
        self.show_message("")
        self.redraw()

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if (history := self.history) is None:
            return
        t, snapshot, box = theme(), history.snapshot, lens.box
        zero = lens.point(0, 0).y()
        painter.setPen(t.pen(t.line))
        painter.drawLine(QLineF(box.left(), zero, box.right(), zero))
        painter.setPen(t.pen(t.faint, dashed=True))
        for change in snapshot.plan.interventions:
            across = lens.point(float(snapshot.plan.epochs_at(change.step)), 0).x()
            painter.drawLine(QLineF(across, box.top(), across, box.bottom()))

        pixels = lens.pixels(*self._curve[1:])
        draw_line(painter, thinned(pixels[:, self._now :]), t.pen(blend(t.card, t.ink, 0.18), 2))
        draw_line(painter, thinned(pixels[:, : self._now + 1]), t.pen(t.ink, 2))
        colours = sign_colours(snapshot, history.subject.column)
        colour = colours[history.weight > 0] if history.weight else t.ink
        draw_dot(painter, QPointF(*pixels[:, self._now]), 5.5, colour)
        if self.pointer and self.pointer.x() <= pixels[0, -1] + t.px(8):
            nearest = int(np.abs(pixels[0] - self.pointer.x()).argmin())
            step, _, weight = self._curve[:, nearest].tolist()
            place = QPointF(*pixels[:, nearest])
            draw_dot(painter, place, 4, t.ink)
            lines = [(f"step {step:,.0f}", t.muted), (f"weight {term(weight)}", t.ink)]
            draw_callout(painter, box, place, lines)

    def _clicked(self, pixel: QPointF) -> None:
        if self.history and self.lens.box.contains(pixel):
            self.step_clicked.emit(self.history.snapshot.step_near(self.lens.values(pixel)[0]))
