"""Set up SGD Explorer in .venv and start it.

python3 start.py [ARGUMENT...]         the app; arguments as for sgd-explorer
python3 start.py test [ARGUMENT...]    the tests; arguments as for pytest
python3 start.py bundle                dist/sgd-explorer, a folder that runs without Python

On Windows, type py in place of python3.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The programs that a command runs on Linux, with their packages on Debian and Ubuntu.
PROGRAMS = {
    "test": {"Xvfb": "xvfb", "xauth": "xauth", "xdotool": "xdotool"},
    "bundle": {"objdump": "binutils"},
}
COMMANDS_WITHOUT_QT = (
    "agree",
    "check",
    "desktop",
    "inspect",
    "mark",
    "predict",
    "train",
    "-h",
    "--help",
    "--version",
)
COMMANDS_THAT_DRAW_WITHOUT_A_WINDOW = ("course", "render")
# Prints which Python this is. pip cannot be imported if .venv was made for another version.
IDENTIFY_PYTHON = (
    "import os, pip, sys; print(ascii([sys.version, os.path.realpath(sys.base_prefix)]))"
)


def run(*command: str | Path, failure: str) -> None:
    # Set-up talks on standard error, so that a command's own output can be piped.
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(failure)


def install_system_packages(command: str) -> None:
    from explorer.gui import system_libraries

    if command in COMMANDS_WITHOUT_QT or sys.platform != "linux":
        return
    packages = system_libraries.missing(window=command not in COMMANDS_THAT_DRAW_WITHOUT_A_WINDOW)
    programs = PROGRAMS.get(command, {})
    packages += [package for name, package in programs.items() if not shutil.which(name)]
    if not packages:
        return
    advice = (
        "Some system packages are missing. On Debian or Ubuntu, install them with\n\n"
        f"    {system_libraries.install_command(packages)}\n\n"
        "(elsewhere, install their equivalents), then start again."
    )
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        sys.exit(advice)
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    run("apt-get", "update", failure=advice)
    run("apt-get", "install", "-y", "--no-install-recommends", *packages, failure=advice)


def environment_runs_this_python() -> bool:
    """False if .venv is missing, or if its Python was removed, upgraded or is another one."""
    try:
        answer = subprocess.check_output(
            [PYTHON, "-I", "-c", IDENTIFY_PYTHON], stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        return False
    return ascii([sys.version, os.path.realpath(sys.base_prefix)]).encode() in answer


def make_environment() -> None:
    if (ENVIRONMENT / "pyvenv.cfg").exists():
        print(
            "The Python in .venv is a different one, or no longer works. "
            f"Rebuilding .venv with Python {platform.python_version()}.",
            file=sys.stderr,
        )
    failure = (
        f"Could not make {ENVIRONMENT}. Close SGD Explorer if it is open. Check that the folder is "
        "writable and that Python has its venv module. On Debian or Ubuntu: sudo apt-get install "
        f"python3.{sys.version_info[1]}-venv"
    )
    # Without --clear, venv would keep its links to the old Python.
    run(sys.executable, "-m", "venv", "--clear", ENVIRONMENT, failure=failure)


def install_project(extras: set[str]) -> None:
    """Install into .venv, unless that was done for this Python, folder and pyproject.toml."""
    if not environment_runs_this_python():
        make_environment()
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    installed = stamp.read_text().split() if stamp.exists() else []
    if {wanted, *extras} <= set(installed):
        return
    print("Installing into .venv. The first time, this takes a minute or two.", file=sys.stderr)
    if wanted in installed:
        extras = extras | (set(installed) - {wanted})
    project = f"{ROOT}[{','.join(sorted(extras))}]" if extras else ROOT
    shorten_path_file()
    # On an older system, an older wheel is better than a newer version to compile.
    words = ["-m", "pip", "install", "--quiet", "--prefer-binary", "--editable", str(project)]
    pip = subprocess.run([str(PYTHON), *words], capture_output=True, text=True, errors="replace")
    print(pip.stdout + pip.stderr, end="", file=sys.stderr)
    if pip.returncode:
        sys.exit(f"The installation failed. {cause_of(pip.stderr)}")
    shorten_path_file()
    stamp.write_text(" ".join([wanted, *extras]))


def shorten_path_file() -> None:
    """Python 3.11 on Windows misreads a .pth file that names a folder such as Łukasz."""
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for path in ENVIRONMENT.glob(f"{pattern}/*sgd_explorer.pth"):
            path.write_text(os.path.relpath(ROOT, path.parent))


def cause_of(output: str) -> str:
    """From what pip printed."""
    if re.search("No space left|not enough space", output):
        return "The disk is full. It takes about 1 GB."
    if re.search("ConnectionError|ConnectTimeout|ProxyError|SSLError|Retrying|timed out", output):
        return "The package index could not be reached. Check the network, and any proxy."
    if lacking := re.search(r"No matching distribution found for ([\w.-]+)", output):
        mac = platform.mac_ver()[0]
        system = f"macOS {mac}" if mac else f"{platform.system()} {platform.release()}"
        return (
            f"There is no {lacking[1]} for Python {platform.python_version()} on {system} "
            f"({platform.machine()}). docs/installing.md lists the systems that are supported."
        )
    return "The cause is told above. Deleting .venv starts afresh."


def bundle() -> None:
    recipe = ROOT / "packaging" / "sgd-explorer.spec"
    places = ("--distpath", ROOT / "dist", "--workpath", ROOT / "build")
    failure = "The folder could not be built, as told above."
    run(PYTHON, "-m", "PyInstaller", "--noconfirm", *places, recipe, failure=failure)
    print(f"Built {ROOT / 'dist' / 'sgd-explorer'}. Hand out the whole folder.", file=sys.stderr)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"SGD Explorer needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
            "Install a newer one from python.org, and start with that."
        )
    command = arguments[0] if arguments else ""
    install_system_packages(command)
    install_project(extras={command} & {"test", "bundle"})
    if command == "bundle":
        bundle()
        return 0
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "explorer", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
