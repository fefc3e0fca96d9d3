"""How accuracy, precision, recall and F1 are written."""

import math

from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.experiment.snapshot import Snapshot
from explorer.wording import percent, proportion


def score_text(score: float, metric: Metric) -> str:
    """Accuracy is written as a percentage, and macro F1 as a number from 0 to 1."""
    return percent(score) if metric == "accuracy" else proportion(score)


def axis_scale(metric: Metric) -> int:
    """What a score is multiplied by in a chart: accuracy is drawn as a percentage."""
    return 100 if metric == "accuracy" else 1


def headline(snapshot: Snapshot, whose: str = "Validation") -> str:
    measures, metric = snapshot.measures, snapshot.metric
    score = score_text((measures.validation or measures.training).by(metric), metric)
    return f"{whose if measures.validation else 'Training'} {METRIC_NAMES[metric]} {score}"


def place_in_run(snapshot: Snapshot) -> str:
    epoch = max(1, math.ceil(snapshot.plan.epochs_at(snapshot.step)))
    return f"step {snapshot.step:,} of {snapshot.plan.last_step:,} (epoch {epoch:,})"
