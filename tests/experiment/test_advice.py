import os

import pytest

from explorer.corpus.corpus import Part
from explorer.engine.plan import Intervention, SetWeight
from explorer.experiment import samples
from explorer.experiment.advice import advise, ending_of
from explorer.experiment.assessment import assess
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.experiment.settings import Settings
from explorer.experiment.starting import start_on
from explorer.experiment.training import fit
from explorer.reading.reading import read
from explorer.work import finish
from tests.making import corpus_of, dataset_of, sample_corpus
from tests.surroundings import SHARED


def outcome_of(experiment):
    return finish(fit(experiment))


@pytest.mark.parametrize(
    ("sample", "given", "kind"),
    [
        ("reviews", {"learning_rate": 10}, "unstable"),
        ("reviews", {"learning_rate": 100, "loss": "hinge"}, "unstable"),
        ("reviews", {"length": True, "scale": False, "learning_rate": 0.5}, "unstable"),
        ("reviews", {"learning_rate": 50, "strength": 0.1}, "unstable"),
        ("reviews", {"penalty": "l1", "strength": 1}, "one class"),
        ("topics", {"penalty": "l1", "strength": 0.1}, "one class"),
        ("topics", {"learning_rate": 30}, "unstable"),
        ("aspects", {"penalty": "l1", "strength": 1}, "one class"),
    ],
)
def test_the_setting_offered_is_really_better(sample, given, kind):
    corpus, settings = samples.Sample.named(sample).load()
    experiment = Experiment(corpus, settings.changed(**given))
    before = outcome_of(experiment)
    advice = finish(advise(experiment, before.problem))
    assert advice.symptom.kind == kind
    after = outcome_of(for_whole_run(experiment, advice.changes))
    old, new = assess(before, Part.VALIDATION), assess(after, Part.VALIDATION)
    assert new.loss < old.loss
    assert new.accuracy > old.accuracy
    assert ending_of(after).symptom is None
    assert f"{new.accuracy:.1%}" in advice.gain


def test_a_run_that_diverges_gets_a_rate_that_does_not():
    corpus, given = sample_corpus("reviews"), {"loss": "squared", "learning_rate": 1}
    experiment = Experiment(corpus, Settings(**given))
    advice = finish(advise(experiment, dataset_of(corpus, **given).problem))
    assert (
        assess(outcome_of(for_whole_run(experiment, advice.changes)), Part.TRAINING).accuracy > 0.9
    )


def test_a_change_in_mid_run_is_cured_but_typed_weights_are_left_alone():
    corpus = sample_corpus("reviews")
    dataset = dataset_of(corpus)
    faster = Intervention(step=500, settings={"learning_rate": 50})
    advice = finish(advise(Experiment(corpus, Settings(), (faster,)), dataset.problem))
    assert advice.changes == {"learning_rate": 0.1}
    bias = SetWeight(feature=None, column=dataset.classes[1], value=1e6)
    typed = Experiment(corpus, Settings(), (Intervention(step=5, weights=(bias,)),))
    assert finish(advise(typed, dataset.problem)) is None


def test_one_class_is_no_fault_where_nearly_every_text_has_it():
    texts = [f"w{row} {'rare' if row < 6 else 'usual'}" for row in range(200)]
    corpus = corpus_of(texts, [text.split()[1] for text in texts])
    assert ending_of(outcome_of(Experiment(corpus, Settings()))).symptom is None
    squeezed = Experiment(corpus, Settings(penalty="l1", strength=1))
    assert ending_of(outcome_of(squeezed)).symptom.kind == "one class"


# No linear model can learn negation, and the advice may say so.
@pytest.mark.parametrize("name", [name for name in samples.NAMES if name != "negation"])
def test_no_sample_is_faulted(name):
    corpus, settings = samples.Sample.named(name).load()
    for own in (settings, Settings(), settings.changed(loss="hinge"), settings.changed(epochs=1)):
        assert ending_of(outcome_of(Experiment(corpus, own))).symptom is None


@pytest.mark.parametrize(
    "pattern",
    [
        *("reviews/amazon*", "reviews/imdb*", "reviews/yelp*", "poems/train.tsv", "languages/*"),
        *("banking77/train.csv", "intents.csv", "authors.csv", "multilabel.jsonl"),
    ],
)
def test_no_public_set_is_faulted(pattern):
    if not (SHARED.exists() or os.environ.get("CI")):
        pytest.skip("The public data is not in ../shared.")
    corpus = finish(read(sorted((SHARED / "data").glob(pattern)))).corpus
    settings = finish(start_on(corpus, {})).experiment.settings
    assert ending_of(outcome_of(Experiment(corpus, settings))).symptom is None
