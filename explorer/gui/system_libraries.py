"""What Qt needs from a Linux system. Without it Qt aborts, so it is checked first.

start.py calls this before anything is installed: it may use the standard library only.
"""

import ctypes
import sys
from collections.abc import Iterable

# Each library that Qt links to, with its package on Debian and Ubuntu.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
FOR_A_WINDOW = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FONT = "fonts-dejavu-core"


def missing(window: bool) -> list[str]:
    """The Debian packages still needed to draw off screen or, if `window`, to show a window."""
    if not sys.platform.startswith("linux"):
        return []
    needed = ALWAYS | FOR_A_WINDOW if window else ALWAYS
    packages = {package for library, package in needed.items() if _load(library) is None}
    return sorted(packages if _has_font() else packages | {FONT})


def install_command(packages: Iterable[str]) -> str:
    """What a user types on Debian or Ubuntu to install `packages`."""
    return "sudo apt-get update && sudo apt-get install -y " + " ".join(packages)


def _load(library: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(library)
    except OSError:
        return None


def _has_font() -> bool:
    """Whether fontconfig, which is where Qt looks, knows of any font."""
    fontconfig = _load("libfontconfig.so.1")
    if fontconfig is None:
        return False
    # The result is a font set, whose first field is its size.
    fontconfig.FcConfigGetFonts.restype = ctypes.POINTER(ctypes.c_int)
    fonts = fontconfig.FcConfigGetFonts(None, 0)
    return bool(fonts and fonts[0])
