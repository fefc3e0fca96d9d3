"""Answering "what does this experiment look like at this point?", reusing all that it can."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from explorer.engine.plan import Plan
from explorer.engine.run import Run
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import SHAPE_THE_DATASET
from explorer.experiment.snapshot import Snapshot, take_snapshot
from explorer.experiment.transform import Transform
from explorer.maps.layout import MapLayout
from explorer.work import Work


class Frame(NamedTuple):
    dataset: Dataset
    snapshot: Snapshot | None
    """None if the dataset has trouble."""
    goal: int = 0
    """The step that was asked for. The snapshot is of an earlier one if time ran out."""


class RunCache:
    """Holds the dataset and the run between frames. Only one thread at a time may use it."""

    def __init__(self, preparer: Preparer | None = None) -> None:
        self._preparer = preparer or Preparer()
        self._prepared: tuple[Experiment, Dataset] | None = None
        self._run: Run | None = None
        self._focus: int | None = None
        """The label in focus on the map whose axis limit the run tracks."""
        self._still: tuple[MapLayout, Plan, MapLayout] | None = None
        self._refused: tuple[Dataset, Dataset] | None = None

    def frame(
        self,
        experiment: Experiment,
        epochs: Fraction,
        seconds: float = math.inf,
        *,
        is_preview: bool = False,
    ) -> Work[Frame]:
        """The experiment once `epochs` passes are done, training for at most `seconds`."""
        dataset = yield from self.dataset(experiment)
        if (map_layout := dataset.map_layout) is None:
            self._run = None
            return Frame(dataset, None)
        run = self._run_of(experiment, map_layout)
        settings = experiment.settings
        if settings.plane == "still" and not (map_layout.plane or settings.hidden):
            map_layout = yield from self._standing_still(map_layout, run.plan)
        goal = min(run.plan.step_at(epochs), run.plan.last_step)
        yield from run.reach(goal, seconds)
        is_preview = is_preview and run.step < run.stopper.limit(run.plan.last_step)
        snapshot = take_snapshot(experiment, dataset, map_layout, run, is_preview)
        return Frame(dataset, snapshot, run.stopper.limit(goal))

    def dataset(self, experiment: Experiment) -> Work[Dataset]:
        if self._prepared is None or not _same_data(self._prepared[0], experiment):
            dataset = yield from self._preparer.prepare(experiment.corpus, experiment.settings)
            self._prepared = experiment, dataset
        dataset = self._prepared[1]
        if dataset.problem and (
            trouble := experiment.plan(dataset.problem).trouble(dataset.problem)
        ):
            return self._with_trouble(dataset, trouble)
        return dataset

    def _with_trouble(self, dataset: Dataset, trouble: str) -> Dataset:
        """The same object each time, since views tell datasets apart by identity."""
        known = self._refused
        if known is None or known[0] is not dataset or known[1].trouble != trouble:
            refused = replace(
                dataset, trouble=trouble, problem=None, map_layout=None, transform=Transform()
            )
            known = self._refused = dataset, refused
        return known[1]

    def _run_of(self, experiment: Experiment, map_layout: MapLayout) -> Run:
        problem, run = map_layout.problem, self._run
        plan = experiment.plan(problem)
        same_map = run is not None and run.problem is problem and map_layout.focus == self._focus
        if run is None or not same_map or not plan.same_steps(run.plan):
            run = self._run = Run(problem, plan, map_layout.limit)
            self._focus = map_layout.focus
        elif plan.last_step != run.plan.last_step:
            run.lengthen(plan)
        return run

    def _standing_still(self, map_layout: MapLayout, plan: Plan) -> Work[MapLayout]:
        if self._still is None or self._still[:2] != (map_layout, plan):
            self._still = map_layout, plan, (yield from map_layout.standing_still(plan))
        return self._still[2]


def _same_data(one: Experiment, other: Experiment) -> bool:
    differing = one.settings.differences(other.settings)
    return one.corpus is other.corpus and not differing & SHAPE_THE_DATASET
