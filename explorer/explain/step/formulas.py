"""Each phase of a step in writing: its line of pseudocode, its formula, and the formula worked."""

import re
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import calibrated
from explorer.engine.optimisers import SGD
from explorer.engine.settings import Output, StepSettings
from explorer.explain.notation import Notation
from explorer.explain.step.account import (
    PHASES,
    Account,
    Phase,
    added,
    bracketed,
    gradient,
    number,
    setting,
    term,
)
from explorer.explain.step.losses import loss_of, loss_working, softmax_parts


class Line(NamedTuple):
    """LaTeX for a sum with this step's numbers, and for what it comes to."""

    working: str
    result: str = ""

    @property
    def question(self) -> str:
        """What is being found, with none of the numbers: as "z =" or "w ←"."""
        if self.working.endswith(r"\delta"):
            return r"\delta ="
        start = re.match(r".*? (=|\\leftarrow)", self.working)
        return start[0] if start else f"{self.working} ="


class Working(NamedTuple):
    title: str
    rules: list[str]
    """LaTeX, in symbols."""
    lines: list[Line]
    remark: str
    """Plain text, like the title. Both may quote the user's words."""


def start(notation: Notation) -> Working:
    kind, loss = ("summed", r"\Sigma L") if notation.summed else ("mean", r"\bar{L}")
    rules = r"w \leftarrow 0, \quad b \leftarrow 0", rf"\text{{minimise }}\; {loss} + \lambda R(w)"
    return Working(
        "Before the first step",
        [notation.latex(rule) for rule in rules],
        [],
        f"Each step moves the weights a little, to lower the {kind} loss plus the penalty. "
        "Press Next phase to follow the first step, number by number.",
    )


def pseudocode(output: Output, settings: StepSettings, notation: Notation) -> dict[Phase, str]:
    single = settings.batch_size == 1
    optimiser = SGD(settings.penalty)
    gradients = ("m·∂L/∂w", "m/n·Σ ∂L/∂w") if notation.summed else ("∂L/∂w", "mean of ∂L/∂w")
    lines: dict[Phase, str] = {
        "pick": "pick a text, label y" if single else "pick a batch of texts",
        "vector": "x ← its vector" if single else "x ← each one's vector",
        "scores": "z ← x·w + b",
        "squash": "p ← σ(z)" if output == "sigmoid" else "p ← softmax(z)",
        "loss": loss_working(output, settings.loss, notation).code,
        "gradient": f"g ← {gradients[not single]}",
        "penalty": optimiser.penalty_formula,
        "update": optimiser.formula,
    }
    return {phase: notation.plain(line) for phase, line in lines.items()}


def working_of(account: Account, phase: Phase) -> Working:
    working, renamed = _WRITERS[PHASES.index(phase)](account), account.notation.latex
    return working._replace(
        rules=[renamed(rule) for rule in working.rules],
        lines=[line._replace(working=renamed(line.working)) for line in working.lines],
    )


def _rate(account: Account) -> str:
    return setting(account.notation.rate(account.step.rate))


def _scored(account: Account) -> str:
    return f"“{account.problem.columns[account.column][:40]}”"


def _word(account: Account) -> str:
    return f" for “{account.word_name[:40]}”" if account.word is not None else ""


def _pick(account: Account) -> Working:
    settings, text = account.step.settings, account.text
    other = "{-}1" if loss_of(account).signed else "0"
    lines = [Line("n", str(account.size)), Line(r"\eta", _rate(account))]
    counted = ", m in all," if account.notation.summed else ""
    if counted:
        lines.insert(0, Line("m", str(account.notation.scale)))
    if text is not None:
        lines.insert(0, Line("y", "1" if account.targets[text, account.column] else other))
    order = "a freshly shuffled order" if settings.shuffle else "the order of the file"
    return Working(
        "Pick a text" if account.size == 1 else f"Pick {account.size:,} texts",
        [rf"y = 1 \text{{ if in the class, else }} {other}"],
        lines,
        f"The class scored is {_scored(account)}. "
        f"An epoch takes every training text{counted} once, "
        f"in {order}, n at a time. η is the learning rate.",
    )


