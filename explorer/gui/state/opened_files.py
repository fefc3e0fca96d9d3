"""The files that a window has read, which none of its outputs may replace."""

from collections.abc import Container, Iterable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.errors import Refusal
from explorer.gui.state.state import State
from explorer.lessons import library
from explorer.lessons import schema as lesson_schema
from explorer.project import schema as project_schema
from explorer.project import storing
from explorer.reading.inputs import spare


class Inputs(QObject):
    """They stay inputs while the window lasts, since work that is set aside can come back."""

    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._state = state
        self._paths: set[Path] = set()

    @classmethod
    def of(cls, widget: QWidget) -> "Inputs":
        inputs = widget.window().findChild(cls)
        assert inputs is not None
        return inputs

    def add(self, paths: Iterable[Path]) -> None:
        self._paths.update(path.resolve() for path in paths)

    def allow(self, target: Path, suffixes: Container[str]) -> bool:
        """Whether a file of one of those kinds may be written there. If not, says why."""
        try:
            spare(self._paths, target)
            for kind, suffix, is_one in (
                ("project", project_schema.SUFFIX, storing.is_project),
                ("lesson", lesson_schema.SUFFIX, library.is_lesson),
            ):
                if suffix not in suffixes and is_one(target):
                    raise Refusal(f"{target.name} names a {kind}. Give the output another name.")
        except Refusal as refusal:
            self._state.complain(str(refusal))
            return False
        return True
