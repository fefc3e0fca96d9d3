"""The `desktop` command in a temporary home, read back by the desktop's own programs."""

import shutil
import subprocess
import sys
import time

import pytest

from explorer.cli import main
from explorer.desktop import identity

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="This is Linux's desktop")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.mark.parametrize("suffix", [".sgdx", ".sgdlesson", ".sgdtrace"])
def test_opening_a_file_starts_the_app_with_it(tmp_path, data, monkeypatch, suffix):
    needed = ("gio", "desktop-file-validate", "update-desktop-database", "update-mime-database")
    if not all(map(shutil.which, needed)):
        pytest.skip(f"This needs {', '.join(needed)}.")
    program, record = tmp_path / 'Łukasz\'s "$HOME" \\ app', tmp_path / "arguments"
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {record}.new; mv {record}.new {record}\n')
    program.chmod(0o755)
    monkeypatch.setattr(identity, "launch_command", lambda: [str(program), "100%f"])
    assert main(["desktop", "add"]) == 0
    subprocess.run(
        ["desktop-file-validate", data / "applications/sgd-explorer.desktop"], check=True
    )
    (file := tmp_path / f"week 1{suffix}").write_text("{}")
    subprocess.run(["gio", "open", file], check=True, timeout=60)
    deadline = time.monotonic() + 30
    while not record.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert record.read_text().splitlines() == ["100%f", str(file)]


def test_removing_leaves_no_mention_and_keeps_other_launchers(data):
    (data / "applications").mkdir(parents=True)
    (other := data / "applications/other.desktop").write_text("[Desktop Entry]\n")
    for action in ("remove", "add", "add", "remove", "remove"):
        assert main(["desktop", action]) == 0
        files = [path for path in data.rglob("*") if path.is_file()]
        mentions = [path for path in files if b"sgd" in path.name.encode() + path.read_bytes()]
        assert bool(mentions) == (action == "add")
    assert other.exists()


def test_a_missing_program_is_named_with_its_package(monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert main(["desktop", "add"]) == 0
    assert "desktop-file-utils" in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_is_refused(data, capsys):
    data.write_text("A file in the folder's place")
    assert main(["desktop", "add"]) == 1
    assert "Cannot add the launcher" in capsys.readouterr().err
