"""Data that views find hard."""

from tests.making import write_table

CASES = {
    "none": ([], []),
    "one text": (["alone"], ["a"]),
    "no labels": (["one two", "two three", "three four"], [None] * 3),
    "one class": (["one two", "two three"], ["a", "a"]),
    "one word": (["same"] * 4, ["a", "b", "a", "b"]),
    "no tokens": (["...", "!", "?!"], ["a", "b", None]),
    "77 classes": (
        [f"word{n % 77} other{n % 5} the" for n in range(231)],
        [f"class {n % 77}" for n in range(231)],
    ),
    "a class of one text": (
        [f"text {n} of {'ab'[n % 2]}" for n in range(40)] + ["odd one"],
        ["a", "b"] * 20 + ["c"],
    ),
    "a text of 100,000 characters": (
        [" ".join(f"w{n % 3000}" for n in range(20_000))[:99_999] + "x", "short w1", "x" * 5000],
        ["a", "b", "b"],
    ),
    "right to left and emoji": (
        ["שלום עולם 👍🏽", "مرحبا بالعالم 😍", "👩‍👩‍👧 <b>&x", "很好吃 ok", "..."],
        ["טוב", "😍", "<i>&", "טוב", "😍"],
    ),
    "several labels a text": (
        ["red apple", "green apple", "red car", "a stone", "who knows"],
        [("fruit", "red"), ("fruit",), ("red",), (), None],
    ),
}


def write_files(folder):
    """Each case with single labels as a file, and two files that are no tables at all."""
    for name, (texts, labels) in CASES.items():
        if not any(isinstance(label, tuple) for label in labels):
            write_table(folder / f"{name}.csv", texts, labels)
    (folder / "binary.csv").write_bytes(bytes(range(256)))
    (folder / "cut short.sgdx").write_text('{"format": "sgd-explorer project", "ver')
    return sorted(folder.iterdir())
