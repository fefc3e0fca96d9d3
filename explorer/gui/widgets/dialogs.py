"""Asking for files."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from explorer.gui.state.opened_files import Inputs
from explorer.project.recent import recent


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
