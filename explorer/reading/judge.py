"""Weighing candidate readings on a sample, by the same few questions, and choosing among them.

Do the texts look like texts? Do the labels repeat, and look like labels? Do the rows agree?
Is anything that looks like a label left in the text?
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from explorer.reading import clues
from explorer.reading.options import AmbiguousFile
from explorer.reading.spellings import JOINS, list_in

T = TypeVar("T")

CLOSE = 0.6
"""A reading with more than this share of the best one's weight is a close call."""
AS_IT_STANDS = 0.5
"""The weight of leaving a line or a cell whole: a sure cut beats it, and a fair one is close."""

_CODE = re.compile(r"[-+−]?\d+(\.\d+)?|\w+[:_][\w:]+")
_NAME = re.compile(r"[-+−#@]?\w[\w:/&.+ -]{0,39}")
_USUAL_CLASS = re.compile(r"pos(itive)?|neg(ative)?|neu(tral)?|spam|ham|good|bad|true|false", re.I)
_OPENER = re.compile(r"an?|the|i|we|you|he|she|it|they|my|this|how|wh(at|o|y|en|ere|ich)|is", re.I)


def decide(weights: Mapping[T, float], doubt: Callable[[list[T]], AmbiguousFile]) -> T:
    """The clear winner. A close call raises `doubt` of the rivals, the likeliest first."""
    best, *others = sorted(weights, key=lambda reading: -weights[reading])
    if rivals := [other for other in others if weights[other] > CLOSE * weights[best]]:
        raise doubt([best, *rivals])
    return best


def as_texts(cells: Sequence[str], rows: int) -> float:
    """The weight of the filled cells of `rows` rows as texts: letters, less for repeats and ids."""
    if not cells:
        return 0.0
    letters = sum(sum(map(str.isalpha, cell[:100])) for cell in cells[:100]) / len(cells[:100])
    spaced = sum(" " in cell for cell in cells) / len(cells)
    variety = len(set(cells)) / len(cells)
    unlike = clues.are_ids(cells) or all(map(list_in, cells))
    return letters * (0.2 + spaced) * (0.2 + variety) * len(cells) / rows * (0.1 if unlike else 1)


def as_labels(cells: Sequence[str], rows: int) -> float:
    """Likewise as labels, from 0 to 1. Where a cell has several, it is they that must repeat."""
    mark = next((mark for mark in JOINS if as_joined(set(cells), mark) == 1), None)
    names = [
        str(name).strip()
        for cell in cells
        for name in list_in(cell) or (cell.split(mark) if mark else [cell])
    ]
    if not clues.could_be_labels(names):
        return 0.0
    weight = 0.25 if len(set(names)) == 1 else 1.0 if clues.are_repeated(names) else 0.5
    measured = clues.are_numbers(names) and any(re.search(r"\.\d*[1-9]", name) for name in names)
    return weight / 2 if measured or 10 * len(cells) < rows else weight


def as_joined(cells: Collection[str], mark: str) -> float:
    """The weight of cutting a column's distinct cells at `mark`: the parts recur apart."""
    cut = [[part.strip().casefold() for part in cell.split(mark)] for cell in cells]
    joined = [parts for parts in cut if len(parts) > 1 and all(parts)]
    halves = all(len(parts) == 2 and parts[1] == "5" for parts in joined)
    if not joined or halves or any(len(part) > 50 for parts in joined for part in parts):
        return 0.0
    # As in FOOD#PRICE: where each place has its own names, the whole is one class.
    even = len(set(map(len, cut))) == 1
    if even and {parts[0] for parts in cut}.isdisjoint(parts[-1] for parts in cut):
        return 0.0
    uses = Counter(part for parts in cut for part in set(parts))
    used = [part for parts in joined for part in parts]
    recurring = sum(uses[part] > 1 for part in used) / len(used)
    if mark == " ":
        # Many a class has several words, such as "very good".
        return 0.5 if all(uses[part] > 2 or [part] in cut for part in set(used)) else 0.0
    numbered = all(part.isdecimal() for part in uses)
    if recurring > 0.7 or (numbered and any(len(parts) > 2 for parts in joined)):
        return 1.0
    return 0.5 if numbered or recurring >= 0.4 else 0.0


def as_cut(pairs: Sequence[tuple[str, str]], rows: int, marked: bool, leads: bool) -> float:
    """The weight of the (text, label) pairs cut from `rows` lines, at a mark or else a space.

    `leads` is whether the label came before the text.
    """
    pairs = [(text, label) for text, label in pairs if _NAME.fullmatch(label)]
    # Of a code such as NUM:date, the first part is enough to repeat.
    counts = Counter(label.casefold().split(":")[0] for _, label in pairs)
    recurring = sum(count > 1 for count in counts.values())
    if len(pairs) < 0.8 * rows or recurring < 2 or len(counts) > 0.7 * len(pairs):
        return 0.0

    def share(holds: Callable[[str, str], object]) -> float:
        return sum(bool(holds(text, label)) for text, label in pairs) / len(pairs)

    if share(lambda text, _: " " in text or not text.isascii()) < 0.5:
        return 0.0
    capitals = share(lambda text, _: text[0].isupper() and not text.isupper()) > 0.8
    # In NUM:date the second part is more of the label, but in good:The it begins the text.
    tails = [label.partition(":")[2] for _, label in pairs if ":" in label]
    opens = sum(map(bool, map(_OPENER.fullmatch, tails))) > 0.2 * len(tails)
    if 2 * len(tails) > rows and (opens or not (capitals or clues.are_repeated(tails))):
        return 0.0
    coded = share(lambda _, label: _CODE.fullmatch(label) or _USUAL_CLASS.fullmatch(label)) > 0.6
    steady = sum(count == 1 for count in counts.values()) <= 0.05 * len(pairs)
    if marked or coded:
        return 1.0 if len(pairs) >= 0.95 * rows and (steady or len(counts) < 10) else 0.5
    if not steady or share(lambda _, label: _OPENER.fullmatch(label) or label[-1] == ".") > 0.3:
        return 0.0
    if share(lambda _, label: label[0] in "#@") > 0.8:
        return 0.5
    if not leads:
        # A word after the end of a sentence is no part of it.
        return float(share(lambda text, _: text.rstrip()[-1] in ".!?") > 0.8)
    if capitals and share(lambda _, label: label.islower()) > 0.8:
        return 1.0
    words = {word for text, _ in pairs for word in text.casefold().split()}
    return 0.5 if rows >= 8 and share(lambda _, label: label.casefold() in words) < 0.7 else 0.0


def implausible(sizes: Mapping[str, int]) -> str:
    """What is wrong with classes of these sizes, if they can hardly be meant."""
    for name in sizes:
        if name[0] + name[-1] in ("[]", "{}") and re.search("[\"',:]", name):
            return f"The class “{name[:40]}” looks like a list or an object."
    once = sum(size == 1 for size in sizes.values())
    if len(sizes) >= 30 and 2 * once > len(sizes):
        return f"{once:,} of the {len(sizes):,} classes are used only once."
    return ""
