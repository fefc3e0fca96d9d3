"""Where in the run the window is, whether it plays, and the frames that it asks for."""

import math
import time
from collections.abc import Callable
from enum import Enum, auto
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer import limits
from explorer.engine.measures import Samples
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.run_cache import Frame, RunCache
from explorer.experiment.snapshot import Snapshot
from explorer.explain import seeking
from explorer.explain.hints import hint
from explorer.gui.state.pacing import (
    MOST_READABLE_STEPS,
    Pacer,
    Speed,
    auto_phase,
    milliseconds_to_next_frame,
    steps_a_second,
)
from explorer.gui.state.worker import Worker
from explorer.work import Work

_JOB = "frame"
_SEARCH = "find a step"
_PREPARING = "Preparing the texts…"
_CATCH_UP_SECONDS = 0.25
_GRACE_SECONDS = 0.12
"""A frame younger than this may finish though outdated, so that the picture follows a slider."""
_GESTURE_SECONDS = 0.7
"""Changes closer together than this are one gesture, and leave one ghost."""


class Mode(Enum):
    PAUSED = auto()
    PLAYING = auto()
    """To the end of the run."""
    PLAYING_ON = auto()
    """Play was pressed at the end, so epochs are added as they are needed."""
    PLAYING_TO = auto()
    """To a given point, in a few seconds."""


