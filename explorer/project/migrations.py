"""From each released format of the project file to the next, keeping every figure."""

from typing import Any

from explorer.corpus.corpus import is_plus_and_minus
from explorer.documents import Migration

FORMAT_1_DEFAULTS = {"tidy": False, "scale": False, "split": "random"}
"""What format 1 chose, wherever the default has changed since."""
FORMAT_2_DEFAULTS: dict[str, Any] = {"metric": "accuracy", "informal": False}
"""The same for format 2."""


def with_format_1_axes(settings: dict[str, Any]) -> dict[str, Any]:
    """An axis with no feature named was a single word."""
    return settings | {"axis_words": 1} if settings.get("plane") == "features" else settings


def format_1_positive(corpus: object) -> dict[str, Any]:
    """Of the two classes + and -, format 1 took - for the positive one."""
    labels = corpus.get("labels") if isinstance(corpus, dict) else None
    kinds = (
        (text_labels for text_labels in labels if isinstance(text_labels, list))
        if isinstance(labels, list)
        else ()
    )
    names = sorted({str(name) for kind in kinds for name in kind})
    return {"positive": names[1]} if is_plus_and_minus(names) else {}


def _from_format_1(project: dict[str, Any]) -> None:
    if isinstance(settings := project.get("settings"), dict):
        defaults = FORMAT_1_DEFAULTS | format_1_positive(project)
        project["settings"] = with_format_1_axes(defaults | settings)


def _from_format_2(project: dict[str, Any]) -> None:
    pins = project.get("pins")
    for holder in (project, *(pins.values() if isinstance(pins, dict) else ())):
        if isinstance(holder, dict) and isinstance(settings := holder.get("settings"), dict):
            holder["settings"] = FORMAT_2_DEFAULTS | settings
    if isinstance(pins, dict):
        project["pins"] = {letter: _pin_from_format_2(pin) for letter, pin in pins.items()}


def _pin_from_format_2(pin: Any) -> Any:
    """Format 2 also held a row's curves and figures, which were worked out again on opening."""
    try:
        texts, validation = pin["training_texts"], pin["validation"]
        return {
            "settings": pin["settings"],
            "interventions": pin.get("interventions", ()),
            "position": (round(float(pin["curves"]["epochs"][-1]) * int(texts)), texts),
            "name": pin.get("name", ""),
            "accuracy": validation and validation[1],
        }
    except (LookupError, TypeError, ValueError, OverflowError):
        return pin  # It is damaged, which the schema will say.


MIGRATIONS: list[Migration] = [_from_format_1, _from_format_2]
