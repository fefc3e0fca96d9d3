"""Finding the panels and controls that are in sight, by name."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from explorer.gui.widgets.bound import Control


def visible_panels(window: QWidget) -> dict[str, QWidget]:
    """The cards that have a name."""
    cards = (frame for frame in window.findChildren(QFrame) if frame.property("role") == "card")
    return {
        card.accessibleName(): card for card in cards if card.accessibleName() and card.isVisible()
    }


def panel_around(widget: QWidget | None) -> str | None:
    while widget is not None:
        if widget.property("role") == "card" and widget.accessibleName():
            return widget.accessibleName()
        widget = widget.parentWidget()
    return None


def focus_next_panel(window: QWidget) -> None:
    """Give the keys to the first control that Tab would reach in another panel."""
    start = widget = window.focusWidget() or window
    while (following := widget.nextInFocusChain()) and (widget := following) is not start:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        usable = takes_tab and widget.isVisible() and widget.isEnabled()
        if usable and panel_around(widget) not in (None, panel_around(start)):
            widget.setFocus(Qt.FocusReason.TabFocusReason)
            return


def _visible_controls(window: QWidget) -> list[Control]:
    return [control for control in window.findChildren(Control) if control.isVisible()]


def control_names(window: QWidget) -> list[str]:
    return [control.setting for control in _visible_controls(window)]


def find_named(window: QWidget, name: str) -> QWidget | None:
    """A panel by its title, or a control by its setting."""
    controls = (control for control in _visible_controls(window) if control.setting == name)
    return visible_panels(window).get(name) or next(controls, None)
