"""Check that a built or installed program trains, checks a trace and exports web pages.

    .venv/bin/python packaging/try_build.py dist/sgd-explorer/sgd-explorer

A module or a file that was left out of a build is only noticed when a command needs it.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import explorer
from explorer.lessons import library


def write_trace(path: Path) -> None:
    x, y, w, b = np.eye(2), np.array([1, 0]), np.zeros(2), 0.0
    trace = explorer.Trace(x, y, learning_rate=0.1)
    trace.record(w, b)
    for i in [0, 1] * 5:
        error = 1 / (1 + np.exp(-(x[i] @ w + b))) - y[i]
        w, b = w - 0.1 * error * x[i], b - 0.1 * error
        trace.record(w, b, batch=i)
    trace.save(path)


def try_program(program: Path, folder: Path) -> None:
    def run(*words: str | Path) -> str:
        print("sgd-explorer", *words, flush=True)
        return subprocess.check_output([program, *words], cwd=folder, timeout=300).decode()

    assert run("--version").startswith("sgd-explorer")
    assert json.loads(run("train", "--sample", "reviews", "--json"))
    write_trace(folder / "run.sgdtrace")
    assert json.loads(run("check", "run.sgdtrace", "--json"))
    run("render", "--sample", "reviews", "--out", "run.html")
    run("render", "--sample", "reviews", "--out", "map.png")
    run("render", library.ready_to_set()[0], "--out", "lesson.html")
    for name in ("run.html", "map.png", "lesson.html"):
        assert (folder / name).stat().st_size > 10_000, name


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        try_program(Path(sys.argv[1]).absolute(), Path(scratch))
    print("Every command worked.")
