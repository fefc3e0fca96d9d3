"""The map with its legend, and a line on how far to trust it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.gui.marks import Mark
from explorer.gui.plots.regions import boundary_pen, margin_pen
from explorer.gui.theme import theme
from explorer.gui.train.boundary_drag import can_drag
from explorer.gui.train.map_plot import MapPlot, batch_pen, without_label
from explorer.gui.widgets.basics import column
from explorer.gui.widgets.legend import Entry, Legend, Ring
from explorer.gui.widgets.painted import Readout


class MapFigure(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot = MapPlot()
        self.classes, self.signs, self.caption = Legend(), Legend(), Readout(size="small")
        self.setLayout(column((self.plot, 1), self.classes, self.signs, self.caption, spacing=2))
        self._class_entries: list[Entry] = []
        self._sign_entries: list[Entry] = []

    def show_snapshot(
        self, snapshot: Snapshot | None, feature: str | None = None, *, earlier: bool = False
    ) -> None:
        """`earlier` says that the weights are those from before the step."""
        before = self.plot.snapshot
        self.plot.show_snapshot(snapshot)
        signs = self._signs(snapshot, feature) if snapshot else []
        if not (
            before and snapshot and before.atlas is snapshot.atlas and signs == self._sign_entries
        ):
            self._class_entries, self._sign_entries = _classes(snapshot) if snapshot else [], signs
            self._fill_legends()
        text, colour = _caption(snapshot) if snapshot else ("", "")
        if earlier:
            text, colour = (
                "Before this step's update. The curves and accuracy are after it.",
                theme().accent,
            )
        self.caption.show_text(text, colour)
        self.plot.setAccessibleDescription(text or self.plot.message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill_legends()

    def _fill_legends(self) -> None:
        """Signs that their own line cannot hold move up beside the classes."""
        upper, lower = list(self._class_entries), list(self._sign_entries)
        while lower and not self.signs.holds(lower) and self.classes.holds([*upper, lower[0]]):
            upper.append(lower.pop(0))
        self.classes.show_entries(upper)
        self.signs.show_entries(lower)

    def _signs(self, snapshot: Snapshot, feature: str | None) -> list[Entry]:
        t, picture, entries = theme(), snapshot.picture, []
        binned = self.plot.binned
        if binned:
            entries.append(Entry(Mark(None), "texts are binned: zoom in for marks"))
        if len(snapshot.problem.validation) and not binned:
            entries.append(Entry(Mark(None, hollow=True), "validation"))
        if picture.field and not binned:
            entries.append(Entry(Mark(None, crossed=True), "model is wrong"))
        if snapshot.record and self.plot.rings_batch:
            entries.append(Entry(Ring(batch_pen()), "this step"))
        if picture.field:
            entries.append(Entry(boundary_pen(), "boundary"))
        if picture.margins:
            entries.append(Entry(margin_pen(), "margin of 1"))
        if feature and self.plot.rings_feature:
            entries.append(Entry(Ring(t.pen(t.ink)), f"has “{feature}”"))
        return entries


def _classes(snapshot: Snapshot) -> list[Entry]:
    styles = snapshot.dataset.styles
    if snapshot.problem.multi_label and snapshot.atlas.focus is not None:
        styles = (styles[snapshot.atlas.focus], without_label())
    waiting = [] if snapshot.dataset.labelled.all() else [Entry(Mark(None), "not labelled")]
    return [*waiting, *(Entry(Mark(style), style.name) for style in styles)]


def _caption(snapshot: Snapshot) -> tuple[str, str]:
    """What the picture can be trusted for, and the colour to say it in."""
    t, picture = theme(), snapshot.picture
    if picture.field is None:
        return "Every weight is 0, so there is no boundary yet.", t.muted
    if picture.misplaced is not None:
        count = f"{picture.misplaced:,} of {picture.points.shape[1]:,}"
        text = f"Not exact: {count} texts lie on the wrong side for what the model predicts."
        return text, t.danger if picture.misplaced else t.muted
    if picture.kind == "wheel":
        return "Exact: a text is in its predicted class's wedge, as far out as its lead.", t.muted
    shading = " A band is 0.1 of probability." if picture.shaded else ""
    if picture.kind == "fixed":
        shading = " Drag a handle to move the line." if can_drag(snapshot) else shading
        return f"Exact: each text is on its predicted side.{shading}", t.muted
    return f"Exact: it turns with the weights.{shading}", t.muted
