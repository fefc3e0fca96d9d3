"""Project, model and lesson files as versions 0.1.0 and 0.1.1 wrote them."""

import json
from pathlib import Path

import numpy as np
import pytest

from explorer.cli import main
from explorer.corpus.corpus import LabelClass, Part
from explorer.experiment.model import Model
from explorer.experiment.run_cache import RunCache
from explorer.experiment.training import train_model
from explorer.lessons import library
from explorer.lessons.loading import SetupLoader
from explorer.project.storing import load, save
from explorer.work import finish
from tests.surroundings import VERSION_1

HERE = Path(__file__).parent
WRITTEN = HERE / "0.1.1"
FIGURES = json.loads((WRITTEN / "figures.json").read_bytes())
"""What that version worked out from its files."""


def test_a_version_1_project_opens_whole(capsys):
    project = finish(load(VERSION_1))
    corpus = project.experiment.corpus
    assert corpus.texts == ("good fun", "bad “plot”\nagain", "not seen yet", "good")
    assert corpus.labels == (("yes",), ("no",), None, ("yes",))
    assert corpus.parts == (None, None, None, Part.TEST)
    assert corpus.classes == (LabelClass("yes", 0, "#112233"), LabelClass("no", 2))
    assert corpus.columns == {"author": ("Ann", "Bo", "", "Ann")}
    snapshot = finish(RunCache().frame(*project[:2])).snapshot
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
    assert loaded.pins[0].length == pytest.approx(0.735481319778611)
    snapshot = finish(RunCache().frame(loaded.experiment, loaded.point)).snapshot
    assert snapshot.step == 9
    assert (snapshot.bias[0], snapshot.weights.sum()) == pytest.approx((0.00831226, -0.17037959))


@pytest.mark.parametrize("name", ["untidy", "scaled", "axes"])
def test_a_format_1_project_keeps_its_parts_and_figures_through_a_save(name, tmp_path):
    old = finish(load(WRITTEN / f"{name}.sgdx"))
    finish(save(old, tmp_path / "new.sgdx"))
    assert json.loads((tmp_path / "new.sgdx").read_bytes())["version"] == 2
    for project in (old, finish(load(tmp_path / "new.sgdx"))):
        outcome = finish(train_model(project.experiment))
        found = {"parts": "".join(map(str, outcome.dataset.parts)), **outcome.summary()}
        for figure, value in FIGURES[name].items():
            if isinstance(value, dict):
                assert {own: found[figure][own] for own in value} == pytest.approx(value)
            else:
                assert found[figure] == pytest.approx(value)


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
        found = [snapshot.step, *snapshot.measures.validation, *(pin.length for pin in loaded.pins)]
        assert found == pytest.approx(figures)
