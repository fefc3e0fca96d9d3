"""A lesson's page, and the ring around the one thing that it points at."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QRegion
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.lessons.answering import AnswerBox, HandIn
from explorer.gui.lessons.course import Course
from explorer.gui.lessons.words import PageWords
from explorer.gui.phrasing import key_name
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.panels import visible_targets
from explorer.gui.widgets.settings_panel import unfold_to
from explorer.gui.widgets.view import View
from explorer.lessons.schema import Lesson
from explorer.project.project import LessonWork

_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Hide, QEvent.Type.Show)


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
        turning = row(None, self.back, (self.forward, 100))
        self.forward.setMaximumWidth(theme().px(220))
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
        self.words.show_page(course.lesson, course.number, told=course.told, blocks=course.blocks)
        self.pages.offer(_page_titles(course.lesson, course.work))
        self.pages.show_value(course.number)
        self.hand_in.setVisible(course.lesson.assignment)
        self.reset_page.setVisible(course.off_page)
        self.back.setEnabled(course.revealed or course.number > 0 or (course.blocks or 0) > 1)
        self.forward.setVisible(not (course.lesson.assignment and self._at_end))
        self.forward.setText(
            "Next"
            if course.blocks
            else "Reveal"
            if course.can_reveal
            else "Finish"
            if self._at_end
            else "Next"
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
        return last and not (course.can_reveal or course.blocks)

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
