"""A step's numbers as tables: by word, by text of the batch, and by class."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.explain.step.account import WORKED_OUT, Account, Phase
from explorer.explain.step.losses import labels_of


class Column(NamedTuple):
    heading: str
    phase: Phase
    """The phase that finds these numbers."""
    values: Floats
    decimals: int | None = None
    """None for the step's own."""
    given: bool = False
    """Whether the phase only looks these numbers up, and so a quiz does not ask for them."""

    @property
    def asked(self) -> bool:
        return self.phase in WORKED_OUT and not self.given


class Table(NamedTuple):
    heading: str
    name: Callable[[int], str]
    """Of a row. A function, since a batch may have a hundred thousand rows."""
    columns: list[Column]
    followed: int | None
    """The row that the formulas are about."""
    special_rows: int = 0
    """How many rows at the top stand apart: the bias, or the mean."""

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)


def words_table(account: Account, phase: Phase) -> Table:
    """The bias, then the words. Columns of working appear only in the phases that use them."""
    moves, bias, text = account.moves, account.bias, account.text
    values = np.append(account.size if text is None else 1.0, moves.values)
    before = np.append(bias.before, moves.before)
    columns = [
        Column("in texts" if text is None else "value x", "vector", values),
        Column("w before", "scores", before, given=True),
    ]
    if text is not None and phase == "scores":
        columns.append(Column("x·w", "scores", values * before))
    if text is not None and phase == "gradient" and account.size > 1:
        slope = account.taken.slopes[text, account.column]
        columns.append(Column("δ·x", "gradient", values * slope))
    gradient = account.notation.scale * np.append(bias.gradient, moves.gradient)
    columns.append(Column("gradient g", "gradient", gradient, account.gradient_decimals))
    if account.taken.settings.penalty == "l1" and phase in ("penalty", "update"):
        columns.append(Column("owed", "penalty", np.append(0.0, moves.owed)))
    columns.append(Column("penalty r", "penalty", np.append(0.0, moves.penalty)))
    columns.append(Column("w after", "update", np.append(bias.after, moves.after)))
    return Table(
        "axis" if account.dataset.input_plane else "word",
        lambda row: account.problem.features[moves.features[row - 1]] if row else "bias b",
        [own._replace(heading=account.notation.plain(own.heading)) for own in columns],
        None if account.word is None else account.word + 1,
        special_rows=1,
    )


def texts_table(account: Account, phase: Phase) -> Table:
    """The mean or the sum, then each text of the batch."""
    columns = _by_score(account, np.s_[:, account.column], account.losses)
    texts = account.dataset.corpus.texts
    name, total = ("sum", np.sum) if account.notation.summed else ("mean", np.mean)
    return Table(
        "text",
        lambda row: f"{row}. {texts[account.rows[row - 1]][:200]}" if row else name,
        [own._replace(values=np.append(total(own.values), own.values)) for own in columns],
        0 if account.text is None else account.text + 1,
        special_rows=1,
    )


def classes_table(account: Account, phase: Phase) -> Table:
    """Each class's numbers for the chosen text."""
    text = account.text or 0
    losses = account.column_losses(text) if account.by_column else None
    columns = _by_score(account, np.s_[text, :], losses)
    return Table("class", account.problem.columns.__getitem__, columns, account.column)


TABLES = {"words": words_table, "texts": texts_table, "classes": classes_table}


def tables_for(account: Account, phase: Phase) -> list[str]:
    """The tables that apply, with the one that suits `phase` first."""
    words, whole = ["words"], account.text is None
    texts = ["texts"] if account.size > 1 else []
    classes = ["classes"] if len(account.problem.columns) > 1 and not whole else []
    if phase == "pick" or (phase == "scores" and whole):
        return texts + words + classes
    return classes + texts + words if phase in ("squash", "loss") else words + texts + classes


def _by_score(
    account: Account, cut: tuple[int | slice, int | slice], losses: Floats | None
) -> list[Column]:
    taken, targets = account.taken, account.targets[cut]
    return [
        Column("label y", "pick", labels_of(account, targets)),
        Column("score z", "scores", taken.scores[cut]),
        Column("p", "squash", account.probabilities[cut]),
        *([] if losses is None else [Column("loss L", "loss", losses)]),
        Column("slope δ", "gradient", taken.slopes[cut]),
    ]
