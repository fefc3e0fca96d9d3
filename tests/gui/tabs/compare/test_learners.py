"""The comparison of the learners, by clicks."""

import json
import re
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.stats import binomtest
from sklearn.naive_bayes import MultinomialNB

from explorer.corpus.corpus import Part
from explorer.experiment.assessment import assess
from explorer.experiment.training import fit
from explorer.explain.comparison.pins import train_row
from explorer.gui.state import pinning
from explorer.gui.tabs.compare import standings
from explorer.gui.theme.theme import theme
from explorer.work import Progress, finish
from tests.gui.awkward import CASES
from tests.gui.driver import choosing, count_of, pixels, results
from tests.making import as_number, random_corpus

SVM = "Linear SVM, solved exactly"


def cells(lines):
    return {line.name: line.cells for line in lines.lines}


def row_of(page, words):
    return next(row for row in page.source.rows if row.words.startswith(words))


def figures(page, words):
    return results(page)[row_of(page, words).key]


def test_the_table_and_the_product_are_scikit_learns(app):
    page, problem = app.add_rows("Naive Bayes"), app.snapshot.problem
    outsider = MultinomialNB().fit(problem.training.matrix, problem.training.class_numbers)
    accuracy = outsider.score(problem.validation.matrix, problem.validation.class_numbers)
    assert figures(page, "Naive Bayes")["Accuracy"] == f"{accuracy:.1%}"
    card = app.details("Naive Bayes")
    assert app.state.settings.learner == "sgd"
    row = int(card.map.data.picture.points[1].argmax())
    app.click(card.map, card.map.place_of(row))
    assert card.details.row == app.state.selected_row == row
    text, totals = app.snapshot.map_layout.inputs[[row]], cells(card.details.tally.totals)
    assert totals["Normalised: P(c | d)"] == tuple(
        f"{p:.3f}" for p in outsider.predict_proba(text)[0]
    )
    joint = [as_number(cell) for cell in totals["Product: P(c, d)"]]
    assert np.log(joint) == pytest.approx(outsider.predict_joint_log_proba(text)[0], abs=0.005)
    assert "Logistic regression: P(c | d)" in totals


