"""Writing files, so that a failure never damages what was there."""

import csv
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from explorer.corpus.corpus import Corpus, Labels, Part
from explorer.corpus.spreadsheet import guard
from explorer.corpus.table import unique_name
from explorer.errors import Refusal

_PART_NAMES = {part: part.name.lower() for part in Part} | {Part.TRAINING: "train"}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` if the block succeeds."""
    target = Path(os.path.realpath(path))
    # The extension is kept for writers that choose their format by it.
    temporary = target.parent / f".{uuid.uuid4().hex}{target.suffix}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(f"Cannot write {path}: it is read-only or not a file. Save elsewhere.")
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise Refusal(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed. "
            "Close the file if another program has it open, or save elsewhere."
        ) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_rows(rows: Iterable[Iterable[str | float]], path: Path) -> None:
    """Write CSV for a spreadsheet. Strings are guarded and quoted; numbers stay numbers."""
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def write_csv(corpus: Corpus, path: Path) -> None:
    """The columns are text, label (or labels, as JSON lists), any split, then the others."""
    columns: dict[str, Iterable[str]] = {"text": corpus.texts}
    if corpus.multi_label:
        columns["labels"] = map(_as_list, corpus.labels)
    else:
        columns["label"] = (labels[0] if labels else "" for labels in corpus.labels)
    if any(part is not None for part in corpus.parts):
        columns["split"] = ("" if part is None else _PART_NAMES[part] for part in corpus.parts)
    for name, cells in corpus.columns.items():
        columns[unique_name(name, columns)] = cells
    write_rows([tuple(columns), *zip(*columns.values(), strict=True)], path)


def _as_list(labels: Labels) -> str:
    return "" if labels is None else json.dumps(labels, ensure_ascii=False)
