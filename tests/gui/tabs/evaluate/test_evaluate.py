import csv
import io

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from sklearn import metrics

from explorer.cli import main
from explorer.corpus.corpus import Part
from explorer.gui.files.preview import PreviewDialog
from explorer.gui.theme.theme import theme
from tests.gui.driver import choosing, count_of, pixels
from tests.making import random_corpus


def evaluating(app, corpus=None, **settings):
    if corpus:
        app.open_texts(corpus.texts, corpus.labels, epochs=1, **settings)
    else:
        app.state.change(**settings)
    tab = app.tab("Evaluate")
    app.press("End")
    return tab


def validation(app):
    examples = app.snapshot.problem.validation
    return examples, examples.matrix @ app.snapshot.weights + app.snapshot.bias


def click_cell(app, tab, cell):
    app.click(tab.matrix.grid, tab.matrix.grid.box_of(cell).center())


def test_figures_follow_the_threshold(app):
    tab = evaluating(app)
    examples, scores = validation(app)
    truth, chances = examples.class_numbers, 1 / (1 + np.exp(-scores[:, 0]))
    majority = np.bincount(app.snapshot.problem.training.class_numbers).argmax()
    assert tab.scores.baseline.figure.text == f"{np.mean(truth == majority):.1%}"
    assert tab.threshold.roc.caption.text.endswith(f"{metrics.roc_auc_score(truth, chances):.3f}.")
    assert count_of(theme().accent, pixels(tab.threshold.roc.plot)) > 100
    for threshold in (0.5, 0.123):
        app.enter(tab.threshold.box, threshold)
        said = chances > threshold
        assert tab.scores.headline.figure.text == f"{np.mean(said == truth):.1%}"
        assert np.array_equal(tab.matrix.grid.counts, metrics.confusion_matrix(truth, said))
        rates = metrics.precision_recall_fscore_support(truth, said, average="binary")[:3]
        assert tab.scores.table.rows[-1][:4] == ("positive", *(f"{rate:.3f}" for rate in rates))
        dot = tab.threshold.precision.plot.chart.elements[-1]
        assert (dot.x, dot.y) == pytest.approx((rates[1], rates[0]))
    app.enter(tab.threshold.box, 7)
    assert "0 to 1" in app.notice
    assert tab.threshold.box.text() == "0.123"
    app.click(tab.threshold.slider, QPoint(tab.threshold.slider.width() - 1, 10))
    assert not tab.matrix.grid.counts[:, 1].any()


def test_cells_list_their_texts_and_share_the_selection(app):
    tab = evaluating(app)
    examples, scores = validation(app)
    said, listing = scores[:, 0] > 0, tab.listing
    wrong = np.flatnonzero(said != examples.class_numbers)
    worst_first = examples.rows[wrong[np.argsort(-np.abs(scores[wrong, 0]))]]
    assert np.array_equal(listing.model.rows, worst_first)
    click_cell(app, tab, (1, 0))
    assert set(listing.model.rows) == set(examples.rows[(examples.class_numbers == 1) & ~said])
    app.click(listing.table, QPoint(30, 20))
    assert app.state.selected_row == listing.model.rows[0]
    app.click("Show all mistakes")
    app.state.select_row(int(worst_first[2]))
    assert [index.row() for index in listing.table.selectedIndexes()] == [2]


def test_the_test_set_is_sealed_until_asked_for_and_after_any_change(app):
    tab = evaluating(app)
    app.click("No test set?")
    assert "Test share" in app.notice
    app.state.change(test_share=0.2)
    app.settle()
    for change in (lambda: app.press("Left"), lambda: app.state.change(split_seed=3)):
        assert tab.evaluation.part == Part.VALIDATION
        assert not tab.bar.parts.buttons[Part.TEST].isVisible()
        app.click("Unseal")
        assert np.array_equal(tab.evaluation.rows, app.snapshot.problem.test.rows)
        change()
        app.settle()
    assert tab.evaluation.part == Part.VALIDATION


