"""fastText's lines: a text, with a word such as __label__good for each of its labels."""

import json
import re

from explorer.reading.delimited import split_lines
from explorer.reading.screening import check_line_lengths, check_record_count
from explorer.reading.table import ROWS_A_SLICE, Notes, Table
from explorer.work import Progress, Work

# A comma ends a label. fastText's own examples put " , " between the label and the text.
_LABEL = re.compile(r"(?<!\S)(?:__label__[^\s,]+(?: , |,)?\s*)+", re.IGNORECASE)
_NAME = re.compile(r"__label__([^\s,]+)", re.IGNORECASE)
_PLAIN_LABEL = re.compile(r"^__label__[^\s,;]+,|(?<!\S)__label__[^\s,;]+(?!\S)", re.IGNORECASE)


def recognises(opening: str) -> bool:
    lines = [line for line in opening.split("\n") if line.strip()]
    marked = [bool(_PLAIN_LABEL.search(line)) for line in lines]
    # A tab in an unmarked first line makes it the header of a table.
    return any(marked) and (marked[0] or (3 * sum(marked) >= len(lines) and "\t" not in lines[0]))


def read(text: str, source: str, notes: Notes) -> Work[Table]:
    check_line_lengths(text, source)
    yield from check_record_count(text, source)
    lines = yield from split_lines(text, source, keep_ends=False)
    table = Table(source, ("text", "label"), True, [], [], notes)
    several = False
    every_label = []
    for place, line in enumerate(lines):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Finding the labels of {source}", place / len(lines))
        if line.isspace():
            notes.add("empty, skipped.", place + 1)
            continue
        labels = tuple(dict.fromkeys(_NAME.findall(" ".join(_LABEL.findall(line)))))
        if not labels:
            notes.add("no __label__, so the text is not labelled.", place + 1)
        several = several or len(labels) > 1
        every_label.append(labels)
        table.rows.append((_LABEL.sub("", line), labels[0] if labels else ""))
        table.lines.append(place + 1)
    for place, labels in enumerate(every_label if several else ()):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Listing the labels of {source}", place / len(every_label))
        table.rows[place] = (table.rows[place][0], json.dumps(labels) if labels else "")
    table.names = ("text", "labels" if several else "label")
    table.exported = True
    return table
