"""File > Mark a folder: the table of the `mark` command, where a row opens its submission."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QGridLayout,
    QPlainTextEdit,
    QProgressBar,
    QWidget,
)

from explorer.export.cells import FORMATS, write_cells
from explorer.gui.phrasing import as_tooltip, naming_controls
from explorer.gui.shell.marks_table import MarksTable
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, fill_room, label, row
from explorer.gui.widgets.dialogs import Inputs, ask_where, ask_which
from explorer.project.loading import LoadRequest
from explorer.wording import counted
from explorer.work import Work, in_one_go

if TYPE_CHECKING:
    from explorer.marking.marks import Marks

_JOB = "mark"
_OPENS = ("project", "trace")
_CHOICES = {
    "folder": ("Handed in", "Choose the folder of files that were handed in"),
    "key": ("Key", "Choose your own copy of the lesson"),
    "starter": ("Starter", "Choose the texts you handed out"),
    "test": ("Test file", "Choose the labelled test texts"),
}


def show_marking(window: QWidget, state: State, open_file: Callable[[LoadRequest], None]) -> None:
    """The dialog keeps its table while it is closed, so that the user can come back to it."""
    dialog = window.findChild(MarkingDialog) or MarkingDialog(window, state, open_file)
    if not dialog.files["folder"]:
        dialog.choose("folder")
    if dialog.files["folder"]:
        dialog.show()
        dialog.activateWindow()


class MarkingDialog(QDialog):
    def __init__(
        self, window: QWidget, state: State, open_file: Callable[[LoadRequest], None]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Mark a folder")
        self._window, self._state, self._open_file = window, state, open_file
        self.files: dict[str, Sequence[Path]] = dict.fromkeys(_CHOICES, ())
        self._names = {name: label(role="muted") for name in _CHOICES}
        self._removers = {
            name: button("Remove", partial(self._use, name, ())) for name in [*_CHOICES][1:]
        }
        self.table = MarksTable()
        self.table.activated.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self._show_details)
        self.status = label(wrap=True)
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._cancel = button("Cancel", partial(state.worker.cancel, _JOB))
        self._again = button("Mark again", self._mark, tip="Read all the files again.")
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("The whole of the selected row")
        self.details.setFixedHeight(theme().px(120))
        self._opener = button("Open this submission", self._open)
        self._exporter = button("Export the marks…", self._export, "primary")
        hint = label("Double-click a project or a trace to open it.", "muted")
        self.setLayout(
            column(
                self._choosers(),
                row((self.status, 1), self._bar, self._cancel, self._again),
                (self.table, 1),
                self.details,
                row(self._opener, hint, None, self._exporter, button("Close", self.hide)),
                margin=16,
            )
        )
        for push in self.findChildren(type(self._opener)):
            push.setAutoDefault(False)
        self.resize(window.size() * 0.92)
        state.worker.progressed.connect(self._show_progress)

    def _choosers(self) -> QGridLayout:
        grid = QGridLayout()
        for number, (name, (title, question)) in enumerate(_CHOICES.items()):
            line, first = number // 2, 4 * (number % 2)
            grid.setColumnStretch(first + 3, 1)
            chooser = button("Choose…", partial(self.choose, name))
            chooser.setAccessibleName(question)
            chooser.setObjectName(name)
            fill_room(self._names[name])
            for place, widget in ((0, label(title)), (1, chooser), (3, self._names[name])):
                grid.addWidget(widget, line, first + place)
            if name in self._removers:
                grid.addWidget(self._removers[name], line, first + 2)
        return grid

    def choose(self, name: str) -> None:
        question, parent = _CHOICES[name][1], self if self.isVisible() else self._window
        if name != "folder":
            paths = ask_which(parent, question)
        else:
            paths = [*map(Path, filter(None, [QFileDialog.getExistingDirectory(parent, question)]))]
        if paths:
            self._use(name, paths)

    def _use(self, chosen: str, paths: Sequence[Path]) -> None:
        self.files[chosen] = paths
        for name, shown in self._names.items():
            names = ", ".join(path.name for path in self.files[name])
            shown.setText(names or f"{_CHOICES[name][1]} (optional).")
            shown.setToolTip(as_tooltip("\n".join(map(str, self.files[name]))))
        for name, remover in self._removers.items():
            remover.setEnabled(bool(self.files[name]))
        self._mark()

    def _mark(self) -> None:
        folder, key, starter, test = self.files.values()

        def work() -> "Work[Marks]":
            from explorer.marking.folder import mark_files  # The app starts without it.

            return (yield from mark_files(folder, [*key, *starter], test))

        self._state.worker.submit(_JOB, work(), self._marked, self._stopped)
        self._show(None, "Marking…")

    def _marked(self, marks: "Marks") -> None:
        rows = marks.submissions
        tables = [one.path for one in rows if one.kind in ("predictions", "answers")]
        Inputs.of(self._window).add([*tables, *self.files["test"], *self.files["starter"]])
        troubled = sum(bool(one.problems) for one in rows)
        told = f"{counted(len(rows), 'file')}, {troubled:,} with a problem."
        if marks.notes:
            told += " The notes under the table are about your own files."
        self._show(marks, told)

    def _stopped(self, why: str) -> None:
        self._show(None, naming_controls(why))

    def _show(self, marks: "Marks | None", status: str) -> None:
        running = self._state.worker.is_running(_JOB)
        self.status.setText(status)
        self._bar.reset()
        self._bar.setVisible(running)
        self._cancel.setVisible(running)
        self._again.setVisible(not running)
        self._exporter.setEnabled(marks is not None)
        self.table.show_marks(marks, self.files["folder"][0])
        self._show_details()

    def _show_progress(self) -> None:
        job = self._state.worker.slowest()
        if job and job.kind == _JOB and job.progress:
            self.status.setText(job.progress.doing)
            self._bar.setValue(round(1000 * job.progress.share))

    def _show_details(self) -> None:
        marks, chosen = self.table.marks, self.table.chosen
        self._opener.setEnabled(chosen is not None and chosen.kind in _OPENS)
        lines = self.table.chosen_in_full()
        if marks and marks.notes:
            lines += ["", "About your own files:", *map(naming_controls, marks.notes)]
        self.details.setPlainText("\n".join(lines).lstrip())
        self.details.setPlaceholderText("Select a row to read all of it here." if marks else "")

    def _open(self) -> None:
        if (chosen := self.table.chosen) and chosen.kind in _OPENS:
            self.hide()
            self._open_file(LoadRequest([chosen.path]))

    def _export(self) -> None:
        if path := ask_where(self._window, "Export the marks", "marks", FORMATS):
            writing = in_one_go(partial(write_cells, self.table.as_cells(), path), "Writing")
            self._state.worker.submit(
                "export marks",
                writing,
                lambda _: self.status.setText(f"Wrote {path.name}."),
                self.status.setText,
            )
