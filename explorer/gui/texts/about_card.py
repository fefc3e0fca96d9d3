"""Where the texts come from."""

from explorer.gui.state import State
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.view import Card


class AboutCard(Card):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.description = label(role="note", wrap=True)
        self.fill("About these texts", [None], self.description)

    def show_description(self, description: str) -> None:
        """With nothing to say, the card gives its room to the classes."""
        self.description.setText(description)
        self.setVisible(bool(description))
