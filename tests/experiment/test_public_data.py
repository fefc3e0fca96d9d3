import pytest
from sklearn.linear_model import LogisticRegression

from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import snapshots


def accuracies(paths):
    """The snapshot at the end of a default run, its accuracy and LogisticRegression's."""
    (snapshot,) = snapshots(finish(read(paths)).corpus, [None])
    training, validation = snapshot.problem.training, snapshot.problem.validation
    theirs = LogisticRegression(max_iter=1000).fit(training.matrix, training.class_numbers)
    ours = snapshot.measures.validation.accuracy
    return snapshot, ours, theirs.score(validation.matrix, validation.class_numbers)


def test_the_reviews_come_within_three_points_of_logistic_regression(shared):
    snapshot, ours, theirs = accuracies(sorted(shared.glob("data/reviews/*_labelled.txt")))
    assert len(snapshot.dataset.corpus) == 3000
    assert ours == pytest.approx(theirs, abs=0.03)


@pytest.mark.parametrize("name", ["intents.csv", "authors.csv"])
def test_files_of_more_classes_train_well(shared, name):
    snapshot, ours, theirs = accuracies([shared / "data" / name])
    assert len(snapshot.problem.classes) > 2
    assert ours > theirs - 0.03


def test_the_perceptron_passes_over_only_steps_that_change_nothing(shared):
    corpus = finish(read([shared / "data" / "intents.csv"])).corpus
    rule = {"loss": "perceptron", "penalty": "none", "learning_rate": 1}
    plain = finish(fit(Experiment(corpus, Settings().changed(epochs=3, **rule)))).model
    quick = Experiment(corpus, Settings().changed(epochs=3, learner="perceptron"))
    assert (finish(fit(quick)).model.weights == plain.weights).all()
