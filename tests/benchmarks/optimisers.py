"""The optimisers whose step moves every weight, with the settings that they start with."""

import os
import resource
from fractions import Fraction
from functools import partial
from pathlib import Path

from explorer.experiment.preparing import Preparer
from explorer.experiment.run_cache import RunCache
from explorer.experiment.starting import start_on
from explorer.explain.surface.figure import AxisChoice, FigureCache
from explorer.work import finish
from tests.benchmarks.corpora import BANKING, corpus_of, recombined
from tests.benchmarks.engine import seconds, training
from tests.benchmarks.processes import milliseconds
from tests.surroundings import run_python

FEATURES, UNITS = 377_000, 64


def on_banking():
    """Each optimiser's whole process, beside plain SGD's."""
    command = ["-m", "explorer", "train", *BANKING]
    names = ["adagrad", "adam"]
    plain, *others = milliseconds(command, *([*command, "--optimiser", name] for name in names))
    return {name: [taken, plain] for name, taken in zip(names, others, strict=True)}


def started(size, **given):
    return finish(start_on(corpus_of(recombined(size)), given)).experiment


def epoch(size):
    """An epoch of Adam on `size` texts, and on a tenth as many."""

    def act(texts):
        experiment = started(texts, optimiser="adam", epochs=1)
        dataset = finish(Preparer().prepare(experiment.corpus, experiment.settings, with_map=False))
        return training(dataset.problem, experiment.plan(dataset.problem))

    return [1e3 * taken for taken in seconds(act(size), act(size // 10))]


def race(size):
    """The four paths up to the end of the first epoch, on `size` texts and on a tenth as many."""

    def draw(snapshot):
        finish(FigureCache().figure(snapshot, (AxisChoice(), AxisChoice()), 1.0, "race"))

    frames = [finish(RunCache().frame(started(texts), Fraction(1))) for texts in (size, size // 10)]
    acts = [partial(draw, frame.snapshot) for frame in frames]
    return [1e3 * taken for taken in seconds(*acts, repeats=3)]


def wide_file():
    """400 texts with no word in common. The 320 that train have all the features between them."""
    path = Path(os.environ["SGD_EXPLORER_HOME"]) / "wide.csv"
    with path.open("w", encoding="utf-8") as file:
        file.write("text,label\n")
        for row in range(400):
            text = " ".join(f"w{row}x{word}" for word in range(FEATURES // 320))
            file.write(f"{text},{row % 2}\n")
    return path


def in_command(**settings):
    from explorer.cli import main

    options = [f"--{name}={value}" for name, value in settings.items()]
    assert not main(["train", str(wide_file()), *options])


def in_window(**settings):
    from tests.benchmarks.frames import Watched, run_until

    with Watched() as app:
        app.open([wide_file()])
        app.painted_after(lambda: app.state.change(**settings))
        app.play()
        run_until(lambda: app.state.snapshot.step >= 8)


def print_peak():
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 976.6)


def network_memory(where):
    """The peak of memory above that of a linear model with plain SGD, and the weights' size."""

    def peak(**settings):
        lines = f"import tests.benchmarks.optimisers as m; m.{where}(**{settings}); m.print_peak()"
        return float(run_python("-c", lines).split()[-1])

    above = peak(optimiser="adam", hidden=UNITS, epochs=1) - peak(epochs=1)
    return [above, FEATURES * UNITS * 8 / 1e6]
