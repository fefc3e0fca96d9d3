"""Files that are refused for what they are. Model-written and model-labelled."""

import pytest

from explorer.errors import Refusal
from explorer.reading.reading import read
from explorer.work import finish

REFUSED = [
    ("XML", b'<?xml version="1.0"?>\n<reviews><review>Fine</review></reviews>'),
    ("XML", b'<reviews>\r\n  <review id="1">Fine</review>\r\n</reviews>'),
    ("XML", b'<reviews><review id="1">Fine</review><review>Poor</review></reviews>'),
    ("XML", '<?xml version="1.0"?>\n<a>Fine</a>'.encode("utf-16")),
    ("a web page", b"<!DOCTYPE html>\n<html><body>Sign in</body></html>"),
    ("CoNLL", b"-DOCSTART- -X- -X- O\n\n" + b"Ann NNP B-NP B-PER\nate VBD B-VP O\n. . O O\n\n" * 5),
    ("CoNLL", b"Ann\tB-PER\r\nate\tO\r\nsoup\tO\r\n\r\n" * 5),
    ("CoNLL", b"Ann\tPROPN\nate\tVERB\nsoup\tNOUN\n.\tPUNCT\n\n" * 5),
    ("CoNLL", (b"# text = Go\n" + b"1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n" * 3 + b"\n") * 3),
    ("Arrow", b"ARROW1\0\0\xff\xff\xff\xff"),
    ("Arrow", b"\xff\xff\xff\xff\x78\x01\0\0\x10\0\0\0"),
    ("Git LFS pointer", b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"),
]
LOOK_ALIKES = [
    "<b>Fine</b> soup\n<i>Cold</i> soup\n",
    "<user> thanks for that\n<user> not again\n",
    "<user>\n<user> not again\n<url> so good\n",
    "<s> Fine soup </s>\n<s> Cold soup </s>\n",
    "<p><b>Fine</b> soup</p>\n<p><b>Cold</b> soup</p>\n",
    "<p>Fine soup</p>\n<p>Cold soup</p>\n",
    "<html> tags confuse me\nSo do style sheets\n",
    "version 2 is better\nversion 1 was slow\n",
    "The soup was warm\tO\nWe had a long wait\tO\nI liked the bread\tB-good\n\n" * 3,
]


@pytest.mark.parametrize(("kind", "content"), REFUSED, ids=[kind for kind, _ in REFUSED])
def test_the_refusal_says_what_the_file_is_and_offers_no_option(tmp_path, kind, content):
    (path := tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(Refusal, match=f"because it is .*{kind}") as refusal:
        finish(read([path]))
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize("content", LOOK_ALIKES)
def test_texts_that_only_look_like_them_open(tmp_path, content):
    (path := tmp_path / "a.txt").write_text(content, "utf-8")
    assert len(finish(read([path])).corpus) == len([*filter(None, content.split("\n"))])
