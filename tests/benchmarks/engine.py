"""Training with no window, and scikit-learn on the same vectors."""

import time
from statistics import median

from explorer.engine.run import train
from explorer.experiment.dataset import Preparer
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.work import finish
from tests.benchmarks.corpora import REVIEWS, corpus_of


def seconds(act, repeats=5):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        act()
        times.append(time.perf_counter() - started)
    return median(times)


def prepared(corpus, **settings):
    experiment = Experiment(corpus, Settings().changed(**settings))
    problem = finish(Preparer().prepare(corpus, experiment.settings, with_map=False)).problem
    return problem, experiment.plan(problem)


def steps_a_second(**settings):
    problem, plan = prepared(corpus_of(REVIEWS), **settings)
    return plan.last_step / seconds(lambda: finish(train(problem, plan, plan.last_step)))


def scikit_learn(**settings):
    from sklearn.linear_model import SGDClassifier

    return SGDClassifier("log_loss", alpha=2e-4, learning_rate="constant", eta0=0.1, **settings)


def for_scikit_learn(examples):
    from scipy.sparse import csr_matrix

    return csr_matrix(examples.matrix.toarray()), examples.truth


def partial_fit_steps_a_second():
    matrix, truth = for_scikit_learn(prepared(corpus_of(REVIEWS))[0].training)
    model, rows = scikit_learn(), [(matrix[[row]], truth[[row]]) for row in range(600)]
    model.partial_fit(*rows[0], classes=[0, 1])
    return len(rows) / seconds(lambda: [model.partial_fit(*row) for row in rows])
