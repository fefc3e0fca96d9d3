"""From bytes to text: one call of the detector, and one decode."""

import codecs
import re
from collections.abc import Iterator, Sequence

from explorer.errors import Refusal, message
from explorer.reading.table import Notes

_PIECE = 500
_SAMPLE = 16_000
"""The detector scores only this many bytes, from the start of what it is given."""
_STRETCH = re.compile(rb"[^\r\n]{1,300}[^\r\n ]*+")
"""A line or, of a long one, a few dozen words. No character is cut in two."""
_DAMAGED = "\N{REPLACEMENT CHARACTER}"


def find_encodings(files: Sequence[bytes]) -> list[str | None]:
    """None stands for a binary file. Files of the same kind are judged together.

    A short file has too few letters to tell its encoding by itself.
    """
    samples = [_telling_part(data) for data in files]
    kinds = [
        at if _is_wide(sample) else "ascii" if sample.isascii() else str(_is_utf_8(sample))
        for at, sample in enumerate(samples)
    ]
    pooled: dict[object, list[bytes]] = {}
    for kind, sample in zip(kinds, samples, strict=True):
        pooled.setdefault(kind, []).append(sample)
    found = {kind: _detect(b"\n".join(parts)) for kind, parts in pooled.items()}
    return [found[kind] for kind in kinds]


def _detect(sample: bytes) -> str | None:
    """With few accented letters, several encodings score alike. The commonest then wins."""
    import chardet

    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        exclude_encodings=("mac-latin2", "mac-iceland", "mac-turkish", "mac-greek"),
    )
    close = [g["encoding"] for g in guesses if g["confidence"] >= 0.9 * guesses[0]["confidence"]]
    return "Windows-1252" if "Windows-1252" in close else guesses[0]["encoding"]


def decode(data: bytes, encoding: str, notes: Notes, *where: int, guessed: bool) -> str:
    """A damaged character becomes a replacement mark, and all the others are kept."""
    try:
        text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise Refusal(
            message("There is no encoding “{encoding}”. Try {--encoding utf-8}.", encoding=encoding)
        ) from None
    if guessed and not (text.isascii() or encoding.lower().startswith("utf")):
        notes.add(
            message(
                "The file was read as {encoding}. If some letters look wrong, choose another "
                "encoding with {--encoding}.",
                encoding=encoding,
            ),
            *where,
        )
    if _DAMAGED in text:
        lines = with_newlines(text).split("\n")
        damaged = Notes().name([number for number, line in enumerate(lines, 1) if _DAMAGED in line])
        if where:
            remark = message(
                "Some characters are damaged or are not {encoding}, so they are shown as "
                "{mark}. Correct them, or choose another encoding with {--encoding}.",
                encoding=encoding,
                mark=_DAMAGED,
            )
        else:
            remark = message(
                "Some characters on {lines} are damaged or are not {encoding}, so they are "
                "shown as {mark}. Correct them, or choose another encoding with "
                "{--encoding}.",
                lines=damaged,
                encoding=encoding,
                mark=_DAMAGED,
            )
        notes.add(remark, *where)
    return text


def with_newlines(text: str) -> str:
    """Every line end as LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _telling_part(data: bytes) -> bytes:
    """What the detector is given: the lines that are not ASCII, since the others tell nothing.

    It would take one damaged line to prove that a file is not UTF-8. So it is given either the
    lines that are valid UTF-8 or those that are not, whichever are more.
    """
    if _is_wide(data) or data.isascii():
        return data[:_SAMPLE]
    groups: dict[bool, list[bytes]] = {True: [], False: []}
    size = 0
    for stretch in _beyond_ascii(data):
        groups[_is_utf_8(stretch)].append(stretch)
        if (size := size + len(stretch)) > 10 * _SAMPLE:
            break
    return b"\n".join(groups[len(groups[True]) >= len(groups[False])])


def _beyond_ascii(data: bytes) -> Iterator[bytes]:
    end = 0
    for start in range(0, len(data), _PIECE):
        if data[start : start + _PIECE].isascii():
            continue
        # Begin at the start of the line, unless that is far back.
        back = max(start - _PIECE, end)
        for found in _STRETCH.finditer(data, max(back, data.rfind(b"\n", back, start))):
            end = found.end()
            if not found[0].isascii():
                yield found[0]
            if end > start + _PIECE:
                break


def _is_utf_8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _is_wide(data: bytes) -> bool:
    """UTF-16, UTF-32 and binary files have no lines of single bytes to pick from."""
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:_SAMPLE]
