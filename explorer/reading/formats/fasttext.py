"""fastText's lines: a text, with a word such as __label__good for each of its labels."""

import json
import re
from collections.abc import Iterator

from explorer import limits
from explorer.reading.bounds import too_long
from explorer.reading.file import File
from explorer.reading.formats.grids import fill, lines_of
from explorer.reading.table import Row, Table
from explorer.work import Work

# A comma ends a label. fastText's own examples put " , " between the label and the text.
_LABEL = re.compile(r"(?<!\S)(?:__label__[^\s,]+(?: , |,)?\s*)+", re.IGNORECASE)
_NAME = re.compile(r"__label__([^\s,]+)", re.IGNORECASE)
_COMMA = re.compile(r'(__label__[^\s,;]+,)(?:"((?:[^"]|"")*+)"$)?', re.IGNORECASE)
_PLAIN_LABEL = re.compile(r"^__label__[^\s,;]+,|(?<!\S)__label__[^\s,;]+(?!\S)", re.IGNORECASE)


def recognises(file: File) -> bool:
    lines = [line for line in file.opening.split("\n") if line.strip()]
    marked = [bool(_PLAIN_LABEL.search(line)) for line in lines]
    # An unmarked first line is a table's header if it has a tab, or a comma as the rows do.
    header = any(marked) and ("\t" in lines[0] or ("," in lines[0] and _COMMA.match(lines[-1])))
    return any(marked) and (marked[0] or (3 * sum(marked) >= len(lines) and not header))


def read(file: File) -> Work[Table]:
    text, source, notes = file.text, file.name, file.notes
    table = Table(source, ("text", "label"), True, [], [], notes, exported=True, label_column=1)

    def rows() -> Iterator[tuple[int, Row]]:
        for number, line in enumerate(lines_of(text), 1):
            if len(line) > limits.LINE_CHARACTERS:
                raise too_long(table.where(number))
            if not line.strip():
                notes.add("Empty lines are skipped.", number)
                continue
            labels = tuple(dict.fromkeys(_NAME.findall(" ".join(_LABEL.findall(line)))))
            if not labels:
                notes.add("A line with no __label__ is read as an unlabelled text.", number)
            if several := len(labels) > 1:
                table.names = ("text", "labels")
            quoted = (found := _COMMA.match(line)) and found[2]
            words = quoted.replace('""', '"') if quoted else _LABEL.sub("", line)
            yield number, (words, json.dumps(labels) if several else "".join(labels))

    yield from fill(table, rows(), text.count("\n") + 1)
    return table
