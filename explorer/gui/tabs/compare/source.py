"""What the panels that compare models show. A change of the texts or split retrains every row."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QApplication

from explorer.experiment.preparing import Preparer
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.training import prepared_settings
from explorer.explain.comparison.landmarks import ModelMap, draw_model
from explorer.explain.comparison.pins import Outcome, train_row
from explorer.explain.comparison.rows import NOW, ComparedRow, RowScore, verdict
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.standings import Standings, present_snapshot
from explorer.gui.widgets.inputs import TextBox
from explorer.gui.widgets.source import Source
from explorer.learners.catalogue import LEARNERS


class ComparisonSource(Source):
    def __init__(self, state: State) -> None:
        super().__init__(
            state,
            state.pins_changed,
            state.scene.changed,
            state.corpus_changed,
            state.settings_changed,
            state.selection_changed,
            state.seal_changed,
            state.player.frame_shown,
        )
        self.standings: Standings | None = None
        self.summary = ""
        self.chosen = NOW
        """The key of the row that the user has chosen."""
        self.rivals: dict[str, RowScore] = {}
        self.pair = "", ""
        self.verdict = ""
        """Whether the two rows of `pair` differ. Empty unless they are two different rows."""
        self.maps: dict[str, ModelMap] = {}
        """While details are open: the chosen row's map and, on two axes, every other row's."""
        self.logistic: Outcome | None = None
        """If the chosen row is naive Bayes: logistic regression on the same features."""
        self._preparer = Preparer()
        self._now: tuple[Snapshot, Outcome] | None = None
        self._first_accuracies: dict[str, float] = {}
        self._letters: set[str] = set()
        state.opened.connect(self._forget_accuracies)

    @property
    def rows(self) -> list[ComparedRow]:
        return self.standings.rows if self.standings else []

    @property
    def chosen_row(self) -> ComparedRow | None:
        return next((row for row in self.rows if row.key == self.chosen), None)

    @property
    def details_open(self) -> bool:
        return self.state.scene.choices.compare_details == self.chosen

    def choose(self, key: str) -> None:
        self.chosen = key
        if self.state.scene.choices.compare_details:
            self.state.scene.set(compare_details=key)
        self.invalidate()

    def outcome_of_run(self, snapshot: Snapshot) -> Outcome | None:
        if not LEARNERS[self.state.settings.learner].has_steps:
            return None
        if self._now is None or self._now[0] is not snapshot:
            self._now = snapshot, Outcome.of(snapshot.trained)
        return self._now[1]

    def update(self) -> None:
        self._follow_rows()
        self.standings, self.summary, self.logistic = None, "", None
        self.rivals, self.verdict, self.maps = {}, "", {}
        snapshot = present_snapshot(self.state)
        if snapshot is None:
            self.jobs.keep_answers()
            return
        now = self.outcome_of_run(snapshot)
        self.standings = Standings(
            self.state, snapshot, self.jobs, self._preparer, now, self._first_accuracies
        )
        self.summary = self.standings.summary()
        if not self.details_open:
            self._compare_pair(self.standings)
        elif self.chosen_row:
            self._draw_maps(self.chosen_row)
            self._train_logistic(self.chosen_row)

    def _follow_rows(self) -> None:
        """A new row becomes the chosen one, unless the user is typing a row's name."""
        pins, opened = self.state.pins, self.state.scene.choices.compare_details
        added, self._letters = pins.keys() - self._letters, set(pins)
        typing = isinstance(QApplication.focusWidget(), TextBox)
        if opened in (*pins, NOW):
            self.chosen = opened or NOW
        elif (added and not typing) or self.chosen not in (*pins, NOW):
            self.chosen = max(added or pins, default=NOW)

    def _compare_pair(self, standings: Standings) -> None:
        self.rivals = {score.row.key: score for score in standings.rivals}
        pair = self.state.scene.choices.compare_pair
        if pair is None or not self.rivals.keys() >= set(pair):
            keys = [*self.rivals, "", ""]
            pair = keys[0], keys[1]
        self.pair = pair
        if pair[1] and pair[0] != pair[1]:
            one, other = self.rivals[pair[0]], self.rivals[pair[1]]
            p = standings.p_value(one, other)
            self.verdict = "…" if p is None else verdict(one, other, p, standings.metric)

    def _draw_maps(self, chosen: ComparedRow) -> None:
        self._draw_map(chosen)
        if chosen.key in self.maps and self.maps[chosen.key].trained.dataset.input_plane:
            for row in self.rows:
                self._draw_map(row)

    def _draw_map(self, row: ComparedRow) -> None:
        if row.outcome:
            work = partial(draw_model, row.outcome.trained, self._preparer)
            if drawn := self.jobs.newest(row.key, row.outcome.trained, work):
                self.maps[row.key] = drawn

    def _train_logistic(self, row: ComparedRow) -> None:
        if row.candidate and row.candidate.learner.generative:
            experiment = row.candidate.experiment
            settings = prepared_settings(experiment.settings).changed(learner="logistic")
            logistic = row.candidate._replace(experiment=replace(experiment, settings=settings))
            work = partial(train_row, logistic, self._preparer)
            self.logistic = self.jobs.get((train_row, logistic.key), work)

    def _forget_accuracies(self) -> None:
        self._first_accuracies = {}
