"""Each phase of a step in writing: its line of pseudocode, its formula, and the formula worked."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import calibrated
from explorer.engine.network import ACTIVATIONS
from explorer.engine.optimisers import SGD, optimiser_of
from explorer.engine.settings import Output, TrainSettings
from explorer.explain.hints import hint
from explorer.explain.notation import Notation
from explorer.explain.step.details import (
    Layer,
    Phase,
    StepDetails,
    added,
    gradient,
    number,
    phases_of,
    term,
)
from explorer.explain.step.losses import loss_of, loss_working, softmax_parts
from explorer.explain.step.updates import UPDATING, rate_of, whose
from explorer.explain.step.working import WorkedLine, Working, quoted


def start(notation: Notation, settings: TrainSettings) -> Working:
    kind, loss = ("summed", r"\Sigma L") if notation.summed else ("mean", r"\bar{L}")
    first = r"w \leftarrow " + (r"\text{at random}" if settings.hidden else "0")
    if settings.bias:
        first += r", \quad b \leftarrow 0"
    rules = first, rf"\text{{minimise }}\; {loss} + \lambda R(w)"
    return Working(
        "Before the first step",
        [notation.latex(rule) for rule in rules],
        [],
        f"Each step moves the weights a little, to lower the {kind} loss plus the penalty. "
        + hint("Press Next phase to follow the first step, number by number."),
    )


def opening(settings: TrainSettings) -> tuple[str, str]:
    """The pseudocode's lines before those of the phases."""
    first = "w ← random" if settings.hidden else "w ← 0"
    return f"{first},  b ← 0" if settings.bias else first, "repeat"


def pseudocode(output: Output, settings: TrainSettings, notation: Notation) -> dict[Phase, str]:
    single, optimiser, bias = settings.batch_size == 1, optimiser_of(settings), settings.bias
    gradients = ("m·∂L/∂w", "m/n·Σ ∂L/∂w") if notation.summed else ("∂L/∂w", "mean of ∂L/∂w")
    gradient_code = gradients[0] if single else gradients[1]
    lines: dict[Phase, str] = {
        "pick": "pick a text, label y" if single else "pick a batch of texts",
        "vector": "x ← its vector" if single else "x ← each one's vector",
        "hidden": f"h ← {settings.activation}(x·w₁{' + b₁' if bias else ''})",
        "scores": f"z ← {'h' if settings.hidden else 'x'}·w{' + b' if bias else ''}",
        "squash": "p ← σ(z)" if output == "sigmoid" else "p ← softmax(z)",
        "loss": loss_working(output, settings.loss, notation).code,
        "gradient": f"g ← {gradient_code}",
        "backward": f"g₁ ← {gradient_code}₁",
        "penalty": optimiser.penalty_formula,
        "moments": "" if isinstance(optimiser, SGD) else optimiser.moments_formula,
        "update": optimiser.formula,
    }
    return {phase: notation.plain(lines[phase]) for phase in phases_of(settings)}


def working_of(details: StepDetails, phase: Phase, *, of_units: bool = False) -> Working:
    """In a network the last phases follow a word's weight or, with `of_units`, a unit's."""
    if phase in UPDATING:
        working = UPDATING[phase](details, details.top if of_units else details.words)
    else:
        working = _WRITERS[phase](details)
    renamed = details.notation.latex
    return working._replace(
        rules=[renamed(rule) for rule in working.rules],
        lines=[line._replace(working=renamed(line.working)) for line in working.lines],
    )


def _scored(details: StepDetails) -> str:
    return quoted(details.problem.columns[details.column])


def _pick(details: StepDetails) -> Working:
    settings, text = details.step.settings, details.text
    other = "{-}1" if loss_of(details).signed else "0"
    lines = [WorkedLine("n", str(details.size)), WorkedLine(r"\eta", rate_of(details))]
    counted = ", m in all," if details.notation.summed else ""
    if counted:
        lines.insert(0, WorkedLine("m", str(details.notation.scale)))
    if text is not None:
        lines.insert(0, WorkedLine("y", "1" if details.targets[text, details.column] else other))
    rules, weighting = [rf"y = 1 \text{{ if in the class, else }} {other}"], ""
    if details.class_weights is not None:
        rules.append(r"c = m \,/\, (K \, m_k)")
        weighting = (
            " c is the weight of the text's class, for m training texts, K classes, and mₖ "
            "training texts of that class."
        )
        lines += [] if text is None else [_class_weight_line(details, text)]
    order = "a freshly shuffled order" if settings.shuffle else "the order of the file"
    return Working(
        "Pick a text" if details.size == 1 else f"Pick {details.size:,} texts",
        rules,
        lines,
        f"The class scored is {_scored(details)}. "
        f"An epoch takes every training text{counted} once, "
        f"in {order}, n at a time. η is the learning rate.{weighting}",
    )


