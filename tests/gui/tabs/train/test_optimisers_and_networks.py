"""Optimisers and the hidden layer, in the window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.engine.network import same_weights
from explorer.experiment.experiment import for_whole_run
from explorer.experiment.run_cache import RunCache
from explorer.explain.step.details import phases_of
from explorer.gui.looks.registry import LOOKS
from explorer.work import finish
from tests.gui.driver import TABS, choosing, text_of_pdf
from tests.gui.truth import assert_shows_the_truth
from tests.making import as_number


def test_an_optimiser_brings_its_rate_unless_one_was_typed(app):
    usual = app.state.settings.learning_rate
    app.control("optimiser")
    for title, rate in (
        ("Adam", 0.001),
        ("Momentum", usual / 10),
        ("AdaGrad", 0.3),
        ("SGD", usual),
    ):
        app.click(app.button(title, app.control("optimiser")))
        assert app.state.settings.learning_rate == pytest.approx(rate)
    app.enter("learning_rate", 0.07)
    app.click("Adam")
    assert (app.state.settings.optimiser, app.state.settings.learning_rate) == ("adam", 0.07)
    assert app.tab("Train").controls.more.summary.text() == "In use: Adam"


def test_negation_fails_then_succeeds_with_bigrams_and_with_four_units(app):
    app.open_sample("negation")
    app.press("End")
    assert app.snapshot.measures.validation.accuracy < 0.65
    app.state.change(ngrams=2)
    app.settle()
    assert app.snapshot.measures.validation.accuracy == 1
    app.press("Ctrl+Z")
    app.enter("hidden", 4)
    assert app.snapshot.measures.validation.accuracy == 1
    diagram, hidden = app.tab("Train").weights.network, app.snapshot.network.hidden
    diagram.grab()
    features = app.snapshot.problem.features
    for unit in range(4):
        words = [own.word for own in diagram.parts if f"to unit {unit + 1} is" in own.tip]
        assert words[0] == features[hidden.weights[:, unit].argmax()]

    look = app.look("Why")
    app.enter(look.box, "not bad")
    why = look.explanation
    assert len(why.contributions) == 4
    assert why.contributions.sum() + why.bias == pytest.approx(why.scores[0])
    assert why.scores[0] > 0


def test_the_boundary_bends_and_is_exact(app):
    app.open_sample("negation")
    app.state.change(hidden=4)
    app.click("Two features")
    app.press("End")
    plot, snapshot = app.tab("Train").map.plot, app.snapshot
    plot.grab()
    edge, picture = plot.ground.regions.edges, snapshot.picture
    assert picture.misplaced is None
    assert np.abs(snapshot.model.scores(edge.T)).max() < 0.01
    assert np.linalg.svd(edge - edge.mean(axis=1, keepdims=True))[1][1] > 1
    assert_allclose(np.diff(picture.bent.scores_at(picture.points)), snapshot.scores, atol=1e-9)


def test_two_units_are_a_map_with_a_straight_line(app):
    app.open_sample("negation")
    app.state.change(hidden=3)
    app.settle()
    app.click("Hidden layer")
    caption = app.tab("Train").map.figure.caption
    assert "exactly two hidden units" in caption.text
    app.enter("hidden", 2)
    start = app.snapshot.picture.points
    app.press("End")
    snapshot = app.snapshot
    picture = snapshot.picture
    assert "exact decision boundary" in caption.text
    assert np.abs(picture.points - start).max() > 0.5
    assert_allclose(picture.points.T, snapshot.network.units(snapshot.map_layout.inputs))
    assert_allclose(np.diff(picture.field.scores_at(picture.points)), snapshot.scores, atol=1e-9)


@pytest.mark.parametrize(
    ("sample", "settings"),
    [
        ("topics", {"hidden": 20, "optimiser": "adam", "plane": "still", "penalty": "l1"}),
        ("aspects", {"hidden": 2, "activation": "relu", "plane": "pca", "loss": "hinge"}),
        ("reviews", {"optimiser": "momentum", "average": True, "bias": False}),
    ],
)
def test_every_view_opens(app, sample, settings):
    app.open_sample(sample)
    app.state.change(epochs=1, **settings)
    app.seek(30)
    for view in ("table", "histogram", "bars"):
        app.state.scene.set(weights=view)
        app.window.grab()
    for look in LOOKS.values():
        shown = app.look(look.title)
        app.window.grab()
        if "hidden" in settings and look.title in ("A word's history", "The loss surface"):
            assert "linear model" in shown.plot.message
    for tab in TABS:
        app.tab(tab)
        app.window.grab()
    app.sweep("strength")
    assert_shows_the_truth(app)


def test_the_inspector_goes_forward_and_back_and_makes_a_worksheet(app, tmp_path):
    app.open_sample("negation")
    app.state.change(hidden=3, optimiser="adagrad")
    app.seek(20)
    look, seen = app.look("Inside"), []
    while app.player.step == 20:
        seen.append(look.source.phase)
        if look.source.phase == "backward":
            app.click(look.table, look.table.visualRect(look.table.cells.index(1, 0)).center())
            assert "unit 2" in look.title.text
            slope = app.snapshot.record.step.hidden.score_gradients[0, 1]
            assert as_number(look.table.cells.unrounded(1, 4)) == pytest.approx(slope)
        app.click("Next phase")
    assert seen == list(phases_of(app.state.settings))
    assert {"hidden", "backward", "moments"} < set(seen)
    with app.answering(choosing(tmp_path / "sheet.pdf")):
        app.menu("File", "Export", "This step")
    assert "Backward" in text_of_pdf(tmp_path / "sheet.pdf")


def test_each_path_of_the_race_is_that_optimiser_s_own_run(app):
    app.open_sample("two-words")
    app.seek(12)
    look = app.look("The loss surface")
    app.click("Compare optimisers")
    race = look.plot.figure.race
    assert len({path[:, -1].tobytes() for path in race.values()}) == 4
    for name, path in race.items():
        run = for_whole_run(app.state.experiment, {"optimiser": name})
        own = finish(RunCache().frame(run, app.player.point)).snapshot
        assert_allclose(path[:, -1], own.weights[:, 0], atol=1e-12)


def test_a_run_starts_from_its_own_exported_weights(app, tmp_path):
    app.seek(40)
    model = app.snapshot.model
    with app.answering(choosing(tmp_path / "weights.csv")):
        app.menu("File", "Export", "Weights as")
    with app.answering(choosing(tmp_path / "weights.csv")):
        app.menu("File", "Start from")
    assert app.snapshot.step == 0
    assert same_weights(app.snapshot.model, model)


def test_a_weight_that_would_not_show_is_refused(app):
    app.state.change(average=True)
    app.seek(5)
    app.click("Table")
    app.type_in(app.tab("Train").weights.table, "2")
    assert "only at step 0" in app.notice
    assert not app.state.experiment.interventions
