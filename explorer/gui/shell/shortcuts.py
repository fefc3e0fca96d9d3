"""The sheet of shortcuts. The menus' keys are read from the menus, so that it cannot go stale."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, row
from explorer.gui.widgets.table import Figures

_OTHERS = {
    "Anywhere": [
        ("Next or previous control", "Tab, Shift+Tab"),
        ("Move the slider that has focus", "Arrows"),
        ("Move within the map or a list", "Tab, arrows"),
        ("Open or pick that line", "Enter"),
        ("Copy a table's rows", "Ctrl+A, Ctrl+C"),
        ("Choose the map", "T, L, F"),
        ("Zoom the map or the matrix", "+, -"),
        ("Reveal a number in quiz mode", "R"),
        ("Turn a page, phase or step", "PgDown, PgUp"),
        ("Close a panel, or stop presenting", "Esc"),
    ],
    "Labelling": [
        ("Give that class", "1 to 9"),
        ("Take the label away", "0"),
        ("No label applies", "-"),
        ("Skip, or go back", "Right, Left"),
        ("Edit or delete the text", "F2, Del"),
        ("Search the texts", "Ctrl+F"),
    ],
}


def _keys_in(menu: QMenu) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        text, _, keys = action.text().replace("&", "").partition("\t")
        if keys := keys or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield text.rstrip("…"), keys


def show_shortcuts(window: QWidget, menus: Iterable[QMenu]) -> None:
    groups = {menu.title().replace("&", ""): list(_keys_in(menu)) for menu in menus} | _OTHERS
    rows: list[list[tuple[str, str]]] = [[], [], []]
    for title, keys in groups.items():
        min(rows, key=len).extend([(title, ""), *keys] if keys else [])
    tables = []
    for own in rows:
        tables.append(table := Figures("Shortcuts", scrolls=True))
        table.most_for_names = 0.7
        table.horizontalHeader().hide()
        titles = {at for at, (_, keys) in enumerate(own, 1) if not keys}
        table.show_rows([("Action", "Keys"), *own], strong=titles)
    dialog = QDialog(window)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    body = row(*tables, spacing=20)
    close = button("Close", dialog.accept)
    dialog.setLayout(column((body, 1), row(None, close), margin=16))
    close.setFocus()
    dialog.resize(min(theme().px(1080), window.width()), min(theme().px(530), window.height()))
    dialog.open()
