"""From each released format of the project file to the next, keeping every figure."""

from typing import Any

from explorer.documents import Migration

FORMAT_1_DEFAULTS = {"tidy": False, "scale": False, "split": "random"}
"""What format 1 chose, wherever the default has changed since."""


def with_format_1_axes(settings: dict[str, Any]) -> dict[str, Any]:
    """An axis with no feature named was a single word."""
    return settings | {"axis_words": 1} if settings.get("plane") == "features" else settings


def _from_format_1(project: dict[str, Any]) -> None:
    if isinstance(settings := project.get("settings"), dict):
        project["settings"] = with_format_1_axes(FORMAT_1_DEFAULTS | settings)


MIGRATIONS: list[Migration] = [_from_format_1]
