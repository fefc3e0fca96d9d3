"""Clustering texts and labelling them."""

import time
from functools import partial
from statistics import median

from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.explain.clustering import cluster
from explorer.work import finish
from tests.benchmarks.corpora import corpus_of, recombined


def clustering(size):
    """Seconds for 30 clusters. The number of rounds varies, so three seeds are added up."""
    corpus = corpus_of(recombined(size))
    dataset = finish(Preparer().prepare(corpus, Settings(), with_map=False))
    started = time.process_time()
    for seed in range(3):
        finish(cluster(dataset, 30, seed))
    return time.process_time() - started


def one_label():
    """Seconds of processor time from a changed label to the map of the finished run."""
    from explorer.gui.state.labelling import give
    from tests.benchmarks.frames import Watched

    times = []
    with Watched() as app:
        app.open(recombined(30_000))
        app.painted_after(app.player.go_to_end)
        for row in range(5):
            labels = app.state.corpus.labels
            other = next(label for label in labels if label != labels[row])
            started = time.process_time()
            app.painted_after(partial(give, app.state, [row], other))
            times.append(time.process_time() - started)
    return median(times)
