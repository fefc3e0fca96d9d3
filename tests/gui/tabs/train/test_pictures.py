import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from explorer.engine.outputs import predicted_class
from explorer.gui.plots.map import rulers
from explorer.gui.plots.map.ground import Ground
from explorer.gui.plots.map.regions import Regions
from explorer.gui.plots.points import MarkPainter
from explorer.gui.theme.theme import theme
from tests.gui.driver import count_of, drag, pixels, rgb, turn_wheel


@pytest.mark.parametrize(
    ("sample", "settings"),
    [
        ("reviews", {}),
        ("reviews", {"output": "softmax", "loss": "hinge"}),
        ("reviews", {"plane": "pca", "train_on_axes": True}),
        ("topics", {}),
        ("topics", {"output": "sigmoid"}),
        ("genres", {"loss": "hinge"}),
    ],
)
def test_the_colour_drawn_under_each_point_is_its_prediction(app, monkeypatch, sample, settings):
    app.open_sample(sample)
    app.state.change(**settings)
    app.press("Shift+Right", "Right", "Shift+Right")
    plot, snapshot = app.tab("Train").map.plot, app.snapshot
    monkeypatch.setattr(MarkPainter, "draw", lambda *_: 4.0)
    monkeypatch.setattr(Regions, "draw_lines", lambda *_: None)
    monkeypatch.setattr(Regions, "draw_names", lambda *_: [])
    monkeypatch.setattr(rulers, "draw_circles", lambda *_: None)
    monkeypatch.setattr(plot, "ground", Ground(has_rulers=True))
    plot.shows_step = False
    washes = 255 - pixels(plot)
    inks = np.array([255 - rgb(theme().class_colour(own)) for own in snapshot.dataset.styles])
    inks = inks / np.linalg.norm(inks, axis=1, keepdims=True)
    checked = 0
    places = plot.drawn().pixels.T.astype(int)
    for (x, y), predicted in zip(places, predicted_class(snapshot.scores), strict=True):
        patch = washes[y - 2 : y + 3, x - 2 : x + 3].reshape(-1, 3)
        shades = set((patch @ inks.T).argmax(axis=1))
        if len(shades) == 1 and patch.max() < 70:  # Not on the boundary or under the ring.
            assert shades == {predicted}
            checked += 1
    assert checked > 0.8 * len(places)


def test_marks_show_the_true_class_and_the_batch_is_ringed(app):
    app.open_sample("tiny")
    plot = app.tab("Train").map.plot
    app.press("End")
    plot.shows_step = False
    image, colours = pixels(plot), theme().classes
    for row, (name,) in enumerate(app.state.corpus.labels):
        place = plot.place_of(row).toPoint()
        own = rgb(colours[app.snapshot.problem.classes.index(name)])
        assert np.abs(image[place.y() - 3, place.x()] - own).max() < 45
    x, y = plot.place_of(app.snapshot.batch_rows[0]).toPoint().toTuple()
    around = image[max(0, y - 20) : y + 20, max(0, x - 20) : x + 20]
    assert count_of(theme().accent, around) == count_of(theme().accent, image) > 50


def test_hover_reads_a_text_and_a_click_selects_it(app):
    app.press("Shift+Right")
    plot = app.tab("Train").map.plot
    plain = pixels(plot)
    app.hover(plot, plot.place_of(17))
    assert count_of(theme().card, pixels(plot), 0) > count_of(theme().card, plain, 0) + 5000
    app.click(plot, plot.place_of(17))
    assert app.state.selected_row == 17
    app.click(plot, QPoint(3, 3))
    assert app.state.selected_row is None


def test_zooming_and_fitting(app):
    plot = app.tab("Train").map.plot
    whole = plot.coords.bounds
    turn_wheel(plot.viewport(), plot.rect().center(), 240)
    assert plot.coords.bounds.right < whole.right
    app.click("Fit")
    assert plot.coords.bounds == pytest.approx(whole)


def test_one_of_many_classes_can_be_set_against_the_rest(app):
    app.open_sample("genres")
    app.press("Shift+Right")
    assert app.snapshot.picture.shape == "wheel"
    app.pick(app.tab("Train").map.focus, "science")
    assert app.snapshot.picture.axis_names[0].startswith("score of science minus")


