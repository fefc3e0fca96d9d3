"""An experiment as a NumPy script that students can read, run and change.

The script has only what the run uses. Whatever the user wrote enters it through `repr`, and never
in a comment or a docstring, so no text can become code.
"""

from pathlib import Path
from textwrap import indent

from explorer.engine.outputs import TIE
from explorer.engine.plan import Intervention, Plan
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName, Output, Penalty
from explorer.errors import Refusal
from explorer.experiment.dataset import Dataset
from explorer.experiment.experiment import Experiment
from explorer.export.script_data import data_parts
from explorer.files import replacing

_SIGNS = "signs = 2 * y - 1\n"
_RIVAL = """\
wrong = np.where(y == 1, -np.inf, z)
rival = np.eye(len(z))[np.argmax(wrong >= wrong.max() - TIE)]  # the first best wrong class
lead = z @ (y - rival)
"""
_SQUARED = ("(z - y)^2 / 2, with y as -1 or +1", "return z - (2 * y - 1)")
_SLOPES: dict[tuple[Output, LossName], tuple[str, str]] = {
    ("sigmoid", "cross-entropy"): (
        "-[y log p + (1 - y) log(1 - p)], with p = sigmoid(z)",
        "p = 0.5 + 0.5 * np.tanh(z / 2)  # 1 / (1 + exp(-z)), but it cannot overflow\nreturn p - y",
    ),
    ("softmax", "cross-entropy"): (
        "-log softmax(z)[own class]",
        "powers = np.exp(z - z.max())\nreturn powers / powers.sum() - y",
    ),
    ("sigmoid", "hinge"): (
        "max(0, 1 - sign * z)",
        _SIGNS + "return -signs * (signs * z < 1 - TIE)",
    ),
    ("softmax", "hinge"): ("max(0, 1 - lead)", _RIVAL + "return (rival - y) * (lead < 1 - TIE)"),
    ("sigmoid", "perceptron"): ("max(0, -sign * z)", _SIGNS + "return -signs * (signs * z <= TIE)"),
    ("softmax", "perceptron"): ("max(0, -lead)", _RIVAL + "return (rival - y) * (lead <= TIE)"),
    ("sigmoid", "squared"): _SQUARED,
    ("softmax", "squared"): _SQUARED,
    ("softmax", "log"): (
        "log(1 + exp(-lead))",
        _RIVAL + "return (rival - y) * (0.5 - 0.5 * np.tanh(lead / 2))  # sigmoid(-lead)",
    ),
    ("softmax", "ranking"): (
        "the sum over wrong classes j of max(0, 1 - (z[own class] - z[j]))",
        "inside = (y == 0) & (z @ y - z < 1 - TIE)\nreturn inside - y * inside.sum()",
    ),
}
"""Each loss in words, and the code of its derivative for one text's scores z and targets y."""

_UPDATES: dict[Penalty, str] = {
    "none": "W = W - rate * gradient",
    "l2": "W = max(0, 1 - 2 * rate * strength) * W - rate * gradient  # L2 is weight decay",
    "l1": """\
W = W - rate * gradient
# L1, as the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009)
due += rate * strength
shrunk = np.where(W > 0, np.maximum(0, W - (due + moved)), np.minimum(0, W + (due - moved)))
W, moved = shrunk, moved + (shrunk - W)""",
}
_FRESH_ACCOUNT = "due, moved = 0.0, np.zeros_like(W)  # L1's penalty so far, and its moves"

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
    if loss_error := plan.loss_error(problem):
        raise Refusal(loss_error)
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
    formula, body = _SLOPES[output, loss]
    return _function(f"{_slope_name(loss)}(z, y)", f'"""d loss / dz for {formula}."""\n{body}')


class _Loop:
    """The body of `train`. A setting is a variable only if the run uses it or changes it."""

    def __init__(self, plan: Plan, problem: Problem) -> None:
        self._plan, self._problem = plan, problem
        segments = [segment.settings for segment in plan.segments]
        self._penalties = list(dict.fromkeys(settings.penalty for settings in segments))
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
        if "l1" in self._penalties:
            start.append(_FRESH_ACCOUNT)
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
        updates = [_UPDATES[name] for name in self._penalties]
        if len(updates) > 1:
            updates = [f"if penalty == {p!r}:\n{_indented(_UPDATES[p])}" for p in self._penalties]
        return "\n".join([f"rate = {rate}", "b = b - rate * bias_gradient", *updates])

    def _change(self, change: Intervention) -> list[str]:
        settings = change.settings
        lines = [
            self._assignment(name, settings[name]) for name in self._variables if name in settings
        ]
        for weight in change.weights_in(self._problem):
            row = "b[" if weight.feature is None else f"W[features.index({weight.feature!r}), "
            lines.append(f"{row}COLUMNS.index({weight.column!r})] = {weight.value!r}")
        if "l1" in self._penalties and change.restarts_penalty(self._problem):
            lines.append(_FRESH_ACCOUNT)
        return lines
