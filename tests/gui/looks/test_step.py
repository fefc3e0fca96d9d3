import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax

from explorer.engine.plan import SetWeight
from explorer.explain.step.details import phases_of
from explorer.gui.theme.theme import theme
from tests.gui.driver import count_of, pixels
from tests.gui.step_look import choose, on_screen, opened
from tests.making import random_corpus


def slopes_by_hand(output, loss, z, y):
    if loss == "cross-entropy":
        return (expit(z) if output == "sigmoid" else softmax(z)) - y
    if output == "sigmoid":
        return np.where((2 * y - 1) * z < 1, 1 - 2 * y, 0)
    rival = np.where(y, -np.inf, z).argmax()
    return (np.eye(len(z))[rival] - y) * (z[y.argmax()] - z[rival] < 1)


@pytest.mark.parametrize(("classes", "output"), [(2, "sigmoid"), (3, "sigmoid"), (3, "softmax")])
def test_a_student_gets_the_next_weights_from_the_screen(app, classes, output):
    corpus, rate, strength = random_corpus(classes), 0.137, 0.02
    app.open_texts(corpus.texts, corpus.labels, output=output, learning_rate=rate)
    look, moved = opened(app, phase="penalty"), 0
    for loss, penalty, size in itertools.product(
        ("cross-entropy", "hinge"), ("none", "l1", "l2"), (1, 3)
    ):
        app.state.change(loss=loss, penalty=penalty, batch_size=size, strength=strength)
        app.settle()
        app.seek(7)
        problem, gradients, shown = app.snapshot.problem, {}, {}
        for text, row in enumerate(app.snapshot.batch_rows):
            tables = [on_screen(choose(app, text=text, column=name)) for name in problem.columns]
            z = np.array([sum(r["value x"] * r["w before"] for r in t.values()) for t in tables])
            y = np.array([name in corpus.labels[row] for name in problem.columns], float)
            for column, slope in enumerate(slopes_by_hand(output, loss, z, y)):
                for word, figures in tables[column].items():
                    key, share = (word, column), slope * figures["value x"] / size
                    gradients[key], shown[key] = gradients.get(key, 0) + share, figures
        for (word, column), gradient in gradients.items():
            figures, bias = shown[word, column], word == "bias b"
            weight = unpenalised = figures["w before"] - rate * gradient
            if penalty == "l2" and not bias:
                weight -= 2 * rate * strength * figures["w before"]
            elif penalty == "l1":
                weight = np.sign(weight) * max(0, abs(weight) - figures["limit"])
            weights = (
                app.snapshot.bias if bias else app.snapshot.weights[problem.features.index(word)]
            )
            assert ("penalty r" in figures) == (penalty != "none")
            penalty_move = figures.get("penalty r", 0)
            assert_allclose(
                [weights[column], figures["w after"], figures["gradient g"], penalty_move],
                [weight, weight, gradient, weight - unpenalised],
                atol=3e-6,
                rtol=0,
            )
            moved += gradient != 0
    assert moved > 50 and look.isVisible()


def test_the_phases_run_on_into_the_steps_on_either_side(app):
    look, seen = opened(app), []
    assert look.code.phase is None and not look.back.isEnabled()
    for _ in range(9):
        app.click(look.onward)
        seen.append((app.snapshot.step, look.code.phase))
        assert count_of(theme().accent, pixels(look.formula), 40) > 10
    assert seen == [(1, phase) for phase in phases_of(app.state.settings)] + [(2, "pick")]
    app.click(look.back)
    assert (app.snapshot.step, look.code.phase) == (1, "update")
    app.click(look.code, look.code.box_of("pick").center())
    app.click(look.back)
    assert (app.snapshot.step, look.code.phase) == (0, None)


def test_with_no_penalty_the_step_and_the_history_do_not_mention_one(app):
    app.state.change(penalty="none")
    app.settle()
    look = opened(app, 5, phase="gradient")
    app.click(look.onward)
    assert look.code.phase == "update" and "penalty" not in look.code.lines
    assert look.code.lines["update"] == "w ← w − ηg"
    assert "+ r" not in look.formula.accessibleDescription()
    assert "penalty" not in look.remark.text()
    assert list(on_screen(look)["bias b"]) == ["value x", "w before", "gradient g", "w after"]
    totals = app.look("A word's history").tally.totals.lines
    assert len(totals) == 2 and not any("penalty" in line.name for line in totals)


def test_the_map_waits_for_the_update_then_glides(app):
    look, scene = opened(app, 20), app.state.scene
    plot = app.tab("Train").map.plot
    assert_array_equal(scene.preview.weights, app.snapshot.record.before.frozen().weights)
    before = plot.drawn().pixels
    app.click(look.code, look.code.box_of("update").center(), settle=False)
    assert scene.preview is None
    assert_array_equal(plot.glide.origin.pixels, before)
    app.settle()
    assert plot.snapshot is app.snapshot and (plot.drawn().pixels != before).any()

    app.click(look.back)
    assert scene.preview is not None
    app.player.play()
    assert scene.preview is None
    app.wait(lambda: look.page.details.step.number > 22)
    app.player.pause()
    app.settle()
    assert scene.preview is not None and look.page.details.step.number == app.snapshot.step
    app.tab("Texts")
    assert scene.preview is None
    app.tab("Train")
    assert scene.preview is not None


def test_clicks_choose_the_text_the_class_and_the_word(app):
    app.open_sample("topics")
    app.state.change(batch_size=4)
    app.settle()
    look = opened(app, 5, text=99, column="no class", word="no word")

    def click_row(row):
        app.click(look.table, look.table.visualRect(look.table.model().index(row, 0)).center())

    click_row(3)
    assert look.pickers.texts.currentText() == "Text 3 of 4"
    app.click(look.code, look.code.box_of("squash").center())
    click_row(1)
    assert look.pickers.columns.currentText() == app.snapshot.problem.columns[1]
    app.click(look.code, look.code.box_of("gradient").center())
    look.table.scrollToTop()
    click_row(2)
    assert f"“{list(on_screen(look))[2]}”" in look.title.text
    words = len(on_screen(look))
    app.pick(look.pickers.texts, "Mean of the batch")
    assert len(on_screen(look)) > words


def test_weights_set_by_hand_show_on_the_map_but_not_in_the_step(app):
    look = opened(app, 5)
    figures = on_screen(look)
    app.state.set_weights([SetWeight(feature=None, column="positive", value=1e9)])
    app.settle()
    assert app.state.scene.preview is None and on_screen(look) == figures
    app.press("Right")
    assert on_screen(look)["bias b"]["w before"] == 1e9


def test_with_no_model_it_says_why(app):
    look = opened(app, 3)
    app.open_texts(["one", "two"], ["a", "a"])
    assert "second class" in look.trouble.text() and look.trouble.isVisible()
    assert not look.onward.isEnabled() and app.state.scene.preview is None
