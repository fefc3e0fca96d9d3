"""What lies around the tests: folders, another Python, and a screen."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
VERSION_1 = ROOT / "tests" / "project" / "version-1.sgdx"


def run_python(*words, folder=ROOT):
    """What a new Python prints. It must end well, and show no traceback on the way."""
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, capture_output=True, errors="replace", timeout=300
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
