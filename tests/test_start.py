"""start.py's decisions, with the commands that it would run recorded instead of run."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import start
from explorer.gui import system_libraries
from tests.surroundings import ROOT

linux = pytest.mark.skipif(sys.platform != "linux", reason="System packages are for Linux")


def ended(status, errors=""):
    return subprocess.CompletedProcess([], status, "", errors)


@pytest.fixture
def commands(tmp_path, monkeypatch):
    ran = []

    def record(command, **_):
        ran.append(" ".join(map(str, command)))
        if "venv" in command:
            start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            start.PYTHON.touch()
        return 0

    (tmp_path / "pyproject.toml").write_text("one")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(start, "PYTHON", tmp_path / ".venv/bin/python")
    monkeypatch.setattr(start, "environment_runs_this_python", start.PYTHON.exists)
    monkeypatch.setattr(subprocess, "call", record)
    monkeypatch.setattr(subprocess, "run", lambda command, **_: ended(subprocess.call(command)))
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(system_libraries, "missing", lambda window: [])
    monkeypatch.setenv("DEBIAN_FRONTEND", "")
    return ran


def test_installs_only_when_something_changed(commands):
    def installs(*arguments):
        commands.clear()
        start.main(list(arguments))
        return [command for command in commands if "pip install" in command]

    assert installs()
    assert not installs("a.csv", "--play")
    assert commands == [f"{start.PYTHON} -m explorer a.csv --play"]
    assert installs("test")[0].endswith("[test]")
    assert not installs("test", "-k", "map")
    assert commands == [f"{start.PYTHON} -m pytest -n 2 -k map"]
    assert not installs()
    (start.ROOT / "pyproject.toml").write_text("two")
    assert installs()


@pytest.mark.parametrize(("step", "message"), [("venv", "venv module"), ("pip", "failed")])
def test_a_failed_step_is_explained_and_tried_again(commands, monkeypatch, step, message):
    record = subprocess.call
    monkeypatch.setattr(subprocess, "call", lambda command, **_: step in command or record(command))
    for _ in range(2):
        with pytest.raises(SystemExit, match=message):
            start.main([])


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("ERROR: No matching distribution found for PySide6-Essentials", "no PySide6-Essentials"),
        ("Retrying after NewConnectionError\nNo matching distribution found for x", "network"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
    ],
)
def test_a_failed_installation_names_its_cause(commands, monkeypatch, printed, cause):
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: ended(1, printed))
    with pytest.raises(SystemExit, match=cause):
        start.main([])


def test_the_path_file_leads_to_the_project_in_plain_letters(commands):
    (folder := start.ENVIRONMENT / "Lib" / "site-packages").mkdir(parents=True)
    (path := folder / "_editable_impl_sgd_explorer.pth").write_text("C:/Łukasz", encoding="utf-8")
    start.main([])
    assert (folder / path.read_text(encoding="ascii")).resolve() == start.ROOT.resolve()


def test_the_environment_is_rebuilt_when_python_changes(tmp_path, monkeypatch, capfd):
    environment = tmp_path / ".venv"
    monkeypatch.setattr(start, "PYTHON", environment / start.PYTHON.relative_to(start.ENVIRONMENT))
    monkeypatch.setattr(start, "ENVIRONMENT", environment)
    assert not start.environment_runs_this_python()
    start.make_environment()
    assert start.environment_runs_this_python()
    assert "Rebuilding" not in capfd.readouterr().err

    for name, other in (("version", "3.99.0"), ("base_prefix", str(tmp_path))):
        with monkeypatch.context() as patch:
            patch.setattr(sys, name, other)
            assert not start.environment_runs_this_python()

    # After an upgrade in place, Python runs but looks for its packages in another folder.
    packages = next(environment.rglob("site-packages"))
    old_packages = packages.rename(packages.with_name("old-packages"))
    assert not start.environment_runs_this_python()
    start.make_environment()
    assert "Rebuilding .venv" in capfd.readouterr().err
    assert start.environment_runs_this_python()
    assert not old_packages.exists()


@linux
@pytest.mark.parametrize(
    ("command", "checks"),
    [("agree", []), ("desktop", []), ("course", [False]), ("render", [False]), ("a.csv", [True])],
)
def test_a_command_asks_only_for_the_libraries_it_needs(commands, monkeypatch, command, checks):
    asked = []
    monkeypatch.setattr(system_libraries, "missing", lambda window: asked.append(window) or [])
    start.main([command])
    assert asked == checks


def test_old_python_is_told_so(commands, monkeypatch):
    monkeypatch.setattr(start, "OLDEST_PYTHON", (99, 0))
    with pytest.raises(SystemExit, match="or newer"):
        start.main([])
    assert not commands


@linux
def test_root_installs_system_packages_and_others_get_the_command(commands, monkeypatch):
    monkeypatch.setattr(system_libraries, "missing", lambda window: ["libegl1"])
    monkeypatch.setattr(shutil, "which", lambda name: name != "xdotool")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match="sudo apt-get install -y libegl1\n"):
        start.main([])
    assert start.main(["train", "a.csv"]) == 0
    commands.clear()
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    start.main(["test"])
    assert commands[:2] == [
        "apt-get update",
        "apt-get install -y --no-install-recommends libegl1 xdotool",
    ]


@linux
def test_a_library_that_will_not_load_is_named_by_its_package(monkeypatch):
    monkeypatch.setitem(system_libraries.FOR_A_WINDOW, "libabsent.so.1", "libabsent1")
    assert "libabsent1" in system_libraries.missing(window=True)
    assert "libabsent1" not in system_libraries.missing(window=False)


@linux
@pytest.mark.parametrize("fonts", [True, False])
def test_the_check_needs_nothing_installed_and_notices_fonts(tmp_path, fonts):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    settings = {} if fonts else {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    code = "import start, explorer.gui.system_libraries as s; print(*s.missing(False))"
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=ROOT, env=os.environ | settings, text=True
    )
    assert output.split() == ([] if fonts else [system_libraries.FONT])


@linux
def test_the_list_covers_what_qt_links_to():
    def system_links(library):
        output = subprocess.check_output(["ldd", library], text=True)
        found = dict(re.findall(r"(\S+) => (\S+)", output))
        return {name: path for name, path in found.items() if "PySide6" not in path}

    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    linked = system_links(qt / "plugins/platforms/libqxcb.so")
    listed = set(system_libraries.ALWAYS | system_libraries.FOR_A_WINDOW)
    brought = {name for library in listed for name in system_links(linked[library])}
    everywhere = {"libstdc++.so.6", "libgcc_s.so.1", "libdl.so.2", "libpthread.so.0"}
    assert set(linked) - listed - brought <= everywhere


def test_bundling_installs_its_tool_once_and_keeps_the_tests_installed(commands):
    start.main(["test"])
    start.main(["bundle"])
    assert commands[-2].endswith("[bundle,test]")
    assert "-m PyInstaller" in commands[-1]
    assert (ROOT / Path(commands[-1].split()[-1]).relative_to(start.ROOT)).is_file()
    commands.clear()
    start.main(["bundle"])
    start.main(["test"])
    assert not [command for command in commands if "pip install" in command]
