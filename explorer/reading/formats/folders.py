"""One folder per class and one file per text, perhaps inside train and test folders.

A key file among them can give the labels instead.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer import limits
from explorer.errors import Refusal, message
from explorer.reading import clues
from explorer.reading.bounds import too_many_texts
from explorer.reading.decoding import decode, find_encodings, with_newlines
from explorer.reading.file import File
from explorer.reading.formats import key_files
from explorer.reading.formats.grids import fill
from explorer.reading.sources import ByteSource, too_large
from explorer.reading.table import Row, Table
from explorer.work import Progress, Work

_NOT_TEXTS = clues.TABLE_SUFFIXES | {".pdf", ".doc", ".docx", ".odt", ".rtf", ".db", ".ini"}
_NO_CLASS = {"unsup", "unlabelled", "unlabeled"}


class Member(NamedTuple):
    """A file in the folder."""

    source: ByteSource
    label: str | None
    """None for a file that is beside the classes' folders."""
    split: str


def recognises(file: File) -> bool:
    return file.source.is_folder


def read(file: File) -> Work[Table]:
    source, notes = file.name, file.notes
    notes.unit = "file"
    table = Table(source, ("text", "label", "split", "file"), True, [], [], notes, exported=True)
    found, keys, contents = yield from _contents(file)
    named = file.options.encoding
    encodings = [named] * len(contents) if named else find_encodings([*contents.values()])

    def rows() -> Iterator[tuple[int, Row]]:
        for (number, data), encoding in zip(contents.items(), encodings, strict=True):
            if encoding is None and data:
                remark = message(
                    "Files that are not readable as text are skipped. If they are text, name "
                    "their encoding with {--encoding}."
                )
                notes.add(remark, number)
            else:
                text = decode(data, encoding or "ascii", notes, number, guessed=not named)
                _, label, split = found[number - 1]
                yield number, (with_newlines(text), label or "", split, notes.names[number - 1])

    yield from fill(table, rows(), len(contents))
    if not table.rows:
        raise Refusal(
            f"{source} has no text files. It needs one folder per class, with one file per text. "
            "If it holds tables, open those files instead of the folder."
        )
    if not any(row[2] for row in table.rows):
        table.names = ("text", "label", "file")
        table.rows = [(text, label, name) for text, label, _, name in table.rows]
    classes = {label for _, label, _ in found if label}
    if keys:
        key_files.add_labels(table, keys)
    elif len(classes) == 1:
        notes.add(
            f"The folder “{min(classes)}” is the only class. For more classes, make one folder "
            "per class, or add a CSV file that gives each file name its label."
        )
    elif not any(label or split for _, label, split in found):
        notes.add(
            "Each file was read as one text. To read one text per line, open the files instead "
            "of the folder."
        )
        table.names, table.exported = ("text",), False
        table.rows = [row[:1] for row in table.rows]
    return table


def _contents(file: File) -> Work[tuple[list[Member], list[key_files.Key], dict[int, bytes]]]:
    """Every file, the keys, and the bytes of the files that may be texts, by number from 1."""
    found, contents, size = list[Member](), {}, 0
    for number, member in enumerate(files_in(file.source), 1):
        yield Progress(f"Reading {file.name}", number / (number + 1000))
        found.append(member)
        path = member.source.path
        file.notes.names.append(path.relative_to(file.source.path).as_posix())
        if member.label is None:
            file.notes.add("Files that are not in the folder of a class are skipped.", number)
        elif not member.source.is_file or path.suffix.lower() in _NOT_TEXTS:
            file.notes.add("Files that are not plain text are skipped.", number)
        else:
            contents[number] = member.source.content()
            size += len(contents[number])
        if size > limits.FILE_BYTES:
            raise too_large(file.name)
        if number > limits.TEXTS:
            raise too_many_texts(file.name)
    has_classes = len({found[number - 1].label for number in contents} - {""}) > 1
    keys = yield from key_files.find(file, [member.source for member in found], contents.keys())
    for key in [*keys]:
        file.notes.forget(key.number)
        contents.pop(key.number, None)
        if has_classes and not key.has_named_labels:
            file.notes.add(
                "This file lists the other files, but the labels are from the names of their "
                "folders.",
                key.number,
            )
            keys.remove(key)
    return found, keys, contents


def files_in(root: ByteSource) -> Iterator[Member]:
    entries = root.entries()
    folders = [entry for entry in entries if entry.is_folder]
    splits = {entry: split for entry in folders if (split := split_named(entry.name))}
    # A class may be called "test" too, but then it has no classes in it, and unlike neighbours.
    if not splits or (len(splits) < len(folders) and not all(map(_has_folders, splits))):
        yield from _classes(root, "")
        return
    for entry in entries:
        yield from _classes(entry, splits[entry]) if entry in splits else [Member(entry, None, "")]


def split_named(name: str) -> str:
    """The last word of a name such as "train" or "20news-bydate-train", if it is a part."""
    word = re.split(r"[\W_]", name.casefold())[-1]
    return word if word in clues.PART_NAMED else ""


def _classes(folder: ByteSource, split: str) -> Iterator[Member]:
    has_classes = _has_folders(folder)
    for entry in folder.entries():
        if entry.is_folder:
            label = "" if entry.name.casefold() in _NO_CLASS else entry.name
            yield from (Member(inner, label, split) for inner in entry.files())
        else:
            yield Member(entry, None if has_classes else "", split)


def _has_folders(folder: ByteSource) -> bool:
    return any(entry.is_folder for entry in folder.entries())
