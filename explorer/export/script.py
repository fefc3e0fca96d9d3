"""An experiment as a NumPy script that students can read, run and change.

The script has only what the run uses. Whatever the user wrote enters it through `repr`, and never
in a comment or a docstring, so no text can become code.
"""

import re
from pathlib import Path
from textwrap import indent

from explorer.engine.losses import LOSS_TYPES
from explorer.engine.network import ACTIVATIONS
from explorer.engine.optimisers import optimiser_of
from explorer.engine.outputs import TIE
from explorer.engine.plan import Intervention, Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName, Output, Schedule
from explorer.errors import Refusal
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.export.script_data import data_parts
from explorer.files import replacing

_GRADIENT = """\
gradient, bias_gradient = np.zeros_like(W), np.zeros_like(b)
for text in batch:
    words, x = vectors[text]
    z = x @ W[words] + b
    error = slope(z, targets[text]) / len(batch)
    gradient[words] += np.outer(x, error)
    bias_gradient += error
"""

_BACKPROPAGATION = """\
gradient, bias_gradient = np.zeros_like(W), np.zeros_like(b)
gradient1, bias_gradient1 = np.zeros_like(W1), np.zeros_like(b1)
for text in batch:
    words, x = vectors[text]
    a = x @ W1[words] + b1  # forward
    h = {}
    z = h @ W + b
    error = slope(z, targets[text]) / len(batch)  # and back
    error1 = (W @ error) * {}
    gradient += np.outer(h, error)
    bias_gradient += error
    gradient1[words] += np.outer(x, error1)
    bias_gradient1 += error1
"""
_NETWORK_START = """\
units, random = {}, np.random.default_rng({})
W1, W = (
    random.uniform(-np.sqrt(6 / sum(shape)), np.sqrt(6 / sum(shape)), shape)
    for shape in [(len(features), units), (units, len(COLUMNS))]
)
b1, b = np.zeros(units), np.zeros(len(COLUMNS))"""
_CLASS_WEIGHTS = {
    False: """\
sizes = targets.sum(axis=0)  # each text's class weight is m / (K * the size of its class)
class_weight = len(targets) / (np.count_nonzero(sizes) * (targets @ sizes))""",
    True: """\
yes, no = targets.sum(axis=0), (1 - targets).sum(axis=0)  # each column is two classes
class_weight = len(targets) / ((np.sign(yes) + np.sign(no)) * np.where(targets, yes, no))""",
}
"""By whether each column is weighted by itself."""
_OF_A_LAYER = re.compile(r"\b(W|b|gradient|bias_gradient|due|moved)\b")
_RATES: dict[Schedule, str] = {
    "constant": "learning_rate",
    "inverse": "learning_rate / (1 + epoch)",
    "inverse-step": "learning_rate / step",
    "inverse-root": "learning_rate / np.sqrt(step)",
}

_TARGETS = "targets = np.array([[name in row[1] for name in COLUMNS] for row in TEXTS], float)"
_NETWORK_ENDING = """\
W1, b1, W, b = train(features, vectors, targets)
for unit, weights in enumerate(W):
    words = [features[word] for word in np.argsort(-W1[:, unit])[:5]]
    print(f"Unit {unit + 1} has the weights {weights.round(4)}, and is excited most by {words}")
"""
_ENDING = """\
W, b = train(features, vectors, targets)

for column, name in enumerate(COLUMNS):
    print(f"The score of {name!r} has the bias {b[column]:+.4f}. Its largest weights:")
    for word in np.argsort(-np.abs(W[:, column]))[:10]:
        print(f"{W[word, column]:+12.4f}  {features[word]!r}")
"""


def write_script(experiment: Experiment, dataset: Dataset, step: int, path: Path) -> None:
    """Write a script that leaves the weights after `step` steps in `W`, and the bias in `b`."""
    source = script_of(experiment, dataset, step)
    with replacing(path) as temporary:
        temporary.write_text(source, encoding="utf-8")


def script_of(experiment: Experiment, dataset: Dataset, step: int) -> str:
    problem = dataset.trainable()
    changes = tuple(change for change in experiment.interventions if change.step <= step)
    plan = Experiment(experiment.corpus, experiment.settings, changes).plan(problem)
    if trouble := plan.trouble(problem):
        raise Refusal(trouble)
    losses = dict.fromkeys(segment.settings.loss for segment in plan.segments)
    slopes = [_slope_function(problem.output, loss) for loss in losses]
    rules = dict.fromkeys(
        optimiser_of(segment.settings).function_script for segment in plan.segments
    )
    data, hidden = data_parts(dataset), plan.settings.hidden
    layer = "\nThe hidden layer's are in W1 and b1." if hidden else ""
    head = [
        '"""A text classifier trained by stochastic gradient descent, from SGD Explorer.\n\n'
        f'It needs only NumPy, and ends with the weights in W and the bias in b.{layer}\n"""\n',
        f"{data.imports}import numpy as np\n",
        f"STEPS = {step}",
        f"COLUMNS = {list(problem.columns)!r}  # the class that each column of W scores",
    ]
    if any("TIE" in slope for slope in slopes):
        head.append(f"TIE = {TIE!r}  # values this close are equal, so rounding decides nothing")
    train = _function("train(features, vectors, targets)", _Loop(plan, problem).code())
    ending = f"{data.table}\n{_TARGETS}\n{_NETWORK_ENDING if hidden else _ENDING}"
    parts = ["\n".join(head), *data.functions, *slopes, *filter(None, rules), train, ending]
    return "\n\n\n".join(parts)


def _function(signature: str, body: str) -> str:
    return f"def {signature}:\n{_indented(body)}"


def _indented(code: str) -> str:
    return indent(code, "    ")


def _slope_name(loss: str) -> str:
    return f"{loss.replace('-', '_')}_slope"


