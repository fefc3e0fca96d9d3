"""The `mark` command: a row of CSV for each project."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from explorer.cli.arguments import read_options, refuse_reading_options
from explorer.cli.terminal import printed_rows, warn, with_progress
from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal
from explorer.experiment.checks import check_held_out, held_out_notes
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out
from explorer.experiment.settings import Settings
from explorer.project import storing
from explorer.project.schema import SUFFIX
from explorer.work import Work

COLUMNS = (
    "file", "author", "step", "validation_accuracy", "test_accuracy", "test_macro_f1", "settings",
    "notes", "problem", "times_unsealed",
)  # fmt: skip


def mark(arguments: Namespace) -> None:
    paths = [project for path in arguments.paths for project in _projects_in(path)]
    test = _read_test(arguments)
    paths, unscored = list(dict.fromkeys(paths)), 0
    with printed_rows() as add:
        add(COLUMNS)
        for path in paths:
            row: dict[str, str | float] = {"file": str(path)}
            problems: list[str] = []
            try:
                with_progress(_judge(path, test, row, problems))
            except Refusal as refusal:
                problems.append(str(refusal))
            row["problem"] = " ".join(problems)
            add([row.get(name, "") for name in COLUMNS])
            unscored += "test_accuracy" not in row
    if test is not None and unscored:
        warn(f"{unscored:,} of {len(paths):,} projects have no test score. See the problem column.")


def _projects_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        file for file in path.rglob("[!.]*") if file.suffix.lower() == SUFFIX and not file.is_dir()
    ]
    if not found:
        raise Refusal(f"{path} contains no project. Project files end in {SUFFIX}.")
    return sorted(found)


def _read_test(arguments: Namespace) -> Corpus | None:
    from explorer.reading.reading import read

    if not arguments.test:
        refuse_reading_options(arguments)
        return None
    reading = with_progress(read(arguments.test, read_options(arguments)))
    for note in reading.notes:
        warn(note)
    if not reading.corpus.labelled_count:
        raise Refusal("The test texts have no labels. Name their column with --label-column.")
    return reading.corpus


def _judge(
    path: Path, test: Corpus | None, row: dict[str, str | float], problems: list[str]
) -> Work[None]:
    """Fills in `row` as it goes, so that a refusal keeps what is known by then."""
    from explorer.experiment.assessment import assess
    from explorer.experiment.training import fit

    project, point, *_ = yield from storing.load(path)
    experiment, settings = project.experiment, project.experiment.settings
    row.update(author=project.author, notes=project.notes, settings=_described(experiment))
    row["times_unsealed"] = project.times_unsealed
    if test is not None:
        try:
            corpus = yield from with_held_out(experiment.corpus, settings, test, Part.TEST)
            check_held_out(corpus, settings)
            experiment = replace(experiment, corpus=corpus)
        except Refusal as refusal:
            problems.append(str(refusal))
    tested = not problems
    trained = yield from fit(experiment, point)
    if (step := trained.solution.step) is not None:
        row["step"] = step
    if step == 0:
        problems.append("It was saved before the first step.")
    if found := assess(trained, Part.VALIDATION):
        row["validation_accuracy"] = found.accuracy
    if tested and (found := assess(trained, Part.TEST)):
        row.update(test_accuracy=found.accuracy, test_macro_f1=found.macro_f1)
    problems += held_out_notes(trained.dataset)


def _described(experiment: Experiment) -> str:
    """The settings that are not the defaults, and what was changed by hand."""
    settings, changes = experiment.settings, experiment.interventions
    told = [
        f"{name}={getattr(settings, name)}" for name in sorted(settings.differences(Settings()))
    ]
    for change in changes:
        told += [
            f"{name}={value} after step {change.step}" for name, value in change.settings.items()
        ]
    if typed := sum(len(change.weights) for change in changes):
        told.append(f"weights set by hand: {typed:,}")
    return "; ".join(told)
