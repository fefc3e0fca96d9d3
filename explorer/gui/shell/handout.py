"""A lesson's slides as a PDF. They are built off the screen, in a theme of their own."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QSize, Qt, QTimer, QTimerEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from explorer.gui.export.rendering import pdf_pages
from explorer.gui.lessons.course import show_page
from explorer.gui.lessons.page import PageWords, words_width
from explorer.gui.shell.workspace import Workspace
from explorer.gui.state.state import State
from explorer.gui.theme import themes
from explorer.gui.theme.style import apply_theme_to
from explorer.gui.theme.theme import theme, using
from explorer.gui.widgets.basics import column, holder, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.work import Progress, Work, reported_as

_SIZE = QSize(1366, 768)
_STYLE = PanelStyle(slide=True)
_DOING = "Drawing the slides"


def write_handout(lesson: Lesson, path: Path, answers: bool) -> Work[None]:
    """A page for each question and, with `answers`, one for its answer after it.

    It paints, so it must run on the window's thread.
    """
    slide_theme = themes.sized("Light", _SIZE, presenting=True, slide=True)
    work = _draw(lesson, path, answers)
    while True:
        with using(slide_theme):
            progress = next(work, None)
        if progress is None:
            return
        yield progress


class _Slide(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.state, self.words = State(self), PageWords(_STYLE)
        side = holder(column(self.words, margin=12))
        side.setFixedWidth(words_width(_STYLE, _SIZE.width()))
        self.setLayout(row((Workspace(self.state, _STYLE), 1), side, spacing=0))
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(_SIZE)
        self.show()
        self.catch_up()

    def settle(self, progress: Progress) -> Work[None]:
        """A view asks the worker only once it has its frame, and a plot once it has its size."""
        for _ in range(3):
            self.catch_up()
            while not (self.state.player.settled and self.state.worker.idle):
                yield progress
                self.catch_up()
            self.grab()

    def catch_up(self) -> None:
        """Do now, in the slide's theme, what Qt's event loop would later do in the window's."""
        self.state.worker.run_here()
        apply_theme_to(self, theme())
        for _ in range(3):
            for part in [*self.findChildren(QObject), self]:
                if isValid(part):
                    QCoreApplication.sendPostedEvents(part)
            for timer in self.findChildren(QTimer):
                if timer.isActive() and timer.isSingleShot():
                    QCoreApplication.sendEvent(timer, QTimerEvent(timer.timerId()))


def _draw(lesson: Lesson, path: Path, answers: bool) -> Work[None]:
    slide, loader = _Slide(lesson.title), SetupLoader(lesson)
    try:
        with pdf_pages(slide, path) as add_page:
            for number, page in enumerate(lesson.pages):
                progress = Progress(_DOING, number / len(lesson.pages))
                for revealed in (False, True) if answers and lesson.can_reveal(page) else (False,):
                    loading = loader.load(loader.setup_of(page, revealed=revealed))
                    loaded = yield from reported_as(_DOING, loading, progress.share)
                    show_page(slide.state, lesson, number, revealed, loaded, loaded.point)
                    slide.words.show_page(lesson, number, told=revealed)
                    yield from slide.settle(progress)
                    add_page()
    finally:
        slide.state.close()
        slide.hide()
        slide.deleteLater()
