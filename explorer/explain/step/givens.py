"""What a worksheet gives, so that all else in its step can be worked out."""

import numpy as np

from explorer.arrays import Floats
from explorer.engine.optimisers import Momentum, StatefulOptimiser, Update
from explorer.explain.step.details import Layer, StepDetails
from explorer.explain.step.losses import labels_of
from explorer.explain.step.working import quoted

_MOST_WORDS = 12


def given_words(details: StepDetails) -> list[tuple[str, str, str]]:
    """Name, x and weight: the bias, then the words that the step moves most."""
    moves, bias, names = details.words.moves, details.words.bias, details.problem.features
    words = zip(moves.features[:_MOST_WORDS], moves.values, moves.before, strict=False)
    rows = [("bias b", 1.0, bias.before)] if bias else []
    rows += [(names[at], x, w) for at, x, w in words]
    return [(name, _figure(details, x), _figure(details, w)) for name, x, w in rows]


def given_facts(details: StepDetails) -> list[str]:
    """Sentences of plain text, which may quote the user's words."""
    step, layer = details.step, details.words
    moves, total = layer.moves, "a" if details.units else "z"
    settings, names = step.settings, details.problem.columns
    labels = labels_of(details, details.targets[0])
    facts = [
        f"The class scored is {quoted(names[details.column])}, and for this text "
        f"y = {_figure(details, labels[details.column])}.",
        _settings_fact(details),
    ]
    if details.class_weights is not None:
        weights = details.class_weights[0]
        written = ", ".join(_figure(details, weight) for weight in weights)
        facts.append(
            f"The class weights of this text, for each label in order, are c = {written}."
            if details.problem.multi_label
            else f"The weight of this text's class is c = {_figure(details, weights[0])}."
        )
    if (rest := len(moves.features) - _MOST_WORDS) > 0:
        added = _figure(details, float(moves.values[_MOST_WORDS:] @ moves.before[_MOST_WORDS:]))
        facts.append(f"What the table leaves out ({rest:,} more) adds {added} to {total} in all.")
    if len(names) > 1:
        facts.append(_other_classes(details, labels))
    if details.size > 1:
        facts.append(_rest_of_batch(details))
    if details.units:
        facts += _network_facts(details, details.units)
    if layer.update:
        facts.append(_moments_before(details, layer.update))
    elif settings.penalty == "l1" and layer.followed is not None:
        due, paid = _figure(details, layer.threshold), _figure(details, moves.paid[layer.followed])
        facts.append(f"With this step, u = {due}. For {quoted(layer.name)}, q = {paid}.")
    return facts


def _settings_fact(details: StepDetails) -> str:
    notation, step, settings = details.notation, details.step, details.step.settings
    values = [f"n = {details.size} in the batch", f"η = {notation.rate(step.rate):.8g}"]
    if notation.summed:
        values.insert(0, f"m = {notation.scale} training texts")
    if settings.penalty != "none":
        strength = f"{notation.plain('λ')} = {notation.strength(settings.strength):.8g}"
        values.append(f"{settings.penalty.upper()} with {strength}")
    return f"{', '.join(values)}."


def _other_classes(details: StepDetails, labels: Floats) -> str:
    scores = details.step.scores[0]
    others = [
        f"{quoted(name)} z = {_figure(details, scores[at])}, y = {_figure(details, labels[at])}"
        for at, name in enumerate(details.problem.columns)
        if at != details.column
    ]
    return f"The other classes: {'; '.join(others)}."


def _network_facts(details: StepDetails, units: Layer) -> list[str]:
    listed = [
        f"{name}: {'' if name == units.name else f'h = {_figure(details, h)}, '}"
        f"w = {_figure(details, weight)}"
        for name, h, weight in zip(units.names, units.moves.values, units.moves.before, strict=True)
    ]
    listed += [f"b = {_figure(details, units.bias.before)}"] if units.bias else []
    facts = [f"The table's weights feed {units.name}. The score has {'; '.join(listed)}."]
    weights, deltas = details.onward, details.step.score_gradients[0]
    others = [
        f"{quoted(name)} w = {_figure(details, weights[at])}, δ = {_figure(details, deltas[at])}"
        for at, name in enumerate(details.problem.columns)
        if at != details.column
    ]
    if others:
        facts.append(f"From {units.name} to the other classes: {'; '.join(others)}.")
    return facts


def _moments_before(details: StepDetails, update: Update) -> str:
    optimiser, layer = details.step.optimiser, details.words
    assert isinstance(optimiser, StatefulOptimiser)

    def written(moments: Floats) -> str:
        pairs = zip(optimiser.moment_names, moments, strict=True)
        return ", ".join(f"{symbol} = {value:.7g}".replace("-", "−") for symbol, value in pairs)

    beta = f" with β = {optimiser.momentum:g}" if isinstance(optimiser, Momentum) else ""
    said = [f"{optimiser.title}{beta} takes its step t = {update.steps}."]
    if layer.followed is not None:
        said.append(
            f"Before it, {quoted(layer.name)} has {written(update.before[:, layer.followed + 1])}."
        )
    if layer.bias:
        # The worksheet does not work out the bias's moments, so it gives them.
        said.append(f"After it, the bias has {written(update.after[:, 0])}.")
    return " ".join(said)


def _rest_of_batch(details: StepDetails) -> str:
    score_gradients = details.step.score_gradients[1:, details.column]
    sums = {"ΣL": details.losses[1:].sum(), "Σδ": score_gradients.sum()}
    products = ("Σδh", "Σdx") if details.units else ("", "Σδx")
    for layer, name in zip((details.units, details.words), products, strict=True):
        if layer and layer.followed is not None:
            values = layer.inputs[1:, [layer.moves.features[layer.followed]]].toarray()[:, 0]
            sums[f"for {quoted(layer.name)}, {name}"] = np.dot(values, layer.score_gradients[1:])
    if details.units:
        sums["Σd"] = details.words.score_gradients[1:].sum()
    written = (f"{name} = {_figure(details, value)}" for name, value in sums.items())
    return f"Over the rest of the batch: {'; '.join(written)}."


def _figure(details: StepDetails, value: float) -> str:
    return details.figure(float(value)).replace("-", "−")
