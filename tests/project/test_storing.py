import json
import signal
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.corpus.corpus import Corpus, LabelClass, Part
from explorer.engine.plan import Intervention, SetWeight
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, is_project, load, save
from explorer.work import finish
from tests.surroundings import VERSION_1

FIELDS = ("name", "texts", "labels", "parts", "classes", "multi_label", "columns", "description")
posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows lacks SIGKILL and setrlimit"
)


@st.composite
def corpora(draw):
    names = draw(st.lists(st.text(min_size=1), min_size=1, max_size=4, unique=True))
    several = draw(st.booleans())
    sizes = {} if several else {"min_size": 1, "max_size": 1}
    labels = st.none() | st.lists(st.sampled_from(names), unique=True, **sizes).map(tuple)
    text = st.text() | st.just("half a pair \ud83d.")
    rows = draw(st.lists(st.tuples(text, labels, st.sampled_from([None, *Part]), text), max_size=8))
    texts, labels, parts, cells = (tuple(row[at] for row in rows) for at in range(4))
    classes = tuple(
        LabelClass(name, 2 * at, "#12ab9F" if at else None) for at, name in enumerate(names)
    )
    columns = {draw(st.text()): cells, "other": cells}
    return Corpus(draw(st.text()), texts, labels, parts, classes, several, columns, draw(st.text()))


@given(corpora())
def test_any_corpus_comes_back_whole(tmp_path_factory, corpus):
    path = tmp_path_factory.mktemp("projects") / "any.sgdx"
    finish(save(ProjectFile(Project(Experiment(corpus, Settings()))), path))
    back = finish(load(path)).experiment.corpus
    assert [getattr(back, name) for name in FIELDS] == [getattr(corpus, name) for name in FIELDS]


def test_it_reopens_to_the_same_picture_bit_for_bit(tmp_path):
    corpus, settings = Sample.named("topics").load()
    changes = (
        Intervention(step=9, settings={"batch_size": 3, "learning_rate": 0.1 + 0.2}),
        Intervention(step=20, weights=(SetWeight(feature="bank", column="rivers", value=1 / 3),)),
    )
    experiment = Experiment(corpus, settings.changed(penalty="l1", values="tfidf"), changes)
    project = ProjectFile(Project(experiment), Fraction(7, 3))
    finish(save(project, tmp_path / "no suffix"))
    assert is_project(tmp_path / "no suffix")
    before, after = (
        finish(RunCache().frame(each.experiment, each.point)).snapshot
        for each in (project, finish(load(tmp_path / "no suffix")))
    )
    assert before.step == after.step > 100
    assert before.weights.tobytes() == after.weights.tobytes()
    assert before.picture.points.tobytes() == after.picture.points.tobytes()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 4}, "newer SGD Explorer"),
        ({"version": "one"}, "no known version"),
        ({"format": "other"}, "not an SGD Explorer project"),
        ({"texts": ["one"]}, "one entry per text"),
        ({"texts": [1, 2, 3, 4]}, "not a string"),
        ({"labels": [["maybe"], None, None, None]}, "names of classes"),
        ({"labels": [[["yes"]], None, None, None]}, "not a string"),
        ({"labels": [[], None, None, None]}, "just one label"),
        ({"settings": {"learning_rate": -1}}, "settings.learning_rate"),
        ({"interventions": [{"step": 1, "settings": {"seed": 1}}]}, "seed"),
        ({"position": [1, 0]}, "position"),
        (VERSION_1.read_text(encoding="utf-8")[:300], "cut short"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, change, reason):
    whole = json.loads(VERSION_1.read_bytes())
    content = (change if isinstance(change, str) else json.dumps(whole | change)).encode()
    (path := tmp_path / "damaged.sgdx").write_bytes(content)
    with pytest.raises(Refusal, match=reason):
        finish(load(path))
    assert path.read_bytes() == content


SAVING_MUCH = """
import os, resource, signal, sys
from pathlib import Path
from explorer.corpus.corpus import Corpus
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, save
corpus = Corpus.of([f"text {number}" for number in range(20_000)], [None] * 20_000)
work = save(ProjectFile(Project(Experiment(corpus, Settings()))), Path(sys.argv[1]))
"""


@posix_only
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        ("next(work); next(work); next(work); os.kill(os.getpid(), signal.SIGKILL)", -9),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)); list(work)", 1),
    ],
)
def test_a_kill_or_a_full_disk_in_mid_save_leaves_the_file_whole(tmp_path, mishap, status):
    (path := tmp_path / "mine.sgdx").write_bytes(VERSION_1.read_bytes())
    command = [sys.executable, "-c", SAVING_MUCH + mishap, str(path)]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == status
    assert path.read_bytes() == VERSION_1.read_bytes()
    if status != -signal.SIGKILL:
        assert "Refusal: Cannot write" in ended.stderr
        assert list(tmp_path.iterdir()) == [path]
