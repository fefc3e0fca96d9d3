"""The half of an exported script that holds the training texts and turns them into vectors."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from explorer.experiment.dataset import Dataset
from explorer.features.settings import FeatureSettings
from explorer.features.stemming import stem_of
from explorer.features.tokens import NEGATED, NEGATIONS, STOP_WORDS, is_mark, tokens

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
        [
            *_stem_table(texts, settings),
            _terms_function(texts, settings),
            _vectorise_function(settings),
        ],
        f"# Each row is a training text and its labels.\n{_listed('TEXTS', entries, '({})')}\n\n"
        "features, vectors = vectorise([text for text, labels in TEXTS])",
    )


def _listed(name: str, entries: Sequence[str], shape: str = "{}") -> str:
    return "\n".join([f"{name} = [", *(f"    {shape.format(entry)}," for entry in entries), "]"])


def _pattern(settings: FeatureSettings) -> str:
    if settings.split_on_spaces:
        return r"\S+"
    return _WORD + (r"|\S" if settings.punctuation or settings.negation else "")


def _words(text: str, settings: FeatureSettings) -> list[str]:
    """What the script's pattern finds."""
    text = text if settings.keep_case else text.lower()
    return re.findall(_pattern(settings), text.replace("’", "'"))


def _plainly_cut(texts: Sequence[str], settings: FeatureSettings) -> bool:
    """Whether one short pattern finds the app's tokens. Emoji and some scripts need more."""
    if settings.negation and settings.split_on_spaces:
        return False
    marks = settings.punctuation or settings.negation
    as_written = settings.changed(stop_words=False, negation=False, stem="none", punctuation=marks)
    for text in texts:
        words = _words(text, settings)
        if words != tokens(text, as_written):
            return False
        # The script's negation would take an emoji for a punctuation mark.
        if settings.negation and not all(word[0].isalnum() or is_mark(word) for word in words):
            return False
    return True


def _stem_table(texts: Sequence[str], settings: FeatureSettings) -> list[str]:
    if settings.stem == "none":
        return []
    words = sorted({word for text in texts for word in _words(text, settings)})
    stems = {word: stem_of(word, settings.stem) for word in words}
    rows = [f"    {word!r}: {stem!r}," for word, stem in stems.items() if stem != word]
    comment = "# The words of the training texts that the Snowball stemmer changes."
    return ["\n".join([comment, "STEMS = {", *rows, "}"])]


def _negation_lines(settings: FeatureSettings) -> list[str]:
    stem = "word" if settings.stem == "none" else "STEMS.get(word, word)"
    keep = [f'marked.append(("{NEGATED}" if negated else "") + {stem})']
    if settings.stop_words:
        keep = ["if word.lower() not in stop_words:", f"    {keep[0]}"]
    return [
        "marked, negated = [], False",
        "for word in words:",
        "    if not word[0].isalnum():  # a punctuation mark ends the negation",
        "        negated = False",
        *["        continue"] * (not settings.punctuation),
        *(f"    {line}" for line in keep),
        f"""    if word.lower() in {NEGATIONS!r} or word.lower().endswith("n't"):""",
        "        negated = True",
        "words = marked",
    ]


def _terms_function(texts: Sequence[str], settings: FeatureSettings) -> str:
    text = "text" if settings.keep_case else "text.lower()"
    if any("’" in each for each in texts):
        text += """.replace("’", "'")"""
    lines = [f'words = re.findall(r"{_pattern(settings)}", {text})']
    if settings.stop_words:
        lines.append(f"stop_words = {' '.join(sorted(STOP_WORDS))!r}.split()")
    if settings.negation:
        lines += _negation_lines(settings)
    else:
        if settings.stop_words:
            lines.append("words = [word for word in words if word.lower() not in stop_words]")
        if settings.stem != "none":
            lines.append("words = [STEMS.get(word, word) for word in words]")
    terms = [
        "words",
        '[f"{a} {b}" for a, b in zip(words, words[1:])]',
        '[f"{a} {b} {c}" for a, b, c in zip(words, words[1:], words[2:])]',
    ]
    lines.append(f"return {' + '.join(terms[: settings.ngrams])}")
    return "def terms(text):\n" + indent("\n".join(lines), "    ")


def _vectorise_function(settings: FeatureSettings) -> str:
    kept = "counts"
    if settings.min_count > 1:
        kept = f"term for term in counts if counts[term] >= {settings.min_count}"
    features = f"sorted({kept})"
    if settings.ngrams > 1:
        features = f'sorted({features}, key=lambda term: (term.count(" "), term.split(" ")))'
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
