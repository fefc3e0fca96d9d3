"""One moment of a run, frozen: all that the views draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats, Indices, largest
from explorer.engine.measures import Measures, Samples, sample
from explorer.engine.network import unit_name
from explorer.engine.plan import Plan
from explorer.engine.replay import trainer_for
from explorer.engine.run import Run
from explorer.engine.settings import Metric, TrainSettings
from explorer.engine.trainer import StepRecord, Stop, Trainer
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.map_data import MapData
from explorer.experiment.replay import StepComparison
from explorer.experiment.step_line import StepLine, step_line
from explorer.experiment.training import Trained
from explorer.learners.learner import Solution
from explorer.maps.layout import MapLayout
from explorer.maps.picture import Picture

_MOST_ARROWS = 16
SMALL_MAP = 2_000_000
"""Multiplications. Up to so many, working out the map twice a frame goes unnoticed."""


@dataclass(frozen=True, eq=False)
class Movement:
    """What a step did to the map."""

    batch: Indices
    """Where the batch's texts are among those shown."""
    starts: Floats | None
    """(2, batch): their places before the update, if they move and are few."""
    before: tuple[Picture, Flags] | None = None
    """The map before the update, and the texts that were wrong on it."""
    pushes: Floats | None = None
    """(texts shown,): how far the words that each shares with the batch moved its scores."""


@dataclass(frozen=True, eq=False)
class Snapshot(MapData):
    """The run's model on its map, with the step that led to it and the curves."""

    experiment: Experiment
    plan: Plan
    stop: Stop | None
    """Where the run stops early, once it has got that far."""
    record: StepRecord | None
    """The step that led here. None at step 0."""
    measures: Measures
    now: Samples
    """This step's measures, as one sample."""
    samples: Samples
    """The curves as far as the run has ever gone, which may be past this step."""
    is_preview: bool
    """To save time in quick play, `measures` and `now` are those of the curves' last sample."""
    is_before_update: bool = False
    """Whether `model` is the one from the start of the step."""

    def __post_init__(self) -> None:
        found = (self.record.step.scores, self.record.step.score_gradients) if self.record else ()
        for array in (self.now, self.samples, *found):
            array.flags.writeable = False

    @property
    def for_map(self) -> "Snapshot":
        """This snapshot or, in quick play of very many texts, one of a fixed sample of them."""
        return self._of_sample or self

    @cached_property
    def _of_sample(self) -> "Snapshot | None":
        sample = self.map_layout.sample if self.is_preview else None
        return replace(self, map_layout=sample) if sample else None

    @cached_property
    def line(self) -> StepLine | None:
        return step_line(self.dataset, self.record) if self.record else None

    @cached_property
    def comparison(self) -> StepComparison | None:
        """In a student's run, their step beside the correct one, if the trace kept it."""
        if not (self.record and (replay := self.experiment.replay)):
            return None
        return replay.comparison(self.step)

    @cached_property
    def movement(self) -> Movement | None:
        if self.is_preview or self.is_before_update or self.record is None or self.set_by_hand:
            return None
        return _movement(self, self.record)

    def drawn(self) -> "Snapshot":
        """With its map worked out now, on the caller's thread."""
        _ = self.for_map.drawing, self.movement
        return self

    @cached_property
    def trained(self) -> Trained:
        """The run as far as this step, as `fit` would return it."""
        experiment = replace(
            self.experiment, settings=self.experiment.settings.changed(learner="sgd")
        )
        solution = Solution(self.model, self.settings.loss, "", self.step, self.curves_so_far())
        return Trained(experiment, self.dataset, solution)

    @property
    def metric(self) -> Metric:
        return self.problem.metric(self.experiment.settings.metric)

    @property
    def first_columns(self) -> Sequence[str]:
        """What the features' weights feed: the classes, or a hidden layer's units."""
        return [*map(unit_name, range(self.plan.settings.hidden))] or self.problem.columns

    @property
    def zeros(self) -> int:
        return self.model.zeros

    @property
    def settings(self) -> TrainSettings:
        """The settings that the next step will use."""
        return self.plan.segment(self.step).settings

    @property
    def batch_rows(self) -> Indices:
        """The corpus rows of the texts that this step learned from."""
        texts = self.record.step.texts if self.record else np.zeros(0, np.intp)
        return self.problem.training.rows[texts]

    @property
    def last_step(self) -> int:
        return min(self.plan.last_step, self.stop.step) if self.stop else self.plan.last_step

    @property
    def set_by_hand(self) -> bool:
        """Whether weights were set just after this step, in place of those that it found."""
        changes = self.plan.interventions
        return any(change.weights and change.step == self.step for change in changes)

    def step_near(self, epochs: float) -> int:
        after = min(self.plan.step_at(max(0.0, epochs)), self.last_step)
        return min(
            max(0, after - 1), after, key=lambda step: abs(self.plan.epochs_at(step) - epochs)
        )

    def strongest(self, class_index: int, count: int) -> Indices:
        """The features that speak most for a class, strongest first."""
        if self.problem.shares_a_column:
            return largest(self.weights[:, 0] * (2 * class_index - 1), count)
        return largest(self.weights[:, class_index], count)

    def curves_so_far(self) -> Samples:
        reached = int(self.samples["step"].searchsorted(self.now["step"][0]))
        return np.concatenate([self.samples[:reached], self.now])

    def trainer(self) -> Trainer:
        """A new trainer, ready to take the next step."""
        trainer = trainer_for(self.problem, self.plan)
        if self.record:
            trainer.resume(self.record)
        return trainer

    @property
    def multiplications(self) -> int:
        """About how many it takes to work out the map."""
        return self.map_layout.inputs.nnz * len(self.model.layers[0].bias) + self.model.size

    def before_update(self) -> "Snapshot":
        """For the map and the bars: this moment with the weights from the start of the step."""
        assert self.record is not None
        model = self.record.before.prediction_model()
        return replace(self, model=model, is_before_update=True, is_preview=False).drawn()


