"""The end of a step in writing: the penalty, the optimiser's moments, and the new weight."""

from collections.abc import Callable

import numpy as np

from explorer.engine.optimisers import SGD, Update
from explorer.experiment.replay import TraceReplay
from explorer.explain.hints import hint
from explorer.explain.step import replayed
from explorer.explain.step.details import Layer, Phase, StepDetails
from explorer.explain.step.latex import bracketed, gradient, number, precise, setting, term
from explorer.explain.step.working import WorkedLine, Working, quoted


def rate_of(details: StepDetails) -> str:
    return setting(details.notation.rate(details.step.rate))


def whose(details: StepDetails, layer: Layer) -> str:
    """For a title: the weight that is followed."""
    if layer.followed is None:
        return ""
    if layer is details.units:
        return f" for {layer.name}"
    return f" for {quoted(layer.name)}" + (f" in {details.units.name}" if details.units else "")


_RATE_AND_STRENGTH = "η is the learning rate, and λ is the strength of the penalty."


def _absent(details: StepDetails) -> str:
    return f"that are not in this {'text' if details.size == 1 else 'batch'}"


def _penalty(details: StepDetails, layer: Layer) -> Working:
    penalty, optimiser = details.step.settings.penalty, details.step.optimiser
    title = f"Compute the penalty{whose(details, layer)}"
    if details.replay:
        return _replayed_penalty(details, layer, title, details.replay)
    if isinstance(optimiser, SGD):
        if penalty == "l1":
            return _cumulative_l1(details, layer, title)
        return _weight_decay(details, layer, title, optimiser)
    if penalty == "l2":
        return _l2_in_gradient(details, layer, title)
    return Working(
        "L1 is applied after the update",
        [r"|w| \leftarrow \max(0,\, |w| - r \lambda)"],
        [],
        "After the update, L1 moves each weight towards 0, and stops at 0. Unlike plain SGD, this "
        "optimiser does not carry the unused penalty over to later steps, so fewer weights stay "
        "at 0.",
        "w is a weight, r is its step size, and λ is the strength of the penalty.",
    )


def _replayed_penalty(
    details: StepDetails, layer: Layer, title: str, replay: TraceReplay
) -> Working:
    step, moves, at = details.step, layer.moves, layer.followed
    reach = "It applies to every weight, but never to the bias."
    if "penalty-on-batch-words" in replay.result.conventions:
        reach = "In your loop, it applies only to the words of the batch."
    remark = f"{reach} {replayed.strength_note(details)}"
    if step.settings.penalty == "l2":
        assert isinstance(step.optimiser, SGD)
        decays = (step.optimiser.decay(step.rate) - 1) * moves.before
        if np.allclose(decays, moves.penalty, rtol=1e-4, atol=2e-7):
            return _weight_decay(details, layer, title, step.optimiser)._replace(remark=remark)
    return Working(
        title,
        [r"r = \text{the penalty's move towards } 0"],
        [] if at is None else [WorkedLine("r", number(details, moves.penalty[at]))],
        remark,
        "r is the change that the penalty makes to the weight, by the rule that your loop uses.",
    )


def _strength_of(details: StepDetails) -> str:
    return setting(details.notation.strength(details.step.settings.strength))


def _l2_in_gradient(details: StepDetails, layer: Layer, title: str) -> Working:
    at, moves, lines = layer.followed, layer.moves, []
    if at is not None and layer.update:
        added = rf"2 \times {_strength_of(details)} \times {term(details, moves.before[at])}"
        working = rf"g \leftarrow {number(details, moves.gradient[at])} + {added}"
        lines = [WorkedLine(working, precise(layer.update.gradient[at + 1]))]
    return Working(
        title,
        [r"g \leftarrow g + 2 \lambda w"],
        lines,
        "The gradient of the L2 penalty is added for every weight, even for words "
        f"{_absent(details)}. The bias is never penalised.",
        "w is a weight, g is its gradient, and λ is the strength of the penalty.",
    )


def _weight_decay(details: StepDetails, layer: Layer, title: str, optimiser: SGD) -> Working:
    at, moves, lines = layer.followed, layer.moves, []
    capped = optimiser.decay(details.step.rate) == 0
    if at is not None:
        share = "1" if capped else rf"2 \times {rate_of(details)} \times {_strength_of(details)}"
        product = rf"r = {{-}}{share} \times {term(details, moves.before[at])}"
        lines = [WorkedLine(product, number(details, moves.penalty[at]))]
    return Working(
        title,
        [r"r = {-}\min(1,\, 2 \eta \lambda)\, w" if capped else r"r = {-}2 \eta \lambda w"],
        lines,
        f"L2 shrinks every weight by the same fraction, even for words {_absent(details)}. "
        "The bias is never penalised.",
        f"r is the change that the penalty makes to the weight w. {_RATE_AND_STRENGTH}",
    )


