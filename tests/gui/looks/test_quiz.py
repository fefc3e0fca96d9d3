import re

import pytest

from explorer.explain.step.latex import number
from explorer.wording import figure
from tests.gui.step_look import choose, opened


def test_the_strip_hides_each_number_until_it_is_asked_for(app):
    tab = app.window.pages.currentWidget()
    app.state.change(batch_size=2)
    app.settle()
    app.player.seek(9)
    app.settle()
    chain, answers = tab.strip.chain, [value for _, value in tab.strip.chain.links]
    app.menu("View", "Quiz mode")
    bias = float(app.snapshot.record.before.frozen().bias[0])
    given, about = f"The bias is b = {figure(bias)}.", tab.strip.about.accessibleName()
    assert bias and about.startswith(given) and chain.links[1][1] == "?"
    for words in (chain.accessibleName(), about.removeprefix(given)):
        assert not re.search(r"\d\.\d", words)
    assert "batch" not in tab.curves.plot.accessibleDescription()
    assert not any(piece.amount for piece in tab.strip.text.pieces)
    app.click(chain, chain.boxes()[3].center())
    app.press("R")
    assert [value for _, value in chain.links] == [*answers[:2], "?", answers[3], "?", "?"]
    app.press("Right")
    assert [value for _, value in chain.links][1:] == ["?"] * 5
    app.menu("View", "Quiz mode")
    assert "?" not in chain.accessibleName()


def test_the_inspector_hides_results_working_and_cells(app):
    look = opened(app, 9, phase="update")
    model, answers = look.table.model(), look.formula.accessibleDescription()

    def cells():
        return [model.index(1, place).data() for place in range(1, model.columnCount())]

    figures = cells()
    app.menu("View", "Quiz mode")
    for phase in ("squash", "loss", "gradient", "penalty", "update"):
        written = choose(app, phase=phase).formula.accessibleDescription()
        assert "?" in written and not re.search(r"\d\.\d", written)
    assert cells() == [*figures[:2], "?", "?", "?"]
    app.click(look.formula, look.formula.box_of(look.page.questions[1].line).center())
    assert look.formula.accessibleDescription().count("?") == 1
    app.press("R")
    assert look.formula.accessibleDescription() == answers
    app.click(look.table, look.table.visualRect(model.index(1, 5)).center())
    app.press("R")
    assert cells() == [*figures[:3], "?", figures[4]]
    app.press("Right")
    assert cells()[2:] == ["?"] * 3 and look.formula.accessibleDescription().count("?") == 2
    app.press("PgDown")
    assert app.snapshot.step == 10 and look.formula.accessibleDescription().count("?") == 1


@pytest.mark.parametrize(("hidden", "phase"), [(0, "scores"), (2, "scores"), (2, "hidden")])
def test_the_bias_is_given_when_a_weighted_sum_is_asked_for(app, hidden, phase):
    app.state.change(hidden=hidden, batch_size=2)
    app.settle()
    app.menu("View", "Quiz mode")
    look = opened(app, 9, phase=phase, table="texts")
    details, written = look.page.details, look.formula.accessibleDescription()
    bias = (details.words if phase == "hidden" else details.top).bias.before
    assert bias and f"b = {number(details, bias)}" in written and "?" in written


def test_the_map_and_the_bars_wait_for_the_update_to_be_revealed(app):
    tab = app.tab("Train")
    app.press("Right", "Right")
    before = app.snapshot.weights
    app.press("Ctrl+K", "Right")
    app.press("R", "R", "R", "R")
    for picture in (tab.map.plot, tab.weights.bars):
        assert picture.snapshot.weights == pytest.approx(before)
    assert tab.weights.zeros.text.startswith(f"{(before == 0).sum()} of")
    assert "before the update" in tab.weights.bias.text
    app.press("R")
    app.wait(lambda: tab.weights.bars.snapshot is app.snapshot)
    assert tab.map.plot.snapshot is app.snapshot
    assert app.snapshot.weights != pytest.approx(before)


@pytest.mark.parametrize("panel", ["map", "weights"])
def test_a_panel_by_itself_does_not_give_the_update_away(app, panel):
    app.press("Right", "Right")
    before = app.snapshot.weights
    app.press("Ctrl+K", "Right")
    app.state.scene.set(fill=panel)
    app.settle()
    assert app.state.pictured.weights == pytest.approx(before)


def test_a_typed_answer_needs_no_click_and_relabels_nothing(app):
    app.press("Right", "Right")
    look = app.look("Inside this step")
    app.state.select_row(1)
    labels = app.state.corpus.labels
    app.press("Ctrl+K")
    app.click("Next phase")
    app.press("0", ".", "2")
    assert look.guess.text() == "0.2" and app.state.corpus.labels == labels
    app.press("Return")
    assert look.quiz.next_question(look.page)
    app.press("R")
    assert not look.quiz.next_question(look.page) and not look.guess.text()
