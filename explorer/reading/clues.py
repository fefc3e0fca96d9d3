"""What a column's name and cells suggest that it holds."""

import re
from collections.abc import Iterable, Sequence

from explorer.corpus.corpus import Part, plain
from explorer.reading.table import Row

# In each pair, a name of the first set outranks any of the second.
TEXT_NAMES = (
    {"text", "texts"},
    {"sentence", "review", "tweet", "message", "comment", "content", "document", "body"}
    | {"utterance", "query", "question", "phrase", "post", "headline", "sms", "texte", "texto"},
)
LABEL_NAMES = (
    {"label", "labels", "class"},
    {"category", "sentiment", "target", "intent", "topic", "genre", "polarity", "tag", "emotion"},
)
SPLIT_NAMES = {"split", "part", "partition", "set", "subset"}
PART_NAMED = {part.name.lower(): part for part in Part} | {
    "train": Part.TRAINING,
    "valid": Part.VALIDATION,
    "val": Part.VALIDATION,
    "dev": Part.VALIDATION,
    "development": Part.VALIDATION,
    "testing": Part.TEST,
}

TABLE_SUFFIXES = {
    ".csv", ".tsv", ".tab", ".json", ".jsonl", ".arff", ".xlsx", ".xls", ".ods", ".parquet",
}  # fmt: skip
_ABOUT_THE_DATA = re.compile(
    r"(.*[._ -])?(read[_ ]?me|licen[cs]e|copying|copyright|citation|changelog|credits)([._ -].*)?"
    r"|.*\.(md|pdf|names|html?|ipynb|py|png|jpe?g)|sample_?submission.*|dataset_infos?\.json",
    re.IGNORECASE,
)

FLAGS = {"0": False, "1": True, "false": False, "true": True}
WITHHELD = ("-1", "?", "none")
"""What stands for the labels of a contest's test texts."""

_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d+)?|\.\d+)([eE][-+]?\d+)?")


def part_in(name: str) -> Part | None:
    """The one part that the words of a file's name mention, as in reviews_dev or trainSet."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    parts = {PART_NAMED.get(word.lower()) for word in words} - {None, Part.UNUSED}
    return parts.pop() if len(parts) == 1 else None


def is_about_the_data(file_name: str) -> bool:
    """Whether a file is one of those that come beside the data, such as a README or a licence."""
    return bool(_ABOUT_THE_DATA.fullmatch(file_name))


def is_among(name: str, ranks: Iterable[set[str]]) -> bool:
    # Any cell may be asked about, and making a long one plain takes long.
    return len(name) < 1000 and any(plain(name) in names for names in ranks)


def filled(rows: Iterable[Row], column: int) -> list[str]:
    """The column's cells that are not empty, trimmed. Column -1 is each row's last."""
    return [cell for row in rows if column < len(row) and (cell := row[column].strip())]


def are_numbers(cells: Sequence[str]) -> bool:
    return bool(cells) and all(_NUMBER.fullmatch(cell) for cell in cells)


def are_ids(cells: Sequence[str]) -> bool:
    """Single words with a digit in them, all different."""
    return len(set(cells)) == len(cells) > 2 and all(
        " " not in cell and re.search(r"\d", cell[:40]) for cell in cells
    )


def are_repeated(cells: Sequence[str]) -> bool:
    """Short values that come again and again."""
    if not cells or sum(map(len, cells)) > 50 * len(cells):
        return False
    return len({cell.casefold() for cell in cells}) <= 0.7 * len(cells)


def could_be_labels(cells: Sequence[str]) -> bool:
    """Repeated values, or single words in a table too small for them to repeat."""
    few_words = 0 < len(cells) <= 12 and all(re.fullmatch(r"[\w-]{1,30}", cell) for cell in cells)
    return are_repeated(cells) or (few_words and not are_ids(cells))


def hints_at(name: str, ranks: Iterable[set[str]]) -> bool:
    """Whether a name is a usual one in the plural, or ends in one, as airline_sentiment does."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name) if len(name) < 40 else []
    last = words[-1].lower() if 0 < len(words) <= 3 else ""
    return any(is_among(word, ranks) for word in (last, re.sub("ies$", "y", last).rstrip("s")))


def continues_header(row: Row) -> bool:
    """Whether a row is the last that a survey tool writes between the names and the answers."""
    return any(cell.casefold().startswith(('{"importid"', "open-ended response")) for cell in row)


def is_total(row: Row) -> bool:
    """Whether a row has a word such as "Total", and otherwise only numbers."""
    cells = [plain(cell).rstrip(":%") for cell in row if cell.strip()]
    words = [cell for cell in cells if not _NUMBER.fullmatch(cell.replace(",", ""))]
    return len(words) == 1 and words[0] in ("total", "totals", "grand total", "sum")
