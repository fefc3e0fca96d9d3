"""An experiment as a NumPy script that students can read, run and change.

The script has only what the run uses. Whatever the user wrote enters it through `repr`, and never
in a comment or a docstring, so no text can become code.
"""

from pathlib import Path
from textwrap import indent

from explorer.engine.losses import LOSS_TYPES
from explorer.engine.optimisers import SGD
from explorer.engine.outputs import TIE
from explorer.engine.plan import Intervention, Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName, Output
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

_ENDING = """\
targets = np.array([[name in row[1] for name in COLUMNS] for row in TEXTS], float)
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
    data = data_parts(dataset)
    head = [
        '"""A text classifier trained by stochastic gradient descent, from SGD Explorer.\n\n'
        'It needs only NumPy, and ends with the weights in W and the bias in b.\n"""\n',
        f"{data.imports}import numpy as np\n",
        f"STEPS = {step}",
        f"COLUMNS = {list(problem.columns)!r}  # the class that each column of W scores",
    ]
    if any("TIE" in slope for slope in slopes):
        head.append(f"TIE = {TIE!r}  # values this close are equal, so rounding decides nothing")
    train = _function("train(features, vectors, targets)", _Loop(plan, problem).code())
    parts = ["\n".join(head), *data.functions, *slopes, train, f"{data.table}\n{_ENDING}"]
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
        self._penalties = list(dict.fromkeys(settings.penalty for settings in segments))
        self._state = [line for own in self._penalties for line in SGD(own).start_script]
        self._schedules = {settings.schedule for settings in segments}
        used = {
            "loss": True,
            "learning_rate": True,
            "batch_size": True,
            "strength": self._penalties != ["none"],
            "penalty": len(self._penalties) > 1,
            "schedule": len(self._schedules) > 1,
        }
        self._variables = [name for name in used if used[name]]

    def code(self) -> str:
        start = [
            self._assignment(name, getattr(self._plan.settings, name)) for name in self._variables
        ]
        start.append("W, b = np.zeros((len(features), len(COLUMNS))), np.zeros(len(COLUMNS))")
        start += self._state
        step = [self._batch(), _GRADIENT, self._update()]
        for change in self._plan.interventions:
            lines = self._change(change)
            if change.step == 0:
                start += lines
            elif lines:
                step.append(f"\nif step == {change.step}:  # changed in the middle of the run")
                step += map(_indented, lines)
        loop = ["epoch, waiting = -1, []", "for step in range(1, STEPS + 1):"]
        return "\n".join([*start, *loop, *map(_indented, step), "return W, b"])

    def _assignment(self, name: str, value: object) -> str:
        if name == "loss":
            return f"slope = {_slope_name(str(value))}"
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
        rate = "learning_rate / (1 + epoch)" if "inverse" in self._schedules else "learning_rate"
        if len(self._schedules) > 1:
            rate += " if schedule == 'inverse' else learning_rate"
        updates = [SGD(name).script for name in self._penalties]
        if len(updates) > 1:
            updates = [f"if penalty == {p!r}:\n{_indented(SGD(p).script)}" for p in self._penalties]
        return "\n".join([f"rate = {rate}", SGD.bias_script, *updates])

    def _change(self, change: Intervention) -> list[str]:
        settings = change.settings
        lines = [
            self._assignment(name, settings[name]) for name in self._variables if name in settings
        ]
        for weight in change.weights_in(self._problem, self._plan.settings).values():
            row = "b[" if weight.feature is None else f"W[features.index({weight.feature!r}), "
            lines.append(f"{row}COLUMNS.index({weight.column!r})] = {weight.value!r}")
        if change.restarts_penalty(self._problem, self._plan.settings):
            lines += self._state
        return lines
