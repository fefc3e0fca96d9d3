"""The map from the keyboard: the arrows go from text to text, plus zooms in, and minus fits."""

import math

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from explorer.experiment.map_data import MapData
from explorer.gui.plots.map.plot import MapPlot
from explorer.gui.plots.plot import Coordinates
from explorer.gui.plots.points import nearest
from explorer.gui.widgets.arrows import arrow_of, next_towards
from explorer.gui.widgets.painted import draw_focus
from explorer.maps.picture import Bounds


class MapKeys(QObject):
    def __init__(self, plot: MapPlot) -> None:
        super().__init__(plot)
        self._plot = plot
        # After a click the arrows must still step the run. Tab gives the map the keys.
        plot.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        plot.installEventFilter(self)
        plot.overlays.append(self._draw)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._plot.redraw()
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if (way := arrow_of(event)) and self._plot.data:
            self._walk(self._plot.data, way)
        elif event.text() in ("+", "="):
            self._zoom_in()
        elif event.text() == "-" and self._plot.zoomed:
            self._plot.fit()
        else:
            event.ignore()  # For the tab and the window.
        return True

    def _walk(self, data: MapData, way: tuple[int, int]) -> None:
        plot, coords = self._plot, self._plot.coords
        pixels, here = plot.pixels_of(data.picture.points), plot.selected_place
        if here is None:
            place = nearest(pixels, coords.box.center(), math.inf)
        else:
            place = next_towards(pixels, here, way)
        if place is not None:
            plot.row_clicked.emit(int(data.map_layout.rows[place]))
            if not coords.box.contains(there := QPointF(*pixels[:, place].tolist())):
                self._look_at(there, 1)

    def _zoom_in(self) -> None:
        here = self._plot.selected_place
        self._look_at(self._plot.coords.box.center() if here is None else here, 0.5)

    def _look_at(self, pixel: QPointF, share: float) -> None:
        """Centre the view on a pixel, keeping this share of its width and height."""
        coords = self._plot.coords
        (x, y), (left, right, bottom, top) = coords.values(pixel), coords.bounds
        across, up = share * (right - left) / 2, share * (top - bottom) / 2
        self._plot.zoom_to(Bounds(x - across, x + across, y - up, y + up))

    def _draw(self, painter: QPainter, coords: Coordinates) -> None:
        if self._plot.hasFocus():
            draw_focus(painter, coords.box)
