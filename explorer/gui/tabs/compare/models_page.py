"""The table of results. Every row is run again whenever the texts or the split change."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QMenu, QSizePolicy

from explorer.engine.optimisers import Adam
from explorer.errors import Refusal
from explorer.experiment.experiment import for_whole_run
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.pins import (
    FOLDS,
    MOST_PINS,
    PIN_NAMES,
    Outcome,
    Recipe,
    baseline_in_folds,
    cross_validate_row,
    majority_baseline,
    pooled,
    run_row,
)
from explorer.explain.notation import notation_of
from explorer.features.settings import SplitSettings
from explorer.gui.phrasing import naming_controls, number, percent
from explorer.gui.state.state import State
from explorer.gui.tabs.compare.figures import CurvesCard, DifferenceCard, IntervalsCard
from explorer.gui.tabs.compare.rows import BASELINE, NOW, Row, described, judged, ranking
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import add_action, button, column, label, row
from explorer.gui.widgets.inputs import TextBox
from explorer.gui.widgets.table import Figures, Line
from explorer.gui.widgets.view import AskingView, Card
from explorer.learners.catalogue import LEARNERS
from explorer.work import Work

_VARIANTS: dict[str, dict[str, Any]] = {
    "SGD with the hinge loss": {"loss": "hinge"},
    "SGD with an L1 penalty": {"penalty": "l1"},
    "SGD with no penalty": {"penalty": "none"},
    "Adam": {"optimiser": "adam", "learning_rate": Adam.starting_rate(0)},
    "A hidden layer of 8 units": {"hidden": 8},
}
_HINT = "Add a few models to compare, or change any setting in Vectors or Train and add that."


class ResultsTable(Figures):
    most_for_names = 0.6

    def show_results(self, heading: Line, lines: Sequence[Line]) -> None:
        # The spaces leave room for the dot.
        self.rows = [(f"{line.name}      ", *line.cells) for line in (heading, *lines)]
        self.show_lines(heading, lines)

    def paint_cell(self, painter: QPainter, box: QRectF, row: int, place: int) -> None:
        if not place:
            t = theme()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.lines[row].colour))
            painter.drawEllipse(QPointF(box.left() + t.px(8), box.center().y()), t.px(4), t.px(4))
            box = box.adjusted(t.px(14), 0, 0, 0)
        super().paint_cell(painter, box, row, place)


def _answer(key: Hashable, work: Work[Any]) -> Work[tuple[Hashable, Any]]:
    """A refusal is that row's answer, and stops no other."""
    try:
        return key, (yield from work)
    except Refusal as refusal:
        return key, naming_controls(str(refusal))


