"""Where the files that ship with the app are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel holds the folder inside the package; a checkout holds it beside the package.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
