"""The dialog that shows how files would be read, while the reading is changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHeaderView,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from explorer.corpus.corpus import Corpus
from explorer.gui.phrasing import as_tooltip, caption_of, naming_controls
from explorer.gui.state.state import State
from explorer.gui.theme.marks import mark_icon
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row
from explorer.gui.widgets.inputs import Dropdown
from explorer.reading.columns import flag_columns, name_of
from explorer.reading.labels import MARK_NAMED
from explorer.reading.layout import SEPARATOR_NAMED
from explorer.reading.lines import PLACES
from explorer.reading.options import NO_COLUMN, ReadOptions
from explorer.reading.reading import Findings, Reading
from explorer.reading.survey import Survey, survey
from explorer.reading.table import Table
from explorer.wording import counted, one_line

_ROWS = 50
_MOST_COLUMNS = 8


class PreviewRows(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("First rows")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(theme().px(26))
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_corpus(self, corpus: Corpus) -> None:
        labels = corpus.labels[:_ROWS]
        columns = [
            ("Text", corpus.texts[:_ROWS]),
            (
                "Label",
                tuple("–" if names is None else ", ".join(names) or "(none)" for names in labels),
            ),
        ]
        if corpus.parts.count(None) < len(corpus):
            parts = ("" if part is None else part.name.lower() for part in corpus.parts[:_ROWS])
            columns.append(("Split", tuple(parts)))
        self._fill(columns)
        header = self.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, theme().px(190))
        for place, names in enumerate(labels):
            if names and (item := self.item(place, 1)):
                item.setIcon(mark_icon(corpus.class_named[names[0]]))

    def show_cells(self, table: Table | None) -> None:
        rows = table.rows[:_ROWS] if table else []
        names = table.names[:_MOST_COLUMNS] if table else ()
        self._fill(
            [(name, ["".join(row[at : at + 1]) for row in rows]) for at, name in enumerate(names)]
        )
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def _fill(self, columns: Sequence[tuple[str, Sequence[str]]]) -> None:
        self.clear()
        self.setColumnCount(len(columns))
        self.setRowCount(len(columns[0][1]) if columns else 0)
        self.setHorizontalHeaderLabels([one_line(name, 40) for name, _ in columns])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for across, (_, cells) in enumerate(columns):
            for place, cell in enumerate(cells):
                item = QTableWidgetItem(one_line(cell))
                item.setToolTip(as_tooltip(one_line(cell, 600)))
                self.setItem(place, across, item)


_COLUMNS = ("text_column", "label_column", "split_column")
_YES_OR_NO = {True: "Yes", False: "No"}
_OPTIONS = (
    "sheet",
    "labels_in",
    "text_column",
    "label_column",
    "label_separator",
    "split_column",
    "header",
    "separator",
    "quoting",
    "encoding",
)
_FIXED_CHOICES: dict[str, dict[Any, str]] = {
    "header": _YES_OR_NO,
    "quoting": {True: "Yes", "single": "Single", False: "No"},
    "labels_in": {place: place.capitalize() for place in PLACES},
    "label_separator": {name: name.capitalize() for name in MARK_NAMED},
    "separator": {name: name.capitalize() for name in (*SEPARATOR_NAMED, "space")}
    | {"none": "None: one text per line"},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western (Windows)",
        "mac-roman": "Western (Mac)",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp932": "Japanese",
        "gb18030": "Chinese, simplified",
        "big5": "Chinese, traditional",
        "cp949": "Korean",
    },
}


class PreviewDialog(QDialog):
    """Once accepted, `reading` is what was shown."""

    def __init__(
        self,
        parent: QWidget | None,
        state: State,
        paths: Sequence[Path],
        options: ReadOptions,
        test: Sequence[Path],
        reason: str,
        validation: Sequence[Path] = (),
    ) -> None:
        super().__init__(parent)
        self.reading: Reading | None = None
        self._worker, self._job = state.worker, f"preview {id(self)}"
        self._paths, self._options, self._test = paths, options, test
        self._validation = validation
        self.setWindowTitle("Open with options")
        self.controls = {name: Dropdown(caption_of(name)) for name in _OPTIONS}
        self._form = QFormLayout(verticalSpacing=theme().px(10))
        for name, control in self.controls.items():
            control.setFixedWidth(theme().px(200))
            control.chosen.connect(partial(self._choose, name))
            self._form.addRow(label(caption_of(name), "muted"), control)
            self._offer(name, _FIXED_CHOICES.get(name, {}))
        self._form.setRowVisible(self.controls["sheet"], options.sheet is not None)
        self.message = label(naming_controls(reason), wrap=True)
        self.summary = label("", "title")
        self.rows = PreviewRows()
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.notes.setFixedHeight(theme().px(76))
        self.notes.hide()
        self.open_button = button("Open", self.accept, "primary")
        self.open_button.setDefault(True)
        names = one_line(", ".join(path.name for path in paths), 70)
        self.setLayout(
            column(
                column(label(names, "heading"), self.message, spacing=4),
                (row(self._form, (column((self.rows, 1), self.notes), 1), spacing=20), 1),
                row(self.summary, None, button("Cancel", self.reject), self.open_button),
                spacing=14,
                margin=theme().px(18),
            )
        )
        self.resize(theme().px(980), theme().px(560))
        self._read()

    def ask(self, then: Callable[[Reading], object]) -> None:
        """Open the dialog. `then` gets the reading, if the user takes one."""
        self.accepted.connect(lambda: self.reading and then(self.reading))
        self.finished.connect(self.deleteLater)
        self.open()

    def done(self, result: int) -> None:
        if result and self.reading is None:
            return
        self._worker.drop(self._job)
        if not result:
            self.reading = None
        super().done(result)

    def _choose(self, name: str, value: Any) -> None:
        changes = {name: value}
        if name in ("sheet", "separator", "labels_in"):
            # These give other columns.
            changes = dict.fromkeys((*_COLUMNS, "labels_in", "label_separator")) | changes
        elif name in _COLUMNS and value != NO_COLUMN:
            given = {other: getattr(self._options, other) or "" for other in _COLUMNS}
            taken = [other for other, names in given.items() if value in (names, *names.split(","))]
            changes = dict.fromkeys(taken) | changes
        if name == "label_column":
            changes["label_separator"] = None
        self._options = replace(self._options, **changes)
        self._read()

    def _read(self) -> None:
        self.reading = None
        self.open_button.setEnabled(False)
        self.summary.setText("Reading…")
        work = survey(self._paths, self._options, self._test, self._validation)
        self._worker.submit(self._job, work, self._show, self._stopped)

    def _stopped(self, reason: str) -> None:
        self._show(Survey(Findings(), None, reason))

    def _show(self, found: Survey) -> None:
        self.reading = reading = found.reading
        self._offer_findings(found.findings)
        self.open_button.setEnabled(reading is not None)
        message = " ".join(map(naming_controls, [found.problem] if found.problem else found.doubts))
        self.message.setText(message or "Check the texts and labels, then click Open.")
        self.message.setStyleSheet(f"color: {theme().danger if found.problem else theme().muted}")
        notes = reading.notes if reading else ()
        self.notes.setPlainText("\n".join(map(naming_controls, notes)))
        self.notes.setVisible(bool(notes))
        if reading is None:
            self.rows.show_cells(found.findings.table)
            self.summary.setText("Cannot be opened with these options")
            return
        corpus = reading.corpus
        self.rows.show_corpus(corpus)
        counts = [counted(len(corpus), "text"), counted(len(corpus.classes), "class", "classes")]
        if unlabelled := len(corpus) - corpus.labelled_count:
            counts.append(f"{unlabelled:,} not labelled")
        self.summary.setText(", ".join(counts))

    def _offer_findings(self, findings: Findings) -> None:
        table, columns = findings.table, findings.columns
        if table is None:
            return
        self._offer("sheet", {sheet: sheet for sheet in table.sheets}, table.sheet)
        applies = {
            "sheet": bool(table.sheets),
            "labels_in": bool(table.labels_in) or len(table.names) == 1,
            "label_separator": columns is None or columns.label is not None,
            "separator": table.from_text,
            "quoting": table.delimited,
            "encoding": table.from_text,
        }
        for name, shown in applies.items():
            given = getattr(self._options, name) is not None
            self._form.setRowVisible(self.controls[name], shown or given)
        place = table.labels_in or "none"
        self._offer("labels_in", _FIXED_CHOICES["labels_in"], place)
        join = {mark: name for name, mark in MARK_NAMED.items()}.get(findings.mark, "")
        self._offer("label_separator", _FIXED_CHOICES["label_separator"], join)
        separator = {mark: name for name, mark in SEPARATOR_NAMED.items()}.get(table.separator, "")
        self._offer("separator", _FIXED_CHOICES["separator"], separator)
        self._offer("header", _YES_OR_NO, "yes" if table.has_header else "no")
        # By name where that is safe, so that the choice holds for files in another column order.
        choices = {name_of(table, [at]): name for at, name in enumerate(table.names)}
        places = (columns.text, columns.label, columns.split) if columns else ()
        found = ["none" if at is None else table.names[at] for at in places] or [""] * 3
        more = {name: {NO_COLUMN: "None"} for name in _COLUMNS}
        more["text_column"] = {NO_COLUMN: "None: numbers only"}
        if flags := (columns and columns.flags) or flag_columns(table, range(len(table.names))):
            more["label_column"][name_of(table, flags)] = "Each 0/1 column"
        if columns and columns.flags:
            found[1] = "each 0/1 column"
        for name, found_name in zip(_COLUMNS, found, strict=True):
            self._offer(name, choices | more[name], found_name)

    def _offer(self, name: str, choices: dict[Any, str], found: str = "") -> None:
        """`found` is what the reader chose, which is worth showing only if it was left to it."""
        value = getattr(self._options, name)
        automatic = f"{found} (found)" if found and value is None else "Automatic"
        given = {} if value is None or value in choices else {value: str(value)}
        self.controls[name].offer({None: automatic} | choices | given)
        self.controls[name].show_value(value)
