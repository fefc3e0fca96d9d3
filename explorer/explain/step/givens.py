"""What a worksheet gives, so that all else in its step can be worked out."""

import numpy as np

from explorer.arrays import Floats
from explorer.engine.optimisers import Momentum, StatefulOptimiser, Update
from explorer.explain.step.account import Layer, StepDetails
from explorer.explain.step.losses import labels_of

_MOST_WORDS = 12


def given_words(account: StepDetails) -> list[tuple[str, str, str]]:
    """Name, x and weight: the bias, then the words that the step moves most."""
    moves, bias, names = account.words.moves, account.words.bias, account.problem.features
    words = zip(moves.features[:_MOST_WORDS], moves.values, moves.before, strict=False)
    rows = [("bias b", 1.0, bias.before)] if bias else []
    rows += [(names[at], x, w) for at, x, w in words]
    return [(name, _figure(account, x), _figure(account, w)) for name, x, w in rows]


def given_facts(account: StepDetails) -> list[str]:
    """Sentences of plain text, which may quote the user's words."""
    notation, step, layer = account.notation, account.step, account.words
    moves, total = layer.moves, "a" if account.units else "z"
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
    if account.class_weights is not None:
        weights = account.class_weights[0]
        written = ", ".join(_figure(account, weight) for weight in weights)
        facts.append(
            f"The class weights of this text, for each label in order, are c = {written}."
            if account.problem.multi_label
            else f"The weight of this text's class is c = {_figure(account, weights[0])}."
        )
    if (rest := len(moves.features) - _MOST_WORDS) > 0:
        added = _figure(account, float(moves.values[_MOST_WORDS:] @ moves.before[_MOST_WORDS:]))
        facts.append(f"What the table leaves out ({rest:,} more) adds {added} to {total} in all.")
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
    if account.units:
        facts += _network_facts(account, account.units)
    if layer.update:
        facts.append(_moments_before(account, layer.update))
    elif settings.penalty == "l1" and layer.followed is not None:
        due, paid = (_figure(account, own) for own in (layer.threshold, moves.paid[layer.followed]))
        facts.append(f"With this step, u = {due}. For “{layer.name[:40]}”, q = {paid}.")
    return facts


def _network_facts(account: StepDetails, units: Layer) -> list[str]:
    listed = [
        f"{name}: {'' if name == units.name else f'h = {_figure(account, h)}, '}"
        f"w = {_figure(account, weight)}"
        for name, h, weight in zip(units.names, units.moves.values, units.moves.before, strict=True)
    ]
    listed += [f"b = {_figure(account, units.bias.before)}"] if units.bias else []
    facts = [f"The table's weights feed {units.name}. The score has {'; '.join(listed)}."]
    others = [
        f"“{name[:40]}” w = {_figure(account, weight)}, δ = {_figure(account, slope)}"
        for at, (name, weight, slope) in enumerate(
            zip(
                account.problem.columns,
                account.onward,
                account.step.score_gradients[0],
                strict=True,
            )
        )
        if at != account.column
    ]
    return facts + [f"From {units.name} to the other classes: {'; '.join(others)}."] * bool(others)


def _moments_before(account: StepDetails, update: Update) -> str:
    optimiser, layer = account.step.optimiser, account.words
    assert isinstance(optimiser, StatefulOptimiser)

    def written(moments: Floats) -> str:
        pairs = zip(optimiser.moment_names, moments, strict=True)
        return ", ".join(f"{symbol} = {value:.7g}".replace("-", "−") for symbol, value in pairs)

    beta = f" with β = {optimiser.momentum:g}" * isinstance(optimiser, Momentum)
    said = [f"{optimiser.title}{beta} takes its step t = {update.steps}."]
    if layer.followed is not None:
        said.append(
            f"Before it, “{layer.name[:40]}” has {written(update.before[:, layer.followed + 1])}."
        )
    if layer.bias:
        # The worksheet does not work out the bias's moments, so it gives them.
        said.append(f"After it, the bias has {written(update.after[:, 0])}.")
    return " ".join(said)


def _rest_of_batch(account: StepDetails) -> str:
    score_gradients = account.step.score_gradients[1:, account.column]
    sums = {"ΣL": account.losses[1:].sum(), "Σδ": score_gradients.sum()}
    products = ("Σδh", "Σdx") if account.units else ("", "Σδx")
    for layer, name in zip((account.units, account.words), products, strict=True):
        if layer and layer.followed is not None:
            values = layer.inputs[1:, [layer.moves.features[layer.followed]]].toarray()[:, 0]
            sums[f"for “{layer.name[:40]}”, {name}"] = np.dot(values, layer.score_gradients[1:])
    if account.units:
        sums["Σd"] = account.words.score_gradients[1:].sum()
    written = (f"{name} = {_figure(account, value)}" for name, value in sums.items())
    return f"Over the rest of the batch: {'; '.join(written)}."


def _figure(account: StepDetails, value: float) -> str:
    return account.figure(float(value)).replace("-", "−")
