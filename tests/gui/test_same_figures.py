"""The window, the commands and the API give the same figures for the same model."""

import csv
import io
import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils.class_weight import compute_class_weight

from explorer import api
from explorer.cli import main
from explorer.corpus.corpus import Part
from explorer.gui.tabs.train.controls import ModelName
from explorer.learners.catalogue import LEARNERS
from tests.gui.driver import choosing, results
from tests.gui.step_look import choose, on_screen, opened
from tests.making import corpus_of, random_corpus, write_table

TASKS = {
    "two classes": ({"classes": 2}, {"threshold": 0.3}),
    "many classes": ({"classes": 4}, {}),
    "multi-label": ({"classes": 3, "multi_label": True}, {"threshold": 0.4}),
}
SHORT_RUN = {"epochs": 3, "learning_rate": 0.02}
FIGURES = ("accuracy", "macro_f1", "micro_f1")


def noisy_corpus(**kind):
    """Texts of several lengths. Some lack the words of their class, so every model errs."""
    corpus = random_corpus(texts=120, **kind)
    texts = [" ".join(text.split()[: 4 + row % 7]) for row, text in enumerate(corpus.texts)]
    return corpus_of(texts, corpus.labels)


def printed(capsys, *command):
    capsys.readouterr()
    assert main([str(word) for word in command]) == 0
    return capsys.readouterr().out


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def figures_of(assessment):
    return {name: getattr(assessment, name) for name in FIGURES}


def scikit_learns(labels, predictions):
    """Both arguments have a collection of class names for each text."""
    encoder = MultiLabelBinarizer().fit([*labels, *predictions])
    pair = encoder.transform(labels), encoder.transform(predictions)
    return {
        "accuracy": metrics.accuracy_score(*pair),
        "macro_f1": metrics.f1_score(*pair, average="macro", zero_division=0),
        "micro_f1": metrics.f1_score(*pair, average="micro", zero_division=0),
    }


def predictions_in(text):
    return [row["predicted"].split(", ") if row["predicted"] else [] for row in rows_of(text)]


def validation_texts(app, folder):
    """A file of the validation texts, and their labels."""
    corpus, rows = app.state.corpus, app.state.dataset.rows_of(Part.VALIDATION)
    texts, labels = [corpus.texts[row] for row in rows], [corpus.labels[row] for row in rows]
    return write_table(folder / "validation.csv", texts, map(",".join, labels)), texts, labels


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("task", TASKS)
def test_every_learner_has_the_same_figures_everywhere(app, tmp_path, capsys, task, learner):
    kind, settings = TASKS[task]
    corpus, project, model = noisy_corpus(**kind), tmp_path / "work.sgdx", tmp_path / "model.json"
    app.open_corpus(corpus, learner=learner, length=True, **SHORT_RUN, **settings)
    app.press("End")
    path, texts, labels = validation_texts(app, tmp_path)
    tab = app.tab("Evaluate")
    assert tab.evaluation, tab.message.text()
    with app.answering(choosing(model)):
        app.click("Save the model")
    with app.answering(choosing(project)):
        app.press("Ctrl+S")
    app.settle()

    expected = scikit_learns(labels, predictions_in(printed(capsys, "predict", model, path)))
    assert expected["accuracy"] < 1
    same = pytest.approx(expected, abs=1e-12)
    accuracy, macro_f1 = f"{expected['accuracy']:.1%}", f"{expected['macro_f1']:.3f}"

    assert figures_of(tab.evaluation.assessment) == same
    by_accuracy = tab.evaluation.metric == "accuracy"
    assert tab.scores.headline.figure.text == (accuracy if by_accuracy else macro_f1)
    assert tab.scores.table.rows[1][3] == macro_f1

    page = app.add_rows("The current settings")
    for row in page.source.rows[:2]:
        assert figures_of(row.validation) == same
        cells = results(page)[row.key]
        assert (cells["Accuracy"], cells["Macro F1"]) == (accuracy, macro_f1)

    summary = json.loads(printed(capsys, "train", project, "--json"))
    assert {name: summary["validation"][name] for name in FIGURES} == same
    assert summary["model"] == tab.bar.name.text() == page.source.rows[0].words
    baseline, cells = summary["validation"]["baseline"], results(page)["Baseline"]
    assert cells["Accuracy"] == f"{baseline['accuracy']:.1%}"
    assert cells["Macro F1"] == f"{baseline['macro_f1']:.3f}"
    assert tab.scores.baseline.figure.text == cells["Accuracy" if by_accuracy else "Macro F1"]
    if learner == "baseline":
        assert baseline == pytest.approx({name: expected[name] for name in baseline})

    given = [list(names) if corpus.multi_label else names[0] for names in corpus.labels]
    classifier = api.train(corpus.texts, given, **app.state.settings.model_dump())
    assert classifier.summary == summary
    predicted = [one if corpus.multi_label else [one] for one in classifier.predict(texts)]
    assert scikit_learns(labels, predicted) == same

    (marked,) = rows_of(printed(capsys, "mark", project))
    assert float(marked["validation_accuracy"]) == pytest.approx(expected["accuracy"])
    test = tmp_path / "test.jsonl"
    lines = (
        json.dumps({"text": text, "label": list(names) if corpus.multi_label else names[0]})
        for text, names in zip(texts, labels, strict=True)
    )
    test.write_text("\n".join(lines))
    (marked,) = rows_of(printed(capsys, "mark", project, "--test", test))
    for name in ("accuracy", "macro_f1"):
        assert float(marked[f"test_{name}"]) == pytest.approx(expected[name]), marked["problem"]


