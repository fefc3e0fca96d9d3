"""Writing a .lnk file, through the COM interfaces that the Windows shell has for it."""

import ctypes
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from uuid import UUID

assert sys.platform == "win32"  # This also tells mypy to skip the rest on other systems.

_SHELL_LINK = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_IN_THIS_PROCESS = 1
# Each method's position in the table of its interface: IUnknown, IShellLinkW and IPersistFile.
_QUERY_INTERFACE, _RELEASE = 0, 2
_SET_DESCRIPTION, _SET_FOLDER, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 7, 9, 11, 17, 20
_SAVE = 6


def write_shortcut(path: Path, command: list[str], icon: Path, description: str) -> None:
    ole, link, file = ctypes.oledll.ole32, ctypes.c_void_p(), ctypes.c_void_p()
    with ExitStack() as finish:
        ole.CoInitialize(None)
        finish.callback(ctypes.windll.ole32.CoUninitialize)
        ole.CoCreateInstance(_SHELL_LINK, None, _IN_THIS_PROCESS, _I_SHELL_LINK, ctypes.byref(link))
        finish.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, command[0])
        _call(link, _SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
        _call(link, _SET_FOLDER, str(Path.home()))
        _call(link, _SET_ICON, str(icon), 0)
        _call(link, _SET_DESCRIPTION, description)
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
        finish.callback(_call, file, _RELEASE)
        _call(file, _SAVE, str(path), 1)


def _call(interface: ctypes.c_void_p, position: int, *arguments: object) -> None:
    """Raises OSError if the method reports a failure."""
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    types = [ctypes.c_int if isinstance(value, int) else ctypes.c_void_p for value in arguments]
    method = ctypes.WINFUNCTYPE(ctypes.HRESULT, ctypes.c_void_p, *types)(table[position])
    method(interface, *arguments)
