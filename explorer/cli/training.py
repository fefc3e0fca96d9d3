"""The `train` command."""

import json
import math
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from explorer.cli.arguments import given_settings
from explorer.cli.loading import Loaded, load_and_report, spare_inputs
from explorer.cli.terminal import say, warn, with_progress
from explorer.engine.settings import TrainSettings
from explorer.errors import Option
from explorer.experiment.checks import held_out_notes
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import SHAPE_THE_RUN
from explorer.language.settings import LanguageSettings
from explorer.work import finish

if TYPE_CHECKING:
    from explorer.experiment.training import Fitting, Outcome


def train(arguments: Namespace) -> None:
    spare_inputs(arguments, arguments.model)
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
    say(f"{figures['order']}-gram model, smoothing {figures['smoothing']}")
    for part in ("training", "validation"):
        if figures[part]["texts"]:
            value = figures[part]["perplexity"]
            say(f"{part:<12}perplexity {'infinite' if value is None else format(value, '.2f')}")


def _classify(arguments: Namespace, loaded: Loaded) -> dict[str, Any]:
    from explorer.experiment.training import Fitting, fold_summary, learn

    folded = with_progress(fold_summary(loaded.experiment, arguments.folds, arguments.step))
    result = with_progress(learn(loaded.experiment, arguments.step))
    if arguments.model:
        result.model.save(arguments.model)
    for note in held_out_notes(result.dataset):
        warn(note)
    if isinstance(result, Fitting):
        _warn_of_idle_options(arguments, result)
        if loaded.project and "learner" not in given_settings(arguments):
            warn(f"The project's learner is {result.learner}. For its run, give --learner sgd.")
    summary = result.summary() | folded
    if not arguments.json:
        _say_parts(summary, micro=isinstance(result, Fitting) and result.dataset.corpus.multi_label)
        _say_fitting(result) if isinstance(result, Fitting) else _say_outcome(result)
        if folded:
            _say_folds(folded["cross_validation"])
    if not isinstance(result, Fitting) and arguments.step is None:
        _warn_of_saved_step(loaded, result)
        _advise(loaded.experiment, result)
    return summary


def _warn_of_saved_step(loaded: Loaded, outcome: "Outcome") -> None:
    if loaded.project is None:
        return
    stored, point = loaded.project.experiment, loaded.project.point
    problem, settings = outcome.dataset.trainable(), loaded.experiment.settings
    end = f"These figures are for the end of the run, step {outcome.steps:,}."
    if stored.settings.differences(settings) & (SHAPE_THE_RUN - {"epochs"}):
        # The options make this another run, whose steps cannot be compared.
        if point != settings.epochs:
            warn(f"The project was saved at epoch {float(point):.4g}. {end}")
        return
    step = stored.plan(problem).step_at(point)
    stopped_early = outcome.steps < loaded.experiment.plan(problem).last_step
    if step < outcome.steps or (step > outcome.steps and not stopped_early):
        warn(f"The project was saved at step {step:,}. {end} Give --step to stop sooner.")


def _advise(experiment: Experiment, outcome: "Outcome") -> None:
    from explorer.experiment.advice import advise

    if advice := with_progress(advise(experiment, outcome.dataset, outcome.ending)):
        options = " ".join(
            Option(name, "" if value is True else str(value)).flag()
            for name, value in advice.changes.items()
        )
        warn(advice.symptom.text + (f" Give {options} for {advice.gain}." if options else ""))


def _say_parts(summary: dict[str, Any], *, micro: bool) -> None:
    rows = {}
    for part in ("train", "validation", "test"):
        if found := summary[part]:
            low, high = found["accuracy_interval"]
            cells = rows[part] = {"texts": f"{found['texts']:,}"}
            if "loss" in found:
                cells["loss"] = "" if found["loss"] is None else f"{found['loss']:.4f}"
            cells["accuracy"] = f"{found['accuracy']:.1%}"
            # The training texts' accuracy is no estimate of anything, so it has no interval.
            cells["95% interval"] = "" if part == "train" else f"{low:.1%} to {high:.1%}"
            cells["macro F1"] = f"{found['macro_f1']:.4f}"
            if micro:
                cells["micro F1"] = f"{found['f1']:.4f}"
    for part, cells in {"": {name: name for name in rows["train"]}, **rows}.items():
        shown = (cell.rjust(18 if "interval" in name else 10) for name, cell in cells.items())
        say(f"{part:<12}{''.join(shown)}")


def _say_folds(folds: dict[str, list[float]]) -> None:
    say(f"{len(folds['accuracy'])}-fold cross-validation")
    for title, values, form in (
        ("accuracy", folds["accuracy"], ".1%"),
        ("macro F1", folds["macro_f1"], ".4f"),
    ):
        each = ", ".join(format(value, form) for value in values)
        say(f"{title:<12}mean {sum(values) / len(values):{form}} of {each}")


def _say_outcome(outcome: "Outcome") -> None:
    say(
        f"{outcome.steps:,} steps; objective {outcome.objective:.4f}; {outcome.nonzero_weights:,} "
        f"of {outcome.model.classifier.size:,} weights are not zero"
    )


def _warn_of_idle_options(arguments: Namespace, fitting: "Fitting") -> None:
    used = {"output", "positive", *fitting.choices}
    for name in given_settings(arguments):
        if name in (*TrainSettings.model_fields, "add_k") and name not in used:
            warn(f"{Option(name).flag()} has no effect on the learner {fitting.learner}.")


def _say_fitting(fitting: "Fitting") -> None:
    choices = {name.replace("strength", "L2 strength"): v for name, v in fitting.choices.items()}
    told = [f"{name.replace('_', '-')} {value}" for name, value in choices.items()]
    margin = "no margin" if fitting.margin is None else f"margin {fitting.margin:.4f}"
    say("; ".join([fitting.learner, *told, margin]))
    if fitting.fitted.remark:
        say(fitting.fitted.remark)
