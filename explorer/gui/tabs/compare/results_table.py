"""The table of results, with a line for each row."""

from collections.abc import Iterable

from PySide6.QtCore import QModelIndex, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.engine.model import LinearModel
from explorer.engine.network import length_of
from explorer.engine.settings import Metric
from explorer.explain.comparison.pins import FOLDS
from explorer.explain.comparison.rows import NOW, ComparedRow, distinct
from explorer.explain.notation import notation_of
from explorer.explain.scores import score_text
from explorer.export.cells import Cells
from explorer.gui.tabs.compare.standings import Standings
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.model_words import metric_title
from explorer.gui.widgets.table import RuledTable, TableLine
from explorer.wording import number, percent, whole

_MOST_LINES = 10
"""With more, the table scrolls, so that the figures below it keep their room."""
_LOW, _HIGH = "95% interval\nfrom", "95% interval\nto"
_TRAINING, _LENGTH = "Training\naccuracy", "Length\n‖W‖"
_NON_ZERO, _WEIGHTS = "Non-zero\nweights", "All\nweights"


class ResultsTable(RuledTable):
    most_for_names = 0.6

    def __init__(self) -> None:
        super().__init__("Results", scrolls=True, sorts_from=0)
        self._in_view = 0, ""
        self._repeats_a_row = False
        # Headings have two lines, which Qt would measure as one and cut short.
        self.horizontalHeader().setFixedHeight(theme().px(36))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.pressed.connect(self._follow_press)

    def as_cells(self, rows: Iterable[int] = ()) -> Cells:
        """Each model once: the one in use is left out if it is also a kept row."""
        lines = enumerate(self.lines)
        distinct_rows = (at for at, line in lines if not (self._repeats_a_row and line.key == NOW))
        headings, *cells = super().as_cells([*rows] or distinct_rows)
        return [[str(heading).replace("\n", " ") for heading in headings], *cells]

    def show_results(
        self, standings: Standings | None, notation: object, chosen: str, *, short: bool
    ) -> None:
        rows = standings.rows if standings else []
        self._repeats_a_row = len(distinct(rows)) < len(rows)
        folded = any(row.folded for row in rows)
        figures = [_figures(standings, row, notation, folded=folded) for row in rows if standings]
        title = (
            f"Model (scored by {FOLDS}-fold cross-validation)"
            if folded
            else "Model (scored on the validation set)"
        )
        heading = TableLine(title, (*figures[0],) if figures else ())
        lines = [
            TableLine(
                row.title,
                (*cells.values(),),
                colour=theme().colour(row.colour),
                key=row.key if row.candidate else None,
                wash=theme().accent_wash if row.key == chosen else "",
            )
            for row, cells in zip(rows, figures, strict=True)
        ]
        # These set the columns' widths. The spaces leave room for the dot.
        self.rows = [
            (title, *(max(cell.split("\n"), key=len) for cell in heading.cells)),
            *((f"{line.name}      ", *line.cells) for line in lines),
        ]
        self.show_lines(heading, lines)
        height = min(len(lines), _MOST_LINES // 2 if short else _MOST_LINES) * self.pitch
        height += self.horizontalHeader().height()
        if (height, chosen) != self._in_view:
            self._in_view = height, chosen
            self.setFixedHeight(height)
            for at in (at for at, line in enumerate(self.lines) if line.key == chosen):
                self.scrollTo(self.model().index(at, 0))

    def _follow_press(self, index: QModelIndex) -> None:
        """Qt highlights the row under any mouse button, so that row must become the chosen one."""
        if (key := self.lines[index.row()].key) is not None:
            self.picked.emit(key)
        elif len(self.selectionModel().selectedRows()) == 1:
            self.clearSelection()  # The baseline cannot be chosen.

    def paint_cell(self, painter: QPainter, box: QRectF, row: int, place: int) -> None:
        if not place:
            t = theme()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.lines[row].colour))
            painter.drawEllipse(QPointF(box.left() + t.px(8), box.center().y()), t.px(4), t.px(4))
            box = box.adjusted(t.px(14), 0, 0, 0)
        super().paint_cell(painter, box, row, place)


def _figures(
    standings: Standings, row: ComparedRow, notation: object, *, folded: bool
) -> dict[str, str]:
    """A row's cells by their headings. The metric that the rows are ranked by comes first."""
    metric, score = standings.metric, standings.scores.get(row.key)
    other: Metric = "macro-f1" if metric == "accuracy" else "accuracy"
    outcome = row.outcome if row.candidate and not row.candidate.untrained else None
    written = notation_of(notation, len(outcome.training) if outcome else 1)
    loss = "Loss\n(mean × m)" if written.summed else "Loss"
    cells = dict.fromkeys(
        [metric_title(metric), _LOW, _HIGH, "Texts", metric_title(other), loss], "–"
    )
    cells |= dict.fromkeys([_TRAINING, _NON_ZERO, _WEIGHTS, _LENGTH], "–")
    if score:
        found = score.assessment
        cells |= {metric_title(one): score_text(found.by(one), one) for one in (metric, other)}
        cells |= {"Texts": whole(len(found)), loss: number(written.scale * found.loss)}
        if score.interval:
            cells[_LOW], cells[_HIGH] = (score_text(end, metric) for end in score.interval)
    if outcome:
        model = outcome.trained.model
        cells[_TRAINING] = percent(outcome.training.accuracy)
        cells |= {_NON_ZERO: whole(model.size - model.zeros), _WEIGHTS: whole(model.size)}
        if not isinstance(model, LinearModel) or model.finite:
            cells[_LENGTH] = number(length_of(model), 2)
    if folded:
        on_validation = row.validation.by(metric) if row.validation else float("nan")
        cells["On the\nvalidation set"] = score_text(on_validation, metric)
    if standings.tested:
        tested = standings.tested.get(row.key)
        cells["On the\ntest set"] = score_text(
            tested.by(metric) if tested else float("nan"), metric
        )
    return cells
