"""Every smoothing's perplexity side by side, and add-k's as a curve over k."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from explorer.arrays import Floats
from explorer.explain.hints import hint
from explorer.explain.language.smoothings import K_LADDER, Comparison, compare_smoothings
from explorer.explain.language.study import Study
from explorer.gui.plots.ladder import LadderPlot, in_use_pen
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.strokes import draw_line, draw_rings
from explorer.gui.state.state import State
from explorer.gui.tabs.language.bars import BarPair, PairedBars
from explorer.gui.tabs.language.page import LanguagePage, card, show_log_bounds
from explorer.gui.tabs.language.wording import method_title, perplexity_text
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import CENTRE, write
from explorer.maps.picture import Bounds
from explorer.wording import brief, number
from explorer.work import Work

PARTS = ("Training", "Validation")


def part_colours() -> tuple[str, str]:
    return theme().ink, theme().accent


class KPlot(LadderPlot):
    def __init__(self) -> None:
        super().__init__("Add-k's perplexity over k")
        self.curve: Floats = np.full((2, len(K_LADDER)), np.nan)
        self.name_axes("k", "Perplexity")
        self.leave_headroom()
        self.plotItem.getAxis("left").setWidth(theme().px(70))

    @property
    def best(self) -> int | None:
        return None if np.isnan(self.curve[1]).any() else int(self.curve[1].argmin())

    def show_curve(self, curve: Floats, k: float) -> None:
        self.curve = curve
        self.show_ladder("k", K_LADDER, k)
        low, high = np.log10([np.nanmin(curve), np.nanmax(curve)])
        room, (left, right) = max(0.15, 0.12 * (high - low)), self.places[[0, -1]]
        show_log_bounds(self, Bounds(left - 0.3, right + 0.2, low - room, high + room))

    def draw_lines(self, painter: QPainter, coords: Coordinates) -> None:
        t = theme()
        for values, colour in zip(self.curve, part_colours(), strict=True):
            draw_line(painter, coords.pixels(self.places, np.log10(values)), t.pen(colour, 2))
        if (best := self.best) is not None:
            x, y = pixel = coords.pixels(self.places[best], math.log10(self.curve[1, best]))
            draw_rings(painter, pixel, t.px(5), t.pen(part_colours()[1], 2))
            box = QRectF(x - t.px(40), y - t.px(28), t.px(80), t.px(20))
            write(painter, box, perplexity_text(self.curve[1, best]), t.ink, t.font(), CENTRE)

    def figures_at(self, place: int) -> list[tuple[str, str]]:
        figures = zip(PARTS, self.curve[:, place], part_colours(), strict=True)
        return [(f"{name}: {perplexity_text(value)}", colour) for name, value, colour in figures]


_HEADINGS = ("Smoothing", "Entropy", *PARTS, "Training bits", "Validation bits")
_ON_SLIDE = (*_HEADINGS[:4], "its bits")


class PerplexityPage(LanguagePage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.bars, self.plot = PairedBars("Smoothing methods", 46), KPlot()
        self.bars.picked.connect(lambda method: state.change(lm_smoothing=method))
        self.plot.value_clicked.connect(lambda place: state.change(lm_k=K_LADDER[place]))
        self.note, self.finding = label("", "note", wrap=True), label("", "note", wrap=True)
        t, legends = theme(), (Legend(), Legend())
        entries = [
            Entry(t.pen(own, 3), name) for own, name in zip(part_colours(), PARTS, strict=True)
        ]
        legends[0].show_entries(entries)
        legends[1].show_entries([*entries, Entry(in_use_pen(), "k in use")])
        methods = row(label("Perplexity: lower is better", "title"), (legends[0], 1), spacing=18)
        curve = row(label("Add-k over k", "title"), (legends[1], 1), spacing=18)
        bars = card(
            methods, (self.bars, 1), self.note, panel=("perplexities", "Perplexity by method")
        )
        plot = card(
            curve, (self.plot, 1), self.finding, panel=("perplexity_curve", "Perplexity curve")
        )
        self.setLayout(column((bars, 1), (plot, 1)))

    def work_out(self, study: Study, typed: str | None) -> Work[Comparison]:
        return compare_smoothings(study)

    def show_answer(self, study: Study, answer: Comparison) -> None:
        settings, rows = study.settings, []
        for method, (training, validation) in answer.scores.items():
            cells = (
                *(perplexity_text(own.perplexity) for own in (training, validation)),
                *(number(own.entropy) for own in (training, validation)),
            )
            cells = (*cells[:2], *cells[2 + theme().slide :])
            wash = theme().accent_wash if method == settings.lm_smoothing else ""
            lengths = training.entropy, validation.entropy
            rows.append(
                BarPair(
                    method_title(method, settings), lengths, part_colours(), cells, method, wash
                )
            )
        self.bars.show_rows(_ON_SLIDE if theme().slide else _HEADINGS, rows)
        note = "Perplexity is 2 to the entropy, the mean of −log₂ P over all words and end marks."
        entropies = {
            method: validation.entropy for method, (_, validation) in answer.scores.items()
        }
        if finite := [method for method in entropies if math.isfinite(entropies[method])]:
            winner = method_title(min(finite, key=entropies.__getitem__), settings)
            note = f"Best on the validation texts: {winner}. {note}"
        if (plain := answer.scores["none"][1]).zeros:
            note += (
                f" Without smoothing, P is 0 for {plain.zeros:,} of the {plain.predictions:,} "
                "in validation."
            )
        self.note.setText(note)
        self.plot.show_curve(answer.curve, settings.lm_k)
        if (best := self.plot.best) is None:
            finding = "There are no validation texts. Add texts, or raise the validation share."
        else:
            finding = (
                f"Of the values tried, k = {brief(K_LADDER[best])} does best on the validation "
                "texts. " + hint("Click the curve to use a value.")
            )
        self.finding.setText(finding)
        self.plot.setAccessibleDescription(finding)
