"""Models side by side. Every row is trained again whenever the texts or the split change."""

from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from explorer.experiment.preparing import Preparer
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.pins import FOLDS, MOST_PINS, Candidate, Outcome
from explorer.explain.hints import hint
from explorer.gui.state import pinning
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.figures import ComparedCurvesCard, DifferenceCard, IntervalsCard
from explorer.gui.tabs.compare.learner_card import LearnerCard
from explorer.gui.tabs.compare.results_table import ResultsTable
from explorer.gui.tabs.compare.rows import NOW, ComparedRow
from explorer.gui.tabs.compare.standings import (
    Standings,
    model_in_use,
    present_snapshot,
    with_output,
)
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, column, holder, label, row
from explorer.gui.widgets.inputs import TextBox
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card, View
from explorer.learners.catalogue import LEARNERS

_VARIANTS: dict[str, dict[str, Any]] = {
    "With the hinge loss: a linear SVM": {"loss": "hinge"},
    "With an L1 penalty": {"penalty": "l1"},
    "With no penalty": {"penalty": "none"},
    "With balanced class weights": {"class_weight": "balanced"},
    "With Adam in place of SGD": {"optimiser": "adam"},
    "With a hidden layer of 8 units": {"hidden": 8},
}
_OTHER_LEARNERS = {name: one for name, one in LEARNERS.items() if name not in ("sgd", "baseline")}
"""The run and the baseline always have a row."""
_HINT = hint("Add a few models to compare, or change any setting in Vectors or Train and add that.")


