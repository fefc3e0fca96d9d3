"""The comparison of the learners, by clicks."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.stats import binomtest
from sklearn.naive_bayes import MultinomialNB

from explorer.experiment.training import learn
from explorer.explain.comparison.learners import within_noise
from explorer.gui.theme.theme import theme
from explorer.work import finish
from tests.gui.awkward import CASES
from tests.gui.driver import choosing, count_of, pixels
from tests.making import as_number


def cells(lines):
    return {line.name: line.cells for line in lines.lines}


def test_the_table_and_the_product_are_scikit_learns(app):
    view, problem = app.look("Other learners"), app.snapshot.problem
    outsider = MultinomialNB().fit(problem.training.matrix, problem.training.truth)
    accuracy = outsider.score(problem.validation.matrix, problem.validation.truth)
    assert cells(view.table)["Naive Bayes"][0] == f"{accuracy:.1%}"
    app.click(view.table, QPoint(20, round(2.5 * view.table.pitch)))
    assert app.state.settings.learner == "sgd"
    plot = view.tiles["naive-bayes"].plot
    row = int(plot.snapshot.picture.points[1].argmax())
    app.click(plot, plot.place_of(row))
    assert view.details.row == app.state.selected_row == row
    text, totals = app.snapshot.map_layout.inputs[[row]], cells(view.details.tally.totals)
    assert totals["÷ sum = P(c | d)"] == tuple(f"{p:.3f}" for p in outsider.predict_proba(text)[0])
    joint = [as_number(cell) for cell in totals["Generative P(c, d)"]]
    assert np.log(joint) == pytest.approx(outsider.predict_joint_log_proba(text)[0], abs=0.005)


def test_k_refits_only_naive_bayes_and_zero_sinks_a_class(app):
    view = app.look("Other learners")
    app.click("Naive Bayes")
    before = dict(view.results)
    slider = app.control("add_k").slider
    app.click(slider, QPoint(1, slider.height() // 2))
    assert app.state.settings.add_k == 0
    changed = {name for name, result in before.items() if view.results[name] is not result}
    assert changed - {"sgd"} == {"naive-bayes", "bernoulli-bayes"}
    totals = cells(view.details.tally.totals)
    assert totals["Generative P(c, d)"].count("0") == 1
    assert sorted(totals["÷ sum = P(c | d)"]) == ["0", "1.000"]
    assert "that one 0 rules it out" in view.details.finding.text()
    assert "no line" in view.tiles["naive-bayes"].plot.message
    assert cells(view.table)["Naive Bayes"][3] == "–"


def test_on_two_axes_the_boundaries_share_a_map(app):
    view = app.look("Other learners")
    app.click("Overlay on two axes")
    assert cells(view.table)["Naive Bayes"][3] == "cannot apply"
    overlay, colours = view.overlay, theme().series
    assert len(overlay.boundaries) == 5
    for title, colour in (("Maximum margin", colours[5]), ("Nearest centroid", colours[0])):
        app.pick(view.details.which, title)
        assert count_of(colour, image := pixels(overlay)) > 400
    one, other = overlay.coords.pixels(*overlay.result.centroids).T
    across = (other - one)[::-1] * [1, -1] / np.linalg.norm(other - one)
    x, y = ((one + other) / 2 + 90 * across).round().astype(int)
    assert count_of(colours[0], image[y - 2 : y + 3, x - 2 : x + 3]) > 5
    app.click("Side by side")
    assert "negative" in view.tiles["naive-bayes"].plot.message
    app.click("Train on the words")
    assert cells(view.table)["Naive Bayes"][0].endswith("%")


def test_the_run_is_followed_and_nothing_else_refitted(app):
    view = app.look("Other learners")
    before = view.results["max-margin"]
    app.player.go_to_end()
    app.settle()
    accuracy = app.snapshot.measures.validation.accuracy
    assert cells(view.table)["SGD, at this step"][0] == f"{accuracy:.1%}"
    assert view.results["max-margin"] is before


def test_a_cancelled_fit_waits_to_be_resumed(app):
    view, worker = app.look("Other learners"), app.state.worker
    app.state.change(strength=0.5)
    assert worker.is_running("learners")
    worker.cancel("learners")
    app.settle()
    assert cells(view.table)["Logistic regression"][0] == "…"
    app.click("Go on")
    assert cells(view.table)["Logistic regression"][0].endswith("%")


@pytest.mark.parametrize("case", ["one word", "77 classes", "several labels a text"])
@pytest.mark.parametrize("on_axes", [False, True])
def test_every_learners_details_take_awkward_texts(app, case, on_axes):
    app.open_texts(*CASES[case], epochs=2, add_k=0, train_on_axes=on_axes)
    view = app.look("Other learners")
    for place, line in enumerate(view.table.lines):
        app.click(view.table, QPoint(20, round((place + 0.5) * view.table.pitch)))
        pixels(view)
        assert view.details.which.currentText() == line.name
        shown = (view.table, view.details.tally.terms, view.details.tally.totals)
        assert not any("nan" in str(cells(each)) for each in shown)
        assert "…" not in line.cells


def test_the_window_and_train_judge_and_save_the_model_that_is_named(app, tmp_path):
    app.look("Other learners")
    app.click("Naive Bayes")
    assert app.tab("Evaluate").evaluation.fitting is None
    train = app.tab("Train")
    assert not train.transport.in_use.isVisible()
    app.click("Use this model")
    assert train.transport.in_use.isVisible() and "Naive Bayes" in train.transport.in_use.text
    tab = app.tab("Evaluate")
    assert tab.bar.name.text() == "Naive Bayes"
    with app.answering(choosing(tmp_path / "window.json")):
        app.click("Save the model")
    with app.answering(choosing(tmp_path / "work.sgdx")):
        app.press("Ctrl+S")
    app.settle()
    command = ["train", tmp_path / "work.sgdx", "--json", "--model", tmp_path / "train.json"]
    told = json.loads(subprocess.check_output([sys.executable, "-m", "explorer", *command]))
    assert tab.evaluation.accuracy == told["validation"]["accuracy"] > 0.7
    assert (tmp_path / "window.json").read_text() == (tmp_path / "train.json").read_text()
    app.state.change(add_k=0)
    app.settle()
    assert tab.evaluation.accuracy == finish(learn(app.state.experiment)).qualities["validation"][0]
    app.click("Save the model")
    assert "above 0" in app.notice
    app.state.change(add_k=1, test_share=0.2)
    app.settle()
    app.click("Unseal")
    assert tab.evaluation.part.name == "TEST"
    app.click("Use this run")
    assert tab.evaluation.part.name == "VALIDATION"
    assert tab.evaluation.fitting is None


def test_held_out_accuracies_have_scipys_interval_and_no_best_within_noise(app):
    app.press("End")
    texts, accuracy = (
        len(app.snapshot.problem.validation),
        app.snapshot.measures.validation.accuracy,
    )
    low, high = binomtest(round(accuracy * texts), texts).proportion_ci(method="wilson")
    expected = f"{100 * low:.0f}–{high:.0%}"
    assert app.tab("Train").transport.interval.text == f"95% interval {expected}, {texts} texts"
    view = app.look("Other learners")
    assert cells(view.table)["SGD, at this step"][1] == expected
    assert view.verdict.text().startswith("No clear best")
    assert expected in app.tab("Evaluate").scores.accuracy.interval.text
    right = {
        name: np.arange(20) < n for name, n in (("sgd", 14), ("logistic", 20), ("centroid", 15))
    }
    assert within_noise(right) == ("logistic", ["centroid"])
