"""The texts that the benchmarks use, from the public data beside the checkout."""

import csv
import os
from pathlib import Path

import numpy as np

from explorer.reading.reading import read
from explorer.work import finish
from tests.surroundings import SHARED

DATA = SHARED / "data"
REVIEWS = sorted(DATA.glob("reviews/*_labelled.txt"))
BANKING = [DATA / "banking77" / "train.csv", DATA / "banking77" / "test.csv"]
NETWORK = {"optimiser": "adam", "learning_rate": 0.001, "hidden": 8, "batch_size": 16}


def corpus_of(paths):
    return finish(read(paths)).corpus


def recombined(size):
    """A file of `size` texts, each half of one review and half of another of its class.

    One word of each gets a suffix from a long-tailed distribution, so that the vocabulary keeps
    growing with the size, as a real one does.
    """
    path = Path(os.environ["SGD_EXPLORER_HOME"]) / f"recombined-{size}.csv"
    if path.exists():
        return [path]
    reviews, random = corpus_of(REVIEWS), np.random.default_rng(0)
    words = {}
    for text, (label,) in zip(reviews.texts, reviews.labels, strict=True):
        words.setdefault(label, []).append(text.split())
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["text", "label"])
        for label, first, second, chance, suffix in zip(
            random.choice(list(words), size).tolist(),
            *random.integers(1500, size=(2, size)).tolist(),
            random.random(size).tolist(),
            random.zipf(1.6, size).tolist(),
            strict=True,
        ):
            one, other = words[label][first], words[label][second]
            text = one[: len(one) // 2 + 1] + other[len(other) // 2 :]
            text[int(chance * len(text))] += f"x{suffix}"
            table.writerow([" ".join(text), label])
    return [path]
