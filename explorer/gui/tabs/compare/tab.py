"""The Compare tab: models side by side, or one setting swept."""

from functools import partial

from explorer.gui.state.state import State
from explorer.gui.tabs.compare.models_page import ModelsPage
from explorer.gui.tabs.compare.sweep_card import SweepCard
from explorer.gui.widgets.basics import column, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.metric_control import MetricControl
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.transport import Transport
from explorer.gui.widgets.view import Pages, View

_VIEWS = {
    "models": "Models",
    "strength": "Sweep λ",
    "learning_rate": "Sweep η",
    "batch_size": "Sweep the batch size",
    "training_share": "Sweep the number of texts",
}


class CompareTab(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, state.scene.changed)
        self.which = Choices(_VIEWS, lambda view: state.scene.set(compare_view=view))
        self.which.setAccessibleName("What to compare")
        self.pages = Pages(
            {"models": partial(ModelsPage, state, style), "sweep": partial(SweepCard, state)}
        )
        transport = Transport(state)
        transport.figures.hide()  # The table has it, with its interval.
        self.setLayout(
            column(
                row(self.which, None, MetricControl(state)), (self.pages, 1), transport, margin=8
            )
        )

    def refresh(self) -> None:
        view = self.state.scene.choices.compare_view
        self.which.show_value(view)
        for name, each in self.which.buttons.items():
            each.setText(self.state.notation.plain(_VIEWS[name]))
        self.pages.open("models" if view == "models" else "sweep")
