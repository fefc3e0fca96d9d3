"""Labelling one text at a time: whether that view is open, and which text comes next."""

from functools import partial

from PySide6.QtCore import Signal

from explorer.corpus.corpus import Labels
from explorer.explain.labelling_queue import Queue, rank
from explorer.gui.phrasing import undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.sealed_texts import sealed_texts
from explorer.gui.state.state import State
from explorer.gui.widgets.source import Source


class QueueSource(Source):
    answered = Signal()
    """The user has chosen a label."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.one_at_a_time = False
        self.order = "random"
        self.shows_guess = True
        self.queue = Queue()
        self.last_label = ""
        """A note of the label that was given last."""
        state.player.frame_shown.connect(self._follow_model)
        state.opened.connect(self._opened)
        self._opened()

    def choose_view(self, one_at_a_time: bool) -> None:
        self.one_at_a_time = one_at_a_time
        clusters = self.state.scene.choices.texts_clusters
        if one_at_a_time and not clusters and self.state.selected_row is None:
            self.go_on()
        self.changed.emit()

    def choose_order(self, order: str) -> None:
        self.order = order
        self.queue.shuffled, self.queue.ranking = order == "random", None
        if order == "unsure":
            labelling.ensure_model(self.state)
        self.invalidate()

    def show_guess(self, shown: bool) -> None:
        self.shows_guess = shown
        self.changed.emit()

    def go_on(self) -> None:
        self.state.select_row(self.queue.leave(self.state.corpus, self.state.selected_row))

    def go_back(self) -> None:
        self.state.select_row(self.queue.back(self.state.corpus, self.state.selected_row))

    def give(self, answer: Labels) -> None:
        state, at = self.state, self.state.selected_row
        if at in sealed_texts(state).rows:
            state.tell(sealed_texts(state).hint)
        elif at is not None:
            labelling.give(state, [at], answer)
            now = labelling.label_names(state.corpus.labels[at])
            self.last_label = f"Text {at + 1:,} is now “{now}”. {undo_hint()}"
            if answer is not None and not labelling.toggles(state.corpus, answer):
                self.go_on()
        self.answered.emit()
        self.changed.emit()

    def update(self) -> None:
        snapshot = self.state.snapshot
        if self.order == "unsure" and snapshot:
            ranking = self.jobs.newest("ranking", snapshot, partial(rank, snapshot))
            self.queue.ranking = ranking or self.queue.ranking

    def _follow_model(self) -> None:
        if self.order == "unsure":
            self.invalidate()

    def _opened(self) -> None:
        corpus = self.state.corpus
        self.jobs.clear()
        self.queue, self.last_label = Queue(shuffled=self.order == "random"), ""
        self.choose_view(bool(corpus.classes) and corpus.mostly_unlabelled)
