"""The editor's picture of the selected page as a slide. It follows what is typed."""

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

from explorer.gui.lessons import editing
from explorer.gui.lessons.words import PageWords, words_width
from explorer.gui.state.state import State
from explorer.gui.theme import themes
from explorer.gui.theme.style import apply_theme_to
from explorer.gui.theme.theme import theme, using
from explorer.gui.widgets.basics import column, holder
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.lessons.schema import Lesson

SLIDE = QSize(1366, 768)
_STYLE = PanelStyle(slide=True)
_BUTTONS = 54
"""The height that Back and Next take from a slide's words."""


def drawn_words(lesson: Lesson, number: int) -> tuple[QPixmap, str]:
    """The page's words with their answer, and why they do not fit, if they do not."""
    page = lesson.pages[number]
    with using(themes.sized("Light", SLIDE, presenting=True, slide=True)):
        words = PageWords(_STYLE)
        frame = holder(column(words, margin=12), "bar")
        frame.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        width = SLIDE.width() if page.words_alone else words_width(_STYLE, SLIDE.width())
        frame.setFixedSize(width, SLIDE.height() - _BUTTONS)
        apply_theme_to(frame, theme())
        frame.show()
        words.show_page(lesson, number, told=True)
        picture = frame.grab()
        frame.hide()
    frame.deleteLater()
    return picture, words.trouble


class SlidePreview(Painted):
    """It lies over the app while the lecturer types, or looks through the pages of words alone."""

    def __init__(self, editor: QWidget, state: State) -> None:
        super().__init__(editor.window())
        self.setAccessibleName("Preview of the slide")
        self._editor, self._state, self._picture = editor, state, QPixmap()
        self._drawn: object = None
        self.trouble = ""
        self.soon = QTimer(self, singleShot=True, interval=120)
        self.soon.timeout.connect(self._follow)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_changed)
        editor.destroyed.connect(self.deleteLater)
        self.hide()

    def paint(self, painter: QPainter) -> None:
        t = theme()
        painter.fillRect(self.rect(), QColor(t.window))
        room = self.rect().adjusted(t.px(8), t.px(28), -t.px(8), -t.px(8))
        box = QRect(room)
        box.setSize(self._picture.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(room.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(box, self._picture)
        painter.setPen(t.pen(t.danger if self.trouble else t.accent))
        painter.drawRect(box)
        painter.setFont(t.font(bold=True))
        painter.drawText(box.left(), box.top() - t.px(8), "Preview. Click it to return to the app.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if focus := QApplication.focusWidget():
            focus.clearFocus()
        self.hide()

    def _focus_changed(self) -> None:
        self.soon.start()

    def _follow(self) -> None:
        number, draft, editor = (
            editing.selected_page(self._state),
            self._state.document.draft,
            self._editor,
        )
        if QApplication.activePopupWidget():
            self.soon.start()
            return
        if number is None or not editor.isVisible():
            self.hide()
            return
        page, focus = draft.pages[number], QApplication.focusWidget()
        if (shown := (draft.title, number, len(draft.pages), page)) != self._drawn:
            lesson = Lesson.model_construct(title=draft.title, pages=draft.pages)
            self._drawn, (self._picture, self.trouble) = shown, drawn_words(lesson, number)
        window = editor.window()
        corner = editor.mapTo(window, editor.rect().topLeft())
        right, top = corner.x() - theme().px(12), theme().px(40)
        width = right if page.words_alone else min(right, theme().px(350))
        height = window.height() - top if page.words_alone else theme().px(510)
        self.setGeometry(right - width, top, width, height)
        kinds = QWidget if page.words_alone else (QLineEdit, QPlainTextEdit)
        self.setVisible(bool(focus and isinstance(focus, kinds) and editor.isAncestorOf(focus)))
        self.raise_()
        self.update()
