"""Lesson files: the bundled ones, and those that teachers hand out."""

import json
from pathlib import Path
from typing import Any

from explorer import documents
from explorer.bundled import RESOURCES
from explorer.files import replacing
from explorer.lessons.migrations import MIGRATIONS
from explorer.lessons.schema import KIND, SUFFIX, VERSION, Lesson


def bundled() -> list[Path]:
    return sorted((RESOURCES / "lessons").glob(f"*{SUFFIX}"))


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX or documents.looks_like(path, KIND)


def load(path: Path) -> Lesson:
    return documents.read_document(path, KIND, Lesson, MIGRATIONS)


def content_of(lesson: Lesson) -> dict[str, Any]:
    # Only what was given is written: a reveal takes all the rest from its page's set-up.
    fields = lesson.model_dump(mode="json", exclude_unset=True)
    return {**documents.heading(KIND, VERSION), **fields}


def save(lesson: Lesson, path: Path) -> None:
    with replacing(path) as temporary:
        text = json.dumps(content_of(lesson), ensure_ascii=False, indent=1)
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace")
