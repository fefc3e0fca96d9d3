"""The Compare tab, by clicks and keys."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy.stats import binomtest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score

from explorer.corpus import edits
from explorer.experiment.cross_validation import cross_validate
from explorer.explain.comparison.pins import Candidate, train_row
from explorer.explain.comparison.sweep import STRENGTHS, run_at
from explorer.gui.files.recovery import project_file
from explorer.gui.tabs.compare import sweep_source
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.project.storing import load, save
from explorer.wording import percent
from explorer.work import Progress, finish
from tests.gui.driver import middle_of, results
from tests.making import random_corpus


def rows(page):
    return {row.key: row for row in page.source.rows}


def accuracies(folds):
    return [fold.accuracy for fold in folds]


def test_rows_are_named_judged_and_set_face_to_face(app):
    page = app.add_rows("The current settings", "With an L1", "Naive Bayes")
    assert [row.title for row in page.source.rows] == [
        "A: Logistic regression, by SGD, L2 penalty",
        "B: Logistic regression, by SGD, L1 penalty",
        "C: Naive Bayes",
        "Now: Logistic regression, by SGD, L2 penalty, not trained yet",
        "Baseline: always the most frequent label",
    ]
    app.press("End")
    found, problem = rows(page), app.snapshot.problem
    assert found["A"].validation.accuracy == app.snapshot.measures.validation.accuracy
    assert np.array_equal(found["A"].outcome.trained.model.weights, app.snapshot.weights)
    assert results(page)["A"]["Length ‖W‖"] == f"{np.linalg.norm(app.snapshot.weights):.2f}"
    dummy = DummyClassifier().fit(problem.training.matrix, problem.training.class_numbers)
    guesses, truth = dummy.predict(problem.validation.matrix), problem.validation.class_numbers
    assert np.array_equal(found["Baseline"].validation.right, guesses == truth)
    f1 = f1_score(truth, guesses, average="macro")
    assert found["Baseline"].validation.macro_f1 == pytest.approx(f1)
    assert page.results.summary.text().startswith("There is no clear winner")
    assert page.difference.verdict.text().startswith("Neither model is clearly better")
    app.pick(page.difference.other, "Baseline")
    a, base = found["A"].validation.right, guesses == truth
    p = binomtest(int((a & ~base).sum()), int((a != base).sum())).pvalue
    said = page.difference.verdict.text()
    assert said.startswith("Model A is better")
    assert float(said.split("p = ")[1][:-2].replace("−", "-")) == pytest.approx(p, rel=0.05)
    listed = {line.key for line in page.difference.texts.lines}
    assert listed == set(problem.validation.rows[a != base])


def test_rows_follow_the_split_and_the_texts_and_so_do_their_folds(app):
    app.open_corpus(random_corpus(3, texts=120), epochs=2)
    page = app.add_rows("The current settings", "Nearest centroid")
    app.click("Cross-validate")
    folds = finish(cross_validate(app.state.experiment, 5)).folds
    assert accuracies(page.source.rows[0].folded.folds) == accuracies(folds)
    assert [len(score.assessment) for score in page.source.rivals.values()] == [120, 120, 120]
    assert page.results.table.lines[0].cells[3] == "120"
    labels = np.array([label for (label,) in app.state.corpus.labels])
    for fold, baseline in zip(folds, rows(page)["Baseline"].folded.folds, strict=True):
        others = np.delete(labels, fold.rows)
        guesses = DummyClassifier().fit(others, others).predict(fold.rows)
        assert np.array_equal(baseline.right, guesses == labels[fold.rows])
    app.press("End")
    for change in (
        lambda: app.state.change(split_seed=3, validation_share=0.4),
        lambda: app.state.edit(lambda corpus: edits.delete_texts(corpus, range(30))),
    ):
        change()
        app.settle()
        for row in page.source.rows:
            assert np.array_equal(row.validation.rows, app.snapshot.problem.validation.rows)
        folds = finish(cross_validate(app.state.experiment, 5)).folds
        assert accuracies(page.source.rows[0].folded.folds) == accuracies(folds)
        accuracy = percent(app.snapshot.measures.validation.accuracy)
        assert results(page)["A"]["On the validation set"] == accuracy
    app.click("Use the validation set")
    assert not any(row.folded for row in page.source.rows)
    assert results(page)["A"]["Accuracy"] == accuracy


def test_a_row_is_renamed_saved_used_and_removed(app, tmp_path):
    page = app.add_rows("With the hinge", "Naive Bayes")
    app.enter(page.results.name, "<b>mine")
    finish(save(project_file(app.state), tmp_path / "a.sgdx"))
    pin = finish(load(tmp_path / "a.sgdx")).project.pins["B"]
    assert (pin.name, pin.settings.learner) == ("<b>mine", "naive-bayes")
    app.click("Use this model")
    assert app.state.settings.learner == "naive-bayes"
    assert np.array_equal(rows(page)["Now"].validation.right, rows(page)["B"].validation.right)
    app.click(page.results.table, middle_of(page.results.table, 0))
    app.click("Use this model")
    assert (app.state.settings.learner, app.state.settings.loss) == ("sgd", "hinge")
    assert np.array_equal(app.snapshot.weights, rows(page)["A"].outcome.trained.model.weights)
    app.click("Remove")
    assert [*app.state.pins] == ["B"]


def test_a_right_click_leaves_one_row_highlighted(app):
    page = app.add_rows("Naive Bayes", "Nearest centroid")
    table = page.results.table
    app.choose_row("B")
    # The last row is the baseline, which cannot be chosen.
    for clicked, expected in ((0, 0), (2, 2), (3, 2)):
        QTest.mouseClick(
            table.viewport(), Qt.MouseButton.RightButton, pos=middle_of(table, clicked)
        )
        app.settle()
        washed = {at for at, line in enumerate(table.lines) if line.wash}
        selected = {index.row() for index in table.selectedIndexes()}
        assert washed | selected == {expected}
        assert page.source.chosen == table.lines[expected].key


def test_the_trained_model_that_gives_way_stays_as_a_row(app):
    page = app.add_rows("Naive Bayes")
    app.press("End")
    right = rows(page)["Now"].validation.right
    app.click("Use this model")
    assert app.state.settings.learner == "naive-bayes"
    assert np.array_equal(rows(page)["B"].validation.right, right)


@pytest.mark.parametrize("setting", ["learning_rate", "batch_size", "training_share"])
def test_a_sweeps_dot_is_the_run_that_a_click_on_it_gives(app, setting):
    app.open_corpus(random_corpus(2, texts=120), epochs=2)
    card = app.sweep(setting)
    trials, plot = list(card.source.trials), card.accuracy
    assert len(trials) == len(card.source.values) > 5
    app.click(plot, plot.coords.point(plot.figure.places[3], sum(plot.coords.bounds[2:]) / 2))
    app.seek(app.snapshot.last_step)
    assert getattr(app.state.settings, setting) == trials[3].value
    measures = app.snapshot.measures
    for swept, run in (
        (trials[3].training, measures.training),
        (trials[3].validation, measures.validation),
    ):
        assert (swept.accuracy, swept.macro_f1) == (run.accuracy, run.macro_f1)
        assert swept.loss == pytest.approx(run.loss, abs=1e-12)
    assert all(one is other for one, other in zip(trials, card.source.trials, strict=True))


def test_a_sweep_is_cancelled_and_goes_on(app, monkeypatch):
    released = threading.Event()

    def held_after_two_runs(experiment, setting, value, *rest):
        while value > STRENGTHS[1] and not released.is_set():
            yield Progress("Held", 0.0)
        return (yield from run_at(experiment, setting, value, *rest))

    app.state.change(epochs=2)
    card = app.sweep("strength")
    monkeypatch.setattr(sweep_source, "run_at", held_after_two_runs)
    app.state.change(seed=1)
    app.wait(lambda: len(card.source.trials) == 2)
    app.click(card.cancel)
    assert len(card.source.trials) == 2
    released.set()
    app.click("Continue")
    assert [trial.value for trial in card.source.trials] == list(STRENGTHS)


def test_a_lessons_row_of_another_learner_has_that_learners_figures(app):
    page = app.add_rows("Naive Bayes")
    setup = {"pins": [{"settings": {"learner": "naive-bayes"}}]}
    lesson = Lesson.model_validate({"title": "Bayes", "pages": [{"setup": setup}]})
    (pin,) = finish(SetupLoader(lesson).load(lesson.pages[0].setup)).pins
    trained = finish(train_row(Candidate.of(pin, app.state.experiment))).trained
    assert trained.learner.name == "naive-bayes"
    assert np.array_equal(trained.model.weights, page.source.rows[0].outcome.trained.model.weights)
