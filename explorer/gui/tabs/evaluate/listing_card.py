"""The texts to look into: the mistakes, one cell of the matrix, or the likely wrong labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from explorer.arrays import Indices
from explorer.corpus import annotations
from explorer.corpus.corpus import Corpus, Labels, Part
from explorer.explain.evaluation import Cell, Evaluation
from explorer.explain.tag_counts import count_tags
from explorer.export.cells import Cells
from explorer.gui.phrasing import as_tooltip, undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.card import EvaluationCard, styles_of
from explorer.gui.tabs.evaluate.entries import EntryList, EntryModel, ListEntry
from explorer.gui.tabs.evaluate.wrong_labels import WrongLabels
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.inputs import Choices, TextBox
from explorer.gui.widgets.label_menu import fill_with_answers
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.table import LineTable, TableLine
from explorer.gui.widgets.table_view import ROOT, Index
from explorer.wording import counted, number, one_line, percent, whole

_TAGS_IN_SIGHT = 5
_TAGS_TIP = "Type what kind of mistake the selected text is, and press Enter. Commas separate tags."


class ListingModel(EntryModel):
    def __init__(self) -> None:
        super().__init__()
        self.evaluation: Evaluation | None = None
        self.texts: Indices = np.zeros(0, np.intp)
        """Places in the evaluation's arrays."""
        self.has_tags = False
        self.tagged = Corpus()
        """The corpus whose tags are shown. Its rows are those of the evaluation."""

    @property
    def rows(self) -> Indices:
        return self.evaluation.rows[self.texts] if self.evaluation else self.texts

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.texts)

    def entry(self, place: int) -> ListEntry:
        found, text = self.evaluation, self.texts[place]
        assert found is not None
        tags = self._tags(text)
        return ListEntry(
            found.trained.dataset.corpus.texts[found.rows[text]],
            styles_of(found)[found.actual[text]],
            f"True: {one_line(found.names[found.actual[text]], 60)}.",
            f"Predicted: {one_line(found.names[found.predicted[text]], 60)}.",
            f"p = {number(found.probability(text))}",
            f"Tags: {one_line(tags)}" if tags else "",
        )

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        found = self.evaluation
        if not found:
            return []
        texts, names = found.trained.dataset.corpus.texts, found.names
        lines: Cells = [
            [
                texts[found.rows[at]],
                names[found.actual[at]],
                names[found.predicted[at]],
                number(found.probability(at)),
                *[self._tags(at)] * self.has_tags,
            ]
            for at in (self.texts[list(rows)] if rows else self.texts)
        ]
        return [["text", "true", "predicted", "p", *["tags"] * self.has_tags], *lines]

    def _tags(self, text: int) -> str:
        assert self.evaluation is not None
        return ", ".join(annotations.tags_of(self.tagged, self.evaluation.rows[text]))


class TagCounts(LineTable):
    def figure_name(self) -> str:
        """In a report it has its own name, and not that of the list above it."""
        return self.accessibleName()


def _note(evaluation: Evaluation, cell: Cell | None, amount: int) -> str:
    names = [one_line(name, 40) for name in evaluation.names]
    texts, mistakes = counted(amount, "text"), counted(amount, "mistake")
    if cell:
        actual, predicted = names[cell[0]], names[cell[1]]
        listed = f"The model predicts “{predicted}” for {texts} whose true class is “{actual}”."
    elif evaluation.trained.problem.multi_label:
        listed = f"The model makes {mistakes} on the label “{names[1]}”."
    else:
        listed = f"The model makes {mistakes}."
    if not amount:
        return listed
    if evaluation.trained.calibrated:
        return f"{listed} p is the probability that it gives to its prediction."
    return f"{listed} p is its score converted to the range 0 to 1, and is not a real probability."


