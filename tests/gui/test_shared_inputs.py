"""The awkward files in ../shared open in the window, with no question asked."""

import json


def test_each_awkward_file_opens_as_expected(app, shared):
    expected = json.loads((shared / "inputs/expected.json").read_bytes())
    assert len(expected) > 20
    for name, entry in expected.items():
        app.open_files(shared / "inputs" / name)
        corpus = app.state.corpus
        assert [
            {"text": text, "labels": labels and list(labels)}
            for text, labels in zip(corpus.texts, corpus.labels, strict=True)
        ] == entry["texts"], name
