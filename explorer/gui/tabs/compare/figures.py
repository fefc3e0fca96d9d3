"""The figures under the results: accuracies with whiskers, curves, and two rows face to face."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.arrays import Floats
from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.explain.comparison.pins import FOLDS
from explorer.explain.hints import hint
from explorer.explain.notation import notation_of
from explorer.gui.plots.plot import Coordinates, Plot, round_top
from explorer.gui.plots.strokes import draw_line, thinned
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.rows import NOW, ComparedRow, RowScore, verdict
from explorer.gui.tabs.compare.standings import Standings
from explorer.gui.theme.theme import theme, translucent
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.model_words import metric_title, score_text
from explorer.gui.widgets.painted import RIGHT, write
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import LineTable, TableLine
from explorer.gui.widgets.view import Card
from explorer.maps.picture import Bounds
from explorer.wording import counted, one_line

_NO_VALIDATION = "There are no validation texts to judge by. Cross-validate, or hold some out."
_MOST_TEXTS = 200


class Whiskers(Plot):
    def __init__(self) -> None:
        super().__init__("Score of each row")
        self.scores: Sequence[RowScore] = ()
        self.ranked_by: Metric = "accuracy"
        self.plotItem.hideAxis("left")

    @property
    def _unit(self) -> int:
        """Accuracy is drawn as a percentage."""
        return 100 if self.ranked_by == "accuracy" else 1

    def show_scores(self, scores: Sequence[RowScore], metric: Metric, across: str) -> None:
        self.scores, self.ranked_by = scores, metric
        self.name_axes(across, "")
        self.leave_margins(QMarginsF(4, 0, 4, 2))
        ends = [value for score in scores for value in self._values(score)]
        low, high = min(ends, default=0) - 0.03, max(ends, default=1) + 0.03
        low -= 0.2 * (high - low) * (len(scores) > 5)  # Room for the letters of close rows.
        self.show_bounds(Bounds(self._unit * low, self._unit * high, 0, max(len(scores), 1)))
        self.setAccessibleDescription(
            "; ".join(f"{score.row.title}, {self._written(score)}" for score in scores)
        )
        self.redraw()

    def _values(self, score: RowScore) -> list[float]:
        """The two ends of the interval, the score, and each fold's score."""
        middle, folded = score.assessment.by(self.ranked_by), score.row.folded
        folds = [fold.by(self.ranked_by) for fold in folded.folds] if folded else []
        return [*(score.interval or (middle, middle)), middle, *folds]

    def _written(self, score: RowScore) -> str:
        return score_text(score.assessment.by(self.ranked_by), self.ranked_by)

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        t, box = theme(), coords.box
        # Where the rows are too close for a title above each, its letter stands on its line.
        roomy = len(self.scores) <= 5 or box.height() >= t.px(30) * len(self.scores)
        for place, score in enumerate(self.scores):
            row, y = score.row, coords.point(0, len(self.scores) - place - 0.5).y()
            y += t.px(7) if roomy else 0
            low, high, middle, *folds = (
                coords.point(self._unit * value, 0).x() for value in self._values(score)
            )
            painter.setPen(t.pen(t.line))
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
            if roomy:
                words = QRectF(box.left(), y - t.px(22), box.width(), t.px(16))
                write(
                    painter, words.adjusted(0, 0, -t.px(48), 0), row.title, t.ink, t.font("small")
                )
                write(
                    painter, words, self._written(score), t.ink, t.font("small", bold=True), RIGHT
                )
            else:
                words = QRectF(box.left(), y - t.px(8), box.width(), t.px(16))
                write(painter, words, row.key, t.ink, t.font("small"))
            painter.setPen(t.pen(row.colour, 2))
            painter.drawLine(QPointF(low, y), QPointF(high, y))
            for x in (low, high):
                painter.drawLine(QPointF(x, y - t.px(4)), QPointF(x, y + t.px(4)))
            painter.setPen(t.pen(t.card, 0.5))
            painter.setBrush(translucent(row.colour, 0.45))
            for x in folds:
                painter.drawEllipse(QPointF(x, y), t.px(4), t.px(4))
            painter.setBrush(QColor(row.colour))
            painter.drawEllipse(QPointF(middle, y), t.px(6), t.px(6))


class IntervalsCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.plot, self.note = Whiskers(), label("", "note", wrap=True)
        self.fill("intervals", "Accuracy", [None], (self.plot, 1), self.note)

    def show_standings(self, standings: Standings | None) -> None:
        scores = standings.rivals if standings else []
        metric = standings.metric if standings else "accuracy"
        folded = any(score.row.folded for score in scores)
        texts = counted(len(scores[0].assessment) if scores else 0, "text")
        kind = f"{FOLDS}-fold cross-validated" if folded else "validation"
        name = "accuracy %" if metric == "accuracy" else METRIC_NAMES[metric]
        self.title.setText(metric_title(metric))
        self.plot.show_message("" if scores else self.state.player.trouble or _NO_VALIDATION)
        self.plot.show_scores(scores, metric, f"{kind} {name}, on {texts}")
        self.note.setText("Whiskers are 95% intervals." + " Pale dots are the folds." * folded)


