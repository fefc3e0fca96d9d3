"""A file or a folder to read, whether it is on disk or inside an archive."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from explorer import limits
from explorer.errors import Refusal


def too_large(name: str) -> Refusal:
    return Refusal(
        f"{name} holds more than the limit of {limits.FILE_BYTES // 1_000_000} MB. "
        "Open a smaller part of it."
    )


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


@dataclass(eq=False)
class ByteSource:
    """This one is on disk."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name or self.path.resolve().name

    @property
    def is_folder(self) -> bool:
        try:
            return self.path.is_dir()
        except OSError:
            return False

    @property
    def is_file(self) -> bool:
        """A pipe or a device inside a folder is neither a file nor a folder."""
        return self.path.is_file()

    @property
    def is_link(self) -> bool:
        return self.path.is_symlink()

    def entries(self) -> list["ByteSource"]:
        """What a folder holds, in order of name, without what its system keeps hidden there."""
        shown = (entry for entry in self._inside() if not is_hidden(entry.name))
        return sorted(shown, key=lambda entry: entry.name)

    def files(self) -> Iterator["ByteSource"]:
        """Everything in a folder or below it. A link may lead back up, so none is followed."""
        for entry in self.entries():
            yield from entry.files() if entry.is_folder and not entry.is_link else [entry]

    def content(self) -> bytes:
        try:
            if (size := self.path.stat().st_size) > limits.FILE_BYTES:
                raise too_large(self.name)
            with self.path.open("rb") as file:
                # A pipe has no size to check beforehand.
                data = file.read(size or limits.FILE_BYTES + 1)
        except OSError as error:
            raise self._unreadable(error) from None
        if len(data) > limits.FILE_BYTES:
            raise too_large(self.name)
        return data

    def _inside(self) -> list["ByteSource"]:
        try:
            return [*map(ByteSource, self.path.iterdir())]
        except OSError as error:
            raise self._unreadable(error) from None

    def _unreadable(self, error: OSError) -> Refusal:
        return Refusal(
            f"Cannot read {self.path}: {error.strerror}. Check its name and permissions."
        )


@dataclass(eq=False)
class InMemory(ByteSource):
    """Its path only names it, and is never opened."""

    data: bytes | None = None
    """None for a folder."""
    inside: dict[str, "InMemory"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_folder(self) -> bool:
        return self.data is None

    @property
    def is_file(self) -> bool:
        return self.data is not None

    @property
    def is_link(self) -> bool:
        return False

    def content(self) -> bytes:
        return self.data or b""

    def _inside(self) -> list[ByteSource]:
        return [*self.inside.values()]
