"""The three maps, and what is seen of a step on them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from explorer.engine.plan import SetWeight
from explorer.gui.plots.map.callouts import draw_way_to_boundary
from explorer.gui.theme.theme import theme
from explorer.maps.picture import Field
from tests.gui.driver import count_of, drag, pixels


@pytest.fixture
def card(app):
    return app.tab("Train").map


def press_and_hold(app, plot, key):
    """Press a key, and return the easing that it starts, stopped at its beginning."""
    begin, begun = plot.glide.begin, []
    plot.glide.begin = lambda *arguments: begun.append(arguments)
    app.press(key)
    del plot.glide.begin
    (arguments,) = begun
    begin(*arguments)
    return plot.glide


def type_words(app, box, words):
    app.click(box)
    box.selectAll()
    QTest.keyClicks(box, words)
    app.press("Return")


def test_each_map_has_a_button_and_a_key(app, card):
    app.press("Shift+Right")
    full = app.snapshot.weights
    for choose, names in ((app.click, ("Line", "Two", "Texts move")), (app.press, "LFT")):
        choose(names[0])
        assert card.maps.value == "still" and "where they will end up" in card.figure.caption.text
        assert_array_equal(app.snapshot.weights, full)
        choose(names[1])
        assert card.maps.value == "features" and app.snapshot.weights.shape == (2, 1)
        choose(names[2])
        assert card.maps.value == "exact" and app.snapshot.picture.texts_move
        assert_array_equal(app.snapshot.weights, full)


def test_all_texts_start_on_the_line_and_the_plot_says_to_press_space(app, card):
    plot = card.plot
    assert_allclose(plot.drawn().pixels[0], plot.coords.point(0, 0).x())
    assert count_of(theme().accent, pixels(plot), 40) > 50


def test_the_scale_holds_while_a_slider_moves(app, card):
    app.press("End")
    bounds, spread = card.plot.coords.bounds, card.plot.drawn().pixels[0].std()
    for setting, value in (("strength", 0.05), ("learning_rate", 0.001)):
        app.enter(setting, value)
        assert card.plot.coords.bounds == bounds
        assert card.plot.drawn().pixels[0].std() < spread / 3


def test_a_text_beyond_the_view_waits_at_the_edge(app, card):
    app.state.set_weights([SetWeight(feature="hilarious", column="positive", value=50)])
    app.settle()
    row, box = int(app.snapshot.scores.argmax()), card.plot.coords.box
    assert app.snapshot.picture.points[0, row] == 50 > card.plot.coords.bounds.right
    x, y = card.plot.place_of(row).toPoint().toTuple()
    assert box.right() - 20 < x < box.right()
    assert count_of(theme().ink, pixels(card.plot)[y - 5 : y + 5, x + 6 :], 90) > 3
    assert "off the map" in card.figure.caption.text


def test_a_step_eases_from_the_score_in_the_strip_and_lights_what_shares_a_word(app, card):
    app.seek(400)
    plot = card.plot
    before = plot.drawn().pixels
    assert count_of(theme().glow, pixels(plot), 60) == 0
    glide = press_and_hold(app, plot, "Right")
    (row,), after = app.snapshot.batch_rows, plot.pixels_of(app.snapshot.picture.points)
    assert_array_equal(plot.drawn().pixels, before)
    assert before[0, row] == pytest.approx(plot.coords.point(app.snapshot.line.score, 0).x())
    glide.setCurrentTime(glide.duration() // 4)
    assert 0 < (plot.drawn().pixels - before)[0, row] / (after - before)[0, row] < 1
    glide.stop()
    assert_array_equal(plot.drawn().pixels, after)
    assert count_of(theme().glow, pixels(plot), 60) > 0


def test_play_names_its_phase_and_lights_no_shared_words(app, card):
    seen = []
    app.press("Space", settle=False)
    app.wait(
        lambda: (
            seen.append((card.phase.text, card.plot.shows_shared_words))
            or card.phase.text.startswith("Fast forward")
        )
    )
    app.press("Space")
    assert ("Slow start: one step at a time", False) in seen
    assert not any(lit for _, lit in seen) and card.phase.text == ""


def test_crosses_are_faint_while_half_of_the_texts_are_wrong(app, card):
    def dark_pixels_at(step):
        app.seek(step)
        card.plot.shows_step = False
        return count_of(theme().ink, pixels(card.plot), 50)

    app.press("L")
    early, early_mistakes = dark_pixels_at(3), app.snapshot.wrong.sum()
    late, late_mistakes = dark_pixels_at(500), app.snapshot.wrong.sum()
    assert early_mistakes > 4 * late_mistakes and early < late


@pytest.mark.parametrize(("height", "edge"), [(50, "top"), (-50, "bottom"), (0, None)])
def test_an_arrow_points_to_a_boundary_that_is_off_the_map(card, height, edge):
    field = Field(np.array([[0.0, 0.0], [0.0, 1.0]]), np.array([0.0, -height]), (0, 1))
    coords, image = card.plot.coords, QImage(card.plot.size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        tag = draw_way_to_boundary(painter, coords, field)
    if edge is None:
        assert tag.isNull()
    else:
        assert abs(tag.center().y() - getattr(coords.box, edge)()) < 60


def test_the_next_mistake_is_seen_on_the_wrong_side_before_it_is_mended(app, card):
    app.seek(640)
    plot = card.plot
    glide = press_and_hold(app, plot, "M")
    (row,), line = app.snapshot.batch_rows, app.snapshot.line
    glide.setCurrentTime(glide.duration() // 2)
    drawn, fence = plot.drawn(), plot.coords.point(0, 0).x()
    assert (drawn.pixels[0, row] - fence) * line.target < 0 and drawn.wrong[row]
    glide.stop()
    start, end, y = drawn.pixels[0, row], plot.drawn().pixels[0, row], round(drawn.pixels[1, row])
    assert (end - start) * line.target > 0
    between = pixels(plot)[y - 1 : y + 2, round(min(start, end)) : round(max(start, end))]
    assert count_of(theme().accent, between, 40) > abs(end - start) / 2


def test_still_texts_glide_only_when_a_setting_changes(app, card):
    app.press("L")
    plot = card.plot
    places = plot.drawn().pixels
    press_and_hold(app, plot, "Right").setCurrentTime(100)
    assert_array_equal(plot.drawn().pixels, places)
    app.press("End")
    assert_array_equal(plot.drawn().pixels, places)
    assert "exact decision boundary" in card.figure.caption.text
    origins = []
    plot.glide.stateChanged.connect(lambda: origins.append(plot.glide.origin))
    app.click("Hinge")
    assert_array_equal(origins[0].pixels, places)
    assert (plot.drawn().pixels != places).any()


def test_two_features_starts_from_word_lists_that_can_be_edited(app, card):
    app.press("End", "F")
    across, up = card.axes.boxes
    assert across.toPlainText().count(",") == up.toPlainText().count(",") == 29
    assert "excellent" in across.toPlainText() and "boring" in up.toPlainText()
    assert "both axes were chosen using the training labels" in card.figure.caption.text
    app.hover(card.plot, card.plot.coords.point(1, 0))
    pixels(card.plot)
    assert app.snapshot.picture.points[:, card.plot.called_out].tolist() == [1, 0]

    type_words(app, across, "Great fun, zzz loved")
    assert across.toPlainText() == "great, fun, loved" and "zzz" in app.notice
    assert app.snapshot.dataset.input_plane.features[0] == ("great", "fun", "loved")
    type_words(app, up, "boring")
    assert app.snapshot.picture.axis_names == ("words for positive", "boring")
    assert "training labels" not in card.figure.caption.text
    type_words(app, across, " ")
    assert "one axis were chosen using the training labels" in card.figure.caption.text
    assert across.toPlainText().count(",") == 29


def test_without_training_on_them_the_axes_count_their_misplaced_texts(app, card):
    app.press("End", "F")
    app.click("Train on these two axes")
    for plane in ("Principal components", "Class centroids", "Word lists"):
        app.pick(card.axes.plane, plane)
        misplaced = app.snapshot.picture.misplaced
        assert misplaced > 0
        assert f"about {misplaced} of the 400 texts" in card.figure.caption.text


def test_a_dragged_line_does_not_follow_into_the_full_model(app, card):
    app.press("Shift+Right")
    full = app.snapshot.bias
    app.press("F")
    start = QPoint(*map(int, card.drag.handles(card.plot.coords)[:, 1]))
    drag(card.plot.viewport(), start, start + QPoint(40, 0))
    app.settle()
    assert app.snapshot.set_by_hand
    app.press("T")
    assert_array_equal(app.snapshot.bias, full)


def test_centroids_are_drawn_on_one_scale_with_the_line_halfway(app, card):
    app.open_sample("two-words")
    assert count_of(theme().series[1], pixels(card.plot), 30) == 0
    app.click("Show class centres")
    assert card.centroids.T.tolist() == [[1, 3], [4, 2]]
    coords = card.plot.coords
    unit = coords.point(1, 1) - coords.point(0, 0)
    assert unit.x() == pytest.approx(-unit.y())
    y, x = np.nonzero(np.abs(pixels(card.plot) - [0, 0x89, 0x8F]).max(axis=-1) < 8)
    low, high = (
        np.hypot(x - at.x(), y - at.y()) for at in (coords.point(1, 3), coords.point(4, 2))
    )
    assert len(x) > 50 and np.abs(low - high).max() < 4


def test_quick_play_of_very_many_texts_shows_a_named_sample_and_a_pause_shows_all(app, monkeypatch):
    monkeypatch.setattr("explorer.maps.layout._MOST_PLAYED", 300)
    monkeypatch.setattr("explorer.maps.layout._SAMPLED", 100)
    # With classes that alternate, every fourth text would be of one class.
    app.open_texts([f"{'ab'[at % 2]} w{at}" for at in range(400)], ["a", "b"] * 200, epochs=10_000)
    card = app.tab("Train").map
    app.player.set_speed("max")
    app.press("Space", settle=False)
    app.wait(lambda: app.snapshot.is_preview and app.snapshot.step > 400)
    shown, whole = card.plot.snapshot, app.snapshot
    rows = shown.map_layout.rows
    assert len(rows) == 100 and 40 <= np.count_nonzero(rows % 2) <= 60
    assert np.array_equal(shown.picture.points, whole.picture.points[:, rows])
    assert np.array_equal(shown.wrong, whole.wrong[rows])
    assert shown.picture.bounds == whole.picture.bounds
    assert "sample of 100 of the 400" in card.figure.caption.text
    app.press("Space")
    assert card.plot.snapshot is app.snapshot and card.plot.drawn().pixels.shape == (2, 400)
    assert "sample" not in card.figure.caption.text
