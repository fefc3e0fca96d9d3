"""Opening a lesson to give it, to edit it, or to make its handout."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.document.saved import SavedFile
from explorer.errors import Refusal
from explorer.gui.files.saving import Saving
from explorer.gui.lessons import editing
from explorer.gui.lessons.course import Course
from explorer.gui.looks.registry import LOOKS
from explorer.gui.state.state import State
from explorer.gui.widgets.dialogs import ask_where, ask_which
from explorer.lessons import library
from explorer.lessons.draft import Draft
from explorer.lessons.schema import SUFFIX, Lesson
from explorer.project import preferences
from explorer.project.project import LessonWork
from explorer.work import Work, in_one_go


class Teaching(QObject):
    def __init__(
        self,
        window: QWidget,
        state: State,
        saving: Saving,
        write_handout: Callable[[Lesson, Path, bool], Work[None]],
        write_web_page: Callable[[Lesson, Path], Work[list[str]]],
    ) -> None:
        super().__init__(window)
        self.window, self._state, self.saving = window, state, saving
        self._write_handout, self._write_web_page = write_handout, write_web_page
        self.course = Course(self, state)
        self._source: tuple[Lesson, Path | Literal["draft"] | None] | None = None
        """The lesson that was last given, and where it came from if it is the user's."""
        self._draft_identity = state.document.draft.identity
        self._earlier_drafts: dict[object, tuple[Draft, SavedFile | None]] = {}
        """For each draft that another has replaced, how it was last saved and where."""
        state.document_changed.connect(self._follow_draft)

    @property
    def has_lesson(self) -> bool:
        return bool(self.course.lesson or self._state.document.draft.pages)

    def open(self, path: Path) -> None:
        self._load(path, self._give)

    def edit(self, path: Path) -> None:
        self._load(path, self._edit)

    def edit_given(self) -> None:
        if (lesson := self.course.lesson) is None:
            return
        source = self._source[1] if self._source and self._source[0] is lesson else None
        if source == "draft":
            number = self.course.number
            self.course.leave()
            self._show_editor(number)
        elif source:
            self.edit(source)
        else:
            self._edit(lesson, None)

    def start_draft(self) -> None:
        """A new lesson, unless the last one is not saved yet."""
        state = self._state
        if not state.saved.unsaved_in_draft(state.document):
            self._take_draft(Draft(identity=object()), None)
        self._show_editor(0)

    def close_editor(self) -> None:
        editing.stop_editing(self._state)
        self._state.scene.set(lessons="open")

    def choose_file(self) -> None:
        for path in ask_which(self.window, "Open a lesson")[:1]:
            self.open(path)

    def try_draft(self) -> None:
        with self._state.complaining():
            self._give(self._state.document.draft.lesson(), "draft")

    def try_edited(self) -> None:
        """Presenting from the editor must show the slides, and not the answers."""
        if editing.is_open(self._state) and self._state.document.draft.pages:
            self.try_draft()

    def export_handout(self, *, answers: bool) -> None:
        """Of the lesson that is being given or, failing that, edited."""
        state = self._state
        with state.complaining():
            lesson = self.course.lesson or state.document.draft.lesson()
            name = lesson.title + " with answers" * answers
            if not (path := ask_where(self.window, "Save the handout", name, {".pdf": "PDF"})):
                return
            if path.suffix.lower() != ".pdf":
                raise Refusal(f"{path.name} was not written. Give it a name that ends in .pdf.")
            news = f"Wrote the handout to {path.name}."
            work = self._write_handout(lesson, path, answers)
            state.worker.submit("handout", work, lambda _: state.tell(news), paints=True)

    def export_web_page(self, *, for_marks: bool) -> None:
        state = self._state
        with state.complaining():
            lesson = self.course.lesson or state.document.draft.lesson()
            lesson = lesson.for_students() if for_marks else lesson
            if path := ask_where(
                self.window, "Save the web page", lesson.title, {".html": "Web page"}
            ):

                def tell(notes: list[str]) -> None:
                    state.tell(" ".join([f"Wrote {path.name}.", *notes]))

                state.worker.submit(
                    "web page", self._write_web_page(lesson, path), tell, paints=True
                )

    def export_assignment(self) -> None:
        state = self._state
        with state.complaining():
            lesson = (self.course.lesson or state.document.draft.lesson()).for_students()
            name, kinds = f"{lesson.title} for students", {SUFFIX: "Lesson"}
            if path := ask_where(self.window, "Save the students' copy", name, kinds):
                library.save_for_students(lesson, path)
                state.tell(
                    f"Wrote {path.name}, which holds no keys. Hand it out, and keep your own copy "
                    "of the lesson for marking."
                )

    def resume(self, work: LessonWork) -> None:
        """Show the assignment that a project has answers to."""
        with self._state.complaining():
            if work.assignment:
                path = self._state.path or Path("The project")
                self._give(
                    _with_known_looks(library.from_content(work.assignment, path), path), None
                )

    def _load(self, path: Path, then: Callable[[Lesson, Path | None], None]) -> None:
        def take(lesson: Lesson) -> None:
            is_users = path not in [*library.bundled(), *library.ready_to_set()]
            if is_users:
                preferences.remember_lesson(path, lesson.title)
            then(lesson, path.absolute() if is_users else None)

        work = in_one_go(partial(read_lesson, path), "Opening the lesson")
        self._state.worker.submit("open a lesson", work, take)

    def _give(self, lesson: Lesson, source: Path | Literal["draft"] | None) -> None:
        self._source = lesson, source
        editing.cancel_selection(self._state)
        self._state.scene.set(lessons=self._state.scene.choices.lessons or "open")
        self.course.start(lesson)

    def _edit(self, lesson: Lesson, path: Path | None) -> None:
        """One with no file of the user's is edited as a copy."""
        state, file = self._state, self._state.saved.draft_file
        if lesson.assignment:
            state.complain("This is the students' copy, which has no keys. Edit your own copy.")
            return
        if not (file and file.path == path and state.saved.unsaved_in_draft(state.document)):
            if not self.saving.may_discard_draft():
                return
            copy = lesson.changed(title=f"{lesson.title} (copy)")
            self.course.leave()
            self._take_draft(Draft.of(lesson if path else copy), path)
        self.course.leave()
        self._show_editor(0)

    def _take_draft(self, draft: Draft, path: Path | None) -> None:
        editing.stop_editing(self._state)
        self._state.do("the lesson", partial(replace, draft=draft))
        self.saving.mark_draft_saved(path)

    def _follow_draft(self) -> None:
        """Undo can bring an earlier draft back. It must not be saved over the later one's file."""
        state, left = self._state, self._draft_identity
        self._draft_identity = state.document.draft.identity
        if self._draft_identity is not left:
            self._earlier_drafts[left] = state.saved.draft, state.saved.draft_file
            draft, file = self._earlier_drafts.pop(self._draft_identity, (Draft(), None))
            state.mark_saved(draft=draft, draft_file=file)

    def _show_editor(self, number: int) -> None:
        self._state.scene.set(lessons="making")
        if number < len(self._state.document.draft.pages):
            editing.select_page(self._state, number)


def read_lesson(path: Path) -> Lesson:
    return _with_known_looks(library.load(path), path)


def _with_known_looks(lesson: Lesson, path: Path) -> Lesson:
    """Only the window knows which closer looks there are, so their names are checked here."""
    for number, page in enumerate(lesson.pages, 1):
        for look in (page.setup.scene.look, page.revealed.scene.look):
            if look is not None and look not in LOOKS:
                raise Refusal(
                    f"{path.name}, page {number}: there is no closer look “{look}”. "
                    f"Use one of these: {', '.join(LOOKS)}."
                )
    return lesson
