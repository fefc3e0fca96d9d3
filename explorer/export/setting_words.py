"""Settings in plain words, for a reader who does not have the app open."""

from collections.abc import Collection, Sequence

from explorer.engine.plan import Intervention
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import Pin, settings_used
from explorer.learners.catalogue import LEARNERS
from explorer.wording import brief, counted, one_line, setting_value

_ALWAYS = {
    *("loss", "penalty", "strength", "learning_rate", "optimiser", "batch_size", "epochs", "seed"),
    *("values", "ngrams", "add_k", "validation_share", "lm_order", "lm_smoothing"),
}
_NAMES = {
    "strength": "penalty strength λ",
    "seed": "random seed",
    "hidden": "hidden units",
    "average": "averaged weights",
    "values": "feature values",
    "ngrams": "longest n-gram",
    "min_count": "minimum count",
    "stop_words": "removing stop words",
    "stem": "stemming",
    "pattern": "patterns",
    "add_k": "smoothing k",
    "flip_share": "share of labels flipped",
    "x_feature": "horizontal axis",
    "y_feature": "vertical axis",
    "lm_class": "class",
    "lm_order": "n-gram order",
    "lm_smoothing": "smoothing",
    "lm_k": "smoothing k",
    "lm_discount": "discount",
    "lm_min_count": "minimum count",
}


def settings_in_words(settings: Settings, names: Collection[str]) -> str:
    """Of the settings in `names`, the main ones, and any other that is not at its default."""
    told = _ALWAYS | settings.differences(Settings())
    if settings.penalty == "none":
        told.discard("strength")
    return "; ".join(_phrase(name, value) for name, value in settings if name in told & {*names})


def changes_in_words(changes: Sequence[Intervention]) -> str:
    """Whole sentences, or nothing."""
    sentences = [
        f"Changed after step {change.step:,}: {_phrase(name, value)}."
        for change in changes
        for name, value in change.settings.items()
    ]
    if typed := sum(len(change.weights) for change in changes):
        sentences.append(f"Weights set by hand: {typed:,}.")
    return " ".join(sentences)


def model_in_words(pin: Pin) -> str:
    settings, learner = pin.settings, LEARNERS[pin.settings.learner]
    name = learner.model_title(settings, settings.output)
    if learner.has_steps:
        name += f", after {brief(float(pin.point))} of {counted(settings.epochs, 'epoch')}"
    words = settings_in_words(settings, settings_used(settings) - {"epochs"})
    return f"{name} ({words}). {changes_in_words(pin.interventions)}".strip()


def _phrase(name: str, value: object) -> str:
    if isinstance(value, tuple):
        written = ", ".join(one_line(_entry(entry), 80) for entry in value) or "none"
    else:
        written = one_line(setting_value(value), 80)
    return f"{_NAMES.get(name, name.replace('_', ' '))} = {written}"


def _entry(entry: object) -> str:
    """A word list goes by its name."""
    return str(getattr(entry, "name", entry))
