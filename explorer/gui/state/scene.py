"""What the views are set to show. It lives here, not in them, so that it outlasts them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, ParamSpec

from PySide6.QtCore import QObject, Signal

from explorer.arrays import Matrix
from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.pins import PIN_NAMES, Pin
from explorer.lessons.scene import SceneChoices

P = ParamSpec("P")


class TypedText(NamedTuple):
    """A text from outside the corpus, to be marked on the map."""

    problem: Problem
    inputs: Matrix
    """(1, the problem's features)"""
    name: str


class Scene(QObject):
    changed = Signal()
    followed = Signal()
    """After `changed`, once every view has followed it."""
    pins_changed = Signal()
    map_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.choices = SceneChoices()
        self.set = self._setter(SceneChoices)
        """Change some choices, as in `set(look="step")`."""
        self.pins: dict[str, Pin] = {}
        self.cross_validated = False
        self.typed_text: TypedText | None = None
        self.preview: Snapshot | None = None
        """What the map shows in place of the snapshot of the same step, such as its start."""

    def replace(self, choices: SceneChoices, pins: Mapping[str, Pin]) -> None:
        self.choices = choices
        self.pins = dict(pins)
        self.pins_changed.emit()
        self._announce()

    def pin(self, *pins: Pin) -> None:
        free = [name for name in PIN_NAMES if name not in self.pins]
        self.pins = dict(sorted({**self.pins, **dict(zip(free, pins, strict=False))}.items()))
        self.pins_changed.emit()

    def revise_pin(self, letter: str, **changes: Any) -> None:
        if (
            letter in self.pins
            and (pin := self.pins[letter].changed(**changes)) != self.pins[letter]
        ):
            self.pins = {**self.pins, letter: pin}
            self.pins_changed.emit()

    def set_cross_validated(self, wanted: bool) -> None:
        self.cross_validated = wanted
        self.pins_changed.emit()

    def unpin(self, *names: str) -> None:
        self.pins = {name: pin for name, pin in self.pins.items() if name not in names}
        self.pins_changed.emit()

    def show_typed_text(self, typed_text: TypedText | None) -> None:
        if typed_text is not self.typed_text:
            self.typed_text = typed_text
            self.map_changed.emit()

    def show_preview(self, preview: Snapshot | None) -> None:
        if preview is not self.preview:
            self.preview = preview
            self.map_changed.emit()

    def _setter(self, model: Callable[P, SceneChoices]) -> Callable[P, None]:
        """It takes the model's own arguments, so mypy checks each name and value."""

        def set_choices(*args: P.args, **changes: P.kwargs) -> None:
            choices = self.choices.then(model(*args, **changes))
            if choices.differences(self.choices):
                self.choices = choices
                self._announce()

        return set_choices

    def _announce(self) -> None:
        self.changed.emit()
        self.followed.emit()