def _slope_function(output: Output, loss: LossName) -> str:
    formula, body = LOSS_TYPES[loss].scripts[output]
    return _function(f"{_slope_name(loss)}(z, y)", f'"""d loss / dz for {formula}."""\n{body}')


class _Loop:
    """The body of `train`. A setting is a variable only if the run uses it or changes it."""

    def __init__(self, plan: Plan, problem: Problem) -> None:
        self._plan, self._problem = plan, problem
        segments = [segment.settings for segment in plan.segments]
        self._rules = {
            (settings.optimiser, settings.penalty): optimiser_of(settings) for settings in segments
        }
        optimisers, penalties = ({*names} for names in zip(*self._rules, strict=True))
        self._schedules = list(dict.fromkeys(settings.schedule for settings in segments))
        starts = dict.fromkeys(line for rule in self._rules.values() for line in rule.start_script)
        self._state = [layer_line for line in starts for layer_line in self._for_each_layer(line)]
        self._weights = ["W1", "b1", "W", "b"] if plan.settings.hidden else ["W", "b"]
        memory: dict[str, dict[str, float]] = {name: {} for name in self._weights}
        self._memory = [] if optimisers == {"sgd"} else [f"memory = {memory!r}"]
        used = {
            "loss": True,
            "learning_rate": True,
            "batch_size": True,
            "strength": penalties != {"none"},
            "penalty": len(penalties) > 1,
            "schedule": len(self._schedules) > 1,
            "optimiser": len(optimisers) > 1,
            "momentum": "momentum" in optimisers,
        }
        self._variables = [name for name in used if used[name]]

    def code(self) -> str:
        settings, weights = self._plan.settings, ", ".join(self._weights)
        start = [self._assignment(name, getattr(settings, name)) for name in self._variables]
        if settings.hidden:
            start.append(_NETWORK_START.format(settings.hidden, settings.seed))
            gradient = _BACKPROPAGATION.format(*ACTIVATIONS[settings.activation].scripts)
        else:
            start.append("W, b = np.zeros((len(features), len(COLUMNS))), np.zeros(len(COLUMNS))")
            gradient = _GRADIENT
        if self._problem.class_weights:
            start.append(_CLASS_WEIGHTS[self._problem.multi_label or self._problem.shares_a_column])
            gradient = gradient.replace("error = slope(", "error = class_weight[text] * slope(")
        start += [*self._state, *self._memory]
        step, end = [self._batch(), gradient, self._update()], f"return {weights}"
        if settings.average:
            start.append(f"totals = [0] * {len(self._weights)}  # for the mean of the weights")
            step.append(f"totals = [total + now for total, now in zip(totals, ({weights}))]")
            end = f"return [total / STEPS for total in totals] if STEPS else ({weights})"
        for change, before in zip(self._plan.interventions, self._plan.segments, strict=False):
            lines = self._change(change)
            if change.settings.get("optimiser") not in (None, before.settings.optimiser):
                lines += self._memory
            if change.step == 0:
                start += lines
            elif lines:
                step.append(f"\nif step == {change.step}:  # changed in the middle of the run")
                step += map(_indented, lines)
        loop = ["epoch, waiting = -1, []", "for step in range(1, STEPS + 1):"]
        return "\n".join([*start, *loop, *map(_indented, step), end])

    def _for_each_layer(self, code: str) -> list[str]:
        """The hidden layer's names end in 1."""
        return [code, _OF_A_LAYER.sub(r"\g<0>1", code)] if self._plan.settings.hidden else [code]

    def _assignment(self, name: str, value: object) -> str:
        if name == "loss":
            return f"slope = {_slope_name(str(value))}"
        name = "beta" if name == "momentum" else name
        return f"{name} = {'len(vectors)' if value == 'all' else repr(value)}"

    def _batch(self) -> str:
        settings, order = self._plan.settings, "np.arange(len(vectors))"
        if settings.shuffle:
            order = f"np.random.default_rng([{settings.seed}, epoch]).permutation(len(vectors))"
        return (
            f"if len(waiting) == 0:\n    epoch += 1\n    waiting = {order}\n"
            "batch, waiting = waiting[:batch_size], waiting[batch_size:]\n"
        )

    def _update(self) -> str:
        *others, last = self._schedules
        rates = (f"{_RATES[name]} if schedule == {name!r} else " for name in others)
        lines = [f"rate = {''.join(rates)}{_RATES[last]}"]
        for (optimiser, penalty), rule in self._rules.items():
            code = f"{rule.bias_script}\n{rule.script}" if self._plan.settings.bias else rule.script
            code = "\n".join(self._for_each_layer(code))
            values = {"optimiser": optimiser, "penalty": penalty}
            tests = [f"{name} == {values[name]!r}" for name in values if name in self._variables]
            lines.append(f"if {' and '.join(tests)}:\n{_indented(code)}" if tests else code)
        return "\n".join(lines)

    def _change(self, change: Intervention) -> list[str]:
        settings = change.settings
        lines = [
            self._assignment(name, settings[name]) for name in self._variables if name in settings
        ]
        for place, set_weight in change.weights_in(self._problem, self._plan.settings).items():
            row = (
                place.row
                if set_weight.layer == "output"
                else f"features.index({set_weight.feature!r})"
            )
            column = (
                place.column
                if set_weight.layer == "hidden"
                else f"COLUMNS.index({set_weight.column!r})"
            )
            suffix = "1" if set_weight.layer == "hidden" else ""
            weight = f"b{suffix}[" if set_weight.feature is None else f"W{suffix}[{row}, "
            lines.append(f"{weight}{column}] = {set_weight.value!r}")
        if change.restarts_penalty(self._problem, self._plan.settings):
            lines += self._state
        return lines
