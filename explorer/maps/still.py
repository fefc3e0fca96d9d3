"""Line moves: texts stand where the finished run sees them, under a line fitted to each step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.model import LinearModel
from explorer.engine.plan import Plan
from explorer.engine.replay import trainer_for
from explorer.engine.trainer import Stopper
from explorer.maps.moving import ScoreAxes
from explorer.maps.picture import Field
from explorer.work import Progress, Work

_STEPS_STUDIED = 80
_TRAIL = 12
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True, eq=False)
class StillAxes:
    """With two sides, across is the final score, and up is x·direction − slope·across − offset."""

    axes: ScoreAxes
    final: LinearModel
    direction: Floats
    slope: float = 0.0
    offset: float = 0.0

    def places(self, inputs: Matrix) -> Floats:
        """(2, texts)"""
        scores = self.final.scores(inputs)
        if self.axes.shape == "triangle":
            return self.axes.directions @ scores.T
        across = self.axes.across(scores)
        return np.array([across, inputs @ self.direction - self.slope * across - self.offset])


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """Fits scores as linear functions of the texts' places."""

    points: Floats
    axes: ScoreAxes

    @cached_property
    def _inverse(self) -> Floats:
        design = np.vstack([self.points, np.ones(self.points.shape[1])])
        return np.asarray(np.linalg.pinv(design.T, 1e-11), float)

    def field(self, region_scores: Floats) -> Field:
        fitted = self._inverse @ region_scores
        return Field(fitted[:2], fitted[2], self.axes.regions, self.axes.cutoff)


@dataclass(frozen=True, eq=False)
class StillLayout:
    axes: StillAxes
    fit: LeastSquares
    """Over the texts shown."""
    limit: float
    steps: Indices
    fields: list[Field]
    """The fit at each of `steps`."""

    def trail(self, step: int) -> tuple[Field, ...]:
        """The latest fits from before `step`, oldest first."""
        return tuple(self.fields[: self.steps.searchsorted(step)][-_TRAIL:])


def lay_out_still(
    axes: ScoreAxes, inputs: Matrix, studied: Matrix, component: Floats, plan: Plan
) -> Work[StillLayout]:
    """Finish a linear model's run, and place `inputs`. The `studied` texts choose the way up."""
    trainer, stopper = trainer_for(axes.problem, plan), Stopper()
    steps, scores, normals = [], [], []
    for goal in np.unique(np.geomspace(1, plan.last_step, _STEPS_STUDIED).round()).tolist():
        while trainer.step < stopper.limit(int(goal)):
            trainer.advance(int(goal) - trainer.step)
            stopper.check(trainer)
            yield Progress("Finishing the run", trainer.step / plan.last_step)
        model = trainer.model.layers[0].prediction_model()
        steps.append(trainer.step)
        scores.append(axes.region_scores(model.scores(studied)))
        if axes.shape == "axis":
            normals.append(_normal(axes, model.weights))
        if stopper.stop:
            break

    still = StillAxes(axes, model, component)
    if normals:
        still = _facing_the_run(still, studied, normals)
    yield Progress("Finishing the run", 1.0)
    fit = LeastSquares(still.places(studied), axes)
    return StillLayout(
        still,
        LeastSquares(still.places(inputs), axes),
        axes.limit(still.final.scores(studied)),
        np.array(steps),
        [fit.field(step_scores) for step_scores in scores],
    )


def _normal(axes: ScoreAxes, weights: Floats) -> Floats:
    """The weights of the score across. A text's best rival varies, so the mean rival stands in."""
    if axes.focus is None or axes.problem.multi_label:
        return axes.across(weights).copy()
    normal: Floats = weights[:, axes.focus] - weights.mean(axis=1)
    return normal


def _facing_the_run(still: StillAxes, studied: Matrix, normals: list[Floats]) -> StillAxes:
    """Up becomes the main way in which the scores of earlier steps differ from the final ones.

    Those scores are centred and normalised, the final direction is removed, and the first singular
    vector is kept. It is a mix of the steps' scores, so the same mix of weights places any text.
    """
    across = still.axes.across(still.final.scores(studied))
    basis = np.column_stack([across, np.ones(len(across))])

    def beside_final(values: Floats) -> tuple[Floats, Floats]:
        line = np.asarray(np.linalg.lstsq(basis, values)[0], float)
        return values - basis @ line, line

    earlier = np.column_stack([np.asarray(studied @ normal) for normal in normals])
    lengths = np.linalg.norm(earlier - earlier.mean(axis=0), axis=0)
    scales = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-12)
    rest = beside_final(earlier * scales)[0]
    sizes, mixes = np.linalg.eigh(rest.T @ rest)
    component = direction = still.direction
    if sizes[-1] > _NEGLIGIBLE**2:
        shares = (mixes[:, -1] * scales).tolist()
        direction = np.asarray(
            sum(share * normal for share, normal in zip(shares, normals, strict=True))
        )
    up, line = beside_final(np.asarray(studied @ direction))
    # A singular vector's sign is arbitrary. Tied to the principal component's, it seldom flips.
    scale = 1 / up.std() if up.std() > 1e-9 else 0.0
    scale *= -1 if up @ (studied @ component) < 0 else 1
    return StillAxes(still.axes, still.final, scale * direction, *(scale * line))
