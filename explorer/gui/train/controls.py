"""The training settings, with the rare ones folded away."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QStatusTipEvent

from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, scrolling
from explorer.gui.widgets.bound import ChoiceControl, NumberControl, SliderControl, SwitchControl
from explorer.gui.widgets.icons import icon
from explorer.gui.widgets.inputs import round_stops, whole_stops
from explorer.gui.widgets.view import View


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


class Controls(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed, state.player.dataset_changed)
        self.setProperty("role", "card")
        self.setFixedWidth(theme().px(244))
        self._strength = SliderControl(state, "strength", "Strength λ", [0, *round_stops(1e-6, 1)])
        self._batch = SliderControl(state, "batch_size", "Batch size", [1, "all"])
        self._rare = holder(
            column(
                SliderControl(state, "epochs", "Epochs", whole_stops(10_000)),
                SwitchControl(
                    state, "schedule", "Decay the learning rate", ("constant", "inverse")
                ),
                SwitchControl(state, "shuffle", "Shuffle each epoch"),
                NumberControl(state, "seed", "Order seed"),
                SliderControl(state, "validation_share", "Validation share", _shares()),
                SliderControl(state, "test_share", "Test share", _shares()),
                NumberControl(state, "split_seed", "Split seed"),
            )
        )
        self._rare.hide()
        self.more = button(
            "More", self._fold, "link", tip="Epochs, seeds and the split", icon="forward"
        )
        losses = {"cross-entropy": "Cross-entropy", "hinge": "Hinge"}
        settings = column(
            OutputControl(state),
            ChoiceControl(state, "loss", "Loss", losses),
            ChoiceControl(state, "penalty", "Penalty", {"none": "None", "l1": "L1", "l2": "L2"}),
            self._strength,
            SliderControl(state, "learning_rate", "Learning rate η", round_stops(1e-4, 100)),
            self._batch,
            self.more,
            self._rare,
            None,
            spacing=10,
            margin=11,
        )
        self._scroll = scrolling(holder(settings))
        self.explanation = label("", "note", wrap=True)
        self.explanation.setContentsMargins(11, 4, 11, 10)
        self.setLayout(column((self._scroll, 1), self.explanation, spacing=0, margin=1))

    def refresh(self) -> None:
        dataset, no_penalty = self.state.dataset, self.state.settings.penalty == "none"
        self._strength.allow(
            "Choose L1 or L2 first: there is no penalty to weigh." if no_penalty else ""
        )
        if dataset and dataset.problem:
            self._batch.slider.stops = [*whole_stops(len(dataset.problem.training) - 1), "all"]
            self._batch.invalidate()
        if not self.underMouse():
            self._explain("")

    def event(self, event: QEvent) -> bool:
        # Qt sends a control's status tip up through its parents as the mouse comes and goes.
        if isinstance(event, QStatusTipEvent):
            self._explain(event.tip())
            return True
        return super().event(event)

    def _explain(self, line: str) -> None:
        self.explanation.setText(
            line or "Move any control to ask “what if?”. The run is redone to the same point."
        )

    def _fold(self) -> None:
        unfolding = self._rare.isHidden()
        self._rare.setVisible(unfolding)
        self.more.setIcon(icon("down" if unfolding else "forward"))
        if unfolding and (content := self._scroll.widget()):
            content.adjustSize()
            self._scroll.ensureWidgetVisible(self._rare)


def _shares() -> list[float]:
    return [share / 100 for share in range(0, 91, 5)]
