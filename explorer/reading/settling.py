"""What can be seen about the labels only once every file has been read."""

from collections import Counter, defaultdict
from itertools import chain

from explorer.corpus.corpus import Part, plain
from explorer.reading import clues
from explorer.reading.gathering import Gathered
from explorer.reading.spellings import commonest_spellings
from explorer.reading.table import COUNTED_ONCE, ROWS_A_SLICE
from explorer.work import Progress, Work

_FEWEST_WITHHELD = 4
"""Fewer test texts may well all be of one rare class."""
_UNLIKELY = 0.05


def settle_labels(gathered: Gathered) -> Work[None]:
    _clear_withheld(gathered)
    yield from _merge_spellings(gathered)
    yield from _merge_annotators(gathered)


def _clear_withheld(gathered: Gathered) -> None:
    """A blind test file gives every text a placeholder, such as -1 or 0, which is no label."""
    several_files = len(gathered.sources) > 1
    named = {id(table) for table in gathered.sources if "test" in table.source.lower()}
    if not (several_files and named) and Part.TEST not in gathered.parts:
        return
    labels = gathered.labels
    test = [
        row
        for row, (part, table) in enumerate(zip(gathered.parts, gathered.tables, strict=True))
        if part == Part.TEST or (several_files and id(table) in named)
    ]
    if len(test) < _FEWEST_WITHHELD or not (first := labels[test[0]]):
        return
    if any(labels[row] != first for row in test) or gathered.tables[test[0]].exported:
        return
    counts = Counter(filter(None, labels))
    counts[first] -= len(test)
    if len(+counts) < 2:
        return
    # 0 is usually a real class too, so only the odds against so many in a row give it away.
    zeros = plain(first[0]) == "0" and (counts[first] / counts.total()) ** len(test) < _UNLIKELY
    if zeros or (plain(first[0]) in clues.WITHHELD and not counts[first]):
        for row in test:
            labels[row] = None
        gathered.tables[test[0]].notes.add(
            f"Every test text has the label “{first[0]}”. That was taken as a placeholder, so the "
            "test texts are not labelled and will not be scored."
        )


def _merge_annotators(gathered: Gathered) -> Work[None]:
    """A labelling tool may export the same texts once for each annotator."""
    if len(gathered.sources) < 2:
        return
    ids = next((cells for name, cells in gathered.columns.items() if plain(name) == "id"), None)
    copies: dict[object, dict[int, int]] = defaultdict(dict)
    for row, text in enumerate(gathered.texts):
        if row % (10 * ROWS_A_SLICE) == 0:
            yield Progress("Comparing the files", row / len(gathered.texts))
        table = gathered.tables[row]
        identity = text, ids[row] if ids else gathered.lines[row], gathered.parts[row], table.names
        copies[identity].setdefault(id(table), row)
    groups = [[*rows.values()] for rows in copies.values() if len(rows) > 1]
    # Without ids, a short text may stand on the same line of two files by chance.
    if not groups or (not ids and 2 * sum(map(len, groups)) < len(gathered.texts)):
        return
    for first, *others in groups:
        given = [gathered.labels[row] for row in (first, *others)]
        answers = {frozenset(labels): labels for labels in given if labels}
        if len(answers) > 1:
            gathered.labels[first] = None
            gathered.note(first, "The files disagree about the label, so the text is not labelled.")
        elif answers:
            (gathered.labels[first],) = answers.values()
        for row in others:
            gathered.note(row, COUNTED_ONCE)
    repeats = {row for _, *others in groups for row in others}
    gathered.keep_only([row for row in range(len(gathered.texts)) if row not in repeats])


def _merge_spellings(gathered: Gathered) -> Work[None]:
    labels = gathered.labels
    counts: Counter[str] = Counter()
    for start in range(0, len(labels), 10 * ROWS_A_SLICE):
        yield Progress("Comparing labels", start / len(labels))
        some = labels[start : start + 10 * ROWS_A_SLICE]
        counts.update(chain.from_iterable(filter(None, some)))
    class_of = commonest_spellings(counts)
    respelt = {name for name in class_of if class_of[name] != name}
    sizes: Counter[str] = Counter()
    for name, count in counts.items():
        sizes[class_of[name]] += count
    # Among large classes, a class of one is usually a slip or a footer.
    lone = {name for name in sizes if sizes[name] == 1} if len(labels) > 3 * len(sizes) else set()
    for place, names in enumerate(labels if respelt or lone else ()):
        if place % ROWS_A_SLICE == 0:
            yield Progress("Merging labels", place / len(labels))
        for name in sorted(lone.intersection(names or ())):
            remark = f"No other text has the label “{name}”. Check that it is correct."
            gathered.note(place, remark)
        if names and not respelt.isdisjoint(names):
            labels[place] = tuple(dict.fromkeys(class_of[name] for name in names))
            for name in sorted(respelt.intersection(names)):
                remark = f"The label “{name}” was merged into “{class_of[name]}”."
                gathered.note(place, remark)
