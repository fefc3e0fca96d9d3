"""The `train` command."""

import json
import sys
from argparse import Namespace
from typing import Any

from explorer.cli.arguments import given_settings
from explorer.cli.loading import check_names, load_and_report, spare_inputs
from explorer.cli.terminal import say, with_progress
from explorer.experiment.experiment import Experiment
from explorer.language.settings import LanguageSettings


def train(arguments: Namespace) -> None:
    spare_inputs(arguments, arguments.model)
    experiment = load_and_report(arguments)
    language = {}
    if given_settings(arguments).keys() & LanguageSettings.model_fields.keys():
        from explorer.cli.perplexity import perplexities

        language["language_model"] = perplexities(experiment)
    # A language model needs no labels.
    if language and not experiment.corpus.labelled_count and not arguments.model:
        summary = {}
    else:
        by_sgd = experiment.settings.learner == "sgd"
        summary = (_train_by_sgd if by_sgd else _train_other)(arguments, experiment)
    if arguments.json:
        print(json.dumps(summary | language))
    elif language:
        _say_perplexities(language["language_model"])


def _say_perplexities(figures: dict[str, Any]) -> None:
    say(f"{figures['order']}-gram model, smoothing {figures['smoothing']}")
    for part in ("training", "validation"):
        if figures[part]["texts"]:
            value = figures[part]["perplexity"]
            say(f"{part:<12}perplexity {'infinite' if value is None else format(value, '.2f')}")


def _train_by_sgd(arguments: Namespace, experiment: Experiment) -> dict[str, Any]:
    from explorer.experiment.training import train_model

    outcome = with_progress(train_model(experiment))
    check_names(experiment.settings, outcome.model.vocabulary.features, outcome.model.classes)
    if arguments.model:
        outcome.model.save(arguments.model)
    if arguments.json:
        return outcome.summary()
    say(f"{'':<12}{'loss':>10}{'accuracy':>10}")
    for part, fit in outcome.fits.items():
        if fit:
            say(f"{part:<12}{fit.loss:>10.4f}{fit.accuracy:>10.1%}")
    say(
        f"{outcome.steps:,} steps; objective {outcome.objective:.4f}; {outcome.nonzero_weights:,} "
        f"of {outcome.model.weights.size:,} weights are not zero"
    )
    return outcome.summary()


def _train_other(arguments: Namespace, experiment: Experiment) -> dict[str, Any]:
    from explorer.engine.settings import TrainSettings
    from explorer.experiment.training import fit_learner

    fitting = with_progress(fit_learner(experiment))
    dataset, used = fitting.dataset, {"output", *fitting.choices}
    check_names(experiment.settings, dataset.vectors.vocabulary.features, dataset.classes)
    if arguments.model:
        fitting.model().save(arguments.model)
    for name in given_settings(arguments):
        if name in (*TrainSettings.model_fields, "add_k") and name not in used:
            option = name.replace("_", "-")
            print(f"--{option} has no effect on the learner {fitting.learner}.", file=sys.stderr)
    if arguments.json:
        return fitting.summary()
    say(f"{'':<12}{'accuracy':>10}{'micro F1' if dataset.corpus.multi_label else 'macro F1':>10}")
    for part, found in fitting.qualities.items():
        if found:
            say(f"{part:<12}{found.accuracy:>10.1%}{found.f1:>10.4f}")
    choices = {name.replace("strength", "L2 strength"): v for name, v in fitting.choices.items()}
    told = [f"{name.replace('_', '-')} {value}" for name, value in choices.items()]
    margin = "no margin" if fitting.margin is None else f"margin {fitting.margin:.4f}"
    say("; ".join([fitting.learner, *told, margin]))
    if fitting.fitted.remark:
        say(fitting.fitted.remark)
    return fitting.summary()
