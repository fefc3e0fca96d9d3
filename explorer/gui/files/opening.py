"""Opening samples, files, projects, pastes and public data."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from explorer.corpus import edits
from explorer.corpus.class_matching import ClassSets
from explorer.corpus.corpus import Corpus, Part
from explorer.document.document import Viewpoint
from explorer.document.saved import SavedFile
from explorer.document.traces import SET_BY_THE_TRACE
from explorer.experiment import samples
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.settings import Settings
from explorer.experiment.starting import Start, start_on
from explorer.export.weights import with_start_weights
from explorer.gui.files.saving import Saving
from explorer.gui.files.trace_watch import TraceWatch
from explorer.gui.phrasing import naming_controls, undo_hint
from explorer.gui.state.state import Notice, State
from explorer.gui.widgets.dialogs import Inputs, ask_which
from explorer.lessons.draft import Draft
from explorer.lessons.library import is_lesson
from explorer.lessons.loading import sample_name
from explorer.lessons.schema import Lesson
from explorer.project import preferences, storing
from explorer.project.loading import Loaded, LoadRequest, add_held_out, load, load_trace
from explorer.project.project import Project
from explorer.project.storing import ProjectFile
from explorer.reading.options import AmbiguousFile, or_doubt
from explorer.wording import counted

if TYPE_CHECKING:
    from explorer.reading.reading import Reading

_JOB = "open"
_DEFAULTS_JOB = "choose defaults"


class Opening(QObject):
    """What is open stays open until its successor has been read whole and the user lets it go."""

    assignment_opened = Signal(object)
    """The project that was opened holds an assignment. It gives the `LessonWork`."""

    def __init__(
        self, window: QWidget, state: State, saving: Saving, open_lesson: Callable[[Path], None]
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._saving = window, state, saving
        self._open_lesson = open_lesson
        self._inputs = Inputs(window, state)
        self._trace_watch = TraceWatch(self, state)
        self._empty = False
        state.opened.connect(self._opened)
        state.corpus_changed.connect(self._choose_defaults)

    def start_empty(self) -> None:
        self._take(Experiment(Corpus(), Settings()))

    def open_sample(self, name: str) -> None:
        self._take(Experiment(*samples.Sample.named(name).load()))

    def choose_files(self) -> None:
        if paths := ask_which(self._window, "Open a project, a trace, or files of texts"):
            self.open(LoadRequest(paths))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, "Open a folder that has one folder per class"
        ):
            self.open(LoadRequest([Path(name)]))

    def choose_with_options(self) -> None:
        if paths := ask_which(self._window, "Open with options"):
            self._preview(LoadRequest(paths))

    def choose_with_test(self) -> None:
        paths = ask_which(self._window, "First, choose the files to train on")
        if paths and (test := ask_which(self._window, "Now choose the file of the test set")):
            self.open(LoadRequest(paths, test))

    def choose_held_out(self, part: Part) -> None:
        if paths := ask_which(self._window, f"Choose the {part.name.lower()} texts"):
            self._hold_out(
                LoadRequest(test=paths) if part == Part.TEST else LoadRequest(validation=paths)
            )

    def choose_start_weights(self) -> None:
        for path in ask_which(self._window, "Choose a table of weights to start from")[:1]:
            self._start_from(path)

    def _start_from(self, path: Path, play: bool = False) -> None:
        state, before = self._state, self._state.experiment

        def take(found: tuple[Experiment, str]) -> None:
            if state.experiment != before:
                state.complain("The run changed while the file was being read. Choose it again.")
                return
            if before.replay:
                state.complain(SET_BY_THE_TRACE)
                return
            self._inputs.add([path])
            state.use(found[0], Fraction(0))
            state.tell(found[1])
            if play:
                state.player.play()

        state.worker.submit("start weights", with_start_weights(before, path), take)

    def _hold_out(self, request: LoadRequest) -> None:
        state, before, files = self._state, self._state.corpus, request.held_out

        def take(found: tuple[Experiment, tuple[str, ...]]) -> None:
            corpus, notes = found[0].corpus, tuple(map(naming_controls, found[1]))
            if state.corpus is not before:
                state.complain("The texts changed while the file was being read. Choose it again.")
                return
            self._inputs.add(path for paths in files.values() for path in paths)
            if not state.edit(lambda _: corpus):
                return
            sizes = (
                counted(corpus.parts.count(part), f"{part.name.lower()} text") for part in files
            )
            state.tell(f"Now using {' and '.join(sizes)} from your files. {undo_hint()}", notes)
            self._offer_matching(notes)

        state.worker.submit(_JOB, add_held_out(state.experiment, request), take)

    def open(self, request: LoadRequest, *, play: bool = False, saved: bool = True) -> None:
        if len(request.paths) == 1 and is_lesson(request.paths[0]):
            self._open_sample_if_empty()
            self._open_lesson(request.paths[0])
            return
        extras = request.paths[1:] or request.held_out or request.settings or request.start_weights
        if request.is_trace and not extras:
            take = partial(self._open_trace, request, play)
            self._state.worker.submit(
                _JOB, load_trace(request.paths[0].absolute()), take, self._failed
            )
            return
        # Starting weights, and files that are added to a project, follow as edits. So they can be
        # undone, and the texts open even if those files are refused.
        first = replace(request, start_weights=None)
        if request.is_project:
            first = replace(first, test=(), validation=())
        work = or_doubt(load(first, self._state.player.preparer))
        self._state.worker.submit(
            _JOB, work, partial(self._was_loaded, request, play, saved), self._failed
        )

    def paste(self) -> None:
        from explorer.reading.reading import read_pasted

        self._state.worker.submit(_JOB, read_pasted(QApplication.clipboard().text()), self._pasted)

    def _pasted(self, reading: "Reading") -> None:
        """They are added to the user's own texts, but take the place of a sample."""
        state, open_alone = (
            self._state,
            partial(self.open, LoadRequest(reading=reading), saved=False),
        )
        untouched = not (state.path or state.saved.unsaved_in_project(state.document))
        if (
            not len(state.corpus)
            or state.experiment.replay
            or (untouched and sample_name(state.corpus))
        ):
            open_alone()
        elif state.edit(partial(edits.join, more=reading.corpus)):
            added = counted(len(reading.corpus), "pasted text")
            offers = (
                ("Open them by themselves", partial(self._instead, state.corpus, open_alone)),
            )
            notes = tuple(map(naming_controls, reading.notes))
            state.noticed.emit(
                Notice(f"Added {added} at the end. {undo_hint()}", "news", notes, offers)
            )

    def _instead(self, joined: Corpus, open_alone: Callable[[], None]) -> None:
        if self._state.corpus is joined:
            self._state.undo()
        open_alone()

    def fetch(self, name: str) -> None:
        from explorer.reading.public import fetch

        self._state.worker.submit(
            _JOB, fetch(name), lambda found: self.open(LoadRequest(reading=found))
        )

    def recover(self, leftover: Path) -> None:
        self._state.worker.submit(_JOB, storing.load(leftover), partial(self._recovered, leftover))

    def offer_recovery(self, details: tuple[str, ...] = ()) -> None:
        for leftover, when in self._saving.recovery.leftovers()[:1]:
            offers = (
                ("Recover", partial(self.recover, leftover)),
                ("Discard", partial(self._discard, leftover)),
            )
            text = (
                f"SGD Explorer stopped with unsaved work ({when}). You can also recover it later "
                "from the File menu."
            )
            self._state.noticed.emit(Notice(text, "question", details, offers))

    def _take(self, experiment: Experiment, *, saved: bool = True) -> bool:
        """While a lesson's page is open, other texts are shown on it, and replace nothing."""
        state = self._state
        if state.document.page is None:
            return self._take_project(ProjectFile(Project(experiment)), saved=saved)
        state.worker.drop(_JOB)
        return state.do(
            "the texts",
            lambda document: document.with_shown(experiment=experiment, new_texts=""),
            viewpoint=Viewpoint(state.scene.choices, Fraction(0)),
        )

    def _take_project(
        self, content: ProjectFile, path: Path | None = None, *, saved: bool = True
    ) -> bool:
        # Asked only now, so that labels made while a file was being read are covered too.
        if not self._saving.may_discard():
            return False
        self._state.worker.drop(_JOB)
        file = SavedFile(path, content.digest) if path else None
        self._state.open_project(content.project, content.point, file, saved=saved)
        return True

    def _was_loaded(
        self, request: LoadRequest, play: bool, saved: bool, loaded: Loaded | AmbiguousFile
    ) -> None:
        if isinstance(loaded, AmbiguousFile):
            self._preview(request, str(loaded), play)
        elif loaded.project:
            self._open_project(request, play, loaded.project, loaded.experiment)
        elif self._take(loaded.experiment, saved=saved):
            self._inputs.add([*request.paths, *request.validation, *request.test])
            again = partial(self._preview, replace(request, reading=None), "", play)
            offers = (("Read it another way…", again),) if request.paths else ()
            notes = (*loaded.run_notes, *map(naming_controls, loaded.reading_notes))
            summary = _summary(loaded.experiment.corpus, notes)
            self._state.noticed.emit(Notice(summary, "news", notes, offers))
            self._begin(request, play, notes)

    def _open_trace(self, request: LoadRequest, play: bool, experiment: Experiment) -> None:
        if self._take_project(ProjectFile(Project(experiment))):
            self._inputs.add(request.paths)
            self._state.scene.set(tab="train")
            self._begin(request, play)

    def _opened(self) -> None:
        self._state.worker.drop(_DEFAULTS_JOB)
        self._empty = not len(self._state.corpus)

    def _choose_defaults(self) -> None:
        """A project that starts empty has nothing to go by until texts are added."""
        state = self._state
        if self._empty and len(state.corpus):
            self._empty = False
            given = {name: getattr(state.settings, name) for name in self._changed_settings()}
            work = start_on(state.corpus, given)
            state.worker.submit(_DEFAULTS_JOB, work, self._apply_defaults, quiet=True)

    def _apply_defaults(self, start: Start) -> None:
        state, settings = self._state, start.experiment.settings
        if start.notes:
            names = settings.differences(Settings()) - self._changed_settings()
            changes = {name: getattr(settings, name) for name in names}
            state.use(for_whole_run(state.experiment, changes), state.player.point)
            state.tell(start.notes[0], start.notes)

    def _changed_settings(self) -> set[str]:
        return self._state.settings.differences(Settings())

    def _open_project(
        self, request: LoadRequest, play: bool, project: ProjectFile, with_settings: Experiment
    ) -> None:
        if self._take_project(project, request.paths[0].absolute()):
            lessons = project.project.lessons
            if assigned := [work for work in lessons.values() if work.assignment]:
                self.assignment_opened.emit(assigned[-1])
            elif titles := ", ".join(f"“{title}”" for title in lessons):
                self._state.tell(
                    f"This project holds your work in {titles}. Open that lesson to see it."
                )
            if request.settings:
                point = min(project.point, Fraction(with_settings.settings.epochs))
                self._state.use(with_settings, point)
            self._begin(request, play)
            if request.held_out:
                self._hold_out(request)

    def _begin(self, request: LoadRequest, play: bool, notes: tuple[str, ...] = ()) -> None:
        if request.paths and not request.held_out:
            preferences.remember_files(request.paths)
        self._offer_matching(notes)
        if request.start_weights:
            self._start_from(request.start_weights, play)
        elif play:
            self._state.player.play()

    def _offer_matching(self, notes: tuple[str, ...]) -> None:
        if mismatch := ClassSets.of(self._state.corpus).mismatch:
            offers = (("Match them…", self._match_classes),)
            self._state.noticed.emit(Notice(mismatch, "question", notes, offers))

    def _match_classes(self) -> None:
        from explorer.gui.files.class_matching import MatchDialog

        MatchDialog(self._window, self._state).open()

    def _preview(self, request: LoadRequest, reason: str = "", play: bool = False) -> None:
        from explorer.gui.files.preview import PreviewDialog

        self._open_sample_if_empty()
        PreviewDialog(
            self._window,
            self._state,
            request.paths,
            request.options,
            request.test,
            reason,
            request.validation,
        ).ask(lambda reading: self.open(replace(request, reading=reading), play=play))

    def _recovered(self, leftover: Path, project: ProjectFile) -> None:
        state, draft = self._state, None
        try:
            draft = Draft.of(Lesson.model_validate(project.draft)) if project.draft else None
        except ValidationError:
            state.complain(
                "The lesson that you were making is damaged, so it could not be recovered."
            )
        if draft and not self._saving.may_discard_draft():
            return
        if self._take_project(project, saved=False):
            if draft:
                state.mark_saved(draft=Draft(), draft_file=None)
                state.do("the lesson", partial(replace, draft=draft))
            self._saving.recovery.adopt(leftover)
            if draft or not project.draft:
                state.tell("Your work was recovered. Save it to keep it.")

    def _discard(self, leftover: Path) -> None:
        with suppress(OSError):
            leftover.unlink()
            self.offer_recovery()

    def _failed(self, reason: str) -> None:
        self._open_sample_if_empty()
        self._state.complain(reason)

    def _open_sample_if_empty(self) -> None:
        """A file named on the command line has not opened, so the window would stay empty."""
        if self._state.dataset is None and not len(self._state.corpus) and not self._state.unsaved:
            self.open_sample(samples.DEFAULT)


def _summary(corpus: Corpus, notes: Sequence[str]) -> str:
    found = f"{counted(len(corpus), 'text')} and {counted(len(corpus.classes), 'class', 'classes')}"
    waiting = len(corpus) - corpus.labelled_count
    unlabelled = f", with {waiting:,} not labelled" if waiting else ""
    return f"Read {found}{unlabelled}. {notes[0] if notes else ''}".strip()
