"""The map itself: every text as a mark, on the regions that the model gives the classes."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from explorer.arrays import Floats, Indices
from explorer.corpus.corpus import LabelClass, Part
from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import one_line
from explorer.gui.plots.plot import Lens, Plot
from explorer.gui.plots.points import FIRST_CLASS_CODE, MOST_MARKS, Points, mark_codes, nearest
from explorer.gui.plots.regions import Regions
from explorer.gui.plots.strokes import draw_callout, draw_dot, draw_rings
from explorer.gui.scene import Guest
from explorer.gui.theme import blend, theme
from explorer.gui.train.verdicts import describe_keys, describe_text
from explorer.maps.atlas import Atlas
from explorer.maps.picture import Bounds

MOST_RINGS = 600
_FEW = 100
_CROWD = 1000
"""So many marks would bury the boundary, which is then drawn again over them."""


def batch_pen() -> QPen:
    return theme().pen(theme().accent, 2)


def without_label() -> LabelClass:
    """With several labels a text, the look of a labelled text that lacks the one in focus."""
    return LabelClass("without that label", 3, theme().muted)


def _draw_guest(painter: QPainter, place: QPointF, name: str, within: QRectF) -> None:
    t = theme()
    draw_dot(painter, place, 7, t.ink)
    draw_callout(painter, within, place, [(one_line(name, 60), t.ink)])


class MapPlot(Plot):
    row_clicked = Signal(object)
    zoom_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Map", zoom=True)
        self.snapshot: Snapshot | None = None
        self.points = Points(())
        self.zoomed = False
        self.labelling = False
        """Whether a call-out says how to label its text."""
        self.quiet = False
        """Whether the selected text is only ringed, so that its call-out hides nothing."""
        self.called_out: int | None = None
        self.overlays: list[Callable[[QPainter, Lens], None]] = []
        self.guest: Guest | None = None
        self._atlas: Atlas | None = None
        self._codes: Indices = np.zeros(0, np.intp)
        self._selected_row: int | None = None
        self._with_feature: Indices = np.zeros(0, np.intp)
        self.view.sigRangeChangedManually.connect(self._zoomed_by_hand)
        self.clicked.connect(self._clicked)

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot
        if snapshot:
            if snapshot.atlas is not self._atlas:
                self._take_atlas(snapshot)
            picture = snapshot.picture
            self.show_axes(picture.axis_names is not None)
            self.name_axes(*picture.axis_names or ("", ""))
            if not self.zoomed:
                self.show_bounds(self._bounds(snapshot))
        self.redraw()

    def show_selection(self, row: int | None, rows_with_feature: Indices) -> None:
        self._selected_row, self._with_feature = row, rows_with_feature
        self.redraw()

    def fit(self) -> None:
        self.zoomed = False
        self.show_snapshot(self.snapshot)
        self.zoom_changed.emit()

    def zoom_to(self, bounds: Bounds) -> None:
        self.show_bounds(bounds)
        self._zoomed_by_hand()
        self.redraw()

    def place_of(self, row: int) -> QPointF | None:
        """Where a corpus row is drawn, in pixels."""
        places = self._places(np.array([row]))
        if self.snapshot is None or not len(places):
            return None
        return self.lens.point(*self.snapshot.picture.points[:, places[0]])

    def draw(self, painter: QPainter, lens: Lens) -> None:
        if (snapshot := self.snapshot) is None:
            return
        t, picture = theme(), snapshot.picture
        pixels = lens.pixels(*picture.points)
        regions = picture.field and Regions(picture, picture.field, snapshot.dataset.styles, lens)
        if not regions:
            painter.fillRect(lens.box, blend(t.card, t.faint, 0.1))
        else:
            regions.draw_ground(painter)
            regions.draw_lines(painter)
            regions.draw_names(painter, pixels[:, :: len(self._codes) // _CROWD + 1])
        self.points.draw(painter, lens.box, pixels, self._codes + snapshot.wrong)
        radius = self.points.radius
        if regions and len(self._codes) > _CROWD and picture.kind != "wheel":
            regions.draw_lines(painter)

        if len(self._codes) <= _FEW:
            self.points.count_piles(painter, lens.box, pixels, self._codes)

        def ring(places: Indices, pen: QPen, reach: float) -> None:
            draw_rings(painter, pixels[:, places[:MOST_RINGS]], reach, pen)

        if self.rings_feature:
            ring(self._places(self._with_feature), t.pen(t.ink), 1.5 * radius + 1)
        if len(batch := snapshot.batch_rows) == 1:
            ring(self._places(batch), t.pen(t.accent, 3), radius + t.px(8))
        elif self.rings_batch:
            ring(self._places(batch), t.pen(t.accent), 1.5 * radius + 2)

        for overlay in self.overlays:
            overlay(painter, lens)
        if (place := self.guest_place) is not None and self.guest:
            _draw_guest(painter, lens.point(*place), self.guest.name, lens.box)

        hovered = self._nearest(pixels, self.pointer) if self.pointer else None
        selected = self._places(
            np.array([-1 if self._selected_row is None else self._selected_row])
        )
        ring(selected, t.pen(t.ink, 2), radius + t.px(5))
        shown = hovered if hovered is not None else next(iter(() if self.quiet else selected), None)
        self.called_out = None
        if shown is not None and lens.box.contains(pixel := QPointF(*pixels[:, shown].tolist())):
            ring(np.array([shown]), t.pen(t.ink, 2), radius + t.px(5))
            self.called_out = row = int(snapshot.atlas.rows[shown])
            lines = describe_text(snapshot, int(shown))
            if self.labelling:
                lines += describe_keys(snapshot.dataset.corpus, row, row == self._selected_row)
            draw_callout(painter, lens.box, pixel, lines)

    @property
    def selected_place(self) -> QPointF | None:
        return None if self._selected_row is None else self.place_of(self._selected_row)

    @property
    def guest_place(self) -> Floats | None:
        snapshot, guest = self.snapshot, self.guest
        if snapshot is None or guest is None or guest.problem is not snapshot.problem:
            return None
        scores = guest.inputs @ snapshot.weights + snapshot.bias
        return snapshot.picture.locate(guest.inputs, scores)[:, 0]

    @property
    def binned(self) -> bool:
        """Whether too many texts are in view for each to have a mark."""
        if self.snapshot is None or len(self._codes) <= MOST_MARKS:
            return False
        return self.points.binned if self.zoomed else True

    @property
    def rings_feature(self) -> bool:
        """Whether the texts with the selected feature are few enough for rings to pick them out."""
        return 0 < len(self._with_feature) <= min(MOST_RINGS, max(20, len(self._codes) // 2))

    @property
    def rings_batch(self) -> bool:
        """Rings around every training text, or around hundreds, would only hide the map."""
        if self.snapshot is None:
            return False
        size = len(self.snapshot.batch_rows)
        return size <= MOST_RINGS and size < len(self.snapshot.problem.training)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def _bounds(self, snapshot: Snapshot) -> Bounds:
        bounds, guest = snapshot.picture.bounds, self.guest_place
        if guest is None or (
            bounds.left < guest[0] < bounds.right and bounds.bottom < guest[1] < bounds.top
        ):
            return bounds
        return Bounds.around(np.vstack([bounds.corners(), guest]).T)

    def _take_atlas(self, snapshot: Snapshot) -> None:
        atlas, dataset, before = snapshot.atlas, snapshot.dataset, self._atlas
        self._atlas = atlas
        self.zoomed &= before is not None and before.plane.names == atlas.plane.names
        if (styles := (*dataset.styles, without_label())) != self.points.classes:
            self.points = Points(styles)
        members = dataset.members[atlas.rows]
        classes = np.where(members.any(axis=1), members.argmax(axis=1), -1)
        if atlas.problem.multi_label and atlas.focus is not None:
            others = np.where(dataset.labelled[atlas.rows], len(dataset.styles), -1)
            classes = np.where(members[:, atlas.focus], atlas.focus, others)
        hollow = dataset.parts[atlas.rows] == Part.VALIDATION
        self._codes = mark_codes(classes, hollow, np.zeros(len(classes), bool))

    def _places(self, rows: Indices) -> Indices:
        """Where corpus rows are among the texts shown, leaving out any that is not shown."""
        if self._atlas is None:
            return rows[:0]
        shown = self._atlas.rows
        places = shown.searchsorted(rows).clip(max=len(shown) - 1)
        return places.compress(shown[places] == rows)

    def _nearest(self, pixels: Floats, pixel: QPointF) -> int | None:
        """Of texts that share a place, one that waits for a label comes first."""
        waiting = np.flatnonzero(self._codes < FIRST_CLASS_CODE)
        best, grey = nearest(pixels, pixel), nearest(pixels[:, waiting], pixel)
        if grey is not None and np.abs(pixels[:, waiting[grey]] - pixels[:, best]).max() < 3:
            return int(waiting[grey])
        return best

    def _zoomed_by_hand(self) -> None:
        self.zoomed = True
        self.zoom_changed.emit()

    def _clicked(self, pixel: QPointF) -> None:
        if self.snapshot:
            place = self._nearest(self.lens.pixels(*self.snapshot.picture.points), pixel)
            self.row_clicked.emit(None if place is None else int(self.snapshot.atlas.rows[place]))