def test_evaluate_and_compare_have_the_same_baseline(app):
    app.open_sample("aspects")
    app.state.change(split_seed=2, metric="accuracy")
    assert app.tab("Evaluate").scores.baseline.figure.text == "23.1%"
    page = app.add_rows("Naive Bayes")
    assert results(page)["Baseline"]["Accuracy"] == "23.1%"
    app.click("Macro F1")
    assert results(page)["Baseline"]["Macro F1"] == app.tab("Evaluate").scores.baseline.figure.text


def trained_on_urgent(app, **settings):
    app.open_sample("urgent")
    app.state.change(**settings)
    app.settle()
    app.press("End")


def validation_scores(app):
    """Whether each validation text is in the second class, and the run's score for it."""
    snapshot = app.snapshot
    texts = snapshot.problem.validation
    return texts.truth[:, 1], (texts.matrix @ snapshot.weights + snapshot.bias)[:, 0]


def macro_f1_and_baseline(app):
    truth, scores = validation_scores(app)
    return [
        f"{metrics.f1_score(truth, said, average='macro'):.3f}"
        for said in (scores > 0, np.zeros_like(truth))
    ]


def test_on_unbalanced_texts_train_evaluate_and_compare_lead_with_macro_f1(app):
    trained_on_urgent(app)
    macro_f1, baseline = macro_f1_and_baseline(app)
    scores = app.tab("Evaluate").scores
    assert (scores.headline.name.text(), scores.headline.figure.text) == ("Macro F1", macro_f1)
    assert scores.baseline.figure.text == baseline
    low, high = scores.evaluation.interval
    assert low < float(macro_f1) < high
    digits = 2 if high - low > 0.05 else 3
    interval = f"95% interval {low:.{digits}f}–{high:.{digits}f}"
    assert interval.replace("interval", "interval:") in scores.headline.details.text()

    train = app.tab("Train")
    assert train.transport.accuracy.text == f"Validation macro F1 {macro_f1}"
    assert train.transport.interval.text == f"{interval}, baseline {baseline}"
    app.click(app.button("Macro F1", train.curves))
    assert f"validation {macro_f1}" in train.curves.plot.accessibleDescription()

    page = app.add_rows("With balanced class weights")
    shown = results(page)
    assert [*shown["Now"].items()][:3] == [
        ("Macro F1", macro_f1),
        ("95% interval from", f"{low:.3f}"),
        ("95% interval to", f"{high:.3f}"),
    ]
    assert shown["Baseline"]["Macro F1"] == baseline
    assert page.intervals.title.text() == "Macro F1"
    assert "macro F1" in page.results.summary.text()
    app.pick(page.difference.other, "Baseline")
    verdict = page.difference.verdict.text()
    p = float(verdict.partition("paired bootstrap test, p = ")[2].removesuffix(")."))
    assert verdict.startswith("Neither model" if p > 0.05 else "Model A is better")
    assert f"macro F1 of {shown['A']['Macro F1']}, and the baseline has {baseline}" in verdict
    app.pick(page.curves.which, "Validation macro F1")
    assert f"{page.curves.plot.chart.elements[-1].y[-1]:.3f}" == macro_f1
    app.click(app.button("Accuracy", app.tab("Compare")))
    assert next(iter(results(page)["Now"])) == "Accuracy"
    assert "McNemar" in page.difference.verdict.text()


