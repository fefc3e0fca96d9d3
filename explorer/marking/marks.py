"""What marking finds, and its table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from explorer.project.project import LessonWork

Value: TypeAlias = str | float
Kind: TypeAlias = Literal["", "project", "answers", "trace", "predictions"]

COLUMNS = (
    "file", "author", "step", "validation_accuracy", "test_accuracy", "test_macro_f1", "settings",
    "notes", "problem", "times_unsealed", "kind", "training_texts", "validation_texts",
    "training_changes", "trace_correct", "trace_mistakes", "score", "out_of",
)  # fmt: skip


class Question(NamedTuple):
    page: int
    points: float | None = None
    """None if it is not marked automatically: it asks for free text, or there is no key."""


class MarkedAnswer(NamedTuple):
    text: str
    earned: float | None = None
    feedback: str = ""
    """Why it earned that. It gives the key away, so it is only for the marker."""


@dataclass
class Submission:
    """One file. It is filled in bit by bit, so that a refusal keeps what is known by then."""

    path: Path
    kind: Kind = ""
    """Empty if the file could not be read as anything that is marked."""
    cells: dict[str, Value] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    lessons: Mapping[str, LessonWork] = field(default_factory=dict)
    answers: dict[int, MarkedAnswer] = field(default_factory=dict)
    """By the page's number."""


@dataclass(frozen=True)
class Marks:
    submissions: Sequence[Submission]
    questions: Sequence[Question]
    notes: Sequence[str]
    """About the lecturer's own files, and so about no student."""

    @property
    def columns(self) -> list[str]:
        numbers = range(1, len(self.questions) + 1)
        return [*COLUMNS, *(f"q{n}{end}" for end in ("", "_answer", "_feedback") for n in numbers)]

    def cells_of(self, submission: Submission) -> dict[str, Value]:
        """By column, in the table's order. A cell with nothing to say is an empty string."""
        cells = submission.cells | {
            "file": str(submission.path),
            "kind": submission.kind,
            "problem": " ".join(dict.fromkeys(submission.problems)),
        }
        for number, question in enumerate(self.questions, 1):
            if answer := submission.answers.get(question.page):
                cells[f"q{number}_answer"] = answer.text
                cells[f"q{number}_feedback"] = answer.feedback
                if answer.earned is not None:
                    cells[f"q{number}"] = answer.earned
        return {name: cells.get(name, "") for name in self.columns}

    def table(self) -> list[list[Value]]:
        """The headings, then a row for each file."""
        return [[*self.columns], *([*self.cells_of(one).values()] for one in self.submissions)]
