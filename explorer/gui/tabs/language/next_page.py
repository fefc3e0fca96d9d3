"""What may follow a typed context, and the probability that smoothing moves to the unseen."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.arrays import Indices
from explorer.explain.hints import hint
from explorer.explain.language.next_word import NextWord, next_word
from explorer.explain.language.study import Study
from explorer.formatted import Formatted
from explorer.gui.state.state import State
from explorer.gui.tabs.language.bars import BarPair, PairedBars
from explorer.gui.tabs.language.method_card import MethodCard
from explorer.gui.tabs.language.page import TypedPage, card
from explorer.gui.tabs.language.wording import METHODS
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.formula import Typeset, typeset
from explorer.gui.widgets.painted import LEFT, RIGHT, Painted, width_of, write
from explorer.language.grams import UNKNOWN
from explorer.wording import brief, counted, one_line, percent, whole
from explorer.work import Progress, Work


def unseen_colour() -> str:
    return theme().series[2]


class MassStrips(Painted):
    """All the probability after a context as a strip, before and after smoothing."""

    def __init__(self) -> None:
        super().__init__()
        self._found: NextWord | None = None
        self.setFixedHeight(theme().px(62))

    def show_mass(self, found: NextWord) -> None:
        self._found = found
        self.setAccessibleDescription(f"The unseen words get {percent(found.moved)}")
        self.update()

    def paint(self, painter: QPainter) -> None:
        if not (found := self._found):
            return
        t = theme()
        left, font = t.px(58), t.font(bold=True)
        strips = (
            ("Before", found.counts / max(1, found.total), t.muted),
            ("After", found.smoothed, t.accent),
        )
        for place, (name, mass, colour) in enumerate(strips):
            box = QRectF(left, place * t.px(32), self.width() - left, t.px(28))
            write(painter, QRectF(t.px(8), box.top(), left, box.height()), name, t.muted)
            painter.fillRect(box, QColor(t.sunken))
            seen, unseen = mass[found.counts > 0].sum(), mass[found.counts == 0].sum()
            cut = box.width() * seen
            for part, ink, text, side in (
                (box.adjusted(0, 0, cut - box.width(), 0), colour, f"seen {seen:.1%}", LEFT),
                (box.adjusted(cut, 0, 0, 0), unseen_colour(), f"unseen {unseen:.1%}", RIGHT),
            ):
                if side == LEFT or unseen:
                    painter.fillRect(part, QColor(ink))
                    if width_of(text, font) + t.px(12) < part.width():
                        room = part.adjusted(t.px(6), 0, -t.px(6), 0)
                        write(painter, room, text, t.on_accent, font, side)


_HEADINGS = ("Next word", "Before, after", "Count", "After", "P before", "P after")
_UNSEEN_LISTED = 3


class NextPage(TypedPage):
    choice = "language_context"

    def __init__(self, state: State) -> None:
        super().__init__(state, "Context", "The start of a text")
        self._shown: tuple[Study, NextWord] | None = None
        self.summary = label(wrap=True)
        self.strips = MassStrips()
        self.bars = PairedBars("The next word", 34)
        self.bars.picked.connect(self._go_on)
        self.bars.installEventFilter(self)
        self.method = MethodCard()
        note = "“After” is the count that would give the smoothed P. " + hint(
            "Click a word to go on from it."
        )
        main = card(
            row(label("What comes after", "title"), (self.box, 1)),
            self.summary,
            self.strips,
            (self.bars, 1),
            label(note, "note", wrap=True),
            panel=("next_word", "Next word"),
        )
        self.setLayout(
            row(
                (main, 1),
                card(
                    (self.method, 1),
                    panel=("method", "The method"),
                    width=250 if theme().compact else 320,
                ),
            )
        )

    def work_out(self, study: Study, typed: str | None) -> Work[tuple[NextWord, list[Typeset]]]:
        yield Progress("Setting the formula", 0.0)
        formulas = METHODS[study.settings.lm_smoothing].formulas
        return next_word(study, typed), [typeset(latex, theme().ink) for latex in formulas]

    def show_answer(self, study: Study, answer: tuple[NextWord, list[Typeset]]) -> None:
        found, formulas = answer
        self._shown = study, found
        self.show_text(found.text)
        self.summary.setText(_summary(found))
        self.strips.show_mass(found)
        self.method.show_method(study, found, formulas)
        self._list_words()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._list_words()
        return False

    def _go_on(self, word: str) -> None:
        self.type_in(" ".join([*self.box.text().split()[-11:], word]))

    def _list_words(self) -> None:
        if not self._shown:
            return
        t, (study, found) = theme(), self._shown
        room = max(8, (self.bars.height() - t.px(22)) // t.px(27)) - 2
        seen = found.seen[: room - _UNSEEN_LISTED]
        unseen = found.unseen[: max(_UNSEEN_LISTED, min(8, room - len(seen)))]
        rows = []
        for listed, group, kind, colour, wash in (
            (seen, found.counts > 0, "seen", t.accent, ""),
            (unseen, found.counts == 0, "unseen", unseen_colour(), _wash()),
        ):
            for word in listed.tolist():
                name = study.material.vocabulary[word]
                line = _row(found, name, np.array([word]), colour)
                rows.append(line._replace(key=name if word > UNKNOWN else None, wash=wash))
            group[listed] = False
            if len(rest := np.flatnonzero(group)):
                line = _row(found, f"{len(rest):,} more {kind}", rest, colour)
                # A bar for many words together would dwarf the others. The strips show them.
                rows.append(line._replace(lengths=(0, 0), wash=wash))
        self.bars.show_rows(_HEADINGS, rows)


def _wash() -> str:
    return blend(theme().card, unseen_colour(), 0.08).name()


def _row(found: NextWord, name: str, words: Indices, colour: str) -> BarPair:
    count, after = found.counts[words].sum(), found.smoothed[words].sum()
    before, adjusted = count / max(1, found.total), after * found.total
    cells = (
        whole(count),
        "–"
        if not found.total
        else Formatted(f"{adjusted:,.2f}", adjusted)
        if adjusted >= 1
        else brief(adjusted, 3),
        brief(before) if found.total else "0 / 0",
        brief(after),
    )
    return BarPair(name, (before, after), (theme().muted, colour), cells)


def _summary(found: NextWord) -> str:
    context, words = one_line(" ".join(found.given), 60), counted(found.followers, "different word")
    if not found.given:
        seen = f"A unigram model ignores the context. With </s>, it counts {words}, "
        seen += f"{found.total:,} in all."
    elif found.total:
        seen = f"In training, “{context}” comes {counted(found.total, 'time')}, before {words}."
    else:
        seen = f"“{context}” never comes in the training texts."
    others = counted(len(found.counts) - found.followers, "unseen word")
    gets = f"{100 * found.moved:.3g}% of the probability" if found.moved else "Nothing"
    return f"{seen}\n{gets} goes to the {others}."
