"""The half of an exported script that holds the training texts and turns them into vectors."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from explorer.experiment.dataset import Dataset
from explorer.features.settings import FeatureSettings
from explorer.features.tokens import STOP_WORDS, tokens

_WORD = r"[^\W_]+(?:'[^\W_]+)*"
_SPARSE = '"""Return the features, and for each text the indices and values of its features."""'


class DataParts(NamedTuple):
    imports: str
    functions: list[str]
    table: str
    """Defines TEXTS, whose rows start with a text and its labels; `features`; and `vectors`."""


def data_parts(dataset: Dataset) -> DataParts:
    rows = dataset.trainable().training.rows.tolist()
    texts = [dataset.corpus.texts[row] for row in rows]
    entries = [
        f"{text!r}, {list(dataset.corpus.labels[row] or ())!r}"
        for text, row in zip(texts, rows, strict=True)
    ]
    settings = dataset.vocabulary.settings
    if settings.designs or dataset.input_plane or not _plainly_cut(texts, settings):
        return _as_numbers(dataset, entries)
    return DataParts(
        "import re\nfrom collections import Counter\n\n",
        [_terms_function(texts, settings), _vectorise_function(settings)],
        f"# Each row is a training text and its labels.\n{_listed('TEXTS', entries, '({})')}\n\n"
        "features, vectors = vectorise([text for text, labels in TEXTS])",
    )


def _listed(name: str, entries: Sequence[str], shape: str = "{}") -> str:
    return "\n".join([f"{name} = [", *(f"    {shape.format(entry)}," for entry in entries), "]"])


def _pattern(settings: FeatureSettings) -> str:
    return _WORD + (r"|\S" if settings.punctuation else "")


def _plainly_cut(texts: Sequence[str], settings: FeatureSettings) -> bool:
    """Whether one short pattern finds the app's tokens. Emoji and some scripts need more."""
    find, keeping_all = re.compile(_pattern(settings)).findall, settings.changed(stop_words=False)
    return all(
        find((text if settings.keep_case else text.lower()).replace("’", "'"))
        == tokens(text, keeping_all)
        for text in texts
    )


def _terms_function(texts: Sequence[str], settings: FeatureSettings) -> str:
    text = "text" if settings.keep_case else "text.lower()"
    if any("’" in each for each in texts):
        text += """.replace("’", "'")"""
    lines = [f'words = re.findall(r"{_pattern(settings)}", {text})']
    if settings.stop_words:
        lines.append(f"stop_words = {' '.join(sorted(STOP_WORDS))!r}.split()")
        lines.append("words = [word for word in words if word.lower() not in stop_words]")
    pairs = ' + [f"{a} {b}" for a, b in zip(words, words[1:])]' if settings.ngrams == 2 else ""
    return "def terms(text):\n" + indent("\n".join([*lines, f"return words{pairs}"]), "    ")


def _vectorise_function(settings: FeatureSettings) -> str:
    kept = "counts"
    if settings.min_count > 1:
        kept = f"term for term in counts if counts[term] >= {settings.min_count}"
    features = f"sorted({kept})"
    if settings.ngrams == 2:
        features = f'sorted({features}, key=lambda term: (" " in term, term.split(" ")))'
    lines = [
        _SPARSE,
        "bags = [Counter(terms(text)) for text in texts]",
        "counts = Counter(term for bag in bags for term in bag.elements())",
        f"features = {features}",
        "index = {term: number for number, term in enumerate(features)}",
    ]
    values = ["x = np.array([bag[term] for term in known], float)"]
    if settings.values == "presence":
        values = ["x = np.ones(len(known))"]
    if settings.values == "tfidf":
        lines += [
            "# df is the document frequency: the number of texts that contain a term.",
            "df = Counter(term for bag in bags for term in bag)",
            "idf = {term: np.log((1 + len(texts)) / (1 + df[term])) + 1 for term in features}",
        ]
        values = ["x = np.array([bag[term] * idf[term] for term in known])", "x /= np.sqrt(x @ x)"]
    lines += [
        "vectors = []",
        "for bag in bags:",
        "    known = [term for term in bag if term in index]",
        *(f"    {line}" for line in values),
        "    vectors.append(([index[term] for term in known], x))",
        "return features, vectors",
    ]
    return "def vectorise(texts):\n" + indent("\n".join(lines), "    ")


def _as_numbers(dataset: Dataset, entries: Sequence[str]) -> DataParts:
    problem = dataset.trainable()
    matrix = problem.training.matrix
    places, values, starts = matrix.indices.tolist(), matrix.data.tolist(), matrix.indptr.tolist()
    rows = [
        f"{entry}, {places[start:end]}, {values[start:end]}"
        for entry, start, end in zip(entries, starts, starts[1:], strict=False)
    ]
    table = (
        f"{_listed('features', [repr(feature) for feature in problem.features])}\n\n"
        "# Each row is a training text, its labels, and its features' indices and values.\n"
        f"{_listed('TEXTS', rows, '({})')}\n\n"
        "vectors = [(words, np.array(values)) for text, labels, words, values in TEXTS]"
    )
    return DataParts("", [], table)
