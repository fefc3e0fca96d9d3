"""Features from a Python function, in a project that has only their values."""

from dataclasses import replace

from explorer.features.given import GIVEN, cells_from_function
from explorer.gui.looks.sentence import SentenceLook
from tests.making import sample_corpus


def test_a_typed_text_is_refused_and_a_known_one_is_explained(app):
    corpus = sample_corpus("reviews")
    cells = cells_from_function(corpus.texts, lambda text: {"letters": len(text)})
    app.open_corpus(replace(corpus, columns={GIVEN: cells}), other_columns=(GIVEN,))
    app.look("Why this prediction")
    look = app.window.findChild(SentenceLook)
    assert "{letters}" in look.explanation.sentence.features
    app.enter(look.box, "a new film")
    assert look.trouble.isVisible() and "never the code" in look.trouble.text()
    assert not look.body.isVisible()
    app.enter(look.box, corpus.texts[0])
    assert look.body.isVisible() and look.explanation.sentence.text == corpus.texts[0]
