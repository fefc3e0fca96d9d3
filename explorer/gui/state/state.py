"""What the user is working on. Views read it and ask it for changes; nothing else changes it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus
from explorer.corpus.history import History, what_differs
from explorer.engine.plan import Intervention, SetWeight
from explorer.engine.settings import StepSettings
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import (
    Experiment,
    for_whole_run,
    from_step,
    without_weights_of,
)
from explorer.experiment.settings import SHAPE_THE_RUN, Settings
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.starting import CHOICES, Profile, followers, following_note
from explorer.explain.comparison.pins import pin_after
from explorer.explain.notation import USUAL, Notation, notation_of
from explorer.gui.phrasing import naming_controls
from explorer.gui.state.lesson_draft import Draft
from explorer.gui.state.player import Player
from explorer.gui.state.scene import Scene
from explorer.gui.state.user_work import DRAFT, WEIGHTS, UserWork, unsaved_kinds, work_in
from explorer.gui.state.worker import Worker
from explorer.lessons.scene import SceneChoices, choice_after
from explorer.maps.settings import MapSettings
from explorer.project.storing import Project
from explorer.work import Work


class Notice(NamedTuple):
    text: str
    kind: Literal["news", "question", "problem"] = "news"
    details: tuple[str, ...] = ()
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()
    """Buttons, each with what it does."""


class Change(NamedTuple):
    """One thing to undo."""

    what: str
    sets_epochs: bool = False
    classes: ClassChange | None = None


class UndoStep(NamedTuple):
    """How things stood on the other side of a change."""

    change: Change
    row: int | None
    settings: Settings
    interventions: tuple[Intervention, ...]
    given: frozenset[str]


class Saved(NamedTuple):
    """The work as it was opened or last saved, and the project file if there is one."""

    work: UserWork
    path: Path | None = None
    digest: bytes | None = None


class SetAside(NamedTuple):
    """The user's work with its history and its view."""

    project: Project
    history: History[UndoStep]
    saved: Saved
    choices: SceneChoices


