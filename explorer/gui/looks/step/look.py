"""One step, phase by phase: the pseudocode, the formula, and every number."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from explorer.experiment.tinting import Piece
from explorer.explain.answers import judge_number
from explorer.explain.hints import hint
from explorer.explain.step.details import PHASES, Phase, StepDetails, phases_of
from explorer.explain.step.formulas import opening, pseudocode
from explorer.explain.step.quiz import HINT, REVEAL_KEY
from explorer.explain.step.replayed import step_sentence
from explorer.gui.looks.step.page import StepPage, StepTable
from explorer.gui.looks.step.pickers import Pseudocode, StepPickers
from explorer.gui.looks.step.source import StepSource
from explorer.gui.state.state import State
from explorer.gui.theme.marks import sign_colours
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, holder, label, message_label, row
from explorer.gui.widgets.formula import Formula
from explorer.gui.widgets.painted import Readout
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.tinted_text import TintedText
from explorer.gui.widgets.view import View
from explorer.wording import one_line


class StepLook(View):
    def __init__(self, state: State, style: PanelStyle) -> None:
        scene, t = state.scene, theme()
        super().__init__(state)
        self.source = StepSource.shown_in(self)
        self.page: StepPage | None = None
        self.quiz = self.source.quiz
        self._revealed = self.quiz.revealed
        QShortcut(QKeySequence(REVEAL_KEY), self, self.reveal_next)
        self.back = button("Previous", self.previous_phase, tip="Go back one phase", icon="back")
        self.onward = button("Next phase", self.next_phase, "primary", icon="forward")
        self.onward.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.where, self.title = Readout(size="small"), Readout(bold=True)
        self.text = TintedText(lines=2)
        self.text.word_clicked.connect(lambda value: scene.set(step_word=value))
        self.code = Pseudocode()
        self.code.chosen.connect(self._choose_phase)
        self.formula = Formula(largest=1.5 if style.slide else 1.3)
        self.formula.line_clicked.connect(self._reveal_line)
        self.remark = label("", "muted", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setMinimumHeight(4 * self.remark.fontMetrics().lineSpacing() + t.px(2))
        self.pickers = StepPickers(scene)
        self.table = StepTable()
        self.table.clicked.connect(self._choose_row)
        self.table.activated.connect(self._choose_row)
        self.trouble = message_label()
        self.verdict = label("", "title", wrap=True)
        self.guess = QLineEdit()
        self.guess.setAccessibleName("Your answer to the first hidden line")
        self.guess.returnPressed.connect(self._check_guess)
        self.feedback = label("", "note", wrap=True)
        self._guessing = holder(column(self.guess, self.feedback, spacing=2))
        self._guessing.hide()
        self.guess.textEdited.connect(self._reveal_if_asked)
        # While the box is in sight, a digit starts an answer, and never relabels a text.
        for character in "0123456789-.":
            QShortcut(QKeySequence(character), self._guessing, partial(self._type, character))
        working = column(self.title, (self.formula, 1), style.off_slide(self._guessing))
        upper = holder(row((style.off_slide(self.code), 3), (working, 7), spacing=14))
        upper.setMaximumHeight(t.px(310))
        lower = holder(column(style.off_slide(self.pickers), (self.table, 1), spacing=2))
        self.body = holder(
            column(
                self.verdict,
                self.text,
                (upper, 1),
                style.off_slide(self.remark),
                (lower, 1),
                spacing=6,
            )
        )
        top = row((self.where, 1), self.back, self.onward, spacing=6)
        self.setLayout(column(style.off_slide(top), (self.body, 1), (self.trouble, 1), spacing=4))
        self.pickers.hide()
        self.verdict.hide()
        if style.compact:
            self.code.hide()

    def advance(self, forward: bool) -> bool:
        if not forward:
            self.previous_phase()
        elif not self._reveal_line():
            self.next_phase()
        return True

    def reveal_next(self) -> None:
        if self.page and self.quiz.reveal_next(self.page):
            self.source.invalidate()

    def _reveal_line(self, line: int | None = None) -> bool:
        if not (self.page and self.quiz.reveal_line(self.page, line)):
            return False
        self.source.invalidate()
        return True

    def _type(self, character: str) -> None:
        self.guess.setFocus()
        self.guess.setText(character)

    def _reveal_if_asked(self, typed: str) -> None:
        if typed.upper() == REVEAL_KEY:
            self.guess.clear()
            self.reveal_next()

    def _check_guess(self) -> None:
        """With nothing left to work out, Enter goes on to the next phase."""
        question = self.page and self.quiz.next_question(self.page)
        if question is None:
            self.next_phase()
        elif question.expected is None:
            self._reveal_line()
        elif self.guess.text().strip():
            verdict = judge_number(self.guess.text(), question.expected)
            if verdict.right:
                self._reveal_line()
            self.guess.selectAll()
            colour = theme().success if verdict.right else theme().danger
            self.feedback.setStyleSheet(f"color: {colour}")
            self.feedback.setText(verdict.feedback)

    def next_phase(self) -> None:
        """After the update comes the next step."""
        player, snapshot = self.state.player, self.state.snapshot
        if snapshot is None:
            return
        if player.step and self.source.phase != PHASES[-1]:
            phases = phases_of(self.source.settings)
            self._choose_phase(phases[phases.index(self.source.phase) + 1])
        else:
            step = player.step
            player.step_forward()
            if player.point > snapshot.plan.epochs_at(step):
                self._choose_phase(PHASES[0])

    def previous_phase(self) -> None:
        """Before the pick comes the update of the step before."""
        player = self.state.player
        if player.step:
            phases = phases_of(self.source.settings)
            if (place := phases.index(self.source.phase)) == 0:
                player.step_back()
            self._choose_phase(phases[place - 1] if player.step else phases[0])

    def refresh(self) -> None:
        snapshot, page = self.state.snapshot, self.source.page
        self.body.setVisible(snapshot is not None)
        self.trouble.setVisible(snapshot is None)
        self.back.setEnabled(bool(snapshot and snapshot.step))
        self.onward.setEnabled(snapshot is not None)
        if snapshot is None:
            self.trouble.setText(self.state.player.trouble)
            self.where.show_text("")
            self.page = None
        elif page and (page is not self.page or self.quiz.revealed != self._revealed):
            self._show(page)

    def _choose_phase(self, phase: Phase) -> None:
        player = self.state.player
        player.pause()
        if not player.step and phase != PHASES[0]:
            player.step_forward()
        self.state.scene.set(step_table=None, step_phase=phase)

    def _choose_row(self, index: QModelIndex) -> None:
        if self.page is None:
            return
        if self.quiz.reveal_cell(self.page, index.row(), index.column()):
            self.source.invalidate()
        else:
            self.pickers.follow_row(self.page, index.row())

    def _show(self, page: StepPage) -> None:
        self.page, details, request = page, page.details, page.request
        self._revealed = self.quiz.revealed
        settings = details.step.settings if details else request.snapshot.settings
        code = pseudocode(request.snapshot.problem.output, settings, request.written)
        is_trace = request.snapshot.experiment.replay is not None
        start = [request.written.plain(line) for line in opening(settings, is_trace=is_trace)]
        self.code.show_code(start, code, request.phase if details else None)
        self.verdict.setText(step_sentence(request.snapshot))
        self.verdict.setVisible(bool(self.verdict.text()))
        self.title.show_text(one_line(page.working.title))
        self.formula.show_lines(self.quiz.formulas(page))
        self._show_guess_box(page)
        self.remark.setText(
            page.working.explanation
            if request.worked
            else hint("Pause the run to see the calculations for one step.")
        )
        self.table.setVisible(details is not None)
        if details and page.table:
            self._show_details(details, page)
            hides = partial(self.quiz.hides_cell, page)
            self.table.show_table(page.table, request.phase, hides)
        else:
            self.where.show_text("Step 0", theme().muted)
            self.text.show_pieces([Piece("No text has been picked yet.")])
            self.pickers.hide()

    def _show_guess_box(self, page: StepPage) -> None:
        """A lesson's question has its own box."""
        opened = self.state.document.page
        asked = opened and opened.lesson and opened.lesson.pages[opened.number].ask
        self._guessing.setVisible(self.quiz.on and not asked)
        self.guess.clear()
        self.guess.setPlaceholderText(
            "Type the value of the first ?, and press Enter"
            if self.quiz.next_question(page)
            else "Press Enter for the next phase"
        )
        self.feedback.setText(" ")

    def _show_details(self, details: StepDetails, page: StepPage) -> None:
        t, dataset = theme(), details.dataset
        step = f"Step {details.step.number:,}."
        if page.request.snapshot.set_by_hand:
            where = f"{step} The map shows your later edits."
        elif self.quiz.on:
            where = step if self.quiz.locked else f"{step} {HINT}"
        elif self.state.player.playing:
            where = step
        elif page.request.phase == PHASES[-1]:
            where = f"{step} The map is drawn after the update."
        else:
            where = f"{step} The map is drawn before the update."
        self.where.show_text(where, t.muted)
        if details.text is None:
            self.text.show_pieces([Piece(f"This shows all {details.size:,} texts of the batch.")])
        else:
            labels = ", ".join(dataset.corpus.labels[details.rows[details.text]] or ("no label",))
            pieces = [Piece(f"{one_line(labels, 30)}:  "), *self.quiz.pieces(details)]
            self.text.show_pieces(pieces, *sign_colours(page.request.snapshot, details.column))
        self.pickers.show_choices(details, page)
