"""Choosing a table's text, label and split columns: as told, else by name, else by content."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from explorer.corpus.corpus import plain
from explorer.errors import Option, Refusal, message
from explorer.reading import clues, judge
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions, place_numbered
from explorer.reading.table import Table, unnamed


@dataclass(frozen=True)
class Columns:
    """Indices into a table's rows."""

    text: int | None
    """None in a table of numbers."""
    label: int | None
    split: int | None
    flags: tuple[int, ...] = ()
    """In place of `label`, a column of 0 and 1 for each label."""
    numbers: tuple[int, ...] = ()
    """In place of `text`, the features."""
    more_texts: tuple[int, ...] = ()
    """Further columns whose words follow those of `text`."""


def choose_columns(table: Table, options: ReadOptions) -> Columns:
    text, *more_texts = _given_columns(table, options.text_column, "text_column") or (None,)
    labels = _given_columns(table, options.label_column, "label_column")
    split = _given(table, options.split_column, "split_column")
    given = [column for column in (text, *more_texts, *labels, split) if column is not None]
    if len(set(given)) < len(given):
        raise Refusal(
            message(
                "{--text-column}, {--label-column} and {--split-column} must all name different "
                "columns."
            )
        )
    sample = table.sample()
    free = {
        column: clues.filled(sample, column)
        for column in range(len(table.names))
        if column not in given
    }
    declared_text, declared_label = (
        (0, 1) if table.exported else (table.text_column, table.label_column)
    )
    numeric = options.text_column == NO_COLUMN or (text is None and _is_numbers(table, free))
    if text is None and not numeric:
        text = declared_text if declared_text in free else _find_text(table, free, len(sample))
        del free[text]
    if options.split_column is None and (split := _find_split(table, free)) is not None:
        del free[split]
    if options.label_column is None and declared_label in free:
        labels = (_column_of_names(table, free, declared_label),)
    elif options.label_column is None:
        labels = _find_labels(table, free, len(sample), numeric)
    numbers = tuple(at for at in _measures(table, free) if at not in labels) if numeric else ()
    if numeric and not numbers:
        raise AmbiguousFile(
            message(
                "{source} has no column of numbers to use in place of a text. Name the column of "
                "texts with {--text-column}.",
                source=table.source,
            )
        )
    label, flags = (labels[0], ()) if len(labels) == 1 else (None, labels)
    return Columns(text, label, split, flags, numbers, tuple(more_texts))


def name_of(table: Table, columns: Sequence[int]) -> str:
    """The value of an option that picks `columns`: by name where that is safe."""
    names = [table.names[at] for at in columns]
    safe = all(table.names.count(name) == 1 and name != NO_COLUMN for name in names)
    safe = safe and (len(names) == 1 or "," not in "".join(names))
    return ",".join(names if safe else (str(at + 1) for at in columns)) or NO_COLUMN


def flag_columns(table: Table, among: Iterable[int]) -> tuple[int, ...]:
    """The named columns of 0 and 1, if there are several."""
    sample, known = table.sample(), {*clues.FLAGS, "-1"}
    values = {at: set(map(plain, set(clues.filled(sample, at)))) for at in among}
    flags = tuple(at for at, distinct in values.items() if distinct <= known and distinct - {"-1"})
    return flags if table.has_header and len(flags) > 1 else ()


def _given_columns(table: Table, name: str | None, field: str) -> tuple[int, ...]:
    """Several have commas between them, unless one column has just that name."""
    whole = name is None or _named(table, range(len(table.names)), [{plain(name)}])
    names = [name] if whole or not name else [part.strip() for part in name.split(",")]
    return tuple(at for part in names if (at := _given(table, part, field)) is not None)


def _given(table: Table, name: str | None, field: str) -> int | None:
    if name is None or name == NO_COLUMN:
        return None
    if name in table.names:
        return table.names.index(name)
    if named := _named(table, range(len(table.names)), [{plain(name)}]):
        return named[0]
    if (place := place_numbered(name, len(table.names))) is not None:
        return place
    raise Refusal(
        message(
            "{source} has no column “{name}”. Give {option} the name or number of one of these: "
            "{columns}.",
            source=table.source,
            name=name,
            option=Option(field),
            columns=_listed(table, range(len(table.names))),
        )
    )


def _named(table: Table, columns: Iterable[int], ranks: Iterable[set[str]]) -> list[int]:
    """The columns whose names are of the highest rank that any has."""
    for names in ranks:
        if found := [column for column in columns if plain(table.names[column]) in names]:
            return found
    return []


