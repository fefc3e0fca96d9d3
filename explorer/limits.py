"""The sizes past which the answer is a quick refusal."""

FILE_BYTES = 200_000_000
DOCUMENT_BYTES = 1_000_000_000
"""Our own files may hold the texts of several others."""
TEXTS = 1_000_000
TEXT_CHARACTERS = 100_000
CLASSES = 1_000
WEIGHTS = 50_000_000
UNITS = 64
SCORES = 100_000_000
EPOCHS = 10_000
CELLS = 20_000_000
"""Empty cells take no room in a file but do in memory, so a file's size does not bound them."""
COLUMNS = 20_000
LINE_CHARACTERS = 2_000_000
"""A line of a table holds a text and the cells beside it."""
NESTING = 100
"""Levels of JSON lists and objects."""
