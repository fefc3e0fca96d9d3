"""Where a panel is shown, which decides what it leaves out."""

from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from explorer.gui.widgets.basics import Margin, holder, row

WidgetOrLayout = TypeVar("WidgetOrLayout", bound=QWidget | QLayout)


@dataclass(frozen=True)
class PanelStyle:
    slide: bool = False
    """It is on a lesson's slide, which is read from the back of a room and has few controls."""
    compact: bool = False
    """The window is small."""

    @property
    def card_margins(self) -> Margin:
        return (8, 6, 8, 6) if self.compact else (12, 9, 12, 9)

    def off_slide(self, item: WidgetOrLayout) -> WidgetOrLayout | QFrame:
        """`item`, hidden if this is a slide."""
        if not self.slide:
            return item
        hidden = holder(row(item))
        hidden.hide()
        return hidden