def _measures(table: Table, free: dict[int, list[str]]) -> list[int]:
    """The columns of numbers, except those that only number the rows."""
    return [
        at
        for at, cells in free.items()
        if clues.are_numbers([cell for cell in cells if plain(cell) not in ("na", "nan", "?")])
        and not re.fullmatch(r"(.*[ _])?id|index|unnamed: 0", plain(table.names[at]))
        and not (table.names[at] == unnamed(0) and table.has_header and clues.are_ids(cells))
    ]


def _is_numbers(table: Table, free: dict[int, list[str]]) -> bool:
    """Whether there are numbers to learn from, and nothing that could be a text."""
    if table.exported or table.text_column is not None or _named(table, free, clues.TEXT_NAMES):
        return False
    measures = _measures(table, free)
    others = [cells for cells in free.values() if cells and not clues.are_numbers(cells)]
    wordless = all(
        clues.could_be_labels(cells) or not re.search(r"[^\W\d]{4}", " ".join(cells))
        for cells in others
    )
    return wordless and len(measures) > 1


def _find_text(table: Table, free: dict[int, list[str]], rows: int) -> int:
    if not free:
        raise Refusal(
            message(
                "{source} has no column left for the text. Check {--separator}.",
                source=table.source,
            )
        )
    if len(named := _named(table, free, clues.TEXT_NAMES[:1])) == 1:
        return named[0]
    free = {column: cells for column, cells in free.items() if column not in table.nested}
    if not free:
        raise AmbiguousFile(
            message(
                "{source} has only lists and objects where the texts should be. Give each record "
                "a “text” field, or name another field with {--text-column}.",
                source=table.source,
            )
        )
    score = {column: judge.as_texts(cells, rows) for column, cells in free.items()}
    # A column called "question" or "post" may hold only a number or a kind.
    wordy = [column for column in free if score[column] >= 0.2 * max(score.values())]
    named = _named(table, wordy, clues.TEXT_NAMES)
    unlike_labels = [at for at in free if not clues.is_among(table.names[at], clues.LABEL_NAMES)]
    best, *others = sorted(named or unlike_labels or free, key=lambda column: -score[column])
    if others and not score[best]:
        raise AmbiguousFile(
            message(
                "No column of {source} has words in it. Name the column of texts with "
                "{--text-column}.",
                source=table.source,
            )
        )
    if others and not named and clues.are_ids(free[best]) and "".join(free[best]).isascii():
        raise AmbiguousFile(
            message(
                "{source} has codes where the texts should be. Name the column of texts with "
                "{--text-column}.",
                source=table.source,
            ),
            text_column=name_of(table, [best]),
        )
    rivals = [best, *(at for at in others if not clues.could_be_labels(free[at]))]
    judge.decide({(at,): score[at] for at in rivals}, partial(_doubt, table, "text"))
    if len(others) > 1 and not named:
        table.notes.add(
            message(
                "The texts are from {column}. To choose another column, use {--text-column}.",
                column=_listed(table, [best]),
            )
        )
    return best


def _find_split(table: Table, free: dict[int, list[str]]) -> int | None:
    labels_are_named = _named(table, free, clues.LABEL_NAMES)
    for column, cells in free.items():
        parts = sum(cell.casefold() in clues.PART_NAMED for cell in cells)
        name = plain(table.names[column])
        if name in clues.SPLIT_NAMES and parts > len(cells) / 2:
            return column
        if parts == len(cells) > 0 and column not in labels_are_named and not table.exported:
            table.notes.add(
                message(
                    "The split into training, validation and test sets is from {column}. To "
                    "ignore that column, use {--split-column none}.",
                    column=_listed(table, [column]),
                )
            )
            return column
    for column in _named(table, free, [{"split"}]):
        if free[column]:
            table.notes.add(
                "The split column is not used, because most of its cells do not say “train”, "
                "“validation” or “test”."
            )
    return None


