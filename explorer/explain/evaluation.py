"""How the model of one moment does on one part of the texts."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from explorer.arrays import Flags, Floats, Indices
from explorer.corpus.corpus import Part
from explorer.engine import metrics
from explorer.engine.losses import calibrated
from explorer.engine.network import same_weights
from explorer.engine.outputs import class_probabilities
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.training import Fitting
from explorer.learners.catalogue import LEARNERS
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

    snapshot: Snapshot
    fitting: Fitting | None
    """The model that was judged, if it is not the snapshot's."""
    part: Part
    threshold: float
    rows: Indices
    scores: Floats
    chosen: Flags
    right: Flags
    report: metrics.Report
    majority: tuple[str, ...]
    """The training texts' commonest class, or set of labels."""
    baseline: float
    """The accuracy of always answering `majority`."""
    focus: int | None
    """The class of the yes-or-no question: the second of two, or the label chosen."""
    names: tuple[str, ...]
    """The rows and columns of `confusion`: the classes, or a label's absence and presence."""
    actual: Indices
    predicted: Indices
    confusion: Indices
    ranking: metrics.Ranking | None
    by_confidence: Indices
    """The texts, with the one whose answer is most probable first."""

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def calibrated(self) -> bool:
        """Whether the squashed scores are meant as probabilities."""
        if self.fitting is None:
            return self.snapshot.calibrated
        loss, classes = LEARNERS[self.fitting.learner].loss, len(self.snapshot.problem.classes)
        return self.fitting.learner.endswith("bayes") or calibrated(loss or "", classes)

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
        problem, scores = self.snapshot.problem, self.scores[[text]]
        output = self.fitting.output if self.fitting else problem.output
        if problem.multi_label and self.focus is not None:
            scores = scores[:, [self.focus]]
        return float(class_probabilities(scores, output)[0, self.predicted[text]])


def evaluate(
    snapshot: Snapshot,
    part: Part,
    threshold: float = 0.5,
    label: str | None = None,
    fitting: Fitting | None = None,
) -> Work[Evaluation]:
    """`part` must have texts. With several labels a text, the matrix is that of `label`.

    A `fitting` to the snapshot's texts and split is judged in place of the snapshot's model.
    """
    problem = fitting.dataset.trainable() if fitting else snapshot.problem
    model, members = fitting.fitted if fitting else snapshot.model, snapshot.dataset.members
    output = fitting.output if fitting else problem.output
    examples, classes = (problem.training, problem.validation, problem.test)[part], problem.classes
    scores = np.empty(examples.targets.shape)
    for start in range(0, len(examples), _SLICE):
        yield Progress(_DOING, 0.5 * start / len(examples))
        some = slice(start, start + _SLICE)
        scores[some] = model.scores(examples.matrix[some])
    scores.clip(-_CERTAIN, _CERTAIN, out=scores)
    truth, chosen = members[examples.rows], metrics.choose(scores, problem.multi_label, threshold)
    yield Progress(_DOING, 0.5)
    majority = metrics.commonest(members[problem.training.rows])
    yield Progress(_DOING, 0.7)

    focus, names, ranking = None, classes, None
    if problem.multi_label or len(classes) == 2:
        if problem.multi_label:
            focus = classes.index(label) if label in classes else 0
            lead, names = scores[:, focus], (f"not {classes[focus]}", classes[focus])
        else:
            focus, lead = 1, metrics.second_class_lead(scores)
        actual, predicted = truth[:, focus].astype(np.intp), chosen[:, focus].astype(np.intp)
        confidence = np.where(predicted, lead, -lead)
        ranking = metrics.ranking(lead, truth[:, focus])
    else:
        actual, predicted = examples.truth, chosen.argmax(axis=1)
        confidence = _winner_log_odds(scores, chosen, output)
    known = examples.truth >= 0
    if not (problem.multi_label or known.all()):
        # A class that only test texts have gets a row of mistakes, and a column that stays empty.
        names = (*classes, *snapshot.dataset.unknown_test_classes)
        place_of = {name: at for at, name in enumerate(names)}
        labels = snapshot.dataset.corpus.labels
        actual = np.array([place_of[name] for row in examples.rows for name in labels[row] or ()])
    yield Progress(_DOING, 0.9)
    return Evaluation(
        snapshot=snapshot,
        fitting=fitting,
        part=part,
        threshold=0.5 if focus is None else threshold,
        rows=examples.rows,
        scores=scores,
        chosen=chosen,
        right=metrics.all_right(truth, chosen) & known,
        report=metrics.report(truth, chosen),
        majority=tuple(compress(classes, majority)),
        baseline=float((metrics.all_right(truth, majority) & known).mean()),
        focus=focus,
        names=names,
        actual=actual,
        predicted=predicted,
        confusion=metrics.confusion(actual, predicted, len(names)),
        ranking=ranking,
        by_confidence=np.argsort(-confidence, kind="stable"),
    )


def same_model(one: Snapshot, other: Snapshot) -> bool:
    """Whether two moments have the same texts and weights, however their maps are drawn."""
    return one.problem is other.problem and same_weights(one.model, other.model)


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
