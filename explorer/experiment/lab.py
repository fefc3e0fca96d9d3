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
from explorer.maps.atlas import Atlas
from explorer.work import Work


class Frame(NamedTuple):
    dataset: Dataset
    snapshot: Snapshot | None
    """None if the dataset has trouble."""
    goal: int = 0
    """The step that was asked for. The snapshot is of an earlier one if time ran out."""


class Lab:
    """Holds the dataset and the run between frames. Only one thread at a time may use it."""

    def __init__(self) -> None:
        self._preparer = Preparer()
        self._prepared: tuple[Experiment, Dataset] | None = None
        self._run: Run | None = None
        self._focus: int | None = None
        """That of the map whose view the run keeps track of."""
        self._still: tuple[Atlas, Plan, Atlas] | None = None
        self._refused: tuple[Dataset, Dataset] | None = None

    def frame(
        self,
        experiment: Experiment,
        epochs: Fraction,
        seconds: float = math.inf,
        *,
        hurried: bool = False,
    ) -> Work[Frame]:
        """The experiment once `epochs` passes are done, training for at most `seconds`."""
        dataset = yield from self.dataset(experiment)
        if (atlas := dataset.atlas) is None:
            self._run = None
            return Frame(dataset, None)
        run = self._run_of(experiment, atlas)
        if experiment.settings.plane == "still" and atlas.plane is None:
            atlas = yield from self._standing_still(atlas, run.plan)
        goal = min(run.plan.step_at(epochs), run.plan.last_step)
        yield from run.reach(goal, seconds)
        hurried = hurried and run.step < run.stopper.limit(run.plan.last_step)
        snapshot = take_snapshot(experiment, dataset, atlas, run, hurried)
        return Frame(dataset, snapshot, run.stopper.limit(goal))

    def dataset(self, experiment: Experiment) -> Work[Dataset]:
        if self._prepared is None or not _same_data(self._prepared[0], experiment):
            dataset = yield from self._preparer.prepare(experiment.corpus, experiment.settings)
            self._prepared = experiment, dataset
        dataset = self._prepared[1]
        if dataset.problem and (misfit := experiment.plan(dataset.problem).misfit(dataset.problem)):
            return self._with_trouble(dataset, misfit)
        return dataset

    def _with_trouble(self, dataset: Dataset, trouble: str) -> Dataset:
        """The same object each time, since views tell datasets apart by identity."""
        known = self._refused
        if known is None or known[0] is not dataset or known[1].trouble != trouble:
            refused = replace(dataset, trouble=trouble, problem=None, atlas=None, input_plane=None)
            known = self._refused = dataset, refused
        return known[1]

    def _run_of(self, experiment: Experiment, atlas: Atlas) -> Run:
        problem, run = atlas.problem, self._run
        plan = experiment.plan(problem)
        same_map = run is not None and run.problem is problem and atlas.focus == self._focus
        if run is None or not same_map or not plan.same_steps(run.plan):
            run = self._run = Run(problem, plan, atlas.limit)
            self._focus = atlas.focus
        elif plan.last_step != run.plan.last_step:
            run.lengthen(plan)
        return run

    def _standing_still(self, atlas: Atlas, plan: Plan) -> Work[Atlas]:
        if self._still is None or self._still[:2] != (atlas, plan):
            self._still = atlas, plan, (yield from atlas.standing_still(plan))
        return self._still[2]


def _same_data(one: Experiment, other: Experiment) -> bool:
    differing = one.settings.differences(other.settings)
    return one.corpus is other.corpus and not differing & SHAPE_THE_DATASET
