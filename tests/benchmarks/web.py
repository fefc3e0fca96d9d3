"""Writing the default sample's web page, and playing it."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

FRAME = """async () => {
    const times = [];
    while (times.length < 240) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, at) => time - times[at]).sort((a, b) => a - b)[120];
}"""


def export(folder):
    path = Path(folder, "run.html")
    command = [sys.executable, "-m", "explorer", "render", "--sample", "reviews", "--out", path]
    subprocess.run(command, check=True, capture_output=True)
    return path


def exporting():
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        export(folder)
        return time.perf_counter() - start


def frame():
    """While it plays, and while it is paused."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(export(folder).as_uri())
        paused = page.evaluate(FRAME)
        page.get_by_role("button", name="Play").click()
        return page.evaluate(FRAME), paused
