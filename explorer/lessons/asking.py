"""What a page asks the student for, and the key that it is checked against."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from explorer.errors import Refusal
from explorer.explain.answers import read_number
from explorer.explain.step.quantities import Quantity
from explorer.options import Options

AnswerKind: TypeAlias = Literal["number", "choice", "text", "goal"]


class Goal(Options):
    """The scores are those on the validation set, from 0 to 1."""

    accuracy: float | None = Field(default=None, ge=0, le=1)
    macro_f1: float | None = Field(default=None, ge=0, le=1)
    most_weights: int | None = Field(default=None, ge=0)
    """The largest number of weights that may be other than 0."""


class Key(Options):
    """The students' copy of an assignment has none."""

    right: str = ""
    """A number as a student would type it, or one of the choices."""
    tolerance: float | None = Field(default=None, ge=0)
    """By default, one unit in the last decimal place of `right`. A whole number is exact."""
    hints: dict[str, str] = Field(default_factory=dict)
    """For each wrong answer that is expected, what to tell the student."""


class Ask(Options):
    kind: AnswerKind
    points: float = Field(default=1, ge=0, le=1000)
    choices: tuple[str, ...] = Field(default=(), max_length=10)
    quantity: Quantity | None = None
    """A number of the page's step, which takes the place of a key."""
    personal: bool = False
    """Whether each student's seed orders the texts, so that each gets another step."""
    goal: Goal | None = None
    key: Key | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind != "number" and (self.quantity or self.personal):
            raise ValueError("only a number can be taken from the run")
        if self.personal and not self.quantity:
            raise ValueError("a personal question needs a quantity of the run")
        return self

    def fault(self) -> str:
        """Why a student's answer could not be checked. It is empty if there is no reason."""
        right = self.key.right if self.key else ""
        if self.kind == "choice" and len({*self.choices}) < max(2, len(self.choices)):
            return "Give at least two choices, all different."
        if self.kind == "choice" and right not in self.choices:
            return "Say which choice is right."
        if self.kind == "goal" and self.goal in (None, Goal()):
            return "Give the score to reach, or the largest number of weights."
        if self.kind == "number" and not self.quantity:
            try:
                for typed in [right, *(self.key.hints if self.key else ())]:
                    read_number(typed)
            except Refusal as refusal:
                return str(refusal) if right else "Give the right number."
        return ""
