"""The menus, and the keys that drive the run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from explorer.experiment import samples
from explorer.gui.files import Files
from explorer.gui.phrasing import as_caption, as_tooltip
from explorer.gui.player import Player

Keys = QKeySequence.StandardKey


def add_action(
    menu: QMenu, text: str, act: Callable[[], object], keys: str | Keys | None = None
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    if keys is not None:
        action.setShortcut(QKeySequence(keys))
    return action


def run_keys(player: Player) -> dict[str, tuple[str, Callable[[], None]]]:
    """These are not shortcuts, which would take the keys from a slider or a box that has focus."""
    return {
        "Space": ("Play or pause", player.toggle),
        "Right": ("Step", player.step_forward),
        "Left": ("Step back", player.step_back),
        "Shift+Right": ("Step an epoch", player.step_epoch),
        "Home": ("Rewind", player.rewind),
        "End": ("Go to the end", player.go_to_end),
    }


def run_menu(window: QWidget, player: Player) -> QMenu:
    menu = QMenu("&Run", window)
    for keys, (text, act) in run_keys(player).items():
        add_action(menu, f"{text}\t{keys}", act)
    return menu


def texts_menu(window: QWidget, files: Files) -> QMenu:
    menu = QMenu("&Samples", window, toolTipsVisible=True)
    for sample in map(samples.Sample.named, samples.NAMES):
        action = add_action(menu, as_caption(sample.title), partial(files.open_sample, sample.name))
        action.setToolTip(as_tooltip(sample.description))
    menu.addSeparator()
    add_action(menu, "Open your own texts…", files.choose_files)
    return menu


def file_menu(window: QWidget, files: Files, texts: QMenu) -> QMenu:
    menu = QMenu("&File", window)
    add_action(menu, "&New", files.start_empty, Keys.New)
    add_action(menu, "&Open…", files.choose_files, Keys.Open)
    menu.addMenu(texts)
    menu.addSeparator()
    add_action(menu, "&Export texts and labels…", files.export, "Ctrl+E")
    menu.addSeparator()
    add_action(menu, "&Quit", window.close, "Ctrl+Q")
    return menu
