"""How long a refusal takes beside reading a file at the limit, with 2 GB of address space."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from explorer import limits
from explorer.documents import heading

READ_CAPPED = """
import resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
from pathlib import Path
from explorer.reading.reading import read
from explorer.errors import Refusal
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.project.storing import load
from explorer.work import finish
path = Path(sys.argv[1])
start = time.perf_counter()
try:
    if path.suffix == ".sgdx":
        finish(load(path))
    elif path.suffix == ".model":
        Model.load(path)
    else:
        corpus = finish(read([path])).corpus
        if "weights" in path.name:
            finish(Preparer().prepare(corpus, Settings())).trainable()
except Refusal as refusal:
    print(time.perf_counter() - start, refusal)
else:
    print(time.perf_counter() - start, "It was read.")
"""

TEXTS, LENGTH, CLASSES = "1,000,000 texts", "100,000 characters", "1,000 classes"
WEIGHTS, SIZE, DEPTH = "50,000,000 weights", "200 MB", "100 levels"
TOO_MANY = limits.TEXTS + 1
SHORT = "A warm, rich café"
LONG = SHORT + " and the soup was good" * 6
"""A million of these come close to the limit of a file."""


def rows(pattern, count=TOO_MANY, words=SHORT, head="", between="\n", tail="\n", classes=2):
    """A writer of `count` rows. In `pattern`, TEXT and LABEL stand for each row's own."""
    pattern = pattern.replace("TEXT", "%(text)s").replace("LABEL", "%(label)s")

    def write(path):
        with path.open("w", encoding="utf-8", newline="") as file:
            file.write(head)
            for number in range(count):
                cells = {"text": f"{words} {number}", "label": f"c{number % classes}"}
                file.write((between if number else "") + pattern % cells)
            file.write(tail)

    return write


def repeated(piece, count, head="", tail=""):
    return lambda path: path.write_text(head + piece * count + tail, encoding="utf-8")


def oversized(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


def swelling_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * (limits.FILE_BYTES + 1))


def many_weights(path):
    lines = (
        " ".join(f"w{row}x{at}" for at in range(20)) + f",c{row % 1000}" for row in range(4000)
    )
    path.write_text("text,label\n" + "\n".join(lines))


def document(kind):
    return json.dumps(heading(kind, 1))[:-1] + ", "


CSV, RECORD = '"TEXT",LABEL', '{"text": "TEXT", "label": "LABEL"}'
HEADER = "text,label\n"
ONE_LINE = {"head": "[", "between": ", ", "tail": "]"}
LONG_ROW = "\n" + "x" * (limits.TEXT_CHARACTERS + 1) + ",c0\n"

QUICK_TO_WRITE = {
    "oversized.csv": (SIZE, oversized),
    "lines.txt": (TEXTS, rows("TEXT")),
    "quoted.csv": (TEXTS, rows(CSV, head=HEADER)),
    "one-line.json": (TEXTS, rows(RECORD, **ONE_LINE)),
    "lines.jsonl": (TEXTS, rows(RECORD)),
    "long-text.csv": (LENGTH, rows(CSV, 20_000, head=HEADER, tail=LONG_ROW)),
    "long-text.txt": (LENGTH, rows("TEXT", 20_000, "So good", tail=LONG_ROW)),
    "long-text.json": (LENGTH, repeated("x", 100_001, '[{"text": "', '"}]')),
    "classes.csv": (CLASSES, rows(CSV, 20_000, head=HEADER, classes=1001)),
    "classes.jsonl": (CLASSES, rows(RECORD, 20_000, classes=1001)),
    "classes.model": (
        CLASSES,
        repeated('"a", ', 1000, document("model") + '"classes": [', '"a"]}'),
    ),
    "weights.csv": (WEIGHTS, many_weights),
    "columns.csv": ("20,000 columns", repeated("a,", 900_000)),
    "deep.json": (DEPTH, repeated("[", 1_000_000)),
    "deep.sgdx": (DEPTH, repeated('"a": {', 1_000_000, document("project"))),
    "texts.sgdx": (TEXTS, repeated('"a", ', 10**6, document("project") + '"texts": [', '"a"]}')),
    "swelling.xlsx": (SIZE, swelling_workbook),
}
LARGE = {
    "large-lines.txt": (TEXTS, rows("TEXT", words=LONG)),
    "large-emoji.txt": (TEXTS, rows("TEXT", words=LONG + "🙂")),
    "large-quoted.csv": (TEXTS, rows(CSV, words=LONG, head=HEADER)),
    "large-two-line-cells.csv": (TEXTS, rows('"TEXT\n""so""",LABEL', words=LONG, head=HEADER)),
    "large-one-line.json": (TEXTS, rows(RECORD, words=LONG, **ONE_LINE)),
    "large-lines.jsonl": (TEXTS, rows(RECORD, words=LONG)),
    "large-wrapped.json": (TEXTS, rows(RECORD, head='{"data": [', between=",", tail="]}")),
    "large-fasttext.txt": (TEXTS, rows("__label__LABEL TEXT")),
    "large-one-text.txt": ("100,000", repeated("so, it goes ", 16_000_000)),
    "large-last-text.csv": (LENGTH, rows(CSV, 999_000, head=HEADER, tail=LONG_ROW)),
    "large-classes.csv": (CLASSES, rows(CSV, 999_000, head=HEADER, classes=1001)),
    "large-last-text.jsonl": (
        LENGTH,
        rows(RECORD, 999_000, tail="\n" + json.dumps({"text": "x" * 100_001})),
    ),
    "large-classes.jsonl": (CLASSES, rows(RECORD, 999_000, classes=1001)),
    "large-deep.json": (DEPTH, repeated("[", 199_000_000)),
    "large-weights.model": (
        WEIGHTS,
        repeated(
            "[" + "0.0, " * 999 + "0.0], ", 50_001, document("model") + '"weights": [', "[]]}"
        ),
    ),
}


AT_THE_LIMIT = rows(RECORD, limits.TEXTS, words=LONG)
"""JSON Lines with the most texts allowed, in nearly the most bytes."""


def read_capped(path):
    """The seconds that it took, and the refusal's message if there was one."""
    # Each thread of the linear algebra library reserves address space that it never uses.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", READ_CAPPED, path]
    child = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    assert child.stdout, f"{path.name} ended the process. {child.stderr[-2000:]}"
    taken, message = child.stdout.split(" ", 1)
    return float(taken), message


def timed(name, write):
    path = Path(os.environ["SGD_EXPLORER_HOME"], name)
    try:
        write(path)
        return read_capped(path)
    finally:
        path.unlink(missing_ok=True)


def slowest():
    worst = 0.0
    for name, (limit, write) in (QUICK_TO_WRITE | LARGE).items():
        taken, message = timed(name, write)
        assert "limit of" in message and limit in message, message
        print(f"{name}: refused in {taken:.2f} s", file=sys.stderr)
        worst = max(worst, taken)
    reading, message = timed("at-the-limit.jsonl", AT_THE_LIMIT)
    assert message.strip() == "It was read.", message
    return [worst, reading]
