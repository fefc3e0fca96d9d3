"""Panels of a run on a page that is never shown, drawn by the same widgets as the window's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import one_line
from explorer.gui.rendering import picture_of
from explorer.gui.theme import theme
from explorer.gui.train.curves_plot import CurvesPlot, series_of
from explorer.gui.train.map_figure import MapFigure
from explorer.gui.train.weights_card import WeightBars
from explorer.gui.widgets.basics import column, label, row
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.painted import Readout

if TYPE_CHECKING:
    from PIL.Image import Image


class _Curves(QWidget):
    def __init__(self, measure: str) -> None:
        super().__init__()
        self._measure, self._plot = measure, CurvesPlot()
        self._legends = {True: Legend(), False: Legend()}
        title = label(measure.capitalize(), "title")
        self.setLayout(column(title, (self._plot, 1), *self._legends.values(), spacing=2))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._plot.show_run(snapshot, None, self._measure)
        series, now = series_of(self._measure, snapshot), snapshot.now[0]
        for main, legend in self._legends.items():
            own = (one for one in series if one.main == main)
            legend.show_entries([Entry(one.pen, f"{one.name} {one.written(now)}") for one in own])


class _Weights(WeightBars):
    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.show_weights(snapshot, None)


class Poster(QWidget):
    """One panel or, with none named, the map beside both curves."""

    def __init__(self, panel: str | None) -> None:
        super().__init__()
        t = theme()
        self._title = Readout(size="large", bold=True)
        self._figures: Sequence[MapFigure | _Curves | _Weights]
        if panel is None:
            self._figures = figures = (MapFigure(), _Curves("loss"), _Curves("accuracy"))
            body = row((figures[0], 5), (column(*figures[1:]), 3), spacing=16)
            self.resize(t.px(960), t.px(540))
        else:
            self._figures = [_figure(panel)]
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


def _figure(panel: str) -> MapFigure | _Curves | _Weights:
    if panel == "map":
        return MapFigure()
    if panel == "weights":
        return _Weights()
    return _Curves("accuracy" if panel == "accuracy" else "loss")
