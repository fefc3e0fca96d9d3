"""A step's numbers as tables: by word, by text, by class, and as a worksheet's givens."""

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
        slope = account.step.slopes[text, account.column]
        columns.append(Column("δ·x", "gradient", values * slope))
    gradient = account.notation.scale * np.append(bias.gradient, moves.gradient)
    columns.append(Column("gradient g", "gradient", gradient))
    if account.step.settings.penalty == "l1" and phase in ("penalty", "update"):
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
    losses = account.column_losses(text) if account.step.loss.by_column else None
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
    step, targets = account.step, account.targets[cut]
    return [
        Column("label y", "pick", labels_of(account, targets)),
        Column("score z", "scores", step.scores[cut]),
        Column("p", "squash", account.probabilities[cut]),
        *([] if losses is None else [Column("loss L", "loss", losses)]),
        Column("slope δ", "gradient", step.slopes[cut]),
    ]


_MOST_WORDS = 12


def given_words(account: Account) -> list[tuple[str, str, str]]:
    """Name, x and weight: the bias, then the words that the step moves most."""
    moves, names = account.moves, account.problem.features
    words = zip(moves.features[:_MOST_WORDS], moves.values, moves.before, strict=False)
    rows = [("bias b", 1.0, account.bias.before), *((names[at], x, w) for at, x, w in words)]
    return [(name, _figure(account, x), _figure(account, w)) for name, x, w in rows]


def given_facts(account: Account) -> list[str]:
    """Sentences of plain text, which may quote the user's words."""
    notation, step, moves = account.notation, account.step, account.moves
    settings, names = step.settings, account.problem.columns
    labels = labels_of(account, account.targets[0])
    values = [f"n = {account.size} in the batch", f"η = {notation.rate(step.rate):.8g}"]
    if notation.summed:
        values.insert(0, f"m = {notation.scale} training texts")
    if settings.penalty != "none":
        strength = f"{notation.plain('λ')} = {notation.strength(settings.strength):.8g}"
        values.append(f"{settings.penalty.upper()} with {strength}")
    facts = [
        f"The class scored is “{names[account.column][:40]}”, and for this text "
        f"y = {_figure(account, labels[account.column])}.",
        f"{', '.join(values)}.",
    ]
    if (rest := len(moves.features) - _MOST_WORDS) > 0:
        added = _figure(account, float(moves.values[_MOST_WORDS:] @ moves.before[_MOST_WORDS:]))
        facts.append(f"What the table leaves out ({rest:,} more) adds {added} to z in all.")
    if len(names) > 1:
        others = (
            f"“{name[:40]}” z = {_figure(account, score)}, y = {_figure(account, label)}"
            for at, (name, score, label) in enumerate(
                zip(names, step.scores[0], labels, strict=True)
            )
            if at != account.column
        )
        facts.append(f"The other classes: {'; '.join(others)}.")
    if account.size > 1:
        facts.append(_rest_of_batch(account))
    if settings.penalty == "l1" and account.word is not None:
        due, paid = (_figure(account, own) for own in (account.threshold, moves.paid[account.word]))
        facts.append(f"With this step, u = {due}. For “{account.word_name[:40]}”, q = {paid}.")
    return facts


def _rest_of_batch(account: Account) -> str:
    slopes = account.step.slopes[1:, account.column]
    sums = {"ΣL": account.losses[1:].sum(), "Σδ": slopes.sum()}
    if account.word is not None:
        values = account.inputs[1:, [account.moves.features[account.word]]].toarray()[:, 0]
        sums[f"for “{account.word_name[:40]}”, Σδx"] = np.dot(values, slopes)
    written = (f"{name} = {_figure(account, value)}" for name, value in sums.items())
    return f"Over the rest of the batch: {'; '.join(written)}."


def _figure(account: Account, value: float) -> str:
    return account.figure(float(value)).replace("-", "−")
