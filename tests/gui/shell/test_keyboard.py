"""What is picked with the mouse can be picked with the keys."""

from itertools import pairwise

import numpy as np
from PySide6.QtWidgets import QApplication

from explorer.gui.theme.theme import theme
from explorer.gui.widgets.panels import panel_around, visible_panels
from tests.gui.driver import count_of, middle_of, pixels


def tab_to(app, widget):
    for _ in range(80):
        if QApplication.focusWidget() is widget:
            return
        app.press("Tab", settle=False)
    raise AssertionError(f"Tab never reaches {widget}")


def test_the_arrows_walk_over_the_map_and_a_number_labels(app):
    app.press("Shift+Right")
    card, step = app.tab("Train").map, app.snapshot.step
    plot = card.plot
    unframed = count_of(theme().accent, pixels(plot))
    tab_to(app, plot)
    assert count_of(theme().accent, pixels(plot)) > unframed + 1000
    app.press("Right")
    for key, axis, sign in (("Right", 0, 1), ("Up", 1, -1), ("Left", 0, -1), ("Down", 1, 1)):
        before = plot.selected_place
        app.press(key)
        assert sign * (plot.selected_place - before).toTuple()[axis] > 0
    assert app.snapshot.step == step
    width = np.diff(plot.coords.bounds[:2])
    app.press("+")
    assert np.allclose(np.diff(plot.coords.bounds[:2]), width / 2) and card.fit.isVisible()
    app.press(*["Right"] * 40)
    assert plot.coords.box.contains(plot.selected_place)
    app.press("-")
    assert np.allclose(np.diff(plot.coords.bounds[:2]), width) and not card.fit.isVisible()
    row = app.state.selected_row
    app.press("0")
    assert app.state.corpus.labels[row] is None


def test_a_click_on_the_map_leaves_the_arrows_stepping(app):
    plot = app.tab("Train").map.plot
    app.seek(1000)
    app.click(plot, plot.place_of(3))
    app.press("Right")
    assert (app.state.selected_row, app.snapshot.step) == (3, 1001)


def test_a_weight_is_opened_from_its_bar(app):
    app.press("Shift+Right")
    tab_to(app, app.tab("Train").weights.bars)
    app.press("Right", "Down", "Return")
    second = app.snapshot.problem.features[app.snapshot.strongest(1, 2)[1]]
    assert (app.state.selected_feature, app.state.scene.choices.look) == (second, "word")


def test_a_line_of_a_sum_scrolls_into_sight_and_selects_its_text(app):
    app.press("Shift+Right")
    look = app.look("A word's history")
    app.enter(look.word, "The")
    terms = look.tally.terms
    tab_to(app, terms)
    app.press(*["Down"] * 30, "Return")
    assert app.state.selected_row == look.history.rows[30]
    assert terms.viewport().visibleRegion().contains(middle_of(terms, 30))


def test_a_smoothing_and_a_token_are_picked(app):
    app.tab("Language model")
    app.click("Perplexity")
    tab_to(app, visible_panels(app.window)["perplexities"].bars)
    app.press("Down", "Down", "Return")
    assert app.state.settings.lm_smoothing == "discount"
    card = app.tab("Vectors").text
    tab_to(app, card.tokens)
    app.press("Right", "Return")
    assert app.state.selected_feature == card.bag.tokens[1].text


def test_one_key_goes_from_panel_to_panel(app):
    app.press("Shift+Right")
    visited = []
    for _ in range(2 * len(visible_panels(app.window))):
        app.press("F6")
        visited.append(panel_around(QApplication.focusWidget()))
    assert set(visited) == set(visible_panels(app.window))
    assert all(one != other for one, other in pairwise(visited))
