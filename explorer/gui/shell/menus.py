"""The menus, and the keys that drive the run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from explorer.corpus.corpus import Part
from explorer.experiment import samples
from explorer.gui.export.exports import Exports
from explorer.gui.export.reporting import Reporting
from explorer.gui.files.opening import Opening
from explorer.gui.files.saving import Saving
from explorer.gui.lessons.making import add_handout_actions
from explorer.gui.lessons.teaching import Teaching
from explorer.gui.phrasing import as_caption, as_tooltip, key_name
from explorer.gui.shell.marking import show_marking
from explorer.gui.state.player import Player
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, label
from explorer.gui.widgets.panels import visible_panels
from explorer.project import preferences
from explorer.project.loading import LoadRequest
from explorer.reading import public
from explorer.wording import counted


def run_keys(player: Player) -> dict[str, tuple[str, Callable[[], None]]]:
    """These are not shortcuts, which would take the keys from a slider or a box that has focus."""
    return {
        "Space": ("Play or pause", player.toggle),
        "Right": ("Step forward", player.step_forward),
        "Left": ("Step back", player.step_back),
        "Shift+Right": ("Step forward one epoch", player.step_epoch),
        "Home": ("Rewind to the start", player.rewind),
        "End": ("Go to the end", player.go_to_end),
        "M": ("Go to the next mistake", player.go_to_next_mistake),
        "B": ("Go to the best validation loss", player.go_to_best_validation),
    }


def run_menu(window: QWidget, player: Player, turn: Callable[[bool], None]) -> QMenu:
    menu = QMenu("&Run", window)
    for keys, (text, act) in run_keys(player).items():
        add_action(menu, f"{text}\t{key_name(keys)}", act)
    menu.addSeparator()
    add_action(menu, "Next page, phase or step\tN", partial(turn, True))
    add_action(menu, "Previous page, phase or step\tP", partial(turn, False))
    return menu


def texts_menu(window: QWidget, opening: Opening) -> QMenu:
    menu = QMenu("Sa&mples", window, toolTipsVisible=True)
    for sample in map(samples.Sample.named, samples.NAMES):
        act = partial(opening.open_sample, sample.name)
        add_action(menu, as_caption(sample.title), act).setToolTip(as_tooltip(sample.description))
    menu.addSeparator()
    menu.addMenu(public_menu(menu, opening.fetch))
    add_action(menu, "Open your own texts…", opening.choose_files)
    return menu


def add_picture_actions(menu: QMenu, exports: Exports, panel: QWidget, figure: QWidget) -> None:
    add_action(menu, "&Copy picture", partial(exports.copy, panel, figure))
    add_action(menu, "Save as &PNG…", partial(exports.picture, panel, figure, ".png"))
    add_action(menu, "Save as P&DF…", partial(exports.picture, panel, figure, ".pdf"))
    add = partial(Reporting.of(panel).add_picture, panel, figure)
    add_action(menu, "Add to my &report as a picture", add)


class ExportMenu(QMenu):
    def __init__(self, window: QWidget, exports: Exports, teaching: Teaching) -> None:
        super().__init__("E&xport", window)
        self._window, self._exports, self._teaching = window, exports, teaching
        self._panels: list[QMenu] = []
        self._heading = self.addAction("A picture of a panel")
        self._heading.setEnabled(False)
        self._divider = self.addSeparator()
        self._animation = add_action(self, "The run as an animated &GIF…", exports.animation)
        self._of_the_run = [
            add_action(self, "The run as a web &page…", exports.web_page),
            add_action(self, "&Weights as CSV…", exports.weights),
            add_action(self, "&Curves as CSV…", exports.curves),
            add_action(self, "This step as a work&sheet…", exports.worksheet),
            add_action(self, "The worksheet's answer &key…", partial(exports.worksheet, key=True)),
            add_action(self, "The run as a &NumPy script…", exports.script),
        ]
        self.addSeparator()
        add_action(self, "M&y report as a PDF or web page…", Reporting.of(window).export)
        self._handouts = add_handout_actions(self, teaching)
        add_action(self, "A starter note&book for your own SGD…", exports.starter_notebook)
        self.aboutToShow.connect(self._list_panels)

    def _list_panels(self) -> None:
        exports = self._exports
        for menu in self._panels:
            self.removeAction(menu.menuAction())
            menu.deleteLater()
        self._panels = []
        for panel in visible_panels(self._window).values():
            self._panels.append(menu := QMenu(as_caption(panel.accessibleName()), self))
            add_picture_actions(menu, exports, panel, panel)
            self.insertMenu(self._divider, menu)
        self._heading.setVisible(bool(self._panels))
        self._animation.setEnabled(exports.has_run and not exports.filming)
        for action in self._of_the_run:
            action.setEnabled(exports.has_run)
        for action in self._handouts:
            action.setEnabled(self._teaching.has_lesson)


class FileMenu(QMenu):
    def __init__(
        self,
        window: QWidget,
        state: State,
        opening: Opening,
        saving: Saving,
        texts: QMenu,
        exports: Exports,
        teaching: Teaching,
    ) -> None:
        super().__init__("&File", window)
        self._opening, self._saving = opening, saving
        add_action(self, "&New", opening.start_empty, "Ctrl+N")
        add_action(self, "&Open…", opening.choose_files, "Ctrl+O")
        other = self.addMenu("Open in another &way")
        add_action(other, "A folder with one subfolder per class…", opening.choose_folder)
        add_action(other, "Files with a separate test file…", opening.choose_with_test)
        add_action(other, "Choose the columns, sheet and encoding…", opening.choose_with_options)
        self._recent = self.addMenu("&Recent")
        self._leftovers = self.addMenu("Re&cover unsaved work")
        self.addMenu(texts)
        held_out = self.addMenu("&Hold out a file")
        add_action(
            held_out, "As the &validation set…", partial(opening.choose_held_out, Part.VALIDATION)
        )
        add_action(held_out, "As the &test set…", partial(opening.choose_held_out, Part.TEST))
        add_action(self, "Start from a ta&ble of weights…", opening.choose_start_weights)
        self.addSeparator()
        add_action(self, "M&y report…", Reporting.of(window).open)
        add_action(self, "&Save", saving.save, "Ctrl+S")
        add_action(self, "Save &as…", saving.save_as, "Ctrl+Shift+S")
        self.addMenu(ExportMenu(window, exports, teaching))
        add_action(self, "&Export texts and labels…", exports.texts, "Ctrl+E")
        self.addSeparator()
        mark = partial(show_marking, window, state, opening.open)
        add_action(self, "Mar&k a folder…", mark)
        self.addSeparator()
        add_action(self, "&Quit", window.close, "Ctrl+Q")
        self.aboutToShow.connect(self._list_files)

    def _list_files(self) -> None:
        self._recent.clear()
        for paths in filter(None, preferences.recent()):
            more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
            name = as_caption(f"{paths[0].name}{more}, in {paths[0].parent.name}")
            add_action(self._recent, name, partial(self._opening.open, LoadRequest(paths)))
        self._recent.setEnabled(not self._recent.isEmpty())
        self._leftovers.clear()
        for leftover, when in self._saving.recovery.leftovers():
            add_action(self._leftovers, when, partial(self._opening.recover, leftover))
        self._leftovers.menuAction().setVisible(not self._leftovers.isEmpty())


class EditMenu(QMenu):
    def __init__(self, window: QWidget, state: State, opening: Opening) -> None:
        super().__init__("&Edit", window)
        self._state = state
        self._undo = add_action(self, "&Undo", state.undo, "Ctrl+Z")
        self._redo = add_action(self, "&Redo", state.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        self.addSeparator()
        add_action(self, "&Paste texts", opening.paste, "Ctrl+V")
        state.document_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._undo.setEnabled(self._state.history.can_undo)
        self._redo.setEnabled(self._state.history.can_redo)


def public_menu(parent: QWidget, pick: Callable[[str], object]) -> QMenu:
    """`pick` is given the name that `public.fetch` takes."""
    menu = QMenu("&Download public data", parent, toolTipsVisible=True)
    for name, entry in public.catalogue().items():
        if not menu.isEmpty():
            menu.addSeparator()
        classes = counted(len(entry.classes), "class", "classes")
        size = f"{counted(entry.texts, 'text')} in {classes} ({entry.size / 1000:,.0f} kB)"
        action = add_action(menu, f"{as_caption(entry.title)}\t{size}", partial(pick, name))
        action.setToolTip(as_tooltip(f"{entry.about}\nClasses: {_some_classes(entry)}."))
        menu.addAction(_small_print(menu, f"{entry.credit}. Licence: {entry.licence}"))
    return menu


def _some_classes(entry: public.PublicSet, shown: int = 4) -> str:
    names = list(entry.classes.values())
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more


def _small_print(menu: QMenu, text: str) -> QWidgetAction:
    """A line that the arrow keys pass over, and that is easier to read than a disabled item."""
    line, px = label(text, "muted"), theme().px
    line.setContentsMargins(px(18), 0, px(18), px(4))
    action = QWidgetAction(menu)
    action.setDefaultWidget(line)
    action.setEnabled(False)
    line.setEnabled(True)
    return action
