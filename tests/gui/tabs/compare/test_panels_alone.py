"""Each panel of Compare and Evaluate shows the same by itself as it does in its tab."""

import pytest
from PySide6.QtWidgets import QLabel

from explorer.gui.plots.chart_plot import ChartPlot
from explorer.gui.tabs.compare import panels as compare
from explorer.gui.tabs.evaluate import panels as evaluate
from explorer.gui.widgets.panel_style import PanelStyle

_SCENES = {"learner": {"compare_details": "A"}, "sweep": {"compare_view": "strength"}}


def words_in(panel):
    labels = [label.text() for label in panel.findChildren(QLabel) if label.isVisible()]
    return labels + [plot.chart.caption for plot in panel.findChildren(ChartPlot)]


@pytest.mark.parametrize(("tab", "panels"), [("compare", compare), ("evaluate", evaluate)])
def test_a_panel_needs_no_tab(app, tab, panels):
    app.state.change(epochs=1)
    app.add_rows("Naive Bayes")
    app.press("End")
    for name, entry in panels.PANELS.items():
        app.state.scene.set(tab="texts", **_SCENES.get(name, {}))
        assert entry.is_offered(app.state.scene.choices)
        alone = entry.make(app.state, PanelStyle())
        alone.show()
        app.settle()
        shown = words_in(alone)
        alone.hide()
        page = app.window.show_tab(tab)
        app.settle()
        assert shown and shown == words_in(page.findChild(type(alone))), name
        alone.deleteLater()
