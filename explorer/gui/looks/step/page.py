"""All that is shown for one phase of one step, what of it a quiz hides, and its table."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from explorer.arrays import Floats
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.tinting import Piece
from explorer.explain.answers import Expected
from explorer.explain.notation import Notation, notation_of
from explorer.explain.step.details import PHASES, WORKED_OUT, Phase, StepDetails, step_details
from explorer.explain.step.formulas import start, working_of
from explorer.explain.step.quantities import expected_in_line
from explorer.explain.step.quiz import HIDDEN, Quiz, untinted
from explorer.explain.step.tables import TABLES, StepTableData, tables_for
from explorer.explain.step.working import Working
from explorer.export.cells import Cells
from explorer.formatted import Formatted
from explorer.gui.phrasing import as_tooltip
from explorer.gui.theme.theme import Size, theme
from explorer.gui.widgets.painted import LEFT, RIGHT, width_of
from explorer.gui.widgets.table_view import ROOT, Index, Role, TableView
from explorer.typesetting import Typeset, typeset
from explorer.wording import brief, in_full, number, one_line
from explorer.work import Progress, Work

_DIFFERS = "≠ "


class StepRequest(NamedTuple):
    """`text`, `column`, `word` and `table` are as the scene has them, and may not apply."""

    snapshot: Snapshot
    phase: Phase
    text: object
    column: object
    word: object
    unit: object
    table: object
    worked: bool
    """Whether there is time to typeset this step's numbers."""
    notation: object
    quiz: bool

    @property
    def written(self) -> Notation:
        return notation_of(
            self.notation, self.snapshot.plan.texts, plain=self.snapshot.experiment.plain
        )


class Question(NamedTuple):
    """A line of the formulas that a quiz hides, working and all."""

    name: Hashable
    line: int
    formula: list[Typeset]
    expected: Expected | None


class StepPage(NamedTuple):
    request: StepRequest
    working: Working
    formulas: list[list[Typeset]]
    details: StepDetails | None = None
    """None at step 0, like the table."""
    table_name: str = ""
    table: StepTableData | None = None
    questions: tuple[Question, ...] = ()

    def cell_name(self, row: int, place: int) -> Hashable | None:
        """What a quiz knows a cell of the table by. None if it never hides that cell."""
        details, table = self.details, self.table
        if not (details and table and place and table.columns[place - 1].asked):
            return None
        text = None if self.table_name == "texts" else details.text
        column = None if self.table_name == "classes" else details.column
        unit = details.unit if self.table_name == "words" else None
        return self.table_name, text, column, unit, row, table.columns[place - 1].heading


def line_name(details: StepDetails, phase: Phase, index: int) -> Hashable:
    """What a quiz knows a worked line by."""
    followed = None if phase in ("scores", "squash", "loss") else (details.words.name, details.unit)
    return phase, details.text, details.column, followed, index


def prepare(request: StepRequest) -> Work[StepPage]:
    if request.snapshot.record is None:
        is_trace = request.snapshot.experiment.replay is not None
        opening = start(request.written, request.snapshot.settings, is_trace=is_trace)
        return StepPage(request, opening, (yield from _typeset(opening)))
    details = step_details(
        request.snapshot, request.text, request.column, request.word, request.notation, request.unit
    )
    names = tables_for(details, request.phase)
    name = str(request.table) if request.table in names else names[0]
    working = working_of(details, request.phase, of_units=name == "units")
    formulas = yield from _typeset(working if request.worked else working._replace(lines=[]))
    table, questions, t = TABLES[name](details, request.phase), [], theme()
    if request.quiz and request.worked and request.phase in WORKED_OUT:
        answerable = [line for line in working.lines if line.result]
        for index, line in enumerate(answerable):
            asked = [typeset(line.question, t.ink), typeset(rf"\;\mathbf{{{HIDDEN}}}", t.accent)]
            place = len(working.rules) + 1 + working.lines.index(line)
            expected = None
            if isinstance(line.result, Formatted):
                expected = expected_in_line(details, request.phase, line.result.value)
            name_of_line = line_name(details, request.phase, index)
            questions.append(Question(name_of_line, place, asked, expected))
    return StepPage(request, working, formulas, details, name, table, tuple(questions))


