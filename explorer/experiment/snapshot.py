"""One moment of a run, frozen: all that the views draw."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats, Indices, largest
from explorer.engine.curves import Samples, sample
from explorer.engine.measures import Measures
from explorer.engine.outputs import TIE, predicted_class
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.run import Run
from explorer.engine.settings import TrainSettings
from explorer.engine.stopping import Stop
from explorer.engine.trainer import StepRecord, Trainer
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.step_line import StepLine, step_line
from explorer.maps.atlas import Atlas
from explorer.maps.picture import Picture

_STRONGEST = 20


@dataclass(frozen=True, eq=False)
class Snapshot:
    experiment: Experiment
    dataset: Dataset
    atlas: Atlas
    plan: Plan
    step: int
    stop: Stop | None
    """Where the run stops early, once it has got that far."""
    weights: Floats
    """(features, columns)"""
    bias: Floats
    record: StepRecord | None
    """The step that led here. None at step 0."""
    line: StepLine | None
    measures: Measures
    now: Samples
    """This step's measures, as one sample."""
    samples: Samples
    """The curves as far as the run has ever gone, which may be past this step."""
    scores: Floats
    """(texts shown, columns)"""
    wrong: Flags
    """(texts shown,): whether the map's question is answered wrongly for a labelled text."""
    picture: Picture
    strongest: Indices
    """(classes, a few): the features that speak most for each class, strongest first."""
    zeros: int
    """How many weights are exactly 0."""

    @property
    def problem(self) -> Problem:
        return self.atlas.problem

    @property
    def settings(self) -> TrainSettings:
        """The settings that the next step will use."""
        return self.plan.stage(self.step).settings

    @property
    def batch_rows(self) -> Indices:
        """The corpus rows of the texts that this step learned from."""
        texts = self.record.taken.texts if self.record else np.zeros(0, np.intp)
        return self.problem.training.rows[texts]

    @property
    def last_step(self) -> int:
        return min(self.plan.last_step, self.stop.step) if self.stop else self.plan.last_step

    def curves_so_far(self) -> Samples:
        reached = int(self.samples["step"].searchsorted(self.step))
        return np.concatenate([self.samples[:reached], self.now])

    def trainer(self) -> Trainer:
        """A trainer of the caller's own, ready to take the next step."""
        trainer = Trainer(self.problem, self.plan)
        if self.record:
            trainer.resume(self.record)
        return trainer

    def redrawn(self, weights: Floats, bias: Floats) -> "Snapshot":
        """For the map alone: this moment as it would look under other weights."""
        scores, wrong, picture = _drawn(self.dataset, self.atlas, weights, bias, self.settings)
        return replace(
            self, weights=weights, bias=bias, scores=scores, wrong=wrong, picture=picture
        )


def take_snapshot(experiment: Experiment, dataset: Dataset, run: Run) -> Snapshot:
    atlas, record = dataset.atlas, run.record
    assert atlas is not None
    weights, bias = run.trainer.weights.matrix(), run.trainer.weights.biases()
    scores, wrong, picture = _drawn(
        dataset, atlas, weights, bias, run.plan.stage(run.step).settings
    )
    measures = run.measures()
    line = step_line(dataset, record) if record else None
    return Snapshot(
        experiment=experiment,
        dataset=dataset,
        atlas=atlas,
        plan=run.plan,
        step=run.step,
        stop=run.stopper.stop,
        weights=weights,
        bias=bias,
        record=record,
        line=line,
        measures=measures,
        now=sample(run.plan, run.step, measures, line.batch_loss if line else np.nan),
        samples=run.curves.samples,
        scores=scores,
        wrong=wrong,
        picture=picture,
        strongest=_strongest(weights, run.problem),
        zeros=weights.size - int(np.count_nonzero(weights)),
    )


def _drawn(
    dataset: Dataset, atlas: Atlas, weights: Floats, bias: Floats, settings: TrainSettings
) -> tuple[Floats, Flags, Picture]:
    scores = atlas.inputs @ weights + bias
    wrong = _wrong(dataset, atlas, scores) & bool(weights.any() or bias.any())
    return scores, wrong, atlas.draw(weights, bias, scores, settings.loss)


def _strongest(weights: Floats, problem: Problem) -> Indices:
    by_class = (
        weights.T if len(problem.columns) == len(problem.classes) else [-weights.T[0], *weights.T]
    )
    return np.array([largest(column, _STRONGEST) for column in by_class])


def _wrong(dataset: Dataset, atlas: Atlas, scores: Floats) -> Flags:
    if atlas.problem.multi_label:
        right = (scores[:, atlas.focus] > TIE) == dataset.members[atlas.rows, atlas.focus]
    else:
        right = dataset.members[atlas.rows, predicted_class(scores)]
    wrong: Flags = ~right & dataset.labelled[atlas.rows]
    return wrong
