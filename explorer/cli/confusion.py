"""`render --panel confusion`: the Evaluate tab's matrix, for the learner that the settings name."""

from pathlib import Path

import numpy as np

from explorer.cli.terminal import with_progress
from explorer.engine import metrics
from explorer.experiment.experiment import Experiment
from explorer.experiment.training import Fitting, Outcome, assessments, learn
from explorer.explain.evaluation import most_confused
from explorer.gui.app import application
from explorer.gui.export.rendering import write_picture
from explorer.gui.phrasing import counted, one_line
from explorer.gui.tabs.evaluate.matrix_grid import MOST_NAMED, MatrixGrid
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label


def write_confusion(experiment: Experiment, step: int | None, path: Path, *, on_test: bool) -> None:
    result = with_progress(learn(experiment, step))
    part = next(
        own for own in ("test", "validation", "train")[not on_test :] if own in result.scores
    )
    application(screen=False)
    grid, found = MatrixGrid(), assessments(result)[part]
    which = _fill(grid, result, part, experiment.settings.focus)
    model = result.learner if isinstance(result, Fitting) else f"step {result.steps:,}"
    title = f"{one_line(experiment.corpus.name, 50)}, {model}"
    texts = counted(len(found.rows), "training text" if part == "train" else f"{part} text")
    interval = "" if part == "train" else " (95% interval {:.1%} to {:.1%})".format(*found.interval)
    about = label(f"{texts}, accuracy {found.accuracy:.1%}{interval}. {which}", "muted", wrap=True)
    page = holder(column(label(title, "heading"), about, (grid, 1), margin=16))
    page.setAccessibleName(title)
    page.resize(theme().px(720), theme().px(560))
    write_picture(page, path)


def _fill(grid: MatrixGrid, result: Outcome | Fitting, part: str, focus: str | None) -> str:
    """Returns a sentence on what the matrix leaves out, if anything."""
    dataset, rows = result.dataset, assessments(result)[part].rows
    corpus, classes, which = dataset.corpus, dataset.classes, ""
    chosen = metrics.choose(result.scores[part], corpus.multi_label)
    if corpus.multi_label:
        at = classes.index(focus or classes[0])
        names = [f"not {classes[at]}", classes[at]]
        styles = [None, dataset.styles[at]]
        actual, predicted = dataset.members[rows, at].astype(np.intp), chosen[:, at].astype(np.intp)
        which = "The accuracy is over all labels, and the matrix is of one."
    else:
        names = [*classes, *(dataset.unknown_test_classes if part == "test" else ())]
        styles = [corpus.class_named[name] for name in names]
        place_of = {name: at for at, name in enumerate(names)}
        actual = np.array([place_of[name] for row in rows for name in corpus.labels[row] or ()])
        predicted = chosen.argmax(axis=1)
    counts, shown = metrics.confusion(actual, predicted, len(names)), np.arange(len(names))
    if len(names) > MOST_NAMED:
        shown = most_confused(counts, MOST_NAMED - 2)
        which = f"These are the {len(shown)} most confused of {len(names):,} classes."
    grid.show_counts(
        counts[np.ix_(shown, shown)],
        counts.sum(axis=1)[shown],
        [names[at] for at in shown],
        [styles[at] for at in shown],
        None,
    )
    return which
