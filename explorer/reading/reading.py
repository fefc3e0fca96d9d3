"""Files to a corpus: each file becomes a raw table, its columns are chosen, and its rows join."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer import limits
from explorer.corpus.corpus import Corpus, Part, plain
from explorer.errors import Option, Refusal, message
from explorer.reading import clues
from explorer.reading.archives import unpacked, without_archive_suffix
from explorer.reading.bounds import too_many_texts
from explorer.reading.columns import Columns, choose_columns, name_of
from explorer.reading.file import File
from explorer.reading.formats import read_table
from explorer.reading.formats.delimited import PASTED
from explorer.reading.gathering import Gathered, gather
from explorer.reading.lines import PLACES, label_lines
from explorer.reading.options import NO_COLUMN, ReadOptions
from explorer.reading.settling import settle_labels
from explorer.reading.sources import ByteSource, InMemory
from explorer.reading.table import Notes, Table
from explorer.work import Progress, Work

_FIND_ALL = ReadOptions()


@dataclass(frozen=True)
class FileRows:
    """The tables as they were read, and their texts before any repeats were merged."""

    tables: Sequence[tuple[Table, Columns]]
    texts: Sequence[str]
    cells: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Reading:
    corpus: Corpus
    notes: tuple[str, ...]
    """What was skipped, merged or guessed, and why, with line numbers."""
    features: tuple[str, ...] = ()
    """The columns to learn from, if the table has numbers in place of texts."""
    rows: FileRows | None = field(default=None, compare=False, repr=False)


@dataclass
class Findings:
    """How the leading file was understood, as far as its reading got."""

    table: Table | None = None
    columns: Columns | None = None
    mark: str = ""


def read(
    paths: Sequence[Path],
    options: ReadOptions = _FIND_ALL,
    test: Sequence[Path] = (),
    findings: Findings | None = None,
    validation: Sequence[Path] = (),
) -> Work[Reading]:
    """The texts of `paths`, then those of `validation` and `test`, which make those parts."""
    _check_paths(paths, [*paths, *validation, *test])
    findings = findings or Findings()
    table_of: dict[ByteSource, Table] = {}
    part_of: dict[ByteSource, Part | None] = {}
    for part, group in ((None, paths), (Part.VALIDATION, validation), (Part.TEST, test)):
        for path in group:
            for source, table in (yield from _tables_in(path, options)).items():
                table_of[source], part_of[source] = table, part
                findings.table = findings.table or table
    named = _parts_by_name({one: table for one, table in table_of.items() if not part_of[one]})
    part_of |= named
    tables: list[tuple[Table, Part | None]] = []
    for part in (None, Part.VALIDATION, Part.TEST):
        sources = [source for source in table_of if part_of[source] == part]
        labelled = yield from label_lines(
            [table_of[one] for one in sources], [one.path for one in sources], _checked(options)
        )
        tables += [(table, part) for table in labelled]
    place_of = {id(table): place for place, table in enumerate(table_of.values())}
    tables.sort(key=lambda pair: place_of[id(pair[0])])
    for source, part in named.items():
        remark = f"Its texts are {part.name.lower()} texts, because of its name."
        table_of[source].notes.add(remark)
    name = without_archive_suffix(paths[0]) or paths[0].resolve().name
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return (yield from _join(tables, options, name + more, findings))


def read_pasted(text: str, options: ReadOptions = _FIND_ALL) -> Work[Reading]:
    """The clipboard's text: spreadsheet cells, one text per line, or any text format."""
    if not text.strip():
        raise Refusal("There is no text to paste. Copy some lines or cells first.")
    if len(text) > limits.FILE_BYTES:
        raise Refusal(
            f"The pasted text is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB. "
            "Paste a smaller part of it."
        )
    table = yield from read_table(File(InMemory(PASTED, b""), options, text.removeprefix("\ufeff")))
    tables = yield from label_lines([table], [PASTED], _checked(options))
    return (
        yield from _join(
            [(labelled, None) for labelled in tables], options, PASTED.name, Findings()
        )
    )


def _tables_in(path: Path, options: ReadOptions) -> Work[dict[ByteSource, Table]]:
    """One, unless it is an archive of several files."""
    sources, remarks = yield from unpacked(ByteSource(path))
    tables = {}
    for source in sources:
        tables[source] = yield from read_table(File(source, options))
        if isinstance(source, InMemory):
            source.data = source.data and b""  # The table has it now.
    for remark in remarks:
        tables[sources[0]].notes.add(remark)
    return tables


def _parts_by_name(tables: dict[ByteSource, Table]) -> dict[ByteSource, Part]:
    """The files that are held out from the others, as test.csv is from train.csv."""
    said = {one: clues.part_in(one.name if one.is_folder else one.path.stem) for one in tables}
    if None in said.values() and all(len(table.names) == 1 for table in tables.values()):
        return {}  # These name classes, as dev.txt and ops.txt do.
    first = min(part or Part.TRAINING for part in said.values())
    return {source: part for source, part in said.items() if part and part > first}


