"""Small seeded problems and corpora for the tests, and ways to read what comes of them."""

import csv
import errno
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

from explorer.corpus.corpus import Corpus
from explorer.engine.plan import Plan
from explorer.engine.problem import Problem
from explorer.engine.run import train
from explorer.engine.settings import TrainSettings
from explorer.engine.task import Task
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.run_cache import RunCache
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.work import finish


def random_counts(classes=2, *, texts=11, features=9, multi_label=False, density=0.5):
    """Dense (texts, features) counts, with two empty texts, and (texts, classes) memberships."""
    random = np.random.default_rng(classes)
    counts = random.poisson(density, (texts, features)).astype(float)
    counts[[2, -1]] = 0
    if multi_label:
        return counts, random.random((texts, classes)) < 0.4
    return counts, np.eye(classes, dtype=bool)[random.permutation(texts) % classes]


def problem_of(counts, members, output, *, multi_label=False, validation=0):
    """Classes are c0, c1, … and features w0, w1, …; the last `validation` texts are held out."""
    rows, cut = np.arange(len(counts)), len(counts) - validation
    classes = tuple(f"c{number}" for number in range(members.shape[1]))
    return Problem.of(
        csr_array(counts),
        members,
        [rows[:cut], rows[cut:], rows[:0]],
        task=Task.of(classes, multi_label=multi_label),
        features=[f"w{number}" for number in range(counts.shape[1])],
        output=output,
    )


def trained(problem, interventions=(), **settings):
    """W and b at the end of the run, after any hidden layer's."""
    plan = Plan(len(problem.training), TrainSettings(**settings), interventions)
    model = finish(train(problem, plan, plan.last_step)).model.prediction_model()
    return tuple(own for layer in model.layers for own in (layer.weights, layer.bias))


def corpus_of(texts, labels, **details):
    """Each label is one class's name, a tuple of names, or None."""
    return Corpus.of(texts, [(own,) if isinstance(own, str) else own for own in labels], **details)


def sample_corpus(name):
    return Sample.named(name).load()[0]


def write_table(path, texts, labels):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(texts, labels, strict=True)])
    return path


def random_corpus(classes=2, *, texts=60, multi_label=False):
    """Texts of shared words and of words that lean to their classes, c0, c1, …"""
    random = np.random.default_rng(classes)
    written, labels = [], []
    for row in range(texts):
        own = np.flatnonzero(random.random(classes) < 0.4) if multi_label else [row % classes]
        words = [*random.integers(0, 30, 5), *(4 * c + random.integers(0, 5) for c in [*own] * 2)]
        written.append(" ".join(f"w{word}" for word in words))
        labels.append(tuple(f"c{number}" for number in own))
    return Corpus.of(written, labels)


def unbalanced_corpus(classes=2, *, texts=120):
    """A random corpus in which the last class keeps only a fifth of its texts."""
    whole = random_corpus(classes, texts=texts)
    rows = [row for row in range(texts) if (row + 1) % classes or row // classes % 5 == 0]
    return Corpus.of([whole.texts[row] for row in rows], [whole.labels[row] for row in rows])


def dataset_of(corpus, **settings):
    return finish(Preparer().prepare(corpus, Settings(**settings)))


def snapshots(corpus, steps, **settings):
    """The run at each of `steps`, where None is the last."""
    cache, experiment = RunCache(), Experiment(corpus, Settings(**settings))
    plan = experiment.plan(finish(cache.dataset(experiment)).trainable())
    points = [Fraction(plan.settings.epochs) if s is None else plan.epochs_at(s) for s in steps]
    return [finish(cache.frame(experiment, point)).snapshot for point in points]


def weight(run, word):
    """A word's row of weights in a snapshot."""
    return run.weights[run.problem.features.index(word)]


def margins(run):
    """Each training text's margin, in a snapshot with one column of weights."""
    texts = run.problem.training
    return (texts.matrix @ run.weights + run.bias)[:, 0] * (2 * texts.targets[:, 0] - 1)


def pairs(reading):
    """Each text that was read, with its first label."""
    corpus = reading.corpus
    labels = [labels and labels[0] for labels in corpus.labels]
    return list(zip(corpus.texts, labels, strict=True))


def as_number(shown):
    """A figure as it is shown, which may have a real minus sign."""
    return float(shown.replace("−", "-"))


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def long_texts(count=60):
    """Texts of much filler and one word that tells their class, and their labels."""
    random, labels = np.random.default_rng(0), ["bad", "good"] * (count // 2)
    filler = (" ".join(f"w{word}" for word in random.integers(0, 30, 300)) for _ in labels)
    return [f"{words} {label}" for words, label in zip(filler, labels, strict=True)], labels


def train_and_test_files(folder, test_labels):
    """Test texts that are bad, good, good and so on, of which the first repeats a training text."""
    texts = [f"{word} film{number}" for number in range(8) for word in ("bad", "good")]
    tests = ["Bad film0!", *(f"good one{number}" for number in range(len(test_labels) - 1))]
    train = write_table(folder / "train.csv", texts, ["negative", "positive"] * 8)
    return train, write_table(folder / "test.csv", tests, test_labels)
