"""Choosing a table's text, label and split columns: as told, else by name, else by content."""

from collections.abc import Iterable
from dataclasses import dataclass

from explorer.corpus.corpus import plain
from explorer.errors import Refusal, option
from explorer.reading import clues
from explorer.reading.options import NO_COLUMN, AmbiguousFile, ReadOptions, place_numbered
from explorer.reading.table import Table


@dataclass(frozen=True)
class Columns:
    """Indices into a table's rows."""

    text: int
    label: int | None
    split: int | None


def choose_columns(table: Table, options: ReadOptions) -> Columns:
    text = _given(table, options.text_column, "text_column")
    label = _given(table, options.label_column, "label_column")
    split = _given(table, options.split_column, "split_column")
    given = [column for column in (text, label, split) if column is not None]
    if len(set(given)) < len(given):
        raise Refusal(
            option("text_column")
            + ", "
            + option("label_column")
            + " and "
            + option("split_column")
            + " must all differ."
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
    if text is None:
        text = declared_text if declared_text in free else _find_text(table, free)
        del free[text]
    if options.split_column is None and (split := _find_split(table, free)) is not None:
        del free[split]
    if options.label_column is None:
        label = declared_label if declared_label in free else _find_label(table, free)
    return Columns(text, label, split)


def _given(table: Table, name: str | None, field: str) -> int | None:
    if name is None or (name == NO_COLUMN and field != "text_column"):
        return None
    if name in table.names:
        return table.names.index(name)
    if named := _named(table, range(len(table.names)), [{plain(name)}]):
        return named[0]
    if (place := place_numbered(name, len(table.names))) is not None:
        return place
    raise Refusal(
        f"{table.source} has no column “{name}”. Give "
        + option(field)
        + " the name or number of one of "
        f"these: {_listed(table, range(len(table.names)))}."
    )


def _named(table: Table, columns: Iterable[int], ranks: Iterable[set[str]]) -> list[int]:
    """The columns whose names are of the highest rank that any has."""
    for names in ranks:
        if found := [column for column in columns if plain(table.names[column]) in names]:
            return found
    return []


def _find_text(table: Table, free: dict[int, list[str]]) -> int:
    if not free:
        raise Refusal(
            f"{table.source} has no column left for the text. Check " + option("separator") + "."
        )
    if len(named := _named(table, free, clues.TEXT_NAMES[:1])) == 1:
        return named[0]
    free = {column: cells for column, cells in free.items() if column not in table.nested}
    if not free:
        raise AmbiguousFile(
            f"{table.source} has only lists and objects where texts should be. Give each record "
            "a “text” field, or name a field with " + option("text_column") + "."
        )
    score = {column: clues.wordiness(cells) for column, cells in free.items()}
    # A column called "question" or "post" may hold only a number or a kind.
    wordy = [column for column in free if score[column] >= 0.2 * max(score.values())]
    named = _named(table, wordy, clues.TEXT_NAMES)
    unlike_labels = [at for at in free if not clues.is_among(table.names[at], clues.LABEL_NAMES)]
    best, *others = sorted(named or unlike_labels or free, key=lambda column: -score[column])
    if others and not score[best]:
        raise AmbiguousFile(
            f"No column of {table.source} has words in it. Name one with "
            + option("text_column")
            + "."
        )
    rivals = [
        column
        for column in others
        if score[column] > 0.6 * score[best] and not clues.could_be_labels(free[column])
    ]
    if rivals:
        raise _doubt(table, "text", [best, *rivals])
    if len(others) > 1 and not named:
        table.notes.add(
            f"texts are from {_listed(table, [best])}; " + option("text_column") + " changes that."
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
                f"the split is from {_listed(table, [column])}; "
                + option("split_column", "none")
                + " ignores it."
            )
            return column
    for column in _named(table, free, [{"split"}]):
        if free[column]:
            table.notes.add("the split column is not used: it has no train, validation or test.")
    return None


def _find_label(table: Table, free: dict[int, list[str]]) -> int | None:
    named = _named(table, free, clues.LABEL_NAMES)
    likely = [column for column, cells in free.items() if clues.could_be_labels(cells)]
    varied = [column for column in likely if len(set(free[column])) > 1]
    repeated = [column for column in varied if clues.are_repeated(free[column])]
    found = named or repeated or varied or likely
    if len(found) > 1:
        raise _doubt(table, "label", sorted(found, key=lambda at: not free[at]))
    if found and not named and len(table.names) > 2:
        table.notes.add(
            f"labels are from {_listed(table, found)}; " + option("label_column") + " changes that."
        )
    if not found and any(free.values()):
        table.notes.add(
            "no column looks like labels. If one is, name it with " + option("label_column") + "."
        )
    return found[0] if found else None


def _doubt(table: Table, role: str, columns: list[int]) -> AmbiguousFile:
    """`columns` has the likeliest first."""
    name = table.names[columns[0]]
    return AmbiguousFile(
        f"In {table.source}, any of these could be the {role}: {_listed(table, sorted(columns))}. "
        "Choose one with " + option(f"{role}_column") + ".",
        **{f"{role}_column": name if table.names.count(name) == 1 else str(columns[0] + 1)},
    )


def _listed(table: Table, columns: Iterable[int]) -> str:
    return ", ".join(
        f"column {column + 1}" + (f" “{table.names[column][:40]}”" if table.has_header else "")
        for column in list(columns)[:20]
    )
