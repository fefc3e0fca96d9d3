"""Inputs that emit `chosen` only for what the user does, never for what they are shown."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QSlider, QStyle

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import ENTER_KEYS, button, row
from explorer.wording import one_line

Value = float | str
"""A number, or a word such as "all"."""


Then = Callable[..., object] | None
"""What to do with a choice."""


def parsed(text: str) -> Value:
    """A number as people type it: 0.01, 0,01, 1e-2, −3, 20% or 1,000."""
    text = text.strip().lower().replace("−", "-")
    whole, _, rest = text.partition(",")
    thousands = whole.lstrip("+-0") and all(len(group) == 3 for group in rest.split(","))
    try:
        value = float(text.replace(",", "" if thousands else ".").removesuffix("%"))
    except ValueError:
        return text
    value = value / 100 if text.endswith("%") else value
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def round_stops(low: float, high: float) -> list[float]:
    """Round numbers from `low` to `high`, about evenly spaced on a logarithmic scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    figures = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
    stops = [float(f"{figure}e{power}") for power in powers for figure in figures]
    return [stop for stop in stops if low <= stop <= high]


def whole_stops(high: int) -> list[int]:
    return sorted({round(stop) for stop in round_stops(1, max(1, high))})


def share_stops(low: int, high: int) -> list[float]:
    """Every fifth percent from `low` to `high`."""
    return [share / 100 for share in range(low, high + 1, 5)]


class Choices(QFrame):
    """A few alternatives side by side."""

    chosen = Signal(object)

    def __init__(self, options: Mapping[Any, str], then: Then = None) -> None:
        super().__init__()
        if then:
            self.chosen.connect(then)
        self.setProperty("role", "choices")
        self.value: Any = None
        self.buttons = {value: button(text, role="choice") for value, text in options.items()}
        for each in self.buttons.values():
            each.setCheckable(True)
            each.clicked.connect(self._clicked)
        self.setLayout(row(*self.buttons.values(), spacing=0, margin=2))
        self.show_value(next(iter(options)))

    def show_value(self, value: Any) -> None:
        self.value = value
        for option, each in self.buttons.items():
            each.setChecked(option == value)

    def _clicked(self) -> None:
        self.show_value(
            next(option for option, each in self.buttons.items() if each is self.sender())
        )
        self.chosen.emit(self.value)


class Dropdown(QComboBox):
    chosen = Signal(object)

    def __init__(
        self, name: str, options: Mapping[Any, str] | None = None, then: Then = None
    ) -> None:
        super().__init__()
        if then:
            self.chosen.connect(then)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.setMaximumWidth(theme().px(230))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: dict[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(self._activated)

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def offer(self, options: Mapping[Any, str], icons: Mapping[Any, QIcon] | None = None) -> None:
        """Replace the options, keeping the present one if it is still there."""
        if list(options.items()) != list(self._options.items()) or icons:
            value, self._options = self.value, dict(options)
            self.clear()
            for option, text in options.items():
                self.addItem((icons or {}).get(option, QIcon()), one_line(text, 60))
            self.show_value(value)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _activated(self) -> None:
        self.chosen.emit(self.value)


class TextBox(QLineEdit):
    """A line of text that is chosen by Enter, or by leaving the box."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(placeholderText=name)
        self.setAccessibleName(name)
        self.editingFinished.connect(self._finished)

    def typed(self) -> Value:
        return self.text().strip()

    def show_value(self, value: Value | None) -> None:
        text = f"{value:.10g}" if isinstance(value, float | int) else value or ""
        if text != self.text() and not (self.hasFocus() and self.isModified()):
            self.setText(text)
            self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER_KEYS:
            self.clearFocus()
            event.accept()

    def _finished(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.chosen.emit(self.typed())


class ValueBox(TextBox):
    """An exact value, typed. It hands on what it cannot read as a number, to be refused by name."""

    def __init__(self, name: str, width: int = 68) -> None:
        super().__init__(name)
        self.setPlaceholderText("")
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(theme().px(width))

    def typed(self) -> Value:
        return parsed(self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:  # No number has one, so it plays.
            self.clearFocus()
            event.ignore()
        else:
            super().keyPressEvent(event)


class Slider(QSlider):
    """Jumps to where it is clicked, and leaves the wheel to whatever scrolls around it."""

    moved = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        # After a drag the arrows must still step the run, not nudge the value. Tab gives it keys.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(self.moved)

    def show_position(self, position: int, last: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setRange(0, last)
            self.setValue(position)
            self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = 2 * theme().px(8)
            place, span = round(event.position().x()) - handle // 2, self.width() - handle
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class StopSlider(Slider):
    """Slides over round values, so that what it picks can be used in a sum by hand."""

    chosen = Signal(object)

    def __init__(self, name: str, stops: Sequence[Value]) -> None:
        super().__init__(name)
        self.stops = stops
        self.moved.connect(self._moved)

    def show_value(self, value: Value) -> None:
        if value in self.stops:
            position = self.stops.index(value)
        else:
            numbers = {at: stop for at, stop in enumerate(self.stops) if not isinstance(stop, str)}
            position = min(numbers, key=lambda at: abs(numbers[at] - float(value)), default=0)
        self.show_position(position, len(self.stops) - 1)

    def _moved(self, position: int) -> None:
        self.chosen.emit(self.stops[min(position, len(self.stops) - 1)])
