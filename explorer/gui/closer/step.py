"""One step, phase by phase: the pseudocode, the formula, and every number."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent

from explorer.experiment.snapshot import Snapshot
from explorer.experiment.tinting import Piece
from explorer.gui.closer.step_code import Pseudocode
from explorer.gui.closer.step_map import MapGlide
from explorer.gui.closer.step_page import Page, Request, line_name, prepare
from explorer.gui.closer.step_table import StepTable
from explorer.gui.pace import steps_a_second
from explorer.gui.phrasing import one_line
from explorer.gui.state import State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, row
from explorer.gui.widgets.formula import Formula
from explorer.gui.widgets.inputs import Choices, Dropdown
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.tinted_text import TintedText
from explorer.gui.widgets.view import View
from explorer.insight.step_account import MEAN, PHASES, Account, Phase
from explorer.insight.step_formulas import pseudocode
from explorer.insight.step_quiz import HINT, REVEAL_KEY, Quiz, untinted
from explorer.insight.step_tables import TABLES, tables_for

_JOB = "inside a step"
_READABLE_STEPS_A_SECOND = 2
_MOST_LISTED = 100
"""Texts in the dropdown. The table of texts reaches the rest."""


def _set_by_hand(snapshot: Snapshot) -> bool:
    """Whether weights were set just after this step. The map must then show those."""
    return any(own.weights and own.step == snapshot.step for own in snapshot.plan.interventions)


class StepLook(View):
    def __init__(self, state: State) -> None:
        player, scene, t = state.player, state.scene, theme()
        super().__init__(state, player.frame_shown, player.changed, scene.changed)
        self.page: Page | None = None
        self.quiz = Quiz()
        QShortcut(QKeySequence(REVEAL_KEY), self).activated.connect(self.reveal_next)
        self.map = MapGlide(self, state)
        self.back = button("Previous", self.previous_phase, tip="Previous phase", icon="back")
        self.onward = button("Next phase", self.next_phase, "primary", icon="forward")
        self.onward.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.where, self.title = Readout(size="small"), Readout(bold=True)
        self.text = TintedText(lines=2)
        self.text.word_clicked.connect(partial(scene.set, "step.word"))
        self.code = Pseudocode()
        self.code.chosen.connect(self._choose_phase)
        self.formula = Formula(largest=1.3)
        self.formula.line_clicked.connect(self._reveal_line)
        self.remark = label("", "muted", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setMinimumHeight(2 * self.remark.fontMetrics().lineSpacing() + t.px(2))
        self.tables = Choices({name: name.capitalize() for name in TABLES})
        self.texts, self.columns = Dropdown("Text of the batch"), Dropdown("Class scored")
        self.columns.setMaximumWidth(t.px(170))
        self.tables.chosen.connect(partial(scene.set, "step.table"))
        self.texts.chosen.connect(partial(scene.set, "step.text"))
        self.columns.chosen.connect(partial(scene.set, "step.column"))
        self.pickers = holder(row(self.tables, None, self.texts, self.columns, spacing=6))
        self.table = StepTable()
        self.table.clicked.connect(self._choose_row)
        self.table.activated.connect(self._choose_row)
        self.trouble = label("", "muted", wrap=True)
        working = column(self.title, (self.formula, 1))
        upper = holder(row((self.code, 3), (working, 7), spacing=14))
        upper.setMaximumHeight(t.px(310))
        lower = holder(column(self.pickers, (self.table, 1), spacing=2))
        self.body = holder(column(self.text, (upper, 1), self.remark, (lower, 1), spacing=6))
        top = row((self.where, 1), self.back, self.onward, spacing=6)
        self.setLayout(column(top, (self.body, 1), (self.trouble, 1), spacing=4))
        self.pickers.hide()

    @property
    def phase(self) -> Phase:
        phase: Phase = self.state.scene.get("step.phase")
        return phase if phase in PHASES else PHASES[0]

    def advance(self, forward: bool) -> bool:
        if not (forward and self._reveal_line()):
            self.next_phase() if forward else self.previous_phase()
        return True

    def reveal_next(self) -> None:
        """The formulas' lines in order, then the table's cells so far, the followed row first."""
        page = self.page
        if not (page and page.table and self.quiz.on) or self._reveal_line():
            return
        table, so_far = page.table, PHASES[: PHASES.index(page.request.phase) + 1]
        places = [
            at for at, own in enumerate(table.columns, 1) if own.phase in so_far and own.asked
        ]
        for at in (table.followed or 0, *range(table.rows)):
            if any(self._reveal_cell(at, place) for place in places):
                return

    def _reveal_line(self, line: int | None = None) -> bool:
        """That line, or else the first that is hidden. Returns whether there was one."""
        for question in self.page.questions if self.page else ():
            if self.page and line in (None, question.line) and self.quiz.hides(question.name):
                self.quiz.reveal(question.name)
                self._show(self.page)
                return True
        return False

    def _hides_cell(self, page: Page, at: int, place: int) -> bool:
        name = page.cell_name(at, place)
        return name is not None and self.quiz.hides(name)

    def _reveal_cell(self, at: int, place: int) -> bool:
        if not (self.page and self._hides_cell(self.page, at, place)):
            return False
        self.quiz.reveal(self.page.cell_name(at, place))
        self.table.cells.dataChanged.emit(*[self.table.cells.index(at, place)] * 2)
        return True

    def next_phase(self) -> None:
        """After the update comes the next step."""
        player, snapshot = self.state.player, self.state.snapshot
        if snapshot is None:
            return
        if player.step and self.phase != PHASES[-1]:
            self._choose_phase(PHASES[PHASES.index(self.phase) + 1])
        else:
            step = player.step
            player.step_forward()
            if player.point > snapshot.plan.epochs_at(step):
                self._choose_phase(PHASES[0])

    def previous_phase(self) -> None:
        """Before the pick comes the update of the step before."""
        player = self.state.player
        if player.step:
            if self.phase == PHASES[0]:
                player.step_back()
            self._choose_phase(PHASES[PHASES.index(self.phase) - 1] if player.step else PHASES[0])

    def refresh(self) -> None:
        state, player, snapshot = self.state, self.state.player, self.state.snapshot
        self.body.setVisible(snapshot is not None)
        self.trouble.setVisible(snapshot is None)
        self.back.setEnabled(bool(snapshot and snapshot.step))
        self.onward.setEnabled(snapshot is not None)
        if snapshot is None:
            self.trouble.setText(player.trouble or "Preparing the texts…")
            self.where.show_text("")
            self._rest()
            return
        if not player.playing and player.step != snapshot.step and player.catching_up is None:
            return  # The phase belongs to a step that is still on its way.
        still = snapshot.record and not player.playing and player.catching_up is None
        still = still and not _set_by_hand(snapshot)
        self.map.follow(snapshot if still else None, updated=self.phase == PHASES[-1])
        pace = steps_a_second(player.speed, snapshot.step, snapshot.plan.last_step)
        text, scored, word, table = (
            state.scene.get(f"step.{name}") for name in ("text", "column", "word", "table")
        )
        worked = pace <= _READABLE_STEPS_A_SECOND if player.playing else player.catching_up is None
        notation, quiz = state.scene.get("notation"), bool(state.scene.get("quiz"))
        request = Request(snapshot, self.phase, text, scored, word, table, worked, notation, quiz)
        # A running job is left to finish, or playing would starve it. `_show` then asks again.
        if _JOB not in state.worker.jobs and not (self.page and self.page.request == request):
            state.worker.submit(_JOB, prepare(request), self._show, quiet=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._rest()

    def _rest(self) -> None:
        self.page = None
        self.state.worker.drop(_JOB)
        self.map.follow(None)

    def _choose_phase(self, phase: str) -> None:
        player = self.state.player
        player.pause()
        if not player.step and phase != PHASES[0]:
            player.step_forward()
        self.state.scene.set("step.table", None)
        self.state.scene.set("step.phase", phase)

    def _choose_row(self, index: QModelIndex) -> None:
        page, place, scene = self.page, index.row(), self.state.scene
        if page is None or page.table is None or self._reveal_cell(place, index.column()):
            return
        if page.table_name == "texts":
            scene.set("step.table", "texts")
            scene.set("step.text", place - 1 if place else MEAN)
        elif page.table_name == "classes":
            scene.set("step.column", page.table.name(place))
        elif place:
            scene.set("step.word", page.table.name(place))

    def _show(self, page: Page) -> None:
        self.page, account, request = page, page.account, page.request
        self.quiz.follow(request.snapshot, on=request.quiz)
        settings = account.taken.settings if account else request.snapshot.settings
        code = pseudocode(request.snapshot.problem.output, settings, request.written)
        self.code.show_code(code, request.phase if account else None, request.written)
        self.title.show_text(one_line(page.working.title))
        asked = {own.line: own.formula for own in page.questions if self.quiz.hides(own.name)}
        self.formula.show_lines([asked.get(at, line) for at, line in enumerate(page.formulas)])
        self.remark.setText(page.working.remark if request.worked else "Pause to see the sums.")
        self.table.setVisible(account is not None)
        if account and page.table:
            self._show_account(account, page)
            hides = partial(self._hides_cell, page)
            self.table.show_table(page.table, request.phase, account.figure, hides)
        else:
            self.where.show_text("Step 0", theme().muted)
            self.text.show_pieces([Piece("No text has been picked yet.")])
            self.pickers.hide()
        self.invalidate()

    def _show_account(self, account: Account, page: Page) -> None:
        t, dataset, names = theme(), account.dataset, account.problem.columns
        where = f"Step {account.taken.number:,} · epoch {account.epoch:,}"
        if _set_by_hand(page.request.snapshot):
            where += " · map as then set by hand"
        elif self.quiz.on:
            where += f" · {HINT}"
        elif not self.state.player.playing:
            where += (
                f" · map {'after' if page.request.phase == PHASES[-1] else 'before'} the update"
            )
        self.where.show_text(where, t.muted)
        if account.text is None:
            self.text.show_pieces([Piece(f"All {account.size:,} texts of the batch")])
        else:
            labels = ", ".join(dataset.corpus.labels[account.rows[account.text]] or ("no label",))
            styles, one_column = dataset.styles, len(names) < len(dataset.styles)
            unscored = self.quiz.hides(line_name(account, "scores", 0))
            pieces = untinted(account.pieces) if unscored else account.pieces
            self.text.show_pieces(
                [Piece(f"{one_line(labels, 30)}:  "), *pieces],
                t.class_colour(styles[0] if one_column else None),
                t.class_colour(styles[1 if one_column else account.column]),
            )
        offered = tables_for(account, page.request.phase)
        for name, choice in self.tables.buttons.items():
            choice.setVisible(name in offered)
        self.tables.show_value(page.table_name)
        places = sorted({*range(min(account.size, _MOST_LISTED)), account.text or 0})
        listed = {place: f"Text {place + 1:,} of {account.size:,}" for place in places}
        self.texts.offer(
            {MEAN: "Sum of all" if account.notation.summed else "Mean of all"} | listed
        )
        self.texts.show_value(MEAN if account.text is None else account.text)
        self.texts.setVisible(account.size > 1)
        self.columns.offer({name: name for name in names})
        self.columns.show_value(names[account.column])
        self.columns.setVisible(len(names) > 1)
        self.pickers.setVisible(account.size > 1 or len(names) > 1)
