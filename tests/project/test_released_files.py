"""Project, model and lesson files as versions 0.1.0, 0.1.1 and 0.2.0 wrote them."""

import json
from pathlib import Path

import numpy as np
import pytest

from explorer.cli import main
from explorer.corpus.corpus import LabelClass, Part
from explorer.engine.network import length_of
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.model import Model
from explorer.experiment.run_cache import RunCache
from explorer.experiment.summary import train_and_score
from explorer.experiment.training import fit
from explorer.explain.comparison.pins import MOST_PINS, PIN_NAMES
from explorer.lessons import library
from explorer.lessons.loading import SetupLoader
from explorer.project.storing import load, save
from explorer.work import finish
from tests.surroundings import VERSION_1

HERE = Path(__file__).parent
WRITTEN = HERE / "0.1.1"
FIGURES = json.loads((WRITTEN / "figures.json").read_bytes())
"""What that version worked out from its files."""
SECOND = HERE / "0.2.0"
SECOND_FIGURES = json.loads((SECOND / "figures.json").read_bytes())


def weight_lengths(pins, experiment):
    """‖W‖ of each pinned model."""
    runs = (Experiment(experiment.corpus, pin.settings, pin.interventions) for pin in pins)
    models = (finish(fit(run, pin.point)).model for run, pin in zip(runs, pins, strict=True))
    return [*map(length_of, models)]


def check_figures(found, expected):
    """Newer versions may add figures. The key `f1` of 0.2.0 was never documented, and is gone."""
    if isinstance(expected, dict):
        for name in expected.keys() - {"f1"}:
            check_figures(found[name], expected[name])
    else:
        assert found == pytest.approx(expected)


