"""The runs of a sweep, one for each value of the setting."""

from functools import partial

import numpy as np

from explorer.engine.problem import Problem
from explorer.experiment.preparing import Preparer
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.sweep import Trial, best_of, run_at, sweep_key, values_to_try
from explorer.explain.weights.choosing import informative_features
from explorer.gui.state.state import State
from explorer.gui.widgets.source import Source

MOST_WORDS = 6
_MOST_WEIGHTS_KEPT = 500_000
"""Beyond this a run keeps only the named words' weights, and naming another runs it again."""


class SweepSource(Source):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.player.frame_shown, state.scene.changed)
        self.setting = "strength"
        self.snapshot: Snapshot | None = None
        """None if there is nothing to sweep: no run, or a strength with no penalty."""
        self.has_paths = False
        """Whether the words' weights are drawn. In a network a word has no single weight."""
        self.values: list[float] = []
        """The values to try, less any that proved to leave too few texts."""
        self.trials: list[Trial] = []
        self.best: tuple[Trial, int] | None = None
        self.words: dict[str, int] = {}
        """The words whose weights are drawn, each with its row in the trials' weights."""
        self.column = 0
        self._features: list[int] = []
        self._features_key: object = None
        self._preparer = Preparer()

    def update(self) -> None:
        snapshot, setting = self.state.snapshot, self.state.scene.choices.compare_view
        self.snapshot = None
        if snapshot is None or setting == "models":
            self.jobs.keep_answers()
            return
        if setting == "strength" and all(
            segment.settings.penalty == "none" for segment in snapshot.plan.segments
        ):
            return
        self.snapshot, self.setting = snapshot, setting
        self.has_paths = setting == "strength" and not snapshot.network
        self._choose_features(snapshot.problem)
        names = [snapshot.problem.features[feature] for feature in self._features]
        self.words = dict(zip(names, self._features, strict=True))
        if not self.has_paths:
            self._run(snapshot, ())
        elif snapshot.model.size > _MOST_WEIGHTS_KEPT:
            self.words = {name: row for row, name in enumerate(names)}
            self._run(snapshot, tuple(self._features))
        else:
            self._run(snapshot, None)

    def _run(self, snapshot: Snapshot, kept: tuple[int, ...] | None) -> None:
        """Each trial keeps the weights of the features in `kept`, or of all of them."""
        experiment, setting, metric = snapshot.experiment, self.setting, snapshot.metric
        features = None if kept is None else np.array(kept, np.intp)
        sweep = sweep_key(experiment, setting), metric, kept
        self.trials, self.values, self.best = [], [], None
        for value in values_to_try(setting, len(snapshot.problem.training)):
            work = partial(run_at, experiment, setting, value, metric, features, self._preparer)
            if trial := self.jobs.get((sweep, value), work):
                self.trials.append(trial)
            if not self.jobs.refusal((sweep, value)):
                self.values.append(value)
        if not self.jobs.waiting:
            self.best = self.jobs.get(sweep, partial(best_of, self.trials, metric))

    def _choose_features(self, problem: Problem) -> None:
        choices = self.state.scene.choices
        words, name = choices.strengths_words, choices.strengths_class
        if (problem, words, name) != self._features_key:
            self._features_key = problem, words, name
            self.column = problem.columns.index(name) if name in problem.columns else 0
            known = [problem.features.index(word) for word in words if word in problem.features]
            features = known or informative_features(problem, self.column, 4).tolist()
            self._features = list(dict.fromkeys(features[-MOST_WORDS:]))