def test_curves_are_drawn_with_values_on_hover(app):
    card = app.tab("Train").curves
    before = count_of(theme().accent, pixels(card.plot), 40)
    app.press("End")
    drawn = pixels(card.plot)
    assert count_of(theme().accent, drawn, 40) > before + 200
    assert (
        card.figure.values.entries[0].text == f"training {app.snapshot.measures.training.loss:.3f}"
    )
    app.hover(card.plot, card.plot.rect().center())
    assert (pixels(card.plot) != drawn).any(axis=-1).sum() > 1000
    app.click("Accuracy")
    accuracy = app.snapshot.measures.validation.accuracy
    assert card.figure.values.entries[1].text == f"validation {accuracy:.1%}"


def test_the_axis_of_the_curves_grows_with_the_run(app):
    plot = app.tab("Train").curves.plot
    for step in (10, 100, 700, 3200):
        app.seek(step)
        assert 0.6 < app.snapshot.now["epochs"][0] / plot.coords.bounds.right < 1
    whole = plot.coords.bounds
    app.press("Home")
    assert plot.coords.bounds == whole


def test_bars_name_the_strongest_words_and_count_the_zeros(app):
    app.click("L1")
    app.press("End")
    card, weights = app.tab("Train").weights, app.snapshot.weights[:, 0]
    image = pixels(card.bars)
    box, word, *_ = card.bars.bars[0]
    assert word == app.snapshot.problem.features[weights.argmin()]
    assert QColor(*image[int(box.top()) + 1, 2]).hue() == pytest.approx(26, abs=3)
    assert f"{(weights == 0).sum()} of {len(weights)} weights are 0" in card.zeros.text
    QTest.mouseClick(card.bars, Qt.MouseButton.LeftButton, pos=box.center().toPoint())
    assert app.state.selected_feature == word


def test_the_line_of_numbers_can_be_checked_by_hand(app):
    app.open_sample("tiny")
    app.press("Right")
    strip = app.tab("Train").strip
    assert "".join(piece.text for piece in strip.text.pieces) == app.state.corpus.texts[0]
    positive = app.state.corpus.labels[0] == ("positive",)
    # At zero weights p is ½, the loss is ln 2, and the decay is 1 − 2 × 0.5 × 0.05.
    assert [figure for _, figure in strip.chain.links[1:]] == [
        "0",
        "0.500",
        "0.693",
        "−0.500" if positive else "0.500",
        f"w ← 0.95·w {'+' if positive else '−'} 0.250·x",
    ]
    app.click("Hinge")
    assert "not calibrated" in strip.about.text


@pytest.mark.parametrize(
    ("texts", "labels", "cure"),
    [
        ([], [], "no texts"),
        (["a", "b"], [None, None], "No text has a label"),
        (["a", "b"], ["x", "x"], "second class"),
        (["...", "!"], ["x", "y"], "no words"),
    ],
)
def test_what_cannot_be_trained_says_what_to_do(app, texts, labels, cure):
    app.open_texts(texts, labels)
    plot = app.tab("Train").map.plot
    app.press("Space", "Right", "End")
    assert cure in plot.message
    assert count_of(theme().muted, pixels(plot), 60) > 50


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_the_boundary_goes_where_it_is_dragged_and_sgd_goes_on(app, output):
    app.state.change(plane="centroids", train_on_axes=True, output=output)
    app.press("Shift+Right")
    card, accuracy = app.tab("Train").map, app.snapshot.measures.training.accuracy
    viewport, coords = card.plot.viewport(), card.plot.coords
    start, _, pivot = (QPoint(*map(int, at)) for at in card.drag.handles(coords).T)
    end = start + QPoint(60, 0)
    drag(viewport, start, end)
    app.settle()
    field = app.snapshot.picture.field
    for place in (end, pivot):
        scores = coords.values(place.toPointF()) @ field.slopes + field.offsets
        assert scores[1] - scores[0] == pytest.approx(0, abs=0.03)
    assert 0.5 < app.snapshot.measures.training.accuracy != accuracy
    dragged = app.snapshot.weights
    app.press("Right")
    assert np.array_equal(app.snapshot.record.before.frozen().weights, dragged)


def test_a_mark_hidden_under_another_class_is_shown_beside_it(app):
    app.open_texts(["good", "bad", "so so", "so so"], ["a", "b", "a", "b"], validation_share=0)
    plot = app.tab("Train").map.plot
    x, y = map(round, plot.place_of(2).toTuple())
    near = pixels(plot)[max(0, y - 40) : y + 40, max(0, x - 70) : x + 70]
    assert all(
        count_of(theme().class_colour(style), near, 40) > 20 for style in app.state.corpus.classes
    )
