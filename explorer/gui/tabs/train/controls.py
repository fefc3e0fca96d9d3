"""The training settings, with the rare ones folded away. Output and loss must suit each other."""

from typing import Any

from explorer.engine.losses import LOSS_TYPES, SOFTMAX_ONLY
from explorer.features.corruption import PLANTED_IN_TRAINING, PLANTED_IN_VALIDATION
from explorer.gui.phrasing import counted
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import button, column, explain, label, row
from explorer.gui.widgets.bound import (
    ChoiceControl,
    Control,
    NumberControl,
    SceneSwitch,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.inputs import Choices, Dropdown, TextBox, share_stops, whole_stops
from explorer.gui.widgets.scaled_control import ScaledControl
from explorer.gui.widgets.settings_panel import Fold, SettingsPanel

_USUAL = {"cross-entropy": "Cross-entropy", "hinge": "Hinge"}
_MORE = {name: loss.description for name, loss in LOSS_TYPES.items() if name not in _USUAL}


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
        super().__init__(state, "loss", "Loss", _USUAL)

    def refresh(self) -> None:
        self.title.setText(f"Loss: {self.value}, under More" if self.value in _MORE else "Loss")
        self.choices.show_value(self.value)


class MoreLosses(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "loss")
        self.setObjectName("more_losses")
        self.for_any = self._rows([name for name in _MORE if name not in SOFTMAX_ONLY])
        self.for_softmax = self._rows(list(SOFTMAX_ONLY))
        self.why_not = label("", "note", wrap=True)
        title = label("More losses", "muted")
        self.setLayout(column(title, *self.for_any, *self.for_softmax, self.why_not, spacing=3))
        for signal in (state.player.dataset_changed, state.scene.changed, state.corpus_changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        why_not = self._no_softmax()
        for choices in self.for_softmax:
            choices.setEnabled(not why_not)
        self.why_not.setText(why_not and f"Log and ranking need softmax. {why_not}")
        self.why_not.setVisible(bool(why_not))
        for choices in self.for_any + self.for_softmax:
            choices.show_value(self.value)

    def _rows(self, names: list[str]) -> list[Choices]:
        return [self._choices(names[at : at + 2]) for at in range(0, len(names), 2)]

    def _choices(self, names: list[str]) -> Choices:
        choices = Choices({name: name.capitalize() for name in names}, self.choose)
        choices.setAccessibleName("More losses")
        for name, each in choices.buttons.items():
            explain(each, _MORE[name])
        return choices

    def _no_softmax(self) -> str:
        state = self.state
        problem = state.dataset and state.dataset.problem
        if state.corpus.multi_label:
            return "It cannot give a text several labels."
        # An output that nobody chose can give way, but not in the middle of a run.
        mid_run = state.scene.choices.from_here and problem and problem.output == "sigmoid"
        return "Choose it as the output." if mid_run or state.settings.output == "sigmoid" else ""


class PlantedWord(SwitchControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "planted_word", "Plant", ("", "tuesday"))
        self.word = TextBox("Chance word")
        self.word.chosen.connect(self.choose)
        if layout := self.layout():
            layout.addWidget(self.word)
        explain(
            self,
            f"A chance word joins {PLANTED_IN_TRAINING:.0%} of one class's training texts, and "
            f"{PLANTED_IN_VALIDATION:.0%} of all validation texts, whatever their class.",
        )

    def refresh(self) -> None:
        super().refresh()
        self.word.show_value(self.value)


class PlantedClass(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "planted_class")
        self.list = Dropdown("Class of the chance word", then=self.choose)
        self.list.setSizeAdjustPolicy(
            Dropdown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setLayout(row(label("in the class", "muted"), (self.list, 1)))
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        classes = self.state.dataset.classes if self.state.dataset else ()
        self.list.offer({name: name for name in classes})
        self.list.show_value(self.value if self.value in classes or not classes else classes[-1])


class Controls(SettingsPanel):
    def __init__(self, state: State) -> None:
        hint = "Move any control to ask “what if?”. The run is redone to the same point."
        super().__init__(state, hint, state.settings_changed, state.player.dataset_changed)
        self._strength = ScaledControl(state, "strength", "Strength λ", (1e-6, 1))
        self._batch = SliderControl(state, "batch_size", "Batch size", [1, "all"])
        self.from_here = SceneSwitch(
            state,
            "from_here",
            "Apply changes from here on",
            "Keep the run so far: the loss, penalty, rate and batch size change at this step.",
        )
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
                "Mid-run changes, more losses, epochs, seeds, the split, early stopping, "
                "and spoiling the training set",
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
                label("Spoil the training set", "title"),
                SliderControl(state, "flip_share", "Share of labels flipped", share_stops(0, 50)),
                SliderControl(state, "training_share", "Share of texts kept", share_stops(5, 100)),
                PlantedWord(state),
                PlantedClass(state),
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
