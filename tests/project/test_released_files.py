"""Project, model and lesson files as version 0.1.0 wrote them."""

import json
from pathlib import Path

import numpy as np
import pytest

from explorer.cli import main
from explorer.corpus.corpus import LabelClass, Part
from explorer.experiment.lab import Lab
from explorer.experiment.model import Model
from explorer.lessons import library
from explorer.lessons.staging import Stager
from explorer.project.storing import load
from explorer.work import finish
from tests.surroundings import VERSION_1

HERE = Path(__file__).parent


def test_a_version_1_project_opens_whole(capsys):
    project = finish(load(VERSION_1))
    corpus = project.experiment.corpus
    assert corpus.texts == ("good fun", "bad “plot”\nagain", "not seen yet", "good")
    assert corpus.labels == (("yes",), ("no",), None, ("yes",))
    assert corpus.parts == (None, None, None, Part.TEST)
    assert corpus.classes == (LabelClass("yes", 0, "#112233"), LabelClass("no", 2))
    assert corpus.columns == {"author": ("Ann", "Bo", "", "Ann")}
    snapshot = finish(Lab().frame(*project)).snapshot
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
    assert (page.point_at, page.hide, page.play) == ("Map", ("penalty",), True)
    staged = finish(Stager(lesson).stage(page.revealed))
    assert (staged.stage.scene, staged.stage.row) == ({"look": "compare", "notation": "theta"}, 1)
    assert staged.experiment.corpus.texts[0] == "a good film ünï 🙂"
    assert staged.pins[0].length == pytest.approx(0.735481319778611)
    snapshot = finish(Lab().frame(staged.experiment, staged.point)).snapshot
    assert snapshot.step == 9
    assert (snapshot.bias[0], snapshot.weights.sum()) == pytest.approx((0.00831226, -0.17037959))


def test_a_version_1_plane_of_unnamed_features_keeps_its_single_words(tmp_path):
    content = json.loads(VERSION_1.read_bytes())
    content["settings"] |= {"plane": "features", "train_on_axes": True}
    (tmp_path / "old.sgdx").write_text(json.dumps(content))
    snapshot = finish(Lab().frame(*finish(load(tmp_path / "old.sgdx")))).snapshot
    assert [len(words) for words in snapshot.dataset.input_plane.features] == [1, 1]
