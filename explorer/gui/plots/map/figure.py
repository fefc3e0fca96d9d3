"""The map with its legend, and a line on how far to trust it."""

import math

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.experiment.map_layout import map_trouble
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import hint
from explorer.gui.plots.map.boundary_drag import can_drag
from explorer.gui.plots.map.centroids import halfway_pen, rival_styles
from explorer.gui.plots.map.plot import MapPlot
from explorer.gui.plots.map.regions import boundary_pen, margin_pen, trail_pen
from explorer.gui.plots.map.step_marks import batch_pen
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, row
from explorer.gui.widgets.legend import Entry, Legend, Ring
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.maps.layout import MapLayout

_SMALL = 215
_ALWAYS_LISTED = ("margin", "halfway")
_MOVING = {
    "axis": "Across is the score; height only spreads texts out.",
    "triangle": "Each class's score pulls a text that class's way.",
    "wheel": "A text is in its predicted class's wedge, as far out as its lead.",
}


class MapFigure(QWidget):
    def __init__(self, style: PanelStyle | None = None) -> None:
        super().__init__()
        style = style or PanelStyle()
        self.plot = MapPlot(on_slide=style.slide)
        self._one_legend_line = style.slide or style.compact
        self.beside = row((self.plot, 1))
        """The plot, and room for controls at its side."""
        self.halfway = False
        """Whether the line halfway between the centroids is drawn."""
        self.classes, self.signs, self.caption = Legend(), Legend(), Readout(size="small")
        self.setLayout(column((self.beside, 1), self.classes, self.signs, self.caption, spacing=2))
        self._caption_needed = False
        """Whether the caption has a warning or a figure, and is not just an explanation."""
        self._map_layout: MapLayout | None = None
        self._class_entries: list[Entry] = []
        self._sign_entries: list[Entry] = []

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        self.plot.show_map(snapshot)
        self.describe()

    def describe(self, feature: str | None = None, *, earlier: bool = False) -> None:
        """Follow the plot. `earlier` says that its weights are those from before the step."""
        snapshot = self.plot.snapshot
        map_layout = snapshot.map_layout if snapshot else None
        signs = self._signs(snapshot, feature) if snapshot else []
        if map_layout is not self._map_layout or signs != self._sign_entries:
            self._map_layout = map_layout
            self._class_entries, self._sign_entries = _classes(snapshot) if snapshot else [], signs
            self._fill_legends()
        text, colour = _caption(snapshot) if snapshot else ("", "")
        if earlier:
            text = "Before this step's update. The curves and accuracy are after it."
            colour = theme().accent
        needed = bool(snapshot and _needs_caption(snapshot))
        if self._caption_needed != needed:
            self._caption_needed = needed
            self._fill_legends()
        self.caption.show_text(text, colour)
        self.plot.setAccessibleDescription(text or self.plot.message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill_legends()

    def _fill_legends(self) -> None:
        """Signs that do not fit on the second line move up beside the classes.

        A slide or a small window has one line, and a small map none: its regions are named.
        """
        t, upper, lower = theme(), list(self._class_entries), list(self._sign_entries)
        small, one_line = self.height() < t.px(_SMALL), self._one_legend_line
        self.caption.setVisible(self._caption_needed or not (small or one_line))
        self.classes.setVisible(not small)
        self.signs.setVisible(not (small or one_line))
        if one_line:
            upper += [
                entry
                for entry in lower
                if isinstance(entry.sign, Mark) or entry.text.startswith(_ALWAYS_LISTED)
            ]
            while len(upper) > len(self._class_entries) and not self.classes.holds(upper):
                del upper[0]
            lower = []
        while lower and not self.signs.holds(lower) and self.classes.holds([*upper, lower[0]]):
            upper.append(lower.pop(0))
        self.classes.show_entries(upper)
        self.signs.show_entries(lower)

    def _signs(self, snapshot: Snapshot, feature: str | None) -> list[Entry]:
        t, picture, entries = theme(), snapshot.picture, []
        binned = self.plot.binned
        if binned:
            entries.append(Entry(Mark(None), "texts are binned" + hint(": zoom in for marks")))
        if len(snapshot.problem.validation) and not binned:
            entries.append(Entry(Mark(None, hollow=True), "validation"))
        if not (snapshot.untrained or binned):
            entries.append(Entry(Mark(None, crossed=True), "model is wrong"))
        if snapshot.record and self.plot.rings_batch:
            entries.append(Entry(Ring(batch_pen()), "this step"))
        if picture.field or picture.bent:
            entries.append(Entry(boundary_pen(picture), "boundary"))
        if picture.trail:
            entries.append(Entry(trail_pen(), "earlier"))
        if self.halfway:
            entries.append(Entry(halfway_pen(), "halfway between the centroids"))
        if (
            self.plot.shows_shared_words
            and snapshot.movement
            and snapshot.movement.pushes is not None
        ):
            entries.append(Entry(Ring(t.pen(t.glow, 4)), "shares a word with it"))
        if picture.margins:
            entries.append(Entry(margin_pen(), "margin of 1"))
        if feature and self.plot.rings_feature:
            entries.append(Entry(Ring(t.pen(t.ink)), f"has “{feature}”"))
        return entries


def _needs_caption(snapshot: Snapshot) -> bool:
    return snapshot.picture.misplaced is not None or snapshot.map_layout.whole is not None


def _classes(snapshot: Snapshot) -> list[Entry]:
    styles = rival_styles(snapshot)
    waiting = [] if snapshot.dataset.labelled.all() else [Entry(Mark(None), "not labelled")]
    return [*waiting, *(Entry(Mark(style), style.name) for style in styles)]


def _caption(snapshot: Snapshot) -> tuple[str, str]:
    """What the picture can be trusted for, and the colour to say it in."""
    t, picture = theme(), snapshot.picture
    texts, misplaced = picture.points.shape[1], picture.misplaced
    if whole := snapshot.map_layout.whole:
        return f"A fixed sample of {texts:,} of {len(whole.rows):,} texts." + hint(
            " Pause for all."
        ), t.accent
    if trouble := map_trouble(snapshot.experiment.settings):
        return f"{trouble} Here the texts move.", t.danger
    if snapshot.map_layout.shows_units(snapshot.model):
        return "Exact: the hidden layer moves the texts, and the output layer is the line.", t.muted
    if picture.texts_move and snapshot.network and not snapshot.step:
        return "A hidden layer starts at random, so the first scores are by chance.", t.muted
    if picture.texts_move:
        across = picture.points if picture.is_round else picture.points[0]
        note = " A shade is 0.1 of p." if picture.shaded else ""
        if max(across.max(), -across.min()) > picture.bounds.right:
            note = " Arrowheads: off the map."
        return _MOVING[picture.shape] + note, t.muted
    if snapshot.map_layout.still:
        if misplaced is not None and picture.field:
            share = f"{math.floor(100 * (texts - misplaced) / texts)}%"
            in_view = np.ptp(picture.field.region_at(picture.bounds.corners().T)) > 0
            line = "The dashed line is a fit" if in_view else "The fitted line is off the map"
            return f"{line}. It agrees with the model on {share} of texts.", t.muted
        if snapshot.untrained:
            return "The texts stand where the finished run will see them.", t.muted
        return "Exact: each text is on its predicted side.", t.muted
    if misplaced is not None:
        count = f"{misplaced:,} of {texts:,}"
        text = f"Not exact: {count} texts lie on the wrong side for what the model predicts."
        return text, t.danger if misplaced else t.muted
    text = "Exact: the model sees only these axes."
    if snapshot.untrained:
        text = "Every weight is 0, so there is no line yet."
    if picture.piles:
        text += " A pie is texts that share a spot."
    if can_drag(snapshot):
        text += hint(" Drag a grip to move the line.")
    return text, t.muted
