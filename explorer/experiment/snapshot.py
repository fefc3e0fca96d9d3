"""One moment of a run, frozen: all that the views draw."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Indices, largest
from explorer.engine.curves import Samples, sample
from explorer.engine.measures import Measures
from explorer.engine.outputs import TIE, predicted_class
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.run import Run
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import StepRecord
from explorer.experiment.dataset import Dataset
from explorer.experiment.step_line import StepLine, step_line
from explorer.maps.atlas import Atlas
from explorer.maps.picture import Picture

_STRONGEST = 20


@dataclass(frozen=True, eq=False)
class Snapshot:
    dataset: Dataset
    atlas: Atlas
    plan: Plan
    step: int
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


def take_snapshot(dataset: Dataset, run: Run) -> Snapshot:
    atlas, record = dataset.atlas, run.record
    assert atlas is not None
    weights, bias = run.trainer.weights.matrix(), run.trainer.weights.biases()
    scores = atlas.inputs @ weights + bias
    measures = run.measures()
    line = step_line(dataset, record) if record else None
    return Snapshot(
        dataset=dataset,
        atlas=atlas,
        plan=run.plan,
        step=run.step,
        weights=weights,
        bias=bias,
        record=record,
        line=line,
        measures=measures,
        now=sample(run.plan, run.step, measures, line.batch_loss if line else np.nan),
        samples=run.curves.samples,
        scores=scores,
        wrong=_wrong(dataset, atlas, scores) & bool(weights.any() or bias.any()),
        picture=atlas.draw(weights, bias, scores, run.plan.stage(run.step).settings.loss),
        strongest=_strongest(weights, run.problem),
        zeros=weights.size - int(np.count_nonzero(weights)),
    )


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
