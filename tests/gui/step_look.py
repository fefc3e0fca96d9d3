"""Opening and reading the look inside a step."""

import re

import pytest
from PySide6.QtCore import Qt

from explorer.gui.looks.step.look import StepLook
from tests.making import as_number


def opened(app, step=0, **choices):
    app.player.seek(step)
    app.menu("View", "Look closer", "Inside this step")
    return choose(app, **choices)


def choose(app, **choices):
    app.state.scene.set(**{f"step_{name}": value for name, value in choices.items()})
    app.settle()
    return app.window.findChild(StepLook)


def _hovered(index):
    """The cell itself must be this value, rightly rounded to four digits or fewer."""
    full = as_number(re.sub("<.*?>", "", index.data(Qt.ItemDataRole.ToolTipRole)))
    figures, _, power = index.data().replace("−", "-").partition("e")
    last_place = 10.0 ** (int(power or 0) - len(figures.partition(".")[2]))
    assert as_number(index.data()) == pytest.approx(full, abs=0.5001 * last_place)
    assert len(figures.replace(".", "").lstrip("-0")) <= 4
    return full


def on_screen(look):
    """The table's figures by row and heading, as a student finds them on hover."""
    model, table = look.table.model(), look.page.table
    return {
        model.index(row, 0).data(): {
            column.heading: _hovered(model.index(row, place))
            for place, column in enumerate(table.columns, 1)
        }
        for row in range(model.rowCount())
    }
