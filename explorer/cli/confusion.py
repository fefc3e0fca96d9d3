"""`render --panel confusion`: the Evaluate tab's matrix, for the learner that the settings name."""

from pathlib import Path

import numpy as np

from explorer.cli.terminal import with_progress
from explorer.corpus.corpus import Part
from explorer.engine.settings import METRIC_NAMES
from explorer.experiment.experiment import Experiment
from explorer.experiment.summary import train_and_score
from explorer.explain.evaluation import Evaluation, evaluate, most_confused
from explorer.explain.scores import score_text
from explorer.gui.app import application
from explorer.gui.export.rendering import title_height, write_picture
from explorer.gui.export.titles import evaluation_title
from explorer.gui.tabs.evaluate.card import styles_of
from explorer.gui.tabs.evaluate.matrix_grid import MOST_NAMED, MatrixGrid
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import column, holder, label
from explorer.gui.widgets.model_words import interval_text
from explorer.wording import counted


def write_confusion(experiment: Experiment, step: int | None, path: Path, *, on_test: bool) -> None:
    results = with_progress(train_and_score(experiment, step))
    wanted = [Part.VALIDATION, Part.TRAINING]
    if on_test:
        wanted.insert(0, Part.TEST)
    part, trained = next(part for part in wanted if part in results.parts), results.trained
    evaluation = with_progress(evaluate(trained, part, experiment.settings.focus))
    application(screen=False)
    grid, found, metric = MatrixGrid(), evaluation.assessment, evaluation.metric
    texts = counted(len(found), f"{part.name.lower()} text")
    name, score = METRIC_NAMES[metric], score_text(found.by(metric), metric)
    sentences = [f"On {texts}, the {name} is {score}."]
    if evaluation.interval:
        sentences.append(f"Its 95% interval is {interval_text(evaluation.interval, metric)}.")
    sentences.append(f"The baseline scores {score_text(found.baseline.by(metric), metric)}.")
    about = " ".join([*sentences, _fill(grid, evaluation)])
    title, width = evaluation_title("Confusion matrix", evaluation), theme().px(720)
    page = holder(column(label(about, "muted", wrap=True), (grid, 1), margin=(12, 0, 12, 12)))
    page.resize(width, theme().px(560) - title_height(title, width))
    write_picture(page, title, path)


def _fill(grid: MatrixGrid, evaluation: Evaluation) -> str:
    """Returns a sentence on what the matrix leaves out, if anything."""
    counts, names, left_out = evaluation.confusion, evaluation.names, ""
    shown = np.arange(len(names))
    if evaluation.trained.problem.multi_label:
        left_out = "The scores are for all the labels, but the matrix shows only one label."
    elif len(names) > MOST_NAMED:
        shown = most_confused(counts, MOST_NAMED - 2)
        left_out = f"Of {len(names):,} classes, these {len(shown)} are confused most often."
    styles = styles_of(evaluation)
    grid.show_counts(
        counts[np.ix_(shown, shown)],
        counts.sum(axis=1)[shown],
        [names[at] for at in shown],
        [styles[at] for at in shown],
        None,
    )
    return left_out
