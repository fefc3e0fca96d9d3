"""All that is shown for one phase of one step, and what of it a quiz still hides."""

from collections.abc import Hashable
from typing import NamedTuple

from explorer.experiment.snapshot import Snapshot
from explorer.experiment.tinting import Piece
from explorer.explain.notation import Notation, notation_of
from explorer.explain.step.account import PHASES, WORKED_OUT, Account, Phase, account_of
from explorer.explain.step.formulas import Working, start, working_of
from explorer.explain.step.quiz import HIDDEN, Quiz, untinted
from explorer.explain.step.tables import TABLES, Table, tables_for
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.formula import Typeset, typeset
from explorer.work import Progress, Work


class Request(NamedTuple):
    """`text`, `column`, `word` and `table` are as the scene has them, and may not apply."""

    snapshot: Snapshot
    phase: Phase
    text: object
    column: object
    word: object
    table: object
    worked: bool
    """Whether there is time to typeset this step's numbers."""
    notation: object
    quiz: bool

    @property
    def written(self) -> Notation:
        return notation_of(self.notation, self.snapshot.plan.texts)


class Question(NamedTuple):
    """A line of the formulas that a quiz hides, working and all."""

    name: Hashable
    line: int
    formula: list[Typeset]


class Page(NamedTuple):
    request: Request
    working: Working
    formulas: list[list[Typeset]]
    account: Account | None = None
    """None at step 0, like the table."""
    table_name: str = ""
    table: Table | None = None
    questions: tuple[Question, ...] = ()

    def cell_name(self, row: int, place: int) -> Hashable | None:
        """What a quiz knows a cell of the table by. None if it never hides that cell."""
        account, table = self.account, self.table
        if not (account and table and place and table.columns[place - 1].asked):
            return None
        text = None if self.table_name == "texts" else account.text
        column = None if self.table_name == "classes" else account.column
        return self.table_name, text, column, row, table.columns[place - 1].heading


def line_name(account: Account, phase: Phase, index: int) -> Hashable:
    """What a quiz knows a worked line by."""
    word = None if phase in ("scores", "squash", "loss") else account.word
    return phase, account.text, account.column, word, index


def prepare(request: Request) -> Work[Page]:
    if request.snapshot.record is None:
        opening = start(request.written)
        return Page(request, opening, (yield from _typeset(opening)))
    account = account_of(
        request.snapshot, request.text, request.column, request.word, request.notation
    )
    working = working_of(account, request.phase)
    formulas = yield from _typeset(working if request.worked else working._replace(lines=[]))
    names = tables_for(account, request.phase)
    name = str(request.table) if request.table in names else names[0]
    table, questions, t = TABLES[name](account, request.phase), [], theme()
    if request.quiz and request.worked and request.phase in WORKED_OUT:
        for index, line in enumerate(own for own in working.lines if own.result):
            asked = [typeset(line.question, t.ink), typeset(rf"\;\mathbf{{{HIDDEN}}}", t.accent)]
            place = len(working.rules) + 1 + working.lines.index(line)
            questions.append(Question(line_name(account, request.phase, index), place, asked))
    return Page(request, working, formulas, account, name, table, tuple(questions))


def _typeset(working: Working) -> Work[list[list[Typeset]]]:
    t = theme()
    lines = [[(rule, t.muted if working.lines else t.ink)] for rule in working.rules] + [[]]
    for line in working.lines:
        result = [(f"= {line.result}", t.accent)] if line.result else []
        lines.append([(line.working, t.ink), *result])
    formulas = []
    for parts in lines:
        yield Progress("Typesetting", 0.0)
        formulas.append([typeset(*part) for part in parts])
    return formulas


class PageQuiz(Quiz):
    """Each `reveal_` method returns whether there was something to reveal."""

    def formulas(self, page: Page) -> list[list[Typeset]]:
        asked = {own.line: own.formula for own in page.questions if self.hides(own.name)}
        return [asked.get(at, line) for at, line in enumerate(page.formulas)]

    def pieces(self, account: Account) -> list[Piece]:
        unscored = self.hides(line_name(account, "scores", 0))
        return untinted(account.pieces) if unscored else account.pieces

    def hides_cell(self, page: Page, row: int, place: int) -> bool:
        name = page.cell_name(row, place)
        return name is not None and self.hides(name)

    def reveal_cell(self, page: Page, row: int, place: int) -> bool:
        if hidden := self.hides_cell(page, row, place):
            self.reveal(page.cell_name(row, place))
        return hidden

    def reveal_line(self, page: Page, line: int | None = None) -> bool:
        """That line, or else the first that is hidden."""
        for question in page.questions:
            if line in (None, question.line) and self.hides(question.name):
                self.reveal(question.name)
                return True
        return False

    def reveal_next(self, page: Page) -> bool:
        """The formulas' lines in order, then the table's cells so far, the followed row first."""
        if not (self.on and (table := page.table)):
            return False
        so_far = PHASES[: PHASES.index(page.request.phase) + 1]
        places = [
            at for at, own in enumerate(table.columns, 1) if own.phase in so_far and own.asked
        ]
        rows = (table.followed or 0, *range(table.rows))
        cells = (self.reveal_cell(page, row, place) for row in rows for place in places)
        return self.reveal_line(page) or any(cells)
