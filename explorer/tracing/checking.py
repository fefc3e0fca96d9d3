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


class _Verdict(NamedTuple):
    rule: Rule
    """The correct rule that the loop follows for longest."""
    right_steps: int
    """How many of the kept steps it explains, from the first."""


_verdicts: WeakKeyDictionary[Recording, _Verdict] = WeakKeyDictionary()


def check(recording: Recording) -> CheckResult:
    # A run that has gone wrong may have weights so large that their products overflow.
    with np.errstate(all="ignore"):
        rule, right_steps = _verdict(recording)
        if _never_starts(recording):
            right_steps, found = 0, Diagnosis([Finding("no-update-at-zero")], [])
        elif right_steps == len(recording.steps):
            paragraphs = report.all_right(recording, rule.conventions)
            return CheckResult(None, [], rule.conventions, paragraphs)
        else:
            found = diagnose(recording, _evidence(recording, right_steps)) or Diagnosis(
                [Finding("unexplained")], rule.conventions
            )
        reference = Reference(recording, _nearest_rule(recording, rule, found, right_steps))
        for earlier in recording.steps[:right_steps] if rule.l1 == "cumulative" else ():
            reference.accepts(CheckedStep(recording, earlier))
        wrong = CheckedStep(recording, recording.steps[right_steps])
        paragraphs = report.first_mistake(wrong, reference, found)
    names = [finding.name for finding in found.mistakes]
    return CheckResult(wrong.number, names, found.conventions, paragraphs)


def correct_step(recording: Recording, step: RecordedStep) -> Weights:
    """The right weights after one step, from those before it, by the loop's own conventions."""
    rule, right_steps = _verdict(recording)
    is_right = right_steps and step.number <= recording.steps[right_steps - 1].number
    if is_right:
        return step.after  # At a tie, or under L1, there is more than one right answer.
    return Reference(recording, rule).after(CheckedStep(recording, step))


def correct_run(recording: Recording) -> Iterator[Weights]:
    """The weights after each step of a right loop with the same start, batches and conventions."""
    return run_from_start(recording, _verdict(recording).rule)


def _verdict(recording: Recording) -> _Verdict:
    if recording not in _verdicts:
        step_at = lru_cache(32)(lambda place: CheckedStep(recording, recording.steps[place]))
        rules = correct_rules(recording)
        best = _Verdict(rules[0], 0)
        for rule in rules:
            count = _right_steps(Reference(recording, rule), step_at, len(recording.steps))
            if count > best.right_steps:
                best = _Verdict(rule, count)
            if count == len(recording.steps):
                break
        _verdicts[recording] = best
    return _verdicts[recording]


def _right_steps(reference: Reference, step_at: Callable[[int], CheckedStep], steps: int) -> int:
    return next((place for place in range(steps) if not reference.accepts(step_at(place))), steps)


def _nearest_rule(recording: Recording, rule: Rule, found: Diagnosis, right_steps: int) -> Rule:
    """A loop that is wrong from its first step shows its conventions only in the diagnosis."""
    if set(found.conventions) <= set(rule.conventions):
        return rule
    rules = (one for one in correct_rules(recording) if one.l1 == rule.l1)
    nearest = next((one for one in rules if set(one.conventions) == set(found.conventions)), rule)
    _verdicts[recording] = _Verdict(nearest, right_steps)
    return nearest


def _evidence(recording: Recording, wrong: int) -> list[CheckedStep]:
    """The first wrong step, those after it, and a few from all over, all of one batch size."""
    sizes = [len(recording.batches[step.number - 1]) for step in recording.steps]
    alike = [place for place, size in enumerate(sizes) if size == sizes[wrong]]
    places = [place for place in alike if place >= wrong][:_STEPS_AFTER_THE_WRONG_ONE]
    places += alike[:: max(1, len(alike) // _STEPS_FROM_ALL_OVER)]
    # Once weights have blown up, rounding hides how they move.
    steps = (CheckedStep(recording, recording.steps[place]) for place in dict.fromkeys(places))
    first, *others = steps
    return [first, *(step for step in others if np.abs(step.after.weights).max() < 1e4)]


def _never_starts(recording: Recording) -> bool:
    """A perceptron may leave one class alone at a score of 0, but not every class."""
    if recording.loss != "perceptron":
        return False
    if any(step.after.weights.any() or step.after.bias.any() for step in recording.steps):
        return False
    rows = np.concatenate([recording.batches[step.number - 1] for step in recording.steps])
    with_words = rows[np.diff(recording.matrix.indptr)[rows] > 0]
    return len(np.unique(recording.labels[with_words])) > 1
