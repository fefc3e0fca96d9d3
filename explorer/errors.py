"""The one exception that is meant for users, and messages that name an option."""

from collections.abc import Callable
from string import Formatter
from typing import LiteralString, NamedTuple, Self


class Option(NamedTuple):
    name: str
    """A field of `ReadOptions` or of `Settings`."""
    value: str = ""

    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')} {self.value}".rstrip()


class Message(str):
    """A string that shows its options as command-line flags, and also keeps them as data.

    The window uses the data to name its own controls. `+` and f-strings give a plain string, so
    make every message with `message`.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        self = super().__new__(
            cls, "".join(p.flag() if isinstance(p, Option) else p for p in parts)
        )
        self.parts = parts
        return self

    def __str__(self) -> str:
        """Itself, so that `str(refusal)` keeps the options."""
        return self


def message(template: LiteralString, /, **parts: object) -> Message:
    """Fill in a template such as `"{source} has no sheet “{name}”. Choose one with {--sheet}."`.

    `{--sheet}` and `{--header no}` are options. Any other field names one of `parts`, which may
    itself be an `Option` or a `Message`. Only the template is parsed, so pass a user's text as a
    part, and never make the template with an f-string.
    """
    pieces: list[str | Option] = []
    for words, field, spec, _ in Formatter().parse(template):
        pieces.append(words)
        if field is None:
            continue
        if field.startswith("--"):
            name, _, value = field.removeprefix("--").partition(" ")
            pieces.append(Option(name.replace("-", "_"), value))
        else:
            part = parts[field]
            pieces.append(part if isinstance(part, Option | Message) else format(part, spec or ""))
    return Message(*pieces)


def worded(text: str | Option, name: Callable[[Option], str]) -> str:
    """`text`, with each option in it as `name` calls it."""
    if isinstance(text, Option):
        return name(text)
    return "".join(worded(p, name) for p in text.parts) if isinstance(text, Message) else text


class Refusal(Exception):
    """Something cannot be done. The message names the cause and the cure, in plain text."""
