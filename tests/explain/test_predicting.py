import csv
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from explorer.cli import main
from explorer.corpus.corpus import Part
from explorer.engine.outputs import class_probabilities
from explorer.errors import Refusal
from explorer.experiment.model import Model
from explorer.experiment.training import fit
from explorer.explain.evaluation import evaluate, most_confused
from explorer.work import finish
from tests.making import corpus_of, random_corpus, snapshots


def saved(corpus, path, **settings):
    (snapshot,) = snapshots(corpus, [None], epochs=2, **settings)
    finish(fit(snapshot.experiment)).standalone().save(path)
    return snapshot


@pytest.mark.parametrize(
    ("classes", "multi_label", "settings"),
    [
        (2, False, {}),
        (2, False, {"output": "softmax", "values": "tfidf", "ngrams": 2}),
        (2, False, {"train_on_axes": True, "plane": "pca"}),
        (3, False, {"train_on_axes": True, "plane": "centroids", "values": "tfidf"}),
        (4, False, {"output": "sigmoid", "loss": "hinge", "values": "presence"}),
        (3, True, {}),
    ],
)
def test_the_command_agrees_with_the_run(classes, multi_label, settings, tmp_path, capsys):
    corpus, model = random_corpus(classes, multi_label=multi_label), tmp_path / "model.json"
    snapshot = saved(corpus, model, **settings)
    evaluation = finish(evaluate(finish(fit(snapshot.experiment)), Part.VALIDATION))
    assert evaluation.assessment.accuracy == snapshot.measures.validation.accuracy
    texts = [corpus.texts[row] for row in evaluation.rows]
    (path := tmp_path / "new.txt").write_text("\n".join(texts))
    assert main(["predict", str(model), str(path)]) == 0
    heading, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    names = np.array(snapshot.problem.classes)
    assert heading == ["text", "predicted", *names]
    assert [row[0] for row in rows] == texts
    assert [row[1] for row in rows] == [
        ", ".join(names[own]) for own in evaluation.assessment.predicted
    ]
    expected = class_probabilities(evaluation.scores, snapshot.problem.output)
    np.testing.assert_allclose(np.array([row[2:] for row in rows], float), expected, atol=1e-12)
    confidence = [evaluation.probability(text) for text in evaluation.by_confidence]
    assert np.all(np.diff(confidence) <= 1e-12)


def test_output_is_guarded_utf8_and_doubtful_labels_do_not_matter(tmp_path):
    saved(corpus_of(["好 good", "bad"], ["=up", "text"]), model := tmp_path / "model.json")
    table = "one,other,tag,label 2\n=1+1 好,x y,a,b\nbad,y z,b,a\n"
    (path := tmp_path / "new.csv").write_text(table, encoding="utf-8")
    words = [sys.executable, "-m", "explorer", "predict", model, path, "--text-column", "one"]
    done = subprocess.run(
        words, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    rows = list(csv.reader(io.StringIO(done.stdout.decode())))
    assert rows[0][:4] == ["text", "predicted", "'=up", "text 2"]
    assert [row[:2] for row in rows[1:]] == [["'=1+1 好", "'=up"], ["bad", "text"]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not an SGD Explorer model"),
        ({"version": 4}, "newer"),
        ({"bias": [0, 0]}, "rows of weights"),
        ({"weights": [[1]]}, "rows of weights"),
        ({"weights": [[1], [float("nan")]]}, "finite"),
        ({"weights": [[1], [1e308]]}, "too large"),
        ({"features": ["a", "a"]}, "twice"),
        ({"classes": ["a"]}, "one class"),
        ({"idf": [1, 1]}, "idf"),
        ({"idf": [1, 0], "feature_settings": {"values": "tfidf"}}, "from 1 up"),
        ({"output": "softmax", "multi_label": True}, "softmax"),
    ],
)
def test_a_damaged_model_is_refused(change, cause, tmp_path):
    saved(corpus_of(["good", "bad"], ["up", "down"]), path := tmp_path / "model.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(Refusal, match=cause):
        Model.load(path)


def test_the_most_confused_classes():
    confusion = 50 * np.eye(6, dtype=int)
    confusion[4, 1], confusion[2, 5], confusion[0, 3] = 9, 5, 1
    assert most_confused(confusion, 4).tolist() == [1, 2, 4, 5]
    assert most_confused(confusion, 2, around=3).tolist() == [0, 3]
