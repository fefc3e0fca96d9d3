"""The files that were opened or saved lately."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from explorer.errors import Refusal
from explorer.files import replacing
from explorer.project.preferences import own_folder

_MOST = 10


def recent() -> list[tuple[Path, ...]]:
    """Newest first. An entry holds the files that were opened together."""
    try:
        return TypeAdapter(list[tuple[Path, ...]]).validate_json(_list_file().read_bytes())
    except (OSError, ValueError):
        return []


def remember(paths: Sequence[Path]) -> None:
    entry = tuple(path.absolute() for path in paths)
    entries = [entry, *(other for other in recent() if other != entry)][:_MOST]
    # The list is a convenience: failing to keep it must not spoil opening or saving.
    with suppress(OSError, Refusal):
        own_folder().mkdir(parents=True, exist_ok=True)
        with replacing(_list_file()) as temporary:
            temporary.write_text(json.dumps([list(map(str, each)) for each in entries]))


def _list_file() -> Path:
    return own_folder() / "recent.json"
