"""Parquet files from pyarrow, which parquet/make.py writes. Model-written and model-labelled."""

import sys
from pathlib import Path

import pytest

from explorer.errors import Refusal
from explorer.reading.reading import read
from explorer.work import finish
from tests.benchmarks.refusals import read_capped
from tests.making import pairs

FOLDER = Path(__file__).with_name("parquet")
TEXTS = ["Warm and rich", "Cold soup again", "A fine café", "Slow and rude"]
CODECS = ["none", "snappy", "zstd", "gzip", "brotli", "lz4"]


def opened(name):
    return finish(read([FOLDER / f"{name}.parquet"]))


@pytest.mark.parametrize("name", [*CODECS, "tokens", "nulls", "dictionary", "other-types"])
def test_texts_and_class_names(name):
    assert pairs(opened(name)) == list(zip(TEXTS, ["good", "bad"] * 2, strict=True))


def test_minus_one_and_null_are_unlabelled():
    assert opened("unlabelled").corpus.labels == (("good",), ("bad",), None, None)


def test_lists_of_class_numbers():
    assert opened("lists").corpus.labels == (("bad", "good"), ("bad",), (), ("good",))


def test_no_rows():
    with pytest.raises(Refusal, match="is empty"):
        opened("no-rows")


def test_a_download_that_was_cut_short(tmp_path):
    (path := tmp_path / "a.parquet").write_bytes((FOLDER / "snappy.parquet").read_bytes()[:-30])
    with pytest.raises(Refusal, match="Parquet file that is damaged or cut short"):
        finish(read([path]))


def test_a_damaged_page_that_crashes_the_library(tmp_path):
    content = bytearray((FOLDER / "nulls.parquet").read_bytes())
    content[151] = 242  # The number of bits in each index into the dictionary.
    (path := tmp_path / "a.parquet").write_bytes(content)
    with pytest.raises(Refusal, match="damaged or cut short"):
        finish(read([path]))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
@pytest.mark.parametrize("name", ["swelling-rows", "swelling-dictionary", "swelling-page"])
def test_unpacking_past_the_limit_is_refused_within_2_gb(name):
    assert "limit of 200 MB" in read_capped(FOLDER / f"{name}.parquet")[1]
