"""What checking a trace finds."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class CheckResult:
    first_wrong_step: int | None
    """From 1, or None if every step is right."""
    mistakes: list[str] = field(default_factory=list)
    """Names such as "bias-penalised"."""
    conventions: list[str] = field(default_factory=list)
    """Names such as "summed-batch". These differ from the app's way, but are correct."""
    paragraphs: list[str] = field(default_factory=list)
    """The whole report. The first is the verdict. One that starts with spaces is arithmetic."""

    @property
    def correct(self) -> bool:
        return self.first_wrong_step is None

    def as_json(self) -> dict[str, Any]:
        return {
            "correct": self.correct,
            "first_wrong_step": self.first_wrong_step,
            "mistakes": self.mistakes,
            "conventions": self.conventions,
        }

    def __bool__(self) -> bool:
        """So that `assert trace.check()` fails for a wrong loop."""
        return self.correct

    def __repr__(self) -> str:
        wrapped = (
            paragraph if paragraph.startswith(" ") else textwrap.fill(paragraph, 88)
            for paragraph in self.paragraphs
        )
        return "\n\n".join(wrapped)

    def _repr_html_(self) -> str:
        # A notebook would typeset whatever stands between two dollar signs of a student's text.
        verdict, *rest = (html.escape(paragraph) for paragraph in self.paragraphs)
        body = (f"<pre>{text}</pre>" if text.startswith(" ") else f"<p>{text}</p>" for text in rest)
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}"><p><b>{verdict}</b></p>{"".join(body)}</div>'
