"""From each released format of the project file to the next, keeping every figure."""

from typing import Any

from explorer.documents import Migration


def keep_format_1_defaults(settings: Any) -> None:
    """Write down what format 1 chose, wherever the default has changed since."""
    if not isinstance(settings, dict):
        return
    if settings.get("plane") == "features":
        settings["axis_words"] = 1


def _from_format_1(project: dict[str, Any]) -> None:
    keep_format_1_defaults(project.get("settings"))


MIGRATIONS: list[Migration] = [_from_format_1]