class Player(QObject):
    dataset_changed = Signal()
    frame_shown = Signal()
    changed = Signal()
    """Playing, the speed or the catching up changed."""
    wants_epochs = Signal(int)
    found_mistake = Signal(object)
    """The step that it is about to go to."""

    def __init__(self, parent: QObject, worker: Worker, experiment: Callable[[], Experiment]):
        super().__init__(parent)
        self.dataset: Dataset | None = None
        self.snapshot: Snapshot | None = None
        self.trouble = _PREPARING
        """Why there is no snapshot, and what to do about it."""
        self.ghost: Samples | None = None
        """The curves from before the last change."""
        self.point = Fraction(0)
        """Where the user is, in epochs. It outlasts a change of batch size or of texts."""
        self.mode = Mode.PAUSED
        self.speed: Speed = "auto"
        self.catching_up: float | None = None
        """The share done of a long way to `point`."""

        self.preparer = Preparer()
        """Opening a file counts its words with this, so that the first frame need not."""
        self._worker, self._experiment, self._cache = worker, experiment, RunCache(self.preparer)
        self._outdated = False
        """Whether the point or the experiment has changed since a frame was last asked for."""
        self._span = (self.point, self.point)
        self._pacer = Pacer()
        self._asked_at = self._changed_at = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._ask)

    @property
    def playing(self) -> bool:
        return self.mode != Mode.PAUSED

    @property
    def settled(self) -> bool:
        """Whether what is shown is what was last asked for."""
        return not (self._outdated or self._timer.isActive() or self._worker.is_running(_JOB))

    @property
    def step(self) -> int:
        """The step that the user is at, which the snapshot may still be on its way to."""
        if self.snapshot is None:
            return 0
        return min(self.snapshot.plan.step_at(self.point), self.snapshot.last_step)

    @property
    def rate(self) -> float:
        """The steps per second at which the run plays from here."""
        if self.snapshot is None:
            return 0.0
        plan, span = self.snapshot.plan, None
        if self.mode == Mode.PLAYING_TO:
            span = plan.step_at(self._span[1]) - plan.step_at(self._span[0])
        return steps_a_second(self.speed, self.step, plan.last_step, span)

    @property
    def phase(self) -> str:
        """Words for the pace of play, while it is the app that changes the pace."""
        if self.snapshot and self.speed == "auto" and self.mode in (Mode.PLAYING, Mode.PLAYING_ON):
            return auto_phase(self.step, self.snapshot.plan.last_step)
        return ""

    def is_turn_of(self, turn: int | None) -> bool:
        is_preview = self.snapshot is not None and self.snapshot.is_preview
        return turn is None or not is_preview or turn == self._pacer.turn

    def start_over(self, point: Fraction) -> None:
        """Other texts were opened, so nothing of the old run applies."""
        self.pause()
        self._worker.drop(_JOB)
        # The old run's curves would show where this one is going, and give a lesson's answer away.
        self._cache = RunCache(self.preparer)
        self.dataset = self.snapshot = self.ghost = None
        self.point, self.trouble = point, _PREPARING
        self.dataset_changed.emit()
        self.frame_shown.emit()
        self._refresh()

    def redo(self, *, leave_ghost: bool) -> None:
        """The experiment changed: show it at the same point."""
        if leave_ghost:
            now = time.perf_counter()
            if self.snapshot and now - self._changed_at > _GESTURE_SECONDS:
                self.ghost = self.snapshot.samples if self.snapshot.step else None
            self._changed_at = now
        self.point = min(self.point, Fraction(self._experiment().settings.epochs))
        self._refresh()

    def play(self) -> None:
        if self._experiment().replay and self.snapshot and self.step == self.snapshot.last_step:
            self.go_to(Fraction(0))  # A trace has no more steps to add, so it plays again.
        at_end = self.point >= self._experiment().settings.epochs
        self._start(Mode.PLAYING_ON if at_end else Mode.PLAYING)

    def play_to(self, point: Fraction) -> None:
        self._span = (self.point, point)
        self._start(Mode.PLAYING_TO)

    def pause(self) -> None:
        if self.playing:
            self.mode = Mode.PAUSED
            self.changed.emit()
            if self.snapshot and self.snapshot.is_preview:
                self._refresh()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        self.changed.emit()
        if self.playing:
            self._refresh(outdated=False)

    def seek(self, step: int) -> None:
        """Pause at `step`. Going past the end adds the epochs that it takes."""
        if self.snapshot:
            self.pause()
            plan = self.snapshot.plan
            stop = self.snapshot.stop
            self.point = plan.epochs_at(max(0, min(step, stop.step if stop else plan.step_limit)))
            if self.point > self._experiment().settings.epochs:
                self.wants_epochs.emit(math.ceil(self.point))
            self._refresh()

    def step_forward(self) -> None:
        self.seek(self.step + 1)

    def step_back(self) -> None:
        self.seek(self.step - 1)

    def step_epoch(self) -> None:
        if self.snapshot:
            self.seek(self.snapshot.plan.epoch_end(self.step))

    def rewind(self) -> None:
        self.seek(0)

    def go_to_end(self) -> None:
        self.go_to(Fraction(self._experiment().settings.epochs))

    def go_to(self, point: Fraction) -> None:
        self.pause()
        self.point = point
        self._refresh()

    def go_to_next_mistake(self) -> None:
        self._go_where(seeking.next_mistake, self._show_mistake)

    def go_to_best_validation(self) -> None:
        self._go_where(seeking.best_validation, self.seek)

    def stop_catching_up(self) -> None:
        if self.snapshot:
            self.seek(self.snapshot.step)

    def stop(self) -> None:
        self.mode, self._outdated = Mode.PAUSED, False
        self._timer.stop()

    def _start(self, mode: Mode) -> None:
        self.mode = mode
        self._pacer.start(time.perf_counter())
        self.changed.emit()
        self._refresh(self.snapshot is None)

    def _go_where(self, find: Callable[[Snapshot], Work[int]], go: Callable[[int], None]) -> None:
        self.pause()
        if self.snapshot:
            self._worker.submit(_SEARCH, find(self.snapshot), go)

    def _show_mistake(self, step: int) -> None:
        self.found_mistake.emit(step)
        self.seek(step)

    def _refresh(self, outdated: bool = True) -> None:
        self._worker.drop(_SEARCH)
        self._outdated |= outdated
        if not self._worker.is_running(_JOB):
            self._timer.start(0)
        elif self._outdated:
            age = time.perf_counter() - self._asked_at
            self._timer.start(round(1000 * max(0.0, _GRACE_SECONDS - age)))

    def _ask(self) -> None:
        point, seconds, steps = self.point, _CATCH_UP_SECONDS, 0
        advancing = self.playing and not self._outdated and self.catching_up is None
        if advancing:
            if self.snapshot is None or not (steps := self._steps_to_play(self.snapshot)):
                return
            point = self.snapshot.plan.epochs_at(self.step + steps)
            seconds = self._pacer.training_seconds
        elif not self._outdated and self.catching_up is None:
            return
        self._outdated, self._asked_at = False, time.perf_counter()
        work = self._cache.frame(
            self._experiment(), point, seconds, is_preview=steps > MOST_READABLE_STEPS
        )
        self._worker.submit(_JOB, work, partial(self._show, advancing), self._failed)

    def _steps_to_play(self, snapshot: Snapshot) -> int:
        """How many steps are due. If none is, arrange what happens instead."""
        plan, now = snapshot.plan, time.perf_counter()
        last = plan.step_at(self._span[1]) if self.mode == Mode.PLAYING_TO else plan.last_step
        left = min(last, snapshot.last_step) - self.step
        if left <= 0:
            if (
                self.mode == Mode.PLAYING_ON
                and not snapshot.stop
                and plan.last_step < plan.step_limit
            ):
                self.wants_epochs.emit(min(2 * plan.settings.epochs, limits.EPOCHS))
            else:
                self.pause()
            return 0
        rate = self.rate
        if rate == math.inf:
            self._pacer.share_frame(now - self._asked_at, snapshot.multiplications)
            return left
        steps = self._pacer.take_due_steps(rate, now)
        if not steps:
            self._timer.start(self._pacer.milliseconds_to_next_step(rate))
        return min(steps, left)

    def _show(self, advancing: bool, frame: Frame) -> None:
        snapshot, was_catching_up = frame.snapshot, self.catching_up
        if advancing and not (self.playing or self._outdated):
            return  # Paused meanwhile: stay at the picture that the user paused on.
        self.catching_up = None
        if snapshot is None:
            if not self._outdated:
                self.pause()
        elif not advancing:
            self.catching_up = snapshot.step / frame.goal if snapshot.step < frame.goal else None
        elif not self._outdated:
            self.point = snapshot.plan.epochs_at(snapshot.step)

        self._pacer.pass_turn(time.perf_counter())
        new_dataset = frame.dataset is not self.dataset
        self.dataset, self.snapshot, self.trouble = frame.dataset, snapshot, frame.dataset.trouble
        self._timer.stop()
        if self._outdated or self.catching_up is not None:
            self._timer.start(0)
        elif self.playing:
            spent = time.perf_counter() - self._asked_at
            self._timer.start(milliseconds_to_next_frame(self.speed, spent))
        if new_dataset:
            self.dataset_changed.emit()
        if self.catching_up != was_catching_up:
            self.changed.emit()
        self.frame_shown.emit()

    def _failed(self, reason: str) -> None:
        self.stop()
        self._cache = RunCache(self.preparer)
        self.dataset = self.snapshot = self.catching_up = None
        self.trouble = f"{reason} " + hint("Press Play, or change a setting, to try again.")
        self.changed.emit()
        self.dataset_changed.emit()
        self.frame_shown.emit()
