"""The weights at a glance: the strongest, the bias, and how many are zero."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from explorer.gui.closer.host import open_look
from explorer.gui.phrasing import number
from explorer.gui.state import State
from explorer.gui.theme import blend, theme
from explorer.gui.train.weight_bars import WeightBars
from explorer.gui.widgets.basics import scrolling
from explorer.gui.widgets.painted import CENTRE, RIGHT, Readout
from explorer.gui.widgets.view import Card


class ZeroShare(Readout):
    """The count of zero weights, over a bar that fills with their share."""

    def __init__(self) -> None:
        super().__init__(align=CENTRE, bold=True)
        self._share = 0.0

    def show_zeros(self, zeros: int, weights: int) -> None:
        self._share = zeros / max(1, weights)
        self.show_text(f"{zeros:,} of {weights:,} are zero" if weights else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        t = theme()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(t.sunken))
            filled = QRectF(0, 0, self._share * self.width(), self.height())
            painter.fillRect(filled, blend(t.card, t.accent, 0.3))
        super().paintEvent(event)


class WeightsCard(Card):
    turn = 0

    def __init__(self, state: State) -> None:
        super().__init__(
            state, state.player.frame_shown, state.selection_changed, state.scene.map_changed
        )
        self.bars = WeightBars()
        self.bars.clicked.connect(self._open_history)
        self.bars.cleared.connect(lambda: state.select_feature(None))
        self.bias = Readout(size="small", align=RIGHT)
        self.zeros = ZeroShare()
        self.fill("Weights", [self.bias], (scrolling(self.bars), 1), self.zeros, spacing=4)

    def refresh(self) -> None:
        snapshot = self.state.pictured
        self.bars.show_weights(snapshot, self.state.selected_feature)
        self.zeros.show_zeros(*(snapshot.zeros, snapshot.weights.size) if snapshot else (0, 0))
        bias = snapshot.bias.tolist() if snapshot else []
        text = f"bias {number(bias[0], 2, signed=True)}" if len(bias) == 1 else ""
        if snapshot is self.state.snapshot:
            self.bias.show_text(text, theme().muted)
        else:
            self.bias.show_text(f"before the update{text and ' · '}{text}", theme().accent)

    def _open_history(self, weight: tuple[str, str]) -> None:
        feature, column = weight
        self.state.select_feature(feature)
        self.state.scene.set("word.class", column)
        open_look(self.state, "word")
