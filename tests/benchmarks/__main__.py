"""Prints each figure beside its reference from the same run. Each has a process of its own."""

import json
import os
import subprocess
import sys
from functools import cache


@cache
def measured(call):
    module = call.partition(".")[0]
    code = f"import json; from tests.benchmarks import {module}; print(json.dumps({call}))"
    output = subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE).stdout
    return json.loads(output)


def rows():
    bare, fit = measured("frames.bare_frame()"), measured("engine.partial_fit_steps_a_second()")
    window = measured("frames.playing()")
    yield "Median frame, 3,000 texts (ms)", 1e3 * window["median"], 1e3 * bare, "≤", 3
    yield "Steps a second in the window", window["steps"], fit, "≥", 10
    yield "Steps a second with no window", measured("engine.steps_a_second()"), fit, "≥", 30


def main():
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb", OPENBLAS_NUM_THREADS="1")
        print("| What | Measured | Reference | Ratio | Target | |\n|---|--:|--:|--:|--:|---|")
        try:
            for what, figure, reference, sign, target in rows():
                ratio = figure / reference
                verdict = (
                    "met" if (ratio <= target if sign == "≤" else ratio >= target) else "MISSED"
                )
                cells = (what, f"{figure:,.1f}", f"{reference:,.1f}", f"{ratio:.2f}")
                print("|", " | ".join([*cells, f"{sign} {target}", verdict]), "|", flush=True)
        finally:
            server.terminate()


main()
