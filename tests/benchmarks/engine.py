"""Work with no window, and scikit-learn on the same texts."""

import csv
import time
import warnings
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np
from scipy.sparse import csr_array

from explorer.engine.run import train
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.features.counting import count_terms
from explorer.features.vectors import build_vectors
from explorer.work import finish
from tests.benchmarks.corpora import NETWORK, REVIEWS, corpus_of, recombined

ROWS = 500


def seconds(*acts, repeats=7):
    """The median time of each act. They take turns, so that a slow spell hits all alike."""
    times = [[] for _ in acts]
    for _ in range(repeats):
        for act, own in zip(acts, times, strict=True):
            started = time.perf_counter()
            act()
            own.append(time.perf_counter() - started)
    return [median(own) for own in times]


def prepared(paths=REVIEWS, **settings):
    experiment = Experiment(corpus_of(paths), Settings().changed(**settings))
    dataset = finish(Preparer().prepare(experiment.corpus, experiment.settings, with_map=False))
    return dataset.problem, experiment.plan(dataset.problem)


def training(problem, plan):
    return lambda: finish(train(problem, plan, plan.last_step))


def scikit_learn(problem, **settings):
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier("log_loss", alpha=2e-4, learning_rate="constant", eta0=0.1, **settings)
    ours = problem.training.matrix
    indices, starts = ours.indices.astype(np.int32), ours.indptr.astype(np.int32)
    return (
        model,
        csr_array((ours.data, indices, starts), ours.shape),
        problem.training.class_numbers,
    )


def one_by_one(problem):
    model, matrix, truth = scikit_learn(problem)
    rows = [(matrix[[row]], truth[[row]]) for row in range(ROWS)]
    model.partial_fit(*rows[0], classes=[0, 1])
    return lambda: [model.partial_fit(*row) for row in rows]


def partial_fit_steps_a_second():
    return ROWS / seconds(one_by_one(prepared()[0]), repeats=3)[0]


def steps_a_second():
    """Ours under three settings, then partial_fit's, all at batch size 1."""
    runs = [prepared(**settings) for settings in ({}, {"penalty": "l1"}, {"output": "softmax"})]
    acts = [*(training(*run) for run in runs), one_by_one(runs[0][0])]
    counts = [*(plan.last_step for _, plan in runs), ROWS]
    return [count / taken for count, taken in zip(counts, seconds(*acts), strict=True)]


def texts_a_second():
    problem, plan = prepared(batch_size=256)
    model, matrix, truth = scikit_learn(problem, max_iter=10, tol=None)
    times = seconds(training(problem, plan), lambda: model.fit(matrix, truth), repeats=15)
    return [10 * len(truth) / taken for taken in times]


def network_texts_a_second():
    from sklearn.neural_network import MLPClassifier

    problem, plan = prepared(**NETWORK)
    training_texts = problem.training
    model = MLPClassifier((8,), "tanh", alpha=2 * 16 * 1e-4, batch_size=16, max_iter=10, tol=0)
    fit = partial(model.fit, training_texts.matrix, training_texts.class_numbers)
    with warnings.catch_warnings(action="ignore"):  # That ten epochs are too few.
        times = seconds(training(problem, plan), fit, repeats=5)
    return [10 * len(training_texts) / taken for taken in times]


def step_time_by_vocabulary():
    """The same texts, with each use of a word sent to one of ten columns, and as they are."""
    problem, plan = prepared(recombined(100_000), epochs=1)
    matrix = problem.training.matrix
    columns = 10 * matrix.indices + np.random.default_rng(0).integers(10, size=matrix.nnz)
    shape = (matrix.shape[0], 10 * matrix.shape[1])
    examples = replace(
        problem.training, matrix=csr_array((matrix.data, columns, matrix.indptr), shape)
    )
    wide = replace(problem, features=[""] * shape[1], training=examples)
    times = seconds(training(wide, plan), training(problem, plan), repeats=3)
    return [1e6 * taken / plan.last_step for taken in times]


def reading_and_counting(size):
    from sklearn.feature_extraction.text import CountVectorizer

    (path,) = recombined(size)

    def script():
        with path.open(encoding="utf-8", newline="") as file:
            CountVectorizer().fit_transform([text for text, _ in csv.reader(file)][1:])

    return seconds(script, repeats=3)[0]


def vectorising():
    from sklearn.feature_extraction.text import CountVectorizer

    texts, settings = corpus_of(recombined(100_000)).texts, Settings()

    def ours():
        finish(build_vectors(finish(count_terms(texts, settings)), np.arange(len(texts)), settings))

    times = seconds(ours, lambda: CountVectorizer().fit_transform(texts), repeats=3)
    return [1e3 * taken for taken in times]
