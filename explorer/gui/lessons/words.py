"""A page's words: its title, note, picture, question and answer."""

import base64
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label, scrolling
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.prose import Prose
from explorer.lessons.judging import with_choices
from explorer.lessons.schema import Lesson, Page
from explorer.wording import one_line

_SLIDE_SHARE = 0.37
_BESIDE_A_PANEL, _ALONE = (1.2, 1.1, 1.0), (1.5, 1.4, 1.3, 1.2, 1.1, 1.0)
"""The sizes of a slide's words, as multiples of the body type. The first that fits is used."""
_TITLE = 1.15
_SMALLEST_FORMULA = 0.85
_READING_WIDTH = 760


def words_width(style: PanelStyle, window_width: int) -> int:
    """The width of the lesson's side of the window, when it stands beside a panel."""
    if style.slide:
        return round(_SLIDE_SHARE * window_width)
    return theme().px(240 if style.compact else 272)


class _Picture(Painted):
    def __init__(self) -> None:
        super().__init__()
        self.image, self._encoded = QImage(), ""

    def show_picture(self, encoded: str, description: str) -> None:
        if encoded != self._encoded:
            self.image, self._encoded = QImage.fromData(base64.b64decode(encoded)), encoded
            self.update()
        self.setAccessibleName(description or "A picture")
        self.setMinimumHeight(theme().px(140))
        self.setVisible(bool(encoded))

    def paint(self, painter: QPainter) -> None:
        box = QRect(0, 0, 0, 0)
        box.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(self.rect().center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, self.image)


class _Shown(NamedTuple):
    page: Page
    told: bool
    blocks: int | None


class PageWords(QWidget):
    """On a slide, the type has one size from the page's first line to its answer."""

    def __init__(self, style: PanelStyle, answer_box: QWidget | None = None) -> None:
        """Without a box for the student's answer, the choices are listed under the question."""
        super().__init__()
        self._slide, self._answer_input = style.slide, answer_box
        self.place, self.heading = label("", "note", wrap=True), label("", "heading", wrap=True)
        self.note, self.question, self.answer = Prose(), Prose(), Prose()
        self.picture = _Picture()
        titles = [style.off_slide(label(text, "title")) for text in ("Question", "Answer")]
        margin = 7 if style.slide else 10
        asked = column(titles[0], self.question, spacing=3, margin=margin)
        if answer_box:
            asked.addSpacing(theme().px(6))
            asked.addWidget(answer_box)
        self._question_box = holder(asked, "wash")
        told = column(titles[1], self.answer, spacing=3, margin=margin)
        self._answer_box = holder(told, "choices")
        boxes = self._question_box, self._answer_box
        self._layout = column(self.heading, self.note, (self.picture, 100), *boxes, None, spacing=6)
        self.scroller = scrolling(holder(self._layout))
        self.setLayout(column((self.scroller, 1), self.place, spacing=2))
        self._shown: _Shown | None = None
        self.trouble = ""
        """On a slide, why the page does not fit, if it does not."""

    def show_page(
        self, lesson: Lesson, number: int, *, told: bool, blocks: int | None = None
    ) -> None:
        """`blocks` says how many of the note's paragraphs have appeared, if not all."""
        page = lesson.pages[number]
        self.place.setText(f"{one_line(lesson.title, 60)} ({number + 1}/{len(lesson.pages)})")
        self.place.setVisible(self._slide)
        if self._answer_input:
            self._answer_input.setVisible(page.ask is not None)
        self.heading.setText(page.title)
        self.heading.setVisible(bool(page.title))
        if (shown := _Shown(page, told and bool(page.answer), blocks)) != self._shown:
            self._shown = shown
            self.fit()
            if shown.told:
                QTimer.singleShot(50, self, self._scroll_to_answer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def fit(self) -> None:
        if self._shown is None:
            return
        t, page = theme().for_print(), self._shown.page
        side = 0
        if page.words_alone:
            side = max(0, (self.width() - t.px(_READING_WIDTH)) // 2)
        self._layout.setContentsMargins(side, t.px(12) * page.words_alone, side, 0)
        self.picture.show_picture(page.picture, page.picture_description)
        times = 1.0
        if self._slide:
            times = self._largest_that_fits(page)
        elif t.presenting or (page.words_alone and side):
            times = t.font("large").pixelSize() / t.font().pixelSize()
        self._fill(self._shown, times)

    def _largest_that_fits(self, page: Page) -> float:
        room = self.height() - self.place.heightForWidth(self.width()) - theme().px(3)
        fits = False
        for times in _ALONE if page.words_alone else _BESIDE_A_PANEL:
            fits = True
            for told in {False, bool(page.answer)}:
                self._fill(_Shown(page, told, None), times)
                fits &= self._layout.heightForWidth(self.width()) <= room
            if fits:
                break
        width = self.width() - 2 * self._layout.contentsMargins().left()
        parts = self.note, self.question, self.answer
        self.trouble = ""
        if not fits:
            self.trouble = "The words do not fit on the slide. Move some to another page."
        if min(part.smallest_formula(width) for part in parts) * times < _SMALLEST_FORMULA:
            self.trouble = "A formula is too wide, and would be hard to read. Split it in two."
        for latex in [latex for part in parts for latex in part.unreadable][:1]:
            self.trouble = f"This formula cannot be typeset: {one_line(latex, 40)}"
        return times

    def _fill(self, shown: _Shown, times: float) -> None:
        t, (page, told, blocks) = theme().for_print(), shown
        font = QFont(t.font())
        font.setPixelSize(round(times * font.pixelSize()))
        title = max(t.font("large").pixelSize(), round(_TITLE * font.pixelSize()))
        self.heading.setStyleSheet(f"font-size: {title}px")
        self.heading.ensurePolished()
        question = page.question if self._answer_input else with_choices(page, told=told)
        self.note.show_text(page.note, font, t.ink, blocks)
        self.question.show_text(question, font, t.ink)
        self.answer.show_text(page.answer * told, font, t.ink)
        self.note.setVisible(bool(page.note))
        self._question_box.setVisible(bool(question or page.ask) and blocks is None)
        self._answer_box.setVisible(told)
        for box in (self._question_box, self._answer_box):
            box.updateGeometry()
        self._layout.invalidate()

    def _scroll_to_answer(self) -> None:
        self.scroller.ensureWidgetVisible(self._answer_box, 0, 0)
