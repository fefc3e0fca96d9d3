"""The `render` command."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.loading import load_and_report, spare_inputs
from explorer.cli.terminal import with_progress
from explorer.errors import Refusal
from explorer.experiment.checks import check_names
from explorer.experiment.run_cache import RunCache
from explorer.experiment.snapshot import Snapshot
from explorer.export import tables
from explorer.work import Work, in_one_go

if TYPE_CHECKING:
    from PIL.Image import Image


def render(arguments: Namespace) -> None:
    path, panel = arguments.out, arguments.panel
    kind = path.suffix.lower()
    if kind not in (".png", ".pdf", ".gif", ".csv", ".py"):
        raise Refusal(
            f"Cannot tell what to write from {path.name}. End it .png, .pdf, .gif, .csv or .py."
        )
    if kind == ".py" and panel:
        raise Refusal("A script is of the whole experiment. Leave out --panel.")
    spare_inputs(arguments, path)
    experiment, cache = load_and_report(arguments).experiment, RunCache()
    dataset = with_progress(cache.dataset(experiment))
    plan = experiment.plan(dataset.trainable())
    check_names(experiment.settings, dataset)
    step = plan.last_step if arguments.step is None else arguments.step
    if not 0 <= step <= plan.last_step:
        raise Refusal(f"The run has steps 0 to {plan.last_step}. Choose one, or raise --epochs.")
    snapshot = with_progress(cache.frame(experiment, plan.epochs_at(step))).snapshot
    assert snapshot is not None
    if kind == ".py":
        from explorer.export.script import write_script

        write_script(experiment, dataset, snapshot.step, path)
    elif kind == ".csv":
        _write_table(snapshot, panel, path)
    else:
        _write_picture(snapshot, panel, path)


def _write_table(snapshot: Snapshot, panel: str | None, path: Path) -> None:
    if panel == "weights":
        with_progress(tables.write_weights(snapshot, path))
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

    if path.suffix.lower() == ".gif":
        paint = Poster(panel).frame

        def painted(shown: Snapshot) -> "Work[Image]":
            return in_one_go(partial(paint, shown), "Painting")

        with_progress(write_gif(snapshot.experiment, snapshot.step, path, painted))
    else:
        poster = Poster(panel or "map")
        poster.show_snapshot(snapshot)
        write_picture(poster, path)
