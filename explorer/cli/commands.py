"""What each command does. They run the same code as the window."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from explorer.cli.arguments import given_settings, read_options
from explorer.cli.loading import load
from explorer.cli.rendering import render
from explorer.cli.terminal import printed_rows, say, with_progress
from explorer.cli.training import train
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.settings import Settings
from explorer.work import finish

if TYPE_CHECKING:
    from explorer.gui.shell.window import Window


def open_window(arguments: Namespace) -> int:
    from explorer.gui.app import run_window

    for path in [*arguments.paths, *arguments.test]:
        if not path.exists():
            raise Refusal(f"There is no file {path}. Check its name.")
    given = given_settings(arguments)
    Settings().changed(**given)  # A bad value is refused before any window opens.
    if not arguments.paths:
        arguments.sample = arguments.sample or samples.DEFAULT
    sample = load(arguments).experiment if arguments.sample else None

    def set_up(window: "Window") -> None:
        from explorer.gui.files.opening import Request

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
    experiment, notes, _ = load(arguments, to_train=False)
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


def predict(arguments: Namespace) -> None:
    from explorer.experiment.model import Model
    from explorer.export.predictions import predict_rows, read_texts

    model = Model.load(arguments.model)
    reading = with_progress(read_texts(arguments.paths, read_options(arguments)))
    for note in reading.notes:
        print(note, file=sys.stderr)
    with printed_rows() as add:
        finish(predict_rows(model, reading.corpus.texts, add, reading.corpus.columns))


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "window": open_window,
    "inspect": inspect,
    "train": train,
    "predict": predict,
    "render": render,
}
