"""Merging a partner's labels: the agreement, and the disagreements one at a time."""

from bisect import bisect_left, bisect_right
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from explorer.corpus import annotations, edits
from explorer.corpus.corpus import Corpus, Labels
from explorer.corpus.merging import Agreement, Merge, merge
from explorer.explain.hints import hint
from explorer.gui.phrasing import as_caption, naming_controls, undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.tabs.texts.side_cards import TextPane
from explorer.gui.theme.marks import mark_icon
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, message_label, row
from explorer.gui.widgets.dialogs import Inputs, ask_which
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import LineTable, TableLine
from explorer.gui.widgets.view import Card
from explorer.project.loading import LoadRequest, load
from explorer.wording import counted, number, one_line, percent, whole
from explorer.work import Work

_NO_PARTNER = "When two people label the same texts, you can measure how well they agree. " + hint(
    "Press “Merge a partner's labels…”, and choose their project or their file of texts."
)
_ABOUT_KAPPA = (
    "κ = (agreement − chance) / (1 − chance). It is 1 if you always agree, and 0 if you agree only "
    "as often as chance would. These figures are from before you settled any disagreement."
)


def _read_and_merge(corpus: Corpus, request: LoadRequest) -> Work[Merge]:
    loaded = yield from load(request)
    merged = yield from merge(corpus, loaded.experiment.corpus)
    return Merge(merged.corpus, (*merged.notes, *map(naming_controls, loaded.notes)))


def _about_keys(corpus: Corpus) -> str:
    keyed = labelling.keyed_answers(corpus).items()
    keys = ", ".join(f"{key} for “{one_line(labels[0], 24)}”" for key, labels in keyed if labels)
    return hint(f"Or press a class's number: {keys}.")


class PartnerCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        seal = state.seal_changed, state.player.dataset_changed
        super().__init__(state, style, state.corpus_changed, state.selection_changed, *seal)
        self._rows: list[int] = []
        """The open disagreements, without the sealed texts."""
        self._at: int | None = None
        self.merge = button("Merge a partner's labels…", self._choose_file, "primary")
        self.figures = LineTable("Agreement")
        self.place = label("", "heading")
        self.text = TextPane("huge")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.yours = button("", partial(self._settle_as, annotations.YOUR_LABEL))
        self.partners = button("", partial(self._settle_as, annotations.PARTNERS_LABEL))
        self.back = button("←  Back", partial(self._move, -1), tip="Left arrow key")
        self.skip = button("Skip  →", partial(self._move, 1), tip="Right arrow key")
        self._answers = holder(row(self.yours, self.partners, None, self.back, self.skip))
        self.keys = label("", "note", wrap=True)
        summary = holder(column(self.figures, label(_ABOUT_KAPPA, "note", wrap=True), None))
        summary.setFixedWidth(theme().px(330))
        stepping = column(self.place, self._answers, self.keys, (self.text, 1), spacing=14)
        self._body = holder(row((stepping, 1), summary, spacing=28, margin=10))
        self.message = message_label()
        self.message.setText(_NO_PARTNER)
        body = (self._body, 1), (self.message, 1)
        self.fill("agreement", "Agreement with a partner", [None, self.merge], *body)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def refresh(self) -> None:
        corpus, sealed = self.state.corpus, sealed_texts(self.state).rows
        found, unsettled = Agreement.of(corpus), annotations.unsettled_rows(corpus)
        self._rows = rows = [each for each in unsettled if each not in sealed]
        place = bisect_left(rows, self.state.selected_row or 0) % max(1, len(rows))
        self._at = at = rows[place] if rows else None
        self._body.setVisible(bool(found.texts))
        self.message.setVisible(not found.texts)
        figures = {
            "Texts that you both labelled": whole(found.texts),
            "Disagreements": whole(found.texts - found.agreed),
            "Agreement": percent(found.share or 0),
            "Agreement by chance": percent(found.chance),
            "Cohen's κ": "–" if found.kappa is None else number(found.kappa),
        }
        lines = [TableLine(name, (value,)) for name, value in figures.items()]
        self.figures.show_lines(TableLine("Measure", ("Value",)), lines)
        self._answers.setVisible(at is not None)
        self.keys.setText(_about_keys(corpus))
        self.keys.setVisible(at is not None and not (corpus.multi_label or self.panel_style.slide))
        if at is None:
            self.place.setText("No disagreement is left to settle")
            hidden = (
                f"Sealed test texts with a disagreement: {len(unsettled):,}. They keep your label."
            )
            self.text.show_text(None, hidden if unsettled else "")
            return
        # The settled ones keep their numbers, so that the count goes up as the user goes on.
        every = sorted({*annotations.disagreeing_rows(corpus), *rows} - {*sealed})
        self.place.setText(
            f"Text {at + 1:,}: disagreement {every.index(at) + 1:,} of {len(every):,} "
            f"({len(rows):,} left to settle)"
        )
        self.text.show_text(corpus.texts[at], "")
        for choice, words, column_name in (
            (self.yours, "Keep yours", annotations.YOUR_LABEL),
            (self.partners, "Take your partner's", annotations.PARTNERS_LABEL),
        ):
            labels = annotations.noted_labels(corpus, column_name, at)
            choice.setText(as_caption(f"{words}: {one_line(labelling.label_names(labels), 24)}"))
            choice.setIcon(mark_icon(corpus.class_named.get(labels[0]) if labels else None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        corpus = self.state.corpus
        keyed, character = labelling.keyed_answers(corpus), labelling.typed(event)
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._move(1 if event.key() == Qt.Key.Key_Right else -1)
        elif character in keyed and not (event.isAutoRepeat() or corpus.multi_label):
            self._settle(keyed[character])
        else:
            super().keyPressEvent(event)

    def _move(self, by: int) -> None:
        if self._at is not None:
            place = bisect_right(self._rows, self._at) - 1 + by
            self.state.select_row(self._rows[place % len(self._rows)])

    def _settle_as(self, column_name: str) -> None:
        if self._at is not None:
            self._settle(annotations.noted_labels(self.state.corpus, column_name, self._at))

    def _settle(self, labels: Labels) -> None:
        if (at := self._at) is not None:
            self.state.select_row(at)  # So that undo comes back to this text.
            self.state.edit(partial(edits.settle, row=at, labels=labels))

    def _choose_file(self) -> None:
        state, before = self.state, self.state.corpus
        if self._rows:
            state.complain(
                f"Settle the {counted(len(self._rows), 'open disagreement')} first. Another merge "
                "would replace your partner's labels."
            )
        elif paths := ask_which(self, "Choose your partner's project or file of texts"):
            Inputs.of(self).add(paths)
            work = _read_and_merge(before, LoadRequest(paths, to_train=False))
            state.worker.submit("merge", work, partial(_take, state, before))


def _take(state: State, before: Corpus, merged: Merge) -> None:
    if state.corpus is not before:
        state.complain("The texts changed while the file was being read. Choose it again.")
    elif state.edit(lambda _: merged.corpus):
        state.select_row(None)  # So that the first disagreement is shown.
        shared = counted(Agreement.of(merged.corpus).texts, "text")
        added = counted(len(merged.corpus) - len(before), "text")
        state.tell(
            f"Compared the labels of {shared}, and added {added}. {undo_hint()}", merged.notes
        )