@pytest.mark.parametrize("setting", ["strength", "learning_rate"])
def test_on_unbalanced_texts_a_sweep_is_ranked_by_macro_f1(app, setting):
    trained_on_urgent(app, epochs=3)
    card = app.sweep(setting)
    swept = [
        metrics.f1_score(trial.validation.truth, trial.validation.predicted, average="macro")
        for trial in card.source.trials
    ]
    name, _, heights = card.accuracy.figure.lines[1]
    assert name == "validation macro F1" and heights == pytest.approx(swept)
    assert len(card.accuracy.figure.intervals) == len(swept)
    for (low, high), height in zip(card.accuracy.figure.intervals, swept, strict=True):
        assert low <= height <= high
    baseline = macro_f1_and_baseline(app)[1]
    assert max(swept) > float(baseline) + 0.05
    assert f"The best validation macro F1 is {max(swept):.3f}" in card.status.text()
    assert f"The baseline scores {baseline}" in card.status.text()


@pytest.mark.parametrize(("positive", "place"), [("urgent", 1), ("routine", 0)])
def test_precision_and_recall_are_for_the_rare_class(app, positive, place):
    trained_on_urgent(app, positive=positive)
    assert app.snapshot.problem.classes.index("urgent") == place
    card = app.tab("Evaluate").threshold
    assert card.which.currentText() == "Curves for “urgent”"
    truth, scores = validation_scores(app)
    if place == 0:
        truth, scores = ~truth, -scores
    rates = metrics.recall_score(truth, scores > 0), metrics.precision_score(truth, scores > 0)
    assert card.precision.plot.chart.elements[-1][:2] == pytest.approx(rates)
    area = metrics.average_precision_score(truth, scores)
    assert card.precision.caption.text.endswith(f"{area:.3f}.")
    app.pick(card.which, "Curves for “routine”")
    assert card.precision.plot.chart.elements[-1][:2][0] == pytest.approx(
        metrics.recall_score(~truth, scores < 0)
    )


@pytest.mark.parametrize("learner", ["sgd", "logistic"])
def test_the_threshold_reaches_compare_the_saved_model_and_predictions(
    app, tmp_path, capsys, learner
):
    trained_on_urgent(app, learner=learner)
    tab, model, out = app.tab("Evaluate"), tmp_path / "model.json", tmp_path / "out.csv"
    before = tab.scores.headline.figure.text
    app.enter(tab.threshold.box, 0.15)
    macro_f1 = tab.scores.headline.figure.text
    assert macro_f1 != before
    path, _, labels = validation_texts(app, tmp_path)
    with app.answering(choosing(model)):
        app.click("Save the model")
    with app.answering(choosing(path), choosing(out)):
        app.click("Predict a file")
    app.settle()
    for text in (out.read_text("utf-8-sig"), printed(capsys, "predict", model, path)):
        for row in rows_of(text):
            assert (row["predicted"] == "urgent") == (float(row["urgent"]) > 0.15)
        assert f"{scikit_learns(labels, predictions_in(text))['macro_f1']:.3f}" == macro_f1
    shown = results(app.add_rows("The current settings"))
    assert shown["Now"]["Macro F1"] == shown["A"]["Macro F1"] == macro_f1


