"""From each released format of the lesson file to the next, keeping every figure."""

from typing import Any

from explorer.documents import Migration
from explorer.project.migrations import keep_format_1_defaults


def _objects(value: Any) -> list[dict[str, Any]]:
    return [own for own in value if isinstance(own, dict)] if isinstance(value, list) else []


def _from_format_1(lesson: dict[str, Any]) -> None:
    for page in _objects(lesson.get("pages")):
        for stage in _objects([page.get("setup"), page.get("reveal")]):
            for moment in (stage, *_objects(stage.get("pins"))):
                keep_format_1_defaults(moment.get("settings"))


MIGRATIONS: list[Migration] = [_from_format_1]
