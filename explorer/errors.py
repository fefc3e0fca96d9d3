"""The one exception that is meant for users, and sentences that point to an option."""

from collections.abc import Callable
from typing import NamedTuple, Self


class Option(NamedTuple):
    name: str
    """A field of `ReadOptions` or of `Settings`."""
    value: str = ""

    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')} {self.value}".rstrip()


class Message(str):
    """Reads as a command would say it, but keeps its options as data, for the window to name.

    `+` keeps them, and an f-string does not.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        self = super().__new__(
            cls, "".join(p.flag() if isinstance(p, Option) else p for p in parts)
        )
        self.parts = parts
        return self

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    def __str__(self) -> str:
        """Itself, so that `str(refusal)` keeps the options."""
        return self


def option(name: str, value: str = "") -> Message:
    """For a sentence such as `"Choose one with " + option("sheet") + "."`."""
    return Message(Option(name, value))


def worded(text: str | Option, name: Callable[[Option], str]) -> str:
    """`text`, with each option in it as `name` calls it."""
    if isinstance(text, Option):
        return name(text)
    return "".join(worded(p, name) for p in text.parts) if isinstance(text, Message) else text


class Refusal(Exception):
    """Something cannot be done. The message names the cause and the cure, in plain text."""
