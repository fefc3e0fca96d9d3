"""The app's own folder, and the choices and recent files kept there between starts."""

import json
import os
import random
from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from explorer.errors import Refusal
from explorer.files import replacing


def own_folder() -> Path:
    """The user's data folder for this app, unless SGD_EXPLORER_HOME names another."""
    from platformdirs import user_data_path

    chosen = os.environ.get("SGD_EXPLORER_HOME")
    return Path(chosen) if chosen else user_data_path("sgd-explorer", appauthor=False)


def remembered(name: str, among: Container[str | None]) -> str | None:
    with suppress(OSError, UnicodeError):
        if (choice := (own_folder() / name).read_text(encoding="utf-8")) in among:
            return choice
    return None


def remember(name: str, choice: str | None) -> None:
    with suppress(OSError):
        own_folder().mkdir(parents=True, exist_ok=True)
        (own_folder() / name).write_text(choice or "", encoding="utf-8")


_MOST = 10
_SEEDS = 10**9


def recent() -> list[tuple[Path, ...]]:
    """Newest first. An entry holds the files that were opened together."""
    try:
        return TypeAdapter(list[tuple[Path, ...]]).validate_json(_list_file().read_bytes())
    except (OSError, ValueError):
        return []


def remember_files(paths: Sequence[Path]) -> None:
    entry = tuple(path.absolute() for path in paths)
    entries = [entry, *(other for other in recent() if other != entry)][:_MOST]
    _write_list(_list_file(), [list(map(str, each)) for each in entries])


def _write_list(path: Path, content: object) -> None:
    """A list is a convenience: failing to keep it must not spoil opening or saving."""
    with suppress(OSError, Refusal):
        own_folder().mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(content))


def _list_file() -> Path:
    return own_folder() / "recent.json"


_MOST_LESSONS = 100


def lessons() -> dict[Path, str]:
    """The user's own that are still there, with their titles, newest first."""
    try:
        known = TypeAdapter(dict[Path, str]).validate_json(_lessons_file().read_bytes())
        return {path: title for path, title in known.items() if path.is_file()}
    except (OSError, ValueError):
        return {}


def remember_lesson(path: Path, title: str) -> None:
    remember_files([path])
    known = {path.absolute(): title} | lessons() | {path.absolute(): title}
    newest = [*known.items()][:_MOST_LESSONS]
    _write_list(_lessons_file(), {str(file): name for file, name in newest})


def _lessons_file() -> Path:
    return own_folder() / "lessons.json"


def finished_lessons() -> list[str]:
    """Their titles."""
    try:
        return TypeAdapter(list[str]).validate_json((own_folder() / "finished.json").read_bytes())
    except (OSError, ValueError):
        return []


def note_finished(title: str) -> None:
    if title not in (titles := finished_lessons()):
        _write_list(own_folder() / "finished.json", [*titles, title])


def student_seed() -> int:
    """It is drawn once, so that a personal question is the same the next day."""
    with suppress(OSError, ValueError):
        return int((own_folder() / "seed").read_text(encoding="utf-8")) % _SEEDS
    seed = random.randrange(_SEEDS)
    remember("seed", str(seed))
    return seed
