"""A word's history and the reasons for a prediction, by clicks and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driver import pixels
from tests.making import as_number, random_corpus, weight


def figures(lines):
    return [as_number(line.cells[-1]) for line in lines.lines if line.cells]


def assert_adds_up(tally, expected):
    terms, (*parts, total) = figures(tally.terms), figures(tally.totals)
    assert total == pytest.approx(expected, abs=5e-5)
    assert sum(parts) == pytest.approx(total, abs=2e-4)
    assert sum(terms) == pytest.approx(parts[0], abs=5e-5 * (len(terms) + 1))


def weight_of(app, word, column=0):
    return weight(app.snapshot, word)[column]


def test_a_bar_opens_a_history_that_leads_to_its_texts_and_steps(app):
    app.press("End")
    train = app.tab("Train")
    pixels(train.weights.bars)
    box, word, *_ = train.weights.bars.bars[1]
    app.click(train.weights.bars, box.center())
    look = train.looks.pages.currentWidget()
    assert look.word.text() == word
    assert_adds_up(look.tally, weight_of(app, word))
    app.click(look.tally.terms, QPoint(60, 8))
    assert word in app.state.corpus.texts[app.state.selected_row].lower()
    app.click(look.plot, look.plot.coords.point(4, 0))
    assert float(app.player.point) == pytest.approx(4, abs=0.05)
    assert_adds_up(look.tally, weight_of(app, word))


def test_a_weight_set_by_hand_joins_the_sum_and_training_goes_on(app):
    app.seek(200)
    look = app.look("A word's history")
    word = look.word.text()
    assert abs(weight_of(app, word)) == np.abs(app.snapshot.weights).max()
    for bad in ("2 lots", "-nan", "1e30"):
        app.type_in(look.weights, bad)
        assert "A weight is a number" in app.notice
        assert not app.state.experiment.interventions
    app.type_in(look.weights, "0")
    assert (look.word.text(), weight_of(app, word)) == (word, 0)
    app.press("End")
    assert weight_of(app, word) != 0
    assert look.tally.totals.lines[2].name == "+ Changes by hand"
    assert_adds_up(look.tally, weight_of(app, word))


def test_the_box_completes_words_and_takes_the_bias(app):
    app.press("End")
    look = app.look("A word's history")
    app.click(look.word)
    look.word.selectAll()
    QTest.keyClicks(look.word, "th")
    app.settle()
    popup = look.word.offers.popup()
    offered = [name for name in app.snapshot.problem.features if name.startswith("th")]
    assert popup.isVisible()
    app.click(popup, popup.visualRect(popup.model().index(1, 0)).center())
    assert app.state.selected_feature == offered[1]
    app.window.activateWindow()
    app.enter(look.word, "The")
    assert app.state.selected_feature == "the"
    app.enter(look.word, "zzzz")
    assert "not in the vocabulary" in app.notice
    assert look.word.text() == "the"
    app.enter(look.word, "bias")
    assert_adds_up(look.tally, app.snapshot.bias[0])


def test_typing_moves_the_sentence_and_its_table_adds_up(app):
    app.click("Hinge")
    app.press("End")
    look, plot = app.look("Why this prediction"), app.tab("Train").map.plot
    before = plot.typed_text_place
    app.click(look.box)
    look.box.selectAll()
    QTest.keyClicks(look.box, "not the the zzzz")
    app.settle()
    assert app.state.scene.choices.sentence_text == "not the the zzzz"
    assert (plot.typed_text_place != before).any()
    assert look.unknown.text.endswith(": zzzz")
    assert "not calibrated" in look.note.text()
    score = weight_of(app, "not") + 2 * weight_of(app, "the") + app.snapshot.bias[0]
    assert_adds_up(look.tally, score)
    assert look.classes.terms.lines[1].cells[1] == f"{1 / (1 + np.exp(-score)):.1%}"
    first = look.tally.terms.lines[0].name
    app.click(look.tally.terms, QPoint(30, 8))
    assert app.tab("Train").looks.pages.currentWidget().word.text() == first
    assert plot.typed_text_place is None


def test_a_selected_text_takes_the_place_of_what_was_typed(app):
    app.press("End")
    app.state.scene.set(sentence_text="typed before")
    place = int(app.snapshot.wrong.argmax())
    app.state.select_row(int(app.snapshot.map_layout.rows[place]))
    look = app.look("Why this prediction")
    text = app.state.corpus.texts[app.state.selected_row]
    assert look.box.text() == text
    assert_adds_up(look.tally, app.snapshot.scores[place, 0])
    app.click(look.box)
    app.press("End", "Backspace")
    assert look.explanation.sentence.text == text[:-1]


@pytest.mark.parametrize(
    ("classes", "multi_label", "settings"),
    [(77, False, {}), (3, True, {"penalty": "l1"}), (3, False, {"train_on_axes": True})],
)
def test_both_looks_follow_play_for_any_class(app, classes, multi_label, settings):
    corpus = random_corpus(classes, texts=160, multi_label=multi_label)
    app.open_corpus(corpus, epochs=2, **settings)
    app.state.scene.set(word_class="no class")
    look = app.look("A word's history")
    app.player.set_speed("max")
    app.press("Space")
    app.pick(look.scored, "for c1")
    assert look.history.snapshot.step == app.snapshot.last_step
    assert_adds_up(look.tally, weight_of(app, look.word.text(), 1))
    look = app.look("Why this prediction")
    app.pick(look.scored, "for c1")
    place = app.snapshot.map_layout.rows.tolist().index(corpus.texts.index(look.box.text()))
    assert_adds_up(look.tally, app.snapshot.scores[place, 1])


@pytest.mark.parametrize("title", ["A word's history", "Why this prediction"])
def test_a_look_asks_for_nothing_when_hidden_and_explains_a_missing_model(app, title, monkeypatch):
    look = app.look(title)
    QTest.keyClick(look, Qt.Key.Key_Escape)
    kinds = app.watch_jobs(monkeypatch)
    app.press("End")
    assert kinds == {"frame"}
    app.look(title)
    assert look.tally.totals.lines
    app.open_texts(["one", "two"], [None, None])
    app.tab("Train")
    said = look.plot.message if title.startswith("A word") else look.trouble.text()
    assert said.startswith("No text has a label")


def test_a_word_shows_its_weight_for_every_class(app):
    app.open_sample("topics")
    app.seek(500)
    look = app.look("A word's history")
    app.enter(look.word, "bank")
    cells = look.weights.model()
    shown = {
        cells.headerData(at, Qt.Orientation.Horizontal): cells.index(0, at).data()
        for at in range(cells.columnCount())
    }
    for column, name in enumerate(app.snapshot.problem.columns):
        assert as_number(shown[name]) == pytest.approx(weight_of(app, "bank", column), abs=0.005)


def test_a_long_sentence_gets_more_lines(app):
    look = app.look("Why this prediction")
    short = look.text.height()
    app.state.scene.set(sentence_text="a good film " * 25)
    app.wait(lambda: look.text.height() > short)