class OverlaidCurves(Plot):
    def __init__(self) -> None:
        super().__init__("Compared runs")
        self.curves: Sequence[tuple[Floats, QPen]] = ()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        for curve, pen in self.curves:
            draw_line(painter, thinned(coords.pixels(*curve)), pen)


_CURVES = {
    "validation_loss": "Validation loss",
    "training_loss": "Training loss",
    "validation_accuracy": "Validation accuracy",
    "training_accuracy": "Training accuracy",
    "validation_macro_f1": "Validation macro F1",
    "training_macro_f1": "Training macro F1",
    "penalty": "Penalty term",
}
_SUMMED = {"validation_loss": "Validation loss (mean × m)", "training_loss": "Training loss (sum)"}


class ComparedCurvesCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.which = Dropdown("Curve", then=lambda value: state.scene.set(compare_curve=value))
        self.which.setMinimumWidth(theme().px(90))
        self.plot, self.legend = OverlaidCurves(), Legend()
        self.fill("compared_curves", "Curves", [None, self.which], (self.plot, 1), self.legend)

    def show_rows(self, rows: Sequence[ComparedRow]) -> None:
        t, choices = theme(), self.state.scene.choices
        runs = [
            (row, row.outcome, samples, t.pen(row.colour, 2, dashed=row.key == NOW))
            for row in rows
            if row.outcome and (samples := row.outcome.trained.solution.curves) is not None
        ]
        validated = any(outcome.validation for _, outcome, _, _ in runs)
        self.which.offer(_CURVES | _SUMMED if notation_of(choices.notation, 1).summed else _CURVES)
        self.which.show_value(choices.compare_curve or (None if validated else "training_loss"))
        field, curves = self.which.value, []
        shares, f1 = "accuracy" in field, "f1" in field
        for _, outcome, samples, pen in runs:
            scale = notation_of(choices.notation, len(outcome.training)).scale
            heights = samples[field] * (100 if shares else 1 if f1 else scale)
            curves.append((np.array([samples["epochs"], heights]), pen))
        self.plot.curves = curves
        drawn = any(curve.shape[1] > 1 for curve, _ in curves)
        self.plot.show_message("" if drawn else "Each run of SGD draws its curve here.")
        self.plot.name_axes(
            "epoch", self.which.currentText().lower().replace("f1", "F1") + " %" * shares
        )
        if runs:
            epochs = max(outcome.trained.experiment.settings.epochs for _, outcome, _, _ in runs)
            top = 100 if shares else 1 if f1 else round_top(*(curve[1] for curve, _ in curves))
            self.plot.show_bounds(Bounds(-0.02 * epochs, 1.02 * epochs, -0.04 * top, 1.06 * top))
        self.plot.redraw()
        titles = ", ".join(row.title for row, *_ in runs)
        self.plot.setAccessibleDescription(f"{self.which.currentText()} by epoch of {titles}")
        entries = [Entry(pen, row.title) for row, *_, pen in runs]
        if not self.legend.holds(entries):
            entries = [Entry(pen, row.key, row.title) for row, *_, pen in runs]
        self.legend.show_entries(entries)


class DifferenceCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.one, self.other = Dropdown("One row"), Dropdown("The other row")
        for which in (self.one, self.other):
            which.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
            which.chosen.connect(self._chosen)
        self.verdict = label("", "heading" if theme().slide else "", wrap=True)
        self.texts = LineTable("Texts that only one gets right", scrolls=True)
        self.texts.picked.connect(state.select_row)
        controls = [None, self.one, self.other]
        self.fill("difference", "Do they differ?", [*controls], self.verdict, (self.texts, 1))

    def show_standings(self, standings: Standings | None) -> None:
        found = {score.row.key: score for score in standings.rivals} if standings else {}
        pair = self.state.scene.choices.compare_pair
        if pair is None or not found.keys() >= set(pair):
            pair = (*found, "", "")[0], (*found, "", "")[1]
        for which, key in zip((self.one, self.other), pair, strict=True):
            which.offer({name: name for name in found})
            which.show_value(key)
        (one, other), lines = pair, list[TableLine]()
        if not (standings and other) or one == other:
            self.verdict.setText(hint("Pick two rows to see whether they really differ."))
        else:
            p, metric = standings.p_value(found[one], found[other]), standings.metric
            self.verdict.setText("…" if p is None else verdict(found[one], found[other], p, metric))
            first, second = found[one].assessment, found[other].assessment
            texts, selected = self.state.corpus.texts, self.state.selected_row
            for key, own, rival in ((one, first, second), (other, second, first)):
                rows = own.rows[own.right & ~rival.right].tolist()
                lines += [
                    TableLine(one_line(texts[row]), (key,), key=row, strong=row == selected)
                    for row in rows[:_MOST_TEXTS]
                ]
                if len(rows) > _MOST_TEXTS:
                    lines.append(TableLine(f"and {len(rows) - _MOST_TEXTS:,} more", (key,)))
        self.texts.show_lines(TableLine("Text", ("Only right in",)), lines)

    def _chosen(self) -> None:
        self.state.scene.set(compare_pair=(self.one.value, self.other.value))
