from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from explorer.corpus.corpus import Corpus, LabelClass, Part
from explorer.experiment.experiment import Experiment
from explorer.gui.plots.map.callouts import describe_keys
from tests.gui.driver import submenu
from tests.gui.texts_table import click_line, shown


@pytest.fixture
def tab(app):
    tab = app.tab("Texts")
    app.click("One at a time")
    app.pick(tab.single.order, "In file order")
    app.click("Table")
    return tab


def open_corpus(app, corpus):
    app.state.open(Experiment(corpus, app.state.settings))
    app.settle()


def unlabel(app, keep, **changes):
    """Open the sample with only its first `keep` labels."""
    whole = app.state.corpus
    labels = whole.labels[:keep] + (None,) * (len(whole) - keep)
    open_corpus(app, replace(whole, labels=labels, **changes))
    return whole


def choose(app, menu, *names):
    """Click through a menu and its submenus."""
    top = menu
    for name in names:
        action = next(each for each in menu.actions() if each.text().startswith(name))
        if submenu(action):
            menu = submenu(action)
    top.close()
    action.trigger()
    app.window.activateWindow()
    app.settle()


def class_menu(app, tab, line):
    classes = tab.classes.classes
    box = classes.visualRect(classes.model().index(line))
    app.click(classes, QPoint(box.right() - 8, box.center().y()))
    return QApplication.activePopupWidget()


def test_thirty_texts_take_thirty_keys_and_are_undone_and_redone(app, tab):
    whole = unlabel(app, 0)
    assert tab.single.isVisible() and not tab.table.isVisible()
    for row in range(30):
        assert tab.single.text.toPlainText() == whole.texts[row]
        app.press(str(whole.class_named[whole.labels[row][0]].slot + 1), settle=False)
    app.settle()
    done = whole.labels[:30] + (None,) * (len(whole) - 30)
    assert app.state.corpus.labels == done == app.snapshot.dataset.corpus.labels
    assert app.snapshot.step == app.snapshot.plan.last_step > 0
    assert "predicts" in tab.single.guess.text and tab.single.progress.value() == 30
    app.press(*["Ctrl+Z"] * 30)
    assert not app.state.corpus.labelled_count
    assert tab.single.text.toPlainText() == whole.texts[0]
    app.press(*["Ctrl+Shift+Z"] * 30)
    assert app.state.corpus.labels == done and app.state.selected_row == 30


def test_skipped_texts_come_back_last_and_enter_never_takes_the_guess(app, tab):
    app.open_texts(list("vwxyz"), ["a", "b", None, None, None])
    app.press("Right", "Left", "Return")
    assert app.state.selected_row == 2 and not app.state.unsaved
    app.press("Right", "1", "1", "2", "1")
    assert app.state.corpus.labels[2:] == (("b",), ("a",), ("a",))
    assert "Every text is labelled" in tab.single.text.placeholderText()


def test_least_sure_first_keeps_the_text_still_and_passes_over_sealed_texts(app, tab):
    size = len(app.state.corpus)
    unlabel(app, 40, parts=(None,) * 40 + (Part.TEST,) * 200 + (None,) * (size - 240))
    app.pick(tab.single.order, "Least confident first")
    assert app.state.selected_row == 40 and "no prediction is shown" in tab.single.guess.text
    assert sorted(tab.single.source.queue.ranking.rows) == list(range(240, size))
    for key in "1212":
        snapshot, labels, at = app.snapshot, app.state.corpus.labels, app.state.selected_row
        z = np.abs(snapshot.dataset.vectors.matrix @ snapshot.weights + snapshot.bias)[:, 0]
        waiting = [row for row in range(240, size) if labels[row] is None and row != at]
        app.press(key, settle=False)
        assert app.state.selected_row == (least := min(waiting, key=z.__getitem__))
        app.settle()
        assert app.state.selected_row == least and app.snapshot is not snapshot


def test_past_nine_classes_a_name_is_typed(app, tab):
    names = [*(f"class {n}" for n in range(9)), "e-sport", "sport 2", "sport"]
    classes = tuple(LabelClass(name, slot) for slot, name in enumerate(names))
    open_corpus(app, replace(Corpus.of("wxyz", [None] * 4), classes=classes))
    app.press(*"SPORT", "Return", *"SPORT", "Space", "2", "Return", "Q", "Return", "Escape", "9")
    assert app.state.corpus.labels == (("sport",), ("sport 2",), ("class 8",), None)


