"""What the views are set to show. It lives here, not in them, so that it outlasts them."""

from collections.abc import Callable
from typing import NamedTuple, ParamSpec

from PySide6.QtCore import QObject, Signal

from explorer.arrays import Matrix
from explorer.engine.problem import Problem
from explorer.experiment.snapshot import Snapshot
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
    map_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.choices = SceneChoices()
        self.set = self._setter(SceneChoices)
        """Change some choices, as in `set(look="step")`."""
        self.typed_text: TypedText | None = None
        self.preview: Snapshot | None = None
        """What the map shows in place of the snapshot of the same step, such as its start."""

    def replace(self, choices: SceneChoices) -> None:
        self.choices = choices
        self.changed.emit()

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
                self.changed.emit()

        return set_choices
