"""A typed sentence's probability, word by word."""

import math

import numpy as np

from explorer.gui.language.chain_plot import ChainPlot
from explorer.gui.language.page import TypedPage, card
from explorer.gui.language.wording import method_title, perplexity_text, product_text
from explorer.gui.phrasing import brief, number, one_line
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.tally import Line, Tally
from explorer.insight.language_study import Study
from explorer.insight.sentence_chain import Chain, chain
from explorer.language.perplexity import surprise
from explorer.work import Work, in_one_go


class SentencePage(TypedPage):
    def __init__(self, state: State) -> None:
        super().__init__(state, "language.sentence", "Sentence", "Type a sentence")
        self.verdict = label(wrap=True)
        self.legend, self.plot, self.table = Legend(), ChainPlot(), Tally()
        top = row(label("How likely is", "title"), (self.box, 1))
        body = top, self.verdict, self.legend, (self.plot, 3), (self.table, 4)
        self.setLayout(row(card(*body, name="A sentence")))

    def work_out(self, study: Study, typed: str | None) -> Work[Chain]:
        return in_one_go(lambda: chain(study, typed), "Reading the sentence")

    def show_answer(self, study: Study, answer: Chain) -> None:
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
            Line("Each word, given those before", ("Count", "Of", "P before", "P after", "Bits")),
            _lines(answer),
            [
                Line("The whole sentence: the product", products, strong=True),
                Line(f"Perplexity: the product to the power −1/{length}", (*perplexities, "")),
            ],
        )


def _lines(found: Chain) -> list[Line]:
    t, bits, lines = theme(), surprise(found.smoothed), []
    most = bits[np.isfinite(bits)].max(initial=1)
    for place, (typed, read) in enumerate(zip(found.typed, found.read, strict=True)):
        given, count = found.given[place], found.counts[place]
        name = f"P({read} | {given})" if given else f"P({read})"
        name += "" if typed == read else f"   “{typed}” is unknown"
        cells = (
            f"{count:,.0f}",
            f"{found.totals[place]:,.0f}",
            brief(found.unsmoothed[place]),
            brief(found.smoothed[place]),
            number(bits[place], 2),
        )
        colour = t.accent if count else t.danger
        lines.append(Line(name, cells, min(1, bits[place] / most), colour, strong=not count))
    return lines


def _verdict(found: Chain) -> str:
    zeros, bits = np.flatnonzero(found.counts == 0), surprise(found.smoothed).sum()
    if not len(zeros):
        return "Every n-gram of this sentence comes in the training texts, so no zero sinks it."
    gram = one_line(f"{found.given[zeros[0]]} {found.read[zeros[0]]}", 80)
    sunk = f"“{gram}” never comes in the training texts, so without smoothing the product is 0."
    return sunk if math.isinf(bits) else f"{sunk} Smoothed, it is {product_text(bits)}."
