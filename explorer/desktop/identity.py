"""The names by which a desktop knows the app and its files, and the command that starts it."""

import sys
from pathlib import Path
from typing import NamedTuple

NAME = "SGD Explorer"
PROGRAM = "sgd-explorer"
BUNDLE_IDENTIFIER = "org.sgd-explorer.app"
DESCRIPTION = "Watch a text classifier learn"


class FileType(NamedTuple):
    kind: str
    suffix: str

    @property
    def title(self) -> str:
        return f"{NAME} {self.kind}"

    @property
    def mime_type(self) -> str:
        return f"application/x-{PROGRAM}-{self.kind}"


FILE_TYPES = (
    FileType("project", ".sgdx"),
    FileType("lesson", ".sgdlesson"),
    FileType("trace", ".sgdtrace"),
)


def launch_command() -> list[str]:
    """The command that opens the window of this installation, without a console."""
    if getattr(sys, "frozen", False):
        return [sys.executable]
    python = Path(sys.executable)
    if sys.platform == "win32" and python.with_name("pythonw.exe").exists():
        python = python.with_name("pythonw.exe")
    # A double-click starts in the file's folder. With -P, a numpy.py there is not imported.
    return [str(python), "-P", "-m", "explorer.launcher"]
