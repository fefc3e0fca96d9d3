"""The map with its choice of plane."""

from functools import partial

import numpy as np
from PySide6.QtGui import QKeyEvent

from explorer.arrays import Indices
from explorer.experiment.settings import Settings
from explorer.experiment.snapshot import Snapshot
from explorer.gui.phrasing import as_tooltip
from explorer.gui.state import State
from explorer.gui.texts import labelling
from explorer.gui.theme import theme
from explorer.gui.train.boundary_drag import BoundaryDrag
from explorer.gui.train.map_figure import MapFigure
from explorer.gui.train.map_keys import MapKeys
from explorer.gui.widgets.basics import button, explain, holder, row
from explorer.gui.widgets.bound import SwitchControl
from explorer.gui.widgets.inputs import Dropdown
from explorer.gui.widgets.view import Card
from explorer.gui.widgets.word_box import WordBox

_PLANES = {
    "exact": "Exact",
    "pca": "Principal components",
    "centroids": "Class centroids",
    "features": "Two features",
}


class MapCard(Card):
    def __init__(self, state: State) -> None:
        super().__init__(
            state,
            state.player.frame_shown,
            state.selection_changed,
            state.scene.map_changed,
            state.scene.changed,
        )
        self.figure = MapFigure()
        self.plot = self.figure.plot
        self.plot.row_clicked.connect(self._select)
        self.plot.labelling = True
        self.drag = BoundaryDrag(self.plot)
        self.drag.moved.connect(state.set_weights)
        self.plot.zoom_changed.connect(self.invalidate)
        MapKeys(self.plot)
        self.plane = Dropdown("Plane", _PLANES)
        self.plane.setToolTip(as_tooltip(Settings.model_fields["plane"].description or ""))
        self.plane.chosen.connect(self._choose_plane)
        self.focus = Dropdown("Class against the rest")
        self.focus.chosen.connect(self._choose_focus)
        self.axes = (self._axis_box("x_feature", "Across"), self._axis_box("y_feature", "Up"))
        self.on_axes = SwitchControl(state, "train_on_axes", "Train on these two axes")
        self.plane_controls = holder(row(*self.axes, self.on_axes, None))
        self.fit = button(
            "Fit", self.plot.fit, "link", tip="Show every text (double-click the map)"
        )
        self.fill(
            "Map",
            [self.plane, self.focus, None, self.fit],
            self.plane_controls,
            (self.figure, 1),
        )
        self._controls_for: object = ()
        self._selection_for: object = ()

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.pictured
        self.plot.show_message("" if snapshot else self._why_empty())
        self.plot.quiet, self.plot.guest = bool(state.scene.get("look")), state.scene.guest
        self.fit.setVisible(self.plot.zoomed)
        if (wanted := (state.dataset, bool(snapshot))) != self._controls_for:
            self._controls_for = wanted
            self._show_controls(snapshot)
        if (
            chosen := (state.dataset, state.selected_row, state.selected_feature)
        ) != self._selection_for:
            self._selection_for = chosen
            self.plot.show_selection(
                state.selected_row if self._up_to_date else None, self._rows_with_feature()
            )
        self.figure.show_snapshot(
            snapshot, state.selected_feature, earlier=snapshot is not state.snapshot
        )

    def label_by_key(self, event: QKeyEvent) -> bool:
        """Label the selected text, if the key is a label key."""
        state, row = self.state, self.state.selected_row
        keyed, character = labelling.keyed_answers(state.corpus), labelling.typed(event)
        if character not in keyed or event.isAutoRepeat():
            return False
        if row is None or not self._up_to_date or self.plot.place_of(row) is None:
            state.tell("Click a text on the map first, then press its class's number.")
            return True
        before = state.corpus.labels[row]
        labelling.give(state, [row], keyed[character])
        after = state.corpus.labels[row]
        # A first label shows in the call-out. Anything else could be a slip that goes unseen.
        if after != before and (before is not None or self.plot.called_out != row):
            was, now = labelling.label_names(before), labelling.label_names(after)
            state.tell(f"Text {row + 1:,} was “{was}” and is now “{now}”. Ctrl+Z undoes it.")
        return True

    @property
    def _up_to_date(self) -> bool:
        """For a moment after a deletion, the map's rows are those of other texts."""
        dataset = self.state.dataset
        return dataset is not None and dataset.source.texts is self.state.corpus.texts

    def _axis_box(self, setting: str, name: str) -> WordBox:
        box = WordBox(self.state, name, of_weights=False)
        box.setObjectName(setting)
        box.setMaximumWidth(theme().px(96))
        explain(box, Settings.model_fields[setting].description or "")
        box.named.connect(partial(self._choose_axis, setting))
        return box

    def _choose_axis(self, setting: str, feature: str | None) -> None:
        if feature:
            self.state.change(**{setting: feature})

    def _why_empty(self) -> str:
        dataset, trouble = self.state.dataset, self.state.player.trouble
        if dataset and len(dataset.corpus) and not dataset.classes:
            return f"{trouble}\nOr group them with no labels: Look closer → k-means."
        return trouble

    def _select(self, row: int | None) -> None:
        if self._up_to_date:
            self.state.select_row(row)

    def _show_controls(self, snapshot: Snapshot | None) -> None:
        settings = self.state.settings
        plane = (
            "centroids" if settings.train_on_axes and settings.plane == "exact" else settings.plane
        )
        self.plane.show_value(plane)
        self.plane_controls.setVisible(plane != "exact")
        for index, box in enumerate(self.axes):
            box.setVisible(plane == "features" and snapshot is not None)
            box.setPlaceholderText(snapshot.atlas.plane.names[index] if snapshot else "")
        if snapshot is None:
            self.focus.hide()
            return
        problem, atlas, styles = snapshot.problem, snapshot.atlas, snapshot.dataset.styles
        self.focus.setVisible(problem.multi_label or (len(styles) > 3 and not atlas.fixed))
        everything = {} if problem.multi_label else {None: "All classes"}
        self.focus.offer({**everything, **{name: name for name in problem.classes}})
        self.focus.show_value(None if atlas.focus is None else problem.classes[atlas.focus])

    def _rows_with_feature(self) -> Indices:
        dataset, feature = self.state.dataset, self.state.selected_feature
        if dataset and feature and feature in dataset.vectors.vocabulary.column_of:
            column = dataset.vectors.vocabulary.column_of[feature]
            return dataset.vectors.counts[:, [column]].nonzero()[0].astype(np.intp)
        return np.zeros(0, np.intp)

    def _choose_plane(self, plane: str) -> None:
        self.plot.zoomed = False
        self.state.change(
            plane=plane, train_on_axes=self.state.settings.train_on_axes and plane != "exact"
        )

    def _choose_focus(self, name: str | None) -> None:
        self.plot.zoomed = False
        self.state.change(focus=name)
