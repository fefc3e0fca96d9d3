"""Panels of a run on a page that is never shown, drawn by the same widgets as the window's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.explain.notation import USUAL, Notation
from explorer.gui.export.rendering import picture_of, title_height
from explorer.gui.export.titles import Title, run_title
from explorer.gui.plots.curves import CurvesFigure
from explorer.gui.plots.map.figure import MapFigure
from explorer.gui.plots.weights.bars import WeightBars
from explorer.gui.plots.weights.network import NetworkDiagram
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, fill_room, label, row
from explorer.gui.widgets.model_words import metric_title

if TYPE_CHECKING:
    from PIL.Image import Image

_NAMES = {None: "Map and curves", "map": "Map", "curves": "Loss curves", "weights": "Weights"}


class _Curves(QWidget):
    def __init__(self, measure: str, notation: Notation) -> None:
        super().__init__()
        self._measure, self._notation, self._figure = measure, notation, CurvesFigure()
        self._title = label("Loss", "title")
        self.setLayout(column(self._title, (self._figure, 1), spacing=2))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self._measure == "accuracy":
            self._title.setText(metric_title(snapshot.metric))
        self._figure.show_run(snapshot, self._measure, self._notation)


class _Weights(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bars, self._network = WeightBars(), NetworkDiagram()
        self.setLayout(column(self._bars, self._network))
        fill_room(self)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        (self._bars if snapshot.network else self._network).hide()
        (self._network if snapshot.network else self._bars).show_snapshot(snapshot)


class Poster(QWidget):
    """One panel or, with none named, the map beside both curves."""

    def __init__(self, panel: str | None, notation: Notation = USUAL) -> None:
        super().__init__()
        t = theme()
        self._panel, self.title = panel, Title("", "")
        self._figures: Sequence[MapFigure | _Curves | _Weights]
        if panel is None:
            self._figures = figures = (
                MapFigure(),
                _Curves("loss", notation),
                _Curves("accuracy", notation),
            )
            body = row((figures[0], 5), (column(*figures[1:]), 3), spacing=16)
            self._size = QSize(t.px(960), t.px(540))
        else:
            self._figures = [_figure(panel, notation)]
            body = row(*self._figures)
            self._size = QSize(t.px(900), t.px(640))
        self.setLayout(column((body, 1), margin=(12, 8, 12, 12)))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        name = metric_title(snapshot.metric) if self._panel == "accuracy" else _NAMES[self._panel]
        self.title = run_title(name, snapshot, self._panel or "map")
        # Every frame of an animation has the same size, however long its title is.
        width = self._size.width()
        self.resize(width, self._size.height() - title_height(self.title, width))
        for figure in self._figures:
            figure.show_snapshot(snapshot)
        # A plot places its axes only once it has been painted.
        picture_of(self, self.title, 0.1)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def frame(self, snapshot: Snapshot) -> "Image":
        from PIL.Image import frombytes

        self.show_snapshot(snapshot)
        image = picture_of(self, self.title, 1).convertToFormat(QImage.Format.Format_RGB888)
        size, content = (image.width(), image.height()), bytes(image.constBits())
        return frombytes("RGB", size, content, "raw", "RGB", image.bytesPerLine())


def _figure(panel: str, notation: Notation) -> MapFigure | _Curves | _Weights:
    if panel == "map":
        return MapFigure()
    if panel == "weights":
        return _Weights()
    return _Curves("accuracy" if panel == "accuracy" else "loss", notation)
