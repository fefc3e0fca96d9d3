"""A lesson as a web page. The panels that cannot be live there are drawn here, as pictures."""

import io
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage, QRegion
from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from explorer.explain.hints import exporting, shown
from explorer.gui.export.posing import posing
from explorer.gui.shell.handout import Slide, in_slide_theme
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panels import visible_panels
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.web import document
from explorer.web.lesson import SlidePanels, lesson_page
from explorer.wording import one_line
from explorer.work import Progress, Work

_SHARPNESS = 2


def write_lesson_page(lesson: Lesson, path: Path) -> Work[list[str]]:
    """Returns notes for the lecturer. It paints, so it must run on the window's thread."""
    return in_slide_theme(_write(lesson, path))


def write_course(lessons: Sequence[tuple[str, Lesson]], folder: Path) -> Work[list[str]]:
    """Each lesson comes with the name of its page."""
    notes = []
    for name, lesson in lessons:
        found = yield from write_lesson_page(lesson, folder / name)
        notes += found
    entries = [(name, lesson.title, lesson.summary) for name, lesson in lessons]
    document.write(document.index_of("Lessons", entries), folder / "index.html")
    return [*dict.fromkeys(notes)]


def _write(lesson: Lesson, path: Path) -> Work[list[str]]:
    def show(loader: SetupLoader, number: int, revealed: bool, done: Progress) -> Work[SlidePanels]:
        yield from slide.turn_to(loader, number, revealed, done)
        stage = slide.workspace.stage
        return SlidePanels(stage.names if stage else (), lambda: _picture(slide.workspace))

    with Slide.made(lesson.title) as slide:
        html, notes = yield from lesson_page(lesson, show)
    document.write(html, path)
    return notes


def _picture(widget: QWidget) -> tuple[str, str]:
    image = QImage(widget.size() * _SHARPNESS, QImage.Format.Format_RGBX8888)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(QColor(theme().window))
    with exporting(), posing(widget, ""):
        QWidget.render(widget, image, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        alternative = " ".join(map(_in_words, visible_panels(widget).values()))
    size = image.width(), image.height()
    pixels = Image.frombytes("RGBX", size, bytes(image.constBits())).convert("RGB")
    pixels.save(file := io.BytesIO(), "WEBP", quality=80, method=2)
    return f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}", alternative


def _in_words(panel: QWidget) -> str:
    """What a screen reader would be told about it in the window, with its tables' first rows."""
    parts = [panel.accessibleName()]
    for part in filter(QWidget.isVisible, panel.findChildren(QWidget)):
        if isinstance(part, QLabel | Readout):
            parts.append(part.text() if isinstance(part, QLabel) else part.text)
        elif isinstance(part, QAbstractItemView) and hasattr(part, "as_cells"):
            parts += (", ".join(map(str, row)) for row in part.as_cells()[:9])
        elif not part.statusTip():
            parts.append(part.accessibleDescription())
    sentences = (shown(words).strip().rstrip(".") for words in dict.fromkeys(parts))
    return one_line(" ".join(f"{words}." for words in sentences if words), 1500)
