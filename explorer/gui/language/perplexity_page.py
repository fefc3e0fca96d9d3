"""Every smoothing's perplexity side by side, and add-k's as a curve over k."""

import math

from explorer.gui.language.bars import PairedBars, Row
from explorer.gui.language.k_plot import PARTS, KPlot, part_colours
from explorer.gui.language.page import Page, card
from explorer.gui.language.wording import method_title, perplexity_text
from explorer.gui.phrasing import brief, number
from explorer.gui.plots.ladder import in_use_pen
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.insight.language_study import Study
from explorer.insight.smoothings import K_LADDER, Comparison, compare_smoothings
from explorer.work import Work

_HEADINGS = ("Smoothing", "Entropy", *PARTS, "Training bits", "Validation bits")


class PerplexityPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.bars, self.plot = PairedBars(46), KPlot()
        self.bars.clicked.connect(self._choose_method)
        self.plot.rung_clicked.connect(self._choose_k)
        self.note, self.finding = label("", "note", wrap=True), label("", "note", wrap=True)
        t, legends = theme(), (Legend(), Legend())
        entries = [
            Entry(t.pen(own, 3), name) for own, name in zip(part_colours(), PARTS, strict=True)
        ]
        legends[0].show_entries(entries)
        legends[1].show_entries([*entries, Entry(in_use_pen(), "k in use")])
        methods = row(label("Perplexity: lower is better", "title"), (legends[0], 1), spacing=18)
        curve = row(label("Add-k over k", "title"), (legends[1], 1), spacing=18)
        self.setLayout(
            column(
                (card(methods, (self.bars, 1), self.note, name="Perplexity by method"), 1),
                (card(curve, (self.plot, 1), self.finding, name="Perplexity curve"), 1),
            )
        )

    def work_out(self, study: Study, typed: str | None) -> Work[Comparison]:
        return compare_smoothings(study)

    def show_answer(self, study: Study, answer: Comparison) -> None:
        settings, rows = study.settings, []
        for method, (training, validation) in answer.scores.items():
            cells = (
                *(perplexity_text(own.perplexity) for own in (training, validation)),
                *(number(own.entropy) for own in (training, validation)),
            )
            wash = theme().accent_wash if method == settings.lm_smoothing else ""
            lengths = training.entropy, validation.entropy
            rows.append(
                Row(method_title(method, settings), lengths, part_colours(), cells, method, wash)
            )
        self.bars.show_rows(_HEADINGS, rows)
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
                "texts. Click the curve to use a value."
            )
        self.finding.setText(finding)
        self.plot.setAccessibleDescription(finding)

    def _choose_method(self, method: str) -> None:
        self.state.change(lm_smoothing=method)

    def _choose_k(self, rung: int) -> None:
        self.state.change(lm_k=K_LADDER[rung])
