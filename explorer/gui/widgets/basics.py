"""Labels, buttons and layouts in the theme. Whatever text they are given stays plain text."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from explorer.gui.phrasing import as_caption, as_tooltip
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.icons import icon as named_icon
from explorer.gui.widgets.terms import explain_terms_in

Box = TypeVar("Box", bound=QBoxLayout)
Item: TypeAlias = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or a layout, perhaps with its stretch. None is space that stretches."""
Margin: TypeAlias = int | tuple[int, int, int, int]
"""All round, or left, top, right and bottom."""

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
"""The main one, and the keypad's."""
DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
"""A MacBook's delete key sends Backspace."""


def label(
    text: str = "",
    role: Literal["", "title", "heading", "muted", "note", "warning"] = "",
    *,
    wrap: bool = False,
) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def message_label() -> QLabel:
    """What an empty panel says, in the middle of its room."""
    widget = label("", "muted", wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def explain(widget: QWidget, explanation: str) -> None:
    """As a tooltip, at the foot of the widget's panel, and to a screen reader."""
    widget.setToolTip(as_tooltip(explanation))
    explain_terms_in(widget)
    widget.setStatusTip(explanation)
    widget.setAccessibleDescription(explanation)


def tick_box(text: str = "") -> QCheckBox:
    """Like a button, it leaves the keyboard's focus where it is when clicked."""
    widget = QCheckBox(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    role: Literal["", "primary", "quiet", "link", "choice", "menu"] = "",
    *,
    tip: str = "",
    icon: str = "",
) -> QPushButton:
    """A click leaves the keyboard's focus where it is, so that Space still plays."""
    widget = QPushButton(as_caption(text))
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setToolTip(as_tooltip(tip))
    widget.setAccessibleName("" if text else tip)  # Else Qt reads out its text.
    if icon:
        widget.setIcon(named_icon(icon, theme().on_accent if role == "primary" else None))
        widget.setIconSize(QSize(theme().px(18), theme().px(18)))
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def wrapping_link(text: str, on_click: Callable[[], object], tip: str) -> QPushButton:
    """A link that takes as many lines as its text needs."""
    link, words = button("", on_click, "link", tip=tip), label(text, wrap=True)
    link.setAccessibleName(text)
    words.setStyleSheet(f"color: {theme().accent}")
    words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    link.setLayout(row(words, margin=(6, 4, 2, 4)))
    link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return link


def row(*items: Item, spacing: int = 8, margin: Margin = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: Margin = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margin)


def holder(
    layout: QLayout, role: Literal["", "bar", "card", "choices", "alert", "wash"] = ""
) -> QFrame:
    """A layout as a widget, to be shown, hidden or given a background as one."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def fill_room(*widgets: QWidget) -> None:
    """They take the room that their layout gives, whatever size their content asks for."""
    for widget in widgets:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down when `content` does not fit."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def scroller_of(widget: QWidget) -> QScrollArea | None:
    parent = widget.parentWidget()
    return parent if parent is None or isinstance(parent, QScrollArea) else scroller_of(parent)


def _fill(box: Box, items: tuple[Item, ...], spacing: int, margin: Margin) -> Box:
    box.setSpacing(theme().px(spacing))
    box.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part, stretch)
        else:
            box.addLayout(part, stretch)
    return box


def add_action(menu: QMenu, text: str, act: Callable[[], object], *keys: str) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    action.setShortcuts([QKeySequence(key) for key in keys])
    return action
