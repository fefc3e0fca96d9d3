"""One moment of a run, frozen: all that the views draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Flags, Floats, Indices, largest
from explorer.engine.losses import calibrated
from explorer.engine.measures import Measures, Samples, sample
from explorer.engine.model import LinearModel
from explorer.engine.network import Classifier, Network, unit_name
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.run import Run
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import StepRecord, Stop, Trainer
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.step_line import StepLine, step_line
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
class Snapshot:
    experiment: Experiment
    dataset: Dataset
    map_layout: MapLayout
    plan: Plan
    step: int
    stop: Stop | None
    """Where the run stops early, once it has got that far."""
    model: Classifier
    """The one that is judged: with averaging, the mean of the weights so far."""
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
    limit: float | None
    """How far the view of moving texts reaches. None fits it to them."""
    movement: Movement | None
    hurried: bool
    """To save time in quick play, `measures` and `now` are those of the curves' last sample."""

    def __post_init__(self) -> None:
        found = (self.record.step.scores, self.record.step.slopes) if self.record else ()
        for array in (self.now, self.samples, self.scores, self.wrong, self.picture.points, *found):
            array.flags.writeable = False

    @property
    def network(self) -> Network | None:
        return self.model if isinstance(self.model, Network) else None

    @property
    def weights(self) -> Floats:
        """(features, columns). A word has no one weight in a network, so ask `network` first."""
        assert isinstance(self.model, LinearModel)
        return self.model.weights

    @property
    def bias(self) -> Floats:
        """(columns,)"""
        return self.model.layers[-1].bias

    @property
    def first_columns(self) -> Sequence[str]:
        """What the features' weights feed: the classes, or a hidden layer's units."""
        return [*map(unit_name, range(self.plan.settings.hidden))] or self.problem.columns

    @property
    def zeros(self) -> int:
        return self.model.zeros

    @property
    def problem(self) -> Problem:
        return self.map_layout.problem

    @property
    def settings(self) -> TrainSettings:
        """The settings that the next step will use."""
        return self.plan.segment(self.step).settings

    @property
    def untrained(self) -> bool:
        """Whether every weight and bias is 0, so that the model prefers no class anywhere."""
        return self.model.untrained

    @property
    def calibrated(self) -> bool:
        """Whether the loss in use makes the squashed scores true probabilities."""
        return calibrated(self.settings.loss, len(self.problem.classes))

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
        """Whether weights were set just after this step, so that they are not the step's own."""
        return any(own.weights and own.step == self.step for own in self.plan.interventions)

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
        """A trainer of the caller's own, ready to take the next step."""
        trainer = Trainer(self.problem, self.plan)
        if self.record:
            trainer.resume(self.record)
        return trainer

    @property
    def multiplications(self) -> int:
        """About how many it takes to work out the map."""
        return self.map_layout.inputs.nnz * len(self.model.layers[0].bias) + self.model.size

    def before_update(self) -> "Snapshot":
        assert self.record is not None
        return self.redrawn(self.record.before.judged())

    def redrawn(self, model: Classifier) -> "Snapshot":
        """For the map and the bars: this moment as it would look under other weights."""
        scores, wrong, picture = _drawn(
            self.dataset, self.map_layout, model, self.settings, self.step, self.limit
        )
        return replace(
            self, model=model, scores=scores, wrong=wrong, picture=picture, movement=None
        )


def take_snapshot(
    experiment: Experiment, dataset: Dataset, map_layout: MapLayout, run: Run, hurried: bool
) -> Snapshot:
    record, samples = run.record, run.curves.samples
    model = run.trainer.model.judged()
    settings = run.plan.segment(run.step).settings
    scores, wrong, picture = _drawn(dataset, map_layout, model, settings, run.step, run.peak)
    line = step_line(dataset, record) if record else None
    if hurried and samples["step"][-1] <= run.step:
        measures, now = run.last_sampled, samples[-1:]
    else:
        measures = run.trainer.measures()
        now = sample(run.plan, run.step, measures, line.batch_loss if line else np.nan)
    snapshot = Snapshot(
        experiment=experiment,
        dataset=dataset,
        map_layout=map_layout,
        plan=run.plan,
        step=run.step,
        stop=run.stopper.stop,
        model=model,
        record=record,
        line=line,
        measures=measures,
        now=now,
        samples=samples,
        scores=scores,
        wrong=wrong,
        picture=picture,
        limit=run.peak,
        movement=None,
        hurried=hurried,
    )
    if hurried or record is None or snapshot.set_by_hand:
        return snapshot
    return replace(snapshot, movement=_movement(snapshot, record))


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
        gradient = np.asarray(map_layout.inputs[batch].T @ step.slopes)
        pushes = np.abs(np.asarray(map_layout.inputs @ gradient)).max(axis=1)
    return Movement(batch, starts, (before.picture, before.wrong), pushes)


def _drawn(
    dataset: Dataset,
    map_layout: MapLayout,
    model: Classifier,
    settings: TrainSettings,
    step: int,
    limit: float | None,
) -> tuple[Floats, Flags, Picture]:
    scores, answers, picture = map_layout.draw(model, settings.loss, step, limit)
    truth, trained = dataset.truth_on_map, not model.untrained
    return scores, (answers != truth) & (truth >= 0) & trained, picture