def _typeset(working: Working) -> Work[list[list[Typeset]]]:
    t = theme()
    lines = [[(rule, t.muted if working.lines else t.ink)] for rule in working.rules] + [[]]
    for line in working.lines:
        result = [(f"= {line.result}", t.accent)] if line.result else []
        lines.append([(line.working, t.ink), *result])
    formulas = []
    for parts in lines:
        yield Progress("Drawing the formulas", 0.0)
        formulas.append([typeset(*part) for part in parts])
    return formulas


class PageQuiz(Quiz):
    """Each `reveal_` method returns whether there was something to reveal."""

    def formulas(self, page: StepPage) -> list[list[Typeset]]:
        asked = {
            question.line: question.formula
            for question in page.questions
            if self.hides(question.name)
        }
        return [asked.get(at, line) for at, line in enumerate(page.formulas)]

    def next_question(self, page: StepPage) -> Question | None:
        return next((question for question in page.questions if self.hides(question.name)), None)

    def pieces(self, details: StepDetails) -> list[Piece]:
        unscored = self.hides(line_name(details, "scores", 0))
        return untinted(details.pieces) if unscored else details.pieces

    def hides_cell(self, page: StepPage, row: int, place: int) -> bool:
        name = page.cell_name(row, place)
        return name is not None and self.hides(name)

    def reveal_cell(self, page: StepPage, row: int, place: int) -> bool:
        if hidden := self.hides_cell(page, row, place):
            self.reveal(page.cell_name(row, place))
        return hidden

    def reveal_line(self, page: StepPage, line: int | None = None) -> bool:
        """That line, or else the first that is hidden."""
        for question in page.questions:
            if line in (None, question.line) and self.hides(question.name):
                self.reveal(question.name)
                return True
        return False

    def reveal_next(self, page: StepPage) -> bool:
        """The formulas' lines in order, then the table's cells so far, the followed row first."""
        if not (self.on and (table := page.table)):
            return False
        so_far = PHASES[: PHASES.index(page.request.phase) + 1]
        places = [
            at
            for at, column in enumerate(table.columns, 1)
            if column.phase in so_far and column.asked
        ]
        rows = (table.followed or 0, *range(table.rows))
        cells = (self.reveal_cell(page, row, place) for row in rows for place in places)
        return self.reveal_line(page) or any(cells)


def _decimals(values: Floats) -> int:
    """As many as give a column's largest value four digits, so that its points line up.

    A value too large for that has an exponent.
    """
    largest = float(abs(values).max(initial=0, where=abs(values) < 1e5))
    return min(6, max(0, 3 - math.floor(math.log10(largest)))) if largest else 0