def _class_weight_line(details: StepDetails, text: int) -> WorkedLine:
    problem, texts = details.problem, len(details.problem.training)
    if problem.multi_label:
        with_label = int(problem.class_sizes[details.column])
        sizes = np.array([texts - with_label, with_label])
        size = sizes[int(details.targets[text, details.column])]
    else:
        sizes = problem.class_sizes
        size = sizes[problem.training.class_numbers[details.step.texts[text]]]
    working = rf"c = {texts} \,/\, ({np.count_nonzero(sizes)} \times {size})"
    return WorkedLine(working, number(details, details.class_weight(text)))


def _with_class_weight(
    details: StepDetails, text: int, working: str, value: float
) -> list[WorkedLine]:
    """A line that ends in the text's loss or slope. With class weights, a second multiplies it."""
    if details.class_weights is None:
        return [WorkedLine(working, number(details, value))]
    weight, symbol = details.class_weight(text), "L" if working.startswith("L") else r"\delta"
    product = rf"{number(details, weight)} \times {term(details, value / weight)}"
    return [
        WorkedLine(working, number(details, value / weight)),
        WorkedLine(rf"{symbol} \leftarrow c \, {symbol} = {product}", number(details, value)),
    ]


def _vector(details: StepDetails) -> Working:
    values, lines = details.words.moves.values, []
    if details.text is not None:
        shown = [number(details, value) for value in values[:8]]
        shown = shown if sum(map(len, shown)) < 20 else shown[:3]
        rest = [r"\ldots"] if len(details.problem.features) > len(shown) else []
        lines = [WorkedLine("x", "(" + r",\, ".join([*shown, *rest]) + ")")]
    holder = "batch" if details.text is None else "text"
    return Working(
        "Turn it into numbers",
        [r"x = (x_1,\, x_2,\, \ldots,\, x_d)"],
        [WorkedLine("d", str(len(details.problem.features))), *lines],
        "The model sees only the text's place on the map's two axes."
        if details.dataset.input_plane
        else f"x has a value for each feature. The {len(values):,} in this {holder} "
        "are listed first here, and in the table; all the others are 0.",
    )


def _weighted_sum(details: StepDetails, layer: Layer, name: str) -> list[WorkedLine]:
    moves, bias = layer.moves, layer.bias
    if details.text is None:
        return []
    products = [
        rf"{term(details, moves.values[at])} \times {term(details, moves.before[at])}"
        for at in np.argsort(-np.abs(moves.values * moves.before), kind="stable")[:3]
    ]
    total = number(details, layer.sums[details.text])
    if bias is None:
        return [WorkedLine(f"{name} = {added(products, 2)}", total)]
    words = number(details, float(moves.values @ moves.before))
    return [
        WorkedLine(f"{name} = {added(products, 2)} + b"),
        WorkedLine(f"{name} = {words} + {term(details, bias.before)}", total),
    ]


def _hidden(details: StepDetails) -> Working:
    activation, layer = ACTIVATIONS[details.step.settings.activation], details.words
    lines, function = _weighted_sum(details, layer, "a"), _FUNCTIONS[activation.name]
    if details.text is not None:
        value = number(details, details.top.moves.values[details.unit])
        lines.append(
            WorkedLine(f"h = {function.format(number(details, layer.sums[details.text]))}", value)
        )
    bias = " + b" if layer.bias else ""
    return Working(
        f"Forward: the value of {details.top.name}",
        [rf"a = x_1 w_1 + x_2 w_2 + \cdots{bias}, \quad h = {function.format('a')}"],
        lines,
        "Each unit weighs the words with weights of its own, and bends their sum. "
        + hint("Click a unit in the table to follow it."),
    )


def _scores(details: StepDetails) -> Working:
    bias, x = details.top.bias, "h" if details.units else "x"
    remark = f"Each {'unit' if details.units else 'word'} adds its value times its weight"
    remark += ", and the bias is added once." if bias else "."
    if not details.units:
        remark += " The deeper a word's tint, the more it counts."
    return Working(
        f"Score it for {_scored(details)}",
        [rf"z = {x}_1 w_1 + {x}_2 w_2 + \cdots{' + b' if bias else ''}"],
        _weighted_sum(details, details.top, "z"),
        remark,
    )


def _squash(details: StepDetails) -> Working:
    text, output, lines = details.text, details.problem.output, []
    remark = f"p is the probability of {_scored(details)}."
    if not calibrated(details.step.settings.loss, len(details.problem.classes)):
        remark = "This loss uses the raw scores, so p is not a calibrated probability."
    if text is not None:
        score = details.step.scores[text, details.column]
        fraction = rf"\frac{{1}}{{1 + e^{{{number(details, -score)}}}}}"
        if output == "softmax":
            shift, total = softmax_parts(details, text)
            power = number(details, score - shift)
            fraction = rf"\frac{{e^{{{power}}}}}{{{number(details, total)}}}"
            remark += " The sum is over all classes."
            if shift:
                remark += " Taking the top score off every score first changes nothing."
        result = number(details, details.probabilities[text, details.column])
        lines = [WorkedLine(f"p = {fraction}", result)]
    if output == "softmax":
        rule = r"p = \frac{e^{z}}{e^{z_1} + e^{z_2} + \cdots}"
        return Working("Share out the probability", [rule], lines, remark)
    return Working("Squash the score", [r"p = \sigma(z) = \frac{1}{1 + e^{-z}}"], lines, remark)


