"""The quiz inside a step: which lines and cells of a page are still hidden."""

from explorer.experiment.tinting import Piece
from explorer.gui.closer.step_page import Page, line_name
from explorer.gui.widgets.formula import Typeset
from explorer.insight.step_account import PHASES, Account
from explorer.insight.step_quiz import Quiz, untinted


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
