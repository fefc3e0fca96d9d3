"""All that a run depends on, and changing it for the whole run or from one step on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.corpus.corpus import Corpus, positive_last
from explorer.engine.plan import Intervention, Plan, SetWeight
from explorer.engine.problem import Problem
from explorer.engine.replay import ReplayPlan
from explorer.engine.settings import TrainSettings
from explorer.experiment.replay import TraceReplay
from explorer.experiment.settings import Settings
from explorer.maps.planes import ALONG_THE_CENTROIDS


@dataclass(frozen=True)
class Experiment:
    corpus: Corpus
    settings: Settings
    interventions: tuple[Intervention, ...] = ()
    given: frozenset[str] = field(default=frozenset(), compare=False)
    """The settings that the user has set. The app never changes these to suit another choice."""
    replay: TraceReplay | None = None
    """A student's own run, which is played in place of the one that the settings describe."""

    @property
    def plain(self) -> bool:
        """Whether plain SGD takes every step."""
        later = (change.settings.get("optimiser", "sgd") for change in self.interventions)
        return {self.settings.optimiser, *later} == {"sgd"}

    def plan(self, problem: Problem) -> Plan:
        texts, settings = len(problem.training), self.settings.only(TrainSettings)
        if self.replay:
            return ReplayPlan(texts, settings, self.replay)
        return Plan(texts, settings, self.interventions)

    def settings_at(self, step: int) -> Settings:
        """The settings in force once `step` steps are done."""
        changes: dict[str, Any] = {}
        for change in sorted(self.interventions, key=lambda change: change.step):
            if change.step <= step:
                changes |= change.settings
        return self.settings.changed(**changes) if changes else self.settings


def for_whole_run(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """Apply `changes` from step 0, and drop any later change of the same settings."""
    kept = []
    for change in experiment.interventions:
        others = {name: value for name, value in change.settings.items() if name not in changes}
        if others or change.weights:
            kept.append(change.changed(settings=others))
    settings = experiment.settings.changed(**changes)
    changed = replace(experiment, settings=settings, interventions=tuple(kept))
    if "positive" in changes and not experiment.corpus.multi_label:
        classes = positive_last(experiment.corpus.model_classes, experiment.settings.positive)
        if positive_last(experiment.corpus.model_classes, changed.settings.positive) != classes:
            return _with_sides_swapped(changed, *classes)
    return changed


def _with_sides_swapped(experiment: Experiment, first: str, second: str) -> Experiment:
    """Weights that were set by hand keep their meaning when the other class becomes positive."""

    def swapped(weight: SetWeight) -> SetWeight:
        if weight.feature == ALONG_THE_CENTROIDS:
            weight = weight.changed(value=0.0 - weight.value)
        if weight.layer == "hidden" or experiment.settings.output == "softmax":
            return weight
        column = {first: second, second: first}.get(weight.column, weight.column)
        return weight.changed(column=column, value=0.0 - weight.value)

    changes = (
        change.changed(weights=[*map(swapped, change.weights)])
        for change in experiment.interventions
    )
    return replace(experiment, interventions=tuple(changes))


def without_weights_of(experiment: Experiment, features: Sequence[str]) -> Experiment:
    """Without the weights that were set for these features, or the biases set with them."""
    kept = []
    for change in experiment.interventions:
        if any(weight.feature in features for weight in change.weights):
            others = [
                weight for weight in change.weights if weight.feature not in (None, *features)
            ]
            change = change.changed(weights=others)
        if change.settings or change.weights:
            kept.append(change)
    return replace(experiment, interventions=tuple(kept))


def from_step(
    experiment: Experiment, step: int, settings: Mapping[str, Any], weights: Sequence[SetWeight]
) -> Experiment:
    """Add a change after `step` steps. Changes at other steps stay, earlier or later."""
    earlier = tuple(change for change in experiment.interventions if change.step < step)
    here = next((c for c in experiment.interventions if c.step == step), Intervention(step=step))
    before = replace(experiment, interventions=earlier).settings_at(step)
    after = before.changed(**{**here.settings, **settings})
    by_place = {
        (weight.layer, weight.feature, weight.column): weight
        for weight in (*here.weights, *weights)
    }
    here = here.changed(
        settings={name: getattr(after, name) for name in sorted(after.differences(before))},
        weights=tuple(by_place.values()),
    )
    later = tuple(change for change in experiment.interventions if change.step > step)
    kept = (here,) if here.settings or here.weights else ()
    return replace(experiment, interventions=(*earlier, *kept, *later))
