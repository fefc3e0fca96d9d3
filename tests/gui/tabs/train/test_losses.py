import pytest

from explorer.engine.losses import LOSS_TYPES
from explorer.explain.step.details import step_details
from explorer.explain.step.formulas import working_of
from explorer.typesetting import typeset


def choose(app, name):
    app.click(app.button(name, app.control("more_losses")))


@pytest.mark.parametrize("loss", [*LOSS_TYPES][2:])
def test_each_loss_trains_and_has_its_curve_and_formulas(app, loss):
    choose(app, loss.capitalize())
    app.press("Right", "Right")
    assert app.snapshot.record.step.settings.loss == loss
    assert loss in app.control("loss").title.text()
    for phase in ("loss", "gradient"):
        working = working_of(step_details(app.snapshot), phase)
        for latex in (*working.rules, *(line.working for line in working.lines)):
            assert typeset(latex, "#000000").width > 0
    assert f"{loss}: " in app.look("The loss functions").legend.accessibleName()


def test_sigmoid_and_the_softmax_losses_exclude_each_other(app):
    choose(app, "Log")
    app.click("Sigmoid")
    assert "needs softmax" in app.notice
    assert app.snapshot.problem.output == app.control("output").choices.value == "softmax"
    app.click("Hinge")
    app.click("Sigmoid")
    assert not app.button("Ranking").isEnabled()
    assert "need softmax" in app.control("more_losses").why_not.text()


def test_divergence_stops_the_run_with_its_cure(app):
    choose(app, "Squared")
    app.enter("learning_rate", 50)
    app.player.set_speed("max")
    app.press("Space")
    assert app.snapshot.step == app.snapshot.stop.step < app.snapshot.plan.last_step
    assert "Lower the learning rate" in app.notice
    assert "diverged" in app.sweep("strength").status.text()
