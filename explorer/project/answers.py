"""The answers file: a student's answers to one lesson, without a project around them."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import Field

from explorer import documents
from explorer.files import replacing
from explorer.options import Options
from explorer.project.project import Answer, LessonWork

KIND = "answers"
VERSION = 1
SUFFIX = ".sgdanswers"


class AnswersFile(Options):
    author: str = ""
    lesson: str = Field(min_length=1)
    """The lesson's title."""
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    answers: dict[Annotated[int, Field(ge=1)], Answer] = Field(default_factory=dict)
    """By the page's number, from 1."""

    @property
    def lessons(self) -> dict[str, LessonWork]:
        """As a project would hold them."""
        return {self.lesson: LessonWork(answers=self.answers, seed=self.seed)}


def is_answers(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX or documents.looks_like(path, KIND)


def load(path: Path) -> AnswersFile:
    return documents.read_document(path, KIND, AnswersFile)


def save(content: AnswersFile, path: Path) -> None:
    fields = {**documents.heading(KIND, VERSION), **content.model_dump()}
    with replacing(path) as temporary:
        text = json.dumps(fields, ensure_ascii=False, indent=1)
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace")
