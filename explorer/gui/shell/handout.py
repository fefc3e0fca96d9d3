"""A lesson's slides as a PDF. They are built off the screen, in a theme of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QSize, Qt, QTimer, QTimerEvent
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from explorer.gui.export.rendering import pdf_pages
from explorer.gui.lessons.course import show_page
from explorer.gui.lessons.preview import SLIDE
from explorer.gui.lessons.words import PageWords, words_width
from explorer.gui.shell.workspace import Workspace
from explorer.gui.state.state import State
from explorer.gui.theme import themes
from explorer.gui.theme.style import apply_theme_to
from explorer.gui.theme.theme import theme, using
from explorer.gui.widgets.basics import column, holder, row
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.work import Progress, Work, reported_as

_RULED = 1160
"""The height of the lines to write on, which gives the page the shape of A4."""
T = TypeVar("T")
_STYLE = PanelStyle(slide=True)
_DOING = "Drawing the slides"


def write_handout(lesson: Lesson, path: Path, answers: bool) -> Work[None]:
    """A page for each question and, with `answers`, one for its answer after it.

    Without `answers`, each slide has lines to write on below it.

    It paints, so it must run on the window's thread.
    """
    return in_slide_theme(_draw(lesson, path, answers))


def in_slide_theme(work: Work[T]) -> Work[T]:
    """The window has its own theme back between the slices."""
    slide_theme = themes.sized("Light", SLIDE, presenting=True, slide=True)
    while True:
        try:
            with using(slide_theme):
                progress = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        yield progress


class _Lines(Painted):
    def paint(self, painter: QPainter) -> None:
        t = theme()
        painter.setPen(t.pen(t.faint, 0.5))
        for height in range(t.px(50), self.height() - t.px(30), t.px(40)):
            painter.drawLine(t.px(30), height, self.width() - t.px(30), height)


class Slide(QWidget):
    """A lesson's slide that is never on the screen."""

    def __init__(self, title: str, *, with_lines: bool = False) -> None:
        super().__init__()
        self.state, self.words = State(self), PageWords(_STYLE)
        self.workspace = Workspace(self.state, _STYLE)
        self._side, lines = holder(column(self.words, margin=12)), _Lines()
        lines.setFixedHeight(_RULED * with_lines)
        self.setLayout(
            column((row((self.workspace, 1), self._side, spacing=0), 1), lines, spacing=0)
        )
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(SLIDE + QSize(0, lines.height()))
        self.show()
        self.catch_up()

    @classmethod
    @contextmanager
    def made(cls, title: str, *, with_lines: bool = False) -> Iterator["Slide"]:
        slide = cls(title, with_lines=with_lines)
        try:
            yield slide
        finally:
            slide.state.close()
            slide.hide()
            slide.deleteLater()

    def turn_to(
        self, loader: SetupLoader, number: int, revealed: bool, progress: Progress
    ) -> Work[None]:
        lesson, page = loader.lesson, loader.lesson.pages[number]
        loading = loader.load(loader.setup_of(page, revealed=revealed))
        loaded = yield from reported_as(_DOING, loading, progress.share)
        show_page(self.state, lesson, number, revealed, loaded, loaded.point)
        self.workspace.setVisible(not page.words_alone)
        self._side.setFixedWidth(
            SLIDE.width() if page.words_alone else words_width(_STYLE, SLIDE.width())
        )
        self.words.show_page(lesson, number, told=revealed)
        yield from self.settle(progress)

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
    loader = SetupLoader(lesson)
    with (
        Slide.made(lesson.title, with_lines=not answers) as slide,
        pdf_pages(slide, path) as add_page,
    ):
        for number, page in enumerate(lesson.pages):
            progress = Progress(_DOING, number / len(lesson.pages))
            for revealed in (False, True) if answers and lesson.can_reveal(page) else (False,):
                yield from slide.turn_to(loader, number, revealed, progress)
                add_page()
