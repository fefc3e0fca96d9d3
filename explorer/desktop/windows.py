"""The Start menu's shortcut and the file types on Windows."""

import ctypes
import os
import subprocess
import sys
import winreg
from contextlib import suppress
from pathlib import Path

from explorer.bundled import RESOURCES
from explorer.desktop import windows_shortcut
from explorer.desktop.identity import DESCRIPTION, FILE_TYPES, NAME, PROGRAM, FileType

assert sys.platform == "win32"  # This also tells mypy to skip the rest on other systems.

CLASSES = r"Software\Classes"
_USER = winreg.HKEY_CURRENT_USER
_ICON = RESOURCES / "icons" / f"{PROGRAM}.ico"
_SHCNE_ASSOCCHANGED = 0x08000000


def add(command: list[str]) -> list[str]:
    """Returns any warnings."""
    _shortcut().parent.mkdir(parents=True, exist_ok=True)
    windows_shortcut.write_shortcut(_shortcut(), command, _ICON, DESCRIPTION)
    program, *arguments = command
    open_file = f'"{program}" {subprocess.list2cmdline(arguments)} "%1"'
    for file_type in FILE_TYPES:
        name = _class_name(file_type)
        for key, value in {
            name: file_type.title,
            rf"{name}\DefaultIcon": str(_ICON),
            rf"{name}\shell\open\command": open_file,
            file_type.suffix: name,
        }.items():
            winreg.SetValue(_USER, rf"{CLASSES}\{key}", winreg.REG_SZ, value)
    _tell_the_shell()
    return []


def remove() -> list[str]:
    """Returns any warnings."""
    _shortcut().unlink(missing_ok=True)
    for file_type in FILE_TYPES:
        with suppress(FileNotFoundError):
            _delete_tree(rf"{CLASSES}\{_class_name(file_type)}")
        with suppress(FileNotFoundError):
            _release_suffix(file_type)
    _tell_the_shell()
    return []


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs", f"{NAME}.lnk")


def _class_name(file_type: FileType) -> str:
    return f"SGDExplorer.{file_type.kind.title()}"


def _release_suffix(file_type: FileType) -> None:
    """Whatever another program has written under the suffix is kept."""
    path = rf"{CLASSES}\{file_type.suffix}"
    with winreg.OpenKey(_USER, path, access=winreg.KEY_READ | winreg.KEY_WRITE) as key:
        if winreg.QueryValueEx(key, "")[0] == _class_name(file_type):
            winreg.DeleteValue(key, "")
        subkeys, values, _ = winreg.QueryInfoKey(key)
    if not subkeys and not values:
        winreg.DeleteKey(_USER, path)


def _delete_tree(path: str) -> None:
    with winreg.OpenKey(_USER, path) as key:
        children = [winreg.EnumKey(key, index) for index in range(winreg.QueryInfoKey(key)[0])]
    for child in children:
        _delete_tree(rf"{path}\{child}")
    winreg.DeleteKey(_USER, path)


def _tell_the_shell() -> None:
    ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)