def test_a_version_1_project_opens_whole(capsys):
    project = finish(load(VERSION_1))
    corpus = project.experiment.corpus
    assert corpus.texts == ("good fun", "bad “plot”\nagain", "not seen yet", "good")
    assert corpus.labels == (("yes",), ("no",), None, ("yes",))
    assert corpus.parts == (None, None, None, Part.TEST)
    assert corpus.classes == (LabelClass("yes", 0, "#112233"), LabelClass("no", 2))
    assert corpus.columns == {"author": ("Ann", "Bo", "", "Ann")}
    snapshot = finish(RunCache().frame(project.experiment, project.point)).snapshot
    # Step 1 has z = 0 and η = 1; step 2 has z = b = ½ and η = 2. Then "good" is set by hand.
    second = -2 / (1 + np.exp(-0.5))
    assert snapshot.step == 2
    assert snapshot.weights[:, 0] == pytest.approx([second, second, 0.5, 3, second])
    assert main(["train", str(VERSION_1), "--epochs", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] == 6


def test_a_version_1_model_scores_as_it_did():
    model = Model.load(HERE / "version-1-model.json")
    scores = finish(model.scores(["good fun", "a dull plot"]))
    assert scores[:, 0] == pytest.approx([0.7712015675985698, -0.9530461164138703])
    assert model.predict(scores) == [("positive",), ("negative",)]


def test_a_version_1_lesson_sets_up_the_runs_that_were_captured():
    lesson = library.load(HERE / "version-1.sgdlesson")
    (page,) = lesson.pages
    assert (page.note, page.question, page.answer) == ("Look.", "Which?", "That.")
    assert (page.point_at, page.hide, page.play) == ("map", ("penalty",), True)
    loaded = finish(SetupLoader(lesson).load(page.revealed))
    scene = {"tab": "compare", "notation": "theta"}
    curves = {"curves_batch": True, "curves_penalty": True}
    assert (loaded.setup.scene.model_dump(exclude_defaults=True), loaded.setup.row) == (
        scene | curves,
        1,
    )
    assert loaded.experiment.corpus.texts[0] == "a good film ünï 🙂"
    assert weight_lengths(loaded.pins, loaded.experiment)[0] == pytest.approx(0.735481319778611)
    snapshot = finish(RunCache().frame(loaded.experiment, loaded.point)).snapshot
    assert snapshot.step == 9
    assert (snapshot.bias[0], snapshot.weights.sum()) == pytest.approx((0.00831226, -0.17037959))


@pytest.mark.parametrize("name", ["untidy", "scaled", "axes"])
def test_a_format_1_project_keeps_its_parts_and_figures_through_a_save(name, tmp_path):
    old = finish(load(WRITTEN / f"{name}.sgdx"))
    finish(save(old, tmp_path / "new.sgdx"))
    assert json.loads((tmp_path / "new.sgdx").read_bytes())["version"] == 3
    for project in (old, finish(load(tmp_path / "new.sgdx"))):
        results = finish(train_and_score(project.experiment))
        parts = "".join(map(str, results.trained.dataset.parts))
        check_figures({"parts": parts, **finish(results.as_json())}, FIGURES[name])


def test_what_a_migration_wrote_down_can_be_changed(capsys):
    def trained(*options):
        assert main(["train", str(WRITTEN / "untidy.sgdx"), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["objective"]

    assert trained() == pytest.approx(FIGURES["untidy"]["objective"])
    assert len({trained(), trained("--tidy"), trained("--split", "stratified")}) == 3


def test_a_format_1_model_leaves_its_texts_untidied():
    texts = finish(load(WRITTEN / "untidy.sgdx")).experiment.corpus.texts[:5]
    scores = finish(Model.load(WRITTEN / "model.json").scores(texts))
    assert scores[:, 0] == pytest.approx(FIGURES["model"])


def test_a_format_1_lesson_keeps_the_settings_that_its_samples_had():
    lesson = library.load(WRITTEN / "samples.sgdlesson")
    setups = [setup for page in lesson.pages for setup in (page.setup, page.revealed)]
    for setup, figures in zip(setups, FIGURES["lesson"], strict=True):
        loaded = finish(SetupLoader(lesson).load(setup))
        snapshot = finish(RunCache().frame(loaded.experiment, loaded.point)).snapshot
        loss, accuracy, _ = snapshot.measures.validation
        found = [snapshot.step, loss, accuracy, *weight_lengths(loaded.pins, loaded.experiment)]
        assert found == pytest.approx(figures)


@pytest.mark.parametrize("name", SECOND_FIGURES["projects"])
def test_a_format_2_project_keeps_its_parts_and_figures_through_a_save(name, tmp_path):
    old, expected = finish(load(SECOND / f"{name}.sgdx")), SECOND_FIGURES["projects"][name]
    finish(save(old, tmp_path / "new.sgdx"))
    assert json.loads((tmp_path / "new.sgdx").read_bytes())["version"] == 3
    for project in (old, finish(load(tmp_path / "new.sgdx"))):
        results = finish(train_and_score(project.experiment))
        dataset = results.trained.dataset
        assert "".join(map(str, dataset.parts)) == expected["parts"]
        assert len(dataset.vocabulary.features) == expected["features"]
        check_figures(finish(results.as_json()), expected["summary"])


@pytest.mark.parametrize("name", SECOND_FIGURES["models"])
def test_a_format_2_model_keeps_its_scores_through_a_save(name, tmp_path):
    old, expected = Model.load(SECOND / name), SECOND_FIGURES["models"][name]
    old.save(tmp_path / name)
    assert json.loads((tmp_path / name).read_bytes())["version"] == 3
    for model in (old, Model.load(tmp_path / name)):
        scores = finish(model.scores(expected["texts"], expected["columns"]))
        assert scores == pytest.approx(np.array(expected["scores"]))
        assert [*map(list, model.predict(scores))] == expected["predictions"]


def setups_of(lesson):
    return [setup for page in lesson.pages for setup in (page.setup, page.revealed)]


@pytest.mark.parametrize("name", SECOND_FIGURES["lessons"])
def test_a_format_2_lesson_keeps_its_figures_through_a_save(name, tmp_path):
    old = library.load(SECOND / name)
    library.save(old, tmp_path / name)
    assert json.loads((tmp_path / name).read_bytes())["version"] == 3
    for lesson in (old, library.load(tmp_path / name)):
        loader, cache = SetupLoader(lesson), RunCache()
        for setup, expected in zip(setups_of(lesson), SECOND_FIGURES["lessons"][name], strict=True):
            loaded = finish(loader.load(setup))
            # In 0.2.0, the threshold had no effect on the run's own figures.
            experiment = for_whole_run(loaded.experiment, {"threshold": 0.5})
            snapshot = finish(cache.frame(experiment, loaded.point)).snapshot
            training, validation, _ = snapshot.measures
            old_pins = loaded.pins[: len(expected["pin_lengths"])]
            found = {
                "step": snapshot.step,
                "training_loss": training.loss,
                "training_accuracy": training.accuracy,
                "validation_accuracy": validation and validation.accuracy,
                "pin_lengths": weight_lengths(old_pins, loaded.experiment),
            }
            check_figures(found, expected)


@pytest.mark.parametrize("name", SECOND_FIGURES["lessons"])
def test_a_format_2_lessons_learners_become_rows_and_its_threshold_a_setting(name):
    lesson, old_scenes, moved = library.load(SECOND / name), [], 0
    for page in json.loads((SECOND / name).read_bytes())["pages"]:
        scene = page.get("setup", {}).get("scene", {})
        old_scenes += [scene, scene | (page.get("reveal") or {}).get("scene", {})]
    loader, figures = SetupLoader(lesson), SECOND_FIGURES["lessons"][name]
    for setup, old, expected in zip(setups_of(lesson), old_scenes, figures, strict=True):
        loaded, old_pins = finish(loader.load(setup)), len(expected["pin_lengths"])
        threshold = old.get("evaluate_threshold", 0.5) if old.get("tab") == "evaluate" else 0.5
        assert loaded.experiment.settings.threshold == threshold
        if old.get("look") != "learners" or old.get("tab", "train") != "train":
            assert len(loaded.pins) == old_pins
            continue
        moved += 1
        assert setup.scene.tab == "compare"
        assert len(loaded.pins) == min(old_pins + 7, MOST_PINS)
        if (shown := old.get("learners_shown")) not in (None, "sgd"):
            assert setup.scene.compare_details == PIN_NAMES[old_pins]
            assert loaded.pins[old_pins].settings.learner == shown
    assert moved


def test_a_format_2_lessons_histogram_keeps_its_prior():
    page = {"title": "Spread", "setup": {"scene": {"weights": "histogram"}}}
    content = {"format": "sgd-explorer lesson", "version": 2, "title": "Old", "pages": [page]}
    (page,) = library.from_content(content, Path("old.sgdlesson")).pages
    assert page.setup.scene.weights_prior
