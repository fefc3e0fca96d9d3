"""Each phase of a step in writing: its line of pseudocode, its formula, and the formula worked."""

import re
from collections.abc import Callable

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import calibrated
from explorer.engine.network import ACTIVATIONS
from explorer.engine.optimisers import SGD, optimiser_of
from explorer.engine.settings import Output, TrainSettings
from explorer.explain.hints import hint
from explorer.explain.notation import Notation
from explorer.explain.step import replayed
from explorer.explain.step.details import Layer, Phase, StepDetails, phases_of
from explorer.explain.step.latex import added, gradient, number, term
from explorer.explain.step.losses import loss_of, loss_working, softmax_parts
from explorer.explain.step.updates import UPDATING, rate_of, whose
from explorer.explain.step.working import WorkedLine, Working, quoted


def start(notation: Notation, settings: TrainSettings, *, is_trace: bool = False) -> Working:
    kind, loss = ("sum", r"\Sigma L") if notation.summed else ("mean", r"\bar{L}")
    first = r"w \leftarrow " + (r"\text{at random}" if settings.hidden else "0")
    symbols = ["w stands for the weights."]
    if settings.bias:
        first += r", \quad b \leftarrow 0"
        symbols.append("b is the bias.")
    if is_trace:
        first = r"\text{start where your loop starts}"
    symbols.append(f"L is the loss of one text, and we minimise its {kind} over the training set.")
    if settings.penalty != "none":
        loss += r" + \lambda R(w)"
        symbols.append("The penalty R(w), multiplied by its strength λ, is added to that.")
    return Working(
        "Before the first step",
        [notation.latex(rule) for rule in (first, rf"\text{{minimise }}\; {loss}")],
        [],
        "Each step changes the weights a little. "
        + hint("Press Next phase to follow the first step, one calculation at a time."),
        notation.plain(" ".join(symbols)),
    )


def opening(settings: TrainSettings, *, is_trace: bool = False) -> tuple[str, str]:
    """The pseudocode's lines before those of the phases."""
    if is_trace:
        return "w ← your start", "repeat"
    first = "w ← random" if settings.hidden else "w ← 0"
    return f"{first},  b ← 0" if settings.bias else first, "repeat"


def pseudocode(output: Output, settings: TrainSettings, notation: Notation) -> dict[Phase, str]:
    single, optimiser, bias = settings.batch_size == 1, optimiser_of(settings), settings.bias
    gradients = ("m·∂L/∂w", "m/B·Σ ∂L/∂w") if notation.summed else ("∂L/∂w", "mean of ∂L/∂w")
    gradient_code = gradients[0] if single else gradients[1]
    lines: dict[Phase, str] = {
        "pick": "pick a text" if single else "pick B texts",
        "vector": "x ← its vector" if single else "x ← their vectors",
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
        symbols=details.notation.plain(working.symbols),
    )


def _scored(details: StepDetails) -> str:
    return quoted(details.problem.columns[details.column])


def _pick(details: StepDetails) -> Working:
    settings, text = details.step.settings, details.text
    other = "{-}1" if loss_of(details).signed else "0"
    lines = [WorkedLine("B", str(details.size)), WorkedLine(r"\eta", rate_of(details))]
    name = details.problem.columns[details.column]
    # Only a short, plain word is safe to typeset. The remark names the class in any case.
    condition = f"labelled {name}" if re.fullmatch("[A-Za-z]{2,12}", name) else "in the class"
    rules = [rf"y = 1 \text{{ if {condition}, else }} {other}"]
    symbols = ["y is the label, B is the batch size (texts per step), and η is the learning rate."]
    if details.notation.summed:
        lines.insert(0, WorkedLine("m", str(details.notation.scale)))
    if details.notation.summed or details.class_weights is not None:
        symbols.append("m is the number of training texts.")
    if text is not None:
        lines.insert(0, WorkedLine("y", "1" if details.targets[text, details.column] else other))
    if details.class_weights is not None:
        rules.append(r"c = m \,/\, (K \, m_k)")
        symbols.append(
            "c is the class weight, K is the number of classes, and mₖ is the number of training "
            "texts in this text's class."
        )
        lines += [] if text is None else [_class_weight_line(details, text)]
    order = "a new random order" if settings.shuffle else "the order of the file"
    picking = f"Each epoch uses every training text once, in {order}."
    if details.replay:
        note = replayed.rate_note(details)
        picking = f"Your loop chose the texts for this step. {note}"
    return Working(
        "Pick a text" if details.size == 1 else f"Pick a batch of {details.size:,} texts",
        rules,
        lines,
        f"The formulas are for the class {_scored(details)}. {picking}",
        " ".join(symbols),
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
    """A line that ends in the text's L or δ. With class weights, a second multiplies it."""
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
        "Turn the text into a vector",
        [r"x = (x_1,\, x_2,\, \ldots,\, x_d)"],
        [WorkedLine("d", str(len(details.problem.features))), *lines],
        "The model sees only the text's position on the two axes of the map."
        if details.dataset.input_plane
        else f"This {holder} contains {len(values):,} of the features. They are listed first, here "
        "and in the table. The value of every other feature is 0.",
        "x is the text's vector. It has one value for each of the d features.",
    )


