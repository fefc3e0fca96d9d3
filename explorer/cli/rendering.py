"""The `render` command."""

from argparse import Namespace

from explorer.cli.loading import check_names, load_and_report, spare_inputs
from explorer.cli.terminal import with_progress
from explorer.errors import Refusal
from explorer.experiment.lab import Lab


def render(arguments: Namespace) -> None:
    kind = arguments.out.suffix.lower()
    if kind not in (".png", ".csv"):
        raise Refusal(f"Cannot tell what to write from {arguments.out.name}. End it .png or .csv.")
    spare_inputs(arguments, arguments.out)
    experiment, lab = load_and_report(arguments), Lab()
    dataset = with_progress(lab.dataset(experiment))
    plan = experiment.plan(dataset.trainable())
    check_names(experiment.settings, dataset.vectors.vocabulary.features, dataset.classes)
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
