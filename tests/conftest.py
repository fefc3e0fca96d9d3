import os

import pytest
from hypothesis import settings

from tests.surroundings import SHARED

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Tests run side by side, and threads that wait for a busy core make small products very slow.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's recent files and recovered work."""
    folder = tmp_path_factory.mktemp("own")
    monkeypatch.setenv("SGD_EXPLORER_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that lies beside the checkout."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No public data in ../shared")
    return SHARED
