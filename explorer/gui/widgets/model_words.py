"""How the window names a model, and writes its scores and their intervals."""

from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.gui.state.state import State
from explorer.learners.catalogue import LEARNERS

INTERVAL_TIPS: dict[Metric, str] = {
    "accuracy": "The accuracy on new texts of the same kind is likely to lie in this 95% "
    "confidence interval (Wilson's method). More held-out texts make it narrower.",
    "macro-f1": "The macro F1 on new texts of the same kind is likely to lie in this 95% "
    "confidence interval (bootstrap method). More held-out texts make it narrower.",
}


def metric_title(metric: Metric) -> str:
    name = METRIC_NAMES[metric]
    return name[0].upper() + name[1:]


def interval_text(interval: tuple[float, float], metric: Metric) -> str:
    low, high = interval
    wide = high - low > 0.05
    if metric == "accuracy":
        return f"{100 * low:.0f}–{high:.0%}" if wide else f"{100 * low:.1f}–{high:.1%}"
    return f"{low:.2f}–{high:.2f}" if wide else f"{low:.3f}–{high:.3f}"


def model_title(state: State, learner: str | None = None) -> str:
    """The name of the model in use or, with `learner`, of the one that it would train."""
    settings, problem = state.settings_now, state.dataset and state.dataset.problem
    output = problem.task.output(settings.output) if problem else settings.output
    return LEARNERS[learner or settings.learner].model_title(settings, output)