def test_k_refits_only_its_own_row_and_zero_rules_out_a_class(app):
    page = app.add_learners()
    card = app.details("Naive Bayes")
    before = {row.key: row.outcome for row in page.source.rows}
    slider = app.control("add_k").slider
    app.click(slider, QPoint(1, slider.height() // 2))
    key = row_of(page, "Naive Bayes").key
    assert (app.state.pins[key].settings.add_k, app.state.settings.add_k) == (0, 1)
    assert [row.key for row in page.source.rows if row.outcome is not before[row.key]] == [key]
    totals = cells(card.details.tally.totals)
    assert totals["Product: P(c, d)"].count("0") == 1
    assert sorted(totals["Normalised: P(c | d)"]) == ["0", "1.000"]
    assert "so that class gets probability 0" in card.details.finding.text()
    assert "no decision boundary" in card.map.message
    assert results(page)[key]["Length ‖W‖"] == "–"


def test_each_row_has_its_own_map(app):
    app.open_corpus(random_corpus(2, texts=120), epochs=2)
    page = app.add_learners()
    app.press("End")
    for row in page.source.rows[:-1]:
        card = app.details(row.key)
        assert card.headline.text == row.title
        assert card.map.model_map.trained is row.outcome.trained
        mistakes = (~row.outcome.training.right).sum() + (~row.validation.right).sum()
        assert card.map.data.wrong.sum() == mistakes, row.title
    app.click("Close")
    assert page.intervals.isVisible() and not card.isVisible()


def test_the_svm_shows_its_support_vectors_and_other_lines_that_separate(app):
    app.open_sample("tiny")
    app.add_rows(SVM)
    card = app.details(SVM)
    shown = card.map.model_map
    training = shown.drawn.problem.training
    assert f"support vectors are {len(shown.support)} of the {len(training)}" in (
        card.details.finding.text()
    )
    signs = 2 * training.targets[:, 0] - 1
    margins = signs * shown.trained.model.scores(training.matrix)[:, 0]
    places = shown.drawn.map_layout.rows.searchsorted(training.rows)
    supporting = np.isin(places, shown.support)
    assert margins[supporting].max() < 1.001 and (margins[~supporting] > 0.999).all()
    points = shown.drawn.picture.points[:, places]
    assert len(shown.other_lines) > 5
    for a, b, c in shown.other_lines:
        assert np.array_equal(np.sign(a * points[0] + b * points[1] + c), signs)
    assert "The thin lines are other boundaries" in card.details.finding.text()


def test_on_two_axes_the_boundaries_share_a_map(app):
    page = app.add_learners()
    card = app.details(SVM)
    app.click("Train all models on only two features")
    assert figures(page, "Naive Bayes")["Accuracy"] == "–"
    assert "negative" in page.results.status.text()
    with_lines = [row.key for row in page.source.rows if row.outcome and row.key != "Now"]
    assert len(with_lines) == 5
    for chosen in with_lines:
        app.details(chosen)
        # The run has no boundary before its first step.
        others = [row for row in page.source.rows if row.key in with_lines and row.key != chosen]
        assert [(shown.trained, pen.color().name()) for shown, pen in card.map.boundaries] == [
            (row.outcome.trained, theme().colour(row.colour)) for row in others
        ]
    image = pixels(app.details(SVM).map)
    for words in ("Perceptron", "Nearest centroid"):
        assert count_of(theme().colour(row_of(page, words).colour), image) > 100
    app.details("Nearest centroid")
    image = pixels(card.map)
    one, other = card.map.coords.pixels(*card.map.model_map.centroids).T
    across = (other - one)[::-1] * [1, -1] / np.linalg.norm(other - one)
    # A text's mark may cover the boundary at any one place.
    places = [((one + other) / 2 + far * across).round().astype(int) for far in (50, 60, 70)]
    inked = [count_of(theme().ink, image[y - 2 : y + 3, x - 2 : x + 3], 60) for x, y in places]
    assert max(inked) > 3
    assert "negative" in app.details("Naive Bayes").map.message
    app.click("Train all models on the words")
    assert figures(page, "Naive Bayes")["Accuracy"].endswith("%")


def test_the_run_is_followed_and_nothing_else_refitted(app):
    page = app.add_rows(SVM)
    before, card = row_of(page, SVM).outcome, app.details("Now")
    app.press("End")
    assert results(page)["Now"]["Accuracy"] == f"{app.snapshot.measures.validation.accuracy:.1%}"
    assert np.array_equal(card.map.data.weights, app.snapshot.weights)
    assert row_of(page, SVM).outcome is before


def test_the_map_follows_a_playing_run_on_unbalanced_texts(app):
    corpus = random_corpus(10, texts=6000)
    app.open_texts(corpus.texts, [str(labels == ("c0",)) for labels in corpus.labels], epochs=1)
    app.add_rows("Naive Bayes")
    card, steps = app.details("Now"), set()
    app.player.set_speed(500)
    app.press("Space", settle=False)

    def three_maps_or_the_end():
        steps.add(card.map.model_map.trained.solution.step)
        return len(steps) > 3 or not app.player.playing

    app.wait(three_maps_or_the_end)
    assert app.player.playing
    app.press("Space")


def test_a_cancelled_fit_waits_to_be_resumed(app, monkeypatch):
    released = threading.Event()

    def held(candidate, preparer):
        while not released.is_set():
            yield Progress("Held", 0.0)
        return (yield from train_row(candidate, preparer))

    page, worker = app.add_rows("Logistic regression, solved"), app.state.worker
    monkeypatch.setattr(standings, "train_row", held)
    pinning.revise(app.state, "A", settings=app.state.settings.changed(epochs=2), position=(2, 1))
    app.wait(lambda: worker.is_running("ComparisonSource"))
    app.click(page.results.cancel)
    assert results(page)["A"]["Accuracy"] == "–"
    released.set()
    app.click("Continue")
    assert results(page)["A"]["Accuracy"].endswith("%")


@pytest.mark.parametrize("case", ["one word", "77 classes", "several labels a text"])
@pytest.mark.parametrize("on_axes", [False, True])
def test_every_learners_details_take_awkward_texts(app, case, on_axes):
    app.open_texts(*CASES[case], epochs=2, add_k=0, train_on_axes=on_axes)
    page = app.add_learners()
    for row in page.source.rows[:-1]:
        card = app.details(row.key)
        pixels(page)
        assert card.headline.text == row.title
        shown = (page.results.table, card.details.tally.terms, card.details.tally.totals)
        assert not any("nan" in str(cells(each)) for each in shown)
        assert not page.source.jobs.waiting
        assert row.outcome or f"{row.key}: " in page.results.status.text()


def test_the_window_and_train_judge_and_save_the_model_that_is_named(app, tmp_path):
    app.add_rows("Naive Bayes")
    assert app.tab("Evaluate").evaluation.trained.learner.name == "sgd"
    train = app.tab("Train")
    assert not train.transport.in_use.isVisible()
    app.tab("Compare")
    app.click("Use this model")
    app.tab("Train")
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
    assert tab.evaluation.assessment.accuracy == told["validation"]["accuracy"] > 0.7
    assert (tmp_path / "window.json").read_text() == (tmp_path / "train.json").read_text()
    app.state.change(add_k=0)
    app.settle()
    expected = assess(finish(fit(app.state.experiment)), Part.VALIDATION)
    assert tab.evaluation.assessment.accuracy == expected.accuracy
    app.click("Save the model")
    assert "above 0" in app.notice
    app.state.change(add_k=1, test_share=0.2)
    app.settle()
    app.click("Unseal")
    assert tab.evaluation.part.name == "TEST"
    app.click("Use this run")
    assert tab.evaluation.part.name == "VALIDATION"
    assert tab.evaluation.trained.learner.name == "sgd"


def test_held_out_accuracies_have_scipys_interval_and_no_best_within_noise(app):
    app.press("End")
    texts, accuracy = (
        len(app.snapshot.problem.validation),
        app.snapshot.measures.validation.accuracy,
    )
    low, high = binomtest(round(accuracy * texts), texts).proportion_ci(method="wilson")
    expected = f"{100 * low:.0f}–{high:.0%}"
    page = app.add_learners()
    shown = results(page)
    assert (shown["Now"]["95% interval from"], shown["Now"]["95% interval to"]) == (
        f"{low:.1%}",
        f"{high:.1%}",
    )
    assert shown["Now"]["Texts"] == str(texts)
    best = max(page.source.rows, key=lambda row: row.validation.accuracy)
    level = []
    for row in (row for row in page.source.rows if row is not best):
        one, other = best.validation.right, row.validation.right
        differing = int((one != other).sum())
        if not differing or binomtest(int((one & ~other).sum()), differing).pvalue > 0.05:
            level.append(row.key)
    assert page.results.summary.text().startswith("There is no clear winner")
    rivals = page.results.summary.text().partition("any difference from ")[2]
    assert re.findall(r"model ([A-J]|Now)\b", rivals.replace("current model", "model Now")) == level
    beside = f"95% interval {expected}, baseline {shown['Baseline']['Accuracy']}"
    assert app.tab("Train").transport.interval.text == beside
    assert expected in app.tab("Evaluate").scores.headline.details.text()
