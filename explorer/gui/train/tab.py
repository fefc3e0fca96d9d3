"""The Train tab: what is in sight together while the model learns."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.gui.state import State
from explorer.gui.train.controls import Controls
from explorer.gui.train.curves_card import CurvesCard
from explorer.gui.train.map_card import MapCard
from explorer.gui.train.step_strip import StepStrip
from explorer.gui.train.transport import Transport
from explorer.gui.train.weights_card import WeightsCard
from explorer.gui.widgets.basics import column, row


class TrainTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.controls = Controls(state)
        self.map = MapCard(state)
        self.curves = CurvesCard(state)
        self.weights = WeightsCard(state)
        self.strip = StepStrip(state)
        self.transport = Transport(state)
        for card in (self.map, self.curves, self.weights):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        side = column((self.curves, 11), (self.weights, 9))
        stage = column((row((self.map, 16), (side, 9)), 1), self.strip)
        self.setLayout(column((row(self.controls, (stage, 1)), 1), self.transport, margin=8))
        # The keys come here first, so that a number can label the text selected on the map.
        self.map.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.map)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.map.label_by_key(event):
            super().keyPressEvent(event)