def take_snapshot(
    experiment: Experiment, dataset: Dataset, map_layout: MapLayout, run: Run, is_preview: bool
) -> Snapshot:
    record, samples = run.record, run.curves.samples
    model = run.trainer.model.prediction_model()
    if is_preview and samples["step"][-1] <= run.step:
        measures, now = run.last_sampled, samples[-1:]
    else:
        measures = run.trainer.measures()
        batch_loss = run.batch_loss(record.step if record else None)
        now = sample(run.plan, run.step, measures, batch_loss)
    snapshot = Snapshot(
        experiment=experiment,
        dataset=dataset,
        map_layout=map_layout,
        plan=run.plan,
        step=run.step,
        stop=run.stopper.stop,
        model=model,
        loss=run.plan.segment(run.step).settings.loss,
        record=record,
        measures=measures,
        now=now,
        samples=samples,
        limit=run.peak,
        is_preview=is_preview,
    )
    return snapshot.drawn()


def _movement(snapshot: Snapshot, record: StepRecord) -> Movement:
    map_layout, step, moving = snapshot.map_layout, record.step, snapshot.picture.texts_move
    batch = map_layout.rows.searchsorted(snapshot.batch_rows)
    # The step's scores are not those of averaged weights, which the map shows.
    few = moving and len(batch) <= _MOST_ARROWS and not step.settings.average
    starts = map_layout.places_at(batch, step.scores) if few else None
    if snapshot.multiplications > SMALL_MAP:
        return Movement(batch, starts)
    before, pushes = snapshot.before_update(), None
    if few and step.settings.optimiser == "sgd" and not step.hidden:
        gradient = np.asarray(map_layout.inputs[batch].T @ step.score_gradients)
        pushes = np.abs(np.asarray(map_layout.inputs @ gradient)).max(axis=1)
    return Movement(batch, starts, (before.picture, before.wrong), pushes)
