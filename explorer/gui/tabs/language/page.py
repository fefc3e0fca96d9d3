"""What the tab's four pages have in common."""

import math
from typing import Any

from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QWidget

from explorer.explain.language.study import Study
from explorer.gui.plots.plot import Plot
from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import Item, column, fill_room, holder
from explorer.gui.widgets.view import make_panel
from explorer.lessons.scene import Panel
from explorer.maps.picture import Bounds
from explorer.work import Work

_CLOSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)


def show_log_bounds(plot: Plot, bounds: Bounds) -> None:
    """Show `bounds`, which are logarithms, with ticks that give the values themselves."""
    for side, low, high in (("bottom", *bounds[:2]), ("left", *bounds[2:])):
        figures = (1,) if high - low > 3.5 else (1, 2, 5) if high - low > 0.8 else _CLOSE
        powers = range(math.floor(low), math.ceil(high) + 1)
        values = [figure * 10.0**power for power in powers for figure in figures]
        ticks = [(math.log10(own), f"{own:,.5f}".rstrip("0").rstrip(".")) for own in values]
        plot.set_ticks(side, ticks)
    plot.show_bounds(bounds)
    plot.redraw()


LONGEST_TYPED = 1000


class LanguagePage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state

    def typed(self) -> str | None:
        """The text that the page is about, if the user has given one."""
        return None

    def work_out(self, study: Study, typed: str | None) -> Work[Any]:
        """Runs on the worker, so it must touch no widget."""
        raise NotImplementedError

    def show_answer(self, study: Study, answer: Any) -> None:
        raise NotImplementedError


class TypedPage(LanguagePage):
    """A page about a line of text, which is kept in the scene and followed key by key."""

    choice: str
    """Its name in the scene."""

    def __init__(self, state: State, name: str, when_empty: str) -> None:
        super().__init__(state)
        self.box = QLineEdit(placeholderText=when_empty, maxLength=LONGEST_TYPED)
        self.box.setAccessibleName(name)
        self.box.setFont(theme().font("large"))
        self.box.textEdited.connect(self.type_in)
        self.box.returnPressed.connect(self.box.clearFocus)

    def typed(self) -> str | None:
        text: str | None = getattr(self.state.scene.choices, self.choice)
        return text and text[:LONGEST_TYPED]

    def type_in(self, text: str) -> None:
        self.state.scene.set(**{self.choice: text})  # type: ignore[arg-type]

    def show_text(self, answered: str) -> None:
        """An answer may be a few keys behind, and must not undo them."""
        typed = self.typed()
        if (text := answered if typed is None else typed) != self.box.text():
            self.box.setText(text)


def card(*items: Item, panel: tuple[Panel, str] | None = None, width: int = 0) -> QFrame:
    """Of a fixed width, or else as wide as there is room for."""
    frame = holder(column(*items, margin=12), "card")
    if panel:
        make_panel(frame, *panel)
    fill_room(frame)
    if width:
        frame.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        frame.setFixedWidth(theme().px(width))
    return frame
