"""Zipf's law: a few words are very common, and most are rare."""

import numpy as np

from explorer.arrays import Floats
from explorer.gui.language.page import Page, card
from explorer.gui.language.zipf_plot import ZipfPlot, points_of
from explorer.gui.phrasing import counted, percent
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import label, row, scrolling
from explorer.gui.widgets.figures import Figures
from explorer.gui.widgets.legend import Entry, Legend
from explorer.insight.language_study import Study
from explorer.work import Work, in_one_go

_LISTED = 200


class ZipfPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        t, legend = theme(), Legend()
        law = Entry(t.pen(t.muted, 1.2, dashed=True), "Zipf's law: the top count ÷ rank")
        legend.show_entries([law])
        self.summary, self.plot, self.table = label(wrap=True), ZipfPlot(), Figures()
        title = row(
            label("A few words are common, most are rare", "title"), (legend, 1), spacing=18
        )
        name = "Commonest words"
        listing = card(label(name, "title"), (scrolling(self.table), 1), name=name, width=320)
        main = card(title, self.summary, (self.plot, 1), name="Zipf's law")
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
            (f"{rank}  {words[rank - 1]}", f"{count:,}", f"{rank * count:,}")
            for rank, count in enumerate(counts[:_LISTED].tolist(), 1)
        ]
        self.table.show_rows([("Rank and word", "Count", "× rank"), *rows])