def test_a_learner_without_steps_follows_the_choice_of_the_positive_class(app):
    trained_on_urgent(app, learner="logistic", threshold=0.15)
    tab = app.tab("Evaluate")
    app.state.change(positive="routine")
    app.settle()
    assert tab.evaluation.names == app.snapshot.problem.classes == ("urgent", "routine")


def test_class_weights_are_in_the_numbers_of_a_step(app):
    app.open_sample("urgent")
    app.click(app.button("Balance the classes", app.control("class_weight").parent()))
    assert app.state.settings.class_weight == "balanced"
    classes = app.snapshot.problem.training.class_numbers
    weights = compute_class_weight("balanced", classes=np.arange(2), y=classes)
    app.press("Right")
    weight = weights[classes[app.snapshot.record.step.texts[0]]]
    links = str(app.tab("Train").strip.chain.links)
    assert f"class weight {weight:.3g}" in links or f"class weight {weight:.4g}" in links
    app.state.change(batch_size=40)
    app.settle()
    opened(app, 3)
    texts = [*on_screen(choose(app, table="texts")).values()][1:]
    assert {text["label y"] for text in texts} == {0, 1}
    for text in texts:
        y, weight = text["label y"], weights[int(text["label y"])]
        assert text["weight c"] == pytest.approx(weight)
        loss = -np.log(text["probability p"] if y else 1 - text["probability p"])
        assert text["loss L"] == pytest.approx(weight * loss, rel=1e-4)


def test_the_train_tab_names_the_model(app):
    name = app.tab("Train").findChild(ModelName).name
    assert name.isVisible() and name.text() == "Logistic regression, by SGD"
    for setting, choice, title in (
        ("loss", "Hinge", "Linear SVM, by SGD"),
        ("loss", "Cross-entropy", "Logistic regression, by SGD"),
        ("output", "Softmax", "Multinomial logistic regression, by SGD"),
        ("optimiser", "Adam", "Multinomial logistic regression, by Adam"),
    ):
        app.click(app.button(choice, app.control(setting)))
        assert name.text() == title
    app.enter("hidden", 4)
    assert name.text() == app.tab("Evaluate").bar.name.text() == "Neural network, by Adam"


@pytest.mark.parametrize("sample", ["reviews", "urgent"])
def test_evaluate_keeps_updating_while_the_run_plays(app, sample):
    app.open_sample(sample)
    tab, steps = app.tab("Evaluate"), set()
    app.player.set_speed(200)
    app.press("Space", settle=False)

    def several_steps_or_the_end():
        steps.add(tab.evaluation.trained.solution.step)
        return len(steps) > 4 or not app.player.playing

    app.wait(several_steps_or_the_end)
    assert app.player.playing
    app.press("Space")
    assert tab.evaluation.trained.solution.step == app.snapshot.step


def test_compare_says_when_a_class_has_fewer_texts_than_folds(app):
    corpus = random_corpus(2)
    texts = [*corpus.texts, "odd one", "odd two", "odd three"]
    app.open_texts(texts, [*corpus.labels, *["rare"] * 3], epochs=2)
    page = app.add_rows("Naive Bayes")
    assert not page.results.status.isVisible()
    app.click("Cross-validate")
    assert page.results.status.isVisible()
    assert page.results.status.text().count("“rare” has fewer than 5 texts") == 1
