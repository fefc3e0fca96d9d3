"""What a view needs from the worker, kept under keys that say what each answer depends on."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from shiboken6 import isValid

from explorer.errors import Refusal
from explorer.gui.state.worker import Worker
from explorer.work import Work

T = TypeVar("T")


class _OnTopic(NamedTuple):
    topic: str
    key: Hashable


class JobCache:
    """A view asks for all that it needs each time it refreshes, and is given what is ready.

    The worker computes the missing answers one at a time, in the order in which they were asked
    for. A job that has started may finish, so that a playing run never starves it.
    """

    def __init__(
        self, worker: Worker, kind: str, changed: Callable[[], object], *, quiet: bool = False
    ) -> None:
        """`changed` is called when a job ends. `quiet` jobs show no progress bar."""
        self._worker, self._kind, self.changed, self._quiet = worker, kind, changed, quiet
        self._answers: dict[Hashable, Any] = {}
        self._newest: dict[str, Any] = {}
        self._asked: set[Hashable] = set()
        self._asked_before: set[Hashable] = set()
        self._missing: dict[Hashable, Callable[[], Work[Any]]] = {}
        self._running: Hashable = None
        self.stopped = ""
        """Why no job is running although answers are missing, such as that the user cancelled."""

    @property
    def waiting(self) -> int:
        """How many answers are missing."""
        return len(self._missing)

    @property
    def is_stopped(self) -> bool:
        """Whether the job that was stopped is among those asked for so far."""
        return bool(self.stopped) and self._running in self._missing

    @contextmanager
    def asking(self) -> Iterator[None]:
        """One refresh. Answers that it does not ask for are forgotten."""
        self._asked_before = self._asked
        self._asked, self._missing = set(), {}
        yield
        self._answers = {key: found for key, found in self._answers.items() if key in self._asked}
        topics = {key.topic for key in self._asked if isinstance(key, _OnTopic)}
        self._newest = {topic: found for topic, found in self._newest.items() if topic in topics}
        if self._running not in self._missing:
            self.stopped = ""
        if self._missing and not (self.stopped or self._worker.is_running(self._kind)):
            self._running, make = next(iter(self._missing.items()))
            work = _or_refusal(self._running, make())
            self._worker.submit(self._kind, work, self._keep, self._stop, quiet=self._quiet)

    def get(self, key: Hashable, make: Callable[[], Work[T]]) -> T | None:
        """The answer, or None while it is missing or if it was refused."""
        self._asked.add(key)
        if key not in self._answers:
            self._missing[key] = make
        found: T | Refusal | None = self._answers.get(key)
        return None if isinstance(found, Refusal) else found

    def newest(self, topic: str, key: Hashable, make: Callable[[], Work[T]]) -> T | None:
        """As `get` but, while the answer is missing, the last one that came on the same topic.

        A playing run asks a new question at every frame, sooner than the worker can answer.
        """
        found = self.get(_OnTopic(topic, key), make)
        return self._newest.get(topic) if _OnTopic(topic, key) in self._missing else found

    def keep_answers(self) -> None:
        """For a refresh that cannot ask yet, as while a run is redone: forget nothing."""
        self._asked |= self._asked_before

    def refusal(self, key: Hashable, topic: str = "") -> str:
        found = self._answers.get(_OnTopic(topic, key) if topic else key)
        return str(found) if isinstance(found, Refusal) else ""

    def drop_if_unwanted(self) -> None:
        """For a long job whose question has changed: do not let it finish."""
        if self._running not in self._asked and self._worker.is_running(self._kind):
            self._worker.drop(self._kind)
            self.changed()

    def cancel(self) -> None:
        self._worker.cancel(self._kind)

    def resume(self) -> None:
        self.stopped = ""
        self.changed()

    def pause(self) -> None:
        """The view is out of sight. Its next refresh starts the job again."""
        self._worker.drop(self._kind)

    def clear(self) -> None:
        """Drop the running job, and forget every answer."""
        self._worker.drop(self._kind)
        self._answers, self._newest, self.stopped = {}, {}, ""

    def _keep(self, answer: tuple[Hashable, Any]) -> None:
        key, found = answer
        self._answers[key] = found
        if isinstance(key, _OnTopic) and not isinstance(found, Refusal):
            self._newest[key.topic] = found
        self._tell()

    def _stop(self, reason: str) -> None:
        self.stopped = reason
        self._tell()

    def _tell(self) -> None:
        """A change of theme may have deleted the view while its job was running."""
        if isValid(getattr(self.changed, "__self__", self)):
            self.changed()


def _or_refusal(key: Hashable, work: Work[T]) -> Work[tuple[Hashable, T | Refusal]]:
    """A refusal is that question's answer, and stops no other."""
    try:
        return key, (yield from work)
    except Refusal as refusal:
        return key, refusal.with_traceback(None)
