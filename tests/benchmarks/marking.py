"""Marking a class of 200 against a key, a starter and a test file."""

import os
from pathlib import Path

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus
from tests.benchmarks.engine import seconds
from tests.marking.handing_in import (
    GIVEN,
    TEST,
    hand_in,
    marked,
    right_answers,
    write_key,
    write_texts,
)


def whole_class(students=200):
    """All have their own seed, rate and added texts, and every tenth trains on the test texts."""
    home = Path(os.environ["SGD_EXPLORER_HOME"]) / "marking"
    for seed in range(students):
        texts = [f"remark {n} of student {seed}" for n in range(10)]
        if seed % 10 == 0:
            texts = [f"{text} {seed}" for text in TEST.texts]
        corpus = edits.join(GIVEN, Corpus.of(texts, TEST.labels[: len(texts)]))
        path, rate = home / "class" / f"{seed}.sgdx", (50 + seed) / 1000
        hand_in(path, corpus, answers=right_answers(seed), seed=seed, learning_rate=rate)
    starters = [write_key(home), hand_in(home / "starter.sgdx")]
    test = [write_texts(home / "hidden.csv")]

    def mark():
        rows = marked([home / "class"], starters, test).values()
        assert sum(bool(row["problem"]) for row in rows) == len(range(0, students, 10))

    return seconds(mark, repeats=1)[0]
