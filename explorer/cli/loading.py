"""From a command's arguments to its experiment, refusing what cannot be meant."""

from argparse import Namespace
from pathlib import Path

from explorer.cli.arguments import given_settings, read_options, refuse_reading_options
from explorer.cli.terminal import warn, with_progress
from explorer.errors import Refusal
from explorer.experiment.checks import check_held_out, check_output, spoiling
from explorer.project.loading import Loaded, LoadRequest, load


def check_output_file(arguments: Namespace, target: Path | None) -> None:
    if target:
        from explorer.outputs import check_target

        weights = [arguments.start_weights] if arguments.start_weights else []
        check_target(target, [*arguments.paths, *arguments.validation, *arguments.test, *weights])


def request_of(arguments: Namespace, *, to_train: bool = True) -> LoadRequest:
    return LoadRequest(
        arguments.paths,
        test=arguments.test,
        validation=arguments.validation,
        options=read_options(arguments),
        settings=given_settings(arguments),
        start_weights=arguments.start_weights,
        sample=arguments.sample,
        to_train=to_train,
    )


def load_arguments(arguments: Namespace, *, to_train: bool = True) -> Loaded:
    request = request_of(arguments, to_train=to_train)
    if request.sample or (request.is_project and not request.held_out):
        refuse_reading_options(arguments)
    if request.sample and (request.paths or request.held_out):
        raise Refusal("Give either files or --sample, not both.")
    return with_progress(load(request))


def load_and_report(arguments: Namespace) -> Loaded:
    loaded = load_arguments(arguments)
    for note in (*loaded.notes, *spoiling(loaded.experiment.settings)):
        warn(note)
    corpus = loaded.experiment.corpus
    if "positive" in given_settings(arguments) and (
        corpus.multi_label or len(corpus.model_classes) > 2
    ):
        warn("--positive has no effect, because it applies only when there are two classes.")
    check_output(loaded.experiment)
    check_held_out(loaded.experiment.corpus, loaded.experiment.settings)
    return loaded
