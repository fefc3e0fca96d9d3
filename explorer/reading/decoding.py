"""From a file to its text."""

from pathlib import Path

from explorer import limits
from explorer.errors import Refusal, option
from explorer.reading.options import AmbiguousFile
from explorer.reading.table import Notes

_PIECE = 1_000_000


def decode(data: bytes, source: str, encoding: str | None, notes: Notes) -> str:
    import chardet

    found = (
        encoding
        or chardet.detect(
            _telling_part(data),
            max_bytes=2 * _PIECE,
            prefer_superset=True,
            encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        )["encoding"]
    )
    if found is None:
        raise Refusal(
            f"{source} is a binary file, not text. Save it as CSV or plain text, "
            "or, if it is text, name its encoding with " + option("encoding") + "."
        )
    try:
        text = data.decode(found)
    except UnicodeError:
        raise AmbiguousFile(
            f"{source} is not valid {found}. Name its encoding with " + option("encoding") + "."
        ) from None
    except (LookupError, ValueError):
        raise Refusal(
            f"There is no encoding “{found}”. Try " + option("encoding", "utf-8") + "."
        ) from None
    if not (encoding or text.isascii() or found.lower().startswith("utf")):
        notes.add(f"read as {found}. If letters look wrong, use " + option("encoding") + ".")
    return text.removeprefix("\ufeff")


def _telling_part(data: bytes) -> bytes:
    """The bytes around the first that is not ASCII: those before say nothing of the encoding."""
    starts = range(0, len(data), _PIECE)
    start = next((at for at in starts if not data[at : at + _PIECE].isascii()), 0)
    # Given more than it may read, chardet forgives a character that is cut in two.
    return data[start : start + 3 * _PIECE]


def read_bytes(path: Path) -> bytes:
    too_large = Refusal(
        f"{path.name} is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB a file. "
        "Open a part of it."
    )
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise too_large
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(
            f"Cannot read {path}: {error.strerror}. Check its name and permissions."
        ) from None
    if len(data) > limits.FILE_BYTES:
        raise too_large
    if not data:
        raise Refusal(f"{path.name} is empty. Choose a file with texts in it.")
    return data


def with_newlines(text: str) -> str:
    """Every line end as LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
