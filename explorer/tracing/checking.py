"""Whether each step of a recording is right, judged from the student's own weights before it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from explorer.tracing import report
from explorer.tracing.diagnosis import Diagnosis, Finding, diagnose
from explorer.tracing.recording import RecordedStep, Recording, Weights
from explorer.tracing.reference import Reference, Rule, correct_rules, run_from_start
from explorer.tracing.result import CheckResult
from explorer.tracing.steps import CheckedStep

_STEPS_AFTER_THE_WRONG_ONE = 24
_STEPS_FROM_ALL_OVER = 12
_FEWEST_LATER_STEPS = 8


class _Verdict(NamedTuple):
    rule: Rule
    """The correct rule that is nearest to the loop."""
    right_steps: int
    """How many of the kept steps are right, from the first."""
    diagnosis: Diagnosis | None = None


_verdicts: WeakKeyDictionary[Recording, _Verdict] = WeakKeyDictionary()
# A run that has gone wrong may have weights so large that their products overflow.
_quietly = np.errstate(all="ignore")


@_quietly
def check(recording: Recording) -> CheckResult:
    rule, right_steps, found = _verdict(recording)
    if found is None:
        return CheckResult(
            None, [], rule.conventions, report.all_right(recording, rule.conventions)
        )
    reference = Reference(recording, rule)
    for earlier in recording.steps[:right_steps] if rule.l1 == "cumulative" else ():
        reference.accepts(CheckedStep(recording, earlier))
    wrong = CheckedStep(recording, recording.steps[right_steps])
    names = [finding.name for finding in found.mistakes]
    paragraphs = report.first_mistake(wrong, reference, found)
    return CheckResult(wrong.number, names, found.conventions, paragraphs)


@_quietly
def correct_step(recording: Recording, step: RecordedStep) -> Weights:
    """The right weights after one step, from those before it, by the loop's own conventions."""
    rule, right_steps, _ = _verdict(recording)
    if right_steps and step.number <= recording.steps[right_steps - 1].number:
        return step.after  # At a tie, or under L1, there is more than one right answer.
    return Reference(recording, rule).nearest_correct(CheckedStep(recording, step))


def nearest_rule(recording: Recording) -> Rule:
    """The correct rule with the loop's own conventions."""
    return _verdict(recording).rule


def correct_run(recording: Recording) -> Iterator[Weights]:
    """The weights after each step of a right loop with the same start, batches and conventions."""
    return run_from_start(recording, _verdict(recording).rule)


@_quietly
def _verdict(recording: Recording) -> _Verdict:
    if recording not in _verdicts:
        _verdicts[recording] = _judge(recording)
    return _verdicts[recording]


def _judge(recording: Recording) -> _Verdict:
    """A step is wrong only if no correct rule explains the run as far as that step."""
    rules, steps = correct_rules(recording), len(recording.steps)
    if _never_starts(recording):
        return _Verdict(rules[0], 0, Diagnosis([Finding("no-update-at-zero")], []))
    step_at = lru_cache(32)(lambda place: CheckedStep(recording, recording.steps[place]))
    best, most = rules[0], 0
    for rule in rules:
        right_steps = _right_steps(Reference(recording, rule), step_at, steps)
        if right_steps == steps:
            return _Verdict(rule, steps)
        if right_steps > most:
            best, most = rule, right_steps
    evidence = _evidence(recording, most)
    found = diagnose(recording, evidence)
    # A mistake may begin in the middle of a run, as in code that only a later epoch reaches.
    later = [step for step in evidence if step.number >= evidence[0].number]
    if found is None and _FEWEST_LATER_STEPS <= len(later) < len(evidence):
        found = diagnose(recording, later)
    if found is None:
        return _Verdict(best, most, Diagnosis([Finding("unexplained")], best.conventions))
    # A loop that is wrong from its first step shows its conventions only in the diagnosis.
    if not set(found.conventions) <= set(best.conventions):
        alike = (rule for rule in rules if set(rule.conventions) == set(found.conventions))
        best = next((rule for rule in alike if rule.l1 == best.l1), best)
    return _Verdict(best, most, found)


def _right_steps(reference: Reference, step_at: Callable[[int], CheckedStep], steps: int) -> int:
    return next((place for place in range(steps) if not reference.accepts(step_at(place))), steps)


def _evidence(recording: Recording, wrong: int) -> list[CheckedStep]:
    """The first wrong step, those after it, and a few from all over, all of one batch size."""
    sizes = [len(recording.batches[step.number - 1]) for step in recording.steps]
    alike = [place for place, size in enumerate(sizes) if size == sizes[wrong]]
    places = [place for place in alike if place >= wrong][:_STEPS_AFTER_THE_WRONG_ONE]
    places += alike[:: max(1, len(alike) // _STEPS_FROM_ALL_OVER)]
    # Least squares would overflow on weights that have blown up.
    steps = (CheckedStep(recording, recording.steps[place]) for place in dict.fromkeys(places))
    first, *others = steps
    return [first, *(step for step in others if np.abs(step.after.weights).max() < 1e30)]


def _never_starts(recording: Recording) -> bool:
    """A perceptron may leave one class alone at a score of 0, but not every class."""
    if recording.loss != "perceptron":
        return False
    if any(step.after.weights.any() or step.after.bias.any() for step in recording.steps):
        return False
    rows = np.concatenate([recording.batches[step.number - 1] for step in recording.steps])
    with_words = rows[np.diff(recording.matrix.indptr)[rows] > 0]
    return len(np.unique(recording.labels[with_words])) > 1
