"""What lies under the map's texts: its rulers and its regions, kept for as long as they hold."""

import math
from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPixmap

from explorer.experiment.map_data import MapData
from explorer.explain.class_styles import rival_styles
from explorer.gui.plots.map import rulers
from explorer.gui.plots.map.bent_regions import BentRegions
from explorer.gui.plots.map.regions import Regions
from explorer.gui.plots.plot import Coordinates
from explorer.gui.theme.theme import blend, theme
from explorer.maps.picture import Field

AnyRegions: TypeAlias = Regions | BentRegions | None


class Ground:
    def __init__(self, *, has_rulers: bool) -> None:
        self.has_rulers = has_rulers
        self.regions: AnyRegions = None
        """As they were last drawn."""
        self._regions_look: object = None
        self._pixmap: tuple[object, QPixmap] | None = None

    def draw(
        self,
        painter: QPainter,
        size: QSize,
        coords: Coordinates,
        data: MapData,
        field: Field | None,
    ) -> None:
        """Leaves the painter clipped to the map. Regions that stand still join the kept rulers."""
        picture, positive = data.picture, rival_styles(data)[-1].name
        regions, still = self._regions_of(data, field, coords), picture.texts_move

        def paint_regions(painter: QPainter) -> None:
            painter.setClipRect(coords.box)
            if regions:
                regions.draw_ground(painter)
                regions.draw_trail(painter)
                regions.draw_lines(painter)
            else:
                painter.fillRect(coords.box, blend(theme().card, theme().faint, 0.1))
            if picture.is_round and self.has_rulers:
                rulers.draw_circles(painter, coords)

        def paint_still(painter: QPainter) -> None:
            if self.has_rulers:
                rulers.draw_rulers(painter, coords, picture, positive)
            if still:
                paint_regions(painter)

        look = coords, rulers.look_of(picture), positive, still and regions
        self._draw_kept(painter, size, look, paint_still)
        painter.setClipRect(coords.box)
        if not still:
            paint_regions(painter)

    def _regions_of(self, data: MapData, field: Field | None, coords: Coordinates) -> AnyRegions:
        picture, styles = data.picture, data.dataset.styles
        marks = (picture.shaded, picture.margins) if picture.texts_move else picture
        if (look := (field, coords, styles, marks)) != self._regions_look:
            self._regions_look = look
            if picture.bent:
                self.regions = BentRegions(picture, picture.bent, styles, coords)
            else:
                self.regions = Regions(picture, field, styles, coords) if field else None
        return self.regions

    def _draw_kept(
        self, painter: QPainter, size: QSize, look: object, paint: Callable[[QPainter], None]
    ) -> None:
        """On a screen, from a pixmap. `look` is all that `paint` depends on."""
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:
            paint(painter)
            return
        key = look, size, (ratio := painter.deviceTransform().m11())
        if self._pixmap is None or self._pixmap[0] != key:
            pixmap = QPixmap(math.ceil(size.width() * ratio), math.ceil(size.height() * ratio))
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(QColor(theme().card))
            with QPainter(pixmap) as pixmap_painter:
                pixmap_painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint(pixmap_painter)
            self._pixmap = key, pixmap
        painter.drawPixmap(0, 0, self._pixmap[1])
