"""The training settings, with the rare ones folded away. Output and loss must suit each other."""

from typing import Any

from PySide6.QtCore import Qt

from explorer.engine.losses import SOFTMAX_ONLY
from explorer.gui.state.state import State
from explorer.gui.tabs.train.more import USUAL_LOSSES, More
from explorer.gui.widgets.basics import button, explain, label, row
from explorer.gui.widgets.bound import (
    ChoiceControl,
    SliderControl,
)
from explorer.gui.widgets.inputs import whole_stops
from explorer.gui.widgets.model_words import model_title
from explorer.gui.widgets.scaled_control import ScaledControl
from explorer.gui.widgets.settings_panel import SettingsPanel
from explorer.gui.widgets.view import View
from explorer.wording import counted


class OutputControl(ChoiceControl):
    """Shows the output in use, which follows the classes until the user picks one."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "output", "Output", {"sigmoid": "Sigmoid", "softmax": "Softmax"})
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        problem = self.state.dataset and self.state.dataset.problem
        several = self.state.corpus.multi_label
        self.allow(
            "Softmax picks one class, but these texts have several labels." if several else ""
        )
        in_use = problem.output if problem else "sigmoid"
        self.choices.show_value("sigmoid" if several else self.value or in_use)

    def choose(self, value: Any) -> None:
        experiment = self.state.experiment
        later = [change.settings.get("loss") for change in experiment.interventions]
        needy = [loss for loss in (experiment.settings.loss, *later) if loss in SOFTMAX_ONLY]
        if value == "sigmoid" and needy:
            self.state.complain(f"The {needy[0]} loss needs softmax. Choose another loss first.")
            self.refresh()
        else:
            super().choose(value)


class LossControl(ChoiceControl):
    """The two usual losses. Its title names any other that is in use."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "loss", "Loss", USUAL_LOSSES)

    def refresh(self) -> None:
        self.title.setText(
            "Loss" if self.value in USUAL_LOSSES else f"Loss: {self.value}, under More"
        )
        self.choices.show_value(self.value)


class ModelName(View):
    """The name of the model. Its height is fixed, so that the controls below it never move."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed, state.player.dataset_changed)
        self.name = label("", "title", wrap=True)
        self.name.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.name.ensurePolished()
        self.name.setFixedHeight(2 * self.name.fontMetrics().lineSpacing())
        explain(
            self,
            "The output and the loss decide which model this is. The optimiser finds its weights.",
        )
        self.setLayout(row(self.name))

    def refresh(self) -> None:
        self.name.setText(model_title(self.state, "sgd"))


class Controls(SettingsPanel):
    def __init__(self, state: State) -> None:
        hint = "Move any control to ask “what if?”. The run is redone to the same point."
        super().__init__(state, hint, state.settings_changed, state.player.dataset_changed)
        self._strength = ScaledControl(state, "strength", "Strength λ", (1e-6, 1))
        self._batch = SliderControl(state, "batch_size", "Batch size", [1, "all"])
        self.more = More(state)
        self.clear = button("", state.clear_interventions, "link", icon="close")
        self.model = ModelName(state)
        self.fill(
            self.model,
            OutputControl(state),
            LossControl(state),
            ChoiceControl(state, "penalty", "Penalty", {"none": "None", "l1": "L1", "l2": "L2"}),
            self._strength,
            ScaledControl(state, "learning_rate", "Learning rate η", (1e-4, 100)),
            self._batch,
            self.clear,
            self.more,
        )

    def refresh(self) -> None:
        dataset, no_penalty = self.state.dataset, self.state.settings_now.penalty == "none"
        changes = len(self.state.experiment.interventions)
        self.clear.setText(f"Clear {counted(changes, 'mid-run change')}")
        self.clear.setVisible(bool(changes))
        self.more.show_settings(self.state.settings_now)
        self._strength.allow(
            "Choose L1 or L2 first: there is no penalty to weigh." if no_penalty else ""
        )
        if dataset and dataset.problem:
            self._batch.slider.stops = [*whole_stops(len(dataset.problem.training) - 1), "all"]
            self._batch.invalidate()
