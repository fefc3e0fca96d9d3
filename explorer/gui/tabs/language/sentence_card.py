"""A typed sentence's probability, as it falls from word to word."""

import numpy as np

from explorer.explain.language.methods import perplexity_text, product_text
from explorer.explain.language.sentence_chain import SentenceChain, chain_chart
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.state.state import State
from explorer.gui.tabs.language.card import LanguageCard, TypingBox
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.legend import Legend
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import TableLine, Tally
from explorer.language.smoothing import surprise
from explorer.wording import brief, number, whole

_HEADING = "P(word | context). A longer bar means a less likely word."
_SLIDE_HEADING = "Long bar: unlikely"
_NOTE = (
    "“Count” is how often the word follows its context in the training set, and “Out of” is how "
    "often the context occurs. “Before” and “after” mean before and after smoothing."
)


class SentenceCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.box = TypingBox("Sentence", "Type a sentence", self._type_in)
        self.verdict = label(wrap=True)
        self.legend = Legend()
        self.plot = ChartPlot("The sentence's probability so far", legend=self.legend)
        self.table = Tally("Each word's probability")
        top = row(label("How likely is", "title"), (self.box, 1))
        note = style.off_slide(label(_NOTE, "note", wrap=True))
        body = top, self.verdict, self.legend, (self.plot, 3), (self.table, 4), note
        self.fill("sentence", "A sentence", *body)

    def show_answer(self) -> None:
        found = self.source.sentence
        if found and self.is_new(found):
            self.box.show_text(self.state.scene.choices.language_sentence, found.text)
            chart = chain_chart(found)
            self.verdict.setText(chart.caption)
            self.plot.show_chart(chart)
            self._show_table(found)

    def _type_in(self, text: str) -> None:
        self.state.scene.set(language_sentence=text)

    def _show_table(self, found: SentenceChain) -> None:
        plain, smoothed = surprise(found.unsmoothed).sum(), surprise(found.smoothed).sum()
        length = len(found.typed)
        products = product_text(plain), product_text(smoothed), number(smoothed, 2)
        perplexities = (perplexity_text(2 ** (bits / length)) for bits in (plain, smoothed))
        heading = TableLine(_HEADING, ("Count", "Out of", "P before", "P after", "−log₂ P"))
        lines = _lines(found)
        totals = [
            TableLine("Probability of the sentence (the product)", products, strong=True),
            TableLine(f"Perplexity (the product to the power −1/{length})", (*perplexities, "")),
        ]
        if self.panel_style.slide:
            # With the column of bits, the words and the product would be cut short.
            heading = TableLine(_SLIDE_HEADING, heading.cells[:-1])
            lines, totals = (
                [line._replace(cells=line.cells[:-1]) for line in part] for part in (lines, totals)
            )
        self.table.show_sum(heading, lines, totals)


def _lines(found: SentenceChain) -> list[TableLine]:
    t, bits, lines = theme(), surprise(found.smoothed), []
    # An infinite bar must be longer than all the others.
    most = bits[np.isfinite(bits)].max(initial=1) * (1 if np.isfinite(bits).all() else 1.25)
    for place, (typed, read) in enumerate(zip(found.typed, found.read, strict=True)):
        given, count = found.given[place], found.counts[place]
        name = f"P({read} | {given})" if given else f"P({read})"
        name += "" if typed == read else f"   “{typed}” is not in the vocabulary"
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
