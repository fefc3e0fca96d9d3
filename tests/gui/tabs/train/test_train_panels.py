"""The Train tab's panels and controls, built with no tab around them."""

import pytest
from PySide6.QtWidgets import QStackedWidget

from explorer.explain.step.quiz import HIDDEN
from explorer.gui.tabs.train.panels import CONTROLS, PANELS
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.maps.picture import Bounds


@pytest.fixture
def alone(app):
    """Show a new widget while the Train tab is hidden."""
    holder = QStackedWidget()
    holder.resize(800, 500)

    def show(widget):
        app.state.scene.set(tab="texts")
        holder.addWidget(widget)
        holder.show()
        app.settle()
        return widget

    yield show
    holder.hide()
    holder.deleteLater()


def test_every_control_of_the_tab_is_listed_under_its_name(app):
    in_tab = {control.objectName() for control in app.tab("Train").findChildren(Control)}
    assert in_tab == set(CONTROLS)
    assert all(make(app.state).objectName() == name for name, make in CONTROLS.items())


def test_the_strength_by_itself_needs_a_penalty(app, alone):
    strength = alone(CONTROLS["strength"](app.state))
    assert strength.isEnabled()
    app.state.change(penalty="none")
    assert not strength.isEnabled()


def test_the_batch_size_by_itself_reaches_the_training_set(app, alone):
    stops = alone(CONTROLS["batch_size"](app.state)).slider.stops
    assert len(stops) > 2 and stops[-2] < len(app.snapshot.problem.training)


def test_a_second_map_has_the_zoom_of_the_first(app, alone):
    bounds = Bounds(-0.5, 0.5, -0.25, 0.25)
    first = app.tab("Train").map.plot
    first.zoom_to(bounds)
    second = alone(PANELS["map"].make(app.state, PanelStyle())).plot
    assert second.zoomed and second.coords.bounds == pytest.approx(bounds)
    second.fit()
    app.state.scene.set(tab="train")
    assert not first.zoomed


def test_a_second_strip_goes_on_with_the_quiz(app, alone):
    app.seek(3)
    app.state.scene.set(quiz=True)
    app.press("R")
    strip = alone(PANELS["step"].make(app.state, PanelStyle(slide=True)))
    assert [value == HIDDEN for _, value in strip.chain.links] == [False] * 2 + [True] * 4
    assert app.state.pictured.is_before_update
    while strip.reveal_next():
        pass
    assert app.state.pictured is app.snapshot


def test_curves_by_themselves_give_advice(app, alone):
    curves = alone(PANELS["curves"].make(app.state, PanelStyle()))
    app.state.change(learning_rate=20)
    app.settle()
    app.seek(app.snapshot.last_step)
    assert curves.advice.box.isVisible() and "unstable" in curves.advice.text.text()