def _sum(details: StepDetails, values: Floats) -> str:
    terms = [term(details, value) for value in values[:5]]
    most = 4 if sum(map(len, terms)) < 36 else 2
    return added(terms, most)


def _loss(details: StepDetails) -> Working:
    text, problem, lines = details.text, details.problem, []
    loss = loss_of(details)
    remark = loss.remark
    if text is not None:
        total, worked = details.losses[text], f"L = {loss.worked(details, text)}"
        lines = _with_class_weight(details, text, worked, total)
        if details.step.loss.by_column and len(problem.columns) > 1:
            for_column = details.column_losses(text)[details.column]
            lines = _with_class_weight(details, text, worked, for_column)
            lines.append(WorkedLine(r"\text{sum over the classes}", number(details, total)))
            remark += f" The first line is for {_scored(details)} alone."
    if details.size > 1:
        terms, losses = _sum(details, details.losses), details.losses
        lines.append(
            WorkedLine(rf"\Sigma L = {terms}", number(details, losses.sum()))
            if details.notation.summed
            else WorkedLine(
                rf"\bar{{L}} = ({terms}) \,/\, {details.size}", number(details, losses.mean())
            )
        )
    return Working("Measure the loss", [loss.rule], lines, remark)


def _gradient_lines(details: StepDetails, layer: Layer) -> list[WorkedLine]:
    """g of the weight that is followed."""
    if (at := layer.followed) is None:
        return []
    summed, moves = details.notation.summed, layer.moves
    times = rf"{details.notation.scale} \times " if summed else ""
    if details.size == 1:
        slope = (term if summed else number)(details, layer.score_gradients[0])
        working = rf"{times}{slope} \times {term(details, moves.values[at])}"
    else:
        products = layer.inputs[:, [moves.features[at]]].toarray()[:, 0] * layer.score_gradients
        working = rf"{times}({_sum(details, products[products != 0])}) \,/\, {details.size}"
    return [WorkedLine(f"g = {working}", gradient(details, moves.gradient[at]))]


def _gradient_rule(details: StepDetails, slope: str, x: str) -> str:
    mean = rf"({slope}_1 {x}_1 + \cdots + {slope}_n {x}_n) \,/\, n"
    times = r"m \, " if details.notation.summed else ""
    return f"g = {times}{f'{slope} {x}' if details.size == 1 else mean}"


def _gradient(details: StepDetails) -> Working:
    text, layer, loss, lines = details.text, details.top, loss_of(details), []
    single, x = details.size == 1, "h" if details.units else "x"
    if text is not None:
        lines = _with_class_weight(
            details, text, loss.slope_worked(details, text), layer.score_gradients[text]
        )
    remark = "The slope δ is how fast the loss grows with the score."
    if layer.bias:
        remark += f" The bias has {x} = 1."
    if details.notation.summed:
        remark += f" The {'text' if single else 'batch'} stands in for all m training texts."
    elif not (single or details.units):
        remark += " A text without the word adds 0 to the mean."
    return Working(
        f"Find the gradient{whose(details, layer)}",
        [loss.slope_rule, _gradient_rule(details, r"\delta", x)],
        lines + _gradient_lines(details, layer),
        remark,
    )


def _backward(details: StepDetails) -> Working:
    step, text, layer, lines = details.step, details.text, details.words, []
    tanh, several = step.settings.activation == "tanh", len(details.onward) > 1
    if text is not None and step.hidden:
        back = step.hidden.hidden_gradients[text, details.unit]
        h = step.hidden.units[text, details.unit]
        products = (
            rf"{term(details, slope)} \times {term(details, weight)}"
            for slope, weight in zip(step.score_gradients[text], details.onward, strict=True)
        )
        bend = f"(1 - {term(details, h)}^2)" if tanh else str(int(h > 0))
        lines = [
            WorkedLine(f"e = {added(products, 2)}", number(details, back)),
            WorkedLine(
                rf"d = {number(details, back)} \times {bend}",
                number(details, layer.score_gradients[text]),
            ),
        ]
    error = r"\Sigma\, \delta w" if several else r"\delta w"
    to_each = " to each class" if several else ""
    derivative = r"e\, (1 - h^2)" if tanh else r"e \text{ if } h > 0 \text{, else } 0"
    return Working(
        f"Backward: the gradient{whose(details, layer)}",
        [rf"e = {error}, \quad d = {derivative}", _gradient_rule(details, "d", "x")],
        lines + _gradient_lines(details, layer),
        f"The slope goes back along the unit's weight{to_each}, as e = ∂L/∂h. "
        "Then it goes back through the bend, as d = ∂L/∂a.",
    )


_FUNCTIONS = {"tanh": r"\tanh({})", "relu": r"\max(0,\, {})"}
_WRITERS: dict[Phase, Callable[[StepDetails], Working]] = {
    "pick": _pick,
    "vector": _vector,
    "hidden": _hidden,
    "scores": _scores,
    "squash": _squash,
    "loss": _loss,
    "gradient": _gradient,
    "backward": _backward,
}
