"""Ending a run early."""

import math
from typing import NamedTuple

from explorer.engine.trainer import Trainer
from explorer.errors import Refusal


class Stop(NamedTuple):
    step: int
    reason: str
    diverged: bool = False


class Diverged(Refusal):
    """A run that was to go to its end blew up. `trainer` is at the step where it stopped."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.stop = trainer, divergence(trainer)
        super().__init__(self.stop.reason)


def divergence(trainer: Trainer) -> Stop:
    """A step changes a text's error by the factor 1 − η(‖x‖² + 1), the 1 being the bias's.

    No text, and so no batch, overshoots while η ≤ 1 / (‖x‖² + 1) for the longest vector x.
    """
    matrix = trainer.problem.training.matrix
    safe = 1 / (float(matrix.multiply(matrix).sum(axis=1).max()) + 1)
    unit = 10.0 ** math.floor(math.log10(safe))
    return Stop(
        trainer.step,
        f"Least squares diverged at step {trainer.step:,}: the steps overshot more and more, "
        f"until a score passed {trainer.runaway_score:,.0f}. Lower the learning rate: "
        f"at {math.floor(safe / unit) * unit:g}, no step overshoots on these texts.",
        diverged=True,
    )


class Stopper:
    """Stops a run that diverges, and applies the stopping rules as each epoch first ends."""

    def __init__(self) -> None:
        self.stop: Stop | None = None
        self._looked_at = 0
        self._best = math.inf
        self._epochs_since_best = 0

    def limit(self, goal: int) -> int:
        return min(goal, self.stop.step) if self.stop else goal

    def look(self, trainer: Trainer) -> None:
        plan, step = trainer.plan, trainer.step
        settings = plan.settings
        if trainer.diverged:
            self.stop = self.stop or divergence(trainer)
            return
        if not (settings.stop_loss or settings.patience) or step <= self._looked_at:
            return
        if plan.seen(step) % plan.texts:
            return
        self._looked_at, now = step, trainer.measures()
        if now.validation:
            improved = now.validation.loss < self._best
            self._best = min(self._best, now.validation.loss)
            self._epochs_since_best = 0 if improved else self._epochs_since_best + 1
        if now.training.loss < settings.stop_loss:
            self.stop = Stop(step, f"The training loss fell below {settings.stop_loss:g}.")
        elif 0 < settings.patience <= self._epochs_since_best:
            epochs = "an epoch" if settings.patience == 1 else f"{settings.patience} epochs"
            self.stop = Stop(step, f"The validation loss has not improved for {epochs}.")
