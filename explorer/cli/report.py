"""`render PROJECT --panel report`."""

from argparse import Namespace

from explorer.cli.arguments import given_settings, refuse_reading_options
from explorer.cli.loading import check_output_file
from explorer.cli.terminal import with_progress
from explorer.errors import Refusal
from explorer.gui.app import application
from explorer.gui.export.reporting import write_report
from explorer.project import storing
from explorer.project.report_content import report_of


def render_report(arguments: Namespace) -> None:
    paths = arguments.paths
    if len(paths) != 1 or not storing.is_project(paths[0]):
        raise Refusal("A report is kept in a project. Give one file that ends in .sgdx.")
    others = ("sample", "test", "validation", "start_weights", "answers")
    changed = given_settings(arguments) or arguments.step is not None
    if changed or any(getattr(arguments, name) for name in others):
        raise Refusal("A report is written as it was saved. Give only --panel and --out.")
    refuse_reading_options(arguments)
    check_output_file(arguments, arguments.out)
    report = report_of(with_progress(storing.load(paths[0])).project)
    application(screen=False)
    with_progress(write_report(report, arguments.out))
