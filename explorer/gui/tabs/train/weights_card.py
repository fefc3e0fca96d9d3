"""The weights as bars, a histogram or a table, with the bias and how many are zero."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.arrays import Indices
from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot
from explorer.explain.weights.choosing import BIAS
from explorer.gui.looks.opening import open_look
from explorer.gui.phrasing import as_tooltip
from explorer.gui.plots.weights.bars import WeightBars
from explorer.gui.plots.weights.histogram import WeightHistogram
from explorer.gui.plots.weights.network import NetworkDiagram
from explorer.gui.plots.weights.table import WeightTable
from explorer.gui.plots.weights.table_model import place_of, rows_matching
from explorer.gui.state.state import State
from explorer.gui.tabs.train.step_quiz import StepQuizSource
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.basics import column, row, scrolling
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.painted import CENTRE, RIGHT, Readout, width_of
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.wording import figure, in_full

_VIEWS = {"bars": "Bars", "histogram": "Histogram", "table": "Table"}


class ZeroShare(Readout):
    """The count of zero or of non-zero weights, over a bar that fills with their share."""

    def __init__(self) -> None:
        super().__init__(align=CENTRE, bold=True)
        self._share, self._counts = 0.0, (0, 0, False)

    def show_zeros(self, zeros: int, weights: int, count_others: bool) -> None:
        self._counts, others = (zeros, weights, count_others), weights - zeros
        count, kind = (others, "non-zero") if count_others else (zeros, "0")
        self._share = count / max(1, weights)
        wordings = (
            f"{count:,} of {weights:,} weights are {kind}",
            f"{count:,} of {weights:,} are {kind}",
            f"{count:,} are {kind}",
            f"{count:,} ≠ 0" if count_others else f"{count:,} = 0",
        )
        room, font = self.width() - theme().px(4), theme().font(bold=True)
        words = next((one for one in wordings if width_of(one, font) <= room), wordings[-1])
        tip = f"Weights that are 0: {zeros:,} of {weights:,}. Non-zero weights: {others:,}."
        self.show_text(words if weights else "", tip=tip if weights else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_zeros(*self._counts)

    def paint(self, painter: QPainter) -> None:
        t = theme()
        painter.fillRect(self.rect(), QColor(t.sunken))
        filled = QRectF(0, 0, self._share * self.width(), self.height())
        painter.fillRect(filled, blend(t.card, t.accent, 0.3))
        super().paint(painter)


class WeightsCard(Card):
    turn = 0

    def __init__(self, state: State, style: PanelStyle) -> None:
        player, scene = state.player, state.scene
        watched = player.frame_shown, player.changed, scene.changed, scene.map_changed
        super().__init__(state, style, state.selection_changed, *watched)
        StepQuizSource.needed_by(self)
        self.view = Choices(_VIEWS, lambda view: scene.set(weights=view))
        self.bars = WeightBars()
        self.bars.clicked.connect(self._open_history)
        self.bars.cleared.connect(lambda: state.select_feature(None))
        self.network = NetworkDiagram()
        self.network.clicked.connect(state.select_feature)
        self.search = QLineEdit(placeholderText="Find words")
        self.search.setAccessibleName("Find words")
        self.search.setToolTip(
            as_tooltip("To find several words, put commas between them: bank, river, bias")
        )
        self.search.textEdited.connect(self._search)
        self._found: tuple[Problem, str, Indices] | None = None
        self.bias = Readout("before the update", "small", RIGHT)
        self.zeros = ZeroShare()
        self._pages: dict[str, QWidget] = {"bars": scrolling(self.bars), "network": self.network}
        self._body = column(*((page, 1) for page in self._pages.values()))
        foot = row((self.zeros, 1), (self.search, 1), self.bias)
        self.fill("weights", "Weights", [None, self.view], (self._body, 1), foot, spacing=4)
        self.network.hide()
        self.search.hide()

    # These two are made when first shown, to keep the launch short.
    @cached_property
    def histogram(self) -> WeightHistogram:
        self._add_page("histogram", made := WeightHistogram())
        return made

    @cached_property
    def table(self) -> WeightTable:
        table = WeightTable(self.state, "The weight of each word for each class")
        heads = table.horizontalHeader()
        heads.setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
        heads.setSortIndicatorClearable(True)
        heads.sortIndicatorChanged.connect(table.scrollToTop)
        table.setSortingEnabled(True)
        # Qt's arrow would lie on the heading, so the model writes its own.
        heads.setSortIndicatorShown(False)
        table.verticalHeader().sectionDoubleClicked.connect(self._open_row)
        self.search.setClearButtonEnabled(True)  # Its icon is slow to find.
        self._add_page("table", table)
        QWidget.setTabOrder(self.network, table)
        return table

    def _add_page(self, name: str, page: QWidget) -> None:
        self._pages[name] = page
        self._body.addWidget(page, 1)
        page.setVisible(name == self.state.scene.choices.weights)

    def refresh(self) -> None:
        state, snapshot = self.state, self.state.pictured
        view: str = state.scene.choices.weights
        self.view.show_value(view)
        network, averaged = snapshot and snapshot.network, snapshot and snapshot.settings.average
        self.view.buttons["bars"].setText("Network" if network else "Bars")
        self.title.setText("Mean weights" if averaged else "Weights")
        view = "network" if network and view == "bars" else view
        for name, page in self._pages.items():
            page.setVisible(name == view)
        self.search.setVisible(view == "table")
        self.zeros.setVisible(view in ("bars", "network"))
        # The histogram needs the room, but a quiz must say that it is from before the update.
        self.bias.setVisible(view != "histogram" or state.scene.choices.quiz)
        if view == "bars":
            self.bars.show_snapshot(snapshot, state.selected_feature)
        elif view == "network":
            self.network.show_snapshot(snapshot, state.selected_feature)
        elif view == "histogram":
            word = place_of(state.selected_feature, snapshot) if snapshot else None
            playing, with_prior = state.player.playing, state.scene.choices.weights_prior
            self.histogram.show_weights(
                snapshot, word, state.notation, playing=playing, with_prior=with_prior
            )
        else:
            search = state.scene.choices.weights_search
            if search != self.search.text():
                self.search.setText(search)
            self.table.show_weights(snapshot, self._rows(snapshot, search))
        zeros, weights = (snapshot.zeros, snapshot.model.size) if snapshot else (0, 0)
        self.zeros.show_zeros(zeros, weights, state.document.limits_weights)
        self._show_bias(snapshot)

    def _show_bias(self, snapshot: Snapshot | None) -> None:
        t, text, tip = theme(), "", ""
        if snapshot and not snapshot.settings.bias:
            text = "no bias"
        elif snapshot and len(snapshot.bias) == 1:
            bias = float(snapshot.bias[0])
            text, tip = f"bias {figure(bias, signed=True)}", f"bias {in_full(bias)}"
        if snapshot is self.state.snapshot:
            self.bias.show_text(text, t.muted, tip)
        else:
            self.bias.show_text("before the update", t.accent, tip)

    def _rows(self, snapshot: Snapshot | None, search: str) -> Indices:
        if snapshot is None:
            return np.zeros(0, np.intp)
        if self._found is None or self._found[:2] != (snapshot.problem, search):
            self._found = snapshot.problem, search, rows_matching(snapshot, search)
        return self._found[2]

    def _search(self, text: str) -> None:
        self.state.scene.set(weights_search=text)
        self.table.scrollToTop()

    def _open_row(self, row: int) -> None:
        name = self.table.cells.name(row)
        self.state.scene.set(word_bias=name == BIAS)
        self._open_history(None if name == BIAS else name, None)

    def _open_history(self, feature: str | None, scored: str | None) -> None:
        self.state.select_feature(feature)
        self.state.scene.set(word_class=scored)
        open_look(self.state, "word")
