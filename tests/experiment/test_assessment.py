import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_validate as outside_cross_validate
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.assessment import assess
from explorer.experiment.cross_validation import cross_validate
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.experiment.uncertainty import mcnemar, wilson
from explorer.work import finish
from tests.making import corpus_of, dataset_of, random_corpus, sample_corpus


@pytest.mark.parametrize(("right", "texts"), [(0, 1), (0, 40), (27, 40), (40, 40), (512, 600)])
def test_the_interval_is_wilsons(right, texts):
    expected = binomtest(right, texts).proportion_ci(method="wilson")
    assert wilson(right / texts, texts) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (3, 3), (2, 11), (40, 21), (0, 0)])
def test_mcnemars_test_is_the_exact_binomial_one(wins, losses):
    one = np.array([True] * wins + [False] * losses + [True, False] * 5)
    other = np.concatenate([~one[: wins + losses], one[wins + losses :]])
    expected = binomtest(wins, wins + losses).pvalue if wins + losses else 1
    assert mcnemar(one, other) == pytest.approx(expected)


def test_macro_f1_is_scikit_learns():
    trained = finish(fit(Experiment(random_corpus(4), Settings())))
    problem = trained.problem
    scores = np.random.default_rng(0).random((len(problem.validation), 4))
    expected = f1_score(problem.validation.class_numbers, scores.argmax(axis=1), average="macro")
    assert assess(trained, Part.VALIDATION, scores).macro_f1 == pytest.approx(expected)


def test_folds_are_stratified_leave_the_test_texts_out_and_have_their_own_vocabulary():
    corpus, settings = sample_corpus("topics"), {"learner": "naive-bayes", "test_share": 0.1}
    folds = finish(cross_validate(Experiment(corpus, Settings(**settings)), 5)).folds
    pooled = np.flatnonzero(dataset_of(corpus, **settings).parts != Part.TEST)
    assert sorted(np.concatenate([fold.rows for fold in folds])) == pooled.tolist()
    labels = np.array([own for (own,) in corpus.labels])
    sizes = [np.unique(labels[fold.rows], return_counts=True)[1] for fold in folds]
    assert np.ptp(sizes, axis=0).max() <= 1

    pipeline = make_pipeline(CountVectorizer(token_pattern=r"\w+(?:'\w+)*"), MultinomialNB())
    cuts = [(np.setdiff1d(pooled, fold.rows), fold.rows) for fold in folds]
    scoring = ["accuracy", "f1_macro"]
    outside = outside_cross_validate(pipeline, corpus.texts, labels, cv=cuts, scoring=scoring)
    assert [fold.accuracy for fold in folds] == pytest.approx(outside["test_accuracy"])
    assert [fold.macro_f1 for fold in folds] == pytest.approx(outside["test_f1_macro"])


def test_duplicated_texts_with_random_labels_cross_validate_at_chance():
    texts = sample_corpus("reviews").texts
    labels = np.random.default_rng(0).choice(["a", "b"], len(texts)).tolist()
    corpus = corpus_of([*texts, *map(str.upper, texts), *texts], labels * 3)
    folds = finish(cross_validate(Experiment(corpus, Settings(epochs=3)), 5)).folds
    assert np.mean([fold.accuracy for fold in folds]) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("folds", [1, 61])
def test_a_number_of_folds_that_cannot_be_is_refused(folds):
    with pytest.raises(Refusal, match="from 2 to 60"):
        finish(cross_validate(Experiment(random_corpus(), Settings()), folds))