class ListingCard(EvaluationCard):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style, state.selection_changed, state.corpus_changed)
        self._listed: object = None
        self._row: int | None = None
        """The selected text, if it is in the list and may be changed."""
        self.model = ListingModel()
        self.table = EntryList("Texts listed", self.model, state)
        self.back = button("Show all mistakes", lambda: state.scene.set(evaluate_cell=None), "link")
        self.note = label("", "note", wrap=True)
        self.counts = TagCounts("Counts of the tags", scrolls=True)
        self.mistakes = holder(column(self.note, (self.table, 1), self.counts, spacing=6))
        self.wrong_labels = WrongLabels(state, style)
        self.wrong_labels.hide()
        lists = {"mistakes": "Mistakes", "wrong_labels": "Likely wrong labels"}
        self.which = Choices(lists, lambda name: state.scene.set(evaluate_list=name))
        self.relabel = button("Label as…", tip="Relabel the selected text (or press a number)")
        self._answers = QMenu(self)
        self._answers.aboutToShow.connect(self._offer_answers)
        self.relabel.setMenu(self._answers)
        self.tags = TextBox("Tags")
        self.tags.setToolTip(as_tooltip(_TAGS_TIP))
        self.tags.chosen.connect(self._tag)
        self.fill_body(
            "mistakes",
            "Most confident mistakes",
            [None, self.back],
            style.off_slide(row(self.which, None)),
            (self.mistakes, 1),
            (self.wrong_labels, 1),
            style.off_slide(row(self.relabel, (self.tags, 1))),
        )
        self.wrong_labels.source.changed.connect(self.invalidate)

    def present(self, evaluation: Evaluation) -> None:
        state, cell = self.state, self.chosen_cell(evaluation)
        of_mistakes = state.scene.choices.evaluate_list == "mistakes"
        self.which.show_value(state.scene.choices.evaluate_list)
        self.mistakes.setVisible(of_mistakes)
        self.wrong_labels.setVisible(not of_mistakes)
        self.back.setVisible(of_mistakes and cell is not None)
        if of_mistakes:
            self.title.setText("Texts in this cell" if cell else "Most confident mistakes")
            self._show_mistakes(evaluation, cell)
        else:
            self.title.setText("Highest cross-validated loss")
        on_test = of_mistakes and evaluation.part == Part.TEST
        listing = self.model if of_mistakes else self.wrong_labels.model
        # The evaluation follows an edit a moment later, so its rows may be those of other texts.
        current = evaluation.trained.dataset.source.texts is state.corpus.texts
        listed = current and not on_test and bool((listing.rows == state.selected_row).any())
        self._row = state.selected_row if listed else None
        self._show_editors(on_test)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keyed, character = labelling.keyed_answers(self.state.corpus), labelling.typed(event)
        if character in keyed and not event.isAutoRepeat():
            self._give(keyed[character])
        else:
            super().keyPressEvent(event)

    def _show_mistakes(self, evaluation: Evaluation, cell: Cell | None) -> None:
        model, bar, corpus = self.model, self.table.verticalScrollBar(), self.state.corpus
        evaluated = evaluation.trained.dataset.source
        model.tagged = corpus if corpus.texts is evaluated.texts else evaluated
        if evaluation is not model.evaluation or cell != self._listed:
            scrolled = bar.value() if cell == self._listed else 0
            model.beginResetModel()
            model.evaluation, model.texts, self._listed = evaluation, evaluation.listing(cell), cell
            model.long_names = self.panel_style.compact or max(map(len, evaluation.names)) > 10
            model.endResetModel()
            bar.setValue(scrolled)
        self.note.setText(_note(evaluation, cell, len(model.texts)))
        counts = count_tags(model.tagged, model.rows)
        model.has_tags = bool(counts)
        # If the rows grew with the first tag, the next click would land on another text.
        model.has_remarks = model.has_tags or not self.panel_style.slide
        lines = [
            TableLine(tag, (whole(count), percent(count / len(model.texts))))
            for tag, count in counts
        ]
        self.counts.show_lines(TableLine("Tag", ("Texts" if cell else "Mistakes", "Share")), lines)
        self.counts.setFixedHeight((1 + min(len(lines), _TAGS_IN_SIGHT)) * self.counts.pitch)
        self.counts.setVisible(bool(lines))
        self.table.follow_state()

    def _show_editors(self, on_test: bool) -> None:
        at = self._row
        self.relabel.setEnabled(at is not None)
        self.tags.setEnabled(at is not None)
        if at is not None:
            advice = "Kind of mistake, such as negation"
        elif on_test:
            advice = "Test texts cannot be changed here"
        else:
            advice = "Select a text to name the kind of mistake"
        self.tags.setPlaceholderText(advice)
        tags = () if at is None else annotations.tags_of(self.state.corpus, at)
        self.tags.show_value(", ".join(tags))

    def _offer_answers(self) -> None:
        fill_with_answers(self._answers, self.state.corpus, self._give)

    def _give(self, answer: Labels) -> None:
        state, at, before = self.state, self._row, self.state.corpus
        if at is not None:
            labelling.give(state, [at], answer)
            if state.corpus is not before:
                now = labelling.label_names(state.corpus.labels[at])
                state.tell(f"Text {at + 1:,} is now “{now}”. {undo_hint()}")

    def _tag(self, typed: str) -> None:
        if self._row is not None:
            corpus = annotations.set_tags(self.state.corpus, self._row, [typed])
            self.state.revise("the tags", lambda run: replace(run, corpus=corpus))
            (self.table if self.mistakes.isVisible() else self.wrong_labels.table).setFocus()
