"""Text as Qt's widgets need it, and the window's own names for keys and controls."""

import html

from PySide6.QtGui import QKeySequence

from explorer.errors import Option, worded
from explorer.wording import one_line


def as_tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML, so escape it, and mark it as HTML so that escapes are undone."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def as_caption(text: str) -> str:
    """For a menu, button or tab, where & would mark a shortcut and a tab would start one."""
    return one_line(text, 80).replace("&", "&&")


def caption_of(name: str) -> str:
    """What the window calls the control of an option."""
    return name.replace("_", " ").capitalize()


def naming_controls(message: str) -> str:
    """A message with the window's controls in place of the commands' options."""

    def control(option: Option) -> str:
        value = f": {option.value.capitalize()}" if option.value else ""
        return f"“{caption_of(option.name)}{value}”"

    return worded(message, control)


def key_name(keys: str) -> str:
    """As this system writes them: on a Mac, Ctrl+Z is ⌘Z. What names no key stays as it is."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText) or keys


def undo_hint() -> str:
    return f"{key_name('Ctrl+Z')} undoes it."
