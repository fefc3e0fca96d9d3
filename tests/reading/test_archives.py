"""Archives as data sites hand them out. Model-written and model-labelled."""

import bz2
import gzip
import io
import json
import lzma
import sys
import tarfile
import zipfile

import pytest

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.reading.reading import read
from explorer.work import finish
from tests.benchmarks.refusals import read_capped
from tests.making import pairs
from tests.reading.packing import tarred, xlsx, zipped

ROWS = [("Warm and rich", "good"), ("Cold soup", "bad"), ("A café", "good"), ("So slow", "bad")]
CSV = ("text,label\n" + "".join(f"{text},{label}\n" for text, label in ROWS)).encode()
JSONL = "\n".join(json.dumps({"text": text, "label": [label]}) for text, label in ROWS).encode()
FOLDERS = {f"set/{label}/{at}.txt": text.encode() for at, (text, label) in enumerate(ROWS)}
ARCHIVES = {
    "a.csv.gz": gzip.compress(CSV, mtime=0),
    "a.csv.bz2": bz2.compress(CSV),
    "a.csv.xz": lzma.compress(CSV),
    "a.tar": tarred({"./a.csv": CSV, "./LICENSE": b"Free to use"}),
    "a.tgz": gzip.compress(tarred(FOLDERS | {"set/README": b"About"}), mtime=0),
    "classes.zip": zipped(FOLDERS | {"set/": b"", "set/.DS_Store": b"\0"}),
    "doccano.zip": zipped({"admin.jsonl": JSONL}),
    "mac.zip": zipped({"a.csv": CSV, "__MACOSX/._a.csv": b"\0\5\26\7"}),
    "nested.zip": zipped({"train.csv.zip": zipped({"train.csv": CSV})}),
    "nested-mac.zip": zipped({"a.csv.zip": zipped({"a.csv": CSV, "__MACOSX/._a.csv": b"\0"})}),
    "nested-readme.zip": zipped({"a.zip": zipped({"a.csv": CSV, "README.md": b"About"})}),
    "a.xlsx": zipped(xlsx(ROWS)),
    "workbook.zip": zipped({"a.xlsx": zipped(xlsx(ROWS))}),
    "misnamed.csv": zipped({"a.csv": CSV}),
}


@pytest.fixture
def opened(tmp_path):
    def opened(name, content):
        (tmp_path / name).write_bytes(content)
        return finish(read([tmp_path / name]))

    return opened


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_stands_for_what_it_holds(opened, name):
    assert sorted(pairs(opened(name, ARCHIVES[name]))) == sorted(ROWS)


@pytest.mark.parametrize("nested", [False, True])
def test_a_kaggle_contest(opened, nested):
    files = {
        "sample_submission.csv": b"id,label\n1,good\n2,good\n",
        "test.csv": b"text\nFine bread\nStale bread\n",
        "train.csv": CSV,
    }
    if nested:
        files = {
            f"{name}.zip": zipped({name: content, f"__MACOSX/._{name}": b"\0"})
            for name, content in files.items()
        }
    reading = opened("contest.zip", zipped(files))
    parts = dict(zip(pairs(reading), reading.corpus.parts, strict=True))
    held_out = {("Fine bread", None): Part.TEST, ("Stale bread", None): Part.TEST}
    assert parts == dict.fromkeys(ROWS) | held_out
    assert any("sample_submission.csv" in note for note in reading.notes)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.bz2", "a.csv.xz", "a.tgz", "doccano.zip"])
def test_a_download_that_was_cut_short(opened, name):
    with pytest.raises(Refusal, match="damaged or cut short"):
        opened(name, ARCHIVES[name][:-25])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no file of texts"),
        ({"README.md": b"About"}, "no file of texts"),
        ({"a/" * 31 + "a.csv": CSV}, "30 levels of folders"),
        ({"a.gz": gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV))))}, "4 layers"),
        ({"a": CSV, "a/b/c.csv": CSV}, "two files or folders called"),
    ],
)
def test_an_archive_that_cannot_be_read(opened, files, message):
    with pytest.raises(Refusal, match=message):
        opened("a.zip", zipped(files))


def swelling_zip():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.txt", b"So good\n" * 10**7)
    return zipped({f"{at}.zip": packed.getvalue() for at in range(40)})


def swelling_tar():
    member = tarfile.TarInfo("a.txt")
    member.size = 3 * 10**9
    return gzip.compress(member.tobuf()) + gzip.compress(bytes(10**7)) * 300


SWELLING = {
    "a.zip": swelling_zip,
    "a.tgz": swelling_tar,
    "a.txt.bz2": lambda: bz2.compress(bytes(10**7)) * 300,
    "a.txt.xz": lambda: lzma.compress(bytes(10**7)) * 300,
}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
@pytest.mark.parametrize("name", SWELLING)
def test_3_gb_once_unpacked_are_refused_within_2_gb(tmp_path, name):
    (path := tmp_path / name).write_bytes(SWELLING[name]())
    assert "limit of 200 MB" in read_capped(path)[1]
