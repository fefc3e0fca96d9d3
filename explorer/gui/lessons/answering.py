"""Where a student answers a page's question, and reads whether the answer is right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from explorer import markup
from explorer.errors import Refusal
from explorer.explain.answers import Verdict, read_number
from explorer.explain.comparison.pins import Candidate
from explorer.features.settings import SplitSettings
from explorer.gui.lessons.course import Course
from explorer.gui.state.job_cache import JobCache
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.prose import Prose
from explorer.gui.widgets.view import View
from explorer.lessons import judging
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson, Page
from explorer.project.project import Answer


class _Choice(QWidget):
    """A radio button whose words may wrap and hold formulas."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.button, words = text, QRadioButton(), Prose()
        self.button.setAccessibleName(text)
        words.show_text(text, theme().font(), theme().ink)
        layout = row(self.button, (words, 1), spacing=0)
        layout.setAlignment(self.button, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.button.click()


class ChoiceList(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.choices: list[_Choice] = []
        self._group = QButtonGroup(self)
        self._group.idClicked.connect(self._clicked)
        self._layout = column(spacing=6)
        self.setLayout(self._layout)

    def show_choices(self, texts: tuple[str, ...], chosen: str) -> None:
        if texts != tuple(choice.text for choice in self.choices):
            for choice in self.choices:
                self._group.removeButton(choice.button)
                choice.hide()
                choice.deleteLater()
            self.choices = [*map(_Choice, texts)]
            for place, choice in enumerate(self.choices):
                self._group.addButton(choice.button, place)
                self._layout.addWidget(choice)
        self._group.setExclusive(False)  # An exclusive group cannot be left with no choice.
        for choice in self.choices:
            choice.button.setChecked(choice.text == chosen)
        self._group.setExclusive(True)

    def _clicked(self, place: int) -> None:
        self.chosen.emit(self.choices[place].text)


class AnswerBox(View):
    """An answer is kept as it is typed. A number is checked when the student asks."""

    judged = Signal()

    def __init__(self, state: State, course: Course) -> None:
        super().__init__(state, course.changed, state.document_changed)
        self._course = course
        self._jobs = JobCache(state.worker, "check the answer", self.invalidate)
        self._loader: SetupLoader | None = None
        self._typing = False
        self.verdict: Verdict | None = None
        self.prompt = label("", "title", wrap=True)
        self.number = QLineEdit(placeholderText="Type a number")
        self.number.setAccessibleName("Your answer")
        self.number.textEdited.connect(self._type_number)
        self.number.editingFinished.connect(self._check)
        self.check = button("Check", self._check)
        self.choices = ChoiceList()
        self.choices.chosen.connect(self._keep_choice)
        self.text = QPlainTextEdit(placeholderText="Write your answer", tabChangesFocus=True)
        self.text.setAccessibleName("Your answer in words")
        self.text.setFixedHeight(theme().px(130))
        self.text.textChanged.connect(self._type_text)
        self.use_model = button("Answer with the current model", self._keep_model)
        self.feedback = Prose()
        self._inputs = {
            "number": holder(row((self.number, 1), self.check, spacing=4)),
            "choice": self.choices,
            "text": self.text,
            "goal": self.use_model,
        }
        self.setLayout(column(self.prompt, *self._inputs.values(), self.feedback, spacing=6))

    def refresh(self) -> None:
        course, lesson, page = self._course, self._course.lesson, self._course.page
        if lesson is None or page is None or page.ask is None:
            return
        answer = course.answer
        for kind, widget in self._inputs.items():
            widget.setVisible(kind == page.ask.kind)
        self.check.setVisible(not lesson.assignment)
        if self.number.text() != answer.text:
            self.number.setText(answer.text)
            self._typing = False
        if self.text.toPlainText() != answer.text:
            with QSignalBlocker(self.text):
                self.text.setPlainText(answer.text)
        self.choices.show_choices(page.ask.choices, answer.text)
        loader = self._loader
        if loader is None or loader.lesson is not lesson or loader.seed != course.seed:
            loader = self._loader = SetupLoader(lesson, course.seed)
        with self._jobs.asking():
            key = loader, course.number
            prompt = self._jobs.get(key, partial(judging.prompt_of, page, loader))
            self.prompt.setText(prompt or self._jobs.refusal(key))
            verdict = self._verdict(lesson, page, answer, loader)
        self._show_verdict(verdict)

    def _verdict(
        self, lesson: Lesson, page: Page, answer: Answer, loader: SetupLoader
    ) -> Verdict | None:
        assert page.ask is not None
        if self._typing or not (answer.text or answer.model):
            return None
        if page.ask.kind == "number":
            try:
                read_number(answer.text)
            except Refusal as refusal:
                return Verdict(False, markup.literal(str(refusal)))
        # A goal is part of the question, so checking it gives no key away.
        if lesson.assignment and page.ask.kind != "goal":
            return None
        key = loader, self._course.number, answer.model_dump_json()
        found = self._jobs.get(key, partial(judging.judge, page, answer, loader))
        return found or Verdict(None, markup.literal(self._jobs.refusal(key)))

    def _show_verdict(self, verdict: Verdict | None) -> None:
        t, is_new, self.verdict = theme(), verdict != self.verdict, verdict
        right, words = verdict or (None, "")
        colour = t.muted if right is None else t.success if right else t.danger
        self.feedback.show_text(words, t.font(bold=bool(right)), colour)
        self.feedback.setVisible(bool(words))
        if is_new and words:
            self.judged.emit()

    def _type_number(self, text: str) -> None:
        self._typing = True
        self._course.keep_answer(text, gesture=self.number)

    def _check(self) -> None:
        self._typing = False
        self.invalidate()

    def _type_text(self) -> None:
        self._course.keep_answer(self.text.toPlainText(), gesture=self.text)

    def _keep_choice(self, choice: str) -> None:
        self._course.keep_answer(choice)

    def _keep_model(self) -> None:
        state, opened = self.state, self.state.document.page
        if opened is None or self._course.is_loading:
            return
        run, original = state.experiment, opened.original.experiment
        same_split = run.settings.only(SplitSettings) == original.settings.only(SplitSettings)
        if not (same_split and run.corpus.same_as(original.corpus)):
            state.complain(
                "The goal is for this page's own texts, labels and split, and you have changed "
                "them. Undo that, or press “Back to this page's set-up”."
            )
            return
        state.player.pause()
        self._course.keep_answer(model=Candidate(run, state.player.point).pinned())


class HandIn(View):
    """The foot of an assignment: the student's name, what is left to do, and saving."""

    def __init__(self, state: State, course: Course, save: Callable[[], None]) -> None:
        super().__init__(state, course.changed, state.document_changed)
        self._course = course
        self.name = QLineEdit(placeholderText="Your name")
        self.name.setAccessibleName("Your name")
        self.name.textEdited.connect(self._set_name)
        self.progress = label("", "note", wrap=True)
        self.setLayout(
            column(row((self.name, 1), button("Save", save), spacing=4), self.progress, spacing=3)
        )

    def refresh(self) -> None:
        state, lesson = self.state, self._course.lesson
        if lesson is None:
            return
        if self.name.text() != (author := state.document.project.author):
            self.name.setText(author)
        done = len(lesson.questions.keys() & self._course.work.answers.keys())
        is_saved = state.path and not state.saved.unsaved_in_project(state.document)
        to_do = (
            f"Hand in {state.path.name}."
            if state.path and is_saved
            else "Save, and hand in that file."
        )
        self.progress.setText(f"You have answered {done} of {len(lesson.questions)}. {to_do}")

    def _set_name(self, name: str) -> None:
        self.state.do("the author's name", lambda d: d.with_project(author=name), self.name)
