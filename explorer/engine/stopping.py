"""Ending a run early."""

import math
from typing import NamedTuple

from explorer.engine.measures import measure
from explorer.engine.trainer import Trainer


class Stop(NamedTuple):
    step: int
    reason: str


class Stopper:
    """Applies the stopping rules at the end of each epoch, the first time that it is reached."""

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
        if not (settings.stop_loss or settings.patience) or step <= self._looked_at:
            return
        if plan.seen(step) % plan.texts:
            return
        self._looked_at, weights = step, trainer.weights
        now = measure(
            trainer.problem, weights.matrix(), weights.biases(), plan.stage(step).settings
        )
        if now.validation:
            improved = now.validation.loss < self._best
            self._best = min(self._best, now.validation.loss)
            self._epochs_since_best = 0 if improved else self._epochs_since_best + 1
        if now.training.loss < settings.stop_loss:
            self.stop = Stop(step, f"The training loss fell below {settings.stop_loss:g}.")
        elif 0 < settings.patience <= self._epochs_since_best:
            epochs = "an epoch" if settings.patience == 1 else f"{settings.patience} epochs"
            self.stop = Stop(step, f"The validation loss has not improved for {epochs}.")
