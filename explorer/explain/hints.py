"""Hints: words that tell the user what to do in the window. An exported figure leaves them out.

Hints are marked where they are written, and not found by their wording, because a user's own
text may well say "click here".
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_HINTS: set[str] = set()
_EXPORTING = ContextVar("exporting", default=False)


def hint(text: str) -> str:
    """Mark `text` as a hint, and return it. It may then be joined to other sentences."""
    _HINTS.add(text)
    return text


def is_exporting() -> bool:
    return _EXPORTING.get()


@contextmanager
def exporting() -> Iterator[None]:
    """What is painted in this block goes into an exported figure."""
    token = _EXPORTING.set(True)
    try:
        yield
    finally:
        _EXPORTING.reset(token)


def shown(text: str) -> str:
    """All of `text` on the screen, and `text` without its hints in an exported figure."""
    if is_exporting():
        for each in sorted(_HINTS, key=len, reverse=True):
            if each in text:
                text = text.replace(f" {each}", "").replace(each, "").strip()
    return text
