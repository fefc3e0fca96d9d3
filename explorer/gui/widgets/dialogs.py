"""Asking for files."""

import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from explorer.errors import Refusal
from explorer.gui.state.state import State
from explorer.outputs import check_target
from explorer.project.preferences import recent


class Inputs(QObject):
    """The files that a window has read, which none of its outputs may replace.

    They stay inputs while the window lasts, since work that is set aside can come back.
    """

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
            check_target(target, self._paths, suffixes)
        except Refusal as refusal:
            self._state.complain(str(refusal))
            return False
        return True


def _folder() -> str:
    """Where the user last opened or saved something."""
    return next((str(paths[0].parent) for paths in recent() if paths), "")


def ask_to_save(parent: QWidget, question: str) -> int:
    """Save, Discard or Cancel."""
    choice, box = QMessageBox.StandardButton, QMessageBox(parent)
    box.setWindowTitle("Unsaved work")
    box.setText(question)
    box.setStandardButtons(choice.Save | choice.Discard | choice.Cancel)
    answer = box.exec()
    box.deleteLater()
    return answer


def ask_which(parent: QWidget, title: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, _folder())[0]]


def ask_where(parent: QWidget, title: str, name: str, formats: Mapping[str, str]) -> Path | None:
    """A file to write, never an input. `formats` names each suffix; the first is offered first."""
    suffix_of = {f"{kind} (*{suffix})": suffix for suffix, kind in formats.items()}
    dialog = QFileDialog(parent, title, _folder(), ";;".join(suffix_of))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before replacing the very file meant.
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffix_of[kind]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|.\s]+', " ", name).strip()[:80])
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path if path and Inputs.of(parent).allow(path, formats) else None
