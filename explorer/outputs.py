"""Which files an output may replace. The window, the commands and the Python API all ask here."""

import os
from collections.abc import Container, Iterable
from pathlib import Path

from explorer.documents import looks_like
from explorer.errors import Refusal
from explorer.lessons import schema as lesson_schema
from explorer.project import schema as project_schema
from explorer.reading.inputs import spare


def check_target(target: Path, inputs: Iterable[Path] = (), suffixes: Container[str] = ()) -> None:
    """Refuse to write over one of `inputs`, a project or a lesson, by whatever name or link.

    `suffixes` says what is being written: a project may replace a project, and a lesson a lesson.
    """
    spare(inputs, target)
    endings = {path.suffix.lower() for path in (target, Path(os.path.realpath(target)))}
    for kind, suffix in (
        (project_schema.KIND, project_schema.SUFFIX),
        (lesson_schema.KIND, lesson_schema.SUFFIX),
    ):
        if suffix not in suffixes and (suffix in endings or looks_like(target, kind)):
            raise Refusal(f"{target.name} is the name of a {kind}. Give the output another name.")
