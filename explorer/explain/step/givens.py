"""All that a student must be told to work out a step's first text on paper."""

import numpy as np

from explorer.explain.step.account import Account
from explorer.explain.step.losses import labels_of

_MOST_WORDS = 12


def given_words(account: Account) -> list[tuple[str, str, str]]:
    """Name, x and weight: the bias, then the words that the step moves most."""
    moves, names = account.moves, account.problem.features
    words = zip(moves.features[:_MOST_WORDS], moves.values, moves.before, strict=False)
    rows = [("bias b", 1.0, account.bias.before), *((names[at], x, w) for at, x, w in words)]
    return [(name, _figure(account, x), _figure(account, w)) for name, x, w in rows]


def given_facts(account: Account) -> list[str]:
    """Sentences of plain text, which may quote the user's words."""
    notation, taken, moves = account.notation, account.taken, account.moves
    settings, names = taken.settings, account.problem.columns
    labels = labels_of(account, account.targets[0])
    values = [f"n = {account.size} in the batch", f"η = {notation.rate(taken.rate):.8g}"]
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
                zip(names, taken.scores[0], labels, strict=True)
            )
            if at != account.column
        )
        facts.append(f"The other classes: {'; '.join(others)}.")
    if account.size > 1:
        facts.append(_rest_of_batch(account))
    if settings.penalty == "l1" and account.word is not None:
        due, paid = (_figure(account, own) for own in (account.due, moves.paid[account.word]))
        facts.append(f"With this step, u = {due}. For “{account.word_name[:40]}”, q = {paid}.")
    return facts


def _rest_of_batch(account: Account) -> str:
    slopes = account.taken.slopes[1:, account.column]
    sums = {"ΣL": account.losses[1:].sum(), "Σδ": slopes.sum()}
    if account.word is not None:
        values = account.inputs[1:, [account.moves.features[account.word]]].toarray()[:, 0]
        sums[f"for “{account.word_name[:40]}”, Σδx"] = np.dot(values, slopes)
    written = (f"{name} = {_figure(account, value)}" for name, value in sums.items())
    return f"Over the rest of the batch: {'; '.join(written)}."


def _figure(account: Account, value: float) -> str:
    return account.figure(float(value)).replace("-", "−")
