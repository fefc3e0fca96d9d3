"""The list of likely wrong labels, and the ranking behind it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.arrays import Indices
from explorer.corpus.annotations import is_by_model
from explorer.corpus.corpus import Corpus
from explorer.experiment.settings import Settings
from explorer.explain.wrong_labels import Suspect, rank_labels, ranking_settings
from explorer.export.cells import Cells
from explorer.gui.phrasing import naming_controls
from explorer.gui.state.labelling import label_names
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.tabs.evaluate.entries import EntryList, EntryModel, ListEntry
from explorer.gui.widgets.basics import button, column, label
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.table_view import ROOT, Index
from explorer.gui.widgets.view import View
from explorer.wording import number, one_line

_ABOUT = (
    "Each training text is scored by a model that did not train on it. A high loss means a wrong "
    "label or a hard text, so read the text before you relabel it."
)


class SuspectSource(Source):
    """The ranking stays while the user relabels, so that the list does not move under them."""

    def __init__(self, state: State) -> None:
        watched = state.corpus_changed, state.settings_changed, state.player.dataset_changed
        super().__init__(state, *watched, state.seal_changed)
        self.suspects: list[Suspect] = []
        self.message = ""
        """Why there are no suspects."""
        self.ranked = Corpus()
        self._settings: Settings | None = None
        self._request = object()

    def rank_again(self) -> None:
        self._settings = None
        self.invalidate()

    def update(self) -> None:
        corpus, settings = self.state.corpus, ranking_settings(self.state.settings)
        same = corpus.texts is self.ranked.texts and corpus.classes == self.ranked.classes
        if not same or settings != self._settings:
            self.ranked, self._settings, self._request = corpus, settings, object()
        found = self.jobs.get(self._request, partial(rank_labels, self.ranked, settings))
        # Relabelling can move a text that was ranked into the test set.
        sealed = sealed_texts(self.state).rows
        self.suspects = [
            suspect
            for suspect in found or ()
            if suspect.row not in sealed and not is_by_model(corpus, suspect.row)
        ]
        stopped = self.jobs.stopped if self.jobs.is_stopped else ""
        trouble = naming_controls(self.jobs.refusal(self._request)) or stopped
        self.message = "" if found else trouble or "Cross-validating…"


class SuspectModel(EntryModel):
    def __init__(self) -> None:
        super().__init__()
        self.suspects: list[Suspect] = []
        self.ranked = self.corpus = Corpus()

    @property
    def rows(self) -> Indices:
        return np.array([suspect.row for suspect in self.suspects], np.intp)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.suspects)

    def entry(self, place: int) -> ListEntry:
        row, loss, predicted = self.suspects[place]
        labels = self.corpus.labels[row]
        heading = "Label" if labels == self.ranked.labels[row] else "Now"
        return ListEntry(
            f"{place + 1:,}. {self.corpus.texts[row]}",
            self.corpus.class_named[labels[0]] if labels else None,
            f"{heading}: {one_line(label_names(labels), 60)}.",
            f"Predicted: {one_line(label_names(predicted), 60)}.",
            f"loss {number(loss, 2)}",
        )

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        lines: Cells = [
            [
                self.corpus.texts[row],
                label_names(self.ranked.labels[row]),
                label_names(predicted),
                number(loss),
                label_names(self.corpus.labels[row]),
            ]
            for row, loss, predicted in [self.suspects[at] for at in rows] or self.suspects
        ]
        return [["text", "label", "predicted", "loss", "label now"], *lines]


class WrongLabels(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.selection_changed)
        self.source = SuspectSource.shown_in(self)
        self._compact = style.compact
        self.model = SuspectModel()
        self.table = EntryList("Likely wrong labels", self.model, state)
        self.note = label("", "note", wrap=True)
        tip = "The list stays as it is while you relabel, until you rank the texts again."
        self.again = button("Rank again", self.source.rank_again, "link", tip=tip)
        policy = self.again.sizePolicy()
        policy.setRetainSizeWhenHidden(not style.slide)
        self.again.setSizePolicy(policy)
        self.setLayout(column(self.note, (self.table, 1), self.again, spacing=6))

    def refresh(self) -> None:
        source, model, corpus = self.source, self.model, self.state.corpus
        if source.suspects != model.suspects:
            model.beginResetModel()
            model.suspects, model.corpus, model.ranked = source.suspects, corpus, source.ranked
            model.endResetModel()
        model.corpus, model.ranked = corpus, source.ranked
        longest = max(map(len, corpus.class_named), default=0)
        model.long_names = self._compact or corpus.multi_label or longest > 10
        self.note.setText(source.message or _ABOUT)
        self.again.setVisible(source.ranked.labels != corpus.labels or source.jobs.is_stopped)
        self.table.follow_state()
