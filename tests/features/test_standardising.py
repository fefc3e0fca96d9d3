from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

from explorer.corpus.corpus import Part
from explorer.experiment.assessment import assess
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.samples import Sample
from explorer.experiment.training import fit
from explorer.explain.vectors.bag import fill_bag
from explorer.work import finish
from tests.making import dataset_of

REVIEWS, SETTINGS = Sample.named("reviews").load()
YEARS = tuple("" if row % 7 == 0 else str(1990 + row * 13 % 31) for row in range(400))
DATED = replace(REVIEWS, columns={"year": YEARS, "same": ("50",) * 400})
DESIGN = {"length": True, "log_length": True, "other_columns": ("year", "same")}


def trained(**changes):
    return finish(fit(Experiment(DATED, SETTINGS.changed(**changes))))


def test_only_large_features_are_standardised_as_scikit_learn_does():
    raw, dataset = dataset_of(DATED, scale=False, **DESIGN), dataset_of(DATED, **DESIGN)
    assert raw.vectors.vocabulary.features[:4] == ["[length]", "[log length]", "{year}", "{same}"]
    expected, large = raw.vectors.matrix.toarray(), [0, 2, 3]
    expected[::7, 2] = np.nan
    scaler = StandardScaler().fit(expected[dataset.problem.training.rows][:, large])
    expected[:, large] = np.nan_to_num(scaler.transform(expected[:, large]))
    assert_allclose(dataset.vectors.matrix.toarray(), expected, atol=1e-9)
    assert finish(fill_bag(dataset, 1)).stretches[2].value == pytest.approx(expected[1, 2])


@pytest.mark.parametrize("design", [{"length": True}, {"other_columns": ("year",)}])
def test_a_large_feature_does_not_spoil_the_run(design):
    plain = assess(trained(), Part.VALIDATION).accuracy
    assert assess(trained(**design), Part.VALIDATION).accuracy > plain - 0.05
    assert assess(trained(scale=False, **design), Part.VALIDATION).loss > 1


def test_a_saved_model_standardises_new_texts_alike(tmp_path):
    outcome = trained(**DESIGN)
    outcome.standalone().save(tmp_path / "model.json")
    scores = finish(Model.load(tmp_path / "model.json").scores(DATED.texts, DATED.columns))
    vectors = outcome.dataset.vectors.matrix
    assert_allclose(
        scores,
        vectors @ outcome.model.weights + outcome.model.bias,
        atol=1e-12,
    )


def test_naive_bayes_keeps_its_counts():
    experiment = Experiment(DATED, SETTINGS.changed(length=True, learner="naive-bayes"))
    assert finish(fit(experiment)).standalone().vocabulary.means is None
