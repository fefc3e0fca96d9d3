"""Likely wrong labels: the training texts, ranked by their cross-validated loss."""

from typing import NamedTuple

import numpy as np

from explorer.corpus.corpus import Corpus, Labels, Part, sorted_classes
from explorer.errors import Refusal
from explorer.experiment.cross_validation import in_each_fold, labelled_by_hand
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.training import Trained, prepared_settings
from explorer.features.settings import FeatureSettings, SplitSettings
from explorer.work import Work

MOST_SUSPECTS = 100
_FEWEST_TEXTS = 20
_MANY_TEXTS = 5_000
"""Above this there are five folds in place of ten, to halve the time."""


class Suspect(NamedTuple):
    row: int
    loss: float
    predicted: Labels
    """By the model that did not train on this text."""


def ranking_settings(settings: Settings) -> Settings:
    """The user's split and features, with a model that does not depend on their run."""
    kept = {**dict(settings.only(FeatureSettings)), **dict(settings.only(SplitSettings))}
    fixed = {"learner": "logistic", "values": "tfidf", "class_weight": "balanced"}
    return Settings().changed(**kept | fixed)


def rank_labels(corpus: Corpus, settings: Settings) -> Work[list[Suspect]]:
    """The highest loss comes first. Validation and test texts are neither ranked nor trained on."""
    settings, preparer = ranking_settings(settings), Preparer()
    whole = yield from preparer.prepare(corpus, prepared_settings(settings), with_map=False)
    whole.trainable()
    rows = labelled_by_hand(whole, (Part.TRAINING,))
    if len({corpus.texts[row] for row in rows.tolist()}) < _FEWEST_TEXTS:
        raise Refusal(
            f"Finding wrong labels needs at least {_FEWEST_TEXTS} different training texts. Label "
            "more texts."
        )
    # The same penalty as scikit-learn's C = 3.
    experiment = Experiment(corpus, settings.changed(strength=1 / (6 * len(rows))))
    folds = 5 if len(rows) > _MANY_TEXTS else 10
    found = yield from in_each_fold(experiment, whole, rows, folds, preparer, _worst_held_out)
    suspects = [suspect for fold in found for suspect in fold]
    return sorted(suspects, key=lambda suspect: (-suspect.loss, suspect.row))[:MOST_SUSPECTS]


def _worst_held_out(trained: Trained) -> list[Suspect]:
    problem = trained.problem
    if not len(held_out := problem.validation):
        return []
    scores = trained.model.scores(held_out.matrix)
    losses = problem.loss_on(held_out, "cross-entropy").value(scores, held_out.targets)
    predicted = problem.task.predict(scores)
    return [
        Suspect(
            int(held_out.rows[at]),
            float(losses[at]),
            sorted_classes(problem.classes[column] for column in np.flatnonzero(predicted[at])),
        )
        for at in np.argsort(-losses, kind="stable")[:MOST_SUSPECTS]
    ]
