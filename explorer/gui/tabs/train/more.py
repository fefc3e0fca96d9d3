"""The rarer training settings, folded away in groups."""

from explorer.engine.losses import LOSS_TYPES, SOFTMAX_ONLY
from explorer.engine.optimisers import OPTIMISERS
from explorer.experiment.settings import Settings
from explorer.features.corruption import PLANTED_IN_TRAINING, PLANTED_IN_VALIDATION
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import column, explain, label, row
from explorer.gui.widgets.bound import (
    ChoiceControl,
    Control,
    ListControl,
    NumberControl,
    SceneSwitch,
    SliderControl,
    SwitchControl,
)
from explorer.gui.widgets.inputs import Choices, Dropdown, TextBox, share_stops, whole_stops
from explorer.gui.widgets.scaled_control import ScaledControl
from explorer.gui.widgets.settings_panel import Fold
from explorer.wording import counted

USUAL_LOSSES = {"cross-entropy": "Cross-entropy", "hinge": "Hinge"}
_MORE = {name: loss.description for name, loss in LOSS_TYPES.items() if name not in USUAL_LOSSES}
_SCHEDULES = {
    "constant": "Keep η",
    "inverse": "η / (1 + epochs done)",
    "inverse-step": "η / t, at step t",
    "inverse-root": "η / √t, at step t",
}
_METRICS = {None: "Whichever suits the data", "accuracy": "Accuracy", "macro-f1": "Macro F1"}


class OptimiserControl(Control):
    def __init__(self, state: State) -> None:
        super().__init__(state, "optimiser")
        titles = [(name, kind.title) for name, kind in OPTIMISERS.items()]
        self.rows = [Choices(dict(pair), self.choose) for pair in (titles[:2], titles[2:])]
        self.note = label("Only plain SGD is written on the summed loss.", "note", wrap=True)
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
        self.allow("" if used else "Choose Momentum first.")


class ActivationControl(ChoiceControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "activation", "Activation", {"tanh": "tanh", "relu": "ReLU"})

    def refresh(self) -> None:
        super().refresh()
        self.allow("" if self.state.settings.hidden else "Give the hidden layer some units first.")


class PositiveClass(ListControl):
    def __init__(self, state: State) -> None:
        super().__init__(state, "positive", "Positive class", {})
        state.player.dataset_changed.connect(self.invalidate)

    def refresh(self) -> None:
        classes = self.state.dataset.classes if self.state.dataset else ()
        two = len(classes) == 2 and not self.state.corpus.multi_label
        self.allow("" if two else "Only two classes have a positive one.")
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
        self.allow("" if applies else "With three or more classes, the highest score wins.")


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


class More(Fold):
    def __init__(self, state: State) -> None:
        self.from_here = SceneSwitch(
            state,
            "from_here",
            "Apply changes from here on",
            "Keep the run so far: the loss, penalty, rate, optimiser and batch size change at this "
            "step.",
        )
        self._optimiser = Fold(
            "Optimiser",
            "Momentum, AdaGrad and Adam, a falling learning rate, and averaged weights",
            OptimiserControl(state),
            MomentumControl(state),
            ListControl(state, "schedule", "Schedule", _SCHEDULES),
            SwitchControl(state, "average", "Average the weights"),
        )
        self._model = Fold(
            "Model",
            "A hidden layer, the bias, the positive class and more losses",
            SliderControl(state, "hidden", "Hidden units", [0, 1, 2, 3, 4, 6, 8, 16, 32, 64]),
            ActivationControl(state),
            SwitchControl(state, "bias", "Learn a bias"),
            PositiveClass(state),
            MoreLosses(state),
        )
        self._balance = Fold(
            "Unbalanced classes",
            "Class weights, the threshold, and the figure that models are ranked by",
            SwitchControl(state, "class_weight", "Balance the class weights", ("none", "balanced")),
            ThresholdControl(state),
            ListControl(state, "metric", "Rank models by", _METRICS),
        )
        run = Fold(
            "Epochs and stopping",
            "How long the run is, the order of its texts, and when it stops early",
            SliderControl(state, "epochs", "Epochs", whole_stops(10_000)),
            SwitchControl(state, "shuffle", "Shuffle each epoch"),
            NumberControl(state, "seed", "Seed"),
            ScaledControl(state, "stop_loss", "Stop below loss"),
            NumberControl(state, "patience", "Stop after no gain in"),
        )
        split = Fold(
            "Held-out texts",
            "How many texts validate and test, and which",
            SliderControl(state, "validation_share", "Validation share", share_stops(0, 90)),
            SliderControl(state, "test_share", "Test share", share_stops(0, 90)),
            SwitchControl(state, "split", "Stratify the split", ("random", "stratified")),
            NumberControl(state, "split_seed", "Split seed"),
        )
        spoiling = Fold(
            "Spoil the training set",
            "Wrong labels, fewer texts, or a chance word",
            SliderControl(state, "flip_share", "Share of labels flipped", share_stops(0, 50)),
            SliderControl(state, "training_share", "Share of texts kept", share_stops(5, 100)),
            PlantedWord(state),
            PlantedClass(state),
        )
        tip = "Optimisers, a hidden layer, epochs, the split, and changes in the middle of a run"
        groups = self._optimiser, self._model, self._balance, run, split, spoiling
        super().__init__("More", tip, *groups, self.from_here)

    def show_settings(self, settings: Settings) -> None:
        optimiser = [OPTIMISERS[settings.optimiser].title] * (settings.optimiser != "sgd")
        optimiser += ["falling η"] * (settings.schedule != "constant")
        optimiser += ["averaged"] * settings.average
        model = [counted(settings.hidden, "unit")] * bool(settings.hidden)
        model += ["no bias"] * (not settings.bias)
        self._optimiser.summarise(optimiser)
        self._model.summarise(model)
        balance = ["class weights"] * (settings.class_weight != "none")
        balance += [f"threshold {settings.threshold:g}"] * (settings.threshold != 0.5)
        self._balance.summarise(balance)
        self.summarise(optimiser + model + balance)
