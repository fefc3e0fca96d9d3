"""From each released format of the project file to the next, keeping every figure."""

from typing import Any

from explorer.corpus.corpus import is_plus_and_minus
from explorer.documents import Migration

FORMAT_1_DEFAULTS = {"tidy": False, "scale": False, "split": "random"}
"""What format 1 chose, wherever the default has changed since."""


def with_format_1_axes(settings: dict[str, Any]) -> dict[str, Any]:
    """An axis with no feature named was a single word."""
    return settings | {"axis_words": 1} if settings.get("plane") == "features" else settings


def format_1_positive(corpus: object) -> dict[str, Any]:
    """Of the two classes + and -, format 1 took - for the positive one."""
    labels = corpus.get("labels") if isinstance(corpus, dict) else None
    kinds = (own for own in labels if isinstance(own, list)) if isinstance(labels, list) else ()
    names = sorted({str(name) for kind in kinds for name in kind})
    return {"positive": names[1]} if is_plus_and_minus(names) else {}


def _from_format_1(project: dict[str, Any]) -> None:
    if isinstance(settings := project.get("settings"), dict):
        defaults = FORMAT_1_DEFAULTS | format_1_positive(project)
        project["settings"] = with_format_1_axes(defaults | settings)


MIGRATIONS: list[Migration] = [_from_format_1]
