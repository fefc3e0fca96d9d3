"""Sentiment Treebank trees, such as (3 (2 It) (4 shines)): the root has the label."""

import re
from collections.abc import Iterator

from explorer.errors import Refusal, message
from explorer.reading.file import File
from explorer.reading.formats.grids import fill, lines_of
from explorer.reading.table import Row, Table
from explorer.work import Work

_START = re.compile(r"\s*\((-?\d+) +(?=\(-?\d+ |[^\s()]+\)\s*$)")
_LEAF = re.compile(r"\(-?\d++ ++([^()]++)\)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def recognises(file: File) -> bool:
    lines = [line for line in file.opening.split("\n") if line.strip()][:5]
    return bool(lines) and all(map(_START.match, lines))


def read(file: File) -> Work[Table]:
    table = Table(
        file.name, ("text", "label"), True, [], [], file.notes, text_column=0, label_column=1
    )
    file.notes.add("Each line is a tree. Its root gives the label, and its leaves give the text.")

    def rows() -> Iterator[tuple[int, Row]]:
        for number, line in enumerate(lines_of(file.text), 1):
            if not line.strip():
                continue
            root = _START.match(line)
            if root is None or line.count("(") != line.count(")"):
                raise Refusal(
                    message(
                        "{where}, is not a whole tree. Correct the line, or read the file as one "
                        "text per line with {--separator none}.",
                        where=table.where(number),
                    )
                )
            words = (_BRACKETS.get(word, word) for word in _LEAF.findall(line))
            yield number, (re.sub(r"\\([/*])", r"\1", " ".join(words)), root[1])

    yield from fill(table, rows(), file.text.count("\n") + 1)
    return table
