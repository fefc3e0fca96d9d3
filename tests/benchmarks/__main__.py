"""Prints each figure beside its reference from the same run. Each has a process of its own."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import cache

from tests.surroundings import virtual_screen


@cache
def measured(call):
    imports = f"import json; from tests.benchmarks import corpora, {call.partition('.')[0]}"
    command = [sys.executable, "-c", f"{imports}; print(json.dumps({call}, default=str))"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def frames(call, key=None):
    figure = measured(f"frames.{call}")
    return figure[key] if key else (figure, measured("frames.bare_frame()"))


def playing_frame(size):
    return frames(f"playing(corpora.recombined({size}))", "median")


def steps(index):
    rates = measured("engine.steps_a_second()")
    return rates[index], rates[-1]


def footprint(size, key):
    measured(f"corpora.recombined({size})")  # Made elsewhere, so that it is not counted.
    return measured(f"frames.footprint({size})")[key]


def rows(minutes):
    """What, the target for figure ÷ reference, and how to get the two."""
    large, many = "playing(corpora.recombined(100_000), hover=True)", "playing(corpora.BANKING)"
    return [
        ("Median frame, 3,000 texts (ms)", "≤ 1.3", lambda: frames("playing()", "median")),
        ("99th percentile frame (ms)", "≤ 5", lambda: frames("playing()", "slowest")),
        ("Median frame, 100,000 texts (ms)", "≤ 1.7", lambda: playing_frame(10**5)),
        ("Median frame, 1,000,000 texts (ms)", "≤ 3.3", lambda: playing_frame(10**6)),
        (
            "Median frame, Adam with 8 units (ms)",
            "≤ 2",
            lambda: frames("playing(**corpora.NETWORK)", "median"),
        ),
        ("Median frame, 100,000 texts, hovering (ms)", "≤ 3.3", lambda: frames(large, "median")),
        ("Median frame, 77 classes (ms)", "≤ 3.3", lambda: frames(many, "median")),
        ("Longest freeze, 100,000 texts (ms)", "≤ 15", lambda: frames("longest_freeze()")),
        *(
            (f"Longest freeze, {what} (ms)", "≤ 1", lambda call=call: (measured(call), 200))
            for what, call in (
                ("a change of theme", "freezes.theme()"),
                ("F5", "freezes.presenting()"),
                ("saving a large lesson", "freezes.saving_a_lesson()"),
                ("1,000 classes", "freezes.many_classes()"),
            )
        ),
        ("Slider to finished picture (ms)", "≤ 10", lambda: frames("slider()")),
        ("Slowest of 40 seeks, 3,000 texts (ms)", "≤ 5", lambda: frames("slowest_seek()")),
        (
            "Steps a second in the window",
            "≥ 18",
            lambda: frames("playing()", "steps"),
        ),
        ("Steps a second with no window, L2", "≥ 60", lambda: steps(0)),
        ("Steps a second with no window, L1", "≥ 30", lambda: steps(1)),
        ("Steps a second with no window, softmax", "≥ 30", lambda: steps(2)),
        ("Texts a second, batch size 256", "≥ 1", lambda: measured("engine.texts_a_second()")),
        (
            "Texts a second, Adam with 8 units",
            "≥ 2",
            lambda: measured("engine.network_texts_a_second()"),
        ),
        (
            "`train` on Banking77 with AdaGrad (ms)",
            "≤ 4",
            lambda: measured("optimisers.on_banking()")["adagrad"],
        ),
        (
            "`train` on Banking77 with Adam (ms)",
            "≤ 4",
            lambda: measured("optimisers.on_banking()")["adam"],
        ),
        (
            "Memory, Adam with 64 units, `train` (MB)",
            "≤ 6",
            lambda: measured("optimisers.network_memory('in_command')"),
        ),
        (
            "Memory, Adam with 64 units, in the window (MB)",
            "≤ 6",
            lambda: measured("optimisers.network_memory('in_window')"),
        ),
        ("Adam epoch, 30,000 texts (ms)", "≤ 12", lambda: measured("optimisers.epoch(30_000)")),
        ("Adam epoch, 300,000 texts (ms)", "≤ 12", lambda: measured("optimisers.epoch(300_000)")),
        (
            "Optimisers' race, 30,000 texts (ms)",
            "≤ 12",
            lambda: measured("optimisers.race(30_000)"),
        ),
        (
            "Step, tenfold vocabulary (µs)",
            "≤ 1.3",
            lambda: measured("engine.step_time_by_vocabulary()"),
        ),
        ("Texts to vectors, 100,000 texts (ms)", "≤ 1", lambda: measured("engine.vectorising()")),
        (
            "Checking 1,000 steps, 5,000 features (s)",
            "≤ 1",
            lambda: (measured("traces.checking()"), 1),
        ),
        (
            "Recording 1,000 steps of 32 texts (ms)",
            "≤ 1.2",
            lambda: measured("traces.recording(1000, traces.batched_loop)"),
        ),
        (
            "Recording 1,000 steps of one text (ms)",
            "≤ 1.2",
            lambda: measured("traces.recording(1000)"),
        ),
        (
            "Recording 30,000 steps of one text (ms)",
            "≤ 1.2",
            lambda: measured("traces.recording(30_000)"),
        ),
        (
            "k-means, ten times the texts (s)",
            "≤ 12",
            lambda: [measured(f"exploring.clustering({size})") for size in (300_000, 30_000)],
        ),
        ("One label, 30,000 texts (s)", "≤ 0.2", lambda: (measured("exploring.one_label()"), 1.4)),
        ("Marking 200 submissions (s)", "≤ 1", lambda: (measured("marking.whole_class()"), 60)),
        ("Exporting the sample's web page (s)", "≤ 1", lambda: (measured("web.exporting()"), 5)),
        ("Median frame of the web page (ms)", "≤ 1.05", lambda: measured("web.frame()")),
        ("`train`, whole process (ms)", "≤ 0.45", lambda: measured("processes.train_command()")),
        ("Five folds, whole process (ms)", "≤ 0.5", lambda: measured("processes.folds_command()")),
        ("Launch to first painted map (ms)", "≤ 1.5", lambda: measured("processes.launch()")),
        ("Memory, sample (MB)", "≤ 1", lambda: (footprint(0, "megabytes"), 300)),
        ("Memory, 100,000 texts (MB)", "≤ 1", lambda: (footprint(10**5, "megabytes"), 800)),
        (
            "Memory, 1,000,000 texts (MB)",
            "≤ 12",
            lambda: [footprint(size, "megabytes") for size in (10**6, 10**5)],
        ),
        (
            "Opening 1,000,000 texts (s)",
            "≤ 12",
            lambda: [footprint(size, "seconds") for size in (10**6, 10**5)],
        ),
        (
            "Opening 1,000,000 texts, beside a script (s)",
            "≤ 0.8",
            lambda: (footprint(10**6, "seconds"), measured("engine.reading_and_counting(10**6)")),
        ),
        (
            f"Memory after {minutes:g} minutes of play (MB)",
            "≤ 1.05",
            lambda: measured(f"frames.long_play({minutes})"),
        ),
        ("Slowest refusal past a limit (s)", "≤ 1", lambda: measured("refusals.slowest()")),
        ("Processor time, paused 3 s (ms)", "≤ 0.001", lambda: (measured("frames.paused()"), 3000)),
    ]


def print_row(what, target, figure, reference):
    ratio, limit = figure / reference, float(target[2:])
    met = ratio <= limit if target[0] == "≤" else ratio >= limit
    figures = [f"{value:,.{0 if value >= 100 else 1}f}" for value in (figure, reference)]
    cells = [what, *figures, f"{ratio:.2f}", target, "met" if met else "**missed**"]
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows that hold one of these")
    parser.add_argument("--minutes", type=float, default=10, help="the length of the long play")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, virtual_screen("1600x900") as screen:
        os.environ.update(screen, OPENBLAS_NUM_THREADS="1", SGD_EXPLORER_HOME=folder)
        print("| What | Measured | Reference | Ratio | Target | |\n|---|--:|--:|--:|--:|---|")
        for what, target, measure in rows(arguments.minutes):
            if any(word in what for word in arguments.words or [""]):
                print_row(what, target, *measure())


main()
