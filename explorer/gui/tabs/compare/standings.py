"""Every figure that the Compare tab shows, asked of the worker as far as it is not known yet."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from explorer.corpus.corpus import Part
from explorer.engine.settings import Metric
from explorer.experiment.assessment import Assessment, assess
from explorer.experiment.cross_validation import CrossValidation
from explorer.experiment.preparing import Preparer
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.uncertainty import interval, p_value
from explorer.explain.comparison.pins import (
    PIN_NAMES,
    Candidate,
    Outcome,
    cross_validate_row,
    train_row,
)
from explorer.explain.comparison.rows import (
    BASELINE,
    NOW,
    ComparedRow,
    RowScore,
    comparable,
    description,
    distinct,
    summary_of_best,
)
from explorer.features.settings import SplitSettings
from explorer.gui.phrasing import naming_controls
from explorer.gui.state.job_cache import JobCache
from explorer.gui.state.state import State
from explorer.learners import baseline
from explorer.wording import percent
from explorer.work import Work, finish, in_one_go

T = TypeVar("T")


def present_snapshot(state: State) -> Snapshot | None:
    """The snapshot, or None if it has not yet caught up with a change of the texts or split."""
    snapshot = state.snapshot
    if snapshot is None or snapshot.experiment.corpus is not state.corpus:
        return None
    split = snapshot.experiment.settings.only(SplitSettings)
    return snapshot if split == state.settings.only(SplitSettings) else None


def model_in_use(state: State, snapshot: Snapshot) -> Candidate:
    candidate = Candidate(state.experiment, Fraction(0))
    if candidate.learner.has_steps:
        candidate = Candidate(snapshot.trained.experiment, snapshot.plan.epochs_at(snapshot.step))
    return with_output(candidate, snapshot)


def with_output(candidate: Candidate, snapshot: Snapshot) -> Candidate:
    """With its output spelt out, since that is part of the model's name."""
    settings = candidate.experiment.settings
    settings = settings.changed(output=snapshot.problem.task.output(settings.output))
    return candidate._replace(experiment=replace(candidate.experiment, settings=settings))


class Standings:
    """The rows and their scores, as far as they are known. Made anew at each update."""

    def __init__(
        self,
        state: State,
        snapshot: Snapshot,
        jobs: JobCache,
        preparer: Preparer,
        now: Outcome | None,
        first_seen: dict[str, float],
    ) -> None:
        """`now` is the outcome of the model in use, if that is the run.

        `first_seen` gathers each row's first accuracy, so that a change of it can be pointed out.
        """
        self._first_seen = first_seen
        self._state, self._jobs, self._preparer = state, jobs, preparer
        self.metric: Metric = snapshot.problem.metric(state.settings.metric)
        self.notes: list[str] = []
        self._refusals: dict[str, str] = {}
        playing = now.validation if now and state.player.playing else None
        self._changing = (playing, playing.baseline) if playing else ()
        pins = state.pins
        candidates = {key: Candidate.of(pin, state.experiment) for key, pin in pins.items()}
        candidates = {key: with_output(one, snapshot) for key, one in candidates.items()}
        self._candidates = candidates | {NOW: model_in_use(state, snapshot)}
        self.rows = [self._row(key, now if key == NOW else None) for key in self._candidates]
        self.rows.append(self._baseline_row())
        self.scores = {
            row.key: RowScore(
                row, found, self._get((found,), partial(interval, found, self.metric))
            )
            for row, found in comparable(self.rows)
        }
        self.tested = self._on_test_texts() if state.unsealed else {}
        """Each row's figures on the test texts, while those are unsealed."""
        rivals = {row.key for row in distinct(self.rows)}
        self.rivals = [score for key, score in self.scores.items() if key in rivals]

    def p_value(self, one: RowScore, other: RowScore) -> float | None:
        pair = one.assessment, other.assessment
        return self._get(pair, partial(p_value, *pair, self.metric))

    def summary(self) -> str:
        if len(self.rivals) < 2:
            return ""
        best = max(self.rivals, key=lambda score: score.assessment.by(self.metric))
        others = {score.row.key: score for score in self.rivals if score is not best}
        p_values = {key: self.p_value(best, score) for key, score in others.items()}
        known = {key: p for key, p in p_values.items() if p is not None}
        return summary_of_best(best, known, self.metric) if len(known) == len(others) else ""

    def _get(self, about: tuple[Assessment, ...], make: Callable[[], Work[T]]) -> T | None:
        """The statistics of an accuracy take no time. Those of macro F1 need the worker."""
        if self.metric == "accuracy":
            return finish(make())
        # A playing run would ask again at every frame, and leave the worker no time for its map.
        if any(assessment in self._changing for assessment in about):
            return None
        return self._jobs.get(about, make)

    def _row(self, key: str, outcome: Outcome | None) -> ComparedRow:
        state, candidate = self._state, self._candidates[key]
        outcome = outcome or self._answer(key, train_row)
        folded = None
        # A playing run is another model at every frame, and would never be done.
        moving = key == NOW and state.player.playing
        if state.document.shown.cross_validated and not (candidate.untrained or moving):
            folded = self._answer(key, cross_validate_row)
        if folded and folded.note and folded.note not in self.notes:
            self.notes.append(folded.note)
        texts = len(outcome.training) if outcome else state.notation.scale
        among = [*self._candidates.values()]
        words = description(candidate, among, state.scene.choices.notation, texts)
        validation = outcome.validation if outcome and not candidate.untrained else None
        if pin := state.pins.get(key):
            words = f"{pin.name} ({words})" if pin.name else words
            was = pin.accuracy
            if was is None and validation:
                model = repr((pin.settings, pin.interventions, pin.position))
                was = self._first_seen.setdefault(model, validation.accuracy)
            if was is not None and validation and percent(was) != percent(validation.accuracy):
                self.notes.append(
                    f"Model {key} had a validation accuracy of {percent(was)} before the texts or "
                    "the split changed."
                )
        colour = "ink" if key == NOW else f"series {PIN_NAMES.index(key)}"
        refusal = self._refusals.get(key, "")
        return ComparedRow(key, words, colour, candidate, outcome, validation, folded, refusal)

    def _answer(self, key: str, job: Callable[[Candidate, Preparer], Work[T]]) -> T | None:
        candidate = self._candidates[key]
        found = self._jobs.get((job, candidate.key), partial(job, candidate, self._preparer))
        if reason := self._jobs.refusal((job, candidate.key)):
            self._refusals.setdefault(key, naming_controls(reason))
            note = f"{key}: {naming_controls(reason)}"
            if note not in self.notes:
                self.notes.append(note)
        return found

    def _on_test_texts(self) -> dict[str, Assessment]:
        found: dict[str, Assessment] = {}
        for row in self.rows:
            if row.outcome:
                trained = row.outcome.trained
                work = partial(in_one_go, partial(assess, trained, Part.TEST), "Testing")
                if tested := self._jobs.get((Part.TEST, trained), work):
                    found |= {row.key: tested, BASELINE: tested.baseline}
        return found

    def _baseline_row(self) -> ComparedRow:
        """Every assessment has its baseline. That of the model in use is the one Evaluate shows."""
        rows = self.rows[::-1]
        validated = (row.outcome.validation for row in rows if row.outcome)
        validation = next((found.baseline for found in validated if found), None)
        folded = next((row.folded for row in rows if row.folded), None)
        if folded:
            folds = [fold.baseline for fold in folded.folds]
            folded = CrossValidation(folds, folded.overall.baseline, "")
        words = baseline.BASELINE.title.lower()
        return ComparedRow(BASELINE, words, "faint", validation=validation, folded=folded)
