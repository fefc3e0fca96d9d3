"""No output replaces an input."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from explorer.errors import Refusal


def spare(inputs: Iterable[Path], target: Path) -> None:
    """Refuse a target that is one of `inputs`, or a file in one, by whatever name or link."""
    for path in inputs:
        # If either cannot be reached, reading or writing it will say why.
        with suppress(OSError):
            if target.samefile(path):
                raise Refusal(f"{path.name} holds the texts. Give the output another name.")
            if path.is_dir() and _holds(path, target):
                raise Refusal(
                    f"{target.name} is in {path.resolve().name}, which holds the texts. "
                    "Give the output another name."
                )


def _holds(folder: Path, target: Path) -> bool:
    from explorer.reading.formats.folders import files_in
    from explorer.reading.sources import ByteSource

    if any(map(folder.samefile, target.resolve().parents)):
        return True
    # The folder's entries may be links to files elsewhere.
    paths = (member.source.path for member in files_in(ByteSource(folder)))
    return any(path.exists() and path.samefile(target) for path in paths)
