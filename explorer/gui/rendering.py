"""The map as a picture file, drawn by the same widgets as the window's."""

from pathlib import Path

from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QWidget

from explorer.corpus.writing import replacing
from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import one_line
from explorer.gui.theme import theme
from explorer.gui.train.map_figure import MapFigure
from explorer.gui.widgets.basics import column, holder, label


def picture_of(widget: QWidget, scale: float = 2.0) -> QImage:
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(theme().card))
    widget.render(image)
    return image


def write_png(image: QImage, path: Path) -> None:
    with replacing(path) as temporary:
        if not image.save(str(temporary)):
            raise OSError("the picture could not be stored")


def write_map(snapshot: Snapshot, path: Path) -> None:
    figure = MapFigure()
    title = f"{one_line(snapshot.dataset.corpus.name, 60)}, step {snapshot.step:,}"
    page = holder(column(label(title, "heading"), (figure, 1), margin=16), "bar")
    page.resize(900, 640)
    figure.show_snapshot(snapshot)
    # The first painting only lays the page out.
    picture_of(page, 0.1)
    QApplication.processEvents()
    write_png(picture_of(page), path)
