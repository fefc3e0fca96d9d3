"""The sizes past which the answer is a quick refusal."""

FILE_BYTES = 200_000_000
DOCUMENT_BYTES = 1_000_000_000
"""Our own files may hold the texts of several others."""
TEXTS = 1_000_000
TEXT_CHARACTERS = 100_000
CLASSES = 1_000
WEIGHTS = 50_000_000
SCORES = 100_000_000
EPOCHS = 10_000
