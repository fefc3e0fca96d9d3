"""The table of results, with the buttons that add, name, use and remove its rows."""

from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from explorer.explain.comparison.pins import FOLDS, MOST_PINS, Candidate
from explorer.explain.comparison.rows import NOW
from explorer.explain.hints import hint
from explorer.gui.state import pinning
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.results_table import ResultsTable
from explorer.gui.tabs.compare.source import ComparisonSource
from explorer.gui.tabs.compare.standings import (
    model_in_use,
    present_snapshot,
    with_output,
)
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, label, row
from explorer.gui.widgets.inputs import TextBox
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.view import Card
from explorer.learners.catalogue import LEARNERS
from explorer.wording import counted

_VARIANTS: dict[str, dict[str, Any]] = {
    "With the hinge loss (a linear SVM)": {"loss": "hinge"},
    "With an L1 penalty": {"penalty": "l1"},
    "With no penalty": {"penalty": "none"},
    "With balanced class weights": {"class_weight": "balanced"},
    "With Adam instead of SGD": {"optimiser": "adam"},
    "With a hidden layer of 8 units": {"hidden": 8},
}
_OTHER_LEARNERS = {name: one for name, one in LEARNERS.items() if name not in ("sgd", "baseline")}
"""The run and the baseline always have a row."""
_HINT = hint(
    "“Now” is the current model. Click “Add a row” to compare it with another model, or to "
    "keep it before you change a setting."
)


class ResultsCard(Card):
    def __init__(self, state: State, style: PanelStyle) -> None:
        super().__init__(state, style)
        self.source = source = ComparisonSource.shown_in(self)
        self.add = button("Add a row…", role="primary")
        self.add.setMenu(self._menu())
        self.fold = button(
            "Cross-validate",
            lambda: pinning.set_cross_validated(state, not state.document.shown.cross_validated),
            tip=(
                f"Split the training and validation texts into {FOLDS} parts, called folds. "
                f"Each model is trained {FOLDS} times, and each time it is scored on the "
                "one fold that it was not trained on."
            ),
        )
        self.name = TextBox("Name this row")
        self.name.setMaxLength(60)
        self.name.setMaximumWidth(theme().px(170))
        self.name.textEdited.connect(self._rename)
        self.open = button(
            "Map and details",
            lambda: state.scene.set(compare_details=self.source.chosen),
            tip="Show the map of the selected model, and how it was trained.",
        )
        self.use = button(
            "Use this model", self._use, tip="Make the selected row the current model."
        )
        self.remove = button("Remove", self._remove, tip="Remove the selected row.")
        self.table = ResultsTable()
        self.table.picked.connect(self._choose)
        self.table.doubleClicked.connect(self.open.click)
        self.summary, self.status = label(wrap=True), label("", "note", wrap=True)
        self.cancel = button("Cancel", source.jobs.cancel, "link")
        self.resume = button("Continue", source.jobs.resume, "link")
        self.fill(
            "results",
            "Results",
            [self.add, self.fold, None, self.name, self.open, self.use, self.remove],
            self.table,
            self.summary,
            row((self.status, 1), self.cancel, self.resume),
            None,
        )
        for passing in (self.status, self.cancel, self.resume):
            passing.hide()

    def refresh(self) -> None:
        source, choices = self.source, self.state.scene.choices
        standings, pins = source.standings, self.state.pins
        pinned = source.chosen in pins
        short = self.panel_style.compact or bool(choices.compare_details)
        self.table.show_results(standings, choices.notation, source.chosen, short=short)
        self.add.setEnabled(standings is not None and len(pins) < MOST_PINS)
        self.fold.setText(
            "Use the validation set"
            if self.state.document.shown.cross_validated
            else "Cross-validate"
        )
        self.fold.setEnabled(
            any(row.candidate and not row.candidate.untrained for row in source.rows)
        )
        for control in (self.name, self.use, self.remove):
            control.setVisible(bool(pins))
            control.setEnabled(pinned)
        self.name.setPlaceholderText(f"Name row {self.source.chosen}" if pinned else "")
        self.name.show_value(pins[self.source.chosen].name if pinned else "")
        self._show_status()

    def _show_status(self) -> None:
        source, player = self.source, self.state.player
        standings, stopped = source.standings, source.jobs.stopped
        status = " ".join(standings.notes) if standings else player.trouble
        summary = source.summary if standings and self.state.pins else _HINT
        waiting = source.jobs.waiting
        if waiting and not player.playing:
            progress = stopped or f"Computing the results ({counted(waiting, 'task')} left)…"
            status, summary = f"{progress} {status}", ""
        self.summary.setText(summary)
        self.status.setText(status)
        self.status.setVisible(bool(status))
        self.cancel.setVisible(bool(waiting) and not (stopped or player.playing))
        self.resume.setVisible(bool(waiting and stopped))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        add_action(menu, "The current settings, trained to the end", partial(self._add, {}))
        so_far = add_action(menu, "The current model, as trained so far", self._add_so_far)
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
            outcome = self.source.outcome_of_run(snapshot)
            validation = outcome.validation if outcome else None
            pinning.add(self.state, model_in_use(self.state, snapshot).pinned(validation))

    def _choose(self, key: str) -> None:
        self.name.clearFocus()
        self.source.choose(key)

    def _rename(self, name: str) -> None:
        pinning.revise(
            self.state, self.source.chosen, (self.name, self.source.chosen), name=name.strip()
        )

    def _remove(self) -> None:
        self.name.clearFocus()
        pinning.remove(self.state, self.source.chosen)

    def _use(self) -> None:
        state, chosen = self.state, self.source.chosen
        candidate = Candidate.of(state.pins[chosen], state.experiment)
        point = candidate.point if candidate.learner.has_steps else state.player.point
        # The model that was in use is kept as a row, if it was being compared and there is room.
        standings = self.source.standings
        rivals = [score.row for score in standings.rivals] if standings else []
        kept = [
            row.candidate.pinned(row.validation)
            for row in rivals
            if row.key == NOW and row.candidate
        ]
        pinning.use(state, candidate.in_place_of(state.experiment), *kept)
        state.player.go_to(point)
        self._choose(chosen)
        state.tell(f"Row {chosen} is now the current model.")
