"""No test text can be read in the window until the test set is unsealed."""

import csv
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from explorer.cli import main
from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, Part
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.explain.clustering import cluster
from explorer.explain.language.study import study
from explorer.gui.state.sealed_texts import SEALED_TEXT
from explorer.gui.tabs.texts.model import LABEL, PART, TEXT
from explorer.work import finish
from tests.gui.driver import choosing, results
from tests.gui.texts_table import click_line, shown

TEXTS = [f"{('good', 'bad')[row % 2]} film word{row}x" for row in range(40)]


@pytest.fixture(params=["share", "file"])
def sealed(app, request):
    """The rows of the test texts."""
    labels = [("ab"[row % 2],) for row in range(40)]
    parts = [Part.TEST if row % 5 == 1 else None for row in range(40)]
    by_file = request.param == "file"
    columns = {"source": tuple(f"site{row}x" for row in range(40))}
    corpus = Corpus.of(TEXTS, labels, parts=parts if by_file else None, columns=columns)
    app.open_corpus(corpus, test_share=0 if by_file else 0.2)
    rows = app.state.dataset.rows_of(Part.TEST).tolist()
    assert len(rows) == 8
    return rows


def leaked(content, rows):
    return [row for row in rows if f"word{row}x" in str(content) or f"site{row}x" in str(content)]


def unseal(app):
    tab = app.tab("Evaluate")
    app.click("Unseal")
    return tab


def test_the_table_and_its_cards_hide_test_texts(app, sealed):
    tab, row = app.tab("Texts"), sealed[0]
    model, before = tab.table.texts, app.state.corpus
    assert [shown(tab, at)[row] for at in (TEXT, LABEL, PART)] == [SEALED_TEXT, "sealed", "test"]
    assert not leaked([model.as_cells(), shown(tab), shown(tab, PART + 1)], sealed)
    assert not leaked(model.index(row, PART + 1).data(Qt.ItemDataRole.ToolTipRole), sealed)
    click_line(app, tab.table, row)
    assert not tab.reader.text.toPlainText() and tab.reader.text.placeholderText() == SEALED_TEXT
    app.press("F2")
    assert app.notice == SEALED_TEXT
    app.click("One at a time")
    assert not tab.single.text.toPlainText() and not tab.single.pad.isVisible()
    app.press("0")
    app.click("Table")
    app.press("0")
    assert app.state.corpus is before
    app.press("Ctrl+A", "Ctrl+C")
    assert len(leaked(QApplication.clipboard().text(), range(40))) == 32
    unseal(app)
    app.tab("Texts")
    assert shown(tab) == TEXTS


def test_a_search_finds_test_texts_only_while_they_are_unsealed(app, sealed):
    tab = app.tab("Texts")
    app.enter(tab.listing.search, f"word{sealed[0]}x")
    assert shown(tab) == []
    unseal(app)
    app.tab("Texts")
    assert shown(tab) == [TEXTS[sealed[0]]]
    app.seek(1)
    assert shown(tab) == []
    app.enter(tab.listing.search, "film")
    app.pick(tab.listing.filter, "a")
    assert list(tab.table.texts.rows) == [row for row in range(0, 40, 2) if row not in sealed]
    tab.listing.bulk.menu().aboutToShow.emit()
    tab.listing.bulk.menu().actions()[1].trigger()
    assert all(app.state.corpus.labels[row] == ("ab"[row % 2],) for row in sealed)


def test_test_texts_stay_hidden_before_the_dataset_is_ready(app, sealed):
    tab, state = app.tab("Texts"), app.state
    experiment = state.experiment
    state.edit(partial(edits.delete_texts, rows=sealed[:1]))
    assert state.dataset.source is not state.corpus
    assert len(leaked(shown(tab), range(40))) == 32 and not leaked(shown(tab), sealed)
    app.settle()
    state.undo()
    assert not leaked(shown(tab), sealed[:1])
    state.open(experiment)
    assert state.dataset is None and not leaked(shown(tab), sealed)
    app.settle()
    assert len(leaked(shown(tab), range(40))) == 32


def test_a_test_text_without_a_label_can_be_labelled(app):
    corpus = Corpus.of(TEXTS[:3], [("a",), ("b",), None], parts=[None, None, Part.TEST])
    app.state.open(Experiment(corpus, Settings()))
    tab = app.tab("Texts")
    click_line(app, tab.table, 2)
    assert shown(tab)[2] == TEXTS[2]
    app.press("1")
    assert shown(tab)[2] == SEALED_TEXT and app.state.corpus.labels[2] == ("a",)


def test_the_other_views_hide_test_texts(app, sealed):
    dataset = app.state.dataset
    assert set(finish(cluster(dataset, 2, 0)).rows).isdisjoint(sealed)
    material = finish(study(dataset, app.state.settings)).material
    assert not leaked([material.training_texts, material.validation_texts], sealed)
    app.state.select_row(sealed[0])
    look = app.look("Why this")
    assert not look.box.text() and look.trouble.text() == SEALED_TEXT and not look.body.isVisible()
    card = app.tab("Vectors").text
    assert card.bag is None and "Unseal" in card.message.text()
    unseal(app)
    app.state.select_row(sealed[0])
    app.tab("Vectors")
    assert card.bag.row == sealed[0]
    app.seek(1)
    assert card.bag is None


def test_unsealing_is_counted_and_adds_a_column(app, sealed, tmp_path, capsys):
    app.seek(30)
    assert "On the test set" not in results(app.add_rows()).popitem()[1]
    assert app.tab("Evaluate").bar.times_unsealed.text() == "Never unsealed"
    tab = unseal(app)
    assert tab.bar.times_unsealed.text() == "Unsealed 1 time"
    tested = [cells["On the test set"] for cells in results(app.add_rows()).values()]
    assert tested == ["100.0%", "50.0%"]  # The model in use, and the baseline.
    app.seek(31)
    assert "On the test set" not in results(app.add_rows()).popitem()[1]
    assert unseal(app).bar.times_unsealed.text() == "Unsealed 2 times"
    with app.answering(choosing(tmp_path / "work.sgdx")):
        app.menu("File", "Save")
    assert main(["mark", str(tmp_path / "work.sgdx")]) == 0
    headings, row = csv.reader(capsys.readouterr().out.splitlines())
    assert row[headings.index("times_unsealed")] == "2"


def test_exporting_the_texts_writes_the_sealed_ones_too(app, sealed, tmp_path):
    with app.answering(choosing(tmp_path / "texts.csv")):
        app.menu("File", "Export texts")
    assert leaked((tmp_path / "texts.csv").read_text("utf-8"), sealed) == sealed
