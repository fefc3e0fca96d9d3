"""Writing files, so that a failure never damages one and a spreadsheet never runs a text."""

import csv
import errno
import os
import re
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeAlias

from explorer.errors import Refusal

# Apostrophes count too, or a text that begins with '= could not be told from a guarded =.
_FORMULA = re.compile(r"[\s']*[=+\-@]")
_EXPORT = re.compile(rb'\xef\xbb\xbf"text","labels?"(,"|\r\n)')
_XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)
_GROUP_READS_AND_WRITES = stat.S_IRGRP | stat.S_IWGRP


def is_export(data: bytes) -> bool:
    """Whether a file begins as our export does. Elsewhere, '- may be a quotation and a dash."""
    return bool(_EXPORT.match(data))


def guard(cell: str) -> str:
    """The cell, with an apostrophe before it if it starts with =, +, - or @."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def escape_for_xlsx(cell: str) -> str:
    """The cell with _xHHHH_ for each character that XML cannot hold, and each _ that looks so."""
    return _XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", cell)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` if the block succeeds."""
    target = Path(os.path.realpath(path))
    # The extension is kept for writers that choose their format by it.
    temporary = target.parent / f".{uuid.uuid4().hex}{target.suffix}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise Refusal(
                f"Cannot write {path}: it is read-only or not a file. Save somewhere else."
            )
        old = target.stat() if target.exists() else None
        # A private file stays private even where its permissions cannot be set afterwards.
        temporary.touch(stat.S_IMODE(old.st_mode) | 0o600 if old else 0o666, exist_ok=False)
        keeps_access = old is None or _copy_access(old, temporary)
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if keeps_access:
            _replace_with_retries(temporary, target)
        else:
            _overwrite(temporary, target)
    except OSError as error:
        raise Refusal(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed. "
            "Close the file if another program has it open, or save elsewhere."
        ) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_access(old: os.stat_result, new: Path) -> bool:
    """Give `new` the old owner, group and permissions. Returns whether everyone keeps access."""
    keeps_access = True
    if sys.platform != "win32":
        # One at a time, because only an administrator may change the owner.
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
        now = new.stat()
        keeps_access = now.st_gid == old.st_gid and (
            now.st_uid == old.st_uid or _group_admits_owner(old)
        )
    with suppress(OSError, NotImplementedError):  # Some network folders have no permissions.
        new.chmod(stat.S_IMODE(old.st_mode))
    return keeps_access


def _group_admits_owner(file: os.stat_result) -> bool:
    """Whether the owner could read and write the file just as a member of its group."""
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError, OSError):
            owner = pwd.getpwuid(file.st_uid)
            is_member = file.st_gid in os.getgrouplist(owner.pw_name, owner.pw_gid)
            return is_member and file.st_mode & _GROUP_READS_AND_WRITES == _GROUP_READS_AND_WRITES
    return False


def _replace_with_retries(temporary: Path, target: Path) -> None:
    """On Windows, antivirus and sync programs keep a new file open for a moment."""
    for seconds in _RETRY_SECONDS:
        try:
            temporary.replace(target)
            return
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY):
                raise
        time.sleep(seconds)
    temporary.replace(target)


def _overwrite(finished: Path, target: Path) -> None:
    """Write into the old file, which so keeps an owner and a group that a new file cannot have."""
    with finished.open("rb") as source:
        old_size = source.seek(target.stat().st_size)
        # The file grows first, so that a full disk is found while the old content is still whole.
        try:
            with target.open("ab") as file:
                shutil.copyfileobj(source, file)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            os.truncate(target, old_size)
            raise
        try:
            with target.open("rb+") as file:
                source.seek(0)
                shutil.copyfileobj(source, file)
                file.truncate()
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise Refusal(
                f"Writing {target} stopped part of the way: {error.strerror or error}. "
                "The file may be damaged. Save again, or save elsewhere."
            ) from None


def open_text(path: Path, encoding: str = "utf-8") -> TextIO:
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")


AddRow: TypeAlias = Callable[[Iterable[str | float]], object]


def row_adder(file: TextIO, shown: Callable[[str], str] = str) -> AddRow:
    """Adds rows of CSV to `file`. Strings are guarded and quoted, numbers are not."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    return lambda row: writer.writerow(
        [shown(guard(cell)) if isinstance(cell, str) else cell for cell in row]
    )


@contextmanager
def csv_rows(path: Path) -> Iterator[AddRow]:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with open_text(path, "utf-8-sig") as file:
        yield row_adder(file)


def write_rows(rows: Iterable[Iterable[str | float]], path: Path) -> None:
    """Write CSV for a spreadsheet."""
    with replacing(path) as temporary, csv_rows(temporary) as add:
        for row in rows:
            add(row)


def stamp_of(path: Path) -> object:
    """What can be known of a file without reading it."""
    try:
        status = path.stat()
    except OSError:
        return path
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
