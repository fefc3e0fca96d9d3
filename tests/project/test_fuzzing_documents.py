"""A project or model file is refused, or else it works."""

import json
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.trainer import Diverged
from explorer.errors import Refusal
from explorer.experiment.experiment import for_whole_run
from explorer.experiment.model import Model
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.project.storing import load, save
from explorer.work import finish
from tests.reading.mutations import fuzzing, mutated_bytes, mutated_json, scalars
from tests.surroundings import VERSION_1

PROJECT = json.loads(VERSION_1.read_bytes())


def damaged(whole):
    as_json = mutated_json(whole).map(lambda changed: json.dumps(changed).encode())
    return as_json | mutated_bytes(json.dumps(whole).encode())


def allowed_values(name):
    """Those of many awkward values that a setting accepts."""
    words = ["good", "fun", "yes", "no", "absent", "", " ", "\0", "all", None, True, False]
    field = Settings.model_json_schema()["properties"][name]
    words += [word for kind in field.get("anyOf", [field]) for word in kind.get("enum", [])]
    yield Settings().model_dump(mode="json")[name]
    for value in [*words, 0, 1, 2, 1000, 2**31 - 1, 10**400, 5e-324, 0.5, 0.7, 1e308]:
        try:
            Settings().changed(**{name: value})
        except Refusal:
            continue
        if name != "epochs" or value < 1000:
            yield value


@st.composite
def odd_projects(draw):
    """Projects that are mostly valid, so that they get as far as training."""
    several = draw(st.booleans())
    kinds = [None, ["yes"], ["no"], ["maybe"], *([[], ["no", "yes"]] if several else [])]
    row = st.tuples(
        st.sampled_from(["good fun", "bad", "good", "", " ", "!", "\ud83d", "fun fun"]),
        st.sampled_from(kinds),
        st.sampled_from([None, None, "training", "validation", "test", "unused"]),
    )
    rows = draw(st.lists(row, max_size=10))
    weight = st.fixed_dictionaries(
        {
            "feature": st.sampled_from([None, "good", "absent"]),
            "column": st.sampled_from(["yes", "no", "absent"]),
            "value": st.sampled_from([0, 1e9, -1e9]),
        }
    )
    change = st.fixed_dictionaries(
        {
            "step": st.sampled_from([0, 1, 3, 2**63, 10**400]),
            "settings": some_settings(
                ["loss", "penalty", "strength", "learning_rate", "batch_size"]
            ),
            "weights": st.lists(weight, max_size=2),
        }
    )
    return PROJECT | {
        "multi_label": several,
        "classes": [{"name": name, "slot": at} for at, name in enumerate(["yes", "no", "maybe"])],
        "settings": draw(some_settings(list(ALLOWED))),
        "interventions": draw(st.lists(change, max_size=2)),
        "position": draw(st.lists(st.sampled_from([1, 3, 10**400]), min_size=2, max_size=2)),
        "columns": {},
        **{name: [row[at] for row in rows] for at, name in enumerate(["texts", "labels", "parts"])},
    }


ALLOWED = {name: list(allowed_values(name)) for name in Settings.model_fields}


def some_settings(names):
    pair = st.one_of([st.tuples(st.just(name), st.sampled_from(ALLOWED[name])) for name in names])
    return st.lists(pair, max_size=6).map(dict)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzed")


def check_project(path, content):
    path.write_bytes(content)
    try:
        project = finish(load(path))
    except Refusal as refusal:
        assert path.name in str(refusal)
        assert path.read_bytes() == content
        return
    cache = RunCache()
    for point in (project.point, Fraction(3)):
        frame = finish(cache.frame(project.experiment, point))
        assert (frame.snapshot is None) == bool(frame.dataset.trouble)
    if frame.snapshot:
        # Too high a learning rate is a lesson, and has a message of its own.
        with suppress(Diverged):
            trained = finish(fit(for_whole_run(project.experiment, {"learner": "sgd"})))
            layers = trained.standalone().classifier.layers
            assert all(np.isfinite(layer.weights).all() for layer in layers)
    finish(save(project, path))
    assert finish(load(path)).experiment.corpus.texts == project.experiment.corpus.texts


@fuzzing
@given(damaged(PROJECT))
def test_damaged_projects(folder, content):
    check_project(folder / "a.sgdx", content)


@fuzzing
@given(odd_projects())
def test_odd_projects(folder, project):
    check_project(folder / "a.sgdx", json.dumps(project).encode())


@pytest.fixture(scope="module")
def model(folder):
    experiment = finish(load(VERSION_1)).experiment
    finish(fit(experiment)).standalone().save(folder / "model.json")
    whole = json.loads((folder / "model.json").read_bytes())
    whole["feature_settings"] |= {"values": "tfidf", "ngrams": 2}
    return whole | {"idf": [1.5] * len(whole["features"])}


@fuzzing
@given(data=st.data(), text=scalars.map(str))
def test_damaged_models(folder, model, data, text):
    path = folder / "damaged.json"
    path.write_bytes(data.draw(damaged(model)))
    try:
        loaded = Model.load(path)
    except Refusal as refusal:
        assert path.name in str(refusal)
        return
    scores = finish(loaded.scores(["good good fun", text]))
    assert np.isfinite(loaded.probabilities(scores)).all()
    assert all(set(labels) <= set(loaded.classes) for labels in loaded.predict(scores))