def _weighted_sum(details: StepDetails, layer: Layer, name: str) -> list[WorkedLine]:
    moves, bias = layer.moves, layer.bias
    # This line has no result, so a quiz never hides it.
    given = [WorkedLine(f"b = {number(details, bias.before)}")] if bias else []
    if details.text is None:
        return given
    products = [
        rf"{term(details, moves.values[at])} \times {term(details, moves.before[at])}"
        for at in np.argsort(-np.abs(moves.values * moves.before), kind="stable")[:3]
    ]
    total = number(details, layer.sums[details.text])
    if bias is None:
        return [WorkedLine(f"{name} = {added(products, 2)}", total)]
    words = number(details, float(moves.values @ moves.before))
    return [
        *given,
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
        f"Forward pass: the value of {details.top.name}",
        [rf"a = x_1 w_1 + x_2 w_2 + \cdots{bias}, \quad h = {function.format('a')}"],
        lines,
        "Each hidden unit has its own weights. " + hint("Click a unit in the table to follow it."),
        "x is a feature's value, and w is its weight in this unit. "
        + ("b is the unit's bias. " if layer.bias else "")
        + "The activation function turns the weighted sum a into the unit's value h.",
    )


def _scores(details: StepDetails) -> Working:
    bias, x = details.top.bias, "h" if details.units else "x"
    kind = "hidden unit" if details.units else "feature"
    symbols = f"z is the score, {x} is the value of a {kind}, and w is its weight."
    remark = f"Each {kind} adds its value times its weight to the score."
    if not (details.units or details.text is None):
        remark += " " + hint("A word with a stronger colour has a larger effect on the score.")
    return Working(
        f"Compute the score for {_scored(details)}",
        [rf"z = {x}_1 w_1 + {x}_2 w_2 + \cdots{' + b' if bias else ''}"],
        _weighted_sum(details, details.top, "z"),
        remark,
        f"{symbols} b is the bias." if bias else symbols,
    )


def _squash(details: StepDetails) -> Working:
    text, output, lines = details.text, details.problem.output, []
    remark = f"p is the probability that the model gives to {_scored(details)}."
    if not calibrated(details.step.settings.loss, len(details.problem.classes)):
        remark = (
            "p is between 0 and 1, but it is not a calibrated probability, because this loss "
            "uses the scores directly."
        )
    if text is not None:
        score = details.step.scores[text, details.column]
        fraction = rf"\frac{{1}}{{1 + e^{{{number(details, -score)}}}}}"
        if output == "softmax":
            shift, total = softmax_parts(details, text)
            power = number(details, score - shift)
            fraction = rf"\frac{{e^{{{power}}}}}{{{number(details, total)}}}"
            if shift:
                remark += (
                    " The highest score is first subtracted from every score, which keeps the "
                    "numbers easy to write and does not change p."
                )
        result = number(details, details.probabilities[text, details.column])
        lines = [WorkedLine(f"p = {fraction}", result)]
    if output == "softmax":
        rule = r"p = \frac{e^{z}}{e^{z_1} + e^{z_2} + \cdots}"
        symbols = "z is the score of this class, and z₁, z₂, … are the scores of all the classes."
        return Working("Apply softmax to the scores", [rule], lines, remark, symbols)
    return Working(
        "Apply the sigmoid to the score",
        [r"p = \sigma(z) = \frac{1}{1 + e^{-z}}"],
        lines,
        remark,
        "z is the score, and σ is the sigmoid function, which turns it into a number from 0 to 1.",
    )


