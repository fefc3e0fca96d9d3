"""Writes the Parquet files beside it. It needs pyarrow, which the project does not depend on."""

import datetime
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TEXTS = ["Warm and rich", "Cold soup again", "A fine café", "Slow and rude"]
NAMES = ["good", "bad", "good", "bad"]
CLASS_LABEL = {"_type": "ClassLabel", "names": ["bad", "good"]}


def write(name, columns, features=None, **options):
    about = features and {"huggingface": json.dumps({"info": {"features": features}})}
    table = pa.table(columns, metadata=about)
    pq.write_table(table, Path(__file__).with_name(f"{name}.parquet"), **options)


for codec in ("none", "snappy", "zstd", "gzip", "brotli", "lz4"):
    numbered = {"text": TEXTS, "label": [1, 0, 1, 0]}
    write(codec, numbered, {"label": CLASS_LABEL}, compression=codec, row_group_size=3)
write("unlabelled", {"text": TEXTS, "label": [1, 0, -1, None]}, {"label": CLASS_LABEL})
lists = {"text": TEXTS, "labels": [[0, 1], [0], [], [1]]}
write("lists", lists, {"labels": {"_type": "Sequence", "feature": CLASS_LABEL}})
write("tokens", {"tokens": [text.split() for text in TEXTS], "label": NAMES})
write("nulls", {"text": [*TEXTS, None], "label": [*NAMES, "bad"], "note": [None] * 5})
categories = {
    "text": pa.array(TEXTS, pa.large_string()),
    "label": pa.array(NAMES).dictionary_encode(),
}
write("dictionary", categories, data_page_version="2.0")
others = {
    "when": pa.array([datetime.datetime(2024, 1, 2)] * 4, pa.timestamp("ns", "UTC")),
    "day": [datetime.date(2024, 1, 2)] * 4,
    "about": [{"stars": 1.5, "raw": b"\xff"}] * 4,
}
write("other-types", {"text": TEXTS, "label": NAMES, **others})
write("no-rows", {"text": pa.array([], pa.string())})

small = {"compression": "zstd", "write_statistics": False}
repeated = pa.DictionaryArray.from_arrays([0] * 2000, ["so good " * 500_000])
write("swelling-rows", {"text": repeated}, store_schema=False, **small)
write("swelling-dictionary", {"text": repeated}, **small)
write("swelling-page", {"text": ["so good " * 30_000_000]}, **small)
