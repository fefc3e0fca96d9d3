"""Accepting the model's guesses, and merging a partner's labels."""

from explorer.corpus import edits
from explorer.corpus.annotations import rows_by_model, unsettled_rows
from explorer.corpus.corpus import Part
from explorer.export.texts import export
from explorer.gui.tabs.texts.model import GUESS, LABEL
from explorer.work import finish
from tests.gui.driver import choosing
from tests.gui.texts_table import shown
from tests.making import sample_corpus


def test_confident_guesses_become_the_models_labels(app):
    app.open_corpus(edits.set_labels(sample_corpus("reviews"), range(150), None), test_share=0.2)
    tab, before = app.tab("Texts"), app.state.dataset
    app.click("Show guesses")
    guesses = shown(tab, GUESS)
    assert not any(guesses[row] for row in before.rows_of(Part.TEST))
    app.enter(tab.listing.guess_bar.least, "80%")
    app.click("Accept")
    accepted = rows_by_model(app.state.corpus)
    sure = [row for row in range(150) if float(guesses[row].split("(")[1][:-2]) >= 80]
    assert accepted == sure != []
    assert shown(tab, LABEL)[sure[0]] == f"{guesses[sure[0]].split()[0]} (by the model)"
    for part in (Part.VALIDATION, Part.TEST):
        assert app.state.dataset.rows_of(part).tolist() == before.rows_of(part).tolist()
    app.pick(tab.listing.filter, "Labelled by the model")
    assert list(tab.table.texts.rows) == accepted
    app.press("1")
    assert len(rows_by_model(app.state.corpus)) == len(accepted) - 1
    app.click("Remove the model's")
    assert app.state.corpus.labelled_count == 251
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.state.corpus.same_as(before.source)


def test_a_partners_labels_are_merged_and_settled(app, tmp_path):
    yours = app.state.corpus
    rows = [row for row, labels in enumerate(yours.labels) if labels == ("negative",)][:3]
    partners = edits.add_texts(edits.set_labels(yours, rows, ("positive",)), ["Only theirs"])
    finish(export(partners, tmp_path / "partner.csv"))
    card = app.tab("Texts").partner
    app.click("A classmate's labels")
    with app.answering(choosing(tmp_path / "partner.csv")):
        app.click("Merge a partner's labels")
    figures = card.figures.as_cells()
    assert len(app.state.corpus) == 401 and dict(figures)["Cohen's κ"] == "0.985"
    app.press("Right")
    assert card.text.toPlainText() == yours.texts[rows[1]]
    assert card.keys.isVisible() and "1 for “negative”, 2 for “positive”." in card.keys.text()
    app.click("Take your partner's")
    assert "disagreement 3 of 3 (2 left to settle)" in card.place.text()
    app.click("Keep yours")
    assert unsettled_rows(app.state.corpus) == rows[:1]
    app.press("2")
    labels = [app.state.corpus.labels[row][0] for row in rows]
    assert labels == ["positive", "positive", "negative"]
    assert "No disagreement" in card.place.text() and card.figures.as_cells() == figures
    app.press(*["Ctrl+Z"] * 4)
    assert app.state.corpus.same_as(yours) and card.message.isVisible()


def test_other_texts_do_not_open_on_an_empty_partner_view(app):
    tab = app.tab("Texts")
    app.click("A classmate's labels")
    app.open_sample("topics")
    assert app.tab("Texts").table.isVisible() and not tab.partner.isVisible()