class ModelsPage(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        scene = state.scene
        watched = state.pins_changed, scene.changed, state.corpus_changed, state.settings_changed
        super().__init__(state, *watched, state.selection_changed, state.player.frame_shown)
        state.seal_changed.connect(self.invalidate)
        self.standings: Standings | None = None
        self.jobs = state.jobs("compare", self.invalidate)
        self._preparer = Preparer()
        self._now: tuple[Snapshot, Outcome] | None = None
        self._first_seen: dict[str, float] = {}
        state.opened.connect(self._opened)
        self._chosen = NOW
        self._letters: set[str] = set()
        self.add = button("Add a row…", role="primary")
        self.add.setMenu(self._menu())
        self.fold = button(
            "Cross-validate",
            lambda: pinning.set_cross_validated(state, not state.document.shown.cross_validated),
            tip=f"Train each row {FOLDS} times, holding out other texts each time, so that "
            "every text but the test texts is predicted once.",
        )
        self.name = TextBox("Name this row")
        self.name.setMaxLength(60)
        self.name.setMaximumWidth(theme().px(170))
        self.name.textEdited.connect(self._rename)
        self.open = button(
            "Map and details",
            lambda: scene.set(compare_details=self._chosen),
            tip="Show the chosen row's own map, and how its model was found",
        )
        self.use = button("Use this model", self._use, tip="Make the chosen row the model in use")
        self.remove = button("Remove", self._remove, tip="Remove the chosen row")
        self.table = ResultsTable()
        self.table.picked.connect(self._choose)
        self.table.doubleClicked.connect(self.open.click)
        self.summary, self.status = label(wrap=True), label("", "note", wrap=True)
        self.cancel = button("Cancel", self.jobs.cancel, "link")
        self.resume = button("Go on", self.jobs.resume, "link")
        results = Card(state, style)
        results.fill(
            "results",
            "Results",
            [self.add, self.fold, None, self.name, self.open, self.use, self.remove],
            self.table,
            self.summary,
            row((self.status, 1), self.cancel, self.resume),
            None,
        )
        self.intervals, self.curves = IntervalsCard(state, style), ComparedCurvesCard(state, style)
        self.difference, self.learner = DifferenceCard(state, style), LearnerCard(state, style)
        self._figures = holder(row((self.intervals, 1), (self.curves, 1), (self.difference, 1)))
        self.setLayout(column(results, (self._figures, 1), (self.learner, 1)))
        for passing in (self.status, self.cancel, self.resume, self.learner):
            passing.hide()

    @property
    def rows(self) -> list[ComparedRow]:
        return self.standings.rows if self.standings else []

    def refresh(self) -> None:
        state, snapshot = self.state, present_snapshot(self.state)
        self._follow_rows()
        if snapshot is None:
            # While a run is redone there is no snapshot, and the answers may be wanted again.
            self.standings = None
            self._show(state.player.trouble)
            return
        with self.jobs.asking():
            now = self._outcome_of_run(snapshot)
            self.standings = Standings(
                state, snapshot, self.jobs, self._preparer, now, self._first_seen
            )
            self._show(" ".join(self.standings.notes))
        if not state.player.playing:
            self.jobs.drop_if_unwanted()
        self._show_progress()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not self.has_enlarged_panel:
            self.jobs.pause()
            self.invalidate()

    def _opened(self) -> None:
        self._first_seen = {}

    def _outcome_of_run(self, snapshot: Snapshot) -> Outcome | None:
        if not LEARNERS[self.state.settings.learner].has_steps:
            return None
        if self._now is None or self._now[0] is not snapshot:
            self._now = snapshot, Outcome.of(snapshot.trained)
        return self._now[1]

    def _follow_rows(self) -> None:
        """A new row becomes the chosen one."""
        pins, opened = self.state.pins, self.state.scene.choices.compare_details
        added, self._letters = pins.keys() - self._letters, set(pins)
        if opened in (*pins, NOW):
            self._chosen = opened or NOW
        elif (added and not self.name.hasFocus()) or self._chosen not in (*pins, NOW):
            self._chosen = max(added or pins, default=NOW)

    def _show(self, status: str) -> None:
        scene, standings = self.state.scene, self.standings
        pins, pinned = self.state.pins, self._chosen in self.state.pins
        self.table.show_results(standings, scene.choices, self._chosen)
        self.summary.setText(standings.summary() if standings and pins else _HINT)
        self.status.setText(status)
        self.status.setVisible(bool(status))
        self.add.setEnabled(standings is not None and len(pins) < MOST_PINS)
        self.fold.setText(
            "Use the validation texts"
            if self.state.document.shown.cross_validated
            else "Cross-validate"
        )
        self.fold.setEnabled(
            any(row.candidate and not row.candidate.untrained for row in self.rows)
        )
        for control in (self.name, self.use, self.remove):
            control.setVisible(bool(pins))
            control.setEnabled(pinned)
        self.name.setPlaceholderText(f"Name row {self._chosen}" if pinned else "")
        self.name.show_value(pins[self._chosen].name if pinned else "")
        opened = scene.choices.compare_details == self._chosen
        self._figures.setVisible(not opened)
        self.learner.setVisible(opened)
        if opened:
            self.learner.show_row(self.rows, self._chosen, self.jobs, self._preparer)
        else:
            self.intervals.show_standings(standings)
            self.curves.show_rows(self.rows)
            self.difference.show_standings(standings)

    def _show_progress(self) -> None:
        waiting, stopped = self.jobs.waiting, self.jobs.stopped
        if waiting and not self.state.player.playing:
            progress = stopped or f"Working out the results: {waiting} to go."
            self.status.setText(f"{progress} {self.status.text()}")
            self.status.show()
            self.summary.clear()
        self.cancel.setVisible(bool(waiting) and not (stopped or self.state.player.playing))
        self.resume.setVisible(bool(waiting and stopped))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        add_action(menu, "The settings in use, trained to the end", partial(self._add, {}))
        so_far = add_action(menu, "The run as far as it has got", self._add_so_far)
        menu.aboutToShow.connect(lambda: so_far.setEnabled(self.state.player.step > 0))
        menu.addSeparator()
        for title, changes in _VARIANTS.items():
            add_action(menu, title, partial(self._add, {"learner": "sgd", **changes}))
        menu.addSeparator()
        each = [{"learner": name} for name in _OTHER_LEARNERS]
        for changes, learner in zip(each, _OTHER_LEARNERS.values(), strict=True):
            add_action(menu, learner.title, partial(self._add, changes))
        add_action(menu, f"All {len(each)} of these learners", partial(self._add, *each))
        return menu

    def _add(self, *variants: dict[str, Any]) -> None:
        state, snapshot = self.state, self.state.snapshot
        with state.complaining():
            runs = [state.variant(changes) for changes in variants]
            rows = [Candidate(run, Fraction(run.settings.epochs)) for run in runs]
            if snapshot:
                pinning.add(state, *(with_output(row, snapshot).pinned() for row in rows))

    def _add_so_far(self) -> None:
        if snapshot := present_snapshot(self.state):
            outcome = self._outcome_of_run(snapshot)
            validation = outcome.validation if outcome else None
            pinning.add(self.state, model_in_use(self.state, snapshot).pinned(validation))

    def _choose(self, key: str) -> None:
        self.name.clearFocus()
        self._chosen = key
        if self.state.scene.choices.compare_details:
            self.state.scene.set(compare_details=key)
        self.invalidate()

    def _rename(self, name: str) -> None:
        pinning.revise(self.state, self._chosen, (self.name, self._chosen), name=name.strip())

    def _remove(self) -> None:
        self.name.clearFocus()
        pinning.remove(self.state, self._chosen)

    def _use(self) -> None:
        state, chosen = self.state, self._chosen
        candidate = Candidate.of(state.pins[chosen], state.experiment)
        point = candidate.point if candidate.learner.has_steps else state.player.point
        # The model that was in use is kept as a row, if it was being compared and there is room.
        rivals = [score.row for score in self.standings.rivals] if self.standings else []
        kept = [
            row.candidate.pinned(row.validation)
            for row in rivals
            if row.key == NOW and row.candidate
        ]
        pinning.use(state, candidate.in_place_of(state.experiment), *kept)
        state.player.go_to(point)
        self._choose(chosen)
        state.tell(f"Row {chosen} is now the model in use.")
