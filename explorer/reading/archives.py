"""An archive stands for the files or the folder inside it. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from explorer import limits
from explorer.errors import Refusal
from explorer.reading import clues
from explorer.reading.sources import ByteSource, InMemory, is_hidden, too_large
from explorer.work import Progress, Work

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OF_A_DOCUMENT = {"[Content_Types].xml", "content.xml"}
"""A workbook is a zip file too."""
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError,
    OverflowError, MemoryError, NotImplementedError, RecursionError,
)  # fmt: skip
_MOST_LAYERS = 4
_MOST_FOLDERS_DEEP = 30
_MOST_FILES_TOGETHER = 30
"""More plain text files than this are each one text, as in a folder."""
_PIECE = 2**20


def unpacked(source: ByteSource) -> Work[tuple[list[ByteSource], list[str]]]:
    """What to read in place of `source`, and a note on anything that was passed over."""
    if source.is_folder:
        return [source], []
    file = InMemory(source.path, source.content())
    found = yield from _Unpacker(source.name).opened(file)
    if not found.is_folder:
        return [found], []
    passed_over = [*_remove_extras(found)]
    while len(entries := found.entries()) == 1 and isinstance(entries[0], InMemory):
        if not entries[0].is_folder:
            break
        found = entries[0]
    if not (files := [*found.files()]):
        raise Refusal(f"{source.name} holds no file of texts. Choose another file.")
    names = ", ".join(passed_over[:8]) + (" and more" if passed_over[8:] else "")
    remark = f"Files in {source.name} that do not look like data are skipped: {names}."
    notes = [remark] if passed_over else []
    all_tables = all(file.path.suffix.lower() in clues.TABLE_SUFFIXES for file in files)
    few_loose_files = len(files) <= _MOST_FILES_TOGETHER and files == found.entries()
    one_by_one = all_tables or (few_loose_files and not _are_numbered_texts(files))
    return (files if one_by_one else [found]), notes


def _are_numbered_texts(files: list[ByteSource]) -> bool:
    """As in 1.txt, 2.txt and so on, beside one other file that may give their labels."""
    patterns = Counter(re.sub(r"\d+", "0", file.name) for file in files)
    (pattern, count), *_ = patterns.most_common()
    return count == len(files) - 1 > 3 and Path(pattern).suffix not in clues.TABLE_SUFFIXES


def _remove_extras(folder: InMemory) -> Iterator[str]:
    """Returns their names. A folder that is left empty goes too."""
    for name, entry in [*folder.inside.items()]:
        if entry.is_folder:
            yield from _remove_extras(entry)
        elif extra := clues.is_about_the_data(name):
            yield name
        if not entry.inside if entry.is_folder else extra:
            del folder.inside[name]


class _Unpacker:
    """Counts all that comes out of one file, however many archives are nested in it."""

    def __init__(self, name: str) -> None:
        self._name, self._bytes, self._files = name, 0, 0

    def opened(self, file: InMemory, layers: int = 0) -> Work[InMemory]:
        """The file itself if it is no archive, and otherwise the file or the folder inside."""
        data = file.content()
        decompress = next(
            (way for start, way in _COMPRESSED.items() if data.startswith(start)), None
        )
        is_tar = data[257:262] == b"ustar"
        if not (decompress or is_tar or data.startswith(_ZIP)):
            return file
        if layers == _MOST_LAYERS:
            raise Refusal(
                f"{self._name} goes past the limit of {_MOST_LAYERS} layers of archives inside "
                "archives. Unpack it first."
            )
        # What comes out takes the place of the archive that it was in.
        self._bytes -= len(data) if layers else 0
        inner = file.path.with_name(
            re.sub(r"(?<=.)\.(t?gz|t?bz2|t?xz|tar|zip)$", "", file.name, flags=re.I)
        )
        try:
            if decompress:
                content = yield from self._read(decompress(io.BytesIO(data)))
                return (yield from self.opened(InMemory(inner, content), layers + 1))
            if not is_tar and _OF_A_DOCUMENT.intersection(
                zipfile.ZipFile(io.BytesIO(data)).namelist()
            ):
                self._bytes += len(data) if layers else 0
                return file
            folder = InMemory(inner)
            for name, member in _in_tar(data) if is_tar else self._in_zip(data):
                yield from self._add(folder, name, (yield from self._read(member)), layers)
        except _DAMAGE:
            raise Refusal(
                f"{file.name} is damaged or cut short. Download or save it again."
            ) from None
        return folder

    def _read(self, member: IO[bytes]) -> Work[bytes]:
        """The sizes that an archive claims are not trusted: the limit is applied while reading."""
        pieces = []
        while piece := member.read(_PIECE):
            self._bytes += len(piece)
            if self._bytes > limits.FILE_BYTES:
                raise too_large(f"{self._name}, once unpacked,")
            pieces.append(piece)
            yield Progress(f"Unpacking {self._name}", self._bytes / limits.FILE_BYTES)
        return b"".join(pieces)

    def _add(self, folder: InMemory, name: str, data: bytes, layers: int) -> Work[None]:
        parts = [part for part in re.split(r"[/\\]", name.replace("\0", "")) if part.strip(".")]
        self._files += 1
        if self._files > limits.TEXTS or len(parts) > _MOST_FOLDERS_DEEP + 1:
            raise Refusal(
                f"{self._name} goes past the limit of {limits.TEXTS:,} files, or of "
                f"{_MOST_FOLDERS_DEEP} levels of folders. Open a smaller part of it."
            )
        if not parts or any(map(is_hidden, parts)):
            return
        for part in parts[:-1]:
            if folder.is_folder:
                folder = folder.inside.setdefault(part, InMemory(folder.path / part))
        if parts[-1] in folder.inside or not folder.is_folder:
            raise Refusal(
                f"{self._name} holds two files or folders called {name}. Unpack it first."
            )
        entry = yield from self.opened(InMemory(folder.path / parts[-1], data), layers + 1)
        # An archive of one file, as in train.csv.zip, stands for that file.
        alone = [*entry.inside.values()] if len(entry.inside) == 1 else [entry]
        folder.inside[parts[-1]] = alone[0]

    def _in_zip(self, data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
        archive = zipfile.ZipFile(io.BytesIO(data))
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise Refusal(
                    f"{self._name} has a password. Unpack it first, and open what it holds."
                )
            # Python unpacks the other methods without any bound on their size.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal(f"{self._name} is packed in an unusual way. Unpack it first.")
            if not member.filename.endswith("/"):
                yield member.filename, archive.open(member)


def _in_tar(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file


def without_archive_suffix(path: Path) -> str:
    """The name that the texts are given: `reviews` for reviews.csv.gz."""
    return Path(re.sub(r"(?<=.)\.(gz|bz2|xz)$", "", path.name, flags=re.I)).stem
