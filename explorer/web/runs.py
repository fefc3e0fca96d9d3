"""A run with its variants: one for each position of the page's toggles, as far as they fit."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.settings import Settings
from explorer.experiment.snapshot import Snapshot
from explorer.web.document import Data, packed, page_of
from explorer.web.recording import GRID, Recorder
from explorer.wording import brief, one_line
from explorer.work import Work, reported_as

TOGGLES = ("output", "loss", "penalty", "learning_rate", "strength")
_TITLES = {
    "output": "Output",
    "loss": "Loss",
    "penalty": "Penalty",
    "learning_rate": "Learning rate η",
    "strength": "Strength λ",
    "class_weight": "Class weights",
    "ngrams": "Features",
}
_CHOICES: dict[str, dict[Any, str]] = {
    "output": {"sigmoid": "Sigmoid", "softmax": "Softmax"},
    "loss": {"cross-entropy": "Cross-entropy", "hinge": "Hinge"},
    "penalty": {"none": "None", "l1": "L1", "l2": "L2"},
    "class_weight": {"none": "None", "balanced": "Balanced"},
    "ngrams": {1: "Words", 2: "Words and bigrams"},
}
_FACTORS = {"learning_rate": (1, 10, 0.1), "strength": (1, 5, 0.2)}
SHARING_NOTE = (
    "The page shows its texts to whoever gets it. It has no test texts, and none of your notes."
)


class Budget(NamedTuple):
    size: float
    """In bytes."""
    seconds: float
    """As `Recorder.work` counts them, so that every computer writes the same page."""


WHOLE_PAGE = Budget(1.9e6, 5.0)
NOTEBOOK = Budget(0.5e6, 1.0)


class Request(NamedTuple):
    experiment: Experiment
    toggles: Sequence[str] = TOGGLES
    points: Collection[Fraction] = ()
    later_frames: int | None = 16
    at_end: Callable[[Snapshot], Data] | None = None
    """What else to keep about each run."""


def run_page(experiment: Experiment, point: Fraction, budget: Budget = WHOLE_PAGE) -> Work[str]:
    """It opens at `point`, in epochs."""
    if experiment.settings.learner != "sgd":
        raise Refusal("A web page shows a run of SGD, and this model has another learner.")
    recorder, title = Recorder(), one_line(experiment.corpus.name, 80)
    request = Request(experiment, () if experiment.replay else TOGGLES, [point])
    family = yield from record_family(recorder, request, budget)
    data = {"title": title, "grid": GRID, "families": [family], "shared": recorder.shared.values}
    data["report"] = experiment.replay.result.paragraphs if experiment.replay else []
    return page_of(title, data | {"start": epochs_shown(family, point)})


def epochs_shown(family: Data, point: Fraction) -> float:
    """The first run's frame that is at `point`. A step may end a little after it."""
    epochs: list[float] = family["runs"][0]["frames"]["epochs"]
    return next((at for at in epochs if at >= float(point)), epochs[-1])


def record_family(recorder: Recorder, request: Request, budget: Budget) -> Work[Data]:
    """The first run is the experiment's own. It shows how much each of the others will cost."""
    settings, work_before = request.experiment.settings, recorder.work
    shared_before = len(recorder.shared.values)
    first = yield from _record(recorder, request, {})
    common = len(packed(recorder.shared.values[shared_before:]))
    room = min(
        (budget.size - common) / (len(packed(first)) + common / 20),
        budget.seconds / (recorder.work - work_before),
    )
    assert recorder.last is not None
    # With several labels per text, the model has sigmoids whatever the setting says.
    names = [n for n in request.toggles if n != "output" or not recorder.last.problem.multi_label]
    settings = settings.changed(output=recorder.last.problem.output)
    grids = _grids(settings, names)
    grid = next(grid for grid in grids if len(_variants(grid, settings)) <= max(1, room))
    runs, (base, *others) = [first], _variants(grid, settings)
    first["choice"] = _places(grid, base)
    for done, changes in enumerate(others):
        work = _record(recorder, request, changes)
        try:
            run = yield from reported_as("Recording the runs", work, done / len(others))
        except Refusal:
            continue  # The page greys out a choice that has no run.
        runs.append(run | {"choice": _places(grid, changes)})
    toggles = [
        {
            "name": name,
            "title": _TITLES[name],
            "labels": [_label(name, v) for v in _in_order(name, values)],
        }
        for name, values in grid.items()
    ]
    return {"toggles": toggles, "runs": runs}


def _record(recorder: Recorder, request: Request, changes: Mapping[str, Any]) -> Work[Data]:
    base = request.experiment
    changes = {
        name: value for name, value in changes.items() if value != getattr(base.settings, name)
    }
    experiment = for_whole_run(base, changes) if changes else base
    run = yield from recorder.record(experiment, request.points, request.later_frames)
    return run | (request.at_end(recorder.last) if request.at_end and recorder.last else {})


def _grids(settings: Settings, names: Sequence[str]) -> Iterator[dict[str, list[Any]]]:
    """From the largest to the empty one. Each list of values starts with the present one."""
    grid: dict[str, list[Any]] = {}
    for name in names:
        now = getattr(settings, name)
        others = _CHOICES.get(name) or [
            float(f"{(now or 0.002) * by:.3g}") for by in _FACTORS[name]
        ]
        grid[name] = [*dict.fromkeys([now, *others])]
    yield grid
    for name in ("strength", "learning_rate"):
        if name in grid:
            yield (grid := grid | {name: grid[name][:2]})
    for dropped in ("strength", "output", "learning_rate", "loss", *grid):
        yield (grid := {name: values for name, values in grid.items() if name != dropped})


def _variants(grid: Mapping[str, Sequence[Any]], settings: Settings) -> list[dict[str, Any]]:
    """Without a penalty, the strength makes no difference."""
    found: dict[object, dict[str, Any]] = {}
    for values in product(*grid.values()):
        changes = dict(zip(grid, values, strict=True))
        if changes.get("penalty", settings.penalty) == "none":
            changes.pop("strength", None)
        found.setdefault(tuple(changes.items()), changes)
    return [*found.values()]


def _in_order(name: str, values: Sequence[Any]) -> list[Any]:
    usual = _CHOICES.get(name)
    return [*dict.fromkeys([*usual, *values])] if usual else sorted(values)


def _places(grid: Mapping[str, Sequence[Any]], changes: Mapping[str, Any]) -> list[int | None]:
    """Each toggle's position, or None if it does not matter."""
    return [
        _in_order(name, values).index(changes[name]) if name in changes else None
        for name, values in grid.items()
    ]


def _label(name: str, value: Any) -> str:
    return _CHOICES[name].get(value, str(value).capitalize()) if name in _CHOICES else brief(value)
