"""The looks at the losses, the squashing, the surface and λ."""

import math
import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from explorer.engine.plan import SetWeight
from explorer.explain.comparison.sweep import STRENGTHS
from explorer.gui.looks.registry import LOOKS
from explorer.gui.theme.theme import theme
from tests.gui.driver import count_of, pixels
from tests.making import as_number, margins, random_corpus, weight


def look(app, name):
    return app.look(LOOKS[name].title)


def around(plot, x, y, reach=5):
    place = plot.coords.point(x, y).toPoint()
    rows, columns = (slice(at - reach, at + reach + 1) for at in (place.y(), place.x()))
    return pixels(plot)[rows, columns]


def test_a_text_on_the_hinge_is_counted_drawn_and_read(app):
    app.click("Hinge")
    app.seek(300)
    view, snapshot = look(app, "losses"), app.snapshot
    training = snapshot.problem.training
    found = margins(snapshot)
    assert view.count.text.startswith(f"{(found >= 1 - 1e-9).sum()} of {len(found)} ")
    best = found.argmax()
    colour = theme().class_colour(snapshot.dataset.styles[training.class_numbers[best]])
    assert count_of(colour, around(view.plot, found[best], 0), 40)
    app.hover(view.plot, view.plot.coords.point(found[best], 0))
    pixels(view.plot)
    assert view.plot.called_out == training.rows[best]
    app.click(view.plot, view.plot.coords.point(found[best], 0))
    assert app.state.selected_row == training.rows[best]


def test_scores_are_edited_and_put_back(app):
    app.seek(100)
    view = look(app, "squash")
    text_scores = view.scores.copy()
    assert (
        text_scores
        == app.snapshot.scores[app.snapshot.map_layout.rows == app.snapshot.batch_rows[0]][0]
    )
    app.enter(view.box, "0.833")
    assert "σ(0.833) = 0.697" in view.curve.accessibleDescription()
    assert count_of(theme().classes[1], around(view.curve, 0.833, 0.697)) > 50
    app.click(view.example)
    assert view.bars.rows[5][1:] == ("3.200", "24.533", "0.7382")
    app.click(view.bars, view.bars.cell(5, 1).center())
    assert app.state.scene.choices.squash_scores == (0.6, 1.1, -1.5, 1.2, 0, -1.1)
    app.enter(view.box, "one two")
    assert "numbers" in app.notice
    app.click(view.put_back)
    assert view.scores == text_scores


def test_the_surface_follows_the_words_that_are_named(app):
    app.seek(200)
    view = look(app, "surface")
    figure = view.plot.figure
    assert "kept fixed" in view.meaning.text()
    assert count_of(theme().ink, around(view.plot, *figure.path[:, -1], 2)) > 10
    assert count_of(theme().accent, around(view.plot, *figure.levels.minimum, 10)) > 20
    app.enter(view.words[0], "The")
    app.enter(view.words[1], "bias")
    now = [weight(app.snapshot, "the")[0], app.snapshot.bias[0]]
    assert view.plot.figure.path[:, -1].tolist() == now
    app.enter(view.words[0], "zzzz")
    assert "“zzzz” is not in the vocabulary" in app.notice


def test_the_lasso_figure_is_a_click_away(app):
    app.open_sample("two-words")
    view = look(app, "surface")
    assert "This is the whole surface" in view.meaning.text()
    assert "downhill (−gradient)" in [entry.text for entry in view.legend.entries]
    app.click("Loss and penalty")
    assert "L2 circle" in view.meaning.text()
    app.click("L1")
    app.enter("strength", 0.5)
    assert "at a corner" in view.meaning.text()
    corner = around(view.plot, *view.plot.figure.levels.minimum, 6)
    assert count_of(theme().accent, corner, 30) > 5
    assert count_of(theme().series[1], corner, 30) > 3
    app.enter("strength", 5)
    assert "shrunk to a point" in view.meaning.text()
    app.enter(view.words[1], "bias")
    assert "bias has no penalty" in view.meaning.text()
    assert view.plot.figure.levels.touch is None


def test_the_likelihood_can_be_multiplied_out_by_hand(app):
    app.open_sample("tiny")
    app.seek(5)
    view = look(app, "losses")
    app.click("Loss by probability")
    *factors, product = map(as_number, re.findall(r"\d\.\d+", view.meaning.text().split("\n")[1]))
    chances = 1 / (1 + np.exp(-margins(app.snapshot)))
    assert factors == pytest.approx(chances, abs=5e-4)
    assert product == pytest.approx(chances.prod(), rel=5e-4)
    assert f"{chances.prod():.10g}" in view.count.toolTip()
    assert f"{app.snapshot.measures.training.loss:.3f}, their mean" in view.meaning.text()
    worst = chances.argmin()
    app.click(view.plot, view.plot.coords.point(chances[worst], -math.log(chances[worst])))
    assert app.state.selected_row == worst


