import numpy as np
import pytest
from sklearn import metrics as outsider

from explorer.engine import metrics
from explorer.engine.task import Task


def case(seed, classes, multi_label=False):
    """Few texts and whole scores, so that ties and absent classes are common."""
    random = np.random.default_rng(seed)
    texts = random.integers(2, 25)
    scores = random.integers(-2, 3, (texts, classes)).astype(float)
    if multi_label:
        return scores, random.random((texts, classes)) < 0.25
    return scores, np.eye(classes, dtype=bool)[random.integers(0, classes, texts)]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("classes", "multi_label"), [(2, False), (3, False), (12, False), (5, True)]
)
def test_counts_and_rates_equal_scikit_learns(classes, multi_label):
    for seed in range(15):
        scores, truth = case(seed, classes, multi_label)
        chosen = Task.of(tuple(map(str, range(classes))), multi_label=multi_label).predict(scores)
        found, every = metrics.report(truth, chosen), np.arange(classes)
        if multi_label:
            pair, present = (truth, scores > 0), np.flatnonzero((truth | (scores > 0)).any(axis=0))
        else:
            pair, present = (truth.argmax(axis=1), scores.argmax(axis=1)), None
            matrix = metrics.confusion(pair[0], chosen.argmax(axis=1), classes)
            assert np.array_equal(matrix, outsider.confusion_matrix(*pair, labels=every))
        rates = outsider.precision_recall_fscore_support
        *by_class, support = rates(*pair, labels=every, zero_division=np.nan)
        np.testing.assert_allclose(found.by_class.T, by_class)
        assert np.array_equal(found.support, support)
        macro = rates(*pair, labels=present, average="macro", zero_division=0)
        np.testing.assert_allclose(found.macro, macro[:3])
        np.testing.assert_allclose(
            found.micro, rates(*pair, average="micro", zero_division=np.nan)[:3]
        )
        assert metrics.all_right(truth, chosen).mean() == outsider.accuracy_score(*pair)


@pytest.mark.parametrize("seed", range(20))
def test_curves_equal_scikit_learns_and_rounding_breaks_no_tie(seed):
    scores, truth = case(seed, 2)
    scores, positive = np.append(scores[:, 0], [0, 1]), np.append(truth[:, 0], [True, False])
    found = metrics.ranking(scores + 1e-14 * np.arange(len(scores)), positive)
    false_rate, recall, _ = outsider.roc_curve(positive, scores, drop_intermediate=False)
    np.testing.assert_allclose([found.false_positive_rate, found.recall], [false_rate, recall])
    precision = outsider.precision_recall_curve(positive, scores)[0]
    np.testing.assert_allclose(found.precision[1:], precision[-2::-1])
    assert found.roc_area == pytest.approx(outsider.roc_auc_score(positive, scores))
    average = outsider.average_precision_score(positive, scores)
    assert found.average_precision == pytest.approx(average)


def test_areas_are_undefined_without_both_kinds_of_text():
    none, every = (metrics.ranking(np.arange(3.0), np.full(3, flag)) for flag in (False, True))
    assert np.isnan([none.roc_area, none.average_precision, every.roc_area]).all()
    assert every.average_precision == 1


def test_the_threshold_holds_where_probabilities_round_to_0_and_1():
    scores = np.array([[-900.0], [0], [np.log(3)], [2], [900]])
    for threshold, picked in ((0, 5), (0.5, 3), (0.75, 2), (1, 0)):
        task = Task.of(("no", "yes"), multi_label=False, threshold=threshold)
        assert task.predict(scores)[:, 1].sum() == picked
        as_softmax = np.hstack([-scores, scores]) / 2
        assert task.predict(as_softmax)[:, 1].sum() == picked


def test_the_commonest_class_or_set_of_labels():
    assert metrics.commonest(np.eye(20, dtype=bool)[[17, 9, 17, 9, 2]]).argmax() == 9
    sets = np.array([[1, 0], [0, 1], [1, 1], [1, 1]], bool)
    assert metrics.commonest(sets).tolist() == [True, True]
