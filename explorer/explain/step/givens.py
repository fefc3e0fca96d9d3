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
        f"The weights are for the class {quoted(names[details.column])}. For this text, the "
        f"label is y = {_figure(details, labels[details.column])}.",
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
        facts.append(
            f"The features that the table leaves out ({rest:,} more) add {added} to {total} in all."
        )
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
        facts.append(
            f"For the L1 penalty, u = {due} including this step, and {quoted(layer.name)} has "
            f"q = {paid}."
        )
    return facts


def _settings_fact(details: StepDetails) -> str:
    notation, step, settings = details.notation, details.step, details.step.settings
    facts = [
        f"The batch size is B = {details.size}, and the learning rate is "
        f"η = {notation.rate(step.rate):.8g}."
    ]
    if notation.summed:
        facts.append(f"The number of training texts is m = {notation.scale}.")
    if settings.penalty != "none":
        strength = f"{notation.plain('λ')} = {notation.strength(settings.strength):.8g}"
        facts.append(f"The penalty is {settings.penalty.upper()}, with strength {strength}.")
    return " ".join(facts)


def _other_classes(details: StepDetails, labels: Floats) -> str:
    scores = details.step.scores[0]
    others = [
        f"The class {quoted(name)} has the score z = {_figure(details, scores[at])} and the label "
        f"y = {_figure(details, labels[at])}."
        for at, name in enumerate(details.problem.columns)
        if at != details.column
    ]
    return " ".join(others)


def _network_facts(details: StepDetails, units: Layer) -> list[str]:
    facts = [f"The table gives the weights from the features to {units.name}."]
    for name, h, weight in zip(units.names, units.moves.values, units.moves.before, strict=True):
        if name != units.name:
            facts.append(f"The value of {name} is h = {_figure(details, h)}.")
        facts.append(f"The weight from {name} to the score is w = {_figure(details, weight)}.")
    if units.bias:
        facts.append(f"The bias of the score is b = {_figure(details, units.bias.before)}.")
    weights, deltas = details.onward, details.step.score_gradients[0]
    facts += [
        f"The class {quoted(name)} has δ = {_figure(details, deltas[at])}, and the weight from "
        f"{units.name} to its score is w = {_figure(details, weights[at])}."
        for at, name in enumerate(details.problem.columns)
        if at != details.column
    ]
    return [" ".join(facts)]


def _moments_before(details: StepDetails, update: Update) -> str:
    optimiser, layer = details.step.optimiser, details.words
    assert isinstance(optimiser, StatefulOptimiser)

    def written(moments: Floats) -> str:
        pairs = zip(optimiser.moment_names, moments, strict=True)
        return ", ".join(f"{symbol} = {value:.7g}".replace("-", "−") for symbol, value in pairs)

    beta = f" with β = {optimiser.momentum:g}" if isinstance(optimiser, Momentum) else ""
    said = [f"The optimiser is {optimiser.title}{beta}, and this is its step t = {update.steps}."]
    if layer.followed is not None:
        before = written(update.before[:, layer.followed + 1])
        said.append(f"Before the step, {quoted(layer.name)} has {before}.")
    if layer.bias:
        # The worksheet does not work out the bias's moments, so it gives them.
        said.append(f"After the step, the bias has {written(update.after[:, 0])}.")
    return " ".join(said)


def _rest_of_batch(details: StepDetails) -> str:
    score_gradients = details.step.score_gradients[1:, details.column]
    sums = {"ΣL": details.losses[1:].sum(), "Σδ": score_gradients.sum()}
    products = ("Σδ·h", "Σd·x") if details.units else ("", "Σδ·x")
    for layer, name in zip((details.units, details.words), products, strict=True):
        if layer and layer.followed is not None:
            values = layer.inputs[1:, [layer.moves.features[layer.followed]]].toarray()[:, 0]
            sums[f"{name} for {quoted(layer.name)}"] = np.dot(values, layer.score_gradients[1:])
    if details.units:
        sums["Σd"] = details.words.score_gradients[1:].sum()
    written = (f"{name} = {_figure(details, value)}" for name, value in sums.items())
    return f"The sums over the other texts of the batch are {', '.join(written)}."


def _figure(details: StepDetails, value: float) -> str:
    return details.figure(float(value)).replace("-", "−")
