"""From label cells to class names."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from explorer import limits
from explorer.corpus.corpus import Labels, plain
from explorer.errors import Refusal, message
from explorer.reading.options import NO_COLUMN, AmbiguousFile

JOINS = {",": "comma", "#": "hash", ";": "semicolon", "|": "pipe", " ": "space"}
"""The marks that may join several labels in a cell, with their names."""

_PYTHON_LIST = re.compile(r"[\[({]\s*('[^'\\]*'[\s,]*)+[\])}]")
_BARE_LIST = re.compile(r"\[[^\[\]{}\"']*\]")


def list_in(cell: str) -> list[object] | None:
    """The list that a cell spells: in JSON, as pandas saves it, in bare brackets, or as an object
    that holds one list or gives each name a 0 or 1."""
    if not cell.startswith(("[", "{", "(")):
        return None
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        if _BARE_LIST.fullmatch(cell):
            return list(re.split("[,;]" if re.search(r"[^\d\s]", cell[1:-1]) else " ", cell[1:-1]))
        return re.findall(r"'([^']*)'", cell) if _PYTHON_LIST.fullmatch(cell) else None
    if isinstance(value, list):
        return value
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), list):
        return inner
    flags = all(flag in (0, 1) for flag in value.values())
    return [name for name, flag in value.items() if flag] if flags else None


def labels_in(cell: str, listed: bool, mark: str = "") -> Labels:
    """A cell's labels. A `mark` joins several. In a `listed` column, so does a list of names."""
    if not (cell := cell.strip()):
        return None
    items = list_in(cell) if listed else list(cell.split(mark)) if mark else None
    if items is None:
        return (cell,)
    if any(isinstance(item, list | dict) for item in items):
        raise AmbiguousFile(
            message(
                "The labels {labels} mark parts of a text, or are not plain names. Choose "
                "another column with {--label-column}, or read the texts without labels with "
                "{--label-column none}.",
                labels=cell[:40],
            ),
            label_column=NO_COLUMN,
        )
    names = (str(item).strip() for item in items if item is not None)
    return tuple(dict.fromkeys(filter(None, names)))


def commonest_spellings(counts: Counter[str]) -> dict[str, str]:
    """Each label's class name: the commonest spelling of those that differ only in form."""
    commonest: dict[str, str] = {}
    class_of = {}
    for label, _ in counts.most_common():
        class_of[label] = commonest.setdefault(plain(label), label)
        if len(commonest) > limits.CLASSES:
            raise Refusal(
                message(
                    "There are more labels than the limit of {limit:,} classes. Choose the right "
                    "column with {--label-column}.",
                    limit=limits.CLASSES,
                )
            )
    return class_of


def class_names_of(paths: Sequence[Path]) -> list[str]:
    """One class name per file: the words of its name, or else of its path, that the others lack."""
    names = [path.name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path.absolute()) for path in paths]
    words = [re.split(r"([\W_])", name) for name in names]
    for end in (0, -1):
        while all(len(name) > 1 for name in words) and len({name[end] for name in words}) == 1:
            for name in words:
                del name[end]
    short = ["".join(name).strip("._- ") for name in words]
    return short if all(short) and len(set(short)) == len(short) else names
