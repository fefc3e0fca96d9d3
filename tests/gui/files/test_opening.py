"""Inputs are spared, starting settings suit the texts, and a run that goes wrong says so."""

import os
from functools import partial

import pytest
from PySide6.QtWidgets import QFileDialog

from explorer.corpus import edits
from explorer.corpus.corpus import Part
from explorer.experiment.assessment import assess
from explorer.experiment.training import fit
from explorer.export import texts
from explorer.gui.files.class_matching import MatchDialog
from explorer.gui.tabs.train import curves_card
from explorer.gui.tabs.train.curves_card import AdviceBar
from explorer.lessons import library
from explorer.project.loading import LoadRequest
from explorer.work import finish
from tests.gui.driver import choosing
from tests.making import long_texts, random_corpus, train_and_test_files, write_table

TEXTS, LABELS = long_texts()


@pytest.fixture
def replace_with(app, monkeypatch):
    """Export to a file that exists, as if the user had agreed to replace it."""
    execute = QFileDialog.exec

    def unasked(dialog):
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        return execute(dialog)

    def export(target, *names):
        before = target.read_bytes()
        with app.answering(choosing(target)):
            app.menu("File", *names)
        return target.read_bytes() != before

    monkeypatch.setattr(QFileDialog, "exec", unasked)
    return export


def test_export_neither_proposes_nor_replaces_the_source(app, replace_with, tmp_path):
    source, proposed = tmp_path / "book.xlsx", []
    finish(texts.export(random_corpus(), source))
    app.open_files(source)
    with app.answering(lambda dialog: (proposed.extend(dialog.selectedFiles()), dialog.reject())):
        app.menu("File", "Export texts")
    assert "book labelled" in proposed[0]
    os.link(source, link := tmp_path / "link.csv")
    for target in (source, link):
        assert not replace_with(target, "Export texts")
        assert "another name" in app.notice
    assert not replace_with(source, "Save as")
    (other := tmp_path / "other.csv").write_text("old")
    assert replace_with(other, "Export texts")


def test_no_export_replaces_a_test_file_a_project_or_a_lesson(app, replace_with, tmp_path):
    train, test = (write_table(tmp_path / name, TEXTS, LABELS) for name in ("a.csv", "b.csv"))
    app.window.opening.open(LoadRequest([train], [test]))
    app.settle()
    with app.answering(choosing(project := tmp_path / "p.sgdx")):
        app.menu("File", "Save as")
    os.link(project, as_project := tmp_path / "project.csv")
    (lesson := tmp_path / "lesson.csv").write_bytes(library.bundled()[0].read_bytes())
    for target in (test, as_project, lesson):
        assert not replace_with(target, "Export", "Weights as CSV")
        assert "another name" in app.notice


def test_long_texts_opened_unlabelled_train_once_labelled(app, tmp_path):
    app.open_files(write_table(tmp_path / "long.csv", TEXTS, [""] * len(TEXTS)))
    assert "presence" in app.notice
    assert not app.state.unsaved
    for first, name in enumerate(LABELS[:2]):
        app.state.edit(partial(edits.add_class, name=name))
        app.state.edit(partial(edits.set_labels, rows=range(first, len(TEXTS), 2), labels=(name,)))
    app.settle()
    app.menu("Run", "Go to the end")
    assert app.snapshot.measures.validation.accuracy == 1


def test_a_setting_that_was_given_is_kept(app, tmp_path):
    path = write_table(tmp_path / "long.csv", TEXTS, LABELS)
    app.window.opening.open(LoadRequest([path], settings={"learning_rate": 0.1}))
    app.settle()
    assert (app.state.settings.values, app.state.settings.learning_rate) == ("presence", 0.1)


def test_the_first_texts_of_a_new_project_choose_its_settings(app):
    app.menu("File", "New")
    app.state.change(learning_rate=0.03)
    app.state.edit(partial(edits.add_texts, texts=TEXTS))
    app.settle()
    assert (app.state.settings.values, app.state.settings.learning_rate) == ("presence", 0.03)


def test_an_unstable_run_says_so_and_one_click_mends_it(app):
    bar = app.window.findChild(AdviceBar)
    app.enter("learning_rate", 20)
    app.seek(5)
    assert not bar.box.isVisible()
    app.menu("Run", "Go to the end")
    assert bar.box.isVisible()
    assert "unstable" in bar.text.text()
    before = app.snapshot.measures.validation
    app.menu("View", "Quiz mode")
    assert not bar.box.isVisible()
    app.menu("View", "Quiz mode")
    app.click("Use η = 0.1")
    assert app.snapshot.measures.validation.accuracy > before.accuracy + 0.1
    assert not bar.box.isVisible()


def test_a_lesson_is_left_to_give_its_own_answer(app):
    app.window.teaching.course.start(library.load(library.bundled()[0]))
    app.settle()
    app.open_sample("reviews")
    app.window.show_tab("train")
    app.state.change(learning_rate=20)
    app.settle()
    app.menu("Run", "Go to the end")
    bar = app.window.findChild(AdviceBar)
    assert bar.isVisible()
    assert app.snapshot.measures.training.loss > 1
    assert not bar.box.isVisible()


def test_a_healthy_run_is_looked_at_once_an_epoch_and_never_tried(app, monkeypatch):
    looks, look, jobs = [], curves_card.symptom_of, app.watch_jobs(monkeypatch)
    monkeypatch.setattr(curves_card, "symptom_of", lambda *a: looks.append(1) or look(*a))
    epoch = app.snapshot.plan.step_at(1)
    for step in (1, 2, 3, epoch, epoch + 1, epoch + 2, 2 * epoch):
        app.seek(step)
    assert len(looks) == 2
    assert "AdviceSource" not in jobs


def open_with_test(app, folder, test_labels):
    train, test = train_and_test_files(folder, test_labels)
    app.window.opening.open(LoadRequest([train], [test], settings={"validation_share": 0}))
    app.settle()


def test_test_classes_of_other_names_are_matched_and_that_can_be_undone(app, tmp_path):
    open_with_test(app, tmp_path, ["neg", "pos", "pos"])
    assert "“neg”, “pos”" in app.notice
    app.click("Match them")
    dialog = app.window.findChild(MatchDialog)
    assert dialog.choices["pos"].currentText() == "positive"
    app.click(app.button("Match", dialog))
    assert app.state.corpus.labels[-3:] == (("negative",), ("positive",), ("positive",))
    assert [own.slot for own in app.state.corpus.classes] == [0, 1]
    app.menu("Edit", "Undo")
    assert app.state.corpus.labels[-3:] == (("neg",), ("pos",), ("pos",))


def test_evaluate_counts_unknown_classes_as_train_does(app, tmp_path):
    open_with_test(app, tmp_path, ["negative", "positive", "mixed", "mixed"])
    app.menu("Run", "Go to the end")
    tab = app.tab("Evaluate")
    app.click("Unseal")
    assert tab.cautions.isVisible()
    assert "count as mistakes. 1 of the 4 test texts repeats" in tab.cautions.text.text()
    found = tab.evaluation
    trained = finish(fit(app.state.experiment))
    assert found.assessment.accuracy == assess(trained, Part.TEST).accuracy == 0.5
    assert found.names == ("negative", "positive", "mixed")
    assert found.confusion.tolist() == [[1, 0, 0], [0, 1, 0], [0, 2, 0]]
    assert len(found.listing(None)) == 2
    app.click("Match classes")
    dialog = app.window.findChild(MatchDialog)
    app.pick(dialog.choices["mixed"], "positive")
    app.click(app.button("Match", dialog))
    assert "mistakes" not in tab.cautions.text.text()
