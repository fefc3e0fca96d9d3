"""Choosing the output and the loss, which must suit each other."""

from typing import Any

from explorer.engine.losses import LOSS_TYPES, SOFTMAX_ONLY
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import column, explain, label
from explorer.gui.widgets.bound import ChoiceControl, Control
from explorer.gui.widgets.inputs import Choices

_USUAL = {"cross-entropy": "Cross-entropy", "hinge": "Hinge"}
_MORE = {name: loss.description for name, loss in LOSS_TYPES.items() if name not in _USUAL}


class OutputControl(ChoiceControl):
    """Shows the output in use, which follows the classes until the user picks one."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "output", "Output", {"sigmoid": "Sigmoid", "softmax": "Softmax"})
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        problem, several = (
            self.state.dataset and self.state.dataset.problem,
            self.state.corpus.multi_label,
        )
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


class LossControl(Control):
    """The two usual losses. Its title names any other that is in use."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "loss")
        self.title = label("Loss", "muted")
        self.choices = Choices(_USUAL)
        self.choices.setAccessibleName("Loss")
        self.choices.chosen.connect(self.choose)
        self.setLayout(column(self.title, self.choices, spacing=3))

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
        choices = Choices({name: name.capitalize() for name in names})
        choices.setAccessibleName("More losses")
        choices.chosen.connect(self.choose)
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
