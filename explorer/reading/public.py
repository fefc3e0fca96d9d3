"""Public data sets, which are downloaded when asked for and then kept in the user's cache."""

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
    import pooch

    path = folder / file.name
    try:
        if path.is_file() and pooch.file_hash(str(path)) == file.sha256:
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
        path.unlink(missing_ok=True)  # Windows would not rename over a damaged copy.
        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(
                file.url,
                f"sha256:{file.sha256}",
                file.name,
                folder,
                downloader=lambda _url, temporary, _pooch: Path(temporary).write_bytes(data),
            )
        except ValueError:
            raise _not_as_published(file) from None
    except OSError as error:
        raise Refusal(
            f"Cannot keep {file.name} in {folder}: {error.strerror or error}. "
            "Free some space or make the folder writable, then choose the data set again."
        ) from None


def _transfer(file: PublicFile, arrival: _Arrival) -> None:
    from urllib.parse import urlsplit

    import pooch

    host = urlsplit(file.url).hostname
    try:
        pooch.HTTPDownloader(chunk_size=16_384, timeout=TIMEOUT_SECONDS)(file.url, arrival, None)
    except OSError as error:
        # Every network error is an OSError; one that the server sent holds its response.
        response = getattr(error, "response", None)
        if response is not None and not response.ok:
            raise Refusal(
                f"Cannot download {file.name}: {host} answered with HTTP error "
                f"{response.status_code}. Try again later, or open a sample."
            ) from None
        raise Refusal(
            f"Cannot download {file.name}: the connection to {host} failed. You may be offline. "
            "Check your connection and try again, or open a sample, which works offline."
        ) from None


def _not_as_published(file: PublicFile) -> Refusal:
    return Refusal(
        f"The download of {file.name} does not match its checksum, so it was not kept. If your "
        "network has a sign-in page, sign in. Then try again."
    )
