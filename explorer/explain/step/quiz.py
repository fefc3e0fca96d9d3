"""Which of a step's numbers a quiz has revealed."""

from collections.abc import Hashable, Sequence

from explorer.engine.plan import Plan
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.tinting import Piece
from explorer.explain.hints import hint

HIDDEN = "?"
REVEAL_KEY = "R"
HINT = hint(f"Click a {HIDDEN} or press {REVEAL_KEY} to see an answer.")


class Quiz:
    def __init__(self) -> None:
        self.on = self.locked = False
        self._plan: Plan | None = None
        self._step = 0
        self.revealed: frozenset[Hashable] = frozenset()

    def follow(self, snapshot: Snapshot | None, *, on: bool, locked: bool) -> None:
        """Another step, another run or a new quiz hides everything again.

        While it is `locked`, as in an assignment, nothing can be revealed.
        """
        self.locked = locked
        plan, step = (snapshot.plan, snapshot.step) if snapshot else (None, 0)
        if plan is not self._plan or (step, on) != (self._step, self.on):
            self._plan, self._step, self.on = plan, step, on
            self.revealed = frozenset()

    def hides(self, question: Hashable) -> bool:
        return self.on and question not in self.revealed

    def reveal(self, question: Hashable) -> None:
        if not self.locked:
            self.revealed |= {question}


def untinted(pieces: Sequence[Piece]) -> list[Piece]:
    """A word's tint and tooltip tell what it adds to the score."""
    return [piece if piece.amount is None else Piece(piece.text) for piece in pieces]
