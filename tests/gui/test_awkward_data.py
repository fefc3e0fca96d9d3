"""Every panel on the same awkward data. An exception in any slot or painter fails the test."""

import pytest

from explorer.engine.plan import LARGEST_WEIGHT, SetWeight
from explorer.gui.looks.registry import LOOKS
from tests.gui.awkward import CASES
from tests.gui.driver import TABS
from tests.gui.truth import assert_shows_the_truth


def visit_every_panel(app):
    for tab in TABS:
        app.tab(tab)
        assert_shows_the_truth(app)
    app.tab("Train")
    for look in (*LOOKS, None):
        app.state.scene.set(look=look)
        app.settle()
        assert_shows_the_truth(app)


@pytest.mark.parametrize("case", CASES)
def test_every_panel_takes_awkward_texts(app, case):
    app.open_texts(*CASES[case], epochs=2)
    app.state.select_row(0 if len(app.state.corpus) else None)
    app.player.go_to_end()
    app.settle()
    visit_every_panel(app)


@pytest.mark.parametrize("settings", [{}, {"output": "softmax", "loss": "hinge", "penalty": "l1"}])
def test_every_panel_takes_huge_weights(app, settings):
    app.open_sample("tiny")
    app.state.change(**settings)
    huge = {"good": LARGEST_WEIGHT, "bad": -LARGEST_WEIGHT, None: LARGEST_WEIGHT / 3}
    app.state.set_weights(
        [SetWeight(feature=f, column="positive", value=v) for f, v in huge.items()]
    )
    app.press("Right", "Right")
    assert abs(app.snapshot.weights).max() > 1e8
    visit_every_panel(app)
