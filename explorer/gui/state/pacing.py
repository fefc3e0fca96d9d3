"""How fast a run plays: the steps in each frame, and the time between frames.

Nothing here reads a clock or uses Qt. The player passes the time in, in seconds.
"""

import math
from typing import Literal, TypeAlias

Speed: TypeAlias = float | Literal["auto", "max"]
"""A number is in steps per second."""

MOST_READABLE_STEPS = 20
"""With more steps per frame than this, nobody can read the figures, so a preview is enough."""

SLOW_STEPS = 3
"""The speed "auto" shows this many steps one at a time before it speeds up."""

_SLOW_RATE = 1.5
_RATE_GAINED_PER_STEP = 6
_FAST_RUN_SECONDS = 15
"""How long a whole run takes at the top rate of "auto"."""
_PLAY_TO_SECONDS = 5
_FRAME_SECONDS = 1 / 60
_LIGHT_MAP_MULTIPLICATIONS = 100_000
_LIGHT_MAP_SHARE, _HEAVY_MAP_SHARE = 0.48, 0.2
"""The share of each frame that training gets at full speed. The rest is for drawing."""
_TURNS = 4
_TURN_SECONDS = 0.025
"""With this, each side panel is drawn about ten times per second."""


def steps_a_second(speed: Speed, step: int, last_step: int, span: int | None = None) -> float:
    """The rate of play at `step`. "auto" starts slowly enough to follow, and then speeds up.

    `span` is the number of steps to play, if play is to stop at a given point. "auto" then keeps
    one rate, which gets there in a few seconds.
    """
    if speed == "max":
        return math.inf
    if speed != "auto":
        return speed
    if span is not None:
        return max(2.0, span / _PLAY_TO_SECONDS)
    rising = _RATE_GAINED_PER_STEP * (step - SLOW_STEPS)
    return max(_SLOW_RATE, min(rising, last_step / _FAST_RUN_SECONDS))


def auto_phase(step: int, last_step: int) -> str:
    """What the user is watching while "auto" plays."""
    rate = steps_a_second("auto", step, last_step)
    if step <= SLOW_STEPS:
        return "Slow start: one step at a time"
    if rate == _SLOW_RATE:
        return "Playing one step at a time"
    if rate < last_step / _FAST_RUN_SECONDS:
        return "Speeding up…"
    return f"Fast forward: {rate:,.0f} steps per second"


def milliseconds_to_next_frame(speed: Speed, seconds_spent: float) -> int:
    """What is left of a frame's time. At full speed there is no wait."""
    if speed == "max":
        return 0
    return max(0, int(1000 * (_FRAME_SECONDS - seconds_spent)))


class Pacer:
    """Turns the time that passes during play into steps, and shares out each frame's time."""

    def __init__(self) -> None:
        self.training_seconds = _FRAME_SECONDS / 2
        """The longest that the next frame may train for."""
        self.turn: int | None = None
        """Which group of side panels is redrawn in this frame, if the frame is a preview."""
        self._steps_owed = 0.0
        self._counted_at = 0.0
        self._mean_frame_seconds = _FRAME_SECONDS
        self._turns_taken = 0
        self._turned_at = 0.0

    def start(self, now: float) -> None:
        """Play begins, and its first step is due at once."""
        self._counted_at, self._steps_owed = now, 1.0

    def take_due_steps(self, rate: float, now: float) -> int:
        """The whole steps that have come due at a finite rate. A fraction waits for next time."""
        self.training_seconds = max(self.training_seconds, _FRAME_SECONDS / 2)
        # After the window has stalled, play goes on from where it was instead of leaping ahead.
        elapsed = min(now - self._counted_at, max(0.25, 1 / rate))
        self._counted_at = now
        steps, self._steps_owed = divmod(self._steps_owed + rate * elapsed, 1)
        return int(steps)

    def milliseconds_to_next_step(self, rate: float) -> int:
        return math.ceil(1000 * (1 - self._steps_owed) / rate)

    def share_frame(self, last_frame_seconds: float, map_multiplications: int) -> None:
        """At full speed, give training a fixed share of the recent mean length of a frame."""
        seconds = min(last_frame_seconds, 4 * self._mean_frame_seconds, 0.2)
        self._mean_frame_seconds += (seconds - self._mean_frame_seconds) / 8
        is_heavy = map_multiplications > _LIGHT_MAP_MULTIPLICATIONS
        share = _HEAVY_MAP_SHARE if is_heavy else _LIGHT_MAP_SHARE
        self.training_seconds = share * self._mean_frame_seconds

    def pass_turn(self, now: float) -> None:
        """A frame is shown. It is the next group's turn, or nobody's if the last was too recent."""
        self.turn = None
        if now - self._turned_at > _TURN_SECONDS:
            self._turned_at = now
            self._turns_taken += 1
            self.turn = self._turns_taken % _TURNS
