"""Opening and reading the look inside a step."""

from explorer.gui.closer.step import StepLook
from tests.making import as_number


def opened(app, step=0, **choices):
    app.player.seek(step)
    app.menu("View", "Look closer", "Inside this step")
    return choose(app, **choices)


def choose(app, **choices):
    for name, value in choices.items():
        app.state.scene.set(f"step.{name}", value)
    app.settle()
    return app.window.findChild(StepLook)


def on_screen(look):
    """The table's figures by row and heading, as a student would type them in."""
    model, table = look.table.model(), look.page.table
    return {
        model.index(row, 0).data(): {
            own.heading: as_number(model.index(row, place).data())
            for place, own in enumerate(table.columns, 1)
        }
        for row in range(model.rowCount())
    }
