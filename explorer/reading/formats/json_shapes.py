"""The ways in which one JSON object can hold a whole data set."""

from typing import Any, TypeAlias

from explorer import limits
from explorer.errors import Refusal, message
from explorer.reading import clues
from explorer.reading.bounds import check_cells, too_many_texts
from explorer.reading.file import File
from explorer.reading.formats import annotations, folders, token_lists
from explorer.reading.formats.json_values import as_record, cell_of, is_nested
from explorer.reading.options import AmbiguousFile

_EXAMPLE = '{"text": "Lovely", "label": "good"}'

Records: TypeAlias = list[Any] | None
"""None if the object does not have the shape that was tried."""


def records_within(whole: object, file: File) -> Records:
    """The records of a file that is a single object, unless it is itself a record."""
    if not isinstance(whole, dict) or not whole or _is_one_record(whole):
        return None
    if len(whole) > limits.TEXTS:
        raise too_many_texts(file.name)
    for shape in _SHAPES:
        if (records := shape(whole, file)) is not None:
            return records
    raise AmbiguousFile(
        message(
            "{name} holds no list of texts. Save one object per text, such as {example}, or read "
            "the file as one text per line with {--separator none}.",
            name=file.name,
            example=_EXAMPLE,
        )
    )


def several_lists(source: str) -> Refusal:
    return Refusal(f"{source} holds several lists of records. Save one of them on its own.")


def _is_one_record(whole: dict[str, Any]) -> bool:
    return annotations.is_task(whole) or any(
        (isinstance(value, str) and clues.is_among(key, clues.TEXT_NAMES))
        or (token_lists.is_named_tokens(key) and token_lists.are_tokens(value))
        for key, value in whole.items()
    )


def _columns_and_data(whole: dict[str, Any], file: File) -> Records:
    """{"columns": ["text", "label"], "data": [["Lovely", "good"]]}"""
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return [whole["columns"], *whole["data"]]
    return None


def _one_entry_per_split(whole: dict[str, Any], file: File) -> Records:
    """{"train": [...], "test": [...]}"""
    parts = {key: value for key, value in whole.items() if isinstance(value, list | dict)}
    splits = {key: split for key in parts if (split := folders.split_named(key))}
    if len(splits) < 2 or any(is_nested(parts[key]) for key in parts.keys() - splits.keys()):
        return None
    for key in whole.keys() - splits.keys():
        file.notes.add(
            f"“{cell_of(key)}” is not a training, validation or test set, so it was skipped."
        )
    return [
        as_record(item) | {"split": split}
        for key, split in splits.items()
        for item in records_within(parts[key], file) or parts[key]
    ]


def _one_list_of_records(whole: dict[str, Any], file: File) -> Records:
    """{"version": 2, "reviews": [{"text": "Lovely", "label": "good"}]}"""
    keys = [
        key
        for key, value in whole.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(keys) > 1:
        raise several_lists(file.name)
    if keys and len(whole) > 1:
        file.notes.add(f"Only the list “{cell_of(keys[0])}” was read.")
    return whole[keys[0]] if keys else None


def _one_object_per_record(whole: dict[str, Any], file: File) -> Records:
    """{"r1": {"text": "Lovely", "label": "good"}}"""
    if not _holds_only(dict, whole) or _has_key_among(whole, clues.TEXT_NAMES):
        return None
    if all(key.isdecimal() for key in next(iter(whole.values()))):
        return None
    return [record | {"key": key} for key, record in whole.items()]


def _one_object_per_column(whole: dict[str, Any], file: File) -> Records:
    """{"text": {"0": "Lovely"}, "label": {"0": "good"}}, as pandas writes it."""
    if not _holds_only(dict, whole):
        return None
    rows = dict.fromkeys(row for column in whole.values() for row in column)
    check_cells(file.name, len(rows), len(whole))
    return [{name: column.get(row) for name, column in whole.items()} for row in rows]


def _one_list_per_class(whole: dict[str, Any], file: File) -> Records:
    """{"good": ["Lovely"], "bad": ["Cold"]}"""
    if not _holds_only(list, whole) or _has_key_among(whole, clues.TEXT_NAMES + clues.LABEL_NAMES):
        return None
    file.notes.add("Each list was taken as a class, and its key as the name of the class.")
    return [{"text": text, "label": key} for key in whole for text in whole[key]]


def _one_list_per_column(whole: dict[str, Any], file: File) -> Records:
    """{"text": ["Lovely", "Cold"], "label": ["good", "bad"]}"""
    if not _holds_only(list, whole):
        return None
    if len(set(map(len, whole.values()))) > 1:
        raise Refusal(
            f"The lists in {file.name} differ in length. Each list needs one entry per text."
        )
    return [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)]


_SHAPES = (
    _columns_and_data,
    _one_entry_per_split,
    _one_list_of_records,
    _one_object_per_record,
    _one_object_per_column,
    _one_list_per_class,
    _one_list_per_column,
)
"""They are tried in this order."""


def _holds_only(kind: type, whole: dict[str, Any]) -> bool:
    return all(isinstance(value, kind) for value in whole.values())


def _has_key_among(whole: dict[str, Any], names: tuple[set[str], ...]) -> bool:
    return any(clues.is_among(key, names) for key in whole)
