"""The View and Help menus, and a panel's own menu.

The sheet of shortcuts reads the menus' keys from the menus, so that it cannot go stale.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from explorer.gui.export.exports import Exports
from explorer.gui.looks.host import looks_menu
from explorer.gui.phrasing import as_caption, key_name
from explorer.gui.plots.plot import Plot
from explorer.gui.shell.appearance import Appearance
from explorer.gui.shell.glossary_dialog import GlossaryDialog
from explorer.gui.shell.menus import add_picture_actions
from explorer.gui.shell.tabs import TABS
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.theme.themes import THEMES
from explorer.gui.widgets.basics import add_action, button, column, row
from explorer.gui.widgets.panels import focus_next_panel, visible_panels
from explorer.gui.widgets.table import RuledTable
from explorer.lessons.scene import NotationName, Panel
from explorer.project import preferences

_NOTATIONS: dict[NotationName | None, str] = {
    None: "w, λ, mean loss, labels 0 and 1",
    "summed": "w, α, summed loss, labels 0 and 1",
    "theta": "Θ, λ, mean loss, labels ±1",
}


class ViewMenu(QMenu):
    def __init__(self, window: QWidget, state: State, appearance: Appearance) -> None:
        super().__init__("&View", window)
        self._window, self._state, self._appearance = window, state, appearance
        scene = state.scene
        for number, (tab, (title, *_)) in enumerate(TABS.items(), 1):
            add_action(self, title, partial(scene.set, tab=tab), f"Ctrl+{number}")
        self.addSeparator()
        self.addMenu(looks_menu(self, state))
        self._fill = self.addMenu("&Fill the window with")
        add_action(self, "Ne&xt panel", partial(focus_next_panel, window), "F6")
        self.addSeparator()
        self._present = add_action(
            self, "&Present", appearance.toggle_presenting, "F5", "F11", "Ctrl+Shift+P"
        )
        add_action(self, "Switch between the slide and the full &app", appearance.toggle_slide, "Q")
        self._quiz = add_action(
            self, "&Quiz mode", lambda: scene.set(quiz=not scene.choices.quiz), "Ctrl+K"
        )
        self._prior = add_action(self, "Pr&ior on the histogram of weights", self._toggle_prior)
        notations, themes = self.addMenu("&Notation"), self.addMenu("&Theme")
        self._notations = {
            value: add_action(notations, text, partial(self._choose_notation, value))
            for value, text in _NOTATIONS.items()
        }
        self._themes = {
            name: add_action(themes, name, partial(appearance.choose, name)) for name in THEMES
        }
        self.aboutToShow.connect(self._show_state)
        remembered = preferences.remembered("notation", _NOTATIONS)
        scene.set(notation=cast(NotationName | None, remembered))

    def _toggle_prior(self) -> None:
        scene = self._state.scene
        if scene.choices.weights_prior:
            scene.set(weights_prior=False)
        else:
            scene.set(weights_prior=True, weights="histogram", tab="train", look=None)

    def _choose_notation(self, value: NotationName | None) -> None:
        preferences.remember("notation", value)
        self._state.scene.set(notation=value)

    def _show_state(self) -> None:
        scene = self._state.scene
        _tick(self._present, self._appearance.presenting)
        _tick(self._quiz, scene.choices.quiz)
        _tick(self._prior, scene.choices.weights_prior)
        for value, action in self._notations.items():
            _tick(action, value == scene.choices.notation)
        for name, action in self._themes.items():
            _tick(action, name == self._appearance.name)
        self._fill.clear()
        for name, panel in visible_panels(self._window).items():
            fill = partial(_toggle_fill, self._state, name)
            add_action(self._fill, as_caption(panel.accessibleName()), fill)


def help_menu(window: QWidget, state: State, menus: Sequence[QMenu]) -> QMenu:
    menu = QMenu("&Help", window)
    add_action(menu, "&Lessons", lambda: state.scene.set(lessons="open"), "Ctrl+L")
    add_action(menu, "&Glossary", lambda: GlossaryDialog(window).open(), "Ctrl+G")
    add_action(menu, "&Keyboard shortcuts", partial(show_shortcuts, window, menus), "F1")
    return menu


def panel_menu(window: QWidget, state: State, name: Panel, clicked: QWidget | None) -> QMenu:
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = "Show all panels" if state.scene.choices.fill == name else "Fill the window"
    exports, panel = Exports(window, state), visible_panels(window)[name]
    add_action(menu, text, partial(_toggle_fill, state, name))
    menu.addSeparator()
    add_picture_actions(menu, exports, panel, panel)
    for plot in panel.findChildren(Plot):
        if plot.viewport() is clicked:
            add_picture_actions(menu.addMenu("The plot &alone"), exports, panel, plot)
    return menu


def _toggle_fill(state: State, panel: Panel) -> None:
    state.scene.set(fill=None if state.scene.choices.fill == panel else panel)


def _tick(action: QAction, ticked: bool) -> None:
    action.setCheckable(True)
    action.setChecked(ticked)


_OTHERS = {
    "Anywhere": [
        ("Next or previous control", "Tab, Shift+Tab"),
        ("Move the slider that has focus", "Arrows"),
        ("Move within the map or a list", "Tab, arrows"),
        ("Open or choose the selected row", "Enter"),
        ("Copy a table's rows", "Ctrl+A, Ctrl+C"),
        ("Choose the map", "T, L, F, H"),
        ("Zoom the map or the matrix", "+, -"),
        ("Reveal a number in quiz mode", "R"),
        ("Next or previous page", "PgDown, PgUp"),
        ("Close a panel, or stop presenting", "Esc"),
    ],
    "Labelling": [
        ("Label the text with that class", "1 to 9"),
        ("Remove the label", "0"),
        ("No label applies", "-"),
        ("Go to the next or previous text", "Right, Left"),
        ("Edit or delete the text", "F2, Del, Backspace"),
        ("Search the texts", "Ctrl+F"),
    ],
}


def _keys_in(menu: QMenu) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        text, _, keys = action.text().replace("&", "").partition("\t")
        if keys := keys or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield text.rstrip("…"), keys


def show_shortcuts(window: QWidget, menus: Iterable[QMenu]) -> None:
    groups = {menu.title().replace("&", ""): list(_keys_in(menu)) for menu in menus}
    for title, others in _OTHERS.items():
        groups[title] = [(act, ", ".join(map(key_name, keys.split(", ")))) for act, keys in others]
    rows: list[list[tuple[str, str]]] = [[], [], []]
    for title, keys in groups.items():
        min(rows, key=len).extend([(title, ""), *keys] if keys else [])
    tables = []
    for half in rows:
        tables.append(table := RuledTable("Shortcuts", scrolls=True))
        table.most_for_names = 0.7
        table.horizontalHeader().hide()
        titles = {at for at, (_, keys) in enumerate(half, 1) if not keys}
        table.show_rows([("Action", "Keys"), *half], strong=titles)
    dialog = QDialog(window)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    body = row(*tables, spacing=20)
    close = button("Close", dialog.accept)
    dialog.setLayout(column((body, 1), row(None, close), margin=16))
    close.setFocus()
    dialog.resize(min(theme().px(1080), window.width()), min(theme().px(530), window.height()))
    dialog.open()
