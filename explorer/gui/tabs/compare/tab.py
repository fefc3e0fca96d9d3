"""The Compare tab: models side by side, or one setting swept."""

from functools import partial

from explorer.gui.state.state import State
from explorer.gui.tabs.compare.figures import ComparedCurvesCard, DifferenceCard, IntervalsCard
from explorer.gui.tabs.compare.learner_card import LearnerCard
from explorer.gui.tabs.compare.panels import CONTROLS
from explorer.gui.tabs.compare.results_card import ResultsCard
from explorer.gui.tabs.compare.source import ComparisonSource
from explorer.gui.tabs.compare.sweep_card import SweepCard
from explorer.gui.widgets.basics import column, holder, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Transport
from explorer.gui.widgets.view import Pages, View

_VIEWS = {
    "models": "Models",
    "strength": "Vary the penalty strength λ",
    "learning_rate": "Vary the learning rate η",
    "batch_size": "Vary the batch size",
    "training_share": "Vary the number of texts",
}


class ModelsPage(View):
    """The results, above either the figures that compare the rows or the details of one row."""

    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.source = ComparisonSource.shown_in(self)
        self.results, self.learner = ResultsCard(state, style), LearnerCard(state, style)
        self.intervals, self.curves = IntervalsCard(state, style), ComparedCurvesCard(state, style)
        self.difference = DifferenceCard(state, style)
        self._figures = holder(row((self.intervals, 1), (self.curves, 1), (self.difference, 1)))
        self.setLayout(column(self.results, (self._figures, 1), (self.learner, 1)))
        self.learner.hide()

    def refresh(self) -> None:
        self._figures.setVisible(not self.source.details_open)
        self.learner.setVisible(self.source.details_open)


class CompareTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.scene.changed)
        self.which = Choices(_VIEWS, lambda view: state.scene.set(compare_view=view))
        self.which.setAccessibleName("What to compare")
        self.pages = Pages(
            {"models": partial(ModelsPage, state, style), "sweep": partial(SweepCard, state, style)}
        )
        transport = Transport(state, style)
        transport.figures.hide()  # The table has it, with its interval.
        self.setLayout(
            column(
                row(self.which, None, CONTROLS["metric"](state)),
                (self.pages, 1),
                transport,
                margin=8,
            )
        )

    def refresh(self) -> None:
        view = self.state.scene.choices.compare_view
        self.which.show_value(view)
        for name, each in self.which.buttons.items():
            each.setText(self.state.notation.plain(_VIEWS[name]))
        self.pages.open("models" if view == "models" else "sweep")
