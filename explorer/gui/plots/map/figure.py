"""The map with its legend and its caption."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.corpus.corpus import LabelClass
from explorer.experiment.snapshot import Snapshot
from explorer.explain.class_styles import rival_styles
from explorer.explain.hints import hint
from explorer.gui.plots.map.caption import Caption, CaptionLines, caption_of, needs_caption
from explorer.gui.plots.map.centroids import halfway_pen
from explorer.gui.plots.map.plot import MapPlot
from explorer.gui.plots.map.regions import boundary_pen, margin_pen, trail_pen
from explorer.gui.plots.map.step_marks import batch_pen
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, row
from explorer.gui.widgets.legend import Entry, Legend, Ring
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.maps.layout import MapLayout

_SMALL = 215
_ALWAYS_LISTED = ("margin", "halfway")
_BEFORE_UPDATE = (
    "The map shows the model before this step's update.",
    "The curves and the accuracy show the model after it.",
)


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
        self.classes, self.signs, self.caption = Legend(), Legend(), CaptionLines()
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
        caption = caption_of(snapshot) if snapshot else Caption()
        if earlier:
            caption = Caption(_BEFORE_UPDATE, theme().accent)
        needed = bool(snapshot and needs_caption(snapshot))
        if self._caption_needed != needed:
            self._caption_needed = needed
            self._fill_legends()
        self.caption.show_caption(caption)
        self.plot.setAccessibleDescription(self.caption.text or self.plot.message)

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
            signs = [
                entry
                for entry in lower
                if isinstance(entry.sign, Mark) or entry.text.startswith(_ALWAYS_LISTED)
            ]
            # A few classes can do without a legend, because their regions are named.
            both, lower = [*upper, *signs], []
            upper = both if self.classes.holds(both) else max(signs, upper, key=len)
        while lower and not self.signs.holds(lower) and self.classes.holds([*upper, lower[0]]):
            upper.append(lower.pop(0))
        self.classes.show_entries(upper)
        self.signs.show_entries(lower)

    def _signs(self, snapshot: Snapshot, feature: str | None) -> list[Entry]:
        t, picture, entries = theme(), snapshot.picture, []
        binned = self.plot.binned
        if self.plot.typed_text_place is not None:
            dot = Mark(LabelClass("", 0, t.ink))
            entries.append(Entry(dot, "explained sentence", "the sentence being explained"))
        if binned:
            words = "nearby texts are merged"
            tip = "Nearby texts are merged into one cell. " + hint("Zoom in to see each text.")
            entries.append(Entry(Mark(None), words, tip))
        if len(snapshot.problem.validation) and not binned:
            entries.append(Entry(Mark(None, hollow=True), "validation text"))
        # A pie has no cross.
        only_pies = picture.piles is not None and (picture.piles.of_text >= 0).all()
        if not (snapshot.untrained or binned or only_pies):
            words = "wrong at this step" if snapshot.map_layout.still else "model is wrong"
            entries.append(Entry(Mark(None, crossed=True), words))
        if snapshot.record and self.plot.rings_batch:
            entries.append(Entry(Ring(batch_pen()), "used in this step"))
        if (
            self.plot.shows_shared_words
            and snapshot.movement
            and snapshot.movement.pushes is not None
        ):
            tip = (
                "These texts share words with this step's text, so the update moves them too. "
                "The brighter the ring, the further the text moves."
            )
            entries.append(Entry(Ring(t.pen(t.glow, 4)), "also moved by this step", tip))
        if picture.field or picture.bent:
            entries.append(Entry(boundary_pen(picture), "boundary"))
        if picture.trail:
            entries.append(Entry(trail_pen(), "earlier boundaries"))
        if self.halfway:
            entries.append(Entry(halfway_pen(), "halfway between the centroids"))
        if picture.margins:
            entries.append(Entry(margin_pen(), "margin m = 1"))
        if feature and self.plot.rings_feature:
            entries.append(Entry(Ring(t.pen(t.ink)), f"contains “{feature}”"))
        return entries


def _classes(snapshot: Snapshot) -> list[Entry]:
    styles = rival_styles(snapshot)
    waiting = [] if snapshot.dataset.labelled.all() else [Entry(Mark(None), "not labelled")]
    return [*waiting, *(Entry(Mark(style), style.name) for style in styles)]
