"""The losses as curves over the margin or over p, with the training texts on the one in use."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.gui.marks import without_label
from explorer.gui.phrasing import from_log, number
from explorer.gui.plots.plot import Lens, Plot, round_top
from explorer.gui.plots.points import Points, mark_codes, nearest
from explorer.gui.plots.strokes import draw_callout, draw_line, draw_rings
from explorer.gui.theme import theme, translucent
from explorer.gui.train.verdicts import describe_text
from explorer.gui.widgets.painted import RIGHT, write
from explorer.insight.margins import MARGIN_LOSSES, Margins, curves_beside
from explorer.maps.picture import Bounds

_BINS = 60


def curve_pen(name: str, in_use: str) -> QPen:
    t = theme()
    if name not in MARGIN_LOSSES:
        return t.pen(t.muted, 1.5, dashed=True)
    colour = t.series[list(MARGIN_LOSSES).index(name) % len(t.series)]
    return t.pen(colour, 3 if name == in_use else 1.5)


class MarginPlot(Plot):
    def __init__(self) -> None:
        super().__init__("The loss functions")
        self.found: Margins | None = None
        self.over_p = False
        """Whether across is the probability of the true label, not the margin."""
        self.selected_row: int | None = None
        self.called_out: int | None = None
        self._points = Points(())

    def show_margins(self, found: Margins, over_p: bool) -> None:
        self.found, self.over_p = found, over_p
        if (styles := (*found.snapshot.dataset.styles, without_label())) != self._points.classes:
            self._points = Points(styles)
        if over_p:
            self.name_axes("p, the probability given to the true label", "loss = −ln p")
            left, right, top = 0.0, 1.0, max(4, round_top(found.losses))
        else:
            self.name_axes("margin m", "loss")
            least = np.array([2.0])
            left, right = round_top(-found.margins, least), round_top(found.margins, least + 1)
            top = max(1 + left, round_top(found.losses))
        room = 0.03 * (left + right)
        self.show_bounds(Bounds(-left - room, right + room, -0.26 * top, 1.05 * top))
        step = np.ceil(round_top(np.array([top / 7])))
        ticks = [(value, f"{value:.3g}") for value in np.arange(0, 1.05 * top, step).tolist()]
        self.plotItem.getAxis("left").setTicks([ticks])
        self.redraw()

    def row_at(self, pixel: QPointF) -> int | None:
        if (found := self.found) is None:
            return None
        text = nearest(self.lens.pixels(self._across(found), found.losses), pixel)
        return None if text is None else int(found.snapshot.problem.training.rows[text])

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if (found := self.found) is None:
            return
        snapshot, training = found.snapshot, found.snapshot.problem.training
        self._draw_sides(painter, lens, found)
        self._draw_histogram(painter, lens, found)
        self._draw_curves(painter, lens, found.loss)

        classes = training.truth
        if found.column is not None:
            own = training.targets[:, found.column] > 0
            classes = np.where(own, found.column, len(snapshot.problem.classes))
        pixels = lens.pixels(self._across(found), found.losses)
        codes = mark_codes(classes, np.zeros(len(classes), bool), found.wrong & (found.margins < 0))
        self._points.draw(painter, lens.box, pixels, codes)
        for text in np.flatnonzero(training.rows == self._row_to_read())[:1].tolist():
            self._call_out(painter, lens, found, text, pixels[:, text])

    def _across(self, found: Margins) -> Floats:
        return found.probabilities if self.over_p else found.margins

    def _draw_curves(self, painter: QPainter, lens: Lens, in_use: str) -> None:
        left, right, _, top = lens.bounds
        if self.over_p:
            losses = top * np.linspace(0, 1, 300) ** 2
            draw_line(painter, lens.pixels(np.exp(-losses), losses), curve_pen(in_use, in_use))
            return
        step = lens.pixels(np.array([left, 0, 0, right]), np.array([1, 1, 0, 0]))
        draw_line(painter, step, curve_pen("0/1", in_use))
        margins = np.union1d(np.linspace(left, right, 300), [0, 1])
        for name, loss in curves_beside(in_use).items():
            draw_line(painter, lens.pixels(margins, loss.curve(margins)), curve_pen(name, in_use))

    def _row_to_read(self) -> int:
        hovered = self.row_at(self.pointer) if self.pointer else None
        self.called_out = self.selected_row if hovered is None else hovered
        return -1 if self.called_out is None else self.called_out

    def _draw_sides(self, painter: QPainter, lens: Lens, found: Margins) -> None:
        t, box, origin = theme(), lens.box, lens.point(0.5 * self.over_p, 0)
        if self.over_p and not found.on_curve:
            return  # Among three classes, a p below ½ can still win.
        painter.fillRect(QRectF(box.topLeft(), origin), translucent(t.danger, 0.05))
        half = QRectF(box.left(), box.top(), origin.x() - box.left() - t.px(6), t.px(20))
        write(painter, half, "wrong", t.danger, t.font("small"), RIGHT)
        half.moveLeft(origin.x() + t.px(6))
        write(painter, half, "right", t.muted, t.font("small"))

    def _draw_histogram(self, painter: QPainter, lens: Lens, found: Margins) -> None:
        """Below the curves, since the marks hide each other."""
        t, box, origin, across = theme(), lens.box, lens.point(0, 0), self._across(found)
        span, width = lens.bounds[:2], box.width() / _BINS
        every = np.histogram(across, _BINS, span)[0]
        active = every if self.over_p else np.histogram(across[~found.idle], _BINS, span)[0]
        unit = (box.bottom() - origin.y() - t.px(28)) / max(1, every.max())
        for counts, colour in ((every, t.faint), (active, t.ink)):
            for place in np.flatnonzero(counts).tolist():
                height = max(1.5, unit * counts[place])
                bar = QRectF(box.left() + place * width, box.bottom() - height, width - 1, height)
                painter.fillRect(bar, colour)
        title = QRectF(box.left() + t.px(6), origin.y() + t.px(9), box.width(), t.px(16))
        caption = "Texts at each margin: bold bars still pull on the weights"
        write(
            painter, title, "Texts at each p" if self.over_p else caption, t.muted, t.font("small")
        )

    def _call_out(
        self, painter: QPainter, lens: Lens, found: Margins, text: int, pixel: Floats
    ) -> None:
        t = theme()
        draw_rings(painter, pixel, t.px(10), t.pen(t.ink, 2))
        figures = (
            f"Margin {number(found.margins[text])} · loss {number(found.losses[text])} · "
            f"size of slope {number(found.slopes[text])}"
        )
        if self.over_p:
            p = from_log(-found.losses[text], 3)
            figures = f"p = {p} · loss −ln p = {number(found.losses[text])}"
        lines = describe_text(found.snapshot, int(found.places[text]))[:2]
        # No loss reaches this corner.
        draw_callout(
            painter,
            lens.box,
            lens.box.topRight() + QPointF(0, t.px(10)),
            [*lines, (figures, t.accent)],
        )
