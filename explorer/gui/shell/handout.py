"""A lesson's slides as a PDF. It takes over the application's theme, so no window may be open."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QSize, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from explorer.gui.export.rendering import write_pdf
from explorer.gui.lessons.course import show_page
from explorer.gui.lessons.page import PageWords
from explorer.gui.lessons.panel import words_width
from explorer.gui.shell.workspace import Workspace
from explorer.gui.state.state import State
from explorer.gui.theme import themes
from explorer.gui.theme.style import apply_theme
from explorer.gui.widgets.basics import column, holder, row
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.work import finish

_SIZE = QSize(1366, 768)


def write_handout(app: QApplication, lesson: Lesson, path: Path, *, answers: bool) -> None:
    """A page for each question and, with `answers`, one for its answer after it."""
    apply_theme(app, themes.sized("Light", _SIZE, presenting=True, slide=True))
    state, words, slide = State(), PageWords(), QWidget()
    workspace, side = Workspace(state), holder(column(words, margin=12))
    side.setFixedWidth(words_width(_SIZE.width()))
    slide.setLayout(row((workspace, 1), side, spacing=0))
    slide.setAccessibleName(lesson.title)
    slide.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    slide.setFixedSize(_SIZE)
    slide.show()

    def slides() -> Iterator[None]:
        loader = SetupLoader(lesson)
        for number, page in enumerate(lesson.pages):
            for revealed in (False, True)[: 1 + (answers and page.has_reveal)]:
                loaded = finish(loader.load(page.revealed if revealed else page.setup))
                show_page(state, lesson, number, revealed, loaded, loaded.point)
                words.show_page(lesson, number, told=revealed)
                _settle(state, slide)
                yield

    try:
        write_pdf(slide, path, slides())
    finally:
        state.close()


def _settle(state: State, slide: QWidget) -> None:
    """A view asks the worker only once it has its frame, and a plot once it has its size."""
    for _ in range(4):
        loop, timer = QEventLoop(), QTimer(interval=1)
        timer.timeout.connect(
            lambda loop=loop: state.player.settled and state.worker.idle and loop.quit()
        )
        timer.start()
        loop.exec()
        timer.stop()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        slide.grab()
