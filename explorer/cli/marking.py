"""The `mark` command: a row of CSV for each file that was handed in."""

from argparse import Namespace

from explorer.cli.arguments import read_options, refuse_reading_options
from explorer.cli.terminal import printed_rows, warn, with_progress
from explorer.wording import counted


def mark(arguments: Namespace) -> None:
    from explorer.marking import folder, gradescope, scheme
    from explorer.outputs import check_target

    paths, starters, test = arguments.paths, arguments.starter, arguments.test
    if not scheme.has_texts_to_read(starters, test):
        refuse_reading_options(arguments)
    if arguments.gradescope:
        check_target(arguments.gradescope, [*paths, *starters, *test])
    marks = with_progress(folder.mark_files(paths, starters, test, read_options(arguments)))
    for note in marks.notes:
        warn(note)
    with printed_rows() as add:
        for row in marks.table():
            add(row)
    rows = marks.submissions
    if troubled := sum(bool(row.problems) for row in rows):
        warn(f"{counted(len(rows), 'file')}, {troubled:,} with a problem. See the problem column.")
    if arguments.gradescope:
        gradescope.write_results(marks, arguments.gradescope)