class ModelsPage(AskingView):
    def __init__(self, state: State) -> None:
        watched = state.scene.pins_changed, state.corpus_changed, state.settings_changed
        super().__init__(state, "compare", *watched, state.selection_changed)
        self.rows: list[Row] = []
        self._answers: dict[Hashable, Any] = {}
        self._to_fold: set[Hashable] = set()
        self._chosen, self._added = "", 0
        self._letters: set[str] = set()
        self._baseline: tuple[object, Row] | None = None
        self.add = button("Add a row…", role="primary")
        self.add.setMenu(self._menu())
        self.fold = button(
            "Cross-validate",
            self._cross_validate,
            tip=f"Train each row {FOLDS} times, holding out other texts each time, so that "
            "every text but the test texts is judged once.",
        )
        self.name = TextBox("Name this row")
        self.name.setMaxLength(60)
        self.name.setMaximumWidth(theme().px(170))
        self.name.chosen.connect(self._rename)
        self.use = button("Use this model", self._use, tip="Make the chosen row the model in use")
        self.remove = button("Remove", self._remove, tip="Remove the chosen row")
        self.table = ResultsTable("Results")
        self.table.picked.connect(self._choose)
        self.summary, self.status = label(), label("", "note", wrap=True)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cancel = button("Cancel", partial(state.worker.cancel, self.job), "link")
        self.resume = button("Go on", self.ask_again, "link")
        results = Card(state)
        results.fill(
            "results",
            "Results",
            [self.add, self.fold, None, self.name, self.use, self.remove],
            self.table,
            self.summary,
            row((self.status, 1), self.cancel, self.resume),
            None,
        )
        for passing in (self.status, self.cancel, self.resume):
            passing.hide()
        self.intervals, self.curves = IntervalsCard(state), CurvesCard(state)
        self.difference = DifferenceCard(state)
        figures = row((self.intervals, 1), (self.curves, 1), (self.difference, 1))
        self.setLayout(column(results, (figures, 1)))

    def take(self, answer: tuple[Hashable, Any]) -> None:
        self._answers[answer[0]] = answer[1]
        self.forget()

    def refresh(self) -> None:
        state, t, snapshot = self.state, theme(), self._snapshot()
        pins, notation = state.scene.pins, state.scene.choices.notation
        recipes = {key: Recipe.of(pin, state.experiment) for key, pin in pins.items()}
        if snapshot:
            recipes[NOW] = self._now(snapshot)
        live = {(job, own.key) for own in recipes.values() for job in (run_row, cross_validate_row)}
        # While a run is redone there is no snapshot, and its row's answers may be wanted again.
        if snapshot:
            self._answers = {key: own for key, own in self._answers.items() if key in live}
        waiting: list[tuple[str, Callable[[Recipe], Work[Any]], Recipe]] = []
        notes: list[str] = []

        def answer(key: str, job: Callable[[Recipe], Work[Any]], doing: str) -> Any:
            found = self._answers.get((job, recipes[key].key))
            if found is None:
                waiting.append((f"{doing} {key}…", job, recipes[key]))
            elif isinstance(found, str):
                notes.append(f"{key}: {found}")
                return None
            return found

        self.rows = []
        for key, recipe in recipes.items():
            outcome: Outcome | None
            if key == NOW and snapshot and state.settings.learner == "sgd":
                outcome = Outcome.of(snapshot)
            else:
                outcome = answer(key, run_row, "Training")
            folded = recipe.key in self._to_fold
            folds = answer(key, cross_validate_row, "Cross-validating") if folded else None
            texts = outcome.pin.training_texts if outcome else state.notation.scale
            words = described(recipe, [*recipes.values()], notation, max(1, int(texts)))
            if (pin := pins.get(key)) and pin.name:
                words = f"{pin.name} ({words})"
            validation = outcome.validation if outcome and not recipe.untrained else None
            was = pin.measures.validation if pin else None
            if was and validation and percent(was.accuracy) != percent(validation.accuracy):
                notes.append(
                    f"{key} had {percent(was.accuracy)} before the texts or split changed."
                )
            colour = t.ink if key == NOW else t.series[PIN_NAMES.index(key)]
            self.rows.append(Row(key, words, colour, recipe, outcome, validation, folds or ()))
        if snapshot:
            self.rows.append(self._baseline_row(snapshot))
        if waiting:
            doing, job, recipe = waiting[0]
            self.ask((job, recipe.key), _answer((job, recipe.key), job(recipe)))
            notes.insert(0, self.stopped or f"{doing} {len(waiting)} to go.")
        self._show(state.player.trouble or " ".join(notes), busy=bool(waiting))

    def _baseline_row(self, snapshot: Snapshot) -> Row:
        # Spoiled labels are not those that the folds were judged by.
        spoiled = snapshot.experiment.settings.corrupts
        folds = next((own.folds for own in self.rows if own.folds and not spoiled), ())
        if not self._baseline or self._baseline[0] != (snapshot.problem, folds):
            row = Row(
                BASELINE,
                "always the commonest class",
                theme().faint,
                validation=majority_baseline(snapshot.problem),
                folds=baseline_in_folds(snapshot.dataset, folds) if folds else (),
            )
            self._baseline = (snapshot.problem, folds), row
        return self._baseline[1]

    def _snapshot(self) -> Snapshot | None:
        """It follows an edit a moment later, and until then is of other texts than the rows."""
        state, snapshot = self.state, self.state.snapshot
        if snapshot is None or snapshot.experiment.corpus is not state.corpus:
            return None
        split = snapshot.experiment.settings.only(SplitSettings)
        return snapshot if split == state.settings.only(SplitSettings) else None

    def _now(self, snapshot: Snapshot) -> Recipe:
        learner = self.state.settings.learner
        run = snapshot.experiment if learner == "sgd" else self.state.experiment
        settings = run.settings.changed(output=snapshot.problem.output, learner=learner)
        point = snapshot.plan.epochs_at(snapshot.step) if learner == "sgd" else Fraction(0)
        return Recipe(replace(run, settings=settings), point)

    def _show(self, status: str, *, busy: bool) -> None:
        pins, scored = self.state.scene.pins, judged(self.rows)
        folded = any(own.folds for own in self.rows)
        added, self._letters = pins.keys() - self._letters, set(pins)
        if (added and not self.name.hasFocus()) or self._chosen not in pins:
            self._chosen = max(added or pins, default="")
        summed = " × m" * self.state.notation.summed
        heading = ["Accuracy", "95% low", "95% high", "Texts", "Macro F1"]
        heading += ["Valid. acc."] * folded
        heading += [
            f"{'Valid. loss' if folded else 'Loss'}{summed}",
            "Train acc.",
            "Non-zero",
            "Weights",
            "Length ‖W‖",
        ]
        lines = [self._line(own, folded=folded) for own in self.rows]
        judged_on = f"cross-validated in {FOLDS} folds" if folded else "on the validation texts"
        self.table.show_results(Line(f"Model, {judged_on}", (*heading,)), lines)
        self.summary.setText(_HINT if not pins else "" if busy else ranking(self.rows))
        self.status.setText(status)
        self.status.setVisible(bool(status))
        self.cancel.setVisible(busy and not self.stopped)
        self.resume.setVisible(busy and bool(self.stopped))
        self.add.setEnabled(self.state.snapshot is not None and len(pins) < MOST_PINS)
        self.fold.setEnabled(any(own.recipe and not own.recipe.untrained for own in self.rows))
        for control in (self.name, self.use, self.remove):
            control.setVisible(bool(pins))
        self.name.setPlaceholderText(f"Name row {self._chosen}")
        self.name.show_value(pins[self._chosen].name if pins else "")
        self.intervals.show_rows(scored)
        self.curves.show_rows(self.rows)
        self.difference.show_rows(scored)

    def _line(self, own: Row, *, folded: bool) -> Line:
        held_out, f1, rest = ["–"] * 4, "–", ["–"] * 5
        if found := (pooled(own.folds) if own.folds else None) if folded else own.validation:
            held_out = [*map(percent, (found.accuracy, *found.interval)), f"{len(found.right):,}"]
            f1 = number(found.macro_f1)
        if own.outcome and own.recipe and not own.recipe.untrained:
            pin = own.outcome.pin
            scale = notation_of(self.state.scene.choices.notation, pin.training_texts).scale
            rest = [
                number(scale * pin.measures.validation.loss) if pin.measures.validation else "–",
                percent(pin.measures.training.accuracy),
                f"{own.outcome.weights - pin.zeros:,}",
                f"{own.outcome.weights:,}",
                number(pin.length, 2),
            ]
        if folded:
            rest.insert(0, percent(own.validation.accuracy) if own.validation else "–")
        key = own.key if own.key in self.state.scene.pins else None
        wash = theme().accent_wash if key == self._chosen else ""
        return Line(own.title, (*held_out, f1, *rest), colour=own.colour, key=key, wash=wash)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        add_action(menu, "The settings in use, trained to the end", partial(self._add, {}))
        so_far = add_action(menu, "The run as far as it has got", partial(self._add, None))
        menu.aboutToShow.connect(lambda: so_far.setEnabled(self.state.player.step > 0))
        menu.addSeparator()
        for title, changes in _VARIANTS.items():
            add_action(menu, title, partial(self._add, {"learner": "sgd", **changes}))
        menu.addSeparator()
        for name, learner in LEARNERS.items():
            add_action(menu, learner.title, partial(self._add, {"learner": name}))
        return menu

    def _add(self, changes: dict[str, Any] | None) -> None:
        state, snapshot = self.state, self._snapshot()
        with state.complaining():
            run = for_whole_run(state.experiment, changes or {})
            recipe = Recipe(run, Fraction(run.settings.epochs))
            if changes is None and snapshot:
                recipe = self._now(snapshot)
            self._added += 1
            keep = partial(_keep, state, state.history)
            state.worker.submit(f"row {self._added}", run_row(recipe), keep)

    def _cross_validate(self) -> None:
        recipes = [own.recipe for own in self.rows if own.recipe]
        self._to_fold = {recipe.key for recipe in recipes if not recipe.untrained}
        self.ask_again()

    def _choose(self, key: str) -> None:
        self.name.clearFocus()
        self._chosen = key
        self.invalidate()

    def _rename(self, name: str) -> None:
        self.state.scene.rename_pin(self._chosen, name)

    def _remove(self) -> None:
        self.name.clearFocus()
        self.state.scene.unpin(self._chosen)

    def _use(self) -> None:
        state = self.state
        chosen = self._chosen
        recipe = Recipe.of(state.scene.pins[chosen], state.experiment)
        sgd = recipe.experiment.settings.learner == "sgd"
        point = recipe.point if sgd else state.player.point
        # The model that gives way stays in the table, if it was being compared and there is room.
        for own, _ in judged(self.rows):
            if own.key == NOW and own.outcome:
                state.scene.pin(own.outcome.pin)
                self._chosen = chosen
        state.use(recipe.in_place_of(state.experiment), point)
        state.tell(f"Row {chosen} is now the model in use.")


def _keep(state: State, history: object, outcome: Outcome) -> None:
    """Unless other texts were opened meanwhile."""
    if state.history is history:
        state.scene.pin(outcome.pin)
