"""Words on the map: what the model makes of a text, and where the boundary is."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.corpus.corpus import Corpus, LabelClass, Part
from explorer.engine.outputs import class_probabilities
from explorer.experiment.map_data import MapData
from explorer.gui.plots.map.piles import Pies
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import MOST_NAMED, draw_arrow, draw_callout, draw_names, draw_tag
from explorer.gui.state.labelling import keyed_answers, label_names
from explorer.gui.theme.theme import theme
from explorer.maps.picture import Field
from explorer.wording import number, one_line


def verdict(data: MapData, scores: Floats) -> str:
    """The prediction for one text's scores, with its probability or, if not calibrated, score."""
    problem = data.problem
    chosen = np.flatnonzero(problem.task.predict(scores[None]))
    chances = class_probabilities(scores[None], problem.output)[0, -len(problem.classes) :]

    def with_figure(index: int) -> str:
        if data.calibrated:
            return f"{problem.classes[index]} (p = {number(chances[index])})"
        return f"{problem.classes[index]} (z = {number(scores[min(index, len(scores) - 1)])})"

    return one_line(", ".join(map(with_figure, chosen.tolist())), 120) or "no label"


def describe_keys(corpus: Corpus, row: int, selected: bool) -> list[tuple[str, str]]:
    """How to label a text on the map, while it may need a label."""
    waiting = corpus.labels[row] is None
    if not selected:
        return [("Click this text to label it.", theme().accent)] if waiting else []
    if not (waiting or corpus.multi_label):
        return []
    keyed = {key: answer for key, answer in keyed_answers(corpus).items() if answer is not None}
    keys = ", ".join(
        f"{key} for {one_line(label_names(answer), 24)}".replace(" ", "\N{NO-BREAK SPACE}")
        for key, answer in keyed.items()
    )
    lines = [(f"Press {keys}.", theme().accent)]
    if len(keyed) - corpus.multi_label < len(corpus.classes):
        lines.append(("Use the Texts tab for the other labels.", theme().accent))
    return lines


def describe_text(data: MapData, place: int) -> list[tuple[str, str]]:
    """The lines, with their colours, that introduce one of the texts shown."""
    t, dataset, row = theme(), data.dataset, data.map_layout.rows[place]
    labels = dataset.corpus.labels[row]
    if labels is None:
        standing = "This text has no label yet."
    else:
        part, names = Part(dataset.parts[row]).name.lower(), one_line(", ".join(labels), 120)
        if not labels:
            standing = f"None of the labels applies to this {part} text."
        else:
            standing = f"This {part} text is labelled “{names}”."
        if labels != dataset.source.labels[row]:
            standing += " Its label was flipped on purpose."
    lines = [(one_line(dataset.corpus.texts[row], 240), t.ink), (standing, t.muted)]
    if not data.untrained:
        predicted = verdict(data, data.scores[place])
        if data.wrong[place]:
            lines.append((f"The model predicts {predicted}, which is wrong.", t.danger))
        else:
            lines.append((f"The model predicts {predicted}.", t.muted))
    return lines


def describe_pile(members: list[tuple[LabelClass | None, int]]) -> tuple[str, str]:
    kinds = (f"{count:,} {style.name if style else 'not labelled'}" for style, count in members)
    return f"Texts at this place: {one_line(', '.join(kinds), 120)}", theme().muted


def draw_invitation(painter: QPainter, box: QRectF, data: MapData, *, names_key: bool) -> QRectF:
    """Say why an untrained map shows nothing yet and, with `names_key`, which key trains it."""
    t, picture = theme(), data.picture
    if not picture.texts_move:
        why = "Every weight is 0, so there is no decision boundary yet."
    elif picture.is_round:
        why = "Every weight is 0, so every text has a score of 0 and starts in the centre."
    elif data.problem.task.cutoff:
        why = "Every weight is 0, so every text starts with a score of 0."
    else:
        why = "Every weight is 0, so every text has a score of 0 and starts on the line."
    lines = [(why, t.ink)]
    if names_key:
        lines.append(("Press Space to train.", t.accent))
    room = QRectF(box)
    room.setLeft(box.center().x() + t.px(14))
    top = box.center().y() - t.px(50) if picture.texts_move else box.top() - t.px(6)
    room.setWidth(min(room.width(), t.px(270)))
    return draw_callout(painter, room, QPointF(room.left(), top), lines)


def draw_way_to_boundary(painter: QPainter, coords: Coordinates, field: Field) -> QRectF:
    """If one region fills the view, an arrow at the edge points to the nearest boundary."""
    t, box = theme(), coords.box
    regions = field.region_at(coords.bounds.corners().T)
    if np.ptp(regions):
        return QRectF()
    unit = coords.point(1, 1) - coords.point(0, 0)
    scores = field.scores_at(np.array(coords.values(box.center()))[:, None])[0]
    # How quickly each other region catches up, per pixel across and down.
    gains = (field.slopes - field.slopes[:, regions[:1]]) / [[unit.x()], [unit.y()]]
    speeds = np.hypot(*gains)
    if not len(others := np.flatnonzero(speeds > 1e-12)):
        return QRectF()
    nearest = others[((scores[regions[0]] - scores[others]) / speeds[others]).argmin()]
    x, y = (gains[:, nearest] / speeds[nearest]).tolist()
    way = QPointF(x, y)
    tip = box.center() + way * (0.5 / max(abs(x) / box.width(), abs(y) / box.height()) - t.px(4))
    tail = tip - way * t.px(28)
    draw_arrow(painter, tail, tip, t.pen(t.ink, 2))
    above = tail + QPointF(0, t.px(26) if y < 0 else 0)
    return draw_tag(painter, box, above, "The boundary is off the map, this way", t.ink)


def draw_text_names(
    painter: QPainter,
    box: QRectF,
    data: MapData,
    pixels: Floats,
    radius: float,
    pies: Pies | None,
    covered: list[QRectF],
) -> None:
    """Where the texts have only a few places. A pile is named by one of its texts."""
    piles = pies.piles.first if pies else np.zeros(0, np.intp)
    if len(piles) + (len(pies.alone) if pies else pixels.shape[1]) > MOST_NAMED:
        return
    alone = pies.alone if pies else np.arange(pixels.shape[1])
    places, texts = np.append(alone, piles), data.dataset.corpus.texts
    names = [one_line(texts[row], 30) for row in data.map_layout.rows[places].tolist()]
    names[len(alone) :] = [f"{name}, etc." for name in names[len(alone) :]]
    radii = np.append(np.full(len(alone), 1.3 * radius), 1.2 * pies.radii if pies else [])
    draw_names(painter, box, pixels[:, places], names, radii, covered)
