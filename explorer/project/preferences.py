"""Choices that last from one start to the next, each a word in a file of its own."""

from collections.abc import Container
from contextlib import suppress

from explorer.project.folders import own_folder


def remembered(name: str, among: Container[str | None]) -> str | None:
    with suppress(OSError, UnicodeError):
        if (choice := (own_folder() / name).read_text(encoding="utf-8")) in among:
            return choice
    return None


def remember(name: str, choice: str | None) -> None:
    with suppress(OSError):
        own_folder().mkdir(parents=True, exist_ok=True)
        (own_folder() / name).write_text(choice or "", encoding="utf-8")
