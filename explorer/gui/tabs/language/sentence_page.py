"""A typed sentence's probability, as it falls from word to word."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.explain.language.sentence_chain import SentenceChain, chain
from explorer.explain.language.study import Study
from explorer.gui.plots.plot import Coordinates, Plot
from explorer.gui.plots.strokes import draw_line
from explorer.gui.state.state import State
from explorer.gui.tabs.language.page import TypedPage, card
from explorer.gui.tabs.language.wording import method_title, perplexity_text, product_text
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import CENTRE, write
from explorer.gui.widgets.table import TableLine, Tally
from explorer.language.smoothing import surprise
from explorer.maps.picture import Bounds
from explorer.wording import brief, number, one_line, whole
from explorer.work import Work, in_one_go


class ChainPlot(Plot):
    """The probability so far. At a zero, the line drops out of the picture."""

    def __init__(self) -> None:
        super().__init__("The sentence's probability so far")
        self._words: list[str] = []
        self._heights = np.zeros((2, 1))
        self.name_axes("", "Probability so far")
        self.plotItem.getAxis("left").setWidth(theme().px(66))
        self.plotItem.hideAxis("bottom")

    def show_chain(self, found: SentenceChain) -> None:
        bits = surprise(np.array([[1, *found.unsmoothed], [1, *found.smoothed]]))
        self._words, self._heights = found.typed, -bits.cumsum(axis=1) * math.log10(2)
        depth = max(1.0, -self._heights[np.isfinite(self._heights)].min()) * 1.15
        powers = range(0, math.ceil(depth), math.ceil(depth / 5))
        ticks = [(-power, f"1e−{power}" if power else "1") for power in powers]
        self.set_ticks("left", ticks)
        self.show_bounds(Bounds(-0.1, len(found.typed) + 0.5, -depth * 1.2, depth * 0.07))
        self.redraw()

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        t, floor = theme(), coords.bounds.bottom
        step = coords.point(1, 0).x() - coords.point(0, 0).x()
        for place, word in enumerate(self._words if step > t.px(24) else (), 1):
            foot = coords.point(place, floor) - QPointF(0, t.px(20))
            painter.setPen(t.pen(t.sunken))
            painter.drawLine(foot, coords.point(place, coords.bounds.top))
            box = QRectF(foot.x() - step / 2 + 2, foot.y() + 2, step - 4, t.px(18))
            write(painter, box, word, t.ink, t.font(), CENTRE)
        for heights, colour in zip(self._heights, (t.muted, t.accent), strict=True):
            alive = int(np.isfinite(heights).sum())
            pixels = coords.pixels(np.arange(alive), heights[:alive])
            draw_line(painter, pixels, t.pen(colour, 2))
            painter.setBrush(QColor(colour))
            for x, y in pixels.T.tolist() if step > t.px(10) else ():
                painter.drawEllipse(QPointF(x, y), t.px(2.5), t.px(2.5))
            if alive < len(heights):
                end = coords.point(alive, floor) - QPointF(0, t.px(30))
                painter.setPen(t.pen(t.danger, 2, dashed=True))
                painter.drawLine(QPointF(*pixels[:, -1].tolist()), end)
                painter.setPen(t.pen(t.danger))
                painter.setBrush(QColor(t.danger))
                painter.drawEllipse(end, t.px(9), t.px(9))
                box = QRectF(end.x() - 20, end.y() - 20, 40, 40)
                write(painter, box, "0", t.on_accent, t.font(bold=True), CENTRE)


class SentencePage(TypedPage):
    choice = "language_sentence"

    def __init__(self, state: State) -> None:
        super().__init__(state, "Sentence", "Type a sentence")
        self.verdict = label(wrap=True)
        self.legend, self.plot, self.table = Legend(), ChainPlot(), Tally("Each word's probability")
        top = row(label("How likely is", "title"), (self.box, 1))
        body = top, self.verdict, self.legend, (self.plot, 3), (self.table, 4)
        self.setLayout(row(card(*body, panel=("sentence", "A sentence"))))

    def work_out(self, study: Study, typed: str | None) -> Work[SentenceChain]:
        return in_one_go(lambda: chain(study, typed), "Reading the sentence")

    def show_answer(self, study: Study, answer: SentenceChain) -> None:
        t, method = theme(), study.settings.lm_smoothing
        self.show_text(answer.text)
        self.verdict.setText(_verdict(answer))
        self.plot.show_chain(answer)
        self.plot.setAccessibleDescription(self.verdict.text())
        entries = [
            Entry(t.pen(t.muted, 2), "No smoothing"),
            Entry(t.pen(t.accent, 2), method_title(method, study.settings)),
        ]
        self.legend.show_entries(entries[method == "none" :])
        plain, smoothed = (surprise(own).sum() for own in (answer.unsmoothed, answer.smoothed))
        length = len(answer.typed)
        products = product_text(plain), product_text(smoothed), number(smoothed, 2)
        perplexities = (perplexity_text(2 ** (bits / length)) for bits in (plain, smoothed))
        self.table.show_sum(
            TableLine(
                "Each word, given those before", ("Count", "Of", "P before", "P after", "Bits")
            ),
            _lines(answer),
            [
                TableLine("The whole sentence: the product", products, strong=True),
                TableLine(f"Perplexity: the product to the power −1/{length}", (*perplexities, "")),
            ],
        )


def _lines(found: SentenceChain) -> list[TableLine]:
    t, bits, lines = theme(), surprise(found.smoothed), []
    most = bits[np.isfinite(bits)].max(initial=1)
    for place, (typed, read) in enumerate(zip(found.typed, found.read, strict=True)):
        given, count = found.given[place], found.counts[place]
        name = f"P({read} | {given})" if given else f"P({read})"
        name += "" if typed == read else f"   “{typed}” is unknown"
        cells = (
            whole(count),
            whole(found.totals[place]),
            brief(found.unsmoothed[place]),
            brief(found.smoothed[place]),
            number(bits[place], 2),
        )
        colour = t.accent if count else t.danger
        lines.append(TableLine(name, cells, min(1, bits[place] / most), colour, strong=not count))
    return lines


def _verdict(found: SentenceChain) -> str:
    zeros, bits = np.flatnonzero(found.counts == 0), surprise(found.smoothed).sum()
    if not len(zeros):
        return "Every n-gram of this sentence comes in the training texts, so no zero sinks it."
    gram = one_line(f"{found.given[zeros[0]]} {found.read[zeros[0]]}", 80)
    sunk = f"“{gram}” never comes in the training texts, so without smoothing the product is 0."
    return sunk if math.isinf(bits) else f"{sunk} Smoothed, it is {product_text(bits)}."
