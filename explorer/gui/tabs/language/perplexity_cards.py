"""Every smoothing's perplexity side by side, and add-k's as a curve over k."""

import math

from PySide6.QtCore import Qt

from explorer.charts import Tooltip
from explorer.explain.language.k_curve import PART_COLOURS, k_chart, k_tooltip, nearest_k_index
from explorer.explain.language.methods import HOW_TO_POOL, method_title, perplexity_text
from explorer.explain.language.smoothings import K_VALUES, SmoothingComparison
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.state.state import State
from explorer.gui.tabs.language.bars import BarPair, PairedBars
from explorer.gui.tabs.language.card import LanguageCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.wording import number


class PerplexitiesCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.bars = PairedBars("Smoothing methods", 46)
        self.bars.picked.connect(lambda method: state.change(lm_smoothing=method))
        self.note = label("", "note", wrap=True)
        t, legend = theme(), Legend()
        legend.show_entries(
            [Entry(t.pen(t.colour(colour), 3), part) for part, colour in PART_COLOURS.items()]
        )
        top = row(label("Perplexity (lower is better)", "title"), (legend, 1), spacing=18)
        self.fill("perplexities", "Perplexity by method", top, (self.bars, 1), self.note)

    def show_answer(self) -> None:
        found = self.source.comparison
        if not (found and self.is_new(found)):
            return
        t, settings, slide = theme(), found.study.settings, self.panel_style.slide
        colours = t.colour(PART_COLOURS["Training"]), t.colour(PART_COLOURS["Validation"])
        rows = []
        for method, (training, validation) in found.scores.items():
            entropies = training.entropy, validation.entropy
            cells = (
                perplexity_text(training.perplexity),
                perplexity_text(validation.perplexity),
                *map(number, () if slide else entropies),
            )
            wash = t.accent_wash if method == settings.lm_smoothing else ""
            title = method_title(method, settings)
            rows.append(BarPair(title, entropies, colours, cells, method, wash))
        perplexities = [part if slide else f"{part} perplexity" for part in PART_COLOURS]
        bits = [] if slide else ["Training entropy", "Validation entropy"]
        # Guessing has the entropy log₂ V. A scale that depends on this stays the same for every n.
        reach = 1.25 * math.log2(len(found.study.material.vocabulary))
        self.bars.show_rows(["Smoothing", "Entropy", *perplexities, *bits], rows, reach)
        self.note.setText(_note(found, slide))


def _note(found: SmoothingComparison, slide: bool) -> str:
    """A slide has room only for the findings."""
    sentences = []
    entropies = {method: validation.entropy for method, (_, validation) in found.scores.items()}
    if finite := [method for method in entropies if math.isfinite(entropies[method])]:
        winner = method_title(min(finite, key=entropies.__getitem__), found.study.settings)
        sentences.append(f"The best method on the validation set is “{winner}”.")
    _, plain = found.scores["none"]
    if plain.zeros and not slide:
        sentences.append(
            f"Without smoothing, the probability is 0 for {plain.zeros:,} of the "
            f"{plain.predictions:,} tokens in the validation set."
        )
    if not slide:
        sentences.append("Entropy is the mean of −log₂ P over all tokens, including </s>, in bits.")
    sentences.append("Perplexity is 2 to the power of the entropy.")
    note = " ".join(sentences)
    if not found.class_note:
        return note
    return f"{note} {found.class_note}" if slide else f"{note}\n{found.class_note} {HOW_TO_POOL}"


class PerplexityCurveCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        legend = Legend()
        self.plot = ChartPlot("Perplexity of add-k for each value of k", self._tooltip_at, legend)
        self.plot.setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot.picked.connect(self._use_k)
        self.finding = label("", "note", wrap=True)
        top = row(label("Add-k for each value of k", "title"), (legend, 1), spacing=18)
        self.fill("perplexity_curve", "Perplexity curve", top, (self.plot, 1), self.finding)

    def show_answer(self) -> None:
        found = self.source.comparison
        if found and self.is_new(found):
            chart = k_chart(found)
            self.plot.show_chart(chart)
            self.finding.setText(chart.caption)

    def _tooltip_at(self, x: float, y: float) -> Tooltip | None:
        found = self.source.comparison
        return k_tooltip(found, x) if found else None

    def _use_k(self, x: float, y: float) -> None:
        self.state.change(lm_k=K_VALUES[nearest_k_index(x)])
