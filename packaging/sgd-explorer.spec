# PyInstaller's recipe for a folder that runs without Python: `python3 start.py bundle`.

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage

root = Path(SPECPATH).parent
sys.path.insert(0, str(root))

from explorer.desktop import identity, macos

# Windows and macOS take no SVG. PyInstaller makes their own formats from a PNG.
icon = str(Path(workpath) / "icon.png")
QImage(str(root / "resources/icons/sgd-explorer.svg")).save(icon)

# All of resources, which includes the lessons, the assignments and the script of the web pages.
data = [(str(root / "resources"), "explorer/resources")]
data += copy_metadata("sgd-explorer")  # For --version.
for package in ("chardet", "latex2mathml", "ziafont", "ziamath"):
    data += collect_data_files(package)

# The analysis cannot follow a module that is imported by its name, as fonts are.
by_name = [
    module
    for package in ("explorer", "chardet", "markdown_it", "mdit_py_plugins", "ziafont", "ziamath")
    for module in collect_submodules(package)
]
by_name += ["decimal", "zoneinfo"]  # arro3 imports these from compiled code.

analysis = Analysis(
    [str(root / "explorer/launcher.py")],
    pathex=[str(root)],
    datas=data,
    hiddenimports=by_name,
    runtime_hooks=[str(root / "packaging/parquet_hook.py")],
    # Libraries import these only if they happen to be installed. The app needs none.
    excludes=["IPython", "hypothesis", "matplotlib", "mypy", "pandas", "pytest", "tkinter"],
)
# These name folders of the machine that builds it.
private = ("direct_url.json", "RECORD")
analysis.datas = [entry for entry in analysis.datas if Path(entry[0]).name not in private]
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="sgd-explorer",
    console=False,
    icon=None if sys.platform == "linux" else icon,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="sgd-explorer")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{identity.NAME}.app",
        icon=icon,
        bundle_identifier=identity.BUNDLE_IDENTIFIER,
        version=version("sgd-explorer"),
        info_plist=macos.file_type_declarations(),
    )
