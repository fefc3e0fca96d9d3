"""The model's guesses in the table, and accepting those that are confident enough."""

from functools import partial

from explorer.corpus import edits
from explorer.corpus.annotations import rows_by_model
from explorer.explain.guesses import Guesses, guess
from explorer.gui.phrasing import undo_hint
from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, label, row
from explorer.gui.widgets.inputs import ValueBox
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.view import View
from explorer.wording import counted

_ACCEPT_TIP = (
    "Give each text without a label its guess, if the guess is this confident. These labels are "
    "marked as the model's, and are used only for training."
)


class GuessSource(Source):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.corpus_changed, quiet=True)
        self.shown = False
        self.least_percent = 90.0
        self.guesses: Guesses | None = None

    @property
    def is_current(self) -> bool:
        """The guesses follow an edit a moment later, and must not be accepted until then."""
        return self.guesses is not None and self.guesses.corpus is self.state.corpus

    def show(self, shown: bool) -> None:
        self.shown = shown
        if shown:
            labelling.ensure_model(self.state)
        self.invalidate()

    def update(self) -> None:
        snapshot, found = self.state.snapshot, None
        if self.shown and snapshot and not snapshot.untrained:
            found = self.jobs.newest("guesses", snapshot, partial(guess, snapshot))
        self.guesses = found if found and found.corpus.texts is self.state.corpus.texts else None


class GuessBar(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.source = GuessSource.shown_in(self)
        self.least = ValueBox("The lowest confidence to accept, in percent", 60)
        self.least.chosen.connect(self._least_chosen)
        self.accept = button("", self._accept, tip=_ACCEPT_TIP)
        self.note = label("", "note", wrap=True)
        self.remove = button("", self._remove, "link")
        words = label("Confidence of at least")
        self.setLayout(row(words, self.least, self.accept, (self.note, 1), self.remove))

    def refresh(self) -> None:
        source, guesses, corpus = self.source, self.source.guesses, self.state.corpus
        count = len(guesses.acceptable(source.least_percent / 100)) if guesses else 0
        self.least.show_value(f"{source.least_percent:g}%")
        self.accept.setText(f"Accept {counted(count, 'guess', 'guesses')}")
        self.accept.setEnabled(bool(count) and source.is_current)
        if guesses is None:
            note = "Guesses appear when the model has trained on texts of two classes."
        elif corpus.labelled_count == len(corpus):
            note = "Every text has a label already."
        else:
            note = "" if guesses.calibrated else "With this loss, confidence is not a probability."
        self.note.setText(note)
        by_model = len(rows_by_model(corpus))
        self.remove.setText(f"Remove the model's {counted(by_model, 'label')}")
        self.remove.setVisible(bool(by_model))

    def _least_chosen(self, value: float | str) -> None:
        if isinstance(value, str) or not 0 <= value <= 100:
            self.state.complain("The confidence must be from 0% to 100%. Type one such as 90%.")
        else:
            self.source.least_percent = value if value > 1 else 100 * value
        self.invalidate()

    def _accept(self) -> None:
        self.least.clearFocus()  # A confidence that is still being typed counts.
        source = self.source
        if source.guesses and source.is_current:
            accepted = source.guesses.accepted(source.least_percent / 100)
            if self.state.edit(partial(edits.accept_guesses, guesses=accepted)):
                self.state.tell(
                    f"The model labelled {counted(len(accepted), 'text')}. Its labels are used "
                    f"only for training. {undo_hint()}"
                )

    def _remove(self) -> None:
        rows = rows_by_model(self.state.corpus)
        if self.state.edit(partial(edits.set_labels, rows=rows, labels=None)):
            self.state.tell(f"Removed the model's {counted(len(rows), 'label')}. {undo_hint()}")
