"""A folder a class and a file a text, perhaps with train and test folders above."""

import re
from collections.abc import Iterator
from pathlib import Path

from explorer import limits
from explorer.errors import Refusal, option
from explorer.reading import clues
from explorer.reading.bounds import Watch, too_many_texts
from explorer.reading.decoding import decode, read_bytes, with_newlines
from explorer.reading.options import ReadOptions
from explorer.reading.table import Notes, Table
from explorer.work import Progress, Work

_TABLES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".arff", ".xlsx", ".xls", ".ods"}
_NOT_TEXTS = _TABLES | {".pdf", ".doc", ".docx", ".odt", ".rtf", ".db", ".ini"}
_NO_CLASS = {"unsup", "unlabelled", "unlabeled"}


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def read(root: Path, options: ReadOptions) -> Work[Table]:
    source = root.resolve().name
    notes = Notes(unit="file")
    table = Table(source, ("text", "label", "split", "file"), True, [], [], notes, exported=True)
    found: list[tuple[Path, str | None, str]] = []
    size, watch = 0, Watch(table, options)
    try:
        for path, label, split in files_in(root):
            if len(found) % 100 == 0:
                yield Progress(f"Listing {source}", 0.0)
            found.append((path, label, split))
            size += path.stat().st_size if label is not None and _is_text(path) else 0
            if len(found) > limits.TEXTS:
                raise too_many_texts(source)
            if size > limits.FILE_BYTES:
                raise Refusal(
                    f"{source} holds more than the limit of {limits.FILE_BYTES // 1_000_000} MB. "
                    "Open a part of it."
                )
        for number, (path, label, split) in enumerate(found, 1):
            yield Progress(f"Reading {source}", number / len(found))
            notes.names.append(name := path.relative_to(root).as_posix())
            if label is None:
                notes.add("in no class's folder, skipped.", number)
            elif (text := _text_of(path, options, notes, number)) is not None:
                table.rows.append((text, label, split, name))
                table.lines.append(number)
                watch.check()
    except OSError as error:
        raise Refusal(
            f"Cannot read {error.filename}: {error.strerror}. Check its permissions."
        ) from None
    if not table.rows:
        raise Refusal(
            f"{source} has no text files. Give it a folder a class with a file a text, or, if it "
            "holds tables, choose those files themselves."
        )
    if not any(row[2] for row in table.rows):
        table.names = ("text", "label", "file")
        table.rows = [(text, label, name) for text, label, _, name in table.rows]
    if not any(label or split for _, label, split in found):
        notes.add("each file is one text. For one text a line, choose the files themselves.")
        table.names, table.exported = ("text",), False
        table.rows = [row[:1] for row in table.rows]
    return table


def files_in(root: Path) -> Iterator[tuple[Path, str | None, str]]:
    """Each file with its label and split. The label is None for a file beside the classes."""
    entries = _entries(root)
    splits = {
        entry: split for entry in entries if entry.is_dir() and (split := split_named(entry.name))
    }
    # A class may be called "test" too, but then it has no classes in it, and unlike neighbours.
    if not splits or (
        len(splits) < sum(entry.is_dir() for entry in entries)
        and not all(any(inner.is_dir() for inner in _entries(entry)) for entry in splits)
    ):
        yield from _classes(root, "")
        return
    for entry in entries:
        if entry in splits:
            yield from _classes(entry, splits[entry])
        else:
            yield entry, None, ""


def split_named(name: str) -> str:
    """The last word of a name such as "train" or "20news-bydate-train", if it is a part."""
    word = re.split(r"[\W_]", name.casefold())[-1]
    return word if word in clues.PART_NAMED else ""


def _classes(folder: Path, split: str) -> Iterator[tuple[Path, str | None, str]]:
    entries = _entries(folder)
    has_classes = any(entry.is_dir() for entry in entries)
    for entry in entries:
        if entry.is_dir():
            label = "" if entry.name.casefold() in _NO_CLASS else entry.name
            yield from ((path, label, split) for path in _within(entry))
        else:
            yield entry, None if has_classes else "", split


def _within(folder: Path) -> Iterator[Path]:
    for entry in _entries(folder):
        # A link may lead back up, and so round for ever.
        yield from _within(entry) if entry.is_dir() and not entry.is_symlink() else [entry]


def _entries(folder: Path) -> list[Path]:
    shown = [entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX"))]
    return sorted(shown, key=lambda entry: entry.name)


def _is_text(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() not in _NOT_TEXTS


def _text_of(path: Path, options: ReadOptions, notes: Notes, number: int) -> str | None:
    if not _is_text(path):
        notes.add("not a plain text file, skipped.", number)
        return None
    if not path.stat().st_size:
        return ""
    data, own = read_bytes(path), Notes()
    try:
        text = decode(data, path.name, options.encoding, own)
    except Refusal:
        if options.encoding:
            raise
        notes.add(
            "not readable as text, skipped. If it is text, use " + option("encoding") + ".", number
        )
        return None
    for remark in own.lines:
        notes.add(remark, number)
    return with_newlines(text)