def test_several_labels_and_no_label_applies(app, tab):
    app.open_texts(list("vwxyz"), ["a", "b", None, None, None])
    app.click(tab.classes.several)
    app.press("1", "2", "Return", "-")
    assert app.state.corpus.labels[2:] == (("a", "b"), (), None)
    assert app.snapshot.problem.multi_label and len(app.snapshot.problem.training) == 4
    app.click(tab.classes.several)
    assert "exactly one" in app.notice and tab.classes.several.isChecked()
    app.click("Table")
    app.pick(tab.listing.filter, "No label applies")
    assert shown(tab) == ["y"]


def test_a_search_result_is_labelled_edited_and_deleted(app, tab):
    app.open_texts(["red 1", "blue", "red 2", "red 3"], ["a", "b", "b", None])
    app.enter(tab.listing.search, "red")
    menu = tab.listing.bulk.menu()
    menu.popup(QPoint())
    choose(app, menu, "a")
    assert app.state.corpus.labels == (("a",), ("b",), ("a",), ("a",))
    assert "Changed 2 texts to “a”. 1 of them had a different label" in app.notice
    click_line(app, tab.table, 0)
    app.press("Delete")
    assert shown(tab) == ["red 2", "red 3"] and app.state.selected_row == 1

    def retype(dialog):
        QTest.keyClicks(dialog.findChild(QPlainTextEdit), "0")
        QTest.mouseClick(app.button("Change", dialog), Qt.MouseButton.LeftButton)

    with app.answering(retype):
        app.press("F2")
    assert shown(tab) == ["red 20", "red 3"]
    app.state.undo()
    app.state.undo()
    assert shown(tab) == ["red 1", "blue", "red 2", "red 3"]


def test_classes_are_renamed_recoloured_merged_and_removed(app, tab):
    app.open_texts(list("xyz"), ["a", "b", "c"])

    def rename(dialog):
        for name in ("B", "<i>&"):
            dialog.findChild(QLineEdit).setText(name)
            QTest.keyClick(dialog, Qt.Key.Key_Return)

    with app.answering(rename):
        choose(app, class_menu(app, tab, 2), "Rename")
    choose(app, class_menu(app, tab, 2), "Colour", "Colour 2")
    choose(app, class_menu(app, tab, 0), "Merge", "<i>&&")
    choose(app, class_menu(app, tab, 0), "Remove")
    assert app.state.corpus.classes == (LabelClass("<i>&", 2, "#0072b2"),)
    assert app.state.corpus.labels == (("<i>&",), None, ("<i>&",))


def test_a_grey_text_is_labelled_on_the_map_and_a_relabelling_is_announced(app):
    first, second = (each.name for each in unlabel(app, 300).classes)
    plot = app.tab("Train").map.plot
    app.click(plot, QPoint(3, 3))
    app.press("1")
    assert "Click a text" in app.notice and not app.state.unsaved
    app.window.banner.hide()
    app.press("End")
    app.click(plot, plot.place_of(350))
    assert app.state.selected_row == 350
    assert f"2\xa0for\xa0{second}" in describe_keys(app.state.corpus, 350, True)[0][0]
    app.press("2")
    assert app.snapshot.dataset.corpus.labels[350] == (second,)
    app.press("1")
    assert f"was “{second}” and is now “{first}”" in app.notice


def test_by_default_a_sorted_file_is_sampled_fairly_and_the_guess_can_be_hidden(app):
    tab, whole = app.tab("Texts"), app.state.corpus
    pairs = sorted(zip(whole.labels, whole.texts, strict=True))
    texts = tuple(text for _, text in pairs)
    open_corpus(app, replace(whole, texts=texts, labels=(None,) * len(whole)))
    keys = {(each.name,): str(each.slot + 1) for each in whole.classes}
    for _ in range(20):
        app.press(keys[pairs[app.state.selected_row][0]], settle=False)
    app.settle()
    assert app.state.corpus.labelled_count == 20
    assert min(app.state.corpus.class_sizes.values()) >= 5
    assert "predicts" in tab.single.guess.text
    app.click(tab.single.guessing)
    assert tab.single.guess.text == ""
