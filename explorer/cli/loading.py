"""From a command's arguments to its experiment, refusing what cannot be meant."""

import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from explorer.cli.arguments import given_settings, read_options
from explorer.cli.terminal import with_progress
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.checks import check_output
from explorer.experiment.experiment import Experiment
from explorer.experiment.interventions import for_whole_run
from explorer.experiment.settings import Settings
from explorer.project import storing


def spare_inputs(arguments: Namespace, target: Path | None) -> None:
    for path in [*arguments.paths, *arguments.test]:
        # If either cannot be reached, reading or writing it will say why.
        with suppress(OSError):
            if target and target.samefile(path):
                raise Refusal(f"{path.name} holds the texts. Give the output another name.")


def load(arguments: Namespace) -> tuple[Experiment, tuple[str, ...]]:
    """The texts with the settings asked for, and the notes on their reading."""
    given = given_settings(arguments)
    if arguments.sample:
        if arguments.paths or arguments.test:
            raise Refusal("Give either files or --sample, not both.")
        corpus, settings = samples.Sample.named(arguments.sample).load()
        return Experiment(corpus, settings.changed(**given)), ()
    if any(map(storing.is_project, arguments.paths)):
        if len(arguments.paths) > 1 or arguments.test:
            raise Refusal("A project opens by itself. Give it without any other file.")
        stored = with_progress(storing.load(arguments.paths[0])).experiment
        return for_whole_run(stored, given), ()
    from explorer.corpus.reading import read

    settings = Settings().changed(**given)
    reading = with_progress(read(arguments.paths, read_options(arguments), arguments.test))
    return Experiment(reading.corpus, settings), reading.notes


def load_and_report(arguments: Namespace) -> Experiment:
    experiment, notes = load(arguments)
    for note in notes:
        print(note, file=sys.stderr)
    check_output(experiment)
    return experiment
