"""What the user is working on. Views read it and ask it for changes; nothing else changes it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus
from explorer.corpus.history import History, what_differs
from explorer.engine.plan import Intervention, SetWeight
from explorer.engine.settings import StepSettings
from explorer.errors import Refusal
from explorer.experiment import interventions
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import SHAPE_THE_RUN, Settings
from explorer.experiment.snapshot import Snapshot
from explorer.gui.player import Player
from explorer.gui.scene import Scene
from explorer.gui.worker import Worker
from explorer.insight.notation import USUAL, Notation, notation_of
from explorer.insight.pins import Pin
from explorer.project.storing import Project
from explorer.work import Work


class Notice(NamedTuple):
    text: str
    kind: Literal["news", "question", "problem"] = "news"
    details: tuple[str, ...] = ()
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()
    """Buttons, each with what it does."""


class Version(NamedTuple):
    """Tells one state of the user's work from another."""

    history: History
    revision: int
    settings: Settings
    interventions: tuple[Intervention, ...]


class Desk(NamedTuple):
    """The user's work with its history and its view, as it is set aside."""

    project: Project
    history: History
    path: Path | None
    saved: Version | None
    choices: dict[str, Any]
    pins: dict[str, Pin]


class State(QObject):
    opened = Signal()
    """Other texts took the place of the old. The `_changed` signals follow."""
    corpus_changed = Signal()
    settings_changed = Signal()
    selection_changed = Signal()
    saved_changed = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.experiment = Experiment(Corpus(), Settings())
        self.selected_row: int | None = None
        self.selected_feature: str | None = None
        self.new_texts = ""
        """What is typed to be added, one text a line."""
        self.history = History(self.corpus)
        self.path: Path | None = None
        """The project file, once there is one."""
        self._saved: Version | None = self.version
        self.worker = Worker(self)
        self.worker.refused.connect(self.complain)
        self.player = Player(self, self.worker, lambda: self.experiment)
        self.player.wants_epochs.connect(self._set_epochs)
        self.player.frame_shown.connect(self._frame_shown)
        self._settings_shown = self.settings
        self.settings_changed.connect(self._note_settings)
        self.scene = Scene(self)

    @property
    def corpus(self) -> Corpus:
        return self.experiment.corpus

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def settings_now(self) -> Settings:
        """With the mid-run changes up to this step."""
        if not self.experiment.interventions:
            return self.settings
        return interventions.settings_at(self.experiment, self.player.step)

    @property
    def dataset(self) -> Dataset | None:
        """It follows an edit a moment later, so take its texts from `dataset.corpus`."""
        return self.player.dataset

    @property
    def snapshot(self) -> Snapshot | None:
        return self.player.snapshot

    @property
    def pictured(self) -> Snapshot | None:
        """What the map and the bars show: the snapshot, or an earlier moment within its step."""
        preview, snapshot = self.scene.preview, self.snapshot
        if preview and snapshot and preview.record is snapshot.record:
            return preview if preview.atlas is snapshot.atlas else snapshot
        return snapshot

    @property
    def notation(self) -> Notation:
        problem = self.dataset and self.dataset.problem
        return notation_of(self.scene.get("notation"), len(problem.training)) if problem else USUAL

    @property
    def project(self) -> Project:
        return Project(self.experiment, self.player.point)

    @property
    def version(self) -> Version:
        history = self.history
        return Version(history, history.revision, self.settings, self.experiment.interventions)

    @property
    def unsaved(self) -> bool:
        """Whether there is work to lose. Settings count only in a project: a sample is for play."""
        if self._saved is None:
            return True
        return self.version != self._saved if self.path else self.version[:2] != self._saved[:2]

    def open(
        self,
        experiment: Experiment,
        point: Fraction = Fraction(0),
        path: Path | None = None,
        *,
        saved: bool = True,
    ) -> None:
        """`saved` is False for work that exists nowhere else, such as what was recovered."""
        self.experiment, self.history, self.path = experiment, History(experiment.corpus), path
        self._saved = self.version if saved else None
        self._begin(point)

    def desk(self) -> Desk:
        scene = self.scene
        return Desk(self.project, self.history, self.path, self._saved, scene.choices, scene.pins)

    def restore(self, desk: Desk) -> None:
        self.experiment = replace(desk.project.experiment, corpus=desk.history.corpus)
        self.history = desk.history
        self.path, self._saved = desk.path, desk.saved
        self._begin(desk.project.point)
        self.scene.replace(desk.choices, desk.pins.values())

    def rerun(self, experiment: Experiment, point: Fraction) -> None:
        """Another run on the same texts, with the present one left as a ghost."""
        self.player.go_to(point)
        self._revise(lambda: experiment)

    def _begin(self, point: Fraction) -> None:
        self.selected_row = self.selected_feature = None
        self.scene.unpin(*self.scene.pins)
        self.player.start_over(point)
        self.opened.emit()
        self.corpus_changed.emit()
        self.settings_changed.emit()
        self.selection_changed.emit()
        self.saved_changed.emit()

    def change(self, **changes: Any) -> None:
        """Change settings. A value that cannot be is explained, and the controls spring back."""
        step = self.player.step
        from_here = (
            self.scene.get("from here") and changes.keys() <= StepSettings.model_fields.keys()
        )
        if from_here and step:
            self._revise(lambda: interventions.from_step(self.experiment, step, changes, ()))
        else:
            self._revise(lambda: interventions.for_whole_run(self.experiment, changes))

    def choose_map(self, plane: str) -> None:
        """Two features trains on its axes. Leaving it gives the model of all the words back."""
        dataset, experiment, on_axes = self.dataset, self.experiment, plane == "features"
        if on_axes and self.settings.has_fixed_axes:
            return
        if dataset and dataset.input_plane:
            experiment = interventions.without_weights_of(experiment, dataset.input_plane.names)
        changes = {"plane": plane, "train_on_axes": on_axes}
        self._revise(lambda: interventions.for_whole_run(experiment, changes))

    def set_weights(self, weights: Sequence[SetWeight]) -> None:
        """Set weights by hand at this step, for SGD to go on from."""
        self.player.pause()
        step = self.player.step
        self._revise(lambda: interventions.from_step(self.experiment, step, {}, weights))

    def clear_interventions(self) -> None:
        self._revise(lambda: replace(self.experiment, interventions=()))

    def edit(self, edit: Callable[[Corpus], Corpus]) -> bool:
        """Apply an edit to the texts or classes. If it is refused, say why and return False."""
        try:
            corpus = edit(self.corpus)
        except Refusal as refusal:
            self.complain(str(refusal))
            return False
        if corpus is not self.corpus:
            self.history.push(corpus, self.selected_row)
            self._show_edit(self.selected_row)
        return True

    def add_new_texts(self) -> bool:
        """Returns False if they are refused, and so are still to be added."""
        typed, self.new_texts = self.new_texts, ""
        if not self.edit(partial(edits.add_texts, texts=typed.split("\n"))):
            self.new_texts = typed
        return not self.new_texts

    def undo(self) -> None:
        if self.history.can_undo:
            before = self.corpus
            self._show_edit(self.history.undo(self.selected_row))
            self.tell(f"Undid a change to {what_differs(before, self.corpus)}.")

    def redo(self) -> None:
        if self.history.can_redo:
            before = self.corpus
            self._show_edit(self.history.redo(self.selected_row))
            self.tell(f"Redid a change to {what_differs(before, self.corpus)}.")

    def mark_saved(self, version: Version, path: Path | None) -> None:
        if version.history is self.history:
            self._saved, self.path = version, path
            self.saved_changed.emit()

    def select_row(self, row: int | None) -> None:
        if row != self.selected_row:
            self.selected_row = row
            self.selection_changed.emit()

    def select_feature(self, feature: str | None) -> None:
        if feature != self.selected_feature:
            self.selected_feature = feature
            self.selection_changed.emit()

    def tell(self, text: str, details: tuple[str, ...] = ()) -> None:
        self.noticed.emit(Notice(text, "news", details))

    def complain(self, text: str) -> None:
        self.noticed.emit(Notice(text, "problem"))

    def write(self, export: Work[None], news: str, details: tuple[str, ...] = ()) -> None:
        """Write a file on the worker, then tell the `news`."""
        self.worker.complete("export")
        self.worker.submit("export", export, lambda _: self.tell(news, details))

    def close(self) -> None:
        self.worker.complete("export")
        self.player.stop()
        self.worker.stop()

    def _revise(self, revise: Callable[[], Experiment]) -> None:
        try:
            old, new = self.experiment, revise()
        except Refusal as refusal:
            self.complain(str(refusal))
        else:
            if new != old:
                self.experiment = new
                same_run = not new.settings.differences(old.settings) & (SHAPE_THE_RUN - {"epochs"})
                self.player.redo(leave_ghost=not same_run or new.interventions != old.interventions)
        self.settings_changed.emit()
        self.saved_changed.emit()

    def _frame_shown(self) -> None:
        """The controls follow the run through its mid-run changes."""
        if self.experiment.interventions and self.settings_now != self._settings_shown:
            self.settings_changed.emit()

    def _note_settings(self) -> None:
        self._settings_shown = self.settings_now

    def _show_edit(self, row: int | None) -> None:
        corpus, selected = self.history.corpus, self.selected_row
        self.experiment = replace(self.experiment, corpus=corpus)
        self.selected_row = None if row is None or not len(corpus) else min(row, len(corpus) - 1)
        self.player.redo(leave_ghost=True)
        self.corpus_changed.emit()
        self.saved_changed.emit()
        if self.selected_row != selected:
            self.selection_changed.emit()

    def _set_epochs(self, epochs: int) -> None:
        self.change(epochs=epochs)