def _cumulative_l1(details: StepDetails, layer: Layer, title: str) -> Working:
    moves, lines = layer.moves, []
    if (at := layer.followed) is not None:
        moved = moves.before[at] - details.step.rate * moves.gradient[at]
        sign, pull = ("-", "") if moved < 0 else ("+", "{-}")
        owed = number(details, moves.owed[at])
        so_far = f"{number(details, layer.threshold)} {sign} {term(details, moves.paid[at])}"
        least = rf"r = {pull}\min({number(details, abs(moved))},\, {owed})"
        lines = [
            WorkedLine(rf"\text{{limit}} = {so_far}", owed),
            WorkedLine(least, number(details, moves.penalty[at])),
        ]
    return Working(
        title,
        [
            r"v = w - \eta g, \quad \text{limit} = u + \text{sign}(v)\, q",
            r"r = {-}\text{sign}(v) \min(|v|,\, \text{limit})",
        ],
        lines,
        f"L1 moves every weight towards 0, even for words {_absent(details)}, and stops at 0. "
        "The bias is never penalised.",
        "v is the weight w after a step against its gradient g, at the learning rate η. r is the "
        "change that the penalty makes, and q is the sum of this weight's earlier r. u is the sum "
        "of ηλ over all steps so far, where λ is the strength of the penalty.",
    )


_MOMENTS = {
    "momentum": Working(
        "Update the velocity",
        [r"v \leftarrow \beta v + g"],
        [],
        "Gradients that keep the same sign add up, and gradients that keep changing sign cancel.",
        "v is the weight's velocity, and g is its gradient. The momentum β is the fraction of the "
        "velocity that is kept from the previous step.",
    ),
    "adagrad": Working(
        "Compute the step size",
        [r"s \leftarrow s + g^2, \quad r = \eta \,/\, (\sqrt{s} + 10^{-10})"],
        [],
        "A common word usually has a large s, and so a small step size. A rare word keeps a "
        "larger step size.",
        "g is the weight's gradient, and s is the sum of its squared gradients so far. r is the "
        "weight's own step size, and η is the learning rate.",
    ),
    "adam": Working(
        "Compute the step size",
        [
            r"m \leftarrow 0.9 m + 0.1 g, \quad s \leftarrow 0.999 s + 0.001 g^2",
            r"r = \eta \,/\, (\sqrt{s \,/\, (1 - 0.999^t)} + 10^{-8})",
        ],
        [],
        "Both averages start at 0, so they are too small at first. Dividing by a term with t "
        "corrects this.",
        "m is a moving average of the weight's gradient g, and s is a moving average of g². r is "
        "the weight's own step size, η is the learning rate, and t counts Adam's steps.",
    ),
}


def _moments(details: StepDetails, layer: Layer) -> Working:
    settings, update, lines = details.step.settings, layer.update, []
    general = _MOMENTS[settings.optimiser]
    if layer.followed is not None and update:
        at, rate = layer.followed + 1, rate_of(details)
        g, reach = _factor(update.gradient[at]), precise(update.reach[at])
        was = [_factor(value) for value in update.before[:, at]]
        now = [precise(value) for value in update.after[:, at]]
        if settings.optimiser == "momentum":
            lines = [
                WorkedLine(
                    rf"v \leftarrow {setting(settings.momentum)} \times {was[0]} + {g}", now[0]
                )
            ]
        elif settings.optimiser == "adagrad":
            lines = [
                WorkedLine(rf"s \leftarrow {was[0]} + {g}^2", now[0]),
                WorkedLine(rf"r = {rate} \,/\, (\sqrt{{{now[0]}}} + 10^{{-10}})", reach),
            ]
        else:
            corrected = rf"{now[1]} \,/\, (1 - 0.999^{{{update.steps}}})"
            lines = [
                WorkedLine(rf"m \leftarrow 0.9 \times {was[0]} + 0.1 \times {g}", now[0]),
                WorkedLine(rf"s \leftarrow 0.999 \times {was[1]} + 0.001 \times {g}^2", now[1]),
                WorkedLine(rf"r = {rate} \,/\, (\sqrt{{{corrected}}} + 10^{{-8}})", reach),
            ]
    return general._replace(title=general.title + whose(details, layer), lines=lines)


def _factor(value: float) -> str:
    written = precise(value)
    return f"({written})" if "times" in written else bracketed(written)


_MOVES = {"momentum": r"\eta v", "adagrad": "r g", "adam": r"r m \,/\, (1 - 0.9^t)"}


