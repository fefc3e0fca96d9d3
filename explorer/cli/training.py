"""The `train` command."""

import json
import math
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from explorer.cli.arguments import given_settings
from explorer.cli.loading import check_output_file, load_and_report
from explorer.cli.terminal import say, warn, with_progress
from explorer.engine.settings import METRIC_NAMES, TrainSettings
from explorer.errors import Option
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import SHAPE_THE_RUN
from explorer.language.settings import LanguageSettings
from explorer.project.loading import Loaded
from explorer.wording import percent, proportion
from explorer.work import finish

if TYPE_CHECKING:
    from explorer.experiment.assessment import Assessment
    from explorer.experiment.summary import Results
    from explorer.experiment.training import Trained


def train(arguments: Namespace) -> None:
    check_output_file(arguments, arguments.model)
    loaded = load_and_report(arguments)
    experiment = loaded.experiment
    language = {}
    if given_settings(arguments).keys() & LanguageSettings.model_fields.keys():
        language["language_model"] = perplexities(experiment)
    # A language model needs no labels.
    if language and not experiment.corpus.labelled_count and not arguments.model:
        summary = {}
    else:
        summary = _classify(arguments, loaded)
    if arguments.json:
        print(json.dumps(summary | language))
    elif language:
        _say_perplexities(language["language_model"])


def perplexities(experiment: Experiment) -> dict[str, Any]:
    """Plain JSON. A perplexity is None if it is infinite (`zeros` > 0) or there are no `texts`."""
    from explorer.experiment.preparing import Preparer
    from explorer.explain.language.study import study
    from explorer.language.smoothing import score

    settings = experiment.settings
    dataset = finish(Preparer().prepare(experiment.corpus, settings, with_map=False))
    found = finish(study(dataset, settings))
    material = found.material
    figures: dict[str, Any] = {
        "class": settings.lm_class,
        "order": settings.lm_order,
        "smoothing": settings.lm_smoothing,
        "vocabulary": len(material.vocabulary),
    }
    for part, texts, grams in (
        ("training", material.training_texts, material.training),
        ("validation", material.validation_texts, material.validation),
    ):
        result = score(found.model, grams)
        finite = math.isfinite(result.entropy)
        figures[part] = {
            "perplexity": result.perplexity if finite else None,
            "entropy": result.entropy if finite else None,
            "texts": len(texts),
            "predictions": result.predictions,
            "zeros": result.zeros,
        }
    return figures


def _say_perplexities(figures: dict[str, Any]) -> None:
    say(f"{figures['order']}-gram model, smoothing: {figures['smoothing']}")
    for part in ("training", "validation"):
        if figures[part]["texts"]:
            value = figures[part]["perplexity"]
            say(f"{part:<12}perplexity {'infinite' if value is None else format(value, '.2f')}")


def _classify(arguments: Namespace, loaded: Loaded) -> dict[str, Any]:
    from explorer.experiment.summary import train_and_score

    experiment = loaded.experiment
    results = with_progress(
        train_and_score(experiment, arguments.step, arguments.folds, loaded.preparer)
    )
    trained = results.trained
    if arguments.model:
        trained.standalone().save(arguments.model)
    for note in results.notes:
        warn(note)
    _warn_of_idle_options(arguments, loaded, trained)
    if not arguments.json:
        _say_results(results)
    if trained.learner.has_steps and arguments.step is None:
        _warn_of_saved_step(loaded, trained)
        _advise(trained)
    return with_progress(results.as_json()) if arguments.json else {}


def _warn_of_saved_step(loaded: Loaded, trained: "Trained") -> None:
    if loaded.project is None:
        return
    stored, point = loaded.project.experiment, loaded.project.point
    problem, settings = trained.problem, loaded.experiment.settings
    last = trained.solution.step or 0
    end = f"These results are for the end of the run, step {last:,}."
    if stored.settings.differences(settings) & (SHAPE_THE_RUN - {"epochs"}):
        # The options make this another run, whose steps cannot be compared.
        if point != settings.epochs:
            warn(f"The project was saved at epoch {float(point):.4g}. {end}")
        return
    step = stored.plan(problem).step_at(point)
    stopped_early = last < loaded.experiment.plan(problem).last_step
    if step < last or (step > last and not stopped_early):
        warn(f"The project was saved at step {step:,}. {end} Give --step to stop sooner.")


def _advise(trained: "Trained") -> None:
    from explorer.experiment.advice import advise_on

    if advice := with_progress(advise_on(trained)):
        options = " ".join(
            Option(name, "" if value is True else str(value)).flag()
            for name, value in advice.changes.items()
        )
        warn(advice.symptom.text + (f" Give {options} for {advice.gain}." if options else ""))


def _warn_of_idle_options(arguments: Namespace, loaded: Loaded, trained: "Trained") -> None:
    learner, given = trained.learner, given_settings(arguments)
    if not trained.problem.task.has_threshold and "threshold" in given:
        warn("--threshold has no effect: with three or more classes, the highest score wins.")
    if learner.has_steps:
        return
    used = learner.settings_used(loaded.experiment.settings)
    for name in given:
        if name in (*TrainSettings.model_fields, "add_k") and name not in used:
            warn(f"{Option(name).flag()} has no effect on the learner {learner.name}.")
    if loaded.project and "learner" not in given:
        warn(f"The project's learner is {learner.name}. To train by SGD, give --learner sgd.")


def _say_results(results: "Results") -> None:
    from explorer.experiment.summary import PART_NAMES

    trained, folded = results.trained, results.cross_validation
    parts = {PART_NAMES[part]: found for part, found in results.parts.items()}
    if folded:
        parts[f"{len(folded.folds)} folds"] = folded.overall
    rows = {name: _cells(results, name, found) for name, found in parts.items()}
    say(trained.title)
    for name, cells in {"": {heading: heading for heading in rows["train"]}, **rows}.items():
        shown = (cell.rjust(18 if "interval" in heading else 10) for heading, cell in cells.items())
        say(f"{name:<10}{''.join(shown)}")
    if results.metric == "macro-f1":
        say("The interval and the baseline are for macro F1.")
    for sentence in trained.learner.sentences(results.facts, trained.solution):
        say(sentence)
    if folded:
        say("Accuracy in each fold: " + ", ".join(percent(one.accuracy) for one in folded.folds))
        say("Macro F1 in each fold: " + ", ".join(_f1(one.macro_f1) for one in folded.folds))


def _f1(value: float) -> str:
    return proportion(value, 4)


def _cells(results: "Results", part: str, found: "Assessment") -> dict[str, str]:
    """The figure that models are ranked by comes first, with its interval and the baseline's."""
    from explorer.experiment.uncertainty import interval

    metric, trained = results.metric, results.trained
    figures = {"accuracy": percent(found.accuracy), "macro F1": _f1(found.macro_f1)}
    written = percent if metric == "accuracy" else _f1
    cells = {"texts": f"{len(found):,}"}
    if trained.solution.loss:
        cells["loss"] = "" if math.isnan(found.loss) else f"{found.loss:.4f}"
    cells[METRIC_NAMES[metric]] = figures.pop(METRIC_NAMES[metric])
    # A figure on the training texts is no estimate of anything, so it has no interval.
    ends = () if part == "train" else with_progress(interval(found, metric))
    cells["95% interval"] = " to ".join(map(written, ends))
    cells["baseline"] = written(found.baseline.by(metric))
    if trained.problem.multi_label:
        figures["micro F1"] = _f1(found.micro_f1)
    return cells | figures
