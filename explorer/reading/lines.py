"""Labels for files of one text per line: in each line, in another file, or in the file's name."""

import re
from collections.abc import Sequence
from pathlib import Path

from explorer.errors import Option, Refusal, message
from explorer.reading import clues, judge
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions
from explorer.reading.spellings import class_names_of
from explorer.reading.table import ROWS_A_SLICE, Table
from explorer.work import Progress, Work

_CUTS = {
    "first-word": re.compile(r"(?P<label>\S*[^\s:])\s+(?P<text>.+)", re.DOTALL),
    "before-colon": re.compile(r"(?P<label>[^:]{1,40}):(?!//)\s*(?P<text>.+)", re.DOTALL),
    "after-at": re.compile(r"(?P<text>.+)@\s*(?P<label>[^@]+)", re.DOTALL),
    "last-word": re.compile(r"(?P<text>.+)\s(?P<label>\S+)", re.DOTALL),
}
PLACES = (*_CUTS, "other-file", "file-name", NO_COLUMN)


def label_lines(
    tables: list[Table], paths: Sequence[Path], options: ReadOptions
) -> Work[list[Table]]:
    """Give tables of one column a second, of labels. A table of labels alone is used up."""
    place = options.labels_in
    if not tables or place == NO_COLUMN:
        return tables
    single = [table for table in tables if len(table.names) == 1]
    if place in (None, "other-file") and len(single) == len(tables):
        of_labels = [table for table in tables if _holds_labels(table, bool(place))]
        if 2 * len(of_labels) == len(tables):
            of_texts = [table for table in tables if all(table is not other for other in of_labels)]
            for texts, labels in zip(of_texts, of_labels, strict=True):
                _pair(texts, labels)
            return of_texts
    if place == "other-file":
        raise Refusal(
            message("{--labels-in other-file} needs one file of labels for each file of texts.")
        )
    for table in single if place != "file-name" else ():
        if (label_place := place or _find_cut(table)) != NO_COLUMN:
            yield from _cut(table, label_place)
    by_name = len(tables) > 1 and options.label_column is None and place is None
    if (by_name or place == "file-name") and all(len(table.names) == 1 for table in tables):
        for table, name in zip(tables, class_names_of(paths), strict=True):
            table.notes.add(f"Its texts are labelled “{name}”, because of the file's name.")
            table.rows = [(row[0], name) for row in table.rows]
            _declare(table, "file-name")
    return tables


def _declare(table: Table, place: str) -> None:
    table.names, table.separator, table.labels_in = (table.names[0], "label"), "", place
    table.text_column, table.label_column = 0, 1


def _holds_labels(table: Table, told: bool) -> bool:
    cells = clues.filled(table.sample(), 0)
    brief = all(len(cell.split()) <= 3 and not cell.endswith((".", "!", "?")) for cell in cells)
    return brief and (told or clues.are_numbers(cells) or judge.as_labels(cells, len(cells)) == 1)


def _pair(texts: Table, labels: Table) -> None:
    if len(texts.rows) == len(labels.rows):
        cells = [row[0] for row in labels.rows]
    elif texts.lines[-1] == labels.lines[-1]:
        # An empty line stands for a missing text or label.
        on_line = dict(zip(labels.lines, labels.rows, strict=True))
        cells = [on_line.get(line, ("",))[0] for line in texts.lines]
    else:
        raise AmbiguousFile(
            message(
                "{labels} seems to hold the labels of {texts}, but it has {label_count:,} labels "
                "for {text_count:,} texts. Give each text one line in both files, or make each "
                "file a class with {--labels-in file-name}.",
                labels=labels.source,
                texts=texts.source,
                label_count=len(labels.rows),
                text_count=len(texts.rows),
            )
        )
    texts.rows = [(row[0], cell) for row, cell in zip(texts.rows, cells, strict=True)]
    texts.notes.add(f"Its labels are the lines of {labels.source}.")
    _declare(texts, "other-file")


def _find_cut(table: Table) -> str:
    lines = clues.filled(table.sample(), 0)
    weights = {NO_COLUMN: judge.AS_IT_STANDS}
    for place, pattern in _CUTS.items():
        pairs = [
            (cut["text"], cut["label"].strip()) for cut in map(pattern.fullmatch, lines) if cut
        ]
        # After a space, an @ may begin somebody's name.
        marked = "word" not in place and 2 * sum(" @" in line for line in lines) < len(lines)
        weights[place] = judge.as_cut(pairs, len(lines), marked, pattern.groupindex["label"] == 1)
    if weights["first-word"] >= weights["before-colon"]:
        # The rest of a code such as NUM:date would be left in the text.
        del weights["before-colon"]

    def doubt(places: list[str]) -> AmbiguousFile:
        place = next(place for place in places if place != NO_COLUMN)
        return AmbiguousFile(
            message(
                "Each line of {source} may hold its own label. If it does, use {option}. If it "
                "does not, use {--labels-in none}.",
                source=table.source,
                option=Option("labels_in", place),
            ),
            labels_in=place,
        )

    place = judge.decide(weights, doubt)
    if place != NO_COLUMN:
        table.notes.add(
            message(
                "Each line was taken to hold its own label, as with {option}. To keep the whole "
                "line as the text, use {--labels-in none}.",
                option=Option("labels_in", place),
            )
        )
    return place


def _cut(table: Table, place: str) -> Work[None]:
    match, missed = _CUTS[place].fullmatch, []
    for at, row in enumerate(table.rows):
        if at % ROWS_A_SLICE == 0:
            yield Progress(f"Finding the labels of {table.source}", at / len(table.rows))
        if cut := match(row[0].strip()):
            table.rows[at] = cut["text"], cut["label"]
        else:
            table.rows[at] = row[0], ""
            missed.append(table.lines[at])
    if len(missed) == len(table.rows):
        raise Refusal(
            message(
                "No line of {source} has a label where {option} expects one.",
                source=table.source,
                option=Option("labels_in", place),
            )
        )
    if missed:
        table.notes.add("A line with no label is read as an unlabelled text.", *missed)
    _declare(table, place)