def _sum(details: StepDetails, values: Floats) -> str:
    terms = [term(details, value) for value in values[:5]]
    most = 4 if sum(map(len, terms)) < 36 else 2
    return added(terms, most)


def _loss(details: StepDetails) -> Working:
    text, problem, lines = details.text, details.problem, []
    loss = loss_of(details)
    remark, symbols = loss.remark, ["L is the loss of one text.", loss.symbols]
    if details.class_weights is not None:
        symbols.append("c is the class weight.")
    if text is not None:
        total, worked = details.losses[text], f"L = {loss.worked(details, text)}"
        lines = _with_class_weight(details, text, worked, total)
        if details.step.loss.by_column and len(problem.columns) > 1:
            for_column = details.column_losses(text)[details.column]
            lines = _with_class_weight(details, text, worked, for_column)
            lines.append(WorkedLine(r"\text{sum over the classes}", number(details, total)))
            remark += f" The first line is for {_scored(details)} alone."
    if details.size > 1:
        if details.notation.summed:
            symbols.append("ΣL is the sum of the losses in the batch.")
        else:
            symbols.append("L with a bar is the mean loss of the batch.")
        terms, losses = _sum(details, details.losses), details.losses
        lines.append(
            WorkedLine(rf"\Sigma L = {terms}", number(details, losses.sum()))
            if details.notation.summed
            else WorkedLine(
                rf"\bar{{L}} = ({terms}) \,/\, {details.size}", number(details, losses.mean())
            )
        )
    return Working("Compute the loss", [loss.rule], lines, remark, " ".join(symbols))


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
    mean = rf"({slope}_1 \cdot {x}_1 + \cdots + {slope}_B \cdot {x}_B) \,/\, B"
    product = rf"{slope} \cdot {x}"
    times = r"m \, " if details.notation.summed else ""
    return f"g = {times}{product if details.size == 1 else mean}"


def _batch_symbols(details: StepDetails) -> list[str]:
    """Definitions of the B and the m in `_gradient_rule`."""
    symbols = ["B is the batch size."] if details.size > 1 else []
    if details.notation.summed:
        symbols.append("m is the number of training texts.")
    return symbols


def _gradient(details: StepDetails) -> Working:
    text, layer, loss, lines = details.text, details.top, loss_of(details), []
    single, x = details.size == 1, "h" if details.units else "x"
    if text is not None:
        lines = _with_class_weight(
            details, text, loss.slope_worked(details, text), layer.score_gradients[text]
        )
    kind = "hidden unit" if details.units else "feature"
    symbols = [
        "δ is the gradient of the loss L with respect to the score. g is the gradient of L with "
        f"respect to a {kind}'s weight, and {x} is that {kind}'s value.",
        loss.slope_symbols or loss.symbols,
        *_batch_symbols(details),
    ]
    if details.class_weights is not None:
        symbols.append("c is the class weight.")
    remarks = [f"For the bias, {x} = 1."] if layer.bias else []
    if not (single or details.units or details.notation.summed):
        remarks.append("A text without the word adds 0 to the sum.")
    return Working(
        f"Compute the gradient{whose(details, layer)}",
        [loss.slope_rule, _gradient_rule(details, r"\delta", x)],
        lines + _gradient_lines(details, layer),
        " ".join(remarks),
        " ".join(symbols),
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
    error = r"\Sigma\, \delta \cdot w" if several else r"\delta \cdot w"
    symbols = [
        "δ is the gradient of the loss with respect to a score, and w is the weight from this unit "
        "to that score. e is the gradient with respect to the unit's value h, d with respect to "
        "its weighted sum a, and g with respect to the weight of a feature whose value is x.",
        *_batch_symbols(details),
    ]
    derivative = r"e\, (1 - h^2)" if tanh else r"e \text{ if } h > 0 \text{, else } 0"
    return Working(
        f"Backward pass: the gradient{whose(details, layer)}",
        [rf"e = {error}, \quad d = {derivative}", _gradient_rule(details, "d", "x")],
        lines + _gradient_lines(details, layer),
        "These formulas come from the chain rule.",
        " ".join(symbols),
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
