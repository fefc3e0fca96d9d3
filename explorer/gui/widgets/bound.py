"""Controls that each show and change one setting, and explain it in a line."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QSlider

from explorer.document.traces import SET_BY_THE_TRACE
from explorer.experiment.settings import FIXED_BY_A_TRACE, Settings
from explorer.gui.state.state import State
from explorer.gui.widgets.basics import column, explain, label, row, tick_box
from explorer.gui.widgets.inputs import Choices, Dropdown, StopSlider, Value, ValueBox
from explorer.gui.widgets.view import View


def undo_drags_as_one(slider: QSlider, state: State) -> None:
    slider.sliderPressed.connect(state.start_drag)
    slider.sliderReleased.connect(state.end_drag)


class Control(View):
    """Its object name is its setting's name."""

    def __init__(self, state: State, setting: str) -> None:
        super().__init__(state, state.settings_changed)
        self.setting = setting
        self.setObjectName(setting)
        self.allow()
        state.settings_changed.connect(self._follow_trace)
        self._lesson_hides = False
        state.scene.changed.connect(self._follow_lesson)
        self._follow_lesson()

    @property
    def value(self) -> Any:
        return getattr(self.state.settings_now, self.setting)

    def choose(self, value: Any) -> None:
        self.state.change(**{self.setting: value})

    def _follow_lesson(self) -> None:
        if (hides := self.setting in self.state.scene.choices.hidden_now) != self._lesson_hides:
            self._lesson_hides = hides
            self.setVisible(not hides)

    def _follow_trace(self) -> None:
        if self._in_trace != (self.state.experiment.replay is not None):
            self.allow(self._why_not)

    def allow(self, why_not: str = "") -> None:
        """A control that cannot apply is disabled, and says why."""
        self._why_not, self._in_trace = why_not, self.state.experiment.replay is not None
        if self._in_trace and self.setting in FIXED_BY_A_TRACE:
            why_not = SET_BY_THE_TRACE
        self.setEnabled(not why_not)
        explain(self, why_not or Settings.model_fields[self.setting].description or "")


class ChoiceControl(Control):
    def __init__(self, state: State, setting: str, title: str, options: Mapping[Any, str]) -> None:
        super().__init__(state, setting)
        self.choices = Choices(options, self.choose)
        self.choices.setAccessibleName(title)
        self.title = label(title, "muted")
        self.setLayout(column(self.title, self.choices, spacing=3))

    def refresh(self) -> None:
        self.choices.show_value(self.value)


class NumberControl(Control):
    def __init__(self, state: State, setting: str, title: str) -> None:
        super().__init__(state, setting)
        self.title = label(title, "muted")
        self.box = ValueBox(title)
        self.box.chosen.connect(self.choose)
        self.rows = column(row((self.title, 1), self.box), spacing=1)
        self.setLayout(self.rows)

    def refresh(self) -> None:
        self.box.show_value(self.value)


class SliderControl(NumberControl):
    def __init__(self, state: State, setting: str, title: str, stops: Sequence[Value]) -> None:
        super().__init__(state, setting, title)
        self.slider = StopSlider(title, stops)
        self.slider.chosen.connect(self.choose)
        undo_drags_as_one(self.slider, state)
        self.rows.addWidget(self.slider)

    def refresh(self) -> None:
        super().refresh()
        self.slider.show_value(self.value)


class SwitchControl(Control):
    def __init__(
        self, state: State, setting: str, title: str, values: Sequence[Any] = (False, True)
    ):
        """`values` are the setting's values for off and on."""
        super().__init__(state, setting)
        self._values = values
        self.box = tick_box(title)
        self.box.clicked.connect(self._clicked)
        self.setLayout(row(self.box))

    def refresh(self) -> None:
        self.box.setChecked(self.value != self._values[0])

    def _clicked(self) -> None:
        self.choose(self._values[self.box.isChecked()])


class SceneSwitch(View):
    """A switch for one of the scene's choices."""

    def __init__(self, state: State, choice: str, title: str, explanation: str):
        super().__init__(state, state.scene.changed)
        self._choice, self.box = choice, tick_box(title)
        self.box.clicked.connect(lambda on: state.scene.set(**{choice: on}))
        explain(self, explanation)
        self.setLayout(row(self.box))

    def refresh(self) -> None:
        self.box.setChecked(bool(getattr(self.state.scene.choices, self._choice)))


class ListControl(Control):
    def __init__(self, state: State, setting: str, title: str, options: Mapping[Any, str]) -> None:
        super().__init__(state, setting)
        self.list = Dropdown(title, options, then=self.choose)
        self.list.setSizeAdjustPolicy(
            Dropdown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setLayout(column(label(title, "muted"), self.list, spacing=3))

    def refresh(self) -> None:
        self.list.show_value(self.value)
