"""Long computations, written as generators so that they can be paused and cancelled.

A `Work[T]` yields its progress every few milliseconds and returns a T. The window runs it a slice
at a time on the worker thread; a command runs it straight through with `finish`.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    doing: str
    share: float


Work: TypeAlias = Generator[Progress, None, T]


def finish(work: Work[T], report: Callable[[Progress], object] | None = None) -> T:
    """Run `work` to its end and return its result."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        if report:
            report(progress)


def in_one_go(function: Callable[[], T], doing: str) -> Work[T]:
    """A short computation as work."""
    yield Progress(doing, 0.0)
    return function()
