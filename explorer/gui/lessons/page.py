"""A lesson's page, and the ring around the one thing that it points at."""

import re

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from explorer.gui.lessons.course import Course
from explorer.gui.state.player import Mode
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row, scrolling
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panels import visible_targets
from explorer.gui.widgets.view import View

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
    def __init__(self, state: State, course: Course) -> None:
        watched = state.settings_changed, state.corpus_changed, state.scene.changed
        super().__init__(state, course.changed, *watched, state.player.changed)
        self._course = course
        self.place, self.heading = label("", "note"), label("", "heading", wrap=True)
        self.note, self.question, self.answer = (label(wrap=True) for _ in range(3))
        if theme().presenting:
            for words in (self.note, self.question, self.answer):
                words.setStyleSheet(f"font-size: {theme().font('large').pixelSize()}px")
        self._question_box = holder(
            column(label("Predict", "title"), self.question, spacing=3, margin=10), "wash"
        )
        self._answer_box = holder(
            column(label("What happened", "title"), self.answer, spacing=3, margin=10), "choices"
        )
        parts = self.place, self.heading, self.note, self._question_box, self._answer_box
        self._scroll = scrolling(holder(column(*parts, None)))
        self.reset_page = button("Back to this page's set-up", course.reset_page)
        self.back = button("Back", course.back, tip="Page Up")
        self.forward = button("Next", self._forward, "primary", tip="Page Down")
        self.setLayout(
            column((self._scroll, 1), self.reset_page, row(self.back, (self.forward, 1)))
        )
        self._spotlight: Spotlight | None = None

    def refresh(self) -> None:
        course, page = self._course, self._course.page
        if course.lesson is None or page is None:
            return
        self.place.setText(f"Page {course.number + 1} of {len(course.lesson.pages)}")
        # The answer waits until the run has given it.
        told = course.revealed and bool(page.answer) and self.state.player.mode != Mode.PLAYING_TO
        for widget, text in ((self.heading, page.title), (self.note, page.note)):
            widget.setText(_unbroken(text))
            widget.setVisible(bool(text))
        self.question.setText(_unbroken(page.question))
        self.answer.setText(_unbroken(page.answer))
        self._question_box.setVisible(bool(page.question))
        if told and self._answer_box.isHidden():
            QTimer.singleShot(
                50, self, lambda: self._scroll.ensureWidgetVisible(self._answer_box, 0, 0)
            )
        self._answer_box.setVisible(told)
        self.reset_page.setVisible(course.off_page)
        self.back.setEnabled(course.revealed or course.number > 0)
        waiting = page.has_reveal and not course.revealed
        self.forward.setText("Reveal" if waiting else "Finish" if self._at_end else "Next")
        self._spotlight = self._spotlight or Spotlight(self)
        self._spotlight.point_at(page.point_at)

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
        return last and (course.revealed or not course.page.has_reveal)

    def _forward(self) -> None:
        self._course.leave() if self._at_end else self._course.forward()


def _unbroken(text: str) -> str:
    """A line must not end beside a formula's operator, or after ln."""
    text = text.replace("|", "|\N{WORD JOINER}")
    return re.sub(r"(?<=[=−←÷×\u2060]) | (?=[=←|÷×]|− )|(?<=\bln) ", "\N{NO-BREAK SPACE}", text)
