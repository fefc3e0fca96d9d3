import numpy as np
import pytest
from scipy.special import expit

from explorer.engine.losses import LOSSES
from explorer.explain.step.details import phases_of, step_details
from explorer.explain.step.formulas import working_of
from explorer.gui.shell.window import Window
from explorer.typesetting import typeset
from tests.gui.step_look import choose, on_screen, opened
from tests.making import random_corpus, snapshots


def shown(app, setting):
    return float(app.control(setting).box.text())


def begin(app, **settings):
    corpus = random_corpus(2)
    app.open_texts(corpus.texts, corpus.labels, learning_rate=0.137, strength=0.02, **settings)
    app.seek(7)
    return len(app.snapshot.problem.training)


@pytest.mark.parametrize("loss", ["cross-entropy", "hinge"])
@pytest.mark.parametrize("menu", ["w, λ", "w, α", "Θ, λ"])
def test_the_numbers_shown_give_the_same_next_weights(app, menu, loss):
    m = begin(app, batch_size=3, loss=loss)
    experiment, snapshot = app.state.experiment, app.snapshot
    app.menu("View", "Notation", menu)
    look, w, summed = opened(app, 7), menu[0], "α" in menu
    assert app.control("strength").title.text() == f"Strength {menu[-1]}"
    rate, strength = shown(app, "learning_rate"), shown(app, "strength")
    labels = [cells["label y"] for cells in on_screen(choose(app, table="texts")).values()][1:]
    signed = w == "Θ" or (loss == "hinge" and not summed)
    assert set(labels) == {1, -1 if signed else 0}
    gradients, figures = {}, {}
    for text, y in enumerate(labels):
        table = on_screen(choose(app, table="words", text=text))
        z = sum(cells["value x"] * cells[f"{w} before"] for cells in table.values())
        if loss == "hinge":
            sign = y if signed else 2 * y - 1
            slope = -sign * (sign * z < 1)
        else:
            slope = -y / (1 + np.exp(y * z)) if signed else expit(z) - y
        for word, cells in table.items():
            share = (m if summed else 1) * slope * cells["value x"] / 3
            gradients[word], figures[word] = gradients.get(word, 0) + share, cells
    assert any(gradients.values()) and look.isVisible()
    for word, gradient in gradients.items():
        before, bias = figures[word][f"{w} before"], word == "bias b"
        after = before - rate * (gradient + (0 if bias else 2 * strength * before))
        true = snapshot.bias if bias else snapshot.weights[snapshot.problem.features.index(word)]
        assert [true[0], figures[word][f"{w} after"]] == pytest.approx([after] * 2, abs=3e-6)
        assert figures[word]["gradient g"] == pytest.approx(gradient, abs=1e-4)
    assert app.state.experiment is experiment
    assert np.array_equal(app.snapshot.weights, snapshot.weights)


def test_typing_on_the_summed_loss_sets_the_equivalent(app):
    m = begin(app)
    app.menu("View", "Notation", "w, α")
    app.enter("strength", 3)
    app.enter("learning_rate", 0.002)
    settings = app.state.settings
    assert (settings.strength, settings.learning_rate) == pytest.approx((3 / m, 0.002 * m))
    assert (shown(app, "strength"), shown(app, "learning_rate")) == (3, 0.002)
    app.enter("learning_rate", 999_999)
    assert f"at most {10**6 / m:.6g}" in app.notice and app.state.settings == settings
    app.enter("strength", "much")
    assert app.state.settings == settings and shown(app, "strength") == 3
    app.menu("View", "Notation", "Θ")
    assert shown(app, "strength") == pytest.approx(3 / m)


def test_the_strip_and_the_curves_follow(app):
    m, tab = begin(app), app.window.pages.currentWidget()
    app.menu("View", "Notation", "w, α")
    total = m * app.snapshot.measures.training.loss
    assert f"training (sum) {total:.1f}" in tab.curves.plot.accessibleDescription()
    app.menu("View", "Notation", "Θ")
    links = dict(tab.strip.chain.links)
    margin = float(links["margin y·z"].replace("−", "-"))
    assert float(links["loss"]) == pytest.approx(np.log1p(np.exp(-margin)), abs=1e-3)
    name, update = tab.strip.chain.links[-1]
    assert update.startswith("Θ ← ") and " w" not in f"{name} {update}"


@pytest.mark.parametrize("notation", ["summed", "theta"])
def test_every_formula_can_be_typeset_and_has_only_its_own_symbols(notation):
    for output, loss in LOSSES:
        (snapshot,) = snapshots(random_corpus(3), [5], output=output, loss=loss)
        for phase in phases_of(snapshot.settings)[4:]:
            working = working_of(step_details(snapshot, notation=notation), phase)
            for latex in (*working.rules, *(line.question for line in working.lines)):
                assert typeset(latex, "#000000").width > 0
                assert (r"\lambda" if notation == "summed" else " w") not in f" {latex}"


def test_the_summed_loss_reaches_the_other_looks(app):
    m, look = begin(app), app.look
    app.menu("View", "Notation", "w, α")

    assert (
        f"objective is now {m * app.snapshot.measures.objective:.4g}"
        in look("The loss s").values.text
    )
    plot = app.sweep("strength").weights
    app.click(plot, plot.coords.point(np.log10(m * 0.003), 0))
    assert app.state.settings.strength == 0.003
    assert plot.figure.setting.in_use == pytest.approx(m * 0.003)
    app.click("Models")
    page = app.add_rows("The current settings")
    app.tab("Train")
    app.enter("strength", 2)
    app.add_rows()
    assert [row.words.split(", ")[2] for row in page.source.rows[:2]] == [
        f"α = {m * 0.003:g}",
        "α = 2",
    ]
    assert f"{m * app.snapshot.measures.validation.loss:.3f}" in page.results.table.lines[1].cells
    app.state.change(learner="logistic")
    assert "summed cross-entropy + α" in app.details("Now").details.idea.text()


@pytest.mark.parametrize(("menu", "choice"), [("w, α", "summed"), ("w, λ", None)])
def test_the_next_window_starts_in_the_notation_last_chosen(app, qtbot, menu, choice):
    app.menu("View", "Notation", "Θ")
    app.menu("View", "Notation", menu)
    qtbot.addWidget(window := Window())
    assert window.state.scene.choices.notation == choice
