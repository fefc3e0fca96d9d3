"""What lies around the tests: folders, another Python, and a screen."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
VERSION_1 = ROOT / "tests" / "project" / "version-1.sgdx"


def run_python(*words, folder=ROOT):
    """What a new Python prints. It must end well, and show no traceback on the way."""
    found = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": found},
        capture_output=True,
        errors="replace",
        timeout=300,
    )
    assert (done.returncode, done.stderr.count("Traceback")) == (0, 0), (words, done.stderr)
    return done.stdout


@contextmanager
def virtual_screen(size, *options):
    """Runs Xvfb, and gives the environment variables that put a window on it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def link(path, target):
    """A symbolic link. Wine makes none, and Windows only for a developer's account."""
    with suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("This system makes no symbolic links.")
    return path
