"""Which steps of a run an animation or a web page shows."""

import numpy as np

SINGLE_STEPS = 8


def steps_shown(last: int, later_frames: int = 64) -> list[int]:
    """The first steps one by one, then strides that grow by a constant factor up to `last`."""
    if last <= SINGLE_STEPS + later_frames:
        return list(range(last + 1))
    later = np.geomspace(SINGLE_STEPS, last, later_frames + 1).round().astype(int)
    return [*range(SINGLE_STEPS), *np.unique(later).tolist()]
