"""What each command does. They run the same code as the window."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.arguments import given_settings, read_options
from explorer.cli.terminal import printed_rows, say, with_progress
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.experiment import Experiment
from explorer.experiment.lab import Lab
from explorer.experiment.settings import Settings
from explorer.project import storing
from explorer.work import finish

if TYPE_CHECKING:
    from explorer.gui.window import Window


def open_window(arguments: Namespace) -> int:
    from explorer.gui.app import run_window

    for path in [*arguments.paths, *arguments.test]:
        if not path.exists():
            raise Refusal(f"There is no file {path}. Check its name.")
    given = given_settings(arguments)
    Settings().changed(**given)  # A bad value is refused before any window opens.
    if not arguments.paths:
        arguments.sample = arguments.sample or samples.DEFAULT
    sample = _load(arguments)[0] if arguments.sample else None

    def set_up(window: "Window") -> None:
        from explorer.gui.opening import Request

        player = window.state.player
        player.set_speed(arguments.speed or "auto")
        if sample is None:
            options = read_options(arguments)
            window.opening.open(
                Request(arguments.paths, arguments.test, options, given, arguments.play)
            )
        else:
            window.state.open(sample)
            if arguments.play:
                player.play()

    return run_window(set_up)


def inspect(arguments: Namespace) -> None:
    experiment, notes = _load(arguments)
    corpus = experiment.corpus
    if arguments.json:
        rows = zip(corpus.texts, corpus.labels, strict=True)
        texts = [{"text": text, "labels": labels} for text, labels in rows]
        print(json.dumps({"texts": texts, "notes": notes}))
        return
    unlabelled = len(corpus) - corpus.labelled_count
    say(f"Texts: {len(corpus):,}, of which not labelled: {unlabelled:,}")
    say(f"Classes: {len(corpus.classes):,}")
    for label_class in corpus.classes:
        say(f"{corpus.class_sizes[label_class.name]:>10,}  {label_class.name}")
    for note in notes:
        say(note)


def train(arguments: Namespace) -> None:
    from explorer.experiment.training import train_model

    _spare_inputs(arguments, arguments.model)
    experiment = _load_and_report(arguments)
    if experiment.settings.learner != "sgd":
        _train_other(arguments, experiment)
        return
    outcome = with_progress(train_model(experiment))
    _check_names(experiment.settings, outcome.model.vocabulary.features, outcome.model.classes)
    if arguments.model:
        outcome.model.save(arguments.model)
    if arguments.json:
        print(json.dumps(outcome.summary()))
        return
    say(f"{'':<12}{'loss':>10}{'accuracy':>10}")
    for part, fit in outcome.fits.items():
        if fit:
            say(f"{part:<12}{fit.loss:>10.4f}{fit.accuracy:>10.1%}")
    say(
        f"{outcome.steps:,} steps; objective {outcome.objective:.4f}; {outcome.nonzero_weights:,} "
        f"of {outcome.model.weights.size:,} weights are not zero"
    )


def _train_other(arguments: Namespace, experiment: Experiment) -> None:
    from explorer.engine.settings import TrainSettings
    from explorer.experiment.training import fit_learner

    fitting = with_progress(fit_learner(experiment))
    dataset, used = fitting.dataset, {"output", *fitting.choices}
    _check_names(experiment.settings, dataset.vectors.vocabulary.features, dataset.classes)
    if arguments.model:
        fitting.model().save(arguments.model)
    for name in given_settings(arguments):
        if name in (*TrainSettings.model_fields, "add_k") and name not in used:
            option = name.replace("_", "-")
            print(f"--{option} has no effect on the learner {fitting.learner}.", file=sys.stderr)
    if arguments.json:
        print(json.dumps(fitting.summary()))
        return
    say(f"{'':<12}{'accuracy':>10}{'micro F1' if dataset.corpus.multi_label else 'macro F1':>10}")
    for part, found in fitting.qualities.items():
        if found:
            say(f"{part:<12}{found.accuracy:>10.1%}{found.f1:>10.4f}")
    choices = {name.replace("strength", "L2 strength"): v for name, v in fitting.choices.items()}
    told = [f"{name.replace('_', '-')} {value}" for name, value in choices.items()]
    margin = "no margin" if fitting.margin is None else f"margin {fitting.margin:.4f}"
    say("; ".join([fitting.learner, *told, margin]))
    if fitting.fitted.remark:
        say(fitting.fitted.remark)


def predict(arguments: Namespace) -> None:
    from explorer.experiment.model import Model
    from explorer.experiment.predicting import predict_rows, read_texts

    model = Model.load(arguments.model)
    reading = with_progress(read_texts(arguments.paths, read_options(arguments)))
    for note in reading.notes:
        print(note, file=sys.stderr)
    with printed_rows() as add:
        finish(predict_rows(model, reading.corpus.texts, add))


def render(arguments: Namespace) -> None:
    kind = arguments.out.suffix.lower()
    if kind not in (".png", ".csv"):
        raise Refusal(f"Cannot tell what to write from {arguments.out.name}. End it .png or .csv.")
    _spare_inputs(arguments, arguments.out)
    experiment, lab = _load_and_report(arguments), Lab()
    dataset = with_progress(lab.dataset(experiment))
    plan = experiment.plan(dataset.trainable())
    _check_names(experiment.settings, dataset.vectors.vocabulary.features, dataset.classes)
    step = plan.last_step if arguments.step is None else arguments.step
    if not 0 <= step <= plan.last_step:
        raise Refusal(f"The run has steps 0 to {plan.last_step}. Choose one, or raise --epochs.")
    snapshot = with_progress(lab.frame(experiment, plan.epochs_at(step))).snapshot
    assert snapshot is not None
    if kind == ".csv":
        from explorer.experiment.tables import write_points

        write_points(snapshot, arguments.out)
        return
    from explorer.gui.app import application

    application(screen=False)
    from explorer.gui.rendering import write_map

    write_map(snapshot, arguments.out)


def _spare_inputs(arguments: Namespace, target: Path | None) -> None:
    for path in [*arguments.paths, *arguments.test]:
        # If either cannot be reached, reading or writing it will say why.
        with suppress(OSError):
            if target and target.samefile(path):
                raise Refusal(f"{path.name} holds the texts. Give the output another name.")


def _check_names(settings: Settings, features: Sequence[str], classes: Sequence[str]) -> None:
    """The window shows what stands in for a missing name. A command would hide the mistake."""
    for name in (settings.x_feature, settings.y_feature):
        if name is not None and name not in features:
            raise Refusal(
                f"“{name}” is not in the vocabulary. Choose a word of the training texts."
            )
    if settings.focus is not None and settings.focus not in classes:
        raise Refusal(f"There is no class “{settings.focus}”. The inspect command lists them.")


def _load(arguments: Namespace) -> tuple[Experiment, tuple[str, ...]]:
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
        return replace(stored, settings=stored.settings.changed(**given)), ()
    from explorer.corpus.reading import read

    settings = Settings().changed(**given)
    reading = with_progress(read(arguments.paths, read_options(arguments), arguments.test))
    return Experiment(reading.corpus, settings), reading.notes


def _load_and_report(arguments: Namespace) -> Experiment:
    experiment, notes = _load(arguments)
    for note in notes:
        print(note, file=sys.stderr)
    if experiment.corpus.multi_label and experiment.settings.output == "softmax":
        raise Refusal(
            "Softmax picks one class, but these texts have several. Use --output sigmoid."
        )
    return experiment


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "window": open_window,
    "inspect": inspect,
    "train": train,
    "predict": predict,
    "render": render,
}
