"""Relabelling and tagging from the lists of the Evaluate tab."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.corpus.annotations import TAGS
from explorer.corpus.corpus import Part
from explorer.gui.tabs.evaluate.matrix_grid import MatrixGrid
from tests.gui.driver import middle_of
from tests.gui.export.test_report import right_click


def listing_at_the_end(app):
    app.press("End")
    return app.tab("Evaluate").listing


def other_key(app, row):
    return "2" if app.state.corpus.labels[row] == ("negative",) else "1"


def test_mistakes_are_tagged_counted_and_relabelled(app):
    card = listing_at_the_end(app)
    mistakes = len(card.model.rows)
    assert not (card.counts.isVisible() or card.tags.isEnabled())
    for place, tags in enumerate(["Negation, sarcasm", "negation"]):
        app.click(card.table, middle_of(card.table, place))
        app.enter(card.tags, tags)
    counts = [(tag, count.value) for tag, count, _ in card.counts.as_cells()[1:]]
    assert counts == [("negation", 2), ("sarcasm", 1), ("(no tag)", mistakes - 2)]
    assert card.table.as_cells()[1][-1] == "negation, sarcasm" and app.state.unsaved

    row, before = app.state.selected_row, app.state.corpus.labels
    app.press(other_key(app, row))
    assert app.state.corpus.labels[row] != before[row] and row not in card.model.rows
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.state.corpus.labels == before and TAGS not in app.state.corpus.columns


def test_the_ranking_stays_while_relabelling_and_has_no_sealed_text(app):
    app.state.change(test_share=0.2)
    card = listing_at_the_end(app)
    app.click("Likely wrong labels")
    view = card.wrong_labels
    ranked = view.model.rows.tolist()
    assert ranked and (app.state.dataset.parts[ranked] == Part.TRAINING).all()
    height = view.table.height()
    assert view.model.entry(1).text == f"2. {app.state.corpus.texts[ranked[1]]}"
    app.click(view.table, middle_of(view.table, 0))
    app.press(other_key(app, ranked[0]))
    sealed = app.state.dataset.rows_of(Part.TEST).tolist()
    assert view.model.rows.tolist() == [row for row in ranked if row not in sealed]
    assert view.model.entry(0).label.startswith("Now")
    assert view.again.isVisible() and view.table.height() == height
    app.click("Rank again")
    assert ranked[0] not in view.model.rows[:10] and not view.again.isVisible()


def test_test_texts_cannot_be_changed_from_the_list(app):
    app.state.change(test_share=0.2)
    card, before = listing_at_the_end(app), app.state.corpus
    app.click("Unseal")
    app.click(card.table, middle_of(card.table, 0))
    app.press("1", "2")
    assert app.state.corpus is before and not card.tags.isEnabled()


def test_the_list_stays_still_at_the_first_tag_and_the_counts_have_their_own_name(app):
    def places():
        return [table.viewport().mapTo(app.window, middle_of(table, at)) for at in range(8)]

    card = listing_at_the_end(app)
    table = card.table
    last_in_sight = table.rowAt(table.viewport().height() - 1) - 1
    app.click(table, middle_of(table, last_in_sight))
    before = places()
    app.enter(card.tags, "negation")
    assert card.counts.isVisible() and places() == before
    right_click(app, card.counts.viewport(), "table")
    right_click(app, table.viewport(), "table")
    titles = [item.title for item in app.state.document.project.report]
    assert titles == ["Counts of the tags", "Most confident mistakes"]


def test_only_a_left_click_chooses_a_cell_of_the_matrix(app):
    listing_at_the_end(app)
    grid = app.window.findChild(MatrixGrid)
    at = grid.box_of((0, 1)).center().toPoint()
    QTest.mousePress(grid, Qt.MouseButton.RightButton, pos=at)
    QTest.mouseRelease(grid, Qt.MouseButton.RightButton, pos=at)
    assert app.state.scene.choices.evaluate_cell is None
    app.click(grid, at)
    assert grid.cell == (0, 1)
