"""Negation, stems, trigrams and regular expressions, set from the side panel."""

from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, save
from explorer.work import finish
from tests.gui.driver import chips
from tests.making import corpus_of


def test_negation_stems_and_trigrams(app):
    app.open_texts(["Not loved, sadly", "fine"], ["bad", "good"])
    tab = app.tab("Vectors")
    app.click("Mark negation")
    app.pick(app.control("stem").list, "English")
    app.click(app.control("ngrams").choices.buttons[3])
    shown = [chip.text for chip in chips(tab.text.tokens)]
    assert shown == ["not", "NOT_love", "sad", "not NOT_love", "NOT_love sad", "not NOT_love sad"]
    assert tab.text.token_note.text() == "The text has 3 tokens, 2 bigrams and 1 trigram."
    app.click("Split on spaces")
    assert chips(tab.text.tokens)[1].text == "NOT_loved,"
    assert not app.control("punctuation").isEnabled()


def test_a_pattern_is_corrected_renamed_stopped_and_removed(app):
    app.open_texts(["10 of 10 " + "a" * 80 + "!", "fine"], ["bad", "good"])
    tab = app.tab("Vectors")
    editor = app.control("pattern")
    app.enter(editor.new, "[0-9")
    assert "not a valid" in editor.fault.text() and editor.new.text() == "[0-9"
    app.enter(editor.new, "[0-9]+")
    app.enter(editor.rows[0].name, "digits")
    first = chips(tab.text.vector)[0]
    assert (first.above, first.text, editor.fault.isVisible()) == ("[pattern: digits]", "2", False)
    app.enter(editor.rows[0].expression, "(a|aa)+$")
    assert "“digits” was stopped" in app.state.dataset.trouble
    app.click(editor.rows[0].remove)
    assert app.state.settings.pattern == () and app.state.dataset.problem


def test_a_project_with_a_pattern_that_never_ends_opens(app, tmp_path):
    corpus = corpus_of(["a" * 80 + "!", "fine"], ["bad", "good"])
    experiment = Experiment(corpus, Settings(pattern={"slow": "(a|aa)+$"}))
    finish(save(ProjectFile(Project(experiment)), tmp_path / "slow.sgdx"))
    app.open_files(tmp_path / "slow.sgdx")
    assert "“slow” was stopped" in app.state.player.trouble