def _move(details: StepDetails, update: Update, at: int) -> str:
    optimiser = details.step.settings.optimiser
    if optimiser == "momentum":
        return rf"{rate_of(details)} \times {_factor(update.after[0, at])}"
    if optimiser == "adagrad":
        return rf"{_factor(update.reach[at])} \times {_factor(update.gradient[at])}"
    mean = rf"{_factor(update.after[0, at])} \,/\, (1 - 0.9^{{{update.steps}}})"
    return rf"{_factor(update.reach[at])} \times {mean}"


_UPDATE_SYMBOLS = {
    "sgd": "w is a weight, g is its gradient, and η is the learning rate.",
    "momentum": "w is a weight, v is its velocity, and η is the learning rate.",
    "adagrad": "w is a weight, g is its gradient, and r is its step size.",
    "adam": "w is a weight, m is the moving average of its gradient, r is its step size, and t "
    "counts Adam's steps.",
}


def _update_symbols(details: StepDetails, layer: Layer) -> str:
    settings = details.step.settings
    symbols = [_UPDATE_SYMBOLS[settings.optimiser]]
    if settings.penalty != "none" and not layer.update:
        symbols.append("r is the change that the penalty makes.")
    elif settings.penalty == "l1":
        symbols.append("λ is the strength of the penalty.")
        if settings.optimiser == "momentum":
            symbols.append("r is the step size, and β is the momentum.")
    if layer.bias:
        symbols.append("The bias b is updated with its own gradient.")
    return " ".join(symbols)


def _update(details: StepDetails, layer: Layer) -> Working:
    settings, absent = details.step.settings, _absent(details)
    if layer.update:
        rules, lines = _stateful_update(details, layer, layer.update)
    else:
        rules, lines = _plain_update(details, layer)
    if settings.penalty == "none" and settings.optimiser in ("sgd", "adagrad"):
        remarks = [f"The weights of words {absent} do not change."]
    elif layer.update:
        remarks = [f"The weights of words {absent} can change too."]
    else:
        remarks = [f"The penalty also shrinks the weights of words {absent}."]
    if settings.average:
        remarks.append("The other panels show the weights averaged over all steps so far.")
    remarks.append(hint("Click a row of the table to follow it."))
    title = f"Update the weight{whose(details, layer)}"
    if details.replay:
        remarks = [replayed.update_note(details), replayed.rate_note(details)]
    return Working(title, rules, lines, " ".join(remarks), _update_symbols(details, layer))


def _plain_update(details: StepDetails, layer: Layer) -> tuple[list[str], list[WorkedLine]]:
    at, moves, rate = layer.followed, layer.moves, rate_of(details)
    penalised = details.step.settings.penalty != "none"
    rule, lines = r"w \leftarrow w - \eta g" + (" + r" if penalised else ""), []

    def descent(before: float, mean: float) -> str:
        return rf"{number(details, before)} - {rate} \times {bracketed(gradient(details, mean))}"

    if at is not None:
        working = rf"w \leftarrow {descent(moves.before[at], moves.gradient[at])}"
        if penalised:
            working += f" + {term(details, moves.penalty[at])}"
        lines.append(WorkedLine(working, number(details, moves.after[at])))
    if bias := layer.bias:
        rule += r", \quad b \leftarrow b - \eta g_b"
        working = rf"b \leftarrow {descent(bias.before, bias.gradient)}"
        lines.append(WorkedLine(working, number(details, bias.after)))
    return [rule], lines


def _stateful_update(
    details: StepDetails, layer: Layer, update: Update
) -> tuple[list[str], list[WorkedLine]]:
    settings, moves, lines = details.step.settings, layer.moves, []
    rules = [rf"w \leftarrow w - {_MOVES[settings.optimiser]}"]
    if settings.penalty == "l1":
        reach = r", \quad r = \eta \,/\, (1 - \beta)" if settings.optimiser == "momentum" else ""
        rules.append(r"|w| \leftarrow \max(0,\, |w| - r \lambda)" + reach)
    if (at := layer.followed) is not None:
        moved = moves.before[at] - update.move[at + 1]
        working = f"{number(details, moves.before[at])} - {_move(details, update, at + 1)}"
        lines.append(WorkedLine(rf"w \leftarrow {working}", number(details, moved)))
        if settings.penalty == "l1":
            pull = rf"{_factor(update.reach[at + 1])} \times {setting(settings.strength)}"
            limit, sign = (r"\min", "+") if moved < 0 else (r"\max", "-")
            working = rf"w \leftarrow {limit}(0,\, {number(details, moved)} {sign} {pull})"
            lines.append(WorkedLine(working, number(details, moves.after[at])))
    if bias := layer.bias:
        working = rf"b \leftarrow {number(details, bias.before)} - {_move(details, update, 0)}"
        lines.append(WorkedLine(working, number(details, bias.after)))
    return rules, lines


UPDATING: dict[Phase, Callable[[StepDetails, Layer], Working]] = {
    "penalty": _penalty,
    "moments": _moments,
    "update": _update,
}
