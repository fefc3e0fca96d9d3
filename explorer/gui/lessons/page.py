"""A lesson's page, and the ring around the one thing that it points at."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QFont, QHideEvent, QPainter, QRegion, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.lessons.answering import AnswerBox, HandIn
from explorer.gui.lessons.course import Course
from explorer.gui.phrasing import key_name
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.panels import visible_targets
from explorer.gui.widgets.prose import Prose
from explorer.gui.widgets.settings_panel import unfold_to
from explorer.gui.widgets.view import View
from explorer.lessons.judging import with_choices
from explorer.lessons.schema import Lesson, Page
from explorer.project.project import LessonWork
from explorer.wording import one_line

_SLIDE_SHARE = 0.31
_ENLARGEMENTS = (1.7, 1.6, 1.5, 1.4, 1.3, 1.2, 1.1, 1.0)
_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Hide, QEvent.Type.Show)


def words_width(style: PanelStyle, window_width: int) -> int:
    """The width of the lesson's side of the window."""
    if style.slide:
        return round(_SLIDE_SHARE * window_width)
    return theme().px(240 if style.compact else 272)


class Spotlight(Painted):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner.window())
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.target: QWidget | None = None
        self._name = ""
        # Layouts settle a moment after the page has set the app up.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._place)
        owner.destroyed.connect(self.deleteLater)

    def point_at(self, name: str) -> None:
        if name and name != self._name:
            for control in self.window().findChildren(Control, name):
                unfold_to(control)
        self._name = name
        self._soon.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES:
            self._soon.start()
        return False

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = theme().pen(theme().series[2])
        pen.setWidthF(3)
        painter.setPen(pen)
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), 9, 9)

    def _place(self) -> None:
        self.target = target = visible_targets(self.window()).get(self._name)
        self.setVisible(target is not None)
        if target is not None:
            target.installEventFilter(self)
            box = QRect(target.mapTo(self.window(), QPoint()), target.size())
            self.setGeometry(box.adjusted(-6, -6, 6, 6))
            # Covering only its rim, it adds nothing to the painting of what it surrounds.
            self.setMask(
                QRegion(self.rect()).subtracted(QRegion(self.rect().adjusted(8, 8, -8, -8)))
            )
            self.raise_()


