"""Choosing which table of a step is shown, and which text and class are followed."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.gui.closer.step_page import Page
from explorer.gui.scene import Scene
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import row
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.insight.step_account import MEAN, Account
from explorer.insight.step_tables import TABLES, tables_for

_MOST_LISTED = 100
"""Texts in the dropdown. The table of texts reaches the rest."""


class StepPickers(QWidget):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self.tables = Choices({name: name.capitalize() for name in TABLES})
        self.texts, self.columns = Dropdown("Text of the batch"), Dropdown("Class scored")
        self.columns.setMaximumWidth(theme().px(170))
        self.tables.chosen.connect(partial(scene.set, "step.table"))
        self.texts.chosen.connect(partial(scene.set, "step.text"))
        self.columns.chosen.connect(partial(scene.set, "step.column"))
        self.setLayout(row(self.tables, None, self.texts, self.columns, spacing=6))

    def show_choices(self, account: Account, page: Page) -> None:
        offered, names = tables_for(account, page.request.phase), account.problem.columns
        for name, choice in self.tables.buttons.items():
            choice.setVisible(name in offered)
        self.tables.show_value(page.table_name)
        places = sorted({*range(min(account.size, _MOST_LISTED)), account.text or 0})
        listed = {place: f"Text {place + 1:,} of {account.size:,}" for place in places}
        self.texts.offer(
            {MEAN: "Sum of all" if account.notation.summed else "Mean of all"} | listed
        )
        self.texts.show_value(MEAN if account.text is None else account.text)
        self.texts.setVisible(account.size > 1)
        self.columns.offer({name: name for name in names})
        self.columns.show_value(names[account.column])
        self.columns.setVisible(len(names) > 1)
        self.setVisible(account.size > 1 or len(names) > 1)

    def follow_row(self, page: Page, place: int) -> None:
        """Follow the text, the class or the word in a row of the page's table."""
        if page.table_name == "texts":
            self._scene.set("step.table", "texts")
            self._scene.set("step.text", place - 1 if place else MEAN)
        elif page.table and page.table_name == "classes":
            self._scene.set("step.column", page.table.name(place))
        elif page.table and place:
            self._scene.set("step.word", page.table.name(place))
