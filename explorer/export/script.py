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
# Compute the gradient of the mean loss of the batch.
gradient, bias_gradient = np.zeros_like(W), np.zeros_like(b)
for text in batch:
    words, x = vectors[text]  # the indices of the text's features, and their values
    z = x @ W[words] + b  # one score for each column of W
    error = score_gradient(z, targets[text]) / len(batch)
    gradient[words] += np.outer(x, error)
    bias_gradient += error
"""

_BACKPROPAGATION = """\
# Compute the gradient of the mean loss of the batch. Names that end in 1 are for the hidden layer.
gradient, bias_gradient = np.zeros_like(W), np.zeros_like(b)
gradient1, bias_gradient1 = np.zeros_like(W1), np.zeros_like(b1)
for text in batch:
    words, x = vectors[text]  # the indices of the text's features, and their values
    # The forward pass computes the hidden units' sums a, their values h, and the scores z.
    a = x @ W1[words] + b1
    h = {}
    z = h @ W + b
    # The backward pass applies the chain rule, from the scores back to the hidden layer.
    error = score_gradient(z, targets[text]) / len(batch)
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
# A text's class weight is the number of texts / (the number of classes * the size of its class).
sizes = targets.sum(axis=0)
class_weight = len(targets) / (np.count_nonzero(sizes) * (targets @ sizes))""",
    True: """\
# For the class weights, each column has two classes: the texts with its label, and the others.
yes, no = targets.sum(axis=0), (1 - targets).sum(axis=0)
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

_TARGETS = """\
# targets[text, column] is 1 if the text has that column's label, and 0 otherwise.
targets = np.array([[name in row[1] for name in COLUMNS] for row in TEXTS], float)"""
_NETWORK_ENDING = """\
W1, b1, W, b = train(features, vectors, targets)
for unit, weights in enumerate(W):
    words = [features[word] for word in np.argsort(-W1[:, unit])[:5]]
    print(f"Unit {unit + 1} has the output weights {weights.round(4)}.")
    print(f"    Its highest input weights are for {words}.")
"""
_ENDING = """\
W, b = train(features, vectors, targets)

for column, name in enumerate(COLUMNS):
    print(f"The score of {name!r} has the bias {b[column]:+.4f}. Its largest weights are:")
    for word in np.argsort(-np.abs(W[:, column]))[:10]:
        print(f"{W[word, column]:+12.4f}  {features[word]!r}")
"""


def write_script(experiment: Experiment, dataset: Dataset, step: int, path: Path) -> None:
    """Write a script that leaves the weights after `step` steps in `W`, and the bias in `b`."""
    source = script_of(experiment, dataset, step)
    with replacing(path) as temporary:
        temporary.write_text(source, encoding="utf-8")


def script_of(experiment: Experiment, dataset: Dataset, step: int) -> str:
    if experiment.replay:
        raise Refusal(
            "This run comes from your own code, so the app has no script for it. To export the "
            "app's run, press “Leave the trace” on the Train tab first."
        )
    problem = dataset.trainable()
    changes = tuple(change for change in experiment.interventions if change.step <= step)
    plan = Experiment(experiment.corpus, experiment.settings, changes).plan(problem)
    if trouble := plan.trouble(problem):
        raise Refusal(trouble)
    losses = dict.fromkeys(segment.settings.loss for segment in plan.segments)
    gradients = [_gradient_function(problem.output, loss) for loss in losses]
    rules = dict.fromkeys(
        optimiser_of(segment.settings).function_script for segment in plan.segments
    )
    data, hidden = data_parts(dataset), plan.settings.hidden
    layer = "\nThe hidden layer's weights are in W1, and its biases are in b1." if hidden else ""
    head = [
        '"""A text classifier trained by stochastic gradient descent, from SGD Explorer.\n\n'
        f'It needs only NumPy, and ends with the weights in W and the bias in b.{layer}\n"""\n',
        f"{data.imports}import numpy as np\n",
        f"STEPS = {step}",
        f"COLUMNS = {list(problem.columns)!r}  # the class that each column of W scores",
    ]
    if any("TIE" in code for code in gradients):
        head.append(f"TIE = {TIE!r}  # values that differ by less than this count as equal")
    train = _function("train(features, vectors, targets)", _Loop(plan, problem).code())
    ending = f"{data.table}\n{_TARGETS}\n{_NETWORK_ENDING if hidden else _ENDING}"
    parts = ["\n".join(head), *data.functions, *gradients, *filter(None, rules), train, ending]
    return "\n\n\n".join(parts)


def _function(signature: str, body: str) -> str:
    return f"def {signature}:\n{_indented(body)}"


def _indented(code: str) -> str:
    return indent(code, "    ")


def _gradient_name(loss: str) -> str:
    return f"{loss.replace('-', '_')}_gradient"


def _gradient_function(output: Output, loss: LossName) -> str:
    formula, body = LOSS_TYPES[loss].scripts[output]
    docstring = (
        '"""The gradient of the loss with respect to the scores z, for the targets y (1 or 0).\n\n'
        f'The loss is {formula}.\n"""'
    )
    return _function(f"{_gradient_name(loss)}(z, y)", f"{docstring}\n{body}")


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
            gradient = gradient.replace("error = score_", "error = class_weight[text] * score_")
        start += [*self._state, *self._memory]
        step, end = [self._batch(), gradient, self._update()], f"return {weights}"
        if settings.average:
            start.append(f"totals = [0] * {len(self._weights)}  # used to average the weights")
            step.append(f"totals = [total + now for total, now in zip(totals, ({weights}))]")
            end = f"return [total / STEPS for total in totals] if STEPS else ({weights})"
        for change, before in zip(self._plan.interventions, self._plan.segments, strict=False):
            lines = self._change(change)
            if change.settings.get("optimiser") not in (None, before.settings.optimiser):
                lines += self._memory
            if change.step == 0:
                start += lines
            elif lines:
                step.append(f"\nif step == {change.step}:  # you made this change during the run")
                step += map(_indented, lines)
        loop = ["epoch, remaining = -1, []", "for step in range(1, STEPS + 1):"]
        return "\n".join([*start, *loop, *map(_indented, step), end])

    def _for_each_layer(self, code: str) -> list[str]:
        """The hidden layer's names end in 1."""
        return [code, _OF_A_LAYER.sub(r"\g<0>1", code)] if self._plan.settings.hidden else [code]

    def _assignment(self, name: str, value: object) -> str:
        if name == "loss":
            return f"score_gradient = {_gradient_name(str(value))}"
        name = "beta" if name == "momentum" else name
        return f"{name} = {'len(vectors)' if value == 'all' else repr(value)}"

    def _batch(self) -> str:
        settings, order = self._plan.settings, "np.arange(len(vectors))"
        if settings.shuffle:
            order = f"np.random.default_rng([{settings.seed}, epoch]).permutation(len(vectors))"
        return (
            "# Take the next batch. A new epoch starts when every text has been used.\n"
            f"if len(remaining) == 0:\n    epoch += 1\n    remaining = {order}\n"
            "batch, remaining = remaining[:batch_size], remaining[batch_size:]\n"
        )

    def _update(self) -> str:
        *others, last = self._schedules
        rates = (f"{_RATES[name]} if schedule == {name!r} else " for name in others)
        lines = ["# Update the weights.", f"rate = {''.join(rates)}{_RATES[last]}"]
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
