"""Finding the steps of a run that are worth going to."""

import numpy as np

from explorer.engine.metrics import all_right
from explorer.engine.run import Run
from explorer.errors import Refusal
from explorer.experiment.snapshot import Snapshot
from explorer.work import Progress, Work


def next_mistake(snapshot: Snapshot) -> Work[int]:
    """The next step whose batch holds a text that the model gets wrong before the update."""
    trainer, training, last = snapshot.trainer(), snapshot.problem.training, snapshot.last_step
    while trainer.step < last and not trainer.diverged:
        yield Progress("Looking for a mistake", trainer.step / last)
        stretch = trainer.trace(last - trainer.step)
        predicted = snapshot.problem.task.predict(stretch.scores)
        if len(wrong := np.flatnonzero(~all_right(training.truth[stretch.texts], predicted))):
            return int(stretch.steps[wrong[0]])
    raise Refusal(
        "From here to the end of the run, no step meets a text that the model gets wrong."
    )


def best_validation(snapshot: Snapshot) -> Work[int]:
    """The measured step of the whole run at which the validation loss is lowest."""
    if snapshot.measures.validation is None:
        raise Refusal("There are no validation texts. Raise the validation share, or label more.")
    samples, last = snapshot.samples, snapshot.last_step
    if samples["step"][-1] < last:
        run = Run(snapshot.problem, snapshot.plan)
        yield from run.reach(last)
        samples = run.curves.samples
    samples = samples[samples["step"] <= last]
    return int(samples["step"][samples["validation_loss"].argmin()])
