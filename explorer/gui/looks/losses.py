"""The losses as curves over the margin or over p, with the training texts on the one in use."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.charts import round_top
from explorer.engine.losses import LOSS_TYPES, by_column
from explorer.engine.settings import LossName
from explorer.explain.class_styles import WITHOUT_LABEL
from explorer.explain.margins import Margins, curves_beside, margins_of
from explorer.explain.notation import Notation
from explorer.gui.looks.source import LookSource
from explorer.gui.phrasing import as_tooltip
from explorer.gui.plots.map.callouts import describe_text
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.points import MarkPainter, mark_codes, nearest
from explorer.gui.plots.strokes import MOST_NAMED, draw_callout, draw_line, draw_names, draw_rings
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import RIGHT, Readout, write
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View
from explorer.maps.picture import Bounds
from explorer.wording import from_log, number, one_line
from explorer.work import in_one_go

_BINS = 60


def curve_pen(name: str, in_use: str) -> QPen:
    t = theme()
    if name not in LOSS_TYPES:
        return t.pen(t.muted, 1.5, dashed=True)
    at = list(LOSS_TYPES).index(name)  # The first two are drawn beside every other.
    colour = t.series[at if at < len(t.series) else 2]
    return t.pen(colour, 3 if name == in_use else 1.5)


class MarginPlot(Plot):
    def __init__(self) -> None:
        super().__init__("The loss functions")
        self.found: Margins | None = None
        self.over_p = False
        """Whether across is the probability of the true label, not the margin."""
        self.selected_row: int | None = None
        self.called_out: int | None = None
        self._points = MarkPainter(())

    def show_margins(self, found: Margins, over_p: bool) -> None:
        self.found, self.over_p = found, over_p
        styles = (*found.snapshot.dataset.styles, WITHOUT_LABEL)
        if styles != self._points.classes:
            self._points = MarkPainter(styles)
        if over_p:
            self.name_axes("p(label), the probability of the correct label", "loss = −ln p(label)")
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
        self.set_ticks("left", ticks)
        self.redraw()

    def row_at(self, pixel: QPointF) -> int | None:
        if (found := self.found) is None:
            return None
        text = nearest(self.coords.pixels(self._across(found), found.losses), pixel)
        return None if text is None else int(found.snapshot.problem.training.rows[text])

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if (found := self.found) is None:
            return
        snapshot, training = found.snapshot, found.snapshot.problem.training
        self._draw_sides(painter, coords, found)
        self._draw_histogram(painter, coords, found)
        self._draw_curves(painter, coords, found.loss)

        classes = training.class_numbers
        if found.column is not None:
            in_class = training.targets[:, found.column] > 0
            classes = np.where(in_class, found.column, len(snapshot.problem.classes))
        pixels = coords.pixels(self._across(found), found.losses)
        codes = mark_codes(classes, crossed=found.wrong & (found.margins < 0))
        self._points.draw(painter, coords.box, pixels, codes)
        if len(training) <= MOST_NAMED:
            names = [one_line(snapshot.dataset.corpus.texts[row], 30) for row in training.rows]
            above = QRectF(coords.box.topLeft(), coords.point(coords.bounds.right, 0))
            draw_names(
                painter,
                above.adjusted(0, 0, 0, theme().px(9)),
                pixels,
                names,
                np.full(len(names), self._points.radius),
            )
        for text in np.flatnonzero(training.rows == self._row_to_read())[:1].tolist():
            self._call_out(painter, coords, found, text, pixels[:, text])

    def _across(self, found: Margins) -> Floats:
        return found.probabilities if self.over_p else found.margins

    def _draw_curves(self, painter: QPainter, coords: Coordinates, in_use: str) -> None:
        left, right, _, top = coords.bounds
        if self.over_p:
            losses = top * np.linspace(0, 1, 300) ** 2
            draw_line(painter, coords.pixels(np.exp(-losses), losses), curve_pen(in_use, in_use))
            return
        step = coords.pixels(np.array([left, 0, 0, right]), np.array([1, 1, 0, 0]))
        draw_line(painter, step, curve_pen("0/1", in_use))
        margins = np.union1d(np.linspace(left, right, 300), [0, 1])
        for name, loss in curves_beside(in_use).items():
            draw_line(painter, coords.pixels(margins, loss.curve(margins)), curve_pen(name, in_use))

    def _row_to_read(self) -> int:
        hovered = self.row_at(self.pointer) if self.pointer else None
        self.called_out = self.selected_row if hovered is None else hovered
        return -1 if self.called_out is None else self.called_out

    def _draw_sides(self, painter: QPainter, coords: Coordinates, found: Margins) -> None:
        t, box, origin = theme(), coords.box, coords.point(0.5 if self.over_p else 0, 0)
        if self.over_p and not found.on_curve:
            return  # Among three classes, a p below ½ can still win.
        painter.fillRect(QRectF(box.topLeft(), origin), translucent(t.danger, 0.05))
        half = QRectF(box.left(), box.top(), origin.x() - box.left() - t.px(6), t.px(20))
        write(painter, half, "misclassified", t.danger, t.font("small"), RIGHT)
        half.moveLeft(origin.x() + t.px(6))
        write(painter, half, "correct", t.muted, t.font("small"))

    def _draw_histogram(self, painter: QPainter, coords: Coordinates, found: Margins) -> None:
        """Below the curves, since the marks hide each other."""
        t, box, origin, across = theme(), coords.box, coords.point(0, 0), self._across(found)
        span, width = coords.bounds[:2], box.width() / _BINS
        every = np.histogram(across, _BINS, span)[0]
        active = every if self.over_p else np.histogram(across[~found.idle], _BINS, span)[0]
        unit = (box.bottom() - origin.y() - t.px(28)) / max(1, every.max())
        for counts, colour in ((every, t.faint), (active, t.ink)):
            for place in np.flatnonzero(counts).tolist():
                height = max(1.5, unit * counts[place])
                bar = QRectF(box.left() + place * width, box.bottom() - height, width - 1, height)
                painter.fillRect(bar, colour)
        title = QRectF(box.left() + t.px(6), origin.y() + t.px(9), box.width(), t.px(16))
        caption = f"Number of texts at each {'probability' if self.over_p else 'margin'}"
        write(painter, title, caption, t.muted, t.font("small"))

    def _call_out(
        self, painter: QPainter, coords: Coordinates, found: Margins, text: int, pixel: Floats
    ) -> None:
        t = theme()
        draw_rings(painter, pixel, t.px(10), t.pen(t.ink, 2))
        loss = number(found.losses[text])
        figures = [
            f"The margin is {number(found.margins[text])}, and the loss is {loss}.",
            f"The size of ∂loss/∂z is {number(found.gradient_sizes[text])}.",
        ]
        if self.over_p:
            figures = [f"p(label) = {from_log(-found.losses[text], 3)}, so the loss is {loss}."]
        lines = describe_text(found.snapshot, int(found.places[text]))[:2]
        # No loss reaches this corner.
        corner = coords.box.topRight() + QPointF(0, t.px(10))
        draw_callout(painter, coords.box, corner, [*lines, *((line, t.accent) for line in figures)])


_ACROSS = {"margin": "Loss by margin", "probability": "Loss by probability"}
_MOST_FACTORS = 10


class MarginsSource(LookSource):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self.margins: Margins | None = None

    def update(self) -> None:
        snapshot, choices = self.state.snapshot, self.state.scene.choices
        if snapshot is None:
            self.clear()
            return
        names = snapshot.problem.columns
        scored = names.index(choices.losses_class) if choices.losses_class in names else 0
        over_p = choices.losses_across == "probability"
        loss: LossName = "cross-entropy" if over_p else snapshot.settings.loss
        self.margins = self.newest(
            choices.losses_across,
            (snapshot, scored),
            lambda: in_one_go(lambda: margins_of(snapshot, scored, loss), "Computing the margins"),
        )

    def clear(self) -> None:
        self.margins = None


class LossesLook(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = MarginsSource.shown_in(self)
        self._notation = state.notation
        self.plot, self.legend, self.count = MarginPlot(), Legend(), Readout(bold=True)
        self.mistakes = Readout()
        self.meaning = label("", "note", wrap=True)
        self.which = Dropdown(
            "Class whose loss is shown", then=lambda value: state.scene.set(losses_class=value)
        )
        self.across = Choices(_ACROSS, lambda value: state.scene.set(losses_across=value))
        self.plot.clicked.connect(self._clicked)
        below = row((self.meaning, 1), self.which)
        self.setLayout(
            column(
                style.off_slide(row(self.across, None)),
                self.count,
                self.mistakes,
                (self.plot, 1),
                self.legend,
                below,
            )
        )

    def _show(self, found: Margins, over_p: bool) -> None:
        self.plot.show_margins(found, over_p)
        if over_p:
            self._tell_likelihood(found)
        else:
            self._tell_margins(found)
        self.plot.setAccessibleDescription(f"{self.count.text} {self.meaning.text()}")

    def _tell_likelihood(self, found: Margins) -> None:
        log = found.log_likelihood
        self.count.show_text(
            f"The likelihood of the {len(found.losses):,} labels is {from_log(log)}."
        )
        self.count.setToolTip(
            as_tooltip(f"The likelihood is {from_log(log, 10)}, and its log is {number(log, 10)}.")
        )
        self.meaning.setText(_working(found, self.state.notation))

    def _tell_margins(self, found: Margins) -> None:
        loss, texts = found.loss, f"{len(found.idle):,} training texts"
        limit = LOSS_TYPES[loss].negligible_gradient
        size = f"within ±{limit:g}" if limit else "0"
        idle, effect = found.idle.sum(), "almost no effect" if limit else "no effect"
        self.count.show_text(
            f"{idle:,} of {texts} now have {effect} on the weights."
            if idle
            else f"Each of the {texts} changes the weights, even if it is correct."
        )
        self.mistakes.show_text(f"The model misclassifies {found.wrong.sum():,} of {texts}.")
        self.count.setToolTip(as_tooltip(f"These are the texts whose gradient is {size}."))
        said = [_meaning(found, self.state.notation)]
        if idle:
            said.append(f"The faint bars count the texts whose gradient ∂loss/∂z is {size}.")
        self.meaning.setText(" ".join(said))
        shown = curves_beside(loss)
        names = {name: f"{name}: {shape.formula}" for name, shape in shown.items()}
        if len(shown) > 2:  # There is room for one formula.
            names = {name: name for name in shown} | {loss: names[loss]}
        self.legend.show_entries(
            [
                *(Entry(curve_pen(name, loss), text) for name, text in names.items()),
                Entry(curve_pen("", loss), "0/1 loss", "It is 1 for a mistake, and 0 otherwise."),
            ]
        )

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.snapshot
        self.plot.show_message(self.source.stopped if snapshot else state.player.trouble)
        over_p = state.scene.choices.losses_across == "probability"
        self.across.show_value("probability" if over_p else "margin")
        loss: LossName = "cross-entropy" if over_p or not snapshot else snapshot.settings.loss
        each_alone = snapshot and by_column(snapshot.problem.output, loss)
        self.which.setVisible(bool(snapshot and each_alone and len(snapshot.bias) > 1))
        for of_margins in (self.legend, self.mistakes):
            of_margins.setVisible(snapshot is not None and not over_p)
        for part in (self.across, self.count, self.meaning):
            part.setVisible(snapshot is not None)
        if snapshot is None:
            self.plot.found = None
            return
        self.which.offer({name: name for name in snapshot.problem.columns})
        self.which.show_value(state.scene.choices.losses_class)
        self.plot.selected_row = state.selected_row
        self.plot.redraw()
        found = self.source.margins
        if found and (found is not self.plot.found or state.notation != self._notation):
            self._notation = state.notation
            self._show(found, over_p)

    def _clicked(self, pixel: QPointF) -> None:
        self.state.select_row(self.plot.row_at(pixel))


def _working(found: Margins, notation: Notation) -> str:
    """From the texts' probabilities to the likelihood, and from that to the training loss."""
    problem, in_use = found.snapshot.problem, found.snapshot.settings.loss
    texts, log = len(found.losses), found.log_likelihood
    factors = [from_log(-loss, 3) for loss in found.losses[:_MOST_FACTORS].tolist()]
    if texts > _MOST_FACTORS:
        factors[3:] = ["…"]
    total = number(-log, 3 if log > -10 else 1)
    said = [
        "The likelihood is the product of p(label) over all the training texts:",
        f"{' × '.join(factors)} = {from_log(log)}.",
        f"Its negative log, {total}, is the sum of the losses.",
    ]
    if not notation.summed:
        said[-1] += f" Dividing by {texts:,} gives {number(-log / texts)}, their mean."
    if found.column is not None:
        name = one_line(problem.columns[found.column], 30)
        said.append(f"Each class has its own sigmoid. This chart shows the one for “{name}”.")
    if problem.class_weights:
        said.append("The training loss also multiplies each of these losses by its class weight.")
    if not found.snapshot.calibrated:
        said.append(f"This run minimises the {in_use} loss instead, so p is not calibrated.")
    return "\n".join(said)


def _meaning(found: Margins, notation: Notation) -> str:
    problem = found.snapshot.problem
    if not by_column(problem.output, found.snapshot.settings.loss):
        meaning = (
            "The margin m is the score of the correct class minus the highest score of a wrong "
            "class."
        )
        above = "The other wrong classes add to this loss, so texts lie on or above its curve."
        return meaning if found.on_curve else f"{meaning} {above}"
    name = one_line(problem.columns[found.column or 0], 30)
    margin, yes, no = ("(2y − 1)z", "1", "0") if notation.summed else ("yz", "+1", "−1")
    meaning = (
        f"The margin is m = {margin}, where z is the score. The label y is {yes} for “{name}” "
        f"and {no} for any other text."
    )
    if found.column is None:
        return meaning
    return f"{meaning} A text's total loss is the sum over all {len(problem.columns)} classes."