def _vector(account: Account) -> Working:
    values, lines = account.moves.values, []
    if account.text is not None:
        shown = [number(account, value) for value in values[:8]]
        shown = shown if sum(map(len, shown)) < 20 else shown[:3]
        rest = [r"\ldots"] if len(account.problem.features) > len(shown) else []
        lines = [Line("x", "(" + r",\, ".join([*shown, *rest]) + ")")]
    holder = "batch" if account.text is None else "text"
    return Working(
        "Turn it into numbers",
        [r"x = (x_1,\, x_2,\, \ldots,\, x_d)"],
        [Line("d", str(len(account.problem.features))), *lines],
        "The model sees only the text's place on the map's two axes."
        if account.dataset.input_plane
        else f"x has a value for each feature. The {len(values):,} in this {holder} "
        "are listed first here, and in the table; all the others are 0.",
    )


def _scores(account: Account) -> Working:
    moves, lines = account.moves, []
    if account.text is not None:
        products = (
            rf"{term(account, moves.values[at])} \times {term(account, moves.before[at])}"
            for at in np.argsort(-np.abs(moves.values * moves.before), kind="stable")
        )
        bias = term(account, account.bias.before)
        lines = [
            Line(f"z = {added(products, 2)} + b"),
            Line(
                f"z = {number(account, float(moves.values @ moves.before))} + {bias}",
                number(account, account.step.scores[account.text, account.column]),
            ),
        ]
    return Working(
        f"Score it for {_scored(account)}",
        [r"z = x_1 w_1 + x_2 w_2 + \cdots + b"],
        lines,
        "Each word adds its value times its weight, and the bias is added once. "
        "The deeper a word's tint, the more it counts.",
    )


def _squash(account: Account) -> Working:
    text, output, lines = account.text, account.problem.output, []
    remark = f"p is the probability of {_scored(account)}."
    if not calibrated(account.step.settings.loss, len(account.problem.classes)):
        remark = "This loss uses the raw scores, so p is not a calibrated probability."
    if text is not None:
        score = account.step.scores[text, account.column]
        fraction = rf"\frac{{1}}{{1 + e^{{{number(account, -score)}}}}}"
        if output == "softmax":
            shift, total = softmax_parts(account, text)
            power = number(account, score - shift)
            fraction = rf"\frac{{e^{{{power}}}}}{{{number(account, total)}}}"
            remark += " The sum is over all classes."
            if shift:
                remark += " Taking the top score off every score first changes nothing."
        result = number(account, account.probabilities[text, account.column])
        lines = [Line(f"p = {fraction}", result)]
    if output == "softmax":
        rule = r"p = \frac{e^{z}}{e^{z_1} + e^{z_2} + \cdots}"
        return Working("Share out the probability", [rule], lines, remark)
    return Working("Squash the score", [r"p = \sigma(z) = \frac{1}{1 + e^{-z}}"], lines, remark)


def _sum(account: Account, values: Floats) -> str:
    terms = [term(account, value) for value in values[:5]]
    most = 4 if sum(map(len, terms)) < 36 else 2
    return added(terms, most)


def _loss(account: Account) -> Working:
    text, problem, lines = account.text, account.problem, []
    loss = loss_of(account)
    remark = loss.remark
    if text is not None:
        total, worked = number(account, account.losses[text]), f"L = {loss.worked(account, text)}"
        lines = [Line(worked, total)]
        if account.step.loss.by_column and len(problem.columns) > 1:
            own = number(account, account.column_losses(text)[account.column])
            lines = [Line(worked, own), Line(r"\text{sum over the classes}", total)]
            remark += f" The first line is for {_scored(account)} alone."
    if account.size > 1:
        terms, losses = _sum(account, account.losses), account.losses
        lines.append(
            Line(rf"\Sigma L = {terms}", number(account, losses.sum()))
            if account.notation.summed
            else Line(
                rf"\bar{{L}} = ({terms}) \,/\, {account.size}", number(account, losses.mean())
            )
        )
    return Working("Measure the loss", [loss.rule], lines, remark)


