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


def reported_as(doing: str, work: Work[T], share: float | None = None) -> Work[T]:
    """`work` under another name and, if given, with the `share` of a larger whole that is done."""
    while True:
        try:
            progress = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        yield Progress(doing, progress.share if share is None else share)


def in_one_go(function: Callable[[], T], doing: str) -> Work[T]:
    """A short computation as work."""
    yield Progress(doing, 0.0)
    return function()


def in_background(function: Callable[[], T], progress: Callable[[], Progress]) -> Work[T]:
    """A call that blocks on the disk or the network, as work. If cancelled, it ends unheard."""
    from concurrent.futures import Future, wait
    from threading import Thread

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(function())
        except Exception as error:
            outcome.set_exception(error)

    # Unlike an executor's thread, a daemon does not keep the app from quitting.
    Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.004).done:
        yield progress()
    return outcome.result()