def _checked(options: ReadOptions) -> ReadOptions:
    if options.labels_in not in (None, *PLACES):
        raise Refusal(
            message("Give {--labels-in} one of these values: {places}.", places=", ".join(PLACES))
        )
    return options


def _check_options(tables: list[Table], options: ReadOptions) -> None:
    """An option that could apply to none of the files is a mistake."""
    delimited = any(table.delimited for table in tables)
    needs = {
        "sheet": ("a workbook", any(table.sheets for table in tables)),
        "encoding": ("a text file", any(table.from_text for table in tables)),
        "separator": ("a delimited text file", delimited),
        "quoting": ("a delimited text file", delimited),
        "header": ("a table of rows", any(table.has_header == options.header for table in tables)),
        "labels_in": (
            "a file of one text per line",
            any(table.labels_in or len(table.names) == 1 for table in tables),
        ),
    }
    for name, (kind, applies) in needs.items():
        if getattr(options, name) is not None and not applies:
            raise Refusal(
                message(
                    "{source} is not {kind}, so {option} cannot apply. Leave it out.",
                    source=tables[0].source,
                    kind=kind,
                    option=Option(name),
                )
            )


def _choose(table: Table, tables: list[Table], options: ReadOptions) -> Columns:
    """A table that has only some of another's columns gives them the roles that they have there."""
    names = set(map(plain, table.names))
    fuller = [
        other for other in tables if table.has_header and names < set(map(plain, other.names))
    ]
    if fuller:
        lead = replace(fuller[0], notes=Notes())
        found = choose_columns(lead, options)
        labels = found.flags if found.label is None else (found.label,)
        if labels and names.isdisjoint(plain(lead.names[at]) for at in labels):
            table.notes.add(
                f"It lacks the label column of {lead.source}, so its texts are not labelled."
            )
            options = replace(options, label_column=NO_COLUMN)
        if found.text is not None and plain(lead.names[found.text]) in names:
            options = replace(options, text_column=name_of(lead, [found.text, *found.more_texts]))
    return choose_columns(table, options)


def _join(
    tables: list[tuple[Table, Part | None]], options: ReadOptions, name: str, findings: Findings
) -> Work[Reading]:
    every, gathered = [table for table, _ in tables], Gathered()
    _check_options(every, options)
    if sum(len(table.rows) for table in every) > limits.TEXTS:
        raise too_many_texts(every[-1].source)
    findings.table = max(
        (table for table, part in tables if part is None), key=lambda table: len(table.names)
    )
    for table in every:
        _drop_further_headers(table)
    labelled, chosen = False, []
    for table, part in tables:
        yield Progress(f"Finding the columns of {table.source}", 0.0)
        columns = _choose(table, every, options)
        labelled = labelled or columns.label is not None
        if table is findings.table:
            findings.columns = columns
        chosen.append((table, columns))
        yield from gather(gathered, table, columns, options, part)
    if any(part == Part.VALIDATION for _, part in tables):
        # The files give all the validation texts, so no more are drawn.
        gathered.parts = [part or Part.TRAINING for part in gathered.parts]
    findings.mark = gathered.mark
    if options.label_separator is not None and not labelled:
        raise Refusal(
            message(
                "There is no single label column, so {--label-separator} cannot apply. Leave it "
                "out."
            )
        )
    cells = {name: tuple(column) for name, column in gathered.columns.items()}
    rows = FileRows(chosen, tuple(gathered.texts), cells)
    yield from settle_labels(gathered)
    yield Progress("Counting the classes", 1.0)
    corpus = Corpus.of(
        gathered.texts,
        gathered.labels,
        name=name,
        parts=gathered.parts,
        columns={name: tuple(cells) for name, cells in gathered.columns.items()},
    )
    notes = [note for table in gathered.sources for note in table.notes.sentences(table.source)]
    return Reading(
        replace(corpus, multi_label=gathered.multi_label), tuple(notes), gathered.features, rows
    )


def _drop_further_headers(table: Table) -> None:
    first = table.rows[:2] if table.has_header and not table.exported else []
    count = max(
        (at for at, row in enumerate(first, 1) if clues.continues_header(row)),
        default=0,
    )
    if 0 < count < len(table.rows):
        table.notes.add("Extra header rows are skipped.", *table.lines[:count])
        del table.rows[:count], table.lines[:count]


def _check_paths(paths: Sequence[Path], every: Sequence[Path]) -> None:
    if not paths:
        raise Refusal("There is no file to read. Choose at least one, besides any test file.")
    for path, count in Counter(map(os.path.realpath, every)).items():
        if count > 1:
            raise Refusal(f"{Path(path).name} is given twice. Give each file once.")
