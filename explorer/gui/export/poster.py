"""Panels of a run on a page that is never shown, drawn by the same widgets as the window's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.explain.notation import USUAL, Notation
from explorer.gui.export.rendering import picture_of
from explorer.gui.phrasing import one_line
from explorer.gui.plots.curves import CurvesFigure
from explorer.gui.plots.map.figure import MapFigure
from explorer.gui.plots.weights.bars import WeightBars
from explorer.gui.plots.weights.network import NetworkDiagram
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, fill_room, label, row
from explorer.gui.widgets.model_words import metric_title
from explorer.gui.widgets.painted import Readout

if TYPE_CHECKING:
    from PIL.Image import Image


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
        self._title = Readout(size="large", bold=True)
        self._figures: Sequence[MapFigure | _Curves | _Weights]
        if panel is None:
            self._figures = figures = (
                MapFigure(),
                _Curves("loss", notation),
                _Curves("accuracy", notation),
            )
            body = row((figures[0], 5), (column(*figures[1:]), 3), spacing=16)
            self.resize(t.px(960), t.px(540))
        else:
            self._figures = [_figure(panel, notation)]
            body = row(*self._figures)
            self.resize(t.px(900), t.px(640))
        self.setLayout(column(self._title, (body, 1), margin=16))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        title = f"{one_line(snapshot.dataset.corpus.name, 60)}, step {snapshot.step:,}"
        self.setAccessibleName(title)
        self._title.show_text(title)
        for figure in self._figures:
            figure.show_snapshot(snapshot)
        # A plot places its axes only once it has been painted.
        picture_of(self, 0.1)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def frame(self, snapshot: Snapshot) -> "Image":
        from PIL.Image import frombytes

        self.show_snapshot(snapshot)
        image = picture_of(self, 1).convertToFormat(QImage.Format.Format_RGB888)
        size, content = (image.width(), image.height()), bytes(image.constBits())
        return frombytes("RGB", size, content, "raw", "RGB", image.bytesPerLine())


def _figure(panel: str, notation: Notation) -> MapFigure | _Curves | _Weights:
    if panel == "map":
        return MapFigure()
    if panel == "weights":
        return _Weights()
    return _Curves("accuracy" if panel == "accuracy" else "loss", notation)
