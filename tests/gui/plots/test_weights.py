"""The histogram of the weights, and the table of words by classes."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.errors import Refusal
from explorer.gui.plots.weights.table_model import WeightModel, read_weights
from explorer.gui.theme.theme import theme
from tests.gui.driver import count_of, pixels
from tests.making import as_number, weight


def card_of(app, view):
    card = app.tab("Train").weights
    app.click(app.button(view, card))
    return card


def names(table):
    return [table.cells.name(row) for row in range(table.cells.rowCount())]


def click_cell(app, table, row, column=0):
    app.click(table, table.visualRect(table.cells.index(row, column)).center())


def paste(app, text):
    QApplication.clipboard().setText(text)
    app.press("Ctrl+V")


def sort_by(app, table, column):
    header = table.horizontalHeader()
    app.click(header, QPoint(header.sectionViewportPosition(column) + 20, 8))


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("2.5, −5, –1.2", [[2.5, -5, -1.2]]),
        ("[2.5,-5,1e-2]", [[2.5, -5, 0.01]]),
        ("1,2,3", [[1, 2, 3]]),
        ("2,5; -0,125 3", [[2.5, -0.125, 3]]),
        ("1\r\n2,5\r\n", [[1], [2.5]]),
        ("1\t2\n3\t+4\n", [[1, 2], [3, 4]]),
    ],
)
def test_lists_and_blocks_are_read(text, block):
    assert read_weights(text) == block


@pytest.mark.parametrize(
    "text", ["", "1,,2", "\n1", "1\t\t2", "1 2\n3", "nan", "1e10", "1 a", "1,234", "0 " * 1001]
)
def test_what_is_not_plainly_weights_is_refused(text):
    with pytest.raises(Refusal):
        read_weights(text)


def test_a_slides_seven_weights_are_typed_or_pasted_as_one_change(app):
    app.open_texts(["a b c", "d e f"], ["no", "yes"])
    table = card_of(app, "Table").table
    assert names(table) == [*"abcdef", "(bias)"]
    app.type_in(table, "2 lots")
    assert (table.currentIndex().row(), app.state.experiment.interventions) == (0, ())
    app.type_in(table, "2.5, -5, -1.2, 0.5, 2, 0.7, 0.1")
    assert app.snapshot.weights[:, 0].tolist() == [2.5, -5, -1.2, 0.5, 2, 0.7]
    assert app.snapshot.bias.tolist() == [0.1]
    click_cell(app, table, 5)
    before = app.state.experiment
    for bad, cause in (("1\n2\n3", "2 rows from “f” down"), ("1\nlots", "“lots” is not a weight")):
        paste(app, bad)
        assert cause in app.notice
        assert app.state.experiment is before
    paste(app, "−3\r\n4\r\n")
    assert (app.snapshot.weights[5, 0], app.snapshot.bias[0]) == (-3, 4)
    assert app.state.corpus is before.corpus
    assert len(app.state.experiment.interventions) == 1


def test_bank_is_found_copied_and_set_under_each_class(app):
    app.open_sample("topics")
    app.press("End")
    card = card_of(app, "Table")
    table, bank = card.table, weight(app.snapshot, "bank").tolist()
    app.click(card.search)
    QTest.keyClicks(card.search, "Bank, bias")
    assert (names(table)[0], names(table)[-1]) == ("bank", "(bias)")
    shown = [as_number(table.cells.index(0, at).data()) for at in range(3)]
    assert shown == pytest.approx(bank, abs=5e-4)
    click_cell(app, table, 0)
    app.press("Return", "Return")
    assert not app.state.experiment.interventions
    click_cell(app, table, 0)
    app.press("Shift+Right", "Shift+Right", "Ctrl+C")
    assert read_weights(QApplication.clipboard().text()) == [bank]
    app.press("Ctrl+Shift+C")
    heading, line = (own.split("\t") for own in QApplication.clipboard().text().splitlines())
    assert (heading[1:], line[0]) == (list(app.snapshot.problem.columns), "bank")
    paste(app, "1\t2\t3\n4\t5\t6")
    assert weight(app.snapshot, "bank").tolist() == [1, 2, 3]
    assert table.cells.values(np.array([1]), np.arange(3)).tolist() == [[4, 5, 6]]
    app.type_in(table, "7, 8", column=1)
    assert weight(app.snapshot, "bank").tolist() == [1, 7, 8]


def test_sorting_follows_the_run_but_not_what_is_typed(app):
    app.seek(300)
    table, features = card_of(app, "Table").table, app.snapshot.problem.features
    sort_by(app, table, 0)
    assert names(table)[0] == features[app.snapshot.weights.argmax()]
    app.seek(3000)
    order = names(table)
    assert order[0] == features[app.snapshot.weights.argmax()]
    app.type_in(table, "-9")
    assert (names(table), table.currentIndex().row()) == (order, 1)
    sort_by(app, table, 0)
    assert (names(table)[0], names(table)[-1]) == (order[0], "(bias)")
    sort_by(app, table, 0)
    assert names(table)[:-1] == list(features)
    app.press("Space")
    assert app.snapshot.step > 3000


@pytest.mark.parametrize(("words", "classes"), [(100_000, 2), (1540, 77)])
def test_only_the_cells_in_sight_are_asked_for(app, monkeypatch, words, classes):
    texts = [" ".join(f"w{at}" for at in range(first, words, 154)) for first in range(154)]
    labels = [f"c{at % classes}" for at in range(154)]
    app.open_texts(texts, labels, validation_share=0)
    app.press("Right")
    asked = []
    for name in ("data", "flags"):
        real = getattr(WeightModel, name)
        monkeypatch.setattr(WeightModel, name, lambda *own, f=real: asked.append(1) or f(*own))
    table = card_of(app, "Table").table
    assert table.cells.rowCount() == words + 1
    sort_by(app, table, 0)
    click_cell(app, table, 0)
    app.press("Ctrl+A")
    pixels(table)
    app.seek(2)
    assert 0 < len(asked) < 10_000


def test_the_histogram_counts_zeros_apart_and_states_the_priors_width(app):
    app.press("End")
    figure = card_of(app, "Histogram").histogram
    assert count_of(theme().accent, pixels(figure.plot), 20) == 0
    app.menu("View", "Prior on the histogram of weights")
    assert f"= {(2 * 320 * 0.002) ** -0.5:.12g}," in figure.legend.toolTip()
    assert count_of(theme().accent, pixels(figure.plot), 40) > 200
    app.click("L1")
    assert f"scale 1/(mλ) = {1 / (320 * 0.002):.12g}," in figure.legend.toolTip()
    assert figure.plot.histogram.zeros == app.snapshot.zeros > 0
    assert figure.plot.histogram.counts.sum() == np.count_nonzero(app.snapshot.weights)
    app.click("None")
    assert count_of(theme().accent, pixels(figure.plot), 20) == 0


def test_the_histograms_axes_hold_in_play_and_take_all_in_at_a_pause(app):
    app.state.change(penalty="none", learning_rate=1)
    plot, seen = card_of(app, "Histogram").histogram.plot, []
    start = plot.coords.bounds
    app.player.frame_shown.connect(
        lambda: app.player.playing and seen.append((plot.coords.bounds, plot.histogram.above))
    )
    app.player.set_speed(1000)
    app.press("Space")
    assert {bounds for bounds, _ in seen} == {start}
    assert max(above for _, above in seen) > 0
    assert plot.histogram.above == plot.histogram.below == 0


def test_a_double_click_on_a_word_opens_its_history(app):
    table = card_of(app, "Table").table
    word, header = table.cells.name(1), table.verticalHeader()
    QTest.mouseDClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(10, 30))
    app.settle()
    assert app.tab("Train").looks.pages.currentWidget().word.text() == word