class PageWords(QWidget):
    """On a slide, the answer takes the note's place, and all is as large as fits."""

    def __init__(self, style: PanelStyle, answer_box: QWidget | None = None) -> None:
        """Without a box for the student's answer, the choices are listed under the question."""
        super().__init__()
        self._slide, self._answer_input = style.slide, answer_box
        self.place, self.heading = label("", "note", wrap=True), label("", "heading", wrap=True)
        self.note, self.question, self.answer = Prose(), Prose(), Prose()
        titles = [style.off_slide(label(text, "title")) for text in ("Question", "Answer")]
        asked = column(titles[0], self.question, spacing=3, margin=10)
        if answer_box:
            asked.addSpacing(theme().px(6))
            asked.addWidget(answer_box)
        self._question_box = holder(asked, "wash")
        self._answer_box = holder(column(titles[1], self.answer, spacing=3, margin=10), "choices")
        parts = self.place, self.heading, self.note, self._question_box, self._answer_box
        self._content = holder(column(*parts, None))
        self.scroller = scrolling(self._content)
        self.setLayout(column(self.scroller))
        self._shown: tuple[Page, bool] | None = None

    def show_page(self, lesson: Lesson, number: int, *, told: bool) -> None:
        page = lesson.pages[number]
        place = f"{one_line(lesson.title, 60)} ({number + 1} of {len(lesson.pages)})"
        self.place.setText(place)
        self.place.setVisible(self._slide)
        if self._answer_input:
            self._answer_input.setVisible(page.ask is not None)
        self.heading.setText(page.title)
        self.heading.setVisible(bool(page.title))
        if (shown := (page, told and bool(page.answer))) != self._shown:
            self._shown = shown
            self._fit()
            if shown[1]:
                QTimer.singleShot(50, self, self._scroll_to_answer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._slide:
            self._fit()

    def _scroll_to_answer(self) -> None:
        self.scroller.ensureWidgetVisible(self._answer_box, 0, 0)

    def _fit(self) -> None:
        if self._shown is None:
            return
        t, (page, told), layout = theme().for_print(), self._shown, self._content.layout()
        assert layout is not None
        self.note.setVisible(bool(page.note) and not (told and self._slide))
        self._question_box.setVisible(bool(page.question or page.ask))
        question = page.question if self._answer_input else with_choices(page)
        self._answer_box.setVisible(told)
        usual = t.font("large" if t.presenting and not self._slide else "body")
        for times in _ENLARGEMENTS if self._slide else (1,):
            large, medium = QFont(t.font(bold=True) if self._slide else usual), QFont(usual)
            large.setPixelSize(round(times * usual.pixelSize()))
            medium.setPixelSize(round(times**0.4 * usual.pixelSize()))
            self.note.show_text(page.note, medium, t.ink)
            self.question.show_text(question, usual if told else large, t.ink)
            self.answer.show_text(page.answer * told, large, t.ink)
            for box in (self._question_box, self._answer_box):
                box.updateGeometry()
            layout.invalidate()
            whole = max(self.question.longest_word, self.answer.longest_word) < self.width() - 22
            if whole and layout.heightForWidth(self.width()) <= self.height():
                break


class PageView(View):
    def __init__(
        self, state: State, style: PanelStyle, course: Course, save: Callable[[], None]
    ) -> None:
        watched = state.document_changed, state.scene.changed
        super().__init__(state, course.changed, *watched, state.player.changed)
        self._course = course
        self._slide = style.slide
        self.answer_box = None if style.slide else AnswerBox(state, course)
        self.words = PageWords(style, self.answer_box)
        if self.answer_box:
            self.answer_box.judged.connect(self._scroll_to_feedback)
        self.pages = Dropdown("Go to a page", then=course.go_to)
        self.pages.setMaximumWidth(theme().px(400))
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hand_in = HandIn(state, course, save)
        self.reset_page = button("Back to this page's set-up", course.reset_page)
        self.back = button("Back", course.back, tip=f"P, or {key_name('PgUp')}")
        self.forward = button("Next", self._forward, "primary", tip=f"N, or {key_name('PgDown')}")
        turning = row(self.back, (self.forward, 1))
        if self._slide:
            turning.insertWidget(0, label("Q opens the app", "note", wrap=True))
            self.forward.setProperty("role", "")
        self.setLayout(
            column(
                style.off_slide(self.pages),
                (self.words, 1),
                self.reset_page,
                turning,
                style.off_slide(self.hand_in),
                spacing=6,
            )
        )
        self._spotlight: Spotlight | None = None

    def refresh(self) -> None:
        course, page = self._course, self._course.page
        if course.lesson is None or page is None:
            return
        self.words.show_page(course.lesson, course.number, told=course.told)
        self.pages.offer(_page_titles(course.lesson, course.work))
        self.pages.show_value(course.number)
        self.hand_in.setVisible(course.lesson.assignment)
        self.reset_page.setVisible(course.off_page)
        self.back.setEnabled(course.revealed or course.number > 0)
        self.forward.setVisible(not (course.lesson.assignment and self._at_end))
        self.forward.setText(
            "Reveal" if course.can_reveal else "Finish" if self._at_end else "Next"
        )
        self._spotlight = self._spotlight or Spotlight(self)
        self._spotlight.point_at("" if self._slide else page.point_at)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._stale = True
        if self._spotlight:
            self._spotlight.point_at("")

    @property
    def _at_end(self) -> bool:
        course = self._course
        if course.lesson is None or course.page is None:
            return False
        last = course.number + 1 == len(course.lesson.pages)
        return last and not course.can_reveal

    def _forward(self) -> None:
        self._course.leave() if self._at_end else self._course.forward()

    def _scroll_to_feedback(self) -> None:
        if box := self.answer_box:
            QTimer.singleShot(
                50, self, lambda: self.words.scroller.ensureWidgetVisible(box.feedback)
            )


def _page_titles(lesson: Lesson, work: LessonWork) -> dict[int, str]:
    titles = {}
    for number, page in enumerate(lesson.pages, 1):
        state = " (answered)" if number in work.answers else " (not answered)" if page.ask else ""
        titles[number - 1] = f"Page {number} of {len(lesson.pages)}{state}"
    return titles
