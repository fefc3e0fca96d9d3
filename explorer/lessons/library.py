"""Lesson files: the bundled ones, and those that teachers hand out."""

import copy
import json
from pathlib import Path
from typing import Any

from explorer import documents
from explorer.bundled import RESOURCES
from explorer.errors import Refusal
from explorer.files import replacing
from explorer.lessons.migrations import MIGRATIONS
from explorer.lessons.schema import KIND, SUFFIX, VERSION, Lesson


def bundled() -> list[Path]:
    return sorted((RESOURCES / "lessons").glob(f"*{SUFFIX}"))


def ready_to_set() -> list[Path]:
    """A lab and a homework, as the lecturer's copies."""
    return sorted((RESOURCES / "assignments").glob(f"*{SUFFIX}"))


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX or documents.looks_like(path, KIND)


def load(path: Path) -> Lesson:
    return documents.read_document(path, KIND, Lesson, MIGRATIONS)


def from_content(content: dict[str, Any], path: Path) -> Lesson:
    """A lesson that is kept inside the file at `path`."""
    return documents.checked(copy.deepcopy(content), path, KIND, Lesson, MIGRATIONS)


def content_of(lesson: Lesson) -> dict[str, Any]:
    # Only what was given is written: a reveal takes all the rest from its page's set-up.
    fields = lesson.model_dump(mode="json", exclude_unset=True)
    return {**documents.heading(KIND, VERSION), **fields}


def save(lesson: Lesson, path: Path) -> None:
    with replacing(path) as temporary:
        text = json.dumps(content_of(lesson), ensure_ascii=False, indent=1)
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace")


def save_for_students(lesson: Lesson, path: Path) -> None:
    """It never replaces a lesson that has keys, since that may be their only copy."""
    if path.is_file() and is_lesson(path) and not load(path).assignment:
        raise Refusal(
            f"{path.name} is a lesson with its answers, so it was not replaced. Give the "
            "students' copy another name."
        )
    save(lesson.for_students(), path)
