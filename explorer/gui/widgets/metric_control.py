"""The choice of the figure that models are ranked by."""

from explorer.engine.settings import METRIC_NAMES
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.model_words import metric_title


class MetricControl(Control):
    """Shows the metric in use, which follows the sizes of the classes until the user picks one."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "metric")
        self.choices = Choices({name: metric_title(name) for name in METRIC_NAMES}, self.choose)
        self.choices.setAccessibleName("Rank models by")
        self.setLayout(row(label("Rank by", "muted"), self.choices))
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        problem = self.state.dataset and self.state.dataset.problem
        self.choices.show_value(problem.metric(self.value) if problem else self.value or "accuracy")
