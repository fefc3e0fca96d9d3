"""Model and lesson files as version 0.1.0 wrote them. The project file is in test_storing."""

from pathlib import Path

import pytest

from explorer.experiment.lab import Lab
from explorer.experiment.model import Model
from explorer.lessons import library
from explorer.lessons.staging import Stager
from explorer.work import finish

HERE = Path(__file__).parent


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
