"""The app's own folder, and the choices that last there from one start to the next."""

import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path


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
