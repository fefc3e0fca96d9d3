"""The training controls whose options depend on the data or on other settings."""

from typing import Any

from PySide6.QtWidgets import QBoxLayout

from explorer.engine.losses import LOSS_TYPES, SOFTMAX_ONLY
from explorer.engine.optimisers import OPTIMISERS
from explorer.features.corruption import PLANTED_IN_TRAINING, PLANTED_IN_VALIDATION
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import column, explain, label, row
from explorer.gui.widgets.bound import (
    ChoiceControl,
    Control,
    ListControl,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.inputs import Choices, Dropdown, TextBox, share_stops, whole_stops
from explorer.gui.widgets.scaled_control import ScaledControl

_USUAL_LOSSES = {"cross-entropy": "Cross-entropy", "hinge": "Hinge"}
_OTHER_LOSSES = {
    name: loss.description for name, loss in LOSS_TYPES.items() if name not in _USUAL_LOSSES
}


class OutputControl(ChoiceControl):
    """Shows the output in use, which follows the classes until the user picks one."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "output", "Output", {"sigmoid": "Sigmoid", "softmax": "Softmax"})
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        problem = self.state.dataset and self.state.dataset.problem
        several = self.state.corpus.multi_label
        self.allow(
            "Softmax predicts one class, but these texts can have several labels."
            if several
            else ""
        )
        in_use = problem.output if problem else "sigmoid"
        self.choices.show_value("sigmoid" if several else self.value or in_use)

    def choose(self, value: Any) -> None:
        experiment = self.state.experiment
        later = [change.settings.get("loss") for change in experiment.interventions]
        softmax_losses = [
            loss for loss in (experiment.settings.loss, *later) if loss in SOFTMAX_ONLY
        ]
        if value == "sigmoid" and softmax_losses:
            self.state.complain(
                f"The {softmax_losses[0]} loss needs softmax. Choose another loss first."
            )
            self.refresh()
        else:
            super().choose(value)


class LossControl(ChoiceControl):
    """The two usual losses. Its title names any other that is in use."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "loss", "Loss", _USUAL_LOSSES)

    def refresh(self) -> None:
        self.title.setText(
            "Loss" if self.value in _USUAL_LOSSES else f"Loss: {self.value} (see More)"
        )
        self.choices.show_value(self.value)


class PenaltyStrengthControl(ScaledControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "strength", "Strength λ", (1e-6, 1))

    def refresh(self) -> None:
        super().refresh()
        no_penalty = self.state.settings_now.penalty == "none"
        self.allow("Choose the L1 or L2 penalty first." if no_penalty else "")


class BatchSizeControl(SliderControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "batch_size", "Batch size B", [1, "all"])
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        dataset = self.state.dataset
        if dataset and dataset.problem:
            self.slider.stops = [*whole_stops(len(dataset.problem.training) - 1), "all"]
        super().refresh()


class OptimiserControl(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "optimiser")
        titles = [(name, kind.title) for name, kind in OPTIMISERS.items()]
        self.rows = [Choices(dict(pair), self.choose) for pair in (titles[:2], titles[2:])]
        self.note = label(
            "This optimiser is shown with the mean loss, not the summed loss.", "note", wrap=True
        )
        self.setLayout(column(*self.rows, self.note, spacing=3))
        state.scene.changed.connect(self.invalidate)

    def refresh(self) -> None:
        for choices in self.rows:
            choices.setAccessibleName("Optimiser")
            choices.show_value(self.value)
        summed = self.state.scene.choices.notation == "summed"
        self.note.setVisible(summed and not self.state.experiment.plain)


class MomentumControl(SliderControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "momentum", "Momentum β", [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99])

    def refresh(self) -> None:
        super().refresh()
        used = self.state.settings_now.optimiser == "momentum"
        self.allow("" if used else "Choose the Momentum optimiser first.")


class ActivationControl(ChoiceControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "activation", "Activation", {"tanh": "tanh", "relu": "ReLU"})

    def refresh(self) -> None:
        super().refresh()
        self.allow(
            "" if self.state.settings.hidden else "Set the number of hidden units above 0 first."
        )


class PositiveClass(ListControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "positive", "Positive class", {})
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        classes = self.state.dataset.classes if self.state.dataset else ()
        two = len(classes) == 2 and not self.state.corpus.multi_label
        self.allow("" if two else "This needs exactly two classes, and one label per text.")
        self.list.offer({name: name for name in sorted(classes)} if two else {})
        self.list.show_value(classes[-1] if two else None)


class ThresholdControl(SliderControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "threshold", "Threshold", share_stops(5, 95))
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        super().refresh()
        problem = self.state.dataset and self.state.dataset.problem
        applies = not problem or problem.task.has_threshold
        why_not = "With three or more classes, the class with the highest score is predicted."
        self.allow("" if applies else why_not)


class MoreLosses(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "loss")
        self.setObjectName("more_losses")
        self.for_any = self._rows([name for name in _OTHER_LOSSES if name not in SOFTMAX_ONLY])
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
        self.why_not.setText(why_not)
        self.why_not.setVisible(bool(why_not))
        for choices in self.for_any + self.for_softmax:
            choices.show_value(self.value)

    def _rows(self, names: list[str]) -> list[Choices]:
        return [self._choices(names[at : at + 2]) for at in range(0, len(names), 2)]

    def _choices(self, names: list[str]) -> Choices:
        choices = Choices({name: name.capitalize() for name in names}, self.choose)
        choices.setAccessibleName("More losses")
        for name, each in choices.buttons.items():
            explain(each, _OTHER_LOSSES[name])
        return choices

    def _no_softmax(self) -> str:
        state = self.state
        problem = state.dataset and state.dataset.problem
        if state.corpus.multi_label:
            return "The log and ranking losses need softmax, which allows only one label per text."
        # An output that the user did not choose can change to softmax, except in mid-run.
        mid_run = state.scene.choices.from_here and problem and problem.output == "sigmoid"
        if mid_run or state.settings.output == "sigmoid":
            return "The log and ranking losses need softmax. Choose it as the output."
        return ""


class PlantedWord(SwitchControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "planted_word", "Plant a misleading word", ("", "tuesday"))
        self.word = TextBox("Planted word")
        self.word.chosen.connect(self.choose)
        if isinstance(layout := self.layout(), QBoxLayout):
            layout.setDirection(QBoxLayout.Direction.TopToBottom)
            layout.addWidget(self.word)
        explain(
            self,
            f"Add this word to {PLANTED_IN_TRAINING:.0%} of the training texts of one class, and "
            f"to {PLANTED_IN_VALIDATION:.0%} of the validation texts of every class. "
            "A model that relies on the word does worse on the validation set.",
        )

    def refresh(self) -> None:
        super().refresh()
        self.word.show_value(self.value)


class PlantedClass(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "planted_class")
        self.list = Dropdown("Class of the planted word", then=self.choose)
        self.list.setSizeAdjustPolicy(
            Dropdown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setLayout(row(label("in the class", "muted"), (self.list, 1)))
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        classes = self.state.dataset.classes if self.state.dataset else ()
        self.list.offer({name: name for name in classes})
        self.list.show_value(self.value if self.value in classes or not classes else classes[-1])
