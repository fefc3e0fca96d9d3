"""The `desktop` command, on a registry key and a Start menu of the test's own."""

import uuid

import pytest
from PySide6.QtCore import QFileInfo

from explorer.cli import main
from explorer.desktop.identity import launch_command

winreg = pytest.importorskip("winreg", reason="This is Windows's desktop")


@pytest.fixture(autouse=True)
def classes(tmp_path, monkeypatch):
    from explorer.desktop import windows

    monkeypatch.setenv("APPDATA", str(tmp_path / "Łukasz"))
    monkeypatch.setattr(windows, "CLASSES", rf"Software\sgd-explorer-test-{uuid.uuid4().hex}")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, windows.CLASSES) as key:
        yield key
    windows._delete_tree(windows.CLASSES)


def test_adding_and_removing(classes, tmp_path):
    assert main(["desktop", "add"]) == main(["desktop", "add"]) == 0
    python = launch_command()[0]
    for suffix in (".sgdx", ".sgdlesson", ".sgdtrace"):
        name = winreg.QueryValue(classes, suffix)
        command = winreg.QueryValue(classes, rf"{name}\shell\open\command")
        assert command == f'"{python}" -P -m explorer.launcher "%1"'
        assert QFileInfo(winreg.QueryValue(classes, rf"{name}\DefaultIcon")).isFile()
    (shortcut,) = tmp_path.rglob("SGD Explorer.lnk")
    assert QFileInfo(QFileInfo(str(shortcut)).symLinkTarget()) == QFileInfo(python)
    assert "-P -m explorer.launcher".encode("utf-16-le") in shortcut.read_bytes()

    assert main(["desktop", "remove"]) == main(["desktop", "remove"]) == 0
    assert winreg.QueryInfoKey(classes)[:2] == (0, 0)
    assert not shortcut.exists()


def test_a_suffix_that_another_program_took_is_left_to_it(classes):
    main(["desktop", "add"])
    winreg.SetValue(classes, ".sgdx", winreg.REG_SZ, "Other.File")
    main(["desktop", "remove"])
    assert winreg.QueryValue(classes, ".sgdx") == "Other.File"
