"""A mark in the header, in sight from every tab, while the training set is spoiled on purpose."""

from explorer.features.settings import TamperSettings
from explorer.gui.phrasing import as_tooltip, one_line
from explorer.gui.state import State
from explorer.gui.widgets.basics import button, holder, label, row
from explorer.gui.widgets.view import View


class TamperMark(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.settings_changed)
        self.text = label("", "warning")
        restore = button("Undo", lambda: state.change(**dict(TamperSettings())), "link")
        layout = row(self.text, restore, spacing=2)
        layout.setContentsMargins(10, 0, 2, 0)
        self.chip = holder(layout, "alert")
        outer = row(self.chip)
        outer.setContentsMargins(0, 6, 0, 6)
        self.setLayout(outer)

    def refresh(self) -> None:
        settings, ways = self.state.settings, []
        if settings.flip_share:
            ways.append(f"about {settings.flip_share:.0%} of labels flipped")
        if settings.planted_word:
            ways.append(f"“{one_line(settings.planted_word, 14)}” planted")
        if settings.training_share < 1:
            ways.append(f"about {settings.training_share:.0%} of texts kept")
        self.text.setText(f"Spoiled: {ways[0] if len(ways) == 1 else f'{len(ways)} ways'}")
        self.chip.setToolTip(
            as_tooltip(f"The training set is spoiled on purpose: {', '.join(ways)}.")
        )
        self.chip.setVisible(bool(ways))
