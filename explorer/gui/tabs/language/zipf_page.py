"""Zipf's law: a few words are very common, and most are rare."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Floats
from explorer.explain.language.study import Study
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_callout, draw_line
from explorer.gui.state.state import State
from explorer.gui.tabs.language.page import LanguagePage, card, show_log_bounds
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import RIGHT, write
from explorer.gui.widgets.table import RuledTable
from explorer.language.grams import MARKS
from explorer.language.material import Material
from explorer.maps.picture import Bounds
from explorer.wording import counted, one_line, percent, whole
from explorer.work import Work, in_one_go

_MOST_DOTS = 1500


class ZipfPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Count against rank")
        self.leave_headroom()
        self._material: Material | None = None
        self.points: Floats = np.zeros((2, 0))
        """The logarithms of the ranks and counts that are drawn."""
        self.name_axes("Rank of the word", "Count")
        self.plotItem.getAxis("left").setWidth(theme().px(70))

    def show_words(self, material: Material, points: Floats) -> None:
        self._material, self.points = material, points
        right, top = np.maximum(points.max(axis=1), 0.5)
        show_log_bounds(self, Bounds(-0.04 * right, right * 1.08, -0.06 * top, top * 1.1))

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        if not (material := self._material):
            return
        t, (_, right, bottom, top), words = theme(), coords.bounds, material.ranked
        if (kept := len(material.vocabulary) - len(MARKS)) < len(words):
            zone = QRectF(coords.point(np.log10(kept + 0.5), top), coords.point(right, bottom))
            zone = zone.intersected(coords.box)
            painter.fillRect(zone, QColor(t.sunken))
            box = QRectF(zone.left(), zone.top(), zone.width() - t.px(6), t.px(26))
            write(painter, box, "<unk>", t.muted, t.font(), RIGHT)
        highest = self.points[1, 0]
        reach = np.array([0, min(highest, right)])
        draw_line(painter, coords.pixels(reach, highest - reach), t.pen(t.muted, 1.2, dashed=True))
        painter.setPen(t.pen(t.accent))
        painter.setBrush(QColor(t.accent))
        written = -np.inf
        for place, (x, y) in enumerate(coords.pixels(*self.points).T.tolist()):
            painter.drawEllipse(QPointF(x, y), t.px(2), t.px(2))
            if x > written + t.px(70) and x + t.px(90) < coords.box.right():
                word, written = words[round(10 ** self.points[0, place]) - 1], x
                write(painter, QRectF(x + 3, y - t.px(23), t.px(86), t.px(18)), word, t.ink)
                painter.setPen(t.pen(t.accent))
        if self.pointer:
            rank = min(max(1, round(10 ** coords.values(self.pointer)[0])), len(words))
            count = int(material.frequencies[rank - 1])
            point = coords.point(np.log10(rank), np.log10(count))
            painter.drawEllipse(point, t.px(5), t.px(5))
            figures = f"Rank {rank:,}, used {counted(count, 'time')}", t.muted
            draw_callout(
                painter, coords.box, point, [(one_line(words[rank - 1], 40), t.ink), figures]
            )


def points_of(material: Material) -> Floats:
    """Of words that would be drawn on top of each other, only some."""
    spread = np.geomspace(1, len(material.ranked), _MOST_DOTS)
    ranks = np.unique(spread.round().astype(np.intp))
    return np.asarray(np.log10([ranks, material.frequencies[ranks - 1]]))


_LISTED = 200


class ZipfPage(LanguagePage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        t, legend = theme(), Legend()
        law = Entry(t.pen(t.muted, 1.2, dashed=True), "Zipf's law: the top count ÷ rank")
        legend.show_entries([law])
        self.summary, self.plot = label(wrap=True), ZipfPlot()
        title = row(
            label("A few words are common, most are rare", "title"), (legend, 1), spacing=18
        )
        name = "Commonest words"
        self.table = RuledTable(name, scrolls=True)
        listing = card(label(name, "title"), (self.table, 1), panel=("commonest", name), width=320)
        main = card(title, self.summary, (self.plot, 1), panel=("zipf", "Zipf's law"))
        self.setLayout(row((main, 1), listing))

    def work_out(self, study: Study, typed: str | None) -> Work[Floats]:
        return in_one_go(lambda: points_of(study.material), "Ranking the words")

    def show_answer(self, study: Study, answer: Floats) -> None:
        words, counts = study.material.ranked, study.material.frequencies
        total, once = int(counts.sum()), int(np.count_nonzero(counts == 1))
        half = int(np.searchsorted(counts.cumsum(), total / 2)) + 1
        self.summary.setText(
            f"The training texts have {counted(total, 'token')} of "
            f"{counted(len(words), 'different word')}. It takes only {counted(half, 'word')} to "
            f"cover half of the tokens. Used just once: {counted(once, 'word')}, or "
            f"{percent(once / len(words))}."
        )
        self.plot.show_words(study.material, answer)
        self.plot.setAccessibleDescription(self.summary.text())
        rows = [
            (f"{rank}  {words[rank - 1]}", whole(count), whole(rank * count))
            for rank, count in enumerate(counts[:_LISTED].tolist(), 1)
        ]
        self.table.show_rows([("Rank and word", "Count", "× rank"), *rows])
