"""explorer.Classifier among scikit-learn's tools, with labels and features of the caller's own."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import explorer
from explorer import Classifier, Refusal
from explorer.cli import main
from tests.surroundings import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def labelled(names):
    """Texts in which the word w0 suggests the first of `names`, w1 the second, and so on."""
    random = np.random.default_rng(0)
    numbers = np.arange(60) % len(names)
    texts = [" ".join(f"w{n}" for n in (at, *random.integers(0, 12, 5))) for at in numbers]
    return texts, np.array(names)[numbers]


def letters(text):
    return {"letters": len(text), "w1": text.startswith("w1")}


@pytest.mark.parametrize(
    "names", [[0, 1], [False, True], [-1.0, 0.5], ["10", "9"], ["a", "B", "c"]]
)
def test_labels_come_back_as_given_even_from_a_file(names, tmp_path):
    texts, labels = labelled(names)
    model = Classifier().fit(texts, labels)
    model.save(tmp_path / "model.json")
    for one in (model, explorer.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        predicted = one.predict(texts)
        assert predicted.dtype == labels.dtype
        assert (labels == predicted).mean() == one.score(texts, labels) > 0.8
        assert_array_equal(one.classes_, np.unique(labels))
        assert_array_equal(one.classes_[one.predict_proba(texts).argmax(1)], predicted)


def test_a_mixture_of_numbers_and_strings_stays_one():
    assert Classifier().fit(["a", "b"], [1, "x"]).predict(["a", "b"]).tolist() == [1, "x"]


@pytest.mark.parametrize(
    ("names", "settings"),
    [
        ([0, 1], {}),
        ([0, 1], {"positive": 0}),
        (["+", "-"], {"output": "softmax"}),
        ([0, 1], {"hidden": 4}),
    ],
)
def test_cross_validation_scores_the_right_class(names, settings):
    texts, labels = labelled(names)
    texts, model = np.array(texts), Classifier(**settings)
    expected = []
    for rest, fold in StratifiedKFold(3).split(texts, labels):
        fitted = pickle.loads(pickle.dumps(clone(model).fit(texts[rest], labels[rest])))
        expected.append(roc_auc_score(labels[fold], fitted.predict_proba(texts[fold])[:, 1]))
    assert min(expected) > 0.5
    assert_allclose(cross_val_score(model, texts, labels, cv=3, scoring="roc_auc"), expected)


def test_separate_sigmoids_sum_to_one():
    texts, labels = labelled([3, 2, 1])
    model = Classifier(output="sigmoid").fit(texts, labels)
    separate = model.probabilities(texts)
    assert_allclose(model.predict_proba(texts), separate / separate.sum(1, keepdims=True))
    assert_array_equal(
        model.classes_[model.decision_function(texts).argmax(1)], model.predict(texts)
    )


def test_a_grid_search_over_a_pipeline_in_other_processes():
    texts, labels = labelled([0, 1])
    steps = make_pipeline(FunctionTransformer(np.char.upper), Classifier(words=False))
    useless, useful = lambda text: {"one": 1}, lambda text: {"first": text.startswith("W1")}
    grid = {"classifier__features": [useless, useful], "classifier__epochs": np.array([5, 9])}
    search = GridSearchCV(steps, grid, cv=2, scoring="f1", n_jobs=2, error_score="raise")
    search.fit(texts, labels)
    assert is_classifier(steps) and search.best_params_["classifier__features"] is useful
    assert search.best_score_ == search.best_estimator_.score(texts, labels) == 1
    assert "Classifier(features=<lambda>, words=False, epochs=" in repr(search.best_estimator_)
    with pytest.raises(Refusal, match="Leave out the vectoriser"):
        make_pipeline(CountVectorizer(), Classifier()).fit(texts, labels)


def test_fit_holds_nothing_out_and_train_says_what_it_did():
    texts, labels = labelled([0, 1])
    assert "60 texts" in (printed := str(Classifier().fit(texts, labels)))
    assert "No texts were held out" in printed
    model = explorer.train(texts, labels, folds=2)
    for words in ("on 48 texts", "Held out: 12 validation texts", "2-fold cross-validation"):
        assert words in str(model)
    assert f"Validation: accuracy {model.summary['validation']['accuracy']:.1%}" in str(model)
    assert model.curves["step"][[0, -1]].tolist() == [0, model.summary["steps"]]
    assert_allclose(model.curves["validation_loss"][-1], model.summary["validation"]["loss"])


def test_fitting_again_forgets_the_old_model():
    model = Classifier()
    assert not hasattr(model, "classes_")
    with pytest.raises(Refusal, match="not trained yet"):
        model.predict(["a"])
    assert model.fit(["a", "b"], [0, 1]).features == ["a", "b"] and len(model.weights) == 2
    model.set_params(learner="naive-bayes").fit(["c", "d e"], [0, 1])
    assert model.features == ["c", "d", "e"] and len(model.weights) == 3
    assert not hasattr(model, "curves")


@pytest.mark.parametrize("names", [[0, 1], [0, 1, 2]])
def test_the_manuals_settings_match_logistic_regression(names):
    (texts, labels), c = labelled(names), 0.7
    ours = Classifier(learner="logistic", strength=1 / (2 * c * len(texts))).fit(texts, labels)
    counts = CountVectorizer(vocabulary=ours.features).transform(texts)
    theirs = LogisticRegression(C=c, tol=1e-10, max_iter=10_000).fit(counts, labels)
    assert_allclose(ours.weights, theirs.coef_.T, atol=1e-3)
    assert_allclose(ours.predict_proba(texts), theirs.predict_proba(counts), atol=1e-3)


def test_own_features_are_scored_as_they_were_trained():
    texts, labels = labelled([0, 1])
    test = texts[50:], labels[50:]
    model = explorer.train(texts[:50], labels[:50], features=letters, test=test, folds=2)
    assert model.features[:3] == ["{letters}", "{w1}", "w0"]
    right = model.predict_proba(test[0])[np.arange(10), test[1]]
    assert_allclose(-np.log(right).mean(), model.summary["test"]["loss"])
    alone = Classifier(features=letters, words=False, scale=False).fit(texts, labels)
    assert alone.features == ["letters", "w1"]
    assert_allclose(alone.scores(["w1 w1"])[0], [5, 1] @ alone.weights + alone.bias)


def test_a_function_that_finds_nothing_is_named_as_the_cause():
    with pytest.raises(Refusal, match="function gave no feature"):
        Classifier(features=lambda text: {}, words=False).fit(*labelled([0, 1]))


def test_a_saved_model_needs_its_function_again(tmp_path, capsys):
    texts, labels = labelled([0, 1])
    model, path = Classifier(features=letters).fit(texts, labels), tmp_path / "model.json"
    model.save(path)
    assert_allclose(explorer.load(path, features=letters).scores(texts), model.scores(texts))
    with pytest.raises(Refusal, match=r"never the code.*features=your_function"):
        explorer.load(path).predict(texts)
    (tmp_path / "new.txt").write_text("w1 w2\nw0 w3\n")
    assert main(["predict", str(path), str(tmp_path / "new.txt")]) != 0
    assert "never the code" in capsys.readouterr().err
    with pytest.raises(Refusal, match="loaded from a model file"):
        explorer.load(path).show()
    Classifier().fit(texts, labels).save(path)
    with pytest.raises(Refusal, match="without a features function"):
        explorer.load(path, features=letters)


def test_a_released_model_file_loads():
    model = explorer.load(ROOT / "tests/project/version-1-model.json")
    assert model.classes_.tolist() == ["negative", "positive"]
