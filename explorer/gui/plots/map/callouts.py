"""What the model makes of a text, in words."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.corpus.corpus import Corpus, LabelClass, Part
from explorer.engine.outputs import class_probabilities
from explorer.experiment.map_data import MapData
from explorer.gui.plots.map.piles import Pies
from explorer.gui.plots.strokes import MOST_NAMED, draw_callout, draw_names
from explorer.gui.state.labelling import keyed_answers, label_names
from explorer.gui.theme.theme import theme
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
        return [("Click it to label it", theme().accent)] if waiting else []
    if not (waiting or corpus.multi_label):
        return []
    keys = [
        f"{key} {one_line(label_names(answer), 24)}".replace(" ", "\N{NO-BREAK SPACE}")
        for key, answer in keyed_answers(corpus).items()
        if answer is not None
    ]
    if len(keys) - corpus.multi_label < len(corpus.classes):
        keys.append("the others in the Texts tab")
    return [(f"Press {' · '.join(keys)}", theme().accent)]


def describe_text(data: MapData, place: int) -> list[tuple[str, str]]:
    """The lines, with their colours, that introduce one of the texts shown."""
    t, dataset, row = theme(), data.dataset, data.map_layout.rows[place]
    labels = dataset.corpus.labels[row]
    if labels is None:
        standing = "Not labelled"
    else:
        part = Part(dataset.parts[row]).name.lower()
        standing = f"Label: {one_line(', '.join(labels), 120) or 'none applies'} · {part} text"
        if labels != dataset.source.labels[row]:
            standing += " · flipped on purpose"
    lines = [(one_line(dataset.corpus.texts[row], 240), t.ink), (standing, t.muted)]
    if not data.untrained:
        wrong = data.wrong[place]
        said = f"Model now: {verdict(data, data.scores[place])}{' · wrong' if wrong else ''}"
        lines.append((said, t.danger if wrong else t.muted))
    return lines


def describe_pile(members: list[tuple[LabelClass | None, int]]) -> tuple[str, str]:
    kinds = (f"{count:,} {style.name if style else 'not labelled'}" for style, count in members)
    return f"At this very place: {one_line(', '.join(kinds), 120)}", theme().muted


def draw_invitation(painter: QPainter, box: QRectF, data: MapData, *, names_key: bool) -> QRectF:
    """Say why an untrained map shows nothing yet and, with `names_key`, which key trains it."""
    t, picture = theme(), data.picture
    if not picture.texts_move:
        why = "Every weight is 0: no line yet."
    else:
        where = "in the centre" if picture.is_round else "on the line"
        where = "at z = 0" if data.problem.task.cutoff else where
        why = f"Every weight is 0, so every text scores 0 and sits {where}."
    lines = [(why, t.ink)]
    if names_key:
        lines.append(("Press Space to train.", t.accent))
    room = QRectF(box)
    room.setLeft(box.center().x() + t.px(14))
    top = box.center().y() - t.px(50) if picture.texts_move else box.top() - t.px(6)
    room.setWidth(min(room.width(), t.px(270)))
    return draw_callout(painter, room, QPointF(room.left(), top), lines)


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
