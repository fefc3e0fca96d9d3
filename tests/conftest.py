import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from PySide6.QtGui import QFontDatabase

from tests.surroundings import SHARED

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Tests run side by side, and threads that wait for a busy core make small products very slow.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def load_windows_fonts():
    """On Windows, Qt's offscreen platform finds none by itself."""
    import winreg

    place = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"
    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
        for at in range(winreg.QueryInfoKey(key)[1]):
            name, file, _ = winreg.EnumValue(key, at)
            if name.startswith(("Inter ", "Segoe UI", "DejaVu Sans")):
                QFontDatabase.addApplicationFont(str(Path(os.environ["WINDIR"], "Fonts", file)))


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    """Start Qt before any test. If `render` started it on Windows, real dialogs would open."""
    # Imported here, so that NumPy is loaded after its threads are limited above.
    from explorer.gui.theme import theme
    from explorer.gui.theme.style import apply_theme

    if sys.platform == "win32":
        load_windows_fonts()
    apply_theme(qapp, theme.LIGHT)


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
