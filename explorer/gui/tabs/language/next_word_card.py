"""What may follow a typed context, and the probability that smoothing moves to the unseen."""

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QSizePolicy

from explorer.arrays import Indices
from explorer.explain.hints import hint
from explorer.explain.language.next_word import NextWord, mass_chart
from explorer.formatted import Formatted
from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.state.state import State
from explorer.gui.tabs.language.bars import BarPair, PairedBars
from explorer.gui.tabs.language.card import LanguageCard, TypingBox
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.language.grams import UNKNOWN
from explorer.wording import brief, counted, one_line, whole


def unseen_colour() -> str:
    return theme().series[2]


_HEADINGS = ("Next word", "Probability", "Count", "Adjusted", "P before", "P after")
_SLIDE_HEADINGS = ("Next word", "Probability", "Count", "P before", "P after")
"""A slide has no room for both the bars and the adjusted counts."""
_UNSEEN_LISTED = 3


class NextWordCard(LanguageCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.box = TypingBox("Context", "The start of a text", self._type_in)
        self.summary = label(wrap=True)
        self.strips = ChartPlot("The probability of seen and unseen words")
        self.strips.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.strips.setFixedHeight(theme().px(62))
        self.bars = PairedBars("The next word", 34)
        self.bars.picked.connect(self._go_on)
        self.bars.installEventFilter(self)
        note = "“Before” and “after” mean before and after smoothing. "
        if not style.slide:
            note += "The adjusted count is the count that would give the smoothed probability. "
        note += hint("Click a word to add it to the context.")
        self.fill(
            "next_word",
            "Next word",
            row(label("What comes after", "title"), (self.box, 1)),
            self.summary,
            self.strips,
            (self.bars, 1),
            label(note, "note", wrap=True),
        )

    def show_answer(self) -> None:
        found = self.source.next_word
        if found and self.is_new(found):
            self.box.show_text(self.state.scene.choices.language_context, found.text)
            self.summary.setText(_summary(found))
            self.strips.show_chart(mass_chart(found, unseen_colour()))
            self._list_words()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._list_words()
        return False

    def _type_in(self, text: str) -> None:
        self.state.scene.set(language_context=text)

    def _go_on(self, word: str) -> None:
        self._type_in(" ".join([*self.box.text().split()[-11:], word]))

    def _list_words(self) -> None:
        t, found, slide = theme(), self.source.next_word, self.panel_style.slide
        if not found:
            return
        room = max(8, (self.bars.height() - t.px(22)) // t.px(27)) - 2
        seen = found.seen[: room - _UNSEEN_LISTED]
        unseen = found.unseen[: max(_UNSEEN_LISTED, min(8, room - len(seen)))]
        rows = []
        for listed, group, kind, colour, wash in (
            (seen, found.counts > 0, "seen", t.accent, ""),
            (unseen, found.counts == 0, "unseen", unseen_colour(), _wash()),
        ):
            for word in listed.tolist():
                name = found.study.material.vocabulary[word]
                line = _row(found, name, np.array([word]), colour, slide)
                rows.append(line._replace(key=name if word > UNKNOWN else None, wash=wash))
            group[listed] = False
            if len(rest := np.flatnonzero(group)):
                line = _row(found, counted(len(rest), f"other {kind} word"), rest, colour, slide)
                # A bar for many words together would dwarf the others. The strips show them.
                rows.append(line._replace(lengths=(0, 0), wash=wash))
        self.bars.show_rows(_SLIDE_HEADINGS if slide else _HEADINGS, rows)


def _wash() -> str:
    return blend(theme().card, unseen_colour(), 0.08).name()


def _row(found: NextWord, name: str, words: Indices, colour: str, slide: bool) -> BarPair:
    count, after = found.counts[words].sum(), found.smoothed[words].sum()
    before, adjusted = count / max(1, found.total), after * found.total
    adjusted_text = Formatted(f"{adjusted:,.2f}", adjusted) if adjusted >= 1 else brief(adjusted, 3)
    if found.total:
        cells: tuple[str, ...] = whole(count), adjusted_text, brief(before), brief(after)
    else:
        cells = whole(count), "–", "0 / 0", brief(after)
    if slide:
        cells = cells[0], *cells[2:]
    return BarPair(name, (before, after), (theme().muted, colour), cells)


def _summary(found: NextWord) -> str:
    context, words = one_line(" ".join(found.given), 60), counted(found.followers, "different word")
    if not found.given:
        seen = (
            f"A unigram model ignores the context. The training set has {found.total:,} tokens "
            f"and {words}, including </s>."
        )
    elif found.total:
        times = counted(found.total, "time")
        seen = f"In the training set, “{context}” occurs {times} and is followed by {words}."
    else:
        seen = f"“{context}” never occurs in the training set."
    others = counted(len(found.counts) - found.followers, "other word")
    if not found.moved:
        return f"{seen}\nThe model gives probability 0 to the {others}."
    return f"{seen}\nSmoothing gives {100 * found.moved:.3g}% of the probability to the {others}."
