"""The launcher and the file types on Linux, as freedesktop.org specifies them."""

import re
import shutil
import subprocess
from pathlib import Path

from platformdirs import user_data_path

from explorer.bundled import RESOURCES
from explorer.desktop.identity import DESCRIPTION, FILE_TYPES, NAME, PROGRAM

_LAUNCHER = Path("applications", f"{PROGRAM}.desktop")
_TYPES = Path("mime", "packages", f"{PROGRAM}.xml")
_ICON = Path("icons", "hicolor", "scalable", "apps", f"{PROGRAM}.svg")
_CACHES = (
    ("update-mime-database", "shared-mime-info", "mime"),
    ("update-desktop-database", "desktop-file-utils", "applications"),
)
"""A program that rebuilds one of the desktop's caches, its package, and the cache's folder."""


def add(command: list[str]) -> list[str]:
    """Returns any warnings."""
    icon = (RESOURCES / "icons" / _ICON.name).read_text(encoding="utf-8")
    for name, text in {_LAUNCHER: _launcher(command), _TYPES: _types(), _ICON: icon}.items():
        path = user_data_path() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
    return _update_caches()


def remove() -> list[str]:
    """Returns any warnings."""
    present = [
        path for name in (_LAUNCHER, _TYPES, _ICON) if (path := user_data_path() / name).exists()
    ]
    for path in present:
        path.unlink()
    return _update_caches() if present else []


def _launcher(command: list[str]) -> str:
    return f"""[Desktop Entry]
Type=Application
Name={NAME}
Comment={DESCRIPTION}
Exec={" ".join(map(_quoted, command))} %f
Icon={PROGRAM}
Terminal=false
Categories=Education;ComputerScience;
MimeType={"".join(f"{file_type.mime_type};" for file_type in FILE_TYPES)}
StartupWMClass={PROGRAM}
"""


def _quoted(word: str) -> str:
    """A word of `Exec` is escaped twice: as an argument, and then as a value in the file."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'


def _types() -> str:
    types = "".join(
        f"""  <mime-type type="{file_type.mime_type}">
    <comment>{file_type.title}</comment>
    <icon name="{PROGRAM}"/>
    <glob pattern="*{file_type.suffix}"/>
  </mime-type>
"""
        for file_type in FILE_TYPES
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
{types}</mime-info>
"""


def _update_caches() -> list[str]:
    warnings = []
    for program, package, folder in _CACHES:
        if not shutil.which(program):
            warnings.append(
                f"{program} is missing, so the desktop may not notice the change. Install the "
                f"package {package}, and run this command again."
            )
            continue
        done = subprocess.run(
            [program, user_data_path() / folder], capture_output=True, errors="replace"
        )
        if done.returncode:
            warnings.append(
                f"{program} failed, so the desktop may not notice the change: {done.stderr.strip()}"
            )
    return warnings
