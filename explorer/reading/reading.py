"""Files to a corpus: each file becomes a raw table, its columns are chosen, and its rows join."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from explorer import limits
from explorer.corpus.corpus import Corpus, Labels, Part, plain
from explorer.errors import Refusal, option
from explorer.reading import clues
from explorer.reading.bounds import too_long, too_many_texts
from explorer.reading.columns import Columns, choose_columns
from explorer.reading.delimited import PASTED
from explorer.reading.formats import read_table, read_text
from explorer.reading.mending import mend_rows
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions
from explorer.reading.spellings import class_names_of, commonest_spellings, labels_in, list_in
from explorer.reading.table import ROWS_A_SLICE, Notes, Table, unique_name, unnamed
from explorer.work import Progress, Work

_FIND_ALL = ReadOptions()


@dataclass(frozen=True)
class Reading:
    corpus: Corpus
    notes: tuple[str, ...]
    """What was skipped, merged or guessed, and why, with line numbers."""


@dataclass
class _Gathered:
    """The rows so far. Each list has one entry a text."""

    texts: list[str] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    parts: list[Part | None] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    sources: list[Table] = field(default_factory=list)
    """One entry a file."""
    multi_label: bool = False


@dataclass
class Findings:
    """How the first file was understood, as far as its reading got."""

    table: Table | None = None
    columns: Columns | None = None


def read(
    paths: Sequence[Path],
    options: ReadOptions = _FIND_ALL,
    test: Sequence[Path] = (),
    findings: Findings | None = None,
) -> Work[Reading]:
    """The texts of `paths`, then those of `test`, which make the test set."""
    _check_paths(paths, test)
    findings = findings or Findings()
    gathered = _Gathered()
    for group, part in ((paths, None), (test, Part.TEST)):
        tables = []
        for path in group:
            tables.append((yield from read_table(path, options)))
            findings.table = findings.table or tables[0]
            if len(gathered.texts) + sum(len(table.rows) for table in tables) > limits.TEXTS:
                raise too_many_texts(path.name)
        a_class_each = len(tables) > 1 and all(len(table.names) == 1 for table in tables)
        a_class_each = a_class_each and options.label_column is None
        for table, name in zip(tables, class_names_of(group), strict=True):
            yield Progress(f"Finding the columns of {table.source}", 0.0)
            columns = choose_columns(table, options)
            findings.columns = findings.columns or columns
            if a_class_each:
                table.notes.add(f"its texts are labelled “{name}”, after its name.")
            yield from _gather(gathered, table, columns, (name,) if a_class_each else None, part)
    name = paths[0].stem or paths[0].resolve().name
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return (yield from _finish(gathered, name + more))


def read_pasted(text: str, options: ReadOptions = _FIND_ALL) -> Work[Reading]:
    """The clipboard's text: a spreadsheet's cells, one text a line, or any format of text file."""
    if not text.strip():
        raise Refusal("There is no text to paste. Copy some lines or cells first.")
    if len(text) > limits.FILE_BYTES:
        raise Refusal(
            f"The pasted text is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB. "
            "Paste a part of it."
        )
    table = yield from read_text(text.removeprefix("\ufeff"), PASTED, options, Notes())
    if len(table.rows) > limits.TEXTS:
        raise too_many_texts(table.source)
    gathered = _Gathered()
    yield from _gather(gathered, table, choose_columns(table, options), None, None)
    return (yield from _finish(gathered, PASTED.name))


def _finish(gathered: _Gathered, name: str) -> Work[Reading]:
    yield from _merge_spellings(gathered)
    yield Progress("Counting the classes", 1.0)
    corpus = Corpus.of(
        gathered.texts,
        gathered.labels,
        name=name,
        parts=gathered.parts,
        columns={name: tuple(cells) for name, cells in gathered.columns.items()},
    )
    notes = [note for table in gathered.sources for note in table.notes.sentences(table.source)]
    return Reading(replace(corpus, multi_label=gathered.multi_label), tuple(notes))


def _holds_lists(table: Table, column: int) -> bool:
    """Whether a label column is of lists, which make texts multi-label however short they are."""
    cells = (cell for row in table.rows if (cell := row[column].strip()))
    if plain(table.names[column]) == "labels":
        # With nothing labelled yet, the name is all that our export has to show.
        first = list(islice(cells, 1))
        lists = (list_in(cell) is not None for cell in chain(first, cells))
        return any(lists) if first else table.exported
    some = list(islice(cells, ROWS_A_SLICE))
    return not table.exported and bool(some) and all(list_in(cell) is not None for cell in some)


def _check_paths(paths: Sequence[Path], test: Sequence[Path]) -> None:
    if not paths:
        raise Refusal("There is no file to read. Choose at least one, besides any test file.")
    for path, count in Counter(map(os.path.realpath, [*paths, *test])).items():
        if count > 1:
            raise Refusal(f"{Path(path).name} is given twice. Give each file once.")


def _gather(
    gathered: _Gathered, table: Table, columns: Columns, labels: Labels, part: Part | None
) -> Work[None]:
    """Add a table's rows. `labels` stands in for a label column; `part` overrides a split."""
    yield from mend_rows(table, columns)
    gathered.sources.append(table)
    others: dict[str, int] = {}
    for column, name in enumerate(table.names):
        if column not in (columns.text, columns.label, columns.split):
            others[unique_name(name, others)] = column
    before = len(gathered.texts)
    kept = [(gathered.columns.setdefault(name, [""] * before), at) for name, at in others.items()]
    listed = columns.label is not None and _holds_lists(table, columns.label)
    gathered.multi_label = gathered.multi_label or listed
    for place, (row, line) in enumerate(zip(table.rows, table.lines, strict=True)):
        if place % ROWS_A_SLICE == 0:
            yield Progress(f"Gathering the texts of {table.source}", place / len(table.rows))
        text = row[columns.text].strip()
        if not text:
            table.notes.add("no text, skipped.", line)
            continue
        if len(text) > limits.TEXT_CHARACTERS:
            raise too_long(table.where(line))
        if columns.label is not None:
            labels = labels_in(row[columns.label], listed)
        split = "" if columns.split is None or part is not None else row[columns.split].strip()
        gathered.parts.append(_part_named(split, table, line) if split else part)
        gathered.texts.append(text)
        gathered.labels.append(labels)
        gathered.tables.append(table)
        gathered.lines.append(line)
        for cells, column in kept:
            cells.append(row[column] if column < len(row) else "")
    if len(gathered.texts) == before:
        raise AmbiguousFile(
            f"The text column of {table.source} is empty. Choose another with "
            + option("text_column")
            + "."
        )
    for name, column in others.items():
        # Spreadsheets often save empty columns beside the table.
        if name == unnamed(column) and not any(gathered.columns[name]):
            del gathered.columns[name]
    for cells in gathered.columns.values():
        cells.extend([""] * (len(gathered.texts) - len(cells)))


def _part_named(name: str, table: Table, line: int) -> Part:
    if (part := clues.PART_NAMED.get(name.casefold())) is None:
        raise AmbiguousFile(
            f"{table.where(line)}: the split “{name[:40]}” is not train, validation or "
            "test. Mend the line, or use " + option("split_column", "none") + ".",
            split_column=NO_COLUMN,
        )
    return part


def _merge_spellings(gathered: _Gathered) -> Work[None]:
    labels = gathered.labels
    counts: Counter[str] = Counter()
    for start in range(0, len(labels), 10 * ROWS_A_SLICE):
        yield Progress("Comparing labels", start / len(labels))
        some = labels[start : start + 10 * ROWS_A_SLICE]
        counts.update(name for names in some for name in names or ())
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
            remark = f"no other text has the label “{name}”. Check it."
            gathered.tables[place].notes.add(remark, gathered.lines[place])
        if names and not respelt.isdisjoint(names):
            labels[place] = tuple(dict.fromkeys(class_of[name] for name in names))
            for name in sorted(respelt.intersection(names)):
                remark = f"the label “{name}” was merged into “{class_of[name]}”."
                gathered.tables[place].notes.add(remark, gathered.lines[place])