def test_training_texts_are_marked_and_no_model_is_explained(app):
    tab = evaluating(app, validation_share=0)
    assert tab.scores.title.text() == "Scores on the training set"
    assert "no validation set" in tab.bar.about.text
    app.open_texts(["one", "two"], ["a", "a"])
    assert tab.message.isVisible()
    assert "second class" in tab.message.text()
    assert not app.button("Save the model").isEnabled()


def test_many_classes(app):
    tab = evaluating(app, random_corpus(77, texts=900))
    examples, scores = validation(app)
    assert len(tab.matrix.grid.names) == 12
    assert not tab.threshold.isVisible()
    app.pick(tab.matrix.classes, "c40")
    assert "c40" in tab.matrix.grid.names
    app.pick(tab.matrix.classes, "All 77 classes")
    expected = metrics.confusion_matrix(
        examples.class_numbers, scores.argmax(axis=1), labels=range(77)
    )
    assert np.array_equal(tab.matrix.grid.counts, expected)
    cell = np.unravel_index(expected.argmax(), expected.shape)
    click_cell(app, tab, cell)
    assert len(tab.listing.model.rows) == expected.max()


def test_several_labels_a_text(app):
    tab = evaluating(app, random_corpus(4, texts=200, multi_label=True))
    examples, scores = validation(app)
    pair = examples.targets, scores > 1e-9
    assert tab.scores.headline.figure.text == f"{metrics.accuracy_score(*pair):.1%}"
    assert tab.scores.micro.figure.text == f"{metrics.f1_score(*pair, average='micro'):.3f}"
    app.pick(tab.matrix.label, "c2")
    assert np.array_equal(tab.matrix.grid.counts, metrics.multilabel_confusion_matrix(*pair)[2])


def test_it_follows_the_run_only_while_in_sight(app):
    tab = evaluating(app)
    shown = tab.evaluation
    app.tab("Train")
    app.press("Home")
    assert tab.evaluation is shown
    app.tab("Evaluate")
    assert tab.evaluation.trained.solution.step == 0
    app.player.set_speed("max")
    app.press("Space")
    assert tab.evaluation.trained.solution.step == app.snapshot.last_step


def test_the_window_and_the_command_predict_alike(app, tmp_path, capsys):
    evaluating(app, train_on_axes=True, plane="centroids")
    new, model, out = (tmp_path / name for name in ("new.csv", "model.json", "out.csv"))
    new.write_text(content := "text\nA superb film\n=dull and boring\n")
    with app.answering(choosing(model)):
        app.click("Save the model")
    with app.answering(choosing(new), choosing(out)):
        app.click("Predict a file")
    app.settle()
    assert "Wrote 2 predictions" in app.notice
    assert main(["predict", str(model), str(new)]) == 0
    rows = list(csv.reader(io.StringIO(out.read_text("utf-8-sig"))))
    assert rows == list(csv.reader(io.StringIO(capsys.readouterr().out)))
    assert [row[0] for row in rows] == ["text", "A superb film", "'=dull and boring"]
    assert new.read_text() == content


def test_a_doubtful_file_is_settled_in_the_preview_and_never_overwritten(app, tmp_path):
    evaluating(app)
    line = "A superb film that I have seen {0} times,What a dull film to sit through {0} times\n"
    content = "review,comment\n" + "".join(map(line.format, range(30)))
    (new := tmp_path / "new.csv").write_text(content)
    for target, outcome in ((new, "holds the texts"), (tmp_path / "out.csv", "Wrote 30")):
        with app.answering(choosing(new)):
            app.click("Predict a file")
        dialog = next(each for each in app.window.findChildren(PreviewDialog) if each.isVisible())
        app.pick(dialog.controls["text_column"], "comment")
        with app.answering(lambda preview: app.click(preview.open_button), replacing(target)):
            app.wait(lambda outcome=outcome: outcome in app.notice)
    assert new.read_text() == content
    assert "What a dull film" in target.read_text()


def replacing(path):
    def answer(dialog):
        dialog.setOption(dialog.Option.DontConfirmOverwrite)
        choosing(path)(dialog)

    return answer
