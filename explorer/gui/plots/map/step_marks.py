"""The current step on the map: its texts ringed, where they came from, and what moved with them."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.experiment.snapshot import Snapshot
from explorer.gui.plots.points import MOST_MARKS, MarkPainter
from explorer.gui.plots.strokes import draw_arrow, draw_dot, draw_tag
from explorer.gui.theme.marks import Mark, paint_mark
from explorer.gui.theme.theme import theme, translucent
from explorer.wording import number, one_line

_FAINTEST_GLOW = 0.12
_GLOWING_IN_FULL = 120
"""More glows than this are fainter, or together they would hide the regions."""


def batch_pen() -> QPen:
    return theme().pen(theme().accent, 2)


def draw_glows(painter: QPainter, points: MarkPainter, pixels: Floats, snapshot: Snapshot) -> None:
    """Behind each text that shares a word with the batch, the brighter the further it was moved."""
    movement = snapshot.movement
    if movement is None or movement.pushes is None or len(movement.pushes) > MOST_MARKS:
        return
    pushes = movement.pushes.copy()
    pushes[movement.batch] = 0
    if len(lit := np.flatnonzero(pushes > 1e-12)):
        shares = pushes[lit] / pushes.max()
        strengths = _FAINTEST_GLOW + (1 - _FAINTEST_GLOW) * shares**2
        dimming = min(1.0, _GLOWING_IN_FULL / strengths.sum()) ** 0.5
        points.draw_glows(painter, pixels[:, lit], strengths * dimming)


def draw_arrows(
    painter: QPainter, starts: Floats, ends: Floats, marks: list[Mark], radius: float
) -> None:
    """From a faint copy of each text at its old place to its new one. All are (2, texts) pixels."""
    t = theme()
    for start, end, mark in zip(starts.T.tolist(), ends.T.tolist(), marks, strict=True):
        way = QLineF(*start, *end)
        if way.length() > radius:
            # A pale casing lifts the arrow off the marks that it crosses.
            painter.setPen(t.pen(translucent(t.card, 0.9), 7 if len(marks) == 1 else 4))
            way.setLength(way.length() - radius)
            painter.drawLine(way)
            draw_arrow(
                painter, way.p1(), way.p2(), t.pen(t.accent, 2.5 if len(marks) == 1 else 1.5)
            )
            draw_dot(painter, way.p1(), radius / t.scale + 2, t.card)
            painter.setOpacity(0.6)
            paint_mark(painter, way.p1(), 0.85 * radius, mark)
            painter.setOpacity(1)


def draw_scores(painter: QPainter, box: QRectF, above: QPointF, snapshot: Snapshot) -> QRectF:
    """The ringed text's score before and after the update."""
    if not (snapshot.record and snapshot.line and snapshot.movement):
        return QRectF()
    axes, column = snapshot.map_layout.axes, snapshot.line.column
    scores = np.vstack([snapshot.record.step.scores, snapshot.scores[snapshot.movement.batch]])
    if snapshot.picture.shape == "axis":
        alone = snapshot.problem.shares_a_column or snapshot.problem.multi_label
        name, (old, new) = "z" if alone else "score difference", axes.across(scores)
    else:
        scored_class = one_line(snapshot.problem.columns[column], 16)
        name = f"z({scored_class})" if scores.shape[1] > 1 else "z"
        old, new = scores[:, column]
    return draw_tag(painter, box, above, f"{name}: {number(old)} → {number(new)}", theme().accent)