class State(QObject):
    opened = Signal()
    """Other texts took the place of the old. The `_changed` signals follow."""
    corpus_changed = Signal()
    settings_changed = Signal()
    selection_changed = Signal()
    saved_changed = Signal()
    """The work, its history, or how much of it is saved."""
    class_changed = Signal(ClassChange, object)
    """With the edited corpus if the change is being undone, else with None."""
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.experiment = Experiment(Corpus(), Settings())
        self.selected_row: int | None = None
        self.selected_feature: str | None = None
        self.new_texts = ""
        """What is typed to be added, one text a line."""
        self.author = self.notes = ""
        self._as_opened = self.settings
        self.history: History[UndoStep] = History(self.corpus)
        self.draft = Draft(self.saved_changed.emit)
        self._dragging = QTimer(self, interval=20)
        self._dragging.timeout.connect(self._watch_drag)
        self.worker = Worker(self)
        self.worker.refused.connect(self.complain)
        self.player = Player(self, self.worker, lambda: self.experiment)
        self.player.wants_epochs.connect(self._set_epochs)
        self.player.frame_shown.connect(self._frame_shown)
        self._settings_shown = self.settings
        self.settings_changed.connect(self._note_settings)
        self.scene = Scene(self)
        self.saved = Saved(self.work)
        self.scene.pins_changed.connect(self.saved_changed)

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
        return self.experiment.settings_at(self.player.step)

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
            return preview if preview.map_layout is snapshot.map_layout else snapshot
        return snapshot

    @property
    def notation(self) -> Notation:
        problem = self.dataset and self.dataset.problem
        name, plain = self.scene.choices.notation, self.experiment.plain
        return notation_of(name, len(problem.training), plain=plain) if problem else USUAL

    @property
    def project(self) -> Project:
        return Project(
            self.experiment,
            self.player.point,
            self.scene.pins,
            self.new_texts,
            self.author,
            self.notes,
        )

    @property
    def path(self) -> Path | None:
        return self.saved.path

    @property
    def work(self) -> UserWork:
        return work_in(self.project, self.history.revision)

    @property
    def unsaved_in_project(self) -> list[str]:
        """The kinds of work that opening other texts would lose. The draft outlasts that."""
        return unsaved_kinds(self.work, self.saved.work, in_project=self.path is not None)

    @property
    def unsaved(self) -> list[str]:
        return self.unsaved_in_project + [DRAFT] * self.draft.unsaved

    def open(self, experiment: Experiment, point: Fraction = Fraction(0)) -> None:
        self.open_project(Project(experiment, point))

    def open_project(
        self, project: Project, path: Path | None = None, *, saved: bool = True
    ) -> None:
        """`saved` is False for work that exists nowhere else, such as what was recovered."""
        self.history = History(project.experiment.corpus)
        self.saved = Saved(work_in(project, 0) if saved else {}, path, project.digest)
        self._begin(project)
        if project.draft:
            with self.complaining():
                self.draft.recover(project.draft)

    def set_aside(self) -> SetAside:
        return SetAside(self.project, self.history, self.saved, self.scene.choices)

    def restore(self, aside: SetAside) -> None:
        self.history, self.saved = aside.history, aside.saved
        experiment = replace(aside.project.experiment, corpus=aside.history.corpus)
        self._begin(aside.project._replace(experiment=experiment))
        self.scene.replace(aside.choices, aside.project.pins)

    def mark_unmodified(self) -> None:
        """A lesson's page has set this up, so none of it is the user's to save or to undo."""
        self.history, self.new_texts = History(self.corpus), ""
        self.mark_saved(self.history, Saved(self.work))
        self.corpus_changed.emit()

    def rerun(self, experiment: Experiment, point: Fraction) -> None:
        """Another run on the same texts, with the present one left as a ghost."""
        self.player.go_to(point)
        self._revise(lambda: experiment, undoable=False)

    def use(self, experiment: Experiment, point: Fraction) -> None:
        """Another model of the same texts, as one change to undo."""
        self._revise(lambda: experiment, "the model")
        self.player.go_to(point)

    def _begin(self, project: Project) -> None:
        self.experiment, self.new_texts = project.experiment, project.new_texts
        self.author, self.notes = project.author, project.notes
        self.selected_row = self.selected_feature = None
        self._as_opened, self.scene.cross_validated = self.settings, False
        self.scene.pins = dict(project.pins)
        self.player.start_over(project.point)
        self.scene.pins_changed.emit()
        self.opened.emit()
        self.corpus_changed.emit()
        self.settings_changed.emit()
        self.selection_changed.emit()
        self.saved_changed.emit()

    def change(self, **changes: Any) -> None:
        """Change settings. A value that cannot be is explained, and the controls spring back."""
        step = self.player.step
        what = f"“{next(iter(changes)).replace('_', ' ')}”" if len(changes) == 1 else "the settings"
        from_here = (
            self.scene.choices.from_here and changes.keys() <= StepSettings.model_fields.keys()
        )
        following: dict[str, Any] = {}

        def changed() -> Experiment:
            following.update(self._followers(changes))
            run = replace(self.experiment, given=self.experiment.given.union(changes))
            if from_here and step:
                return from_step(run, step, changes | following, ())
            return for_whole_run(run, changes | following)

        self._revise(changed, what)
        if following:
            self.tell(following_note(following))

    def variant(self, changes: dict[str, Any]) -> Experiment:
        """The experiment as it would be with these settings, and with those that follow them."""
        return for_whole_run(self.experiment, changes | self._followers(changes))

    def change_every_row(self, **changes: Any) -> None:
        """Change the model in use and all the rows of Compare, and give them the same map."""
        self.change(**changes)
        shared = dict(self.settings.only(MapSettings)) | changes
        for letter, pin in self.scene.pins.items():
            self.scene.revise_pin(letter, settings=pin.settings.changed(**shared), accuracy=None)

    def _followers(self, changes: dict[str, Any]) -> dict[str, Any]:
        if self.dataset is None or CHOICES.isdisjoint(changes):
            return {}
        before, given = self.settings_now, self.experiment.given.union(changes)
        profile = Profile.of(self.dataset)
        return followers(profile, before, before.changed(**changes), self._as_opened, given)

    def choose_map(self, plane: str) -> None:
        """Two features trains on its axes. Leaving it gives the model of all the words back."""
        dataset, experiment, on_axes = self.dataset, self.experiment, plane == "features"
        if on_axes and self.settings.has_fixed_axes:
            return
        if dataset and dataset.input_plane:
            experiment = without_weights_of(experiment, dataset.input_plane.names)
        changes = {"plane": plane, "train_on_axes": on_axes}
        self._revise(lambda: for_whole_run(experiment, changes), "the map")

    def set_weights(self, weights: Sequence[SetWeight]) -> None:
        """Set weights by hand at this step, for SGD to go on from."""
        self.player.pause()
        step, settings = self.player.step, self.settings
        if settings.average and step:
            self.complain("These are averaged weights, which can be set only at step 0. Rewind.")
        elif not settings.bias and any(own.feature is None and own.value for own in weights):
            self.complain("The bias is turned off, under More → Model. Nothing was changed.")
        else:
            self._revise(lambda: from_step(self.experiment, step, {}, weights), "the weights")

    def drag_weights(self, weights: Sequence[SetWeight]) -> None:
        """A dragged line is like a slider: outside a project, it is not work to ask about."""
        if self.path is None:
            given = {(self.player.step, weight) for weight in weights}
            work = self.saved.work
            self.saved = Saved({**work, WEIGHTS: work.get(WEIGHTS, frozenset()) | given})
        self.set_weights(weights)

    def clear_interventions(self) -> None:
        self._revise(lambda: replace(self.experiment, interventions=()), "the run")

    def edit(self, edit: Callable[[Corpus], Corpus], merged_into: str | None = None) -> bool:
        """Apply an edit to the texts or classes. If it is refused, say why and return False."""
        try:
            corpus = edit(self.corpus)
        except Refusal as refusal:
            self.complain(str(refusal))
            return False
        if corpus is not self.corpus:
            classes = ClassChange.between(self.corpus, corpus, merged_into)
            change = Change(what_differs(self.corpus, corpus), classes=classes)
            self.history.push(corpus, self._undo_step(change))
            settings, changes = self.settings, self.experiment.interventions
            if classes:
                settings = classes.settings(self._with_axes_kept(classes))
                changes = classes.interventions(changes, settings)
            self._show_step(
                UndoStep(change, self.selected_row, settings, changes, self.experiment.given)
            )
        return True

    def set_new_texts(self, typed: str) -> None:
        self.new_texts = typed
        self.saved_changed.emit()

    def set_notes(self, author: str, notes: str) -> None:
        self.author, self.notes = author, notes
        self.saved_changed.emit()

    def add_new_texts(self) -> bool:
        """Returns False if they are refused, and so are still to be added."""
        typed, self.new_texts = self.new_texts, ""
        if not self.edit(partial(edits.add_texts, texts=typed.split("\n"))):
            self.new_texts = typed
        return not self.new_texts

    def undo(self) -> None:
        if step := self.history.previous:
            self.history.undo(self._undo_step(step.change))
            self._show_step(step, back=self.corpus)
            self.tell(f"Undid a change to {step.change.what}.")

    def redo(self) -> None:
        if step := self.history.following:
            self.history.redo(self._undo_step(step.change))
            self._show_step(step)
            self.tell(f"Redid a change to {step.change.what}.")

    def mark_saved(self, history: History[UndoStep], saved: Saved) -> None:
        """`history` tells whether the same texts are still open."""
        if history is self.history:
            self.saved = saved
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
        self.noticed.emit(Notice(naming_controls(text), "problem"))

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """A refusal ends the block, and the user is told why."""
        try:
            yield
        except Refusal as refusal:
            self.complain(str(refusal))

    def write(self, export: Work[None], news: str, details: tuple[str, ...] = ()) -> None:
        """Write a file on the worker, then tell the `news`."""
        self.worker.wait_for("export")
        self.worker.submit("export", export, lambda _: self.tell(news, details))

    def close(self) -> None:
        self.player.stop()
        self.worker.wait_for("export")
        self.worker.stop()

    def _revise(
        self, revise: Callable[[], Experiment], what: str = "", *, undoable: bool = True
    ) -> None:
        with self.complaining():
            if (new := revise()) != self.experiment:
                if undoable:
                    self._remember(Change(what, new.settings.epochs != self.settings.epochs), new)
                self._run(new)
        self.settings_changed.emit()
        self.saved_changed.emit()

    def _run(self, new: Experiment) -> None:
        old, self.experiment = self.experiment, new
        differing = new.settings.differences(old.settings) & (SHAPE_THE_RUN - {"epochs"})
        same = (new.corpus, new.interventions) == (old.corpus, old.interventions)
        self.player.redo(leave_ghost=bool(differing) or not same)

    def _remember(self, change: Change, new: Experiment) -> None:
        """All that changes while the mouse button stays down is one change."""
        self._watch_drag()
        last = self.history.previous
        if not (self._dragging.isActive() and last and last.change == change):
            self.history.push(self.corpus, self._undo_step(change))
            self._dragging.start()
            self._watch_drag()
        elif (last.settings, last.interventions) == (new.settings, new.interventions):
            self.history.retract()
            self._dragging.stop()

    def _watch_drag(self) -> None:
        if not QGuiApplication.mouseButtons():
            self._dragging.stop()

    def _undo_step(self, change: Change) -> UndoStep:
        run = self.experiment
        return UndoStep(change, self.selected_row, run.settings, run.interventions, run.given)

    def _with_axes_kept(self, classes: ClassChange) -> Settings:
        """The classes' order chooses the axes' words, which must not change under a weight."""
        plane = self.dataset and self.dataset.input_plane
        typed = {own.feature for change in self.experiment.interventions for own in change.weights}
        reorders = classes.reorders(classes.name(self.settings.positive))
        if not (reorders and plane and plane.features and typed & {*plane.names}):
            return self.settings
        across, up = (", ".join(words) or None for words in plane.features)
        return self.settings.changed(x_feature=across, y_feature=up)

    def _frame_shown(self) -> None:
        """The controls follow the run through its mid-run changes."""
        if self.experiment.interventions and self.settings_now != self._settings_shown:
            self.settings_changed.emit()

    def _note_settings(self) -> None:
        self._settings_shown = self.settings_now

    def _show_step(self, step: UndoStep, back: Corpus | None = None) -> None:
        """Show the history's corpus with the step's settings. Undo gives the corpus it left."""
        old, corpus, settings = self.experiment, self.history.corpus, step.settings
        if not step.change.sets_epochs and settings.epochs != old.settings.epochs:
            settings = settings.changed(epochs=old.settings.epochs)
        self._run(Experiment(corpus, settings, step.interventions, step.given))
        selected = self.selected_row, self.selected_feature
        if corpus is not old.corpus:
            row = step.row if len(corpus) else None
            self.selected_row = None if row is None else min(row, len(corpus) - 1)
            if step.change.classes:
                self._apply_class_change(step.change.classes, back)
            self.corpus_changed.emit()
        if (settings, step.interventions) != (old.settings, old.interventions):
            self.settings_changed.emit()
        self.saved_changed.emit()
        if (self.selected_row, self.selected_feature) != selected:
            self.selection_changed.emit()

    def _apply_class_change(self, change: ClassChange, back: Corpus | None) -> None:
        scene = self.scene
        self.selected_feature = change.carry(self.selected_feature, ClassChange.feature, back)
        choices = dict(change.carry(choice, choice_after, back) for choice in scene.choices)
        scene.replace(
            scene.choices.changed(**choices),
            {name: change.carry(pin, pin_after, back) for name, pin in scene.pins.items()},
        )
        self.class_changed.emit(change, back)

    def _set_epochs(self, epochs: int) -> None:
        """Playing on past the end is no change to undo."""
        longer = partial(for_whole_run, self.experiment, {"epochs": epochs})
        self._revise(longer, undoable=False)
