"""From a command's arguments to its experiment, refusing what cannot be meant."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.cli.arguments import given_settings, read_options, refuse_reading_options
from explorer.cli.terminal import warn, with_progress
from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.checks import check_held_out, check_output, spoiling
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.starting import Start, start_on, with_options
from explorer.export.weights import with_start_weights
from explorer.outputs import check_target
from explorer.project import storing


class Loaded(NamedTuple):
    experiment: Experiment
    notes: tuple[str, ...] = ()
    """On the reading, and on the settings that were chosen to suit the texts."""
    project: storing.ProjectFile | None = None
    """As it was saved, without the options given."""
    preparer: Preparer | None = None
    """It has counted the texts' words already, to choose the starting settings."""


def check_output_file(arguments: Namespace, target: Path | None) -> None:
    if target:
        weights = [arguments.start_weights] if arguments.start_weights else []
        check_target(target, [*arguments.paths, *arguments.validation, *arguments.test, *weights])


def load(arguments: Namespace, *, to_train: bool = True) -> Loaded:
    """The texts with the settings and the starting weights asked for."""
    loaded = _load(arguments, to_train)
    if not arguments.start_weights:
        return loaded
    experiment, note = with_progress(with_start_weights(loaded.experiment, arguments.start_weights))
    return loaded._replace(experiment=experiment, notes=(*loaded.notes, note))


def _load(arguments: Namespace, to_train: bool) -> Loaded:
    given, preparer = given_settings(arguments), Preparer()
    from explorer.reading.reading import read

    held_out = arguments.validation or arguments.test
    if arguments.sample or (any(map(storing.is_project, arguments.paths)) and not held_out):
        refuse_reading_options(arguments)
    if arguments.sample:
        if arguments.paths or held_out:
            raise Refusal("Give either files or --sample, not both.")
        sample = Experiment(*samples.Sample.named(arguments.sample).load())
        return Loaded(*with_progress(with_options(sample, given, preparer)), None, preparer)
    if any(map(storing.is_project, arguments.paths)):
        if len(arguments.paths) > 1:
            raise Refusal("A project opens by itself. Give it without any other file.")
        stored = with_progress(storing.load(arguments.paths[0]))
        experiment, notes = with_progress(with_options(stored.experiment, given, preparer))
        corpus = experiment.corpus
        for part, paths in ((Part.VALIDATION, arguments.validation), (Part.TEST, arguments.test)):
            if paths:
                found = with_progress(read(paths, read_options(arguments)))
                corpus = with_progress(
                    with_held_out(corpus, experiment.settings, found.corpus, part)
                )
                notes += found.notes
        return Loaded(replace(experiment, corpus=corpus), notes, stored, preparer)
    settings = Settings().changed(**given)
    reading = with_progress(
        read(arguments.paths, read_options(arguments), arguments.test, None, arguments.validation)
    )
    start = Start(Experiment(reading.corpus, settings))
    if to_train:
        start = with_progress(start_on(reading.corpus, given, reading.features, preparer))
    return Loaded(start.experiment, (*reading.notes, *start.notes), None, preparer)


def load_and_report(arguments: Namespace) -> Loaded:
    loaded = load(arguments)
    for note in (*loaded.notes, *spoiling(loaded.experiment.settings)):
        warn(note)
    corpus = loaded.experiment.corpus
    if "positive" in given_settings(arguments) and (
        corpus.multi_label or len(corpus.model_classes) > 2
    ):
        warn("--positive has no effect: only two classes have a positive one.")
    check_output(loaded.experiment)
    check_held_out(loaded.experiment.corpus, loaded.experiment.settings)
    return loaded
