"""Public data sets, which are downloaded when asked for and then kept in the user's cache."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.bundled import RESOURCES
from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.files import replacing
from explorer.work import Progress, Work, in_background

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from explorer.reading.reading import Reading

TIMEOUT_SECONDS = 20.0


@dataclass(frozen=True)
class PublicFile:
    name: str
    url: str
    sha256: str
    size: int
    """In bytes."""
    test: bool
    """Whether its texts are the sealed test set."""


@dataclass(frozen=True)
class PublicSet:
    title: str
    about: str
    texts: int
    credit: str
    licence: str
    classes: Mapping[str, str]
    """The readable name of each label in the files."""
    files: tuple[PublicFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def description(self) -> str:
        return f"{self.about} Credit: {self.credit}. Licence: {self.licence}."


@cache
def catalogue() -> dict[str, PublicSet]:
    entries = json.loads((RESOURCES / "public.json").read_text("utf-8"))
    return {
        name: PublicSet(**entry | {"files": tuple(PublicFile(**file) for file in entry["files"])})
        for name, entry in entries.items()
    }


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sgd-explorer", appauthor=False) / "public"


def fetch(name: str) -> Work["Reading"]:
    """Download whatever the cache lacks of a set, and read it. Closing the work cancels it."""
    from explorer.reading.reading import read

    if (chosen := catalogue().get(name)) is None:
        raise Refusal(f"There is no public set “{name}”. Choose from {', '.join(catalogue())}.")
    folder, before = cache_folder() / name, 0
    for file in chosen.files:
        yield Progress(f"Downloading {chosen.title}", before / chosen.size)
        yield from _keep(file, folder, chosen, before)
        before += file.size
    reading = yield from read(
        [folder / file.name for file in chosen.files if not file.test],
        test=[folder / file.name for file in chosen.files if file.test],
    )
    found = reading.corpus
    labels = [
        labels and tuple(chosen.classes[label] for label in labels) for labels in found.labels
    ]
    corpus = Corpus.of(found.texts, labels, name=chosen.title, parts=found.parts)
    # The notes would advise on files that the user never chose, and the checksums vouch for them.
    return replace(reading, corpus=replace(corpus, description=chosen.description), notes=())


class _Arrival(io.BytesIO):
    """A file's bytes so far. They wait in memory, so that no partial file can be left behind."""

    def __init__(self, file: PublicFile) -> None:
        super().__init__()
        self._file = file

    def write(self, chunk: "ReadableBuffer", /) -> int:
        if self.tell() > self._file.size:
            raise _not_as_published(self._file)
        return super().write(chunk)


def _keep(file: PublicFile, folder: Path, chosen: PublicSet, before: int) -> Work[None]:
    """Make sure that `folder` holds a true copy. `before` bytes of the set are there already."""
    path = folder / file.name
    try:
        if path.is_file() and _is_as_published(file, path.read_bytes()):
            return
        # Cancelling closes the buffer, which ends the transfer at its next chunk.
        with _Arrival(file) as arrival:
            yield from in_background(
                lambda: _transfer(file, arrival),
                lambda: Progress(
                    f"Downloading {chosen.title}",
                    (before + min(arrival.tell(), file.size)) / chosen.size,
                ),
            )
            data = arrival.getvalue()
        if not _is_as_published(file, data):
            raise _not_as_published(file)
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(data)
    except OSError as error:
        raise Refusal(
            f"Cannot keep {file.name} in {folder}: {error.strerror or error}. "
            "Free some space or make the folder writable, then choose the data set again."
        ) from None


def _transfer(file: PublicFile, arrival: _Arrival) -> None:
    import ssl
    from http.client import HTTPException
    from urllib.request import urlopen

    import truststore

    # A campus network may sign connections with a certificate that only the system knows.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urlopen(file.url, timeout=TIMEOUT_SECONDS, context=context) as response:
            while chunk := response.read(16_384):
                arrival.write(chunk)
            if response.length:
                raise ConnectionError("The server sent less than it announced.")
    except (OSError, HTTPException) as error:
        raise _download_failed(file, error) from None


def _download_failed(file: PublicFile, error: Exception) -> Refusal:
    from ssl import SSLCertVerificationError
    from urllib.error import HTTPError, URLError
    from urllib.parse import urlsplit

    host = urlsplit(file.url).hostname
    if isinstance(error, HTTPError):
        error.close()
        return Refusal(
            f"Cannot download {file.name}: {host} answered with HTTP error {error.code}. "
            "Try again later, or open a sample."
        )
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, SSLCertVerificationError):
        return Refusal(
            f"Cannot download {file.name}: this computer does not trust the certificate of {host} "
            f"({cause.verify_message.rstrip('.')}). Check the computer's date, and sign in if your "
            "network has a sign-in page. On a campus or company network, ask the IT service "
            "how to install the network's certificate."
        )
    return Refusal(
        f"Cannot download {file.name}: the connection to {host} failed. You may be offline. "
        "Check your connection and try again, or open a sample, which works offline."
    )


def _is_as_published(file: PublicFile, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == file.sha256


def _not_as_published(file: PublicFile) -> Refusal:
    return Refusal(
        f"The download of {file.name} does not match its checksum, so it was not kept. If your "
        "network has a sign-in page, sign in. Then try again."
    )
