"""From files, a sample or a project to an experiment, for the window and the commands alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out
from explorer.experiment.preparing import Preparer
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.experiment.starting import Start, start_on, with_options
from explorer.experiment.traced import traced_experiment
from explorer.export.weights import with_start_weights
from explorer.files import stamp_of
from explorer.project import storing
from explorer.reading.options import ReadOptions
from explorer.tracing import storage
from explorer.work import Work, in_one_go

if TYPE_CHECKING:
    from explorer.reading.reading import Reading


@dataclass(frozen=True)
class LoadRequest:
    """What to open, and how to start on it."""

    paths: Sequence[Path] = ()
    test: Sequence[Path] = ()
    validation: Sequence[Path] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Mapping[str, Any] = field(default_factory=dict)
    start_weights: Path | None = None
    sample: str | None = None
    reading: "Reading | None" = None
    """The texts, if they have been read already."""
    to_train: bool = True
    """Whether to choose starting settings that suit new texts."""

    @property
    def is_project(self) -> bool:
        return any(map(storing.is_project, self.paths))

    @property
    def is_trace(self) -> bool:
        return any(map(storage.is_trace, self.paths))

    @property
    def held_out(self) -> dict[Part, Sequence[Path]]:
        files = {Part.VALIDATION: self.validation, Part.TEST: self.test}
        return {part: paths for part, paths in files.items() if paths}


class Loaded(NamedTuple):
    experiment: Experiment
    reading_notes: tuple[str, ...]
    run_notes: tuple[str, ...]
    """On the settings that were chosen to suit the texts, and on the starting weights."""
    project: storing.ProjectFile | None
    """As it was saved, without the options given."""
    preparer: Preparer
    """It may have counted the texts' words already, to choose the starting settings."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.reading_notes + self.run_notes


def load(request: LoadRequest, preparer: Preparer | None = None) -> Work[Loaded]:
    """The texts, with the settings and the starting weights that were asked for."""
    preparer, project = preparer or Preparer(), None
    reading_notes: tuple[str, ...] = ()
    if request.sample:
        sample = Experiment(*Sample.named(request.sample).load())
        experiment, run_notes = yield from with_options(sample, request.settings, preparer)
    elif request.is_trace:
        raise Refusal(
            "A trace holds its own data and settings. Open it by itself in the window, with no "
            "other files or options, or use the check command."
        )
    elif request.is_project:
        if len(request.paths) > 1:
            raise Refusal(
                "A project cannot be opened together with other files. Open it by itself."
            )
        project = yield from storing.load(request.paths[0])
        start = yield from with_options(project.experiment, request.settings, preparer)
        experiment, reading_notes = yield from add_held_out(start.experiment, request)
        run_notes = start.notes
    else:
        (experiment, run_notes), reading_notes = yield from _start_on_files(request, preparer)
    if request.start_weights:
        experiment, note = yield from with_start_weights(experiment, request.start_weights)
        run_notes += (note,)
    return Loaded(experiment, reading_notes, run_notes, project, preparer)


def load_trace(path: Path) -> Work[Experiment]:
    """The checked trace, as an experiment that replays it."""
    stamp = stamp_of(path)
    recording = yield from in_one_go(partial(storage.load, path), "Reading the trace")
    return (yield from traced_experiment(recording, path, stamp))


def add_held_out(
    experiment: Experiment, request: LoadRequest
) -> Work[tuple[Experiment, tuple[str, ...]]]:
    """With the request's validation and test files, and the notes on reading them."""
    corpus, notes = experiment.corpus, list[str]()
    for part, paths in request.held_out.items():
        from explorer.reading.reading import read  # The app starts without the reader.

        reading = yield from read(paths, request.options)
        corpus = yield from with_held_out(corpus, experiment.settings, reading.corpus, part)
        notes += reading.notes
    return replace(experiment, corpus=corpus), tuple(notes)


def _start_on_files(
    request: LoadRequest, preparer: Preparer
) -> Work[tuple[Start, tuple[str, ...]]]:
    from explorer.reading.reading import read

    settings = Settings().changed(**request.settings)  # A bad value is refused before any reading.
    reading = request.reading or (
        yield from read(request.paths, request.options, request.test, None, request.validation)
    )
    start = Start(Experiment(reading.corpus, settings))
    if request.to_train:
        start = yield from start_on(reading.corpus, request.settings, reading.features, preparer)
    return start, reading.notes
