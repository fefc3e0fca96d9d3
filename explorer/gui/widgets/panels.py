"""Finding the panels and controls that are in sight, by name."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from explorer.gui.widgets.bound import Control
from explorer.lessons.scene import Panel


def visible_panels(window: QWidget) -> dict[Panel, QWidget]:
    frames = (frame for frame in window.findChildren(QFrame) if frame.isVisible())
    return {panel: frame for frame in frames if (panel := frame.property("panel"))}


def panel_around(widget: QWidget | None) -> Panel | None:
    while widget is not None and not widget.property("panel"):
        widget = widget.parentWidget()
    return widget.property("panel") if widget else None


def focus_next_panel(window: QWidget) -> None:
    """Give the keys to the first control that Tab would reach in another panel."""
    start = widget = window.focusWidget() or window
    while (following := widget.nextInFocusChain()) and (widget := following) is not start:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        usable = takes_tab and widget.isVisible() and widget.isEnabled()
        if usable and panel_around(widget) not in (None, panel_around(start)):
            widget.setFocus(Qt.FocusReason.TabFocusReason)
            return


def visible_targets(window: QWidget) -> dict[str, QWidget]:
    """What a lesson can point at: the panels, and the controls by their settings."""
    targets: dict[str, QWidget] = {
        str(name): panel for name, panel in visible_panels(window).items()
    }
    for control in window.findChildren(Control):
        if control.isVisible():
            targets.setdefault(control.setting, control)
    return targets
