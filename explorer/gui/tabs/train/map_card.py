"""The map, with the choice of what moves on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent, QShortcut, QShowEvent

from explorer.arrays import Floats, Indices
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.gui.phrasing import undo_hint
from explorer.gui.plots.map.boundary_drag import BoundaryDrag
from explorer.gui.plots.map.centroids import draw_centroids, draw_halfway, training_centroids
from explorer.gui.plots.map.figure import MapFigure
from explorer.gui.plots.map.keyboard import MapKeys
from explorer.gui.plots.map.motion import MapMotion
from explorer.gui.plots.map.plot import axes_of
from explorer.gui.plots.plot import Coordinates
from explorer.gui.state import labelling
from explorer.gui.state.state import State
from explorer.gui.tabs.train.map_axes import AxesPanel
from explorer.gui.tabs.train.step_quiz import StepQuizSource
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, explain, row
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.gui.widgets.painted import RIGHT, Readout, width_of
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.source import Source
from explorer.gui.widgets.view import Card
from explorer.maps.picture import Bounds

MAPS = {
    "exact": ("Texts move", "T", "The texts move as their scores change, and the line stays still"),
    "still": (
        "Line moves",
        "L",
        "The texts are drawn where they will end up, and the line moves as the model learns",
    ),
    "hidden": ("Hidden layer", "H", "Each text is drawn at the values of the two hidden units"),
    "features": ("Two features", "F", "Train a model on only two features, as in a textbook"),
}


class MapZoomSource(Source):
    """Where the user has zoomed to, so that a map which fills the window shows the same part."""

    axes: object = None
    bounds: Bounds | None = None


class MapCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(
            state,
            style,
            state.player.frame_shown,
            state.player.changed,
            state.selection_changed,
            state.scene.map_changed,
            state.scene.changed,
        )
        StepQuizSource.needed_by(self)
        self.figure = MapFigure(style)
        self.plot = self.figure.plot
        self.plot.row_clicked.connect(self._select)
        self.plot.interactive = True
        self.plot.overlays.append(self._draw_centroids)
        self.motion = MapMotion(self.plot, state.player)
        self.drag = BoundaryDrag(self.plot)
        self.drag.grabbed.connect(state.start_drag)
        self.drag.moved.connect(state.set_weights)
        self.drag.released.connect(state.end_drag)
        self.source = MapZoomSource.of(state)
        self.plot.zoom_changed.connect(self._keep_zoom)
        MapKeys(self.plot)
        self.maps = Choices({plane: name for plane, (name, _, _) in MAPS.items()}, state.choose_map)
        self.maps.setAccessibleName("Which map")
        for plane, (_, key, meaning) in MAPS.items():
            explain(self.maps.buttons[plane], f"{meaning} (key {key}).")
            QShortcut(QKeySequence(key), self, partial(state.choose_map, plane))
        self.focus = Dropdown(
            "Class to show against the rest", then=lambda name: state.change(focus=name)
        )
        self.axes = AxesPanel(state)
        self.figure.beside.addWidget(style.off_slide(self.axes))
        self.fit = button(
            "Fit", self.plot.fit, "link", tip="Undo the zoom. You can also double-click the map."
        )
        self.phase = Readout(align=RIGHT, bold=True)
        self._beside_maps, self._under_maps = row(self.focus), row(None)
        self.fill(
            "map",
            "Map",
            [self.maps, self._beside_maps, None, (self.phase, 100), self.fit],
            self._under_maps,
            (self.figure, 1),
            on_slide="nothing",
        )
        self.centroids: Floats | None = None
        self._controls_for: object = ()
        self._selection_for: object = ()
        state.settings_changed.connect(self._show_choice)
        self._show_choice()

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.pictured
        self.plot.show_message("" if snapshot else self._why_empty())
        self.plot.quiet = bool(state.scene.choices.look)
        self.plot.typed_text = state.scene.typed_text
        self.fit.setVisible(self.plot.zoomed)
        self._show_phase(state.player.phase)
        wanted = (state.dataset, bool(snapshot), state.scene.choices.map_centroids)
        if wanted != self._controls_for:
            self._controls_for = wanted
            self._show_controls(snapshot)
        chosen = state.dataset, state.selected_row, state.selected_feature
        if chosen != self._selection_for:
            self._selection_for = chosen
            self.plot.show_selection(
                state.selected_row if self._up_to_date else None, self._rows_with_feature()
            )
        was_zoomed = self.plot.zoomed
        self.motion.show(snapshot and snapshot.for_map)
        if was_zoomed and not self.plot.zoomed:
            self.source.bounds = None
        self.figure.describe(state.selected_feature, earlier=snapshot is not state.snapshot)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        data, bounds = self.plot.data, self.source.bounds
        if data is None or self.panel_style.slide:
            return
        if bounds and self.source.axes == axes_of(data.picture):
            self.plot.zoom_to(bounds)
        elif self.plot.zoomed:
            self.plot.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_focus()

    def label_by_key(self, event: QKeyEvent) -> bool:
        """Label the selected text, if the key is a label key."""
        state, row = self.state, self.state.selected_row
        keyed, character = labelling.keyed_answers(state.corpus), labelling.typed(event)
        if character not in keyed or event.isAutoRepeat():
            return False
        if row is None or not self._up_to_date or self.plot.place_of(row) is None:
            state.tell("Click a text on the map first, then press the number of a class.")
            return True
        before = state.corpus.labels[row]
        labelling.give(state, [row], keyed[character])
        after = state.corpus.labels[row]
        # A first label shows in the call-out. Anything else could be a slip that goes unseen.
        if after != before and (before is not None or self.plot.called_out != row):
            was, now = labelling.label_names(before), labelling.label_names(after)
            state.tell(f"Text {row + 1:,} was “{was}” and is now “{now}”. {undo_hint()}")
        return True

    @property
    def _up_to_date(self) -> bool:
        """For a moment after a deletion, the map's rows are those of other texts."""
        dataset = self.state.dataset
        return dataset is not None and dataset.source.texts is self.state.corpus.texts

    def _place_focus(self) -> None:
        """The list of classes takes a line of its own if it would squeeze the choice of maps."""
        needed = sum(part.sizeHint().width() for part in (self.maps, self.focus, self.fit))
        fits = self.panel_style.slide or needed + theme().px(40) <= self.width()
        lines = self._beside_maps, self._under_maps
        wanted, other = lines if fits else lines[::-1]
        if wanted.indexOf(self.focus) < 0:
            other.removeWidget(self.focus)
            wanted.insertWidget(0, self.focus)

    def _show_phase(self, phase: str) -> None:
        """Beside the choice of maps, unless the card is too narrow for all of it."""
        others = self._beside_maps.sizeHint().width() + self.fit.width() * self.fit.isVisible()
        room = self.figure.width() - self.maps.geometry().right() - others - theme().px(16)
        self.phase.show_text(phase, theme().accent)
        self.phase.setVisible(bool(phase) and width_of(phase, self.phase.font()) <= room)

    def _keep_zoom(self) -> None:
        plot = self.plot
        self.source.axes = plot.data and axes_of(plot.data.picture)
        self.source.bounds = plot.coords.bounds if plot.zoomed else None
        self.invalidate()

    def _why_empty(self) -> str:
        dataset, trouble = self.state.dataset, self.state.player.trouble
        if dataset and len(dataset.corpus) and not dataset.classes:
            return f"{trouble}\n" + hint(
                "To group texts without labels, use k-means in the Texts tab."
            )
        return trouble

    def _select(self, row: int | None) -> None:
        if self._up_to_date:
            self.state.select_row(row)

    def _show_choice(self) -> None:
        settings = self.state.settings
        chosen = "features" if settings.has_fixed_axes else settings.plane
        self.maps.show_value(chosen)
        # A network has no line to move, so its hidden layer takes that place.
        self.maps.buttons["still"].setVisible(not settings.hidden or chosen == "still")
        self.maps.buttons["hidden"].setVisible(bool(settings.hidden) or chosen == "hidden")

    def _show_controls(self, snapshot: Snapshot | None) -> None:
        plane = snapshot and snapshot.map_layout.plane
        self.axes.setVisible(plane is not None)
        wanted = self.state.scene.choices.map_centroids
        self.centroids = training_centroids(snapshot) if snapshot and plane and wanted else None
        # Only with one scale is the halfway line seen to be at right angles.
        self.plot.one_scale = self.centroids is not None
        pair = self.centroids is not None and self.centroids.shape[1] == 2
        self.figure.halfway = pair and wanted != "alone"
        if snapshot is None:
            self.focus.hide()
            return
        problem, map_layout = snapshot.problem, snapshot.map_layout
        many = len(problem.classes) > 3 and not (plane or map_layout.of_units)
        self.focus.setVisible(problem.multi_label or many)
        everything = {} if problem.multi_label or map_layout.still else {None: "All classes"}
        self.focus.offer({**everything, **{name: name for name in problem.classes}})
        self.focus.show_value(
            None if map_layout.focus is None else problem.classes[map_layout.focus]
        )
        self._place_focus()

    def _draw_centroids(self, painter: QPainter, coords: Coordinates) -> list[QRectF]:
        if self.centroids is None or not self.plot.snapshot:
            return []
        if self.figure.halfway:
            draw_halfway(painter, coords, self.centroids)
        return draw_centroids(painter, coords, self.plot.snapshot, self.centroids, named=True)

    def _rows_with_feature(self) -> Indices:
        dataset, feature = self.state.dataset, self.state.selected_feature
        if dataset and feature and feature in dataset.vocabulary.column_of:
            column = dataset.vocabulary.column_of[feature]
            return dataset.vectors.counts[:, [column]].nonzero()[0].astype(np.intp)
        return np.zeros(0, np.intp)
