"""The texts that the benchmarks use, from the public data beside the checkout."""

from pathlib import Path

from explorer.corpus.reading import read
from explorer.work import finish

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
REVIEWS = sorted(DATA.glob("reviews/*_labelled.txt"))


def corpus_of(paths):
    return finish(read(paths)).corpus
