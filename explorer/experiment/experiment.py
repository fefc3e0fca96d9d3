"""All that a run depends on."""

from dataclasses import dataclass

from explorer.corpus.corpus import Corpus
from explorer.engine.plan import Intervention, Plan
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
