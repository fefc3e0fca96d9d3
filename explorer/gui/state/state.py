"""What the user is working on. Views read it, and change it only through commands."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from explorer.corpus import annotations, edits
from explorer.corpus.corpus import Corpus
from explorer.document.class_changes import what_differs, with_corpus
from explorer.document.document import Document, Viewpoint
from explorer.document.history import History, Version
from explorer.document.saved import Saved, SavedFile
from explorer.document.traces import check_trace_is_kept
from explorer.engine.plan import SetWeight
from explorer.engine.settings import StepSettings
from explorer.errors import Refusal
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment, for_whole_run, from_step, without_weights_of
from explorer.experiment.settings import FIXED_BY_A_TRACE, SHAPE_THE_RUN, Settings
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.starting import CHOICES, Profile, followers, following_note
from explorer.explain.comparison.pins import Pin
from explorer.explain.notation import USUAL, Notation, notation_of
from explorer.gui.phrasing import naming_controls, undo_hint
from explorer.gui.state.player import Player
from explorer.gui.state.scene import Scene
from explorer.gui.state.seal import Seal
from explorer.gui.state.worker import Worker
from explorer.lessons.scene import choice_after
from explorer.project.project import Project, weights_only_in
from explorer.wording import counted
from explorer.work import Work


class Notice(NamedTuple):
    text: str
    kind: Literal["news", "question", "problem"] = "news"
    details: tuple[str, ...] = ()
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()
    """Buttons, each with what it does."""


class State(QObject):
    opened = Signal()
    """Other texts took the place of the old. The `_changed` signals follow."""
    corpus_changed = Signal()
    settings_changed = Signal()
    pins_changed = Signal()
    selection_changed = Signal()
    seal_changed = Signal()
    document_changed = Signal()
    """Any of the user's work, its history, or how much of it is saved."""
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history, self.saved = History(Document()), Saved()
        self.selected_row: int | None = None
        self.selected_feature: str | None = None
        self.worker = Worker(self)
        self.worker.refused.connect(self.complain)
        self.player = Player(self, self.worker, lambda: self.experiment)
        self.player.wants_epochs.connect(self._set_epochs)
        self.player.frame_shown.connect(self._frame_shown)
        self.scene = Scene(self)
        self._as_opened = self._settings_shown = self.settings
        self._dragging = False
        self._seal = Seal(self.seal_changed.emit)
        self.settings_changed.connect(self._note_settings)

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def experiment(self) -> Experiment:
        return self.document.shown.experiment

    @property
    def corpus(self) -> Corpus:
        return self.experiment.corpus

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def settings_now(self) -> Settings:
        """With the mid-run changes up to this step."""
        run = self.experiment
        return run.settings_at(self.player.step) if run.interventions else run.settings

    @property
    def pins(self) -> Mapping[str, Pin]:
        return self.document.shown.pins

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
    def viewpoint(self) -> Viewpoint:
        selected = self.selected_row, self.selected_feature
        return Viewpoint(self.scene.choices, self.player.point, *selected)

    @property
    def path(self) -> Path | None:
        return self.saved.project_file.path if self.saved.project_file else None

    @property
    def unsaved(self) -> list[str]:
        return self.saved.unsaved(self.document)

    @property
    def unsealed(self) -> bool:
        """Whether the test texts may be seen. The seal closes when any model changes."""
        return self._seal.is_open

    # Every change to the user's work goes through `do`.

    def do(
        self,
        what: str,
        command: Callable[[Document], Document],
        gesture: Hashable = None,
        viewpoint: Viewpoint | None = None,
    ) -> bool:
        """Run a command, to be undone as "a change to `what`". Returns False if it is refused.

        Commands in a row with the same `gesture`, such as typing in one box, are undone as one.
        A command that shows other texts gives the `viewpoint` to show them from.
        """
        before = self.document
        try:
            document = command(before)
            check_trace_is_kept(before, document)
        except Refusal as refusal:
            self.complain(str(refusal))
            self.settings_changed.emit()  # The controls spring back.
            return False
        if document != before:
            gesture = ("drag", what) if self._dragging else gesture
            self.history.do(what, document, self.viewpoint, gesture)
            self._follow(before, viewpoint)
        return True

    def start_drag(self) -> None:
        """All that changes until `end_drag` is undone as one."""
        self._dragging = True

    def end_drag(self) -> None:
        self._dragging = False
        self.history.end_gesture()

    def undo(self) -> None:
        if self.history.can_undo:
            before, version = self.document, self.history.undo(self.viewpoint)
            self._return_to(version, before)
            self.tell(f"Undid a change to {version.what}.")

    def redo(self) -> None:
        if self.history.can_redo:
            before, version = self.document, self.history.redo(self.viewpoint)
            self._return_to(version, before)
            self.tell(f"Redid a change to {version.what}.")

    def open(self, experiment: Experiment, point: Fraction = Fraction(0)) -> None:
        self.open_project(Project(experiment), point)

    def open_project(
        self,
        project: Project,
        point: Fraction = Fraction(0),
        file: SavedFile | None = None,
        *,
        saved: bool = True,
    ) -> None:
        """In place of the project that is open. The lesson that is being made stays.

        `saved` is False for work that exists nowhere else, such as what was pasted.
        """
        before = self.document
        choices = before.page.way_back.choices if before.page else self.scene.choices
        if annotations.PARTNERS_LABEL not in project.corpus.columns:
            choices = choices.changed(texts_partner=False)
        self.history = History(Document(project, before.draft))
        self.saved = replace(self.saved, project=project if saved else Project(), project_file=file)
        self._follow(before, Viewpoint(choices, point), afresh=True)

    def show(self, document: Document, viewpoint: Viewpoint, *, afresh: bool = True) -> None:
        """Open a lesson's page, or close it. Unless `afresh`, the run that was shown is a ghost."""
        before = self.document
        self.history.show(document)
        self._follow(before, viewpoint, afresh=afresh)

    def reload_trace(self, experiment: Experiment) -> None:
        """The open trace's file has changed. The step and the map in view stay as they are."""
        before, old = self.document, self.experiment
        assert old.replay is not None
        assert experiment.replay is not None
        point = experiment.replay.epochs_at(old.replay.step_at(self.player.point))
        views = {name: value for name, value in old.settings if name not in FIXED_BY_A_TRACE}
        experiment = replace(experiment, settings=experiment.settings.changed(**views))
        if experiment.corpus.same_as(old.corpus):
            experiment = replace(experiment, corpus=old.corpus)
        self.history = History(before.with_project(experiment=experiment))
        self.saved = replace(self.saved, project=replace(self.saved.project, experiment=experiment))
        self.player.point = point
        self._follow(before)

    def leave_trace(self) -> None:
        """The app trains on the trace's data from now on, with the settings that it states."""
        run = self.document.project.experiment
        if run.replay:
            self.do("the run", lambda d: d.with_project(experiment=replace(run, replay=None)))
            self.tell(f"This is now the app's run on your data, not your own run. {undo_hint()}")

    def mark_saved(self, **changes: Any) -> None:
        self.saved = replace(self.saved, **changes)
        self.document_changed.emit()

    def unseal(self) -> None:
        """Show the test texts, and count that. Undo cannot take it back."""
        document = self.document
        if not document.page:
            times = document.project.times_unsealed + 1
            self.history.show(document.with_project(times_unsealed=times))
        self._seal.open(document.shown, self.player.point)
        self.document_changed.emit()

    # The commands that several views share.

    def revise(
        self, what: str, revise: Callable[[Experiment], Experiment], gesture: Hashable = None
    ) -> bool:
        """A command on the settings, or on the weights that were set by hand."""
        return self.do(what, lambda d: d.with_shown(experiment=revise(d.shown.experiment)), gesture)

    def change(self, **changes: Any) -> None:
        """Change settings. Those that depend on them follow, unless the user has set them."""
        step, choices = self.player.step, self.scene.choices
        what = f"“{next(iter(changes)).replace('_', ' ')}”" if len(changes) == 1 else "the settings"
        from_here = step and choices.from_here and changes.keys() <= {*StepSettings.model_fields}
        following: dict[str, Any] = {}

        def changed(run: Experiment) -> Experiment:
            following.update(self._followers(changes))
            run = replace(run, given=run.given.union(changes))
            if from_here:
                return from_step(run, step, changes | following, ())
            return for_whole_run(run, changes | following)

        if self.revise(what, changed) and following:
            self.tell(following_note(following))

    def variant(self, changes: dict[str, Any]) -> Experiment:
        """The experiment as it would be with these settings, and with those that follow them."""
        return for_whole_run(self.experiment, changes | self._followers(changes))

    def use(self, experiment: Experiment, point: Fraction) -> None:
        """Another model of the same texts."""
        if self.revise("the model", lambda _: experiment):
            self.player.go_to(point)

    def choose_map(self, plane: str) -> None:
        """Two features trains on its axes. Leaving it gives the model of all the words back."""
        on_axes, old = plane == "features", self.experiment
        if on_axes and self.settings.has_fixed_axes:
            return
        axes = self.dataset and self.dataset.input_plane
        new = without_weights_of(old, axes.names) if axes else old
        changes = {"plane": plane, "train_on_axes": on_axes}
        self.revise("the map", lambda _: for_whole_run(new, changes))
        if lost := len(weights_only_in(old, new)):
            removed = counted(lost, "weight")
            self.tell(f"This removed {removed} that you set for the two axes. {undo_hint()}")

    def set_weights(self, weights: Sequence[SetWeight]) -> None:
        """Set weights by hand at this step, for SGD to go on from."""
        self.player.pause()
        step, settings = self.player.step, self.settings
        if settings.average and step:
            self.complain("Averaged weights can be set only at step 0. Rewind to the start first.")
        elif not settings.bias and any(one.feature is None and one.value for one in weights):
            self.complain(
                "Nothing was changed, because the bias is off. Turn it on in More → Model."
            )
        else:
            self.revise("the weights", lambda run: from_step(run, step, {}, weights))

    def clear_interventions(self) -> None:
        self.revise("the run", lambda run: replace(run, interventions=()))

    def edit(
        self, edit: Callable[[Corpus], Corpus], merged_into: str | None = None, **also: Any
    ) -> bool:
        """Edit the texts or classes. If the edit is refused, say why and return False.

        `also` changes other fields of the project in the same command.
        """
        before, choices = self.corpus, self.scene.choices
        try:
            corpus = edit(before)
        except Refusal as refusal:
            self.complain(str(refusal))
            return False
        if corpus is before:
            return True
        change = ClassChange.between(before, corpus, merged_into)
        plane = self.dataset.input_plane if self.dataset else None
        what = what_differs(before, corpus)
        if not self.do(what, lambda d: with_corpus(d, corpus, change, plane).with_shown(**also)):
            return False
        if change:
            self.select_feature(change.feature(self.selected_feature))
            self.scene.replace(choices.changed(**dict(map(partial(choice_after, change), choices))))
        return True

    def add_new_texts(self) -> bool:
        """Returns False if they are refused, and so are still to be added."""
        texts = self.document.shown.new_texts.split("\n")
        return self.edit(partial(edits.add_texts, texts=texts), new_texts="")

    # What follows changes no work.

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

    def _return_to(self, version: Version, before: Document) -> None:
        """Undo shows what it has undone, even if that is on another page of a lesson."""
        then, now = version.viewpoint, self.document
        pages = [
            page and (page.title, page.number, page.revealed) for page in (before.page, now.page)
        ]
        if pages[0] != pages[1] or before.shown.corpus.name != now.shown.corpus.name:
            self._follow(before, then)
            return
        if before.shown.corpus is not now.shown.corpus:
            self.selected_row = then.row
        self._follow(before)
        if before.shown.corpus.classes != now.shown.corpus.classes:
            self.select_feature(then.feature)
            self.scene.replace(then.choices.changed(tab=self.scene.choices.tab))

    def _follow(
        self, before: Document, viewpoint: Viewpoint | None = None, *, afresh: bool = True
    ) -> None:
        """Bring the run and the views up to date with a new document."""
        old, new = before.shown.experiment, self.experiment
        afresh = viewpoint is not None and (afresh or new.corpus is not old.corpus)
        if viewpoint:
            self._as_opened = new.settings
            self.selected_row, self.selected_feature = viewpoint.row, viewpoint.feature
        if self.selected_row is not None and self.selected_row >= len(new.corpus):
            self.selected_row = len(new.corpus) - 1 if len(new.corpus) else None
        if viewpoint and afresh:
            self.player.start_over(viewpoint.point)
        elif viewpoint or new != old:
            if viewpoint:
                self.player.go_to(viewpoint.point)
            differing = new.settings.differences(old.settings) & (SHAPE_THE_RUN - {"epochs"})
            same = (new.corpus, new.interventions) == (old.corpus, old.interventions)
            self.player.redo(leave_ghost=bool(differing) or not same)
        self._seal.close_if_changed(self.document.shown, self.player.point)
        if viewpoint:
            self.scene.replace(viewpoint.choices)
        if afresh:
            self.opened.emit()
        if viewpoint or new.corpus is not old.corpus:
            self.corpus_changed.emit()
            self.selection_changed.emit()
        runs = [(run.settings, run.interventions, run.replay) for run in (old, new)]
        if viewpoint or runs[0] != runs[1]:
            self.settings_changed.emit()
        rows = [
            (shown.pins, shown.cross_validated) for shown in (before.shown, self.document.shown)
        ]
        if rows[0] != rows[1]:
            self.pins_changed.emit()
        self.document_changed.emit()

    def _followers(self, changes: dict[str, Any]) -> dict[str, Any]:
        if self.dataset is None or CHOICES.isdisjoint(changes):
            return {}
        before, given = self.settings_now, self.experiment.given.union(changes)
        profile = Profile.of(self.dataset)
        return followers(profile, before, before.changed(**changes), self._as_opened, given)

    def _frame_shown(self) -> None:
        """The controls follow the run through its mid-run changes."""
        self._seal.close_if_changed(self.document.shown, self.player.point)
        if self.experiment.interventions and self.settings_now != self._settings_shown:
            self.settings_changed.emit()

    def _note_settings(self) -> None:
        self._settings_shown = self.settings_now

    def _set_epochs(self, epochs: int) -> None:
        longer = partial(for_whole_run, changes={"epochs": epochs})
        self.revise("the number of epochs", longer, gesture="playing on")
