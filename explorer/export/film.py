"""A run as an animated GIF: which steps it shows, and how their pictures become one file."""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.snapshot import Snapshot
from explorer.export.frames import SINGLE_STEPS, steps_shown
from explorer.files import replacing
from explorer.work import Progress, Work, in_background, reported_as

_DOING = "Making the animation"


def write_gif(
    experiment: Experiment, last: int, path: Path, paint: Callable[[Snapshot], Work[Image.Image]]
) -> Work[None]:
    """The run from step 0 to `last`, or to where it stops early."""
    cache = RunCache()
    plan = experiment.plan((yield from cache.dataset(experiment)).trainable())

    def snapshot_at(step: int) -> Work[Snapshot]:
        frame = yield from cache.frame(experiment, plan.epochs_at(step))
        if frame.snapshot is None:
            raise Refusal(frame.dataset.trouble)
        return frame.snapshot

    def picture_at(step: int, share: float) -> Work[Image.Image]:
        snapshot = yield from reported_as(_DOING, snapshot_at(step), share)
        return (yield from reported_as(_DOING, paint(snapshot), share))

    # With the whole run known, the curves' axes hold still.
    steps = steps_shown((yield from snapshot_at(last)).step)
    examples = []
    for step in (steps[-1], steps[len(steps) // 2], 0):
        examples.append((yield from picture_at(step, 0.0)))
    palette = yield from in_background(lambda: _palette(examples), lambda: Progress(_DOING, 0.0))
    frames = []
    for index, step in enumerate(steps):
        picture = yield from picture_at(step, index / len(steps))
        frames.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
    content = yield from in_background(lambda: _encoded(frames), lambda: Progress(_DOING, 1.0))
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def _palette(examples: list[Image.Image]) -> Image.Image:
    """One set of colours for every frame, since a set for each would flicker."""
    return Image.fromarray(np.vstack([np.asarray(each) for each in examples])).quantize(255)


def _encoded(frames: list[Image.Image]) -> bytes:
    milliseconds = [600 if index <= SINGLE_STEPS else 120 for index in range(len(frames))]
    milliseconds[-1] = 2500
    file = io.BytesIO()
    frames[0].save(
        file,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=milliseconds,
        loop=0,
        palette=bytes(frames[0].getpalette() or ()),
    )
    return file.getvalue()
