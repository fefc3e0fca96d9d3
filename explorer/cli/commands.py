"""What each command but `train` and `mark` does. They run the same code as the window."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.agreement import agree
from explorer.cli.arguments import given_settings, read_options
from explorer.cli.desktop import desktop
from explorer.cli.loading import check_output_file, load_and_report, load_arguments, request_of
from explorer.cli.marking import mark
from explorer.cli.terminal import printed_rows, say, warn, with_progress
from explorer.cli.training import train
from explorer.cli.web import course
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.checks import check_map, check_names
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.experiment.snapshot import Snapshot
from explorer.export import tables
from explorer.export.weights import write_weights
from explorer.work import Work, finish, in_one_go

if TYPE_CHECKING:
    from PIL.Image import Image

    from explorer.gui.shell.window import Window


def open_window(arguments: Namespace) -> int:
    if arguments.version:
        from importlib.metadata import version

        print("sgd-explorer", version("sgd-explorer"))
        return 0
    from explorer.gui.app import run_window

    for path in [*arguments.paths, *arguments.validation, *arguments.test, arguments.start_weights]:
        if path and not path.exists():
            raise Refusal(f"There is no file {path}. Check its name.")
    given = given_settings(arguments)
    Settings().changed(**given)  # A bad value is refused before any window opens.
    if not arguments.paths:
        arguments.sample = arguments.sample or samples.DEFAULT
    sample = load_arguments(arguments).experiment if arguments.sample else None

    def set_up(window: "Window") -> None:
        player = window.state.player
        player.set_speed(arguments.speed or "auto")
        if sample is None:
            window.opening.open(request_of(arguments), play=arguments.play)
        else:
            window.state.open(sample)
            if arguments.play:
                player.play()

    return run_window(set_up)


def check(arguments: Namespace) -> None:
    from explorer.tracing import checking, storage

    result = checking.check(storage.load(arguments.trace))
    say(json.dumps(result.as_json()) if arguments.json else str(result))


def inspect(arguments: Namespace) -> None:
    loaded = load_arguments(arguments, to_train=False)
    corpus, notes = loaded.experiment.corpus, loaded.notes
    if arguments.json:
        rows = zip(corpus.texts, corpus.labels, strict=True)
        texts = [{"text": text, "labels": labels} for text, labels in rows]
        print(json.dumps({"texts": texts, "notes": notes}))
        return
    unlabelled = len(corpus) - corpus.labelled_count
    say(f"Texts: {len(corpus):,} ({unlabelled:,} without a label)")
    say(f"Classes: {len(corpus.classes):,}")
    for label_class in corpus.classes:
        say(f"{corpus.class_sizes[label_class.name]:>10,}  {label_class.name}")
    for note in notes:
        say(note)


def predict(arguments: Namespace) -> None:
    from explorer.experiment.model import Model
    from explorer.export.predictions import notes_on, predict_file, read_texts

    model = Model.load(arguments.model)
    reading = with_progress(read_texts(arguments.paths, read_options(arguments)))
    for note in notes_on(reading):
        print(note, file=sys.stderr)
    with printed_rows() as add:
        finish(predict_file(model, reading, add))


def render(arguments: Namespace) -> None:
    from explorer.lessons import library

    path, panel = arguments.out, arguments.panel
    kind = path.suffix.lower()
    if panel == "report":
        from explorer.cli.report import render_report

        render_report(arguments)
        return
    if any(map(library.is_lesson, arguments.paths)):
        _write_lesson(arguments)
        return
    if arguments.answers:
        raise Refusal("Only a lesson has answers. Leave out --answers.")
    if kind not in (".png", ".pdf", ".gif", ".html", ".csv", ".py"):
        raise Refusal(
            f"Cannot tell what kind of file {path.name} should be. Use a name that ends in .png, "
            ".pdf, .gif, .html, .csv or .py."
        )
    if kind in (".py", ".html") and panel:
        raise Refusal(
            "A script or a web page always covers the whole experiment. Leave out --panel."
        )
    if panel in ("worksheet", "key") and kind != ".pdf":
        raise Refusal(f"The {panel} is a PDF. Use a name that ends in .pdf.")
    if panel == "confusion" and kind not in (".png", ".pdf"):
        raise Refusal(
            "The confusion matrix is a still picture. Use a name that ends in .png or .pdf."
        )
    check_output_file(arguments, path)
    loaded = load_and_report(arguments)
    experiment, cache = loaded.experiment, RunCache(loaded.preparer)
    if panel == "confusion":
        from explorer.cli.confusion import write_confusion

        write_confusion(experiment, arguments.step, path, on_test=bool(arguments.test))
        return
    dataset = with_progress(cache.dataset(experiment))
    plan = experiment.plan(dataset.trainable())
    if kind != ".py" and panel in (None, "map"):
        check_map(experiment.settings)
    check_names(experiment.settings, dataset)
    step = plan.checked_step(arguments.step)
    if kind == ".html":
        from explorer.web import document, runs

        start = plan.epochs_at(0 if arguments.step is None else step)
        document.write(with_progress(runs.run_page(experiment, start)), path)
        warn(runs.SHARING_NOTE)
        return
    snapshot = with_progress(cache.frame(experiment, plan.epochs_at(step))).snapshot
    assert snapshot is not None
    if kind == ".py":
        from explorer.export.script import write_script

        write_script(experiment, dataset, snapshot.step, path)
    elif kind == ".csv":
        _write_table(snapshot, panel, path)
    else:
        _write_picture(snapshot, panel, path)


def _write_lesson(arguments: Namespace) -> None:
    from explorer.lessons import library
    from explorer.lessons.schema import SUFFIX as LESSON_SUFFIX

    others = given_settings(arguments) or arguments.panel or arguments.step is not None
    kind = arguments.out.suffix.lower()
    if len(arguments.paths) > 1 or others or kind not in (".pdf", ".html", LESSON_SUFFIX):
        raise Refusal(
            "Give only the lesson, and an output name. It ends in .pdf for a handout, in .html "
            "for a web page, or in .sgdlesson for the students' copy of an assignment."
        )
    if kind == LESSON_SUFFIX:
        library.save_for_students(library.load(arguments.paths[0]), arguments.out)
        return
    check_output_file(arguments, arguments.out)
    from explorer.gui.app import application

    application(screen=False)
    from explorer.gui.lessons.teaching import read_lesson
    from explorer.gui.shell.handout import write_handout
    from explorer.gui.shell.web_lesson import write_lesson_page

    lesson = read_lesson(arguments.paths[0])
    if kind == ".pdf":
        with_progress(write_handout(lesson, arguments.out, arguments.answers))
    else:
        for note in with_progress(write_lesson_page(lesson, arguments.out)):
            warn(note)


def _write_table(snapshot: Snapshot, panel: str | None, path: Path) -> None:
    if panel == "weights":
        with_progress(write_weights(snapshot, path))
    elif panel in ("curves", "accuracy"):
        tables.write_curves(snapshot, path)
    else:
        tables.write_points(snapshot, path)


def _write_picture(snapshot: Snapshot, panel: str | None, path: Path) -> None:
    from explorer.gui.app import application

    application(screen=False)
    from explorer.export.film import write_gif
    from explorer.gui.export.poster import Poster
    from explorer.gui.export.rendering import write_picture
    from explorer.gui.export.worksheet import write_worksheet

    if panel in ("worksheet", "key"):
        write_worksheet(snapshot, path, None, key=panel == "key")
    elif path.suffix.lower() == ".gif":
        paint = Poster(panel).frame

        def painted(shown: Snapshot) -> "Work[Image]":
            return in_one_go(partial(paint, shown), "Painting")

        with_progress(write_gif(snapshot.experiment, snapshot.step, path, painted))
    else:
        poster = Poster(panel or "map")
        poster.show_snapshot(snapshot)
        write_picture(poster, poster.title, path)


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "window": open_window,
    "course": course,
    "inspect": inspect,
    "train": train,
    "predict": predict,
    "render": render,
    "mark": mark,
    "check": check,
    "agree": agree,
    "desktop": desktop,
}
