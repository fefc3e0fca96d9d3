"""The Language model tab, by clicks and keys."""

import pytest
from PySide6.QtTest import QTest

from explorer.charts import Curve
from explorer.cli.training import perplexities
from explorer.explain.language.methods import METHODS
from explorer.gui.tabs.language.tab import VIEWS
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.bound import Control
from explorer.gui.widgets.panels import visible_panels
from tests.gui.awkward import CASES
from tests.gui.driver import count_of, middle_of, pixels


@pytest.fixture
def tab(app):
    texts = ["denied the claims"] * 3 + ["denied the reports"] * 2 + ["the offer", "the loan"]
    app.open_texts(texts, ["a"] * 5 + ["b"] * 2, lm_min_count=1)
    return app.tab("Language model")


def panel(app, name):
    return visible_panels(app.window)[name]


def rows(card):
    return {row.name: row.cells for row in card.bars.rows}


def test_a_typed_context_shows_the_counts_and_the_mass_that_moves(app, tab):
    page = panel(app, "next_word")
    app.enter(page.box, "They denied THE")
    assert app.state.scene.choices.language_context == "They denied THE"
    assert rows(page)["claims"] == ("3", "1.75", "0.4286", "0.25")
    app.pick(tab.findChild(Control, "lm_smoothing").list, "Absolute discounting")
    assert [row.cells[1] for row in page.bars.rows[:4]] == ["2.50", "1.50", "0.5", "0.5"]
    above_the_words = round(page.strips.coords.point(0, 0.86).y())
    strips = pixels(page.strips)[above_the_words : above_the_words + 1]
    seen, unseen = (count_of(colour, strips) for colour in (theme().accent, theme().series[2]))
    assert unseen / (seen + unseen) == pytest.approx(2 / 7, abs=0.005)
    assert not tab.findChild(Control, "lm_k").isEnabled()
    app.pick(tab.findChild(Control, "lm_smoothing").list, "Good-Turing")
    assert panel(app, "method").table.rows[2] == ("1", "4", "1.5")
    app.click("Trigram")
    assert "“denied the” occurs 5 times" in page.summary.text()
    app.click(page.bars, middle_of(page.bars, 0))
    assert page.box.text() == "They denied THE claims"


def test_one_zero_sinks_a_sentence_as_it_is_typed(app, tab):
    app.click("A sentence")
    page = panel(app, "sentence")
    app.enter(page.box, "denied the offer")
    assert page.table.totals.lines[0].cells[0] == "0.102"
    app.click(page.box)
    app.press("End")
    QTest.keyClicks(page.box, " twice")
    app.settle()
    assert page.verdict.text().startswith("“offer <unk>” never occurs")
    product = 6 / 16 * 6 / 14 * 2 / 16 * 1 / 10 * 1 / 9
    assert page.table.totals.lines[0].cells[:2] == ("0", f"{product:.4g}")
    assert count_of(theme().danger, pixels(page.plot)) > 100


def test_perplexities_are_the_commands_and_a_click_chooses(app):
    app.tab("Language model")
    app.click("Perplexity")
    page, plot = panel(app, "perplexities"), panel(app, "perplexity_curve").plot
    assert rows(page)["No smoothing"][1] == "∞"
    app.click(plot, plot.coords.point(-2, sum(plot.coords.bounds[2:]) / 2))
    _, validation = (part for part in plot.chart.elements if isinstance(part, Curve))
    assert rows(page)["Add-k, k = 0.01"][1] == f"{10 ** validation.y[9]:.1f}"
    app.click(page.bars, middle_of(page.bars, 3))
    assert app.state.settings.lm_smoothing == "backoff"
    figures = perplexities(app.state.experiment)
    expected = tuple(f"{figures[part]['perplexity']:.1f}" for part in ("training", "validation"))
    assert rows(page)["Discounting with backoff, d = 0.5"][:2] == expected


def test_class_based_smoothing_says_when_it_equals_add_k(app):
    tab = app.tab("Language model")
    app.pick(tab.findChild(Control, "lm_smoothing").list, "Class-based")
    for lists, same in (
        ([], True),
        ([("a", "good")], True),
        ([("a", "good great bad dull")], False),
    ):
        app.state.change(word_lists=lists)
        app.click("Next word")
        assert panel(app, "method").remark.isVisible() == same
        app.click("A sentence")
        assert ("equals add-k" in panel(app, "sentence").verdict.text()) == same
        app.click("Perplexity")
        page = panel(app, "perplexities")
        assert ("equals add-k" in page.note.text()) == same
        assert (rows(page)["Class-based, k = 1"] == rows(page)["Add-k, k = 1"]) == same


def test_zipf_follows_the_class_and_a_missing_class_is_explained(app, tab):
    app.click("Zipf")
    assert panel(app, "commonest").table.rows[1:3] == [
        ("1  the", "7", "7"),
        ("2  denied", "5", "10"),
    ]
    app.pick(tab.findChild(Control, "lm_class").list, "b")
    assert panel(app, "commonest").table.rows[1] == ("1  the", "2", "2")
    app.state.change(lm_class="gone")
    app.settle()
    assert tab.message.isVisible()
    assert "“gone”" in tab.message.text()
    app.pick(tab.findChild(Control, "lm_class").list, "All classes")
    assert tab.pages.isVisible()


@pytest.mark.parametrize("case", CASES)
def test_every_page_takes_awkward_texts(app, case):
    app.open_texts(*CASES[case], lm_order=3)
    tab = app.tab("Language model")
    app.state.scene.set(language_context="7")
    for view, method in [
        *((name, "none") for name in VIEWS),
        *(("next", name) for name in METHODS),
    ]:
        app.state.scene.set(language_view=view)
        app.state.change(lm_smoothing=method)
        app.settle()
        tab.grab()
        assert tab.pages.isVisible() == (case not in ("none", "no tokens"))


def test_a_panel_that_fills_the_window_explains_a_missing_class(app, tab):
    app.menu("View", "Fill the window with", "Next word")
    app.state.change(lm_class="gone")
    app.settle()
    card = panel(app, "next_word")
    assert "“gone”" in card.message.text()
    assert not card.bars.isVisible()
    app.press("Ctrl+Z")
    assert card.bars.isVisible()
