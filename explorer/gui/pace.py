"""How fast playing goes."""

import math
from functools import lru_cache
from typing import Literal, TypeAlias

Speed: TypeAlias = float | Literal["auto", "max"]

_FIRST_RATE = 1.5
_RUN_SECONDS = 30.0


def steps_a_second(speed: Speed, step: int, last_step: int) -> float:
    """On "auto", start slowly enough to follow single texts, and gain on every step."""
    if speed == "auto":
        return _FIRST_RATE + _gain(last_step) * step
    return math.inf if speed == "max" else speed


@lru_cache(maxsize=8)
def _gain(steps: int) -> float:
    """The k at which a rate of r + k·step ends the run on time: k = ln(1 + k·steps / r) / T."""
    gain = 1.0
    for _ in range(60):
        gain = math.log1p(gain * steps / _FIRST_RATE) / _RUN_SECONDS
    return gain
