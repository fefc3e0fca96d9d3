"""All that a run depends on, and changing it for the whole run or from one step on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from explorer.corpus.corpus import Corpus
from explorer.engine.plan import Intervention, Plan, SetWeight
from explorer.engine.problem import Problem
from explorer.engine.settings import TrainSettings
from explorer.experiment.settings import Settings


@dataclass(frozen=True)
class Experiment:
    corpus: Corpus
    settings: Settings
    interventions: tuple[Intervention, ...] = ()

    def plan(self, problem: Problem) -> Plan:
        return Plan(len(problem.training), self.settings.only(TrainSettings), self.interventions)


def settings_at(experiment: Experiment, step: int) -> Settings:
    """The settings in force once `step` steps are done."""
    changes: dict[str, Any] = {}
    for change in sorted(experiment.interventions, key=lambda change: change.step):
        changes |= change.settings if change.step <= step else {}
    return experiment.settings.changed(**changes) if changes else experiment.settings


def for_whole_run(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """These settings throughout, in place of any mid-run change of them."""
    kept = []
    for change in experiment.interventions:
        others = {name: value for name, value in change.settings.items() if name not in changes}
        if others or change.weights:
            kept.append(change.changed(settings=others))
    return Experiment(experiment.corpus, experiment.settings.changed(**changes), tuple(kept))


def without_weights_of(experiment: Experiment, features: Sequence[str]) -> Experiment:
    """Without the weights that were set for these features, or the biases set with them."""
    kept = []
    for change in experiment.interventions:
        if any(weight.feature in features for weight in change.weights):
            others = [own for own in change.weights if own.feature not in (None, *features)]
            change = change.changed(weights=others)
        if change.settings or change.weights:
            kept.append(change)
    return replace(experiment, interventions=tuple(kept))


def from_step(
    experiment: Experiment, step: int, settings: Mapping[str, Any], weights: Sequence[SetWeight]
) -> Experiment:
    """A change once `step` steps are done. Later ones belong to the run that it replaces."""
    earlier = tuple(change for change in experiment.interventions if change.step < step)
    here = next((c for c in experiment.interventions if c.step == step), Intervention(step=step))
    before = settings_at(replace(experiment, interventions=earlier), step)
    after = before.changed(**{**here.settings, **settings})
    by_place = {(weight.feature, weight.column): weight for weight in (*here.weights, *weights)}
    here = here.changed(
        settings={name: getattr(after, name) for name in sorted(after.differences(before))},
        weights=tuple(by_place.values()),
    )
    return replace(
        experiment, interventions=(*earlier, here) if here.settings or here.weights else earlier
    )