class _StepTableModel(QAbstractTableModel):
    table: StepTableData | None = None
    phase: Phase = PHASES[0]
    size: Size = "body"
    decimals: list[int]
    hides: Callable[[int, int], bool]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.table.rows if self.table else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + len(self.table.columns) if self.table else 0

    def cell(self, row: int, place: int) -> str:
        assert self.table is not None
        if place == 0:
            return one_line(self.table.name(row))
        if self.hides(row, place):
            return HIDDEN
        return self.written(float(self.table.columns[place - 1].values[row]), place)

    def as_cells(self, rows: Sequence[int] = ()) -> Cells:
        """What a quiz hides stays hidden."""
        if (table := self.table) is None:
            return []
        places = range(1, self.columnCount())
        lines = (
            [table.name(row), *(self.cell(row, place) for place in places)]
            for row in rows or range(table.rows)
        )
        return [[table.heading, *(column.heading for column in table.columns)], *lines]

    def written(self, value: float, place: int) -> str:
        """A whole number has no decimals."""
        whole = abs(value - round(value)) < 1e-14
        if not whole and abs(value) < 1e-4 and self.decimals[place - 1] == 6:
            return brief(value, 3)
        return number(value, 0 if whole else self.decimals[place - 1])

    def unrounded(self, row: int, place: int) -> str:
        assert self.table is not None
        if place == 0 or self.hides(row, place):
            return self.cell(row, place)
        return in_full(float(self.table.columns[place - 1].values[row]))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if self.table is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return self.table.columns[section - 1].heading if section else self.table.heading
        return (RIGHT if section else LEFT) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        t, table, row, place = theme(), self.table, index.row(), index.column()
        if table is None:
            return None
        marks = table.columns[place - 1].wrong if place else None
        wrong = marks is not None and bool(marks[row])
        if role == Role.DisplayRole:
            return (_DIFFERS if wrong else "") + self.cell(row, place)
        if wrong and role in (Role.BackgroundRole, Role.ForegroundRole):
            return QColor(t.danger_wash if role == Role.BackgroundRole else t.danger)
        if role == Role.ToolTipRole:
            return as_tooltip(self.unrounded(row, place))
        if role == Role.TextAlignmentRole:
            return RIGHT if place else LEFT
        if role == Role.BackgroundRole:
            return QColor(t.accent_wash) if row == table.followed else None
        if role == Role.FontRole:
            return t.font(self.size, bold=place == 0 and row < table.special_rows)
        if role == Role.ForegroundRole and place:
            ahead = PHASES.index(table.columns[place - 1].phase) - PHASES.index(self.phase)
            return QColor(t.muted if ahead > 0 else t.ink if ahead else t.accent)
        return None


class StepTable(TableView):
    def __init__(self) -> None:
        self.cells = _StepTableModel()
        super().__init__("This step's numbers", self.cells)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self._followed: object = None

    def show_table(
        self,
        table: StepTableData,
        phase: Phase,
        hides: Callable[[int, int], bool],
    ) -> None:
        """`hides` says by row and place whether a quiz is keeping a cell back."""
        current = self.currentIndex()
        cells, position = self.cells, self.verticalScrollBar().value()
        cells.beginResetModel()
        cells.table, cells.phase, cells.hides = table, phase, hides
        cells.decimals = [_decimals(column.values) for column in table.columns]
        if table.columns[-1].wrong is not None:
            # A student's mistake may be too small to show in four digits.
            cells.decimals[-2:] = [min(6, min(cells.decimals[-2:]) + 3)] * 2
        cells.endResetModel()
        self.setCurrentIndex(cells.index(current.row(), current.column()))
        self.fit()
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)
        followed = (table.heading, table.name(table.followed or 0) if table.rows else None)
        if followed != self._followed:
            self._followed = followed
            self.scrollTo(cells.index(table.followed or 0, 0))

    def fit(self) -> None:
        """Figures get the width that they need, in the largest type that leaves room for names."""
        t, cells, room = theme(), self.cells, self.viewport().width()
        if cells.table is None:
            return
        columns = cells.table.columns
        widest = []
        for place, column in enumerate(columns, 1):
            magnitudes = abs(column.values)
            extremes = magnitudes.max(initial=0), (magnitudes % 1).max(initial=0), 1.1e-10
            sign = "−" if column.wrong is None else f"{_DIFFERS}−"
            widest.append(sign + max((cells.written(value, place) for value in extremes), key=len))
        sizes: tuple[Size, ...] = ("body", "small")
        if self.width() >= t.px(700):
            sizes = ("large", *sizes)
        for size in sizes:
            widths = [
                max(width_of(figure, t.font(size)), width_of(column.heading, t.font("small")))
                + t.px(10)
                for figure, column in zip(widest, columns, strict=True)
            ]
            cells.size = size
            if sum(widths) + t.px(80) <= room:
                break
        names = max(t.px(56), (room - sum(widths)) * (1 if cells.table.heading == "text" else 0.65))
        spare = max(0.0, room - sum(widths) - names) / len(widths)
        self.set_widths([names, *(width + spare for width in widths)])
        self.verticalHeader().setDefaultSectionSize(t.font(cells.size).pixelSize() + t.px(8))
