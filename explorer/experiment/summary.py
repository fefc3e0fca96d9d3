"""Training for a command or a script, and the figures that `train --json` prints."""

import math
from typing import Any, NamedTuple

from explorer.corpus.corpus import Part
from explorer.engine.settings import Metric
from explorer.errors import Refusal, message
from explorer.experiment.assessment import Assessment, assess
from explorer.experiment.checks import check_held_out, check_names, held_out_notes
from explorer.experiment.cross_validation import CrossValidation, cross_validate
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.training import Trained, fit
from explorer.experiment.uncertainty import interval
from explorer.learners.learner import FitRequest
from explorer.work import Work

PART_NAMES = {Part.TRAINING: "train", Part.VALIDATION: "validation", Part.TEST: "test"}


class Results(NamedTuple):
    trained: Trained
    parts: dict[Part, Assessment]
    """The parts that have texts."""
    cross_validation: CrossValidation | None

    @property
    def metric(self) -> Metric:
        return self.trained.problem.metric(self.trained.experiment.settings.metric)

    @property
    def facts(self) -> dict[str, Any]:
        trained = self.trained
        request = FitRequest(trained.experiment.settings, trained.experiment.interventions)
        return trained.learner.facts(trained.problem, request, trained.solution)

    @property
    def notes(self) -> list[str]:
        """What the reader of the figures should know about the held-out texts."""
        notes, folded = held_out_notes(self.trained.dataset), self.cross_validation
        return [*notes, folded.note] if folded and folded.note else notes

    def as_json(self) -> Work[dict[str, Any]]:
        summary = {"learner": self.trained.learner.name, "model": self.trained.title}
        figures: dict[str, Any] = {**summary, "metric": self.metric, **self.facts}
        for part, name in PART_NAMES.items():
            figures[name] = (yield from _figures(self.parts[part])) if part in self.parts else None
        if folded := self.cross_validation:
            figures["cross_validation"] = {
                "accuracy": [fold.accuracy for fold in folded.folds],
                "macro_f1": [fold.macro_f1 for fold in folded.folds],
                "overall": (yield from _figures(folded.overall)),
            }
        return figures


def train_and_score(
    experiment: Experiment,
    step: int | None = None,
    folds: int | None = None,
    preparer: Preparer | None = None,
) -> Work[Results]:
    """Refuses whatever the window would only show a mark for."""
    if folds is not None and step is not None:
        raise Refusal(
            message(
                "Each fold trains to the end, so {--step} cannot go with {--folds}. Lower the "
                "epochs instead."
            )
        )
    check_held_out(experiment.corpus, experiment.settings)
    preparer = preparer or Preparer()
    trained = yield from fit(experiment, step, preparer=preparer)
    check_names(experiment.settings, trained.dataset)
    parts = {part: found for part in PART_NAMES if (found := assess(trained, part))}
    folded = None if folds is None else (yield from cross_validate(experiment, folds, preparer))
    return Results(trained, parts, folded)


def _figures(found: Assessment) -> Work[dict[str, Any]]:
    return {
        "texts": len(found),
        "loss": None if math.isnan(found.loss) else found.loss,  # JSON has no NaN.
        "accuracy": found.accuracy,
        "accuracy_interval": list((yield from interval(found, "accuracy"))),
        "macro_f1": found.macro_f1,
        "macro_f1_interval": list((yield from interval(found, "macro-f1"))),
        "micro_f1": found.micro_f1,
        "baseline": {"accuracy": found.baseline.accuracy, "macro_f1": found.baseline.macro_f1},
    }
