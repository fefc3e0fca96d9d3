"""Relabelling and tagging from the lists of the Evaluate tab."""

from explorer.corpus.annotations import TAGS
from explorer.corpus.corpus import Part
from tests.gui.driver import middle_of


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
    app.click(view.table, middle_of(view.table, 0))
    app.press(other_key(app, ranked[0]))
    sealed = app.state.dataset.rows_of(Part.TEST).tolist()
    assert view.model.rows.tolist() == [row for row in ranked if row not in sealed]
    assert view.model.entry(0).label.startswith("Now")
    app.click("Rank again")
    assert ranked[0] not in view.model.rows[:10] and not view.again.isVisible()


def test_test_texts_cannot_be_changed_from_the_list(app):
    app.state.change(test_share=0.2)
    card, before = listing_at_the_end(app), app.state.corpus
    app.click("Unseal")
    app.click(card.table, middle_of(card.table, 0))
    app.press("1", "2")
    assert app.state.corpus is before and not card.tags.isEnabled()
