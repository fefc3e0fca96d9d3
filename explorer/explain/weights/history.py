"""Where one weight came from: the texts' pushes, the penalty, and whatever was set by hand.

    w = Σ pushes + Σ penalty moves + Σ changes by hand,   a push being −(η / B) · x · ∂loss/∂z

The run is replayed, and the engine's trace gives each step's ∂loss/∂z and the new weight. What
the pushes leave of a step's change is the penalty's move. That sum holds for plain SGD alone: under
another optimiser, or with averaging, only the curve is of use.
"""

from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from explorer.arrays import Floats, Indices, largest
from explorer.engine.network import Trainable
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.replay import trainer_for
from explorer.experiment.snapshot import Snapshot
from explorer.explain.weights.choosing import OneWeight
from explorer.work import Progress, Work

_MOST_TEXTS = 40
_MOST_POINTS = 4000
_MOST_CHECKPOINTS, _CHECKPOINT_BYTES = 32, 2**26


@dataclass(frozen=True, eq=False)
class WordHistory:
    snapshot: Snapshot
    subject: OneWeight
    curve: Floats
    """(3, points): step, epochs and weight, as far as the replay has ever gone."""
    rows: Indices
    """The corpus rows of the texts that pushed most, either way, strongest first."""
    amounts: Floats
    """What each of those pushed, over all its steps."""
    times: Indices
    """In how many steps each of those pushed."""
    texts: int
    """How many texts have pushed."""
    pushes: float
    penalty: float
    by_hand: float | None
    """None if the weight was never set by hand."""

    @property
    def weight(self) -> float:
        """Read from the model itself, not from the replay."""
        return self.subject.read(self.snapshot.weights, self.snapshot.bias)


@dataclass
class _Totals:
    """The running totals of one weight."""

    amounts: Floats
    times: Indices
    weight: float = 0.0
    penalty: float = 0.0
    by_hand: float | None = None


@dataclass(eq=False)
class Replay:
    """Follows one weight through one run, going on from the nearest step that it remembers.

    Only one thread at a time may use it.
    """

    problem: Problem
    plan: Plan
    subject: OneWeight
    _checkpoints: dict[int, tuple[Trainable, _Totals]] = field(default_factory=dict)
    _points: list[tuple[int, float, float]] = field(default_factory=list)
    _checkpoint_gap: int = 64
    _point_gap: int = 1

    def follows(self, snapshot: Snapshot, subject: OneWeight) -> bool:
        same = snapshot.problem is self.problem and subject == self.subject
        return same and snapshot.plan.same_steps(self.plan)

    def history(self, snapshot: Snapshot) -> Work[WordHistory]:
        goal = snapshot.step
        if not self._checkpoints:
            self._begin()
        nearest = max(step for step in self._checkpoints if step <= goal)
        if not nearest <= self._trainer.step <= goal:
            model, totals = self._checkpoints[nearest]
            self._trainer.restore(nearest, model)
            self._totals = deepcopy(totals)
        while self._trainer.step < goal:
            yield Progress("Replaying the run", self._trainer.step / goal)
            self._advance(goal)
        totals = self._totals
        pushers = np.flatnonzero(totals.times)
        most = pushers[largest(np.abs(totals.amounts[pushers]), _MOST_TEXTS)]
        return WordHistory(
            snapshot=snapshot,
            subject=self.subject,
            curve=np.array(self._points).T,
            rows=self.problem.training.rows[most],
            amounts=totals.amounts[most],
            times=totals.times[most],
            texts=len(pushers),
            pushes=float(totals.amounts.sum()),
            penalty=totals.penalty,
            by_hand=totals.by_hand,
        )

    def _begin(self) -> None:
        texts, self._values = len(self.problem.training), self.subject.inputs(self.problem)
        self._trainer = trainer_for(self.problem, self.plan)
        self._totals = _Totals(np.zeros(texts), np.zeros(texts, np.intp))
        self._intervene()
        self._totals.weight = self._trainer.model.layers[0].prediction_weight(*self.subject)
        self._points.append((0, 0.0, self._totals.weight))
        self._remember()

    def _advance(self, goal: int) -> None:
        """One trace, whose steps share an epoch and a segment."""
        plan, totals, first = self.plan, self._totals, self._trainer.step
        settings = plan.segment(first).settings
        trace = self._trainer.trace(goal - first, *self.subject)
        pushes = (
            -trace.rates * self._values[trace.texts] * trace.score_gradients[:, self.subject.column]
        )
        # No text comes twice in an epoch, so these additions cannot collide.
        totals.amounts[trace.texts] += pushes
        totals.times[trace.texts] += pushes != 0
        if self.subject.feature is not None and settings.penalty != "none" and settings.strength:
            totals.penalty += trace.watched[-1] - totals.weight - float(pushes.sum())
        for step, weight in enumerate(trace.watched, first + 1):
            totals.weight = weight
            if step == self._trainer.step:
                self._intervene()
            if step % self._point_gap == 0 and step > self._points[-1][0]:
                self._points.append((step, plan.seen(step) / plan.texts, totals.weight))
        if len(self._points) > _MOST_POINTS:
            self._point_gap *= 2
            self._points = self._points[::2]
        if self._trainer.step >= max(self._checkpoints) + self._checkpoint_gap:
            self._remember()

    def _intervene(self) -> None:
        totals, problem = self._totals, self.problem
        for change in self.plan.interventions:
            if change.step != self._trainer.step:
                continue
            for weight in change.weights_in(problem, self.plan.settings).values():
                if (weight.feature, weight.column) == self.subject.names(problem):
                    now = self._trainer.model.layers[0].prediction_weight(*self.subject)
                    totals.by_hand = (totals.by_hand or 0.0) + now - totals.weight
                    totals.weight = now

    def _remember(self) -> None:
        """Keep this step to come back to. When memory is short, keep every other one."""
        model = self._trainer.model
        self._checkpoints[self._trainer.step] = model.copy(), deepcopy(self._totals)
        size = model.layers[0].nbytes + 2 * self._totals.amounts.nbytes
        if len(self._checkpoints) > min(_MOST_CHECKPOINTS, max(1, _CHECKPOINT_BYTES // size)):
            self._checkpoints = dict(list(self._checkpoints.items())[::2])
            self._checkpoint_gap *= 2