def _find_labels(
    table: Table, free: dict[int, list[str]], rows: int, numeric: bool
) -> tuple[int, ...]:
    named = _named_labels(table, free, numeric)
    weights: dict[tuple[int, ...], float] = {}
    for at in sorted(named or free, key=lambda at: not free[at]):
        hinted = clues.hints_at(table.names[at], clues.LABEL_NAMES)
        # Among numbers, the label is in words or comes last.
        last = numeric and (at == max(free) or not clues.are_numbers(free[at]))
        weight = 1 if named else judge.as_labels(free[at], rows) * (1 + 3 * hinted + 3 * last)
        if weight:
            weights[at,] = weight
    if not (named or numeric) and (flags := flag_columns(table, free)):
        # Two may as well be a label and something else.
        weights = {
            candidate: weights[candidate]
            for candidate in weights
            if len(flags) == 2 or candidate[0] not in flags
        }
        weights[flags] = 1.1
    if not weights:
        if any(free.values()):
            table.notes.add(
                message(
                    "No column looks like labels. If one does hold the labels, name it with "
                    "{--label-column}."
                )
            )
        return ()
    found = judge.decide(weights, partial(_doubt, table, "label"))
    # A column that is simply called "label" leaves no doubt.
    certain = plain(table.names[found[0]]).startswith(("label", "class"))
    rivals = _rival_labels(table, free, found, rows) if named and not certain else []
    if rivals:
        table.notes.add(
            message(
                "The labels are from {column}, but {rivals} could be the labels too. To choose, "
                "use {--label-column}.",
                column=_listed(table, found),
                rivals=_listed(table, rivals),
            )
        )
    elif not named and len(table.names) > 2:
        table.notes.add(
            message(
                "The labels are from {column}. To choose another column, use {--label-column}.",
                column=_listed(table, found),
            )
        )
    return found


def _named_labels(table: Table, free: dict[int, list[str]], numeric: bool) -> list[int]:
    """The columns whose names say most clearly that they hold the labels."""
    sure, likely = clues.LABEL_NAMES
    if named := _named(table, free, [sure]):
        return [_column_of_names(table, free, column) for column in named]
    # As in label_gold. Several such columns are more likely one for each label.
    prefixed = [at for at in free if re.match(r"labels?[ _.-]", plain(table.names[at]))]
    if len(prefixed) == 1 and clues.could_be_labels(free[prefixed[0]]):
        return prefixed
    return _named(table, free, (likely, {"y"} if numeric else set()))


def _column_of_names(table: Table, free: dict[int, list[str]], codes: int) -> int:
    """Where a column such as label_text gives each of the codes a name, the names are used."""
    endings = [f"{mark}{word}" for mark in ("_", " ", "") for word in ("text", "name", "str")]
    for names in _named(table, free, [{plain(table.names[codes]) + end for end in endings}]):
        rows = (row for row in table.sample() if row[codes].strip())
        pairs = {(plain(row[codes]), plain(row[names])) for row in rows}
        one_to_one = len(pairs) == len(dict(pairs)) == len({name for _, name in pairs})
        if one_to_one and clues.are_numbers(free[codes]):
            return names
    return codes


def _rival_labels(
    table: Table, free: dict[int, list[str]], chosen: tuple[int, ...], rows: int
) -> list[int]:
    """Other columns of a few repeated values, unless they only say the same in other words."""
    sample = table.sample()
    classes = len({row[chosen[0]] for row in sample})
    return [
        column
        for column, cells in free.items()
        if judge.as_labels(cells, rows) == 1
        and not classes == len(set(cells)) == len({(row[chosen[0]], row[column]) for row in sample})
        and column not in chosen
    ]


def _doubt(table: Table, role: str, rivals: list[tuple[int, ...]]) -> AmbiguousFile:
    """`rivals` has the likeliest first."""
    columns = sorted({at for rival in rivals for at in rival})
    field, several = f"{role}_column", max(rivals, key=len)
    if len(several) > 1:
        doubt = message(
            "In {source}, any of these could be the {role}: {columns}. Choose one with "
            "{option}. If each column is a separate label, use {every}.",
            source=table.source,
            role=role,
            columns=_listed(table, columns),
            option=Option(field),
            every=Option(field, name_of(table, several)),
        )
    else:
        doubt = message(
            "In {source}, any of these could be the {role}: {columns}. Choose one with {option}.",
            source=table.source,
            role=role,
            columns=_listed(table, columns),
            option=Option(field),
        )
    return AmbiguousFile(doubt, **{field: name_of(table, rivals[0])})


def _listed(table: Table, columns: Iterable[int]) -> str:
    return ", ".join(
        f"column {column + 1}" + (f" “{table.names[column][:40]}”" if table.has_header else "")
        for column in list(columns)[:20]
    )