def test_a_likelihood_too_small_for_a_float_is_still_given(app):
    app.open_corpus(random_corpus(texts=2000), validation_share=0, loss="hinge")
    app.seek(0)
    view = look(app, "losses")
    app.click("Loss by probability")
    assert view.count.text.endswith("2,000 labels is 8.710e−603.")  # 2⁻²⁰⁰⁰
    assert "not calibrated" in view.meaning.text()


def test_a_click_adopts_a_strength_without_another_sweep(app):
    app.state.change(epochs=2, penalty="none")
    view = app.sweep("strength")
    assert "no penalty" in view.advice.text()
    app.click("Use L1")
    trials = list(view.source.trials)
    assert [trial.value for trial in trials] == list(STRENGTHS)
    app.enter(view.box, "the")
    across = view.weights.coords.point(-3, 0).x()
    app.click(view.weights, QPointF(across, 40))
    assert app.state.settings.strength == 0.001
    app.seek(app.snapshot.last_step)
    assert all(one is other for one, other in zip(trials, view.source.trials, strict=True))
    word, _, values = view.weights.figure.lines[-1]
    assert values[6] == weight(app.snapshot, word)[0]
    assert word == "the"
    measures = app.snapshot.measures
    assert {name: series[6] for name, _, series in view.accuracy.figure.lines} == {
        "training accuracy": 100 * measures.training.accuracy,
        "validation accuracy": 100 * measures.validation.accuracy,
    }
    _, colour, values = view.weights.figure.lines[0]
    assert count_of(theme().colour(colour), around(view.weights, -6, values[0]))


@pytest.mark.parametrize(
    ("name", "scene"),
    [
        *((name, {}) for name in ("losses", "squash", "surface", "strengths")),
        ("losses", {"losses_across": "probability"}),
        ("surface", {"surface_figure": "lasso"}),
    ],
)
def test_every_kind_of_model_is_drawn(app, name, scene):
    app.state.scene.set(**scene)
    app.state.change(epochs=1)
    app.state.scene.set(surface_up="no word", strengths_words=["no word"], losses_class="no class")
    view = app.sweep("strength") if name == "strengths" else look(app, name)
    for classes, several, settings in [
        (77, False, {}),
        (3, True, {"loss": "hinge", "penalty": "l1"}),
        (2, False, {"plane": "pca", "train_on_axes": True, "penalty": "l1"}),
        (3, False, {"train_on_axes": True, "batch_size": "all"}),
    ]:
        corpus = random_corpus(classes, texts=160, multi_label=several)
        app.open_texts(corpus.texts, corpus.labels, epochs=1, **settings)
        at_start = pixels(view)
        app.seek(1)
        problem = app.snapshot.problem
        huge = SetWeight(feature=problem.features[0], column=problem.columns[0], value=1e9)
        app.state.set_weights([huge])
        app.settle()
        assert not np.array_equal(pixels(view), at_start)
    app.open_texts(["alone"], [None])
    app.tab("Compare" if name == "strengths" else "Train")
    if name == "squash":
        assert "no model" in view.source.text
    else:
        said = view.advice.text() if name == "strengths" else view.plot.message
        assert "No text has a label" in said


@pytest.mark.parametrize("name", ["losses", "surface"])
def test_a_hidden_look_asks_for_nothing(app, name):
    app.state.change(epochs=1)
    view = look(app, name)
    app.state.change(seed=5)
    app.player.seek(50)
    app.wait(lambda: app.snapshot.step == 50)
    view.source.jobs.clear()
    view.source.invalidate()
    job = type(view.source).__name__
    assert app.state.worker.is_running(job)
    app.state.scene.set(look=None)
    view.source.invalidate()
    assert not app.state.worker.is_running(job)


def test_the_surface_keeps_up_while_playing(app):
    view = look(app, "surface")
    app.player.set_speed("max")
    app.state.change(epochs=5000)
    app.player.play()
    for _ in range(3):
        drawn = view.plot.figure.snapshot.step
        app.wait(lambda drawn=drawn: view.plot.figure.snapshot.step > drawn)
        assert app.player.playing
    app.player.pause()
    app.settle()
    assert view.plot.figure.snapshot is app.snapshot
