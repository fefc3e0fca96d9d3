"""How the window names a model, and says how far its accuracy can be trusted."""

from explorer.experiment.assessment import wilson
from explorer.learners.catalogue import LEARNERS
from explorer.learners.settings import LearnerName

INTERVAL_TIP = (
    "Wilson's 95% interval: where the accuracy on all such texts is likely to lie. "
    "More held-out texts narrow it."
)


def interval(accuracy: float, texts: int) -> str:
    low, high = wilson(accuracy, texts)
    return f"{100 * low:.0f}–{high:.0%}" if high - low > 0.05 else f"{100 * low:.1f}–{high:.1%}"


def learner_title(name: LearnerName) -> str:
    return "SGD, at this step" if name == "sgd" else LEARNERS[name].title
