"""Where the app keeps what is not the user's own files."""

import os
from pathlib import Path


def own_folder() -> Path:
    """The user's data folder for this app, unless SGD_EXPLORER_HOME names another."""
    from platformdirs import user_data_path

    chosen = os.environ.get("SGD_EXPLORER_HOME")
    return Path(chosen) if chosen else user_data_path("sgd-explorer", appauthor=False)
