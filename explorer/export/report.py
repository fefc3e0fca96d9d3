"""A report as plain data. Its PDF and its web page are both written from this."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

FORMATS = {".pdf": "PDF", ".html": "Web page"}
PICTURE_SCALE = 2
"""How many of a picture's pixels make one pixel of the page."""

_NUMBER = re.compile(r"[-+−–∞?\d.,e%/±() ]*")

Role: TypeAlias = Literal["title", "heading", "subheading", "body", "caption", "small"]


class Words(NamedTuple):
    """Plain text, with its line breaks."""

    text: str
    role: Role = "body"


class Question(NamedTuple):
    """A lesson's words, which may have formulas between dollar signs."""

    text: str


class Figure(NamedTuple):
    png: bytes
    caption: str
    settings: str


class Table(NamedTuple):
    cells: Sequence[Sequence[str]]
    caption: str
    settings: str

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is aligned to the right."""
        columns = zip(*self.cells, strict=True)
        return [all(map(_NUMBER.fullmatch, rest)) and any(rest) for _, *rest in columns]


Block: TypeAlias = Words | Question | Figure | Table


class Report(NamedTuple):
    title: str
    blocks: Sequence[Block]