def _gradient(account: Account) -> Working:
    text, word, moves, lines = account.text, account.word, account.moves, []
    loss, summed = loss_of(account), account.notation.summed
    m, times = (r"m \, ", rf"{account.notation.scale} \times ") if summed else ("", "")
    slopes, single = account.step.slopes[:, account.column], account.size == 1
    if text is not None:
        lines.append(Line(loss.slope_worked(account, text), number(account, slopes[text])))
    if word is not None and single:
        slope = (term if summed else number)(account, slopes[0])
        product = rf"{times}{slope} \times {term(account, moves.values[word])}"
        lines.append(Line(f"g = {product}", gradient(account, moves.gradient[word])))
    elif word is not None:
        products = account.inputs[:, [moves.features[word]]].toarray()[:, 0] * slopes
        share = rf"{times}({_sum(account, products[products != 0])}) \,/\, {account.size}"
        lines.append(Line(f"g = {share}", gradient(account, moves.gradient[word])))
    rule = r"\delta x" if single else r"(\delta_1 x_1 + \cdots + \delta_n x_n) \,/\, n"
    remark = "The slope δ is how fast the loss grows with the score. The bias has x = 1."
    if summed:
        remark += f" The {'text' if single else 'batch'} stands in for all m training texts."
    elif not single:
        remark += " A text without the word adds 0 to the mean."
    return Working(
        f"Find the gradient{_word(account)}", [loss.slope_rule, f"g = {m}{rule}"], lines, remark
    )


def _penalty(account: Account) -> Working:
    settings, word, moves = account.step.settings, account.word, account.moves
    title, rate = f"Work out the penalty{_word(account)}", _rate(account)
    outside = "the text" if account.size == 1 else "the batch"
    lines = []
    if settings.penalty == "none":
        return Working("No penalty", ["r = 0"], [], "Choose L1 or L2 to pull weights towards 0.")
    if settings.penalty == "l2":
        capped = account.step.optimiser.decay(account.step.rate) == 0
        if word is not None:
            strength = setting(account.notation.strength(settings.strength))
            share = "1" if capped else rf"2 \times {rate} \times {strength}"
            product = rf"r = {{-}}{share} \times {term(account, moves.before[word])}"
            lines = [Line(product, number(account, moves.penalty[word]))]
        return Working(
            title,
            [r"r = {-}\min(1,\, 2 \eta \lambda)\, w" if capped else r"r = {-}2 \eta \lambda w"],
            lines,
            f"L2 takes the same share off every weight, so words outside {outside} also decay. "
            "The bias is never penalised.",
        )
    if word is not None:
        moved = moves.before[word] - account.step.rate * moves.gradient[word]
        sign, pull = ("-", "") if moved < 0 else ("+", "{-}")
        owed = number(account, moves.owed[word])
        account_so_far = (
            f"{number(account, account.threshold)} {sign} {term(account, moves.paid[word])}"
        )
        least = rf"r = {pull}\min({number(account, abs(moved))},\, {owed})"
        lines = [
            Line(rf"\text{{owed}} = {account_so_far}", owed),
            Line(least, number(account, moves.penalty[word])),
        ]
    return Working(
        title,
        [
            r"v = w - \eta g, \quad \text{owed} = u + \text{sign}(v)\, q",
            r"r = {-}\text{sign}(v) \min(|v|,\, \text{owed})",
        ],
        lines,
        f"u grows by {account.notation.plain('ηλ')} a step, and q is the sum of this weight's "
        "earlier r. L1 takes what is owed, "
        f"but stops at 0. Words outside {outside} also decay; the bias does not.",
    )


def _update(account: Account) -> Working:
    word, moves, rate = account.word, account.moves, _rate(account)

    def descent(before: float, mean: float) -> str:
        return rf"{number(account, before)} - {rate} \times {bracketed(gradient(account, mean))}"

    bias = account.bias
    lines = [
        Line(rf"b \leftarrow {descent(bias.before, bias.gradient)}", number(account, bias.after))
    ]
    if word is not None:
        moved = descent(moves.before[word], moves.gradient[word])
        working = rf"w \leftarrow {moved} + {term(account, moves.penalty[word])}"
        lines.insert(0, Line(working, number(account, moves.after[word])))
    others = "do not move" if account.step.settings.penalty == "none" else "also decay"
    return Working(
        f"Update the weight{_word(account)}",
        [r"w \leftarrow w - \eta g + r, \quad b \leftarrow b - \eta g_b"],
        lines,
        "Each weight moves against its gradient. Click a word to follow it. "
        f"Words outside the {'text' if account.size == 1 else 'batch'} {others}.",
    )


_WRITERS = (_pick, _vector, _scores, _squash, _loss, _gradient, _penalty, _update)
