"""A setting whose value depends on whether the loss is summed or averaged."""

from typing import Any

from explorer.experiment.settings import Settings
from explorer.explain.notation import USUAL, Notation
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import explain
from explorer.gui.widgets.bound import NumberControl, undo_drags_as_one
from explorer.gui.widgets.inputs import StopSlider, Value, round_stops

_SUMMED_TIPS = {
    "strength": "The strength α multiplies the penalty before it is added to the loss summed over "
    "{m:,} texts. It is {m:,} times the λ that is used with the mean loss.",
    "learning_rate": "The learning rate η sets how far each step moves against the gradient of the "
    "loss summed over {m:,} texts. It is the learning rate for the mean loss, divided by {m:,}.",
    "stop_loss": "Stop training when the loss, summed over {m:,} training texts, is below this "
    "value at the end of an epoch. Use 0 to turn this off.",
}


class ScaledControl(NumberControl):
    """Shows and takes values in the notation chosen. What is stored is always for the mean loss."""

    def __init__(
        self, state: State, setting: str, title: str, span: tuple[float, float] | None = None
    ) -> None:
        """`span` is the reach of its slider, as stored."""
        self._notation, self._why_not = USUAL, ""
        super().__init__(state, setting, title)
        self._title, self._span, self._narrow = title, span, self.box.width()
        if span:
            self.slider = StopSlider(title, self._stops(*span))
            self.slider.chosen.connect(self.choose)
            undo_drags_as_one(self.slider, state)
            self.rows.addWidget(self.slider)
        state.scene.changed.connect(self.invalidate)
        state.player.dataset_changed.connect(self.invalidate)

    def allow(self, why_not: str = "") -> None:
        super().allow(why_not)
        self._why_not = why_not
        if self._notation.summed and not why_not:
            explain(self, _SUMMED_TIPS[self.setting].format(m=self._notation.scale))

    def choose(self, value: Any) -> None:
        if self._notation.summed and not isinstance(value, str):
            value /= self._factor
            rules = Settings.model_fields[self.setting].metadata
            most = min((rule.le for rule in rules if hasattr(rule, "le")), default=value)
            if value > most:
                title, limit = self.title.text(), most * self._factor
                self.state.complain(f"With the summed loss, “{title}” can be at most {limit:.6g}.")
                self.refresh()
                return
        super().choose(value)

    def refresh(self) -> None:
        notation = self.state.notation
        if notation != self._notation:
            self._adopt(notation)
        # The box must have room for the exponent.
        value = float(f"{self.value * self._factor:.6g}") if notation.summed else self.value
        self.box.show_value(value)
        if self._span:
            self.slider.show_value(value)

    @property
    def _factor(self) -> float:
        return float(self._notation.setting(self.setting, 1))

    def _adopt(self, notation: Notation) -> None:
        self._notation, title = notation, notation.plain(self._title)
        self.title.setText(title)
        self.box.setAccessibleName(title)
        self.box.setFixedWidth(theme().px(102) if notation.summed else self._narrow)
        self.allow(self._why_not)
        if self._span:
            self.slider.setAccessibleName(title)
            self.slider.stops = self._stops(*self._span)

    def _stops(self, low: float, high: float) -> list[Value]:
        stops = round_stops(low * self._factor, high * self._factor)
        return [0, *stops] if self.setting == "strength" else [*stops]
