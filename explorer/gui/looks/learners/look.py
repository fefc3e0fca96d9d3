"""Other ways to find the line, fitted on the same split: their maps, a table and one's details."""

from functools import partial
from typing import NamedTuple, get_args

from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.learners import Result, fit_key, study, within_noise
from explorer.gui.looks.learners.details import TITLES, Details, learner_shown
from explorer.gui.looks.learners.maps import TILED, LearnerMap, Overlay, Tile, landmark_entries
from explorer.gui.phrasing import counted, number, percent
from explorer.gui.state.state import State
from explorer.gui.theme.marks import Mark
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, off_slide, row
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.legend import Entry, Legend
from explorer.gui.widgets.model_words import interval
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.table import Line, Table
from explorer.gui.widgets.view import AskingView
from explorer.learners.catalogue import LEARNERS
from explorer.learners.settings import LearnerName

NAMES: tuple[LearnerName, ...] = get_args(LearnerName)
_AXES_TIP = "Give every learner only two numbers a text, so that all their lines share one map."


class Question(NamedTuple):
    name: LearnerName
    line: object
    """All that the learner's line depends on."""
    map_layout: object


class LearnersLook(AskingView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "learners", state.settings_changed, state.selection_changed)
        self.results: dict[LearnerName, Result | str] = {}
        """Each learner's latest result on this problem, or why it cannot apply."""
        self._answered_questions: dict[LearnerName, Question] = {}
        self._question: Question | None = None
        self._problem: object = None

        self.tiles = {name: Tile(TITLES[name], partial(self._choose, name)) for name in TILED}
        self.overlay, grid = Overlay(), QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme().px(6))
        for place, tile in enumerate(self.tiles.values()):
            grid.addWidget(tile, *divmod(place, 3))
            grid.setColumnStretch(place % 3, 1)
        for plot in self._plots():
            plot.row_clicked.connect(state.select_row)
        self._grid = holder(grid)
        self.key, self.landmarks, self.legend = Legend(), Legend(), Legend()
        self.axes = button("Overlay on two axes", self._switch_axes, tip=_AXES_TIP)
        self.arrangement = Choices(
            {False: "Overlaid", True: "Side by side"},
            lambda value: state.scene.set(learners_apart=value),
        )
        self.status, self.resume = Readout(size="small"), button("Go on", self.ask_again, "link")

        side = QWidget()
        self.table = Table("Learners", sorts_from=0)
        self.table.picked.connect(self._choose)
        self.details = Details(state)
        self.verdict = label("", "note", wrap=True)
        table = off_slide(column(self.table, self.verdict, spacing=4))
        side.setLayout(column(table, (self.details, 1), spacing=4))
        side.setMinimumWidth(theme().px(440))
        self.headline = Readout(bold=True)
        self.headline.setVisible(False)
        maps = column(
            off_slide(row(self.axes, self.arrangement, self.status, self.resume)),
            (self._grid, 1),
            (self.overlay, 1),
            self.key,
            self.landmarks,
            self.legend,
            spacing=4,
        )
        self._maps, self._side = holder(maps), side
        self._body = holder(column(self.headline, (row((self._maps, 3), (side, 2), spacing=14), 1)))
        self.advice = label("", "muted", wrap=True)
        self._empty = holder(column(self.advice, None))
        self.setLayout(column(self._body, self._empty))

    def refresh(self) -> None:
        snapshot = self.state.snapshot
        self._body.setVisible(snapshot is not None)
        self._empty.setVisible(snapshot is None)
        if (problem := snapshot and snapshot.problem) is not self._problem:
            self._problem, self.results, self._answered_questions = problem, {}, {}
            self.forget()
        if snapshot is None:
            self.advice.setText(self.state.player.trouble)
            return
        waiting = self._ask_next(snapshot)
        self._show_table(snapshot, waiting)
        self._show_maps(snapshot, waiting)
        self.details.show_results(self.results)

    def take(self, answer: Result | str) -> None:
        assert self._question is not None
        self.results[self._question.name] = answer
        self._answered_questions[self._question.name] = self._question

    def _ask_next(self, snapshot: Snapshot) -> list[LearnerName]:
        """Start on the first learner that is out of date. Returns all of those but SGD."""
        settings, answered = self.state.settings_now, self._answered_questions
        shown = learner_shown(self.state)
        # The run moves on every frame, so once it has a result it waits for the others.
        order: list[LearnerName] = sorted(LEARNERS, key=lambda name: name != shown)
        order.insert(len(order) if "sgd" in answered else 0, "sgd")
        questions = [
            Question(n, fit_key(n, snapshot, settings), snapshot.map_layout) for n in order
        ]
        due = [question for question in questions if answered.get(question.name) != question]
        running = self._question if self.state.worker.is_running(self.job) else None
        if running and running.name != "sgd" and [running] != due[:1]:
            self.forget()
        # A fit that the user has cancelled waits, though it is still wanted.
        cancelled = self._question if self.stopped else None
        if due and not self.state.worker.is_running(self.job) and cancelled not in due:
            question = self._question = due[0]
            name, old = question.name, self.results.get(question.name)
            same_line = isinstance(old, Result) and answered[name].line == question.line
            known = old.fitted if isinstance(old, Result) and same_line else None
            self.forget()
            self.ask(question, study(name, snapshot, settings, known))
        return [question.name for question in due if question.name != "sgd"]

    def _show_table(self, snapshot: Snapshot, waiting: list[LearnerName]) -> None:
        problem, chosen = snapshot.problem, learner_shown(self.state)
        texts = len(problem.validation)
        f1 = "Micro F1" if problem.multi_label else "Macro F1"
        lines = []
        for name in NAMES:
            result, title = self.results.get(name), TITLES[name]
            if result is None or name in waiting:
                cells = ("…",) * 4
            elif isinstance(result, str):
                cells = ("", "", "", "cannot apply")
            else:
                found = result.validation or result.training
                margin = "–" if result.margin is None else number(result.margin)
                within = interval(found.accuracy, texts) if texts else "–"
                cells = percent(found.accuracy), within, number(found.f1), margin
            lines.append(Line(title, cells, key=name, strong=name == chosen))
        part = counted(texts, "validation text") if texts else "On training texts"
        self.table.show_lines(Line(part, ("Accuracy", "95% interval", f1, "Train margin")), lines)
        self.verdict.setText(self._verdict() if texts and not waiting else "")

    def _verdict(self) -> str:
        """A learner is called best only if it beats each of the others by more than noise."""
        right = {
            name: own.right
            for name in NAMES
            if isinstance(own := self.results.get(name), Result) and own.right is not None
        }
        if len(right) < 2:
            return ""
        top, level = within_noise(right)
        if not level:
            return f"{TITLES[top]} is best, by more than noise (McNemar's test)."
        return f"No clear best: the top score is within noise of {counted(len(level), 'other')}."

    def _show_maps(self, snapshot: Snapshot, waiting: list[LearnerName]) -> None:
        state, on_axes = self.state, snapshot.dataset.input_plane is not None
        apart, chosen = state.scene.choices.learners_apart, learner_shown(state)
        overlaid, results = (on_axes and not apart) or theme().slide, self.results
        if theme().slide:
            results = {name: own for name, own in results.items() if name == chosen}
            self._show_alone(chosen)
        self.axes.setText("Train on the words" if on_axes else "Overlay on two axes")
        self.arrangement.setVisible(on_axes)
        self.arrangement.show_value(apart)
        self._grid.setVisible(not overlaid)
        self.overlay.setVisible(overlaid)
        self.key.setVisible(overlaid and not theme().slide)
        if overlaid:
            self.key.show_entries(self.overlay.show_results(results, chosen))
        else:
            for name, tile in self.tiles.items():
                own = chosen if (name, chosen) == ("naive-bayes", "bernoulli-bayes") else name
                tile.show_result(TITLES[own], self.results.get(own), own == chosen)
        for plot in self._plots():
            plot.select(state.selected_row)
        shown = [self.results.get(chosen)] if overlaid else [*self.results.values()]
        classes = [Entry(Mark(style), style.name) for style in snapshot.dataset.styles]
        held_out = [Entry(Mark(None, hollow=True), "validation")] * bool(
            snapshot.problem.validation
        )
        self.landmarks.show_entries(landmark_entries(shown))
        self.legend.show_entries([*held_out, *classes])
        self.resume.setVisible(bool(self.stopped))
        if waiting:
            done = len(LEARNERS) - len(waiting)
            status = f"Fitting: {TITLES[waiting[0]]}… {done} of {len(LEARNERS)} are ready."
        elif on_axes:
            status = "All learn from these two axes alone."
        else:
            status = "Each on its own exact map. Click a name or a text."
        self.status.show_text(self.stopped or status, theme().muted)

    def _show_alone(self, name: LearnerName) -> None:
        """A slide has room for one learner: naive Bayes's product, or another's map."""
        result, told = self.results.get(name), TITLES[name]
        if isinstance(result, Result):
            part = "validation" if result.validation else "training"
            told += f": {part} accuracy {percent((result.validation or result.training).accuracy)}"
            if result.margin is not None and result.margin > 0:
                told += f", margin {number(result.margin)}"
        self.headline.show_text(told)
        self.headline.show()
        self._maps.setVisible(not name.endswith("bayes"))
        self._side.setVisible(name.endswith("bayes"))

    def _plots(self) -> list[LearnerMap]:
        return [self.overlay, *(tile.plot for tile in self.tiles.values())]

    def _choose(self, name: LearnerName) -> None:
        self.state.scene.set(learners_shown=name)

    def _switch_axes(self) -> None:
        self.state.change(train_on_axes=not self.state.settings.train_on_axes)
