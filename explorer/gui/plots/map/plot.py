"""The map itself: every text as a mark, on the regions that the model gives the classes."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Part
from explorer.experiment.map_data import MapData
from explorer.experiment.snapshot import Snapshot
from explorer.explain.class_styles import WITHOUT_LABEL
from explorer.explain.hints import is_exporting
from explorer.gui.plots.map import rulers, step_marks
from explorer.gui.plots.map.callouts import (
    describe_keys,
    describe_pile,
    describe_text,
    draw_invitation,
    draw_text_names,
    draw_way_to_boundary,
)
from explorer.gui.plots.map.ground import Ground
from explorer.gui.plots.map.piles import Pies
from explorer.gui.plots.plot import Coordinates, Easing, Plot
from explorer.gui.plots.points import FIRST_CLASS_CODE, MOST_MARKS, MarkPainter, mark_codes, nearest
from explorer.gui.plots.strokes import draw_callout, draw_chevrons, draw_dot, draw_rings
from explorer.gui.state.scene import TypedText
from explorer.gui.theme.theme import theme
from explorer.maps.picture import Bounds, Field, Picture
from explorer.wording import one_line

MOST_RINGS = 600
_CROWD = 1000
"""So many marks would bury the boundary, which is then drawn again over them."""
_FEW_PIES = 3
_ZOOM_SECONDS = 0.6


class Drawn(NamedTuple):
    """What changes as the map eases from one picture to the next."""

    pixels: Floats
    field: Field | None
    wrong: Flags


class MapPlot(Plot):
    row_clicked = Signal(object)
    zoom_changed = Signal()

    def __init__(self, *, rulers: bool = True, on_slide: bool = False) -> None:
        super().__init__("Map", zoom=True)
        self.on_slide = on_slide
        self.data: MapData | None = None
        self.points = MarkPainter(())
        self.zoomed = False
        self.interactive = False
        """Whether it says which keys to press."""
        self.quiet = False
        """Whether the selected text is only ringed, so that its call-out hides nothing."""
        self.one_scale = False
        """Whether both axes have the same scale even if the map is not round."""
        self.shows_step = True
        """Whether the ringed texts have their arrows and scores."""
        self.shows_shared_words = False
        """Whether the texts that share a word with the batch glow."""
        self.called_out: int | None = None
        self.overlays: list[Callable[[QPainter, Coordinates], list[QRectF] | None]] = []
        """Each may return the boxes that the texts' names must keep clear of."""
        self.typed_text: TypedText | None = None
        self.glide: Easing[Drawn] = Easing(self)
        self.zoom: Easing[Bounds] = Easing(self)
        self.ground, self._fitted = Ground(has_rulers=rulers), Bounds(0, 1, 0, 1)
        self._pies: Pies | None = None
        self._codes: Indices = np.zeros(0, np.intp)
        self._selected_row: int | None = None
        self._with_feature: Indices = np.zeros(0, np.intp)
        self.hide_axes()
        self.view.sigRangeChangedManually.connect(self._zoomed_by_hand)
        self.view.sigResized.connect(self._fit_view)
        self.clicked.connect(self._clicked)

    @property
    def snapshot(self) -> Snapshot | None:
        """What is shown, if it is a moment of a run. Only that has a step to mark."""
        return self.data if isinstance(self.data, Snapshot) else None

    def show_map(self, data: MapData | None) -> None:
        old, self.data, bounds = self.data, data, self.coords.bounds
        if data is not old:
            self.glide.stop()
        if data:
            picture, fitted = data.picture, self._fitted
            same_layout = old is not None and data.map_layout is old.map_layout
            if not same_layout:
                self._take_layout(data)
                self.zoom.stop()
                self.zoomed &= old is not None and axes_of(old.picture) == axes_of(picture)
                self.leave_margins(
                    rulers.margins_for(picture) if self.ground.has_rulers else QMarginsF()
                )
            self._fit_view()
            if same_layout and fitted != self._fitted and self.interactive:
                self.zoom.begin(bounds, _ZOOM_SECONDS)
        self.redraw()

    def show_selection(self, row: int | None, rows_with_feature: Indices) -> None:
        self._selected_row, self._with_feature = row, rows_with_feature
        self.redraw()

    def fit(self) -> None:
        self.zoomed = False
        self._fit_view()
        self.redraw()
        self.zoom_changed.emit()

    def zoom_to(self, bounds: Bounds) -> None:
        self.show_bounds(bounds)
        self._zoomed_by_hand()
        self.redraw()

    @property
    def coords(self) -> Coordinates:
        coords = super().coords
        if (origin := self.zoom.origin) is None or self.zoomed:
            return coords
        eased = self.zoom.between(np.array(origin), np.array(coords.bounds))
        return Coordinates(Bounds(*eased.tolist()), coords.box)

    def pixels_of(self, points: Floats, coords: Coordinates | None = None) -> Floats:
        """(2, points). Unless the user has zoomed, a point beyond the view is drawn at its edge."""
        coords = coords or self.coords
        pixels = coords.pixels(*points)
        return pixels if self.zoomed else self._held_in_view(pixels, coords)

    def drawn(self, coords: Coordinates | None = None) -> Drawn | None:
        """The map as it is on screen at this moment."""
        if (data := self.data) is None:
            return None
        field = data.picture.field
        end = Drawn(self.pixels_of(data.picture.points, coords), field, data.wrong)
        if (start := self.glide.origin) is None:
            return end
        if start.field and field:
            slopes = self.glide.between(start.field.slopes, field.slopes)
            offsets = self.glide.between(start.field.offsets, field.offsets)
            field = replace(field, slopes=slopes, offsets=offsets)
        wrong = start.wrong if self.glide.share < 0.5 else end.wrong
        return Drawn(self.glide.between(start.pixels, end.pixels), field, wrong)

    def place_of(self, row: int) -> QPointF | None:
        """Where a corpus row is drawn, in pixels."""
        places = self._places(np.array([row]))
        if self.data is None or not len(places):
            return None
        pixel = self.pixels_of(self.data.picture.points[:, places])
        return QPointF(*pixel[:, 0].clip(-1e6, 1e6).tolist())

    def draw(self, painter: QPainter, coords: Coordinates) -> None:
        data, drawn = self.data, self.drawn(coords)
        if data is None or drawn is None:
            return
        self.ground.draw(painter, self.size(), coords, data, drawn.field)
        covered = self._draw_texts(painter, coords, data, drawn)
        if self.rings_feature:
            self._ring(
                painter, drawn, self._places(self._with_feature), theme().pen(theme().ink), 3
            )
        for overlay in self.overlays:
            covered += overlay(painter, coords) or []
        if self.snapshot:
            covered.append(self._draw_step(painter, coords, self.snapshot, drawn))
        if data.untrained and self.interactive and data.picture.shape != "plane":
            names_key = data.step == 0 and not (self.on_slide or is_exporting())
            covered.append(draw_invitation(painter, coords.box, data, names_key=names_key))
        if data.map_layout.still and drawn.field and not data.untrained:
            covered.append(draw_way_to_boundary(painter, coords, drawn.field))
        if self.ground.has_rulers:
            pies, radius = self._pies_of(data.picture), self.points.radius
            draw_text_names(painter, coords.box, data, drawn.pixels, radius, pies, covered)
        if (place := self.typed_text_place) is not None and self.typed_text:
            pixel = QPointF(*self.pixels_of(place[:, None], coords)[:, 0].tolist())
            draw_dot(painter, pixel, 7, theme().ink)
            draw_callout(
                painter, coords.box, pixel, [(one_line(self.typed_text.name, 60), theme().ink)]
            )
        if not is_exporting():
            self._draw_callout(painter, coords.box, data, drawn)

    @property
    def selected_place(self) -> QPointF | None:
        return None if self._selected_row is None else self.place_of(self._selected_row)

    @property
    def typed_text_place(self) -> Floats | None:
        data, typed_text = self.data, self.typed_text
        if data is None or typed_text is None or typed_text.problem is not data.problem:
            return None
        scores = data.model.scores(typed_text.inputs)
        return data.picture.locate(typed_text.inputs, scores)[:, 0]

    @property
    def binned(self) -> bool:
        """Whether too many texts are in view for each to have a mark."""
        if self.data is None or len(self._codes) <= MOST_MARKS:
            return False
        return self.points.binned if self.zoomed or self.data.picture.piles else True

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

    def _draw_texts(
        self, painter: QPainter, coords: Coordinates, data: MapData, drawn: Drawn
    ) -> list[QRectF]:
        """Returns where the regions' names are."""
        t, picture, pixels, regions = theme(), data.picture, drawn.pixels, self.ground.regions
        if self.shows_shared_words and self.snapshot:
            step_marks.draw_glows(painter, self.points, pixels, self.snapshot)

        pies, codes = self._pies_of(picture), self._codes + drawn.wrong
        alone = pies.alone if pies else slice(None)
        self.points.draw(painter, coords.box, pixels[:, alone], codes[alone], len(codes))
        if not self.zoomed and self.glide.share > 0.9:
            beyond = self._beyond(picture.points, coords)
            held = pixels[:, beyond]
            ways = coords.pixels(*picture.points[:, beyond]) - held
            draw_chevrons(painter, held, ways, self.points.radius + t.px(2))
        if regions and len(codes) > _CROWD and picture.shape != "wheel" and not data.untrained:
            regions.draw_lines(painter)
        if pies:
            pies.draw(painter, coords.box, pixels, self.points.radius)
        # Among pies, a name would hop from gap to gap as the line moves.
        if regions and not (pies and picture.shape == "plane" and len(pies.radii) > _FEW_PIES):
            # Names would jump about if they gave way to texts that move.
            marks = pixels[:, :: len(codes) // _CROWD + 1]
            pinned = self.ground.has_rulers and (picture.texts_move or picture.shape == "axis")
            return regions.draw_names(painter, marks[:, :0] if pinned else marks)
        return []

    def _draw_step(
        self, painter: QPainter, coords: Coordinates, snapshot: Snapshot, drawn: Drawn
    ) -> QRectF:
        """Returns where its scores are written."""
        t, batch, movement = theme(), self._places(snapshot.batch_rows), snapshot.movement
        if self.on_slide and not self.shows_step:
            return QRectF()
        if len(batch) == 1:
            reach = self._ring(painter, drawn, batch, t.pen(t.accent, 2.5), 7)
        elif self.rings_batch:
            self._ring(painter, drawn, batch, t.pen(t.accent), 4)
        if not (movement and self.shows_step and self.rings_batch) or movement.starts is None:
            return QRectF()
        codes = self._codes[batch] + (movement.before[1][batch] if movement.before else 0)
        marks = [self.points.marks[code] for code in codes.tolist()]
        starts = self.pixels_of(movement.starts, coords)
        step_marks.draw_arrows(painter, starts, drawn.pixels[:, batch], marks, self.points.radius)
        if len(batch) != 1:
            return QRectF()
        at = QPointF(*drawn.pixels[:, batch[0]].tolist())
        if coords.box.contains(at):
            shift = -reach if at.y() - reach - t.px(26) > coords.box.top() else reach + t.px(26)
            return step_marks.draw_scores(painter, coords.box, at + QPointF(0, shift), snapshot)
        return QRectF()

    def _draw_callout(self, painter: QPainter, box: QRectF, data: MapData, drawn: Drawn) -> None:
        """Of the text under the mouse, or else of the selected one."""
        pen, row = theme().pen(theme().ink, 2), self._selected_row
        hovered = self._nearest(drawn.pixels, self.pointer) if self.pointer else None
        selected = self._places(np.array([-1 if row is None else row]))
        self._ring(painter, drawn, selected, pen, 5)
        shown = hovered
        if shown is None and len(selected) and not self.quiet:
            shown = int(selected[0])
        self.called_out = None
        if shown is not None and box.contains(pixel := QPointF(*drawn.pixels[:, shown].tolist())):
            self._ring(painter, drawn, np.array([shown]), pen, 5)
            self.called_out = row = int(data.map_layout.rows[shown])
            lines, pies = describe_text(data, int(shown)), self._pies_of(data.picture)
            if pies and (pile := int(pies.piles.of_text[shown])) >= 0:
                lines.append(describe_pile(pies.members(pile)))
            if self.interactive:
                lines += describe_keys(data.dataset.corpus, row, row == self._selected_row)
            draw_callout(painter, box, pixel, lines)

    def _ring(self, painter: QPainter, drawn: Drawn, places: Indices, pen: QPen, gap: int) -> float:
        """Around texts, or the piles that they are in. Returns the largest radius."""
        places = places[:MOST_RINGS]
        radii = np.full(len(places), self.points.radius)
        if self.data and (pies := self._pies_of(self.data.picture)):
            piles = pies.piles.of_text[places]
            radii = np.where(piles < 0, radii, pies.radii[piles] - theme().px(gap) / 2)
        radii += theme().px(gap)
        for radius in np.unique(radii).tolist():
            draw_rings(painter, drawn.pixels[:, places[radii == radius]], radius, pen)
        return float(radii.max(initial=0))

    def _pies_of(self, picture: Picture) -> Pies | None:
        """None while the texts of a pile may be on their way to it from different places."""
        start = self.glide.origin
        if picture.piles is None or (start and not start.field and self.glide.share < 0.99):
            return None
        if self._pies is None or self._pies.piles is not picture.piles:
            classes = self._codes // FIRST_CLASS_CODE - 1
            self._pies = Pies(picture.piles, classes, self.points.classes)
        return self._pies

    def _edge(self, coords: Coordinates) -> QRectF:
        """Where the texts that lie beyond the view are drawn."""
        across = min(theme().px(17), 0.028 * coords.box.width())
        down = min(theme().px(12), 0.028 * coords.box.height())
        return coords.box.adjusted(across, down, -across, -down)

    def _beyond(self, points: Floats, coords: Coordinates) -> Indices:
        edge, (x, y) = self._edge(coords), points
        (left, top), (right, bottom) = map(coords.values, (edge.topLeft(), edge.bottomRight()))
        return np.flatnonzero((x < left) | (x > right) | (y < bottom) | (y > top))

    def _held_in_view(self, pixels: Floats, coords: Coordinates) -> Floats:
        edge = self._edge(coords)
        if self.data and self.data.picture.is_round:
            # Straight towards the centre, so that each stays in its wedge.
            centre = np.array([[edge.center().x()], [edge.center().y()]])
            away = pixels - centre
            over = np.maximum(abs(away[0]) * 2 / edge.width(), abs(away[1]) * 2 / edge.height())
            return np.asarray(centre + away / np.maximum(over, 1))
        pixels[0].clip(edge.left(), edge.right(), out=pixels[0])
        pixels[1].clip(edge.top(), edge.bottom(), out=pixels[1])
        return pixels

    def _fit_view(self) -> None:
        if self.data and not self.zoomed:
            bounds, box = self.data.picture.bounds, self.coords.box
            if self.one_scale or self.data.picture.is_round:
                bounds = bounds.to_one_scale(box.width(), box.height())
            self._fitted = bounds
            self.show_bounds(bounds)

    def _take_layout(self, data: MapData) -> None:
        map_layout, dataset, self._pies = data.map_layout, data.dataset, None
        if (styles := (*dataset.styles, WITHOUT_LABEL)) != self.points.classes:
            self.points = MarkPainter(styles)
        members = dataset.members[map_layout.rows]
        classes = np.where(members.any(axis=1), members.argmax(axis=1), -1)
        if map_layout.problem.multi_label and map_layout.focus is not None:
            others = np.where(dataset.labelled[map_layout.rows], len(dataset.styles), -1)
            classes = np.where(members[:, map_layout.focus], map_layout.focus, others)
        hollow = dataset.parts[map_layout.rows] == Part.VALIDATION
        self._codes = mark_codes(classes, hollow)

    def _places(self, rows: Indices) -> Indices:
        """Where corpus rows are among the texts shown, leaving out any that is not shown."""
        if self.data is None:
            return rows[:0]
        shown = self.data.map_layout.rows
        places = shown.searchsorted(rows).clip(max=len(shown) - 1)
        return places.compress(shown[places] == rows)

    def _nearest(self, pixels: Floats, pixel: QPointF) -> int | None:
        """Of texts that share a place, an unlabelled one comes first."""
        pies = self.data and self._pies_of(self.data.picture)
        if pies and (pile := pies.at(pixels, pixel)) is not None:
            pixel = QPointF(*pixels[:, pies.piles.first[pile]].tolist())
        unlabelled = np.flatnonzero(self._codes < FIRST_CLASS_CODE)
        best, grey = nearest(pixels, pixel), nearest(pixels[:, unlabelled], pixel)
        if grey is not None and np.abs(pixels[:, unlabelled[grey]] - pixels[:, best]).max() < 3:
            return int(unlabelled[grey])
        return best

    def _zoomed_by_hand(self) -> None:
        self.zoomed = True
        self.glide.stop()
        self.zoom_changed.emit()

    def _clicked(self, pixel: QPointF) -> None:
        if self.data and (drawn := self.drawn()):
            place = self._nearest(drawn.pixels, pixel)
            self.row_clicked.emit(None if place is None else int(self.data.map_layout.rows[place]))


def axes_of(picture: Picture) -> object:
    """A zoom still applies to a picture for which this is equal."""
    return picture.shape, picture.axis_names, picture.texts_move
