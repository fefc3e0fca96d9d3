"""The Train tab: what is in sight together while the model learns."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout

from explorer.gui.looks.host import LookHost
from explorer.gui.state.state import State
from explorer.gui.tabs.train.controls import TrainControls
from explorer.gui.tabs.train.curves_card import CurvesCard
from explorer.gui.tabs.train.map_card import MapCard
from explorer.gui.tabs.train.step_strip import StepStrip
from explorer.gui.tabs.train.trace_panel import TracePanel
from explorer.gui.tabs.train.weights_card import WeightsCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, fill_room, row
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Transport
from explorer.gui.widgets.view import View


class TrainTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.scene.changed, state.settings_changed)
        self.panel_style = style
        self.controls = TrainControls(state, style)
        self.trace = TracePanel(state)
        self.map = MapCard(state, style)
        self.curves = CurvesCard(state, style)
        self.weights = WeightsCard(state, style)
        self.strip = StepStrip(state, style)
        self.looks = LookHost(state, style)
        self.transport = Transport(state, style)
        fill_room(self.map, self.curves, self.weights, self.looks)
        self._grid = QGridLayout()
        self._grid.setSpacing(theme().px(8))
        panels = row(self.controls, self.trace, (self._grid, 1))
        self.setLayout(column((panels, 1), self.transport, margin=8))
        self._arrangement = ""
        self.refresh()
        # The keys come here first, so that a number can label the text selected on the map.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def refresh(self) -> None:
        """A closer look takes the right half, and the curves move under the map."""
        self.trace.setVisible(self.state.experiment.replay is not None)
        look, grid = self.state.scene.choices.look, self._grid
        compact = self.panel_style.compact
        narrow = compact and self.state.scene.choices.lessons
        arrangement = "plain" if look is None else "wide" if narrow else "beside"
        if arrangement == self._arrangement:
            return
        self._arrangement = arrangement
        places: dict[View, tuple[int, int, int, int]]
        if arrangement == "plain":
            places = {self.map: (0, 0, 2, 1), self.curves: (0, 1, 1, 1)}
            places |= {self.weights: (1, 1, 1, 1), self.strip: (2, 0, 1, 2)}
            stretches = ((11, 9, 0), (13, 9)) if compact else ((3, 2, 0), (16, 9))
        elif arrangement == "beside":
            places = {self.map: (0, 0, 1, 1), self.curves: (1, 0, 1, 1), self.looks: (0, 1, 2, 1)}
            stretches = ((7, 5, 0), (4, 6)) if compact else ((9, 5, 0), (5, 6))
        else:
            places, stretches = {self.looks: (0, 0, 1, 1)}, ((1, 0, 0), (1, 0))
        cards = (self.map, self.curves, self.weights, self.strip, self.looks)
        for card in cards:
            grid.removeWidget(card)
            if card in places:
                grid.addWidget(card, *places[card])
            card.setVisible(card in places)
        for index, stretch in enumerate(stretches[0]):
            grid.setRowStretch(index, stretch)
        for index, stretch in enumerate(stretches[1]):
            grid.setColumnStretch(index, stretch)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        escape = event.key() == Qt.Key.Key_Escape
        if escape and self._arrangement != "plain":
            self.state.scene.set(look=None)
        elif escape and (self.state.selected_row, self.state.selected_feature) != (None, None):
            self.state.select_row(None)
            self.state.select_feature(None)
        elif not self.map.label_by_key(event):
            super().keyPressEvent(event)
