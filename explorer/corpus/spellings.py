"""From label cells to class names."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from explorer import limits
from explorer.corpus import clues
from explorer.corpus.corpus import Labels
from explorer.errors import Refusal


def labels_in(cell: str, listed: bool) -> Labels:
    """A cell's labels. In a `listed` column, a JSON list of names gives several, or none."""
    cell = cell.strip()
    if listed and cell.startswith("["):
        try:
            names = json.loads(cell)
        except (ValueError, RecursionError):
            return (cell,)
        return tuple(str(name).strip() for name in names)
    return (cell,) if cell else None


def commonest_spellings(counts: Counter[str]) -> dict[str, str]:
    """Each label's class name: the commonest spelling of those that differ only in form."""
    commonest: dict[str, str] = {}
    class_of = {}
    for label, _ in counts.most_common():
        class_of[label] = commonest.setdefault(clues.plain(label), label)
        if len(commonest) > limits.CLASSES:
            raise Refusal(
                f"There are more labels than the limit of {limits.CLASSES:,} classes. "
                "Choose the right column with --label-column."
            )
    return class_of


def class_names_of(paths: Sequence[Path]) -> list[str]:
    """A class name a file: the words of its name, or else its path, that the others lack."""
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
