"""Training a student's model again, and scoring it."""

from dataclasses import replace
from fractions import Fraction

from explorer.corpus.class_matching import listed, match_classes
from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal
from explorer.experiment.assessment import assess
from explorer.experiment.checks import check_held_out, held_out_notes
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_held_out
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.training import Trained, fit
from explorer.marking.changes import compare
from explorer.marking.marks import Submission
from explorer.marking.scheme import Scheme
from explorer.work import Work

_TOO_MANY = 0.25
"""With no starter to compare with, only this share of the test texts is surely no accident."""


class ModelScorer:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme, self._preparer = scheme, Preparer()

    def score_project(self, row: Submission, experiment: Experiment, point: Fraction) -> Work[None]:
        if self._scheme.starter:
            yield from self._score_against_starter(row, experiment, point)
        else:
            yield from self.score_alone(row, experiment, point)

    def score_alone(self, row: Submission, experiment: Experiment, point: Fraction) -> Work[None]:
        """The texts come from the student's file, and are compared only with the test texts."""
        row.cells["settings"] = described(experiment)
        trained = yield from self._train_and_test(row, experiment, point, self._scheme.test)
        _validate(row, trained)
        notes = held_out_notes(trained.dataset)
        row.problems += (note for note in notes if note not in self._scheme.flaws)
        row.problems += yield from self._leaks(trained)

    def score_goal(self, row: Submission, experiment: Experiment, point: Fraction) -> Work[None]:
        """The texts are the lesson's own, so none of their flaws is the student's."""
        row.cells["settings"] = described(experiment)
        trained = yield from self._train_and_test(row, experiment, point, self._scheme.test)
        _validate(row, trained)
        if not experiment.settings.corrupts:
            self._scheme.add_flaws(held_out_notes(trained.dataset))

    def _score_against_starter(
        self, row: Submission, experiment: Experiment, point: Fraction
    ) -> Work[None]:
        row.cells["settings"] = described(experiment)
        scheme = self._scheme
        found = yield from compare(experiment, scheme)
        row.problems += found.problems
        row.cells["training_changes"] = found.training_changes
        test = scheme.test and match_classes(scheme.test, found.renamed)
        trained = yield from self._train_and_test(row, found.own_split, point, test)
        assert scheme.starter is not None
        lacking = [
            name
            for name in scheme.starter.corpus.model_classes
            if found.renamed.get(name, name) not in trained.dataset.classes
        ]
        if lacking:
            row.problems.append(f"It lacks these classes of the starter: {listed(lacking)}.")
        if lacking and len(lacking) == len(scheme.starter.corpus.model_classes):
            return
        if found.starter_split:
            check_held_out(found.starter_split.corpus, found.starter_split.settings)
            trained = yield from fit(found.starter_split, point)
        _validate(row, trained)

    def _train_and_test(
        self, row: Submission, experiment: Experiment, point: Fraction, test: Corpus | None
    ) -> Work[Trained]:
        settings, tested = experiment.settings, True
        if test is not None:
            try:
                corpus = yield from with_held_out(experiment.corpus, settings, test, Part.TEST)
                check_held_out(corpus, settings)
                experiment = replace(experiment, corpus=corpus)
            except Refusal as refusal:
                row.problems.append(str(refusal))
                tested = False
        trained = yield from fit(experiment, point, preparer=self._preparer)
        row.cells["training_texts"] = len(trained.problem.training)
        if (step := trained.solution.step) is not None:
            row.cells["step"] = step
            row.problems += _lost_weights(trained)
        if step == 0 and not any(c.weights for c in experiment.interventions if not c.step):
            row.problems.append("It was saved before the first step.")
        if tested and Part.TEST in trained.dataset.lacking_columns:
            row.problems.append(trained.dataset.lacking_columns[Part.TEST])
        elif tested and (found := assess(trained, Part.TEST)):
            row.cells.update(test_accuracy=found.accuracy, test_macro_f1=found.macro_f1)
        return trained

    def _leaks(self, trained: Trained) -> Work[list[str]]:
        """Test texts that stand whole inside the project's other texts."""
        finder, dataset, problems = self._scheme.test_copies, trained.dataset, []
        for part in (Part.TRAINING, Part.VALIDATION) if finder.originals else ():
            texts = [dataset.source.texts[row] for row in dataset.rows_of(part)]
            found = yield from finder.copied_by(texts)
            inside = {
                row
                for text, rows in zip(texts, found, strict=True)
                for row in rows
                if finder.is_inside(row, text)
            }
            told = dataset.repeats.get(Part.TEST, 0) if part == Part.TRAINING else 0
            if len(inside) - told > max(2, _TOO_MANY * len(finder.originals)):
                problems.append(
                    f"{len(inside):,} of the {len(finder.originals):,} test texts are in its "
                    f"{part.name.lower()} set, as they are or with words added."
                )
        return problems


def _validate(row: Submission, trained: Trained) -> None:
    row.cells["validation_texts"] = len(trained.problem.validation)
    if found := assess(trained, Part.VALIDATION):
        row.cells["validation_accuracy"] = found.accuracy


def _lost_weights(trained: Trained) -> list[str]:
    experiment, lost = trained.experiment, dict[str, None]()
    for change in experiment.interventions:
        used = {*change.weights_in(trained.problem, experiment.settings).values()}
        unused = (weight for weight in change.weights if weight.value and weight not in used)
        lost |= dict.fromkeys(weight.feature or "the bias" for weight in unused)
    if not lost:
        return []
    return [
        "Weights were imported or set by hand for features that the model does not have, so "
        f"they have no effect ({len(lost):,} in all): {listed([*lost], 5)}."
    ]


def described(experiment: Experiment) -> str:
    """The settings that are not the defaults, and what was changed by hand."""
    settings, changes = experiment.settings, experiment.interventions
    told = [
        f"{name}={getattr(settings, name)}" for name in sorted(settings.differences(Settings()))
    ]
    for change in changes:
        told += [
            f"{name}={value} after step {change.step}" for name, value in change.settings.items()
        ]
    if typed := sum(len(change.weights) for change in changes):
        told.append(f"weights set by hand: {typed:,}")
    return "; ".join(told)
