"""The training settings, with the rare ones folded away."""

from explorer.gui.phrasing import counted
from explorer.gui.state.state import State
from explorer.gui.tabs.train.loss_controls import LossControl, MoreLosses, OutputControl
from explorer.gui.widgets.basics import button
from explorer.gui.widgets.bound import (
    ChoiceControl,
    NumberControl,
    SceneSwitch,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.scaled_control import ScaledControl
from explorer.gui.widgets.settings_panel import Fold, SettingsPanel
from explorer.gui.widgets.values import share_stops, whole_stops


class Controls(SettingsPanel):
    def __init__(self, state: State) -> None:
        hint = "Move any control to ask “what if?”. The run is redone to the same point."
        super().__init__(state, hint, state.settings_changed, state.player.dataset_changed)
        self._strength = ScaledControl(state, "strength", "Strength λ", (1e-6, 1))
        self._batch = SliderControl(state, "batch_size", "Batch size", [1, "all"])
        self.from_here = SceneSwitch(
            state,
            lambda: state.scene.choices.from_here,
            "Apply changes from here on",
            "Keep the run so far: the loss, penalty, rate and batch size change at this step.",
        )
        self.from_here.box.clicked.connect(lambda on: state.scene.set(from_here=on))
        self.clear = button("", state.clear_interventions, "link", icon="close")
        self.fill(
            OutputControl(state),
            LossControl(state),
            ChoiceControl(state, "penalty", "Penalty", {"none": "None", "l1": "L1", "l2": "L2"}),
            self._strength,
            ScaledControl(state, "learning_rate", "Learning rate η", (1e-4, 100)),
            self._batch,
            self.clear,
            Fold(
                "More",
                "Mid-run changes, more losses, epochs, seeds, the split and early stopping",
                self.from_here,
                MoreLosses(state),
                SliderControl(state, "epochs", "Epochs", whole_stops(10_000)),
                SwitchControl(
                    state, "schedule", "Decay the learning rate", ("constant", "inverse")
                ),
                SwitchControl(state, "shuffle", "Shuffle each epoch"),
                NumberControl(state, "seed", "Order seed"),
                SliderControl(state, "validation_share", "Validation share", share_stops(0, 90)),
                SliderControl(state, "test_share", "Test share", share_stops(0, 90)),
                SwitchControl(state, "split", "Stratify the split", ("random", "stratified")),
                NumberControl(state, "split_seed", "Split seed"),
                ScaledControl(state, "stop_loss", "Stop below loss"),
                NumberControl(state, "patience", "Stop after no gain in"),
            ),
        )

    def refresh(self) -> None:
        dataset, no_penalty = self.state.dataset, self.state.settings_now.penalty == "none"
        changes = len(self.state.experiment.interventions)
        self.clear.setText(f"Clear {counted(changes, 'mid-run change')}")
        self.clear.setVisible(bool(changes))
        self._strength.allow(
            "Choose L1 or L2 first: there is no penalty to weigh." if no_penalty else ""
        )
        if dataset and dataset.problem:
            self._batch.slider.stops = [*whole_stops(len(dataset.problem.training) - 1), "all"]
            self._batch.invalidate()
