"""What the tab's cards have in common."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from explorer.gui.state.state import State
from explorer.gui.tabs.language.source import LONGEST_TYPED, LanguageSource, shortened
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import Item, column, fill_room, holder, message_label
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import View, make_panel
from explorer.lessons.scene import Panel


class LanguageCard(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state)
        self.panel_style = style
        self.source = LanguageSource.shown_in(self)
        self._shown: object = None

    def fill(self, panel: Panel, title: str, *items: Item) -> None:
        make_panel(self, panel, title)
        fill_room(self)
        self.message, self._body = message_label(), holder(column(*items))
        self.setLayout(column((self._body, 1), (self.message, 1), margin=12))
        self.message.hide()

    def refresh(self) -> None:
        trouble = self.source.trouble
        self.message.setText(trouble)
        self.message.setVisible(bool(trouble))
        self._body.setVisible(not trouble)
        self.show_answer()

    def show_answer(self) -> None:
        raise NotImplementedError

    def is_new(self, answer: object) -> bool:
        """True only once for each answer, so that a table keeps its place between answers."""
        before, self._shown = self._shown, answer
        return answer is not before


class TypingBox(QLineEdit):
    """A line of text that is followed key by key."""

    def __init__(self, name: str, when_empty: str, on_typed: Callable[[str], None]) -> None:
        super().__init__(placeholderText=when_empty, maxLength=LONGEST_TYPED)
        self.setAccessibleName(name)
        self.setFont(theme().font("large"))
        self.textEdited.connect(on_typed)
        self.returnPressed.connect(self.clearFocus)

    def show_text(self, typed: str | None, answered: str) -> None:
        """An answer may be a few keys behind, and must not undo them."""
        text = answered if typed is None else shortened(typed)
        if text != self.text():
            self.setText(text)
