"""Weka's ARFF files."""

import re
from collections.abc import Iterator

from explorer.errors import Refusal
from explorer.reading import clues
from explorer.reading.file import File
from explorer.reading.formats.grids import as_cell, fill, lines_of
from explorer.reading.table import Table
from explorer.work import Work

_DECLARATION = re.compile(r"^[ \t]*@(relation|attribute)[ \t]", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(r"""(@attribute)\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_QUOTED_OR_MARK = re.compile(
    r"""((?<![^\s,])(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"))|(\s*+%.*)|\s*+,\s*+| *+\t\s*+"""
)
_WEIGHT = re.compile(r"[,\s]\{\s*[\d.eE+-]+\s*\}$")


def _with_commas(line: str) -> str:
    """Outside quotes, Weka takes a tab as a comma and % as the start of a comment."""
    if "%" not in line and "\t" not in line:
        return line
    return _QUOTED_OR_MARK.sub(lambda found: found[1] or ("" if found[2] else ","), line)


def recognises(file: File) -> bool:
    opening = file.opening
    kinds = {kind.lower() for kind in _DECLARATION.findall(opening)}
    return len(kinds) == 2 or (file.suffix == ".arff" and opening.lstrip()[:1] in ("%", "@"))


def read(file: File) -> Work[Table]:
    import arff

    text, source, notes, reached = file.text, file.name, file.notes, 0
    nominal: list[bool] = []

    def tidied() -> Iterator[str]:
        nonlocal reached
        for line in map(str.strip, lines_of(text)):
            reached += 1
            if line.startswith("{"):
                raise Refusal(
                    f"{source}, line {reached}, is sparse ARFF, which holds vectors, not texts. "
                    "Open the file from before the texts were turned into vectors."
                )
            if found := _ATTRIBUTE.match(line):
                nominal.append(found[3].startswith("{"))
                # Read as strings, values keep their spelling, and dates need no parsing.
                yield f"@attribute {found[2]} string"
            elif _DECLARATION.match(line):
                yield "@relation texts"
            else:
                row = _with_commas(line)
                if weight := _WEIGHT.search(row):
                    notes.add("The instance weight was ignored. Every text counts once.", reached)
                    row = row[: weight.start()].rstrip().removesuffix(",")
                yield row

    try:
        decoded = arff.load(tidied(), return_type=arff.DENSE_GEN)
        table = Table(source, tuple(name for name, _ in decoded["attributes"]), True, [], [], notes)
        if not any(clues.is_among(name, clues.LABEL_NAMES) for name in table.names):
            # Weka takes the last attribute as the class.
            table.label_column = len(nominal) - 1 if any(nominal[-1:]) else None
        rows = ((reached, tuple(map(as_cell, values))) for values in decoded["data"])
        yield from fill(table, rows, text.count("\n") + 1)
    except (arff.ArffException, ValueError, IndexError):
        raise Refusal(
            f"{source}, line {reached}, is not valid ARFF. Check that @relation, @attribute and "
            "@data come first, that each row has one value per attribute, and that the texts are "
            "in quotes."
        ) from None
    return table
