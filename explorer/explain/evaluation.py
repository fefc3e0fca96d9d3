"""How a trained model does on one part of the texts."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Part
from explorer.engine import metrics
from explorer.engine.outputs import class_probabilities
from explorer.engine.settings import Metric
from explorer.experiment.assessment import Assessment, assess, examples_of
from explorer.experiment.training import Trained
from explorer.experiment.uncertainty import interval
from explorer.work import Progress, Work

Cell = tuple[int, int]
"""A row and a column of the confusion matrix: the true class, then the predicted one."""
_DOING = "Evaluating"
_SLICE = 5_000
_CERTAIN = 1e300
"""In place of the infinite scores of naive Bayes at k = 0, which cannot be subtracted."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Arrays over texts are in the order of `rows`."""

    trained: Trained
    part: Part
    assessment: Assessment
    scores: Floats
    metric: Metric
    interval: tuple[float, float] | None
    """The metric's 95% interval. A figure on the training texts estimates nothing, and has none."""
    focus: int | None
    """The class that precision and recall are drawn for, if there is a threshold."""
    names: tuple[str, ...]
    """The rows and columns of `confusion`: the classes, or a label's absence and presence."""
    actual: Indices
    predicted: Indices
    confusion: Indices
    ranking: metrics.ThresholdCurves | None
    by_confidence: Indices
    """The texts, with the one whose answer is most probable first."""

    @property
    def rows(self) -> Indices:
        return self.assessment.rows

    @property
    def focus_place(self) -> int:
        """Where the class in focus is among `names`."""
        return 1 if self.trained.problem.multi_label else self.focus or 0

    def listing(self, cell: Cell | None) -> Indices:
        """The texts of a cell or, with none, of every wrong cell; most confident first."""
        if cell is None:
            wanted = self.actual != self.predicted
        else:
            wanted = (self.actual == cell[0]) & (self.predicted == cell[1])
        texts: Indices = self.by_confidence[wanted[self.by_confidence]]
        return texts

    def probability(self, text: int) -> float:
        """What the model gives to the column of the matrix that a text is in."""
        scores = self.scores[[text]]
        if self.trained.problem.multi_label:
            scores = scores[:, [self.focus or 0]]
        return float(class_probabilities(scores, self.trained.output)[0, self.predicted[text]])


def evaluate(trained: Trained, part: Part, label: str | None = None) -> Work[Evaluation]:
    """`part` must have texts. `label` names the class that precision and recall are drawn for."""
    problem, dataset = trained.problem, trained.dataset
    examples, classes = examples_of(problem, part), problem.classes
    scores = np.empty(examples.targets.shape)
    for start in range(0, len(examples), _SLICE):
        yield Progress(_DOING, 0.5 * start / len(examples))
        some = slice(start, start + _SLICE)
        scores[some] = trained.model.scores(examples.matrix[some])
    scores.clip(-_CERTAIN, _CERTAIN, out=scores)
    found = assess(trained, part, scores)
    assert found is not None
    yield Progress(_DOING, 0.5)

    truth, chosen, names, ranking = found.truth, found.predicted, classes, None
    focus = _class_in_focus(trained, found, label) if problem.task.has_threshold else None
    if focus is None:
        actual, predicted = examples.class_numbers, chosen.argmax(axis=1)
        confidence = _winner_log_odds(scores, chosen, trained.output)
    else:
        if problem.multi_label:
            asked, lead = focus, scores[:, focus]
            names = (f"not {classes[focus]}", classes[focus])
        else:
            asked, lead = 1, metrics.second_class_lead(scores)
        actual, predicted = truth[:, asked].astype(np.intp), chosen[:, asked].astype(np.intp)
        confidence = np.where(predicted, lead, -lead)
        ranking = metrics.ranking(lead if focus == asked else -lead, truth[:, focus])
    if not (problem.multi_label or examples.known.all()):
        # A class that only test texts have gets a row of mistakes, and a column that stays empty.
        names = (*classes, *dataset.unknown_test_classes)
        place_of = {name: at for at, name in enumerate(names)}
        labels = dataset.corpus.labels
        actual = np.array([place_of[name] for row in examples.rows for name in labels[row] or ()])
    yield Progress(_DOING, 0.9)
    metric = problem.metric(trained.experiment.settings.metric)
    return Evaluation(
        trained=trained,
        part=part,
        assessment=found,
        scores=scores,
        metric=metric,
        interval=None if part == Part.TRAINING else (yield from interval(found, metric)),
        focus=focus,
        names=names,
        actual=actual,
        predicted=predicted,
        confusion=metrics.confusion(actual, predicted, len(names)),
        ranking=ranking,
        by_confidence=np.argsort(-confidence, kind="stable"),
    )


def _class_in_focus(trained: Trained, found: Assessment, label: str | None) -> int:
    """On unbalanced data, the rarest class that these texts have, since models miss it."""
    problem = trained.problem
    if label in problem.classes:
        return problem.classes.index(label)
    if problem.unbalanced and trained.experiment.settings.metric != "accuracy":
        return int(np.where(found.report.support, problem.class_sizes, np.inf).argmin())
    return 0 if problem.multi_label else 1


def most_confused(confusion: Indices, count: int, around: int | None = None) -> Indices:
    """`count` classes, in order: the most confused pairs, or `around` and its nearest rivals."""
    both_ways = np.triu(confusion + confusion.T, 1)
    if around is None:
        pairs = np.argwhere(both_ways)
        ranked = pairs[np.argsort(-both_ways[both_ways > 0], kind="stable")].ravel().tolist()
    else:
        rivalry = both_ways[around] + both_ways[:, around]
        ranked = [around, *np.argsort(-rivalry, kind="stable").tolist()]
    return np.sort(list(dict.fromkeys([*ranked, *range(len(confusion))]))[:count])


def _winner_log_odds(scores: Floats, chosen: Flags, output: str) -> Floats:
    """ln(p / (1 − p)), which still tells texts apart where p has rounded to 1."""
    if output == "sigmoid":
        return scores[chosen]
    others = np.where(chosen, -np.inf, scores)
    best = others.max(axis=1)
    odds: Floats = scores[chosen] - best - np.log(np.exp(others - best[:, None]).sum(axis=1))
    return odds
