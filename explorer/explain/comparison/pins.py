"""Models that are kept as rows of the Compare tab."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, NamedTuple

from pydantic import Field

from explorer.corpus.corpus import Part
from explorer.engine.plan import Intervention
from explorer.errors import Refusal
from explorer.experiment.assessment import Assessment, assess
from explorer.experiment.class_changes import ClassChange
from explorer.experiment.cross_validation import CrossValidation, cross_validate
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import SHAPE_THE_RUN, Settings
from explorer.experiment.training import Trained, fit
from explorer.features.settings import CorruptionSettings, FeatureSettings, SplitSettings
from explorer.learners.catalogue import LEARNERS
from explorer.learners.learner import Learner
from explorer.maps.settings import MapSettings
from explorer.options import Options
from explorer.work import Work

PIN_NAMES = "ABCDEFGHIJ"
MOST_PINS = len(PIN_NAMES)
FOLDS = 5


class Pin(Options):
    """How to train a model again. Its figures always come from the texts as they are now."""

    settings: Settings
    interventions: tuple[Intervention, ...] = ()
    position: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=1)]] = (0, 1)
    """The epochs done, as a fraction."""
    name: str = ""
    accuracy: float | None = Field(default=None, ge=0, le=1)
    """On the validation texts, when the row was added."""

    @property
    def point(self) -> Fraction:
        return min(Fraction(*self.position), Fraction(self.settings.epochs))


class Candidate(NamedTuple):
    """All that a row's figures depend on."""

    experiment: Experiment
    point: Fraction

    @classmethod
    def of(cls, pin: Pin, present: Experiment) -> "Candidate":
        """Every row takes the present texts and split, so that all face the same texts."""
        settings = pin.settings.changed(**dict(present.settings.only(SplitSettings)))
        return cls(Experiment(present.corpus, settings, pin.interventions), pin.point)

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.experiment.settings.learner]

    @property
    def key(self) -> Hashable:
        """Equal for candidates that give the same model."""
        run = self.experiment
        names = sorted(settings_used(run.settings) | {"learner", *SplitSettings.model_fields})
        settings = tuple((name, getattr(run.settings, name)) for name in names)
        if not self.learner.has_steps:
            return run.corpus, settings
        return run.corpus, settings, repr(run.interventions), run.replay, self.point

    @property
    def untrained(self) -> bool:
        run = self.experiment
        return self.learner.has_steps and not (self.point or run.interventions or run.replay)

    def pinned(self, validation: Assessment | None = None) -> Pin:
        return Pin(
            settings=self.experiment.settings,
            interventions=self.experiment.interventions,
            position=self.point.as_integer_ratio(),
            accuracy=validation.accuracy if validation else None,
        )

    def in_place_of(self, present: Experiment) -> Experiment:
        """This model, with the present settings of all that is not the model's."""
        settings = self.experiment.settings
        names = {*SHAPE_THE_RUN, "learner", *settings_used(settings)}
        if settings.train_on_axes or present.settings.train_on_axes:
            names |= MapSettings.model_fields.keys()
        settings = present.settings.changed(**{name: getattr(settings, name) for name in names})
        return replace(present, settings=settings, interventions=self.experiment.interventions)


class Outcome(NamedTuple):
    trained: Trained
    training: Assessment
    validation: Assessment | None

    @classmethod
    def of(cls, trained: Trained) -> "Outcome":
        training = assess(trained, Part.TRAINING)
        assert training is not None
        return cls(trained, training, assess(trained, Part.VALIDATION))


def train_row(candidate: Candidate, preparer: Preparer | None = None) -> Work[Outcome]:
    work = fit(candidate.experiment, candidate.point, preparer=preparer, with_curves=True)
    return Outcome.of((yield from work))


def cross_validate_row(
    candidate: Candidate, preparer: Preparer | None = None
) -> Work[CrossValidation]:
    """A run that was added within an epoch finishes that epoch."""
    experiment = candidate.experiment
    if candidate.untrained:
        raise Refusal("This model has not been trained yet.")
    if candidate.learner.has_steps:
        settings = experiment.settings.changed(epochs=max(1, math.ceil(candidate.point)))
        experiment = replace(experiment, settings=settings)
    return (yield from cross_validate(experiment, FOLDS, preparer))


def pin_after(change: ClassChange, pin: Pin) -> Pin:
    settings = change.settings(pin.settings)
    interventions = change.interventions(pin.interventions, settings)
    return pin.changed(settings=settings, interventions=interventions)


def differing_settings(settings: Settings, rows: Sequence[Settings]) -> list[str]:
    """The settings that shape this row's model and another's, with different values."""
    used, others = settings_used(settings), [(row, settings_used(row)) for row in rows]
    return [
        name
        for name in Settings.model_fields
        if name in used
        and any(
            name in theirs and getattr(settings, name) != getattr(row, name)
            for row, theirs in others
        )
    ]


def settings_used(settings: Settings) -> set[str]:
    """The settings that can change a model's predictions, apart from those of the split."""
    of_inputs = {*FeatureSettings.model_fields, *CorruptionSettings.model_fields, "train_on_axes"}
    if settings.train_on_axes:
        of_inputs |= MapSettings.model_fields.keys()
    return of_inputs | LEARNERS[settings.learner].settings_used(settings)
