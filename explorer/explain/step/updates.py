"""The end of a step in writing: the penalty, the optimiser's moments, and the new weight."""

from collections.abc import Callable

from explorer.engine.optimisers import SGD, Update
from explorer.explain.hints import hint
from explorer.explain.step.details import (
    Layer,
    Phase,
    StepDetails,
    bracketed,
    gradient,
    number,
    precise,
    setting,
    term,
)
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


def _outside(details: StepDetails) -> str:
    return f"outside the {'text' if details.size == 1 else 'batch'}"


def _penalty(details: StepDetails, layer: Layer) -> Working:
    penalty, optimiser = details.step.settings.penalty, details.step.optimiser
    title = f"Work out the penalty{whose(details, layer)}"
    if penalty == "none":
        rule = r"\lambda R(w) = 0" if layer.update else "r = 0"
        return Working("No penalty", [rule], [], "Choose L1 or L2 to pull weights towards 0.")
    if isinstance(optimiser, SGD):
        if penalty == "l1":
            return _cumulative_l1(details, layer, title)
        return _weight_decay(details, layer, title, optimiser)
    if penalty == "l2":
        return _l2_in_gradient(details, layer, title)
    return Working(
        "L1 waits for the move",
        [r"|w| \leftarrow \max(0,\, |w| - r \lambda)"],
        [],
        "After the move, L1 pulls a weight rλ towards 0. It forgets what it could not "
        "take, which plain SGD's rule remembers, and so keeps more words.",
    )


def _strength_of(details: StepDetails) -> str:
    return setting(details.notation.strength(details.step.settings.strength))


def _l2_in_gradient(details: StepDetails, layer: Layer, title: str) -> Working:
    at, moves, lines = layer.followed, layer.moves, []
    if at is not None and layer.update:
        added = rf"2 \times {_strength_of(details)} \times {term(details, moves.before[at])}"
        working = rf"g \leftarrow {number(details, moves.gradient[at])} + {added}"
        lines = [WorkedLine(working, precise(layer.update.gradient[at + 1]))]
    remark = f"L2 joins the gradient, also for words {_outside(details)}, but not for the bias."
    return Working(title, [r"g \leftarrow g + 2 \lambda w"], lines, remark)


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
        f"L2 takes the same share off every weight, so words {_outside(details)} also decay. "
        "The bias is never penalised.",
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
            WorkedLine(rf"\text{{owed}} = {so_far}", owed),
            WorkedLine(least, number(details, moves.penalty[at])),
        ]
    return Working(
        title,
        [
            r"v = w - \eta g, \quad \text{owed} = u + \text{sign}(v)\, q",
            r"r = {-}\text{sign}(v) \min(|v|,\, \text{owed})",
        ],
        lines,
        f"u grows by {details.notation.plain('ηλ')} a step, and q is the sum of this weight's "
        "earlier r. L1 takes what is owed, "
        f"but stops at 0. Words {_outside(details)} also decay; the bias does not.",
    )


_MOMENTS = {
    "momentum": (
        "The velocity",
        [r"v \leftarrow \beta v + g"],
        "The velocity keeps the share β of itself, and gains the gradient. So steady gradients add "
        "up, and those that swing to and fro cancel.",
    ),
    "adagrad": (
        "The step size",
        [r"s \leftarrow s + g^2, \quad r = \eta \,/\, (\sqrt{s} + 10^{-10})"],
        "s adds up a weight's squared gradients. A common word has had many, so its step size r is "
        "short. A rare word's is still long: compare them in the table.",
    ),
    "adam": (
        "The step size",
        [
            r"m \leftarrow 0.9 m + 0.1 g, \quad s \leftarrow 0.999 s + 0.001 g^2",
            r"r = \eta \,/\, (\sqrt{s \,/\, (1 - 0.999^t)} + 10^{-8})",
        ],
        "m is a running mean of the gradient, and s of its square. Both start at 0, which the "
        "divisions make up for: t counts the optimiser's steps.",
    ),
}


def _moments(details: StepDetails, layer: Layer) -> Working:
    settings, update, lines = details.step.settings, layer.update, []
    title, rules, remark = _MOMENTS[settings.optimiser]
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
    return Working(title + whose(details, layer), rules, lines, remark)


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


def _update(details: StepDetails, layer: Layer) -> Working:
    settings = details.step.settings
    if layer.update:
        rules, lines = _stateful_update(details, layer, layer.update)
        moving = settings.optimiser != "adagrad" or settings.penalty != "none"
        others = "move too" if moving else "do not move"
    else:
        rules, lines = _plain_update(details, layer)
        others = "do not move" if settings.penalty == "none" else "also decay"
    remark = hint("Click a word to follow it.") + f" Words {_outside(details)} {others}."
    if settings.average:
        remark += " The other panels show the mean of the weights after each step so far."
    elif not layer.update:
        remark = f"Each weight moves against its gradient. {remark}"
    return Working(f"Update the weight{whose(details, layer)}", rules, lines, remark)


def _plain_update(details: StepDetails, layer: Layer) -> tuple[list[str], list[WorkedLine]]:
    at, moves, rate = layer.followed, layer.moves, rate_of(details)
    rule, lines = r"w \leftarrow w - \eta g + r", []

    def descent(before: float, mean: float) -> str:
        return rf"{number(details, before)} - {rate} \times {bracketed(gradient(details, mean))}"

    if at is not None:
        moved = descent(moves.before[at], moves.gradient[at])
        working = rf"w \leftarrow {moved} + {term(details, moves.penalty[at])}"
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
