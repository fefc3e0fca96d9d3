from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

import explorer
from explorer.corpus.corpus import Part
from explorer.experiment import starting
from explorer.experiment.assessment import assess
from explorer.experiment.experiment import Experiment
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.work import finish
from tests.making import corpus_of, long_texts, random_corpus, sample_corpus

TEXTS, LABELS = long_texts()


def start(corpus, columns=(), **given):
    return finish(starting.start_on(corpus, given, columns))


def chosen(corpus, *names, **given):
    settings = start(corpus, **given).experiment.settings
    return tuple(getattr(settings, name) for name in names or ("values", "learning_rate"))


def of_words(distinct, repeats=1, texts=20):
    text = " ".join(f"w{word}" for word in range(distinct) for _ in range(repeats))
    return corpus_of([text] * texts, ["a", "b"] * (texts // 2))


@pytest.mark.parametrize(
    ("distinct", "repeats", "expected"),
    [
        (100, 1, ("counts", 0.1)),
        (101, 1, ("presence", 0.02)),
        (5, 5, ("presence", 0.1)),
        (39, 2, ("presence", 0.05)),
        (180, 1, ("presence", 0.01)),
        (450, 1, ("presence", 0.005)),
    ],
)
def test_long_texts_start_with_presence_and_a_lower_rate(distinct, repeats, expected):
    assert chosen(of_words(distinct, repeats)) == expected


def test_a_few_hundred_short_texts_keep_the_usual_settings_with_no_note():
    found = start(sample_corpus("reviews"))
    assert (found.experiment.settings, found.notes) == (Settings(), ())


@pytest.mark.parametrize("given", [{}, {"values": "tfidf"}, {"loss": "squared"}, {"hidden": 4}])
def test_nothing_is_adjusted_for_a_textbook_exercise(given):
    assert start(of_words(200, 2, texts=18), **given).experiment.settings == Settings(**given)


def test_many_texts_start_boldly_and_slow_down_unless_the_schedule_is_given():
    corpus, names = random_corpus(texts=1500), ("learning_rate", "schedule")
    assert chosen(corpus, *names) == (0.5, "inverse")
    assert chosen(corpus, *names, schedule="constant") == (0.1, "constant")


def test_what_is_given_is_kept_and_the_rest_suits_it():
    corpus = of_words(99, 2)
    assert chosen(corpus, learning_rate=0.1) == ("presence", 0.1)
    assert chosen(corpus, values="counts") == ("counts", 0.005)
    names = "learning_rate", "schedule", "strength"
    assert chosen(corpus, *names, values="tfidf") == (2, "inverse", 0.00001)
    assert "a learning rate of 2" in start(corpus, values="tfidf").notes[0]


def test_squared_loss_starts_at_a_rate_that_cannot_overshoot_on_the_longest_text():
    corpus = corpus_of([*(f"t{row} a" for row in range(39)), "a " * 9], ["x", "y"] * 20)
    experiment = start(corpus, loss="squared", validation_share=0).experiment
    assert experiment.settings.learning_rate == 0.01  # 1 / (1 + 81) is 0.012.
    assert assess(finish(fit(experiment)), Part.TRAINING).loss < 0.5


def test_other_optimisers_take_batches_when_there_are_many_weights():
    names = "batch_size", "learning_rate"
    few = corpus_of([f"a{row} b{row}" for row in range(100)], ["x", "y"] * 50)
    many = corpus_of([f"a{row} b{row}" for row in range(3000)], ["x", "y"] * 1500)
    assert chosen(few, *names, optimiser="adam") == (1, 0.001)
    assert chosen(many, *names, optimiser="adam") == (32, 0.01)
    assert chosen(many, *names, optimiser="adam", batch_size=1) == (1, 0.001)


@pytest.mark.parametrize(
    ("optimiser", "texts", "features", "size"),
    [
        ("adam", 24_000, 14_000, 128),
        ("adagrad", 240_000, 48_000, 512),
        ("adam", 240_000, 2_000, 32),
        ("adam", 10_000, 400_000, 64),
        ("momentum", 240_000, 48_000, 32),
    ],
)
def test_batches_grow_with_the_vocabulary_while_an_epoch_has_enough_steps(
    optimiser, texts, features, size
):
    profile = starting.Profile(texts, texts, 2, False, features, {"counts": np.full(texts, 10.0)})
    assert starting.starting_settings(profile, Settings(optimiser=optimiser))["batch_size"] == size


def test_a_hidden_layer_with_many_classes_starts_at_a_lower_rate():
    assert chosen(random_corpus(12, texts=1500), hidden=8)[1] == 0.02


@pytest.mark.parametrize("scale", [1, 0.01])
@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_numbers_is_standardised_however_small_they_are(scale, seed):
    values, classes = load_iris(return_X_y=True)
    columns = {f"c{at}": tuple(map(str, scale * values[:, at])) for at in range(4)}
    corpus = corpus_of([f"flower {row}" for row in range(150)], map(str, classes), columns=columns)
    trained = finish(fit(start(corpus, [*columns], seed=seed, split_seed=seed).experiment))
    assert np.allclose(trained.problem.training.matrix.toarray().std(axis=0), 1)
    assert assess(trained, Part.VALIDATION).accuracy > 0.93


@pytest.mark.parametrize("part", [Part.VALIDATION, Part.TEST])
def test_held_out_texts_have_no_say(part):
    corpus = corpus_of([*(f"t{row}" for row in range(20)), *TEXTS[:20]], ["x", "y"] * 20)
    assert chosen(corpus)[0] == "presence"
    assert chosen(replace(corpus, parts=(Part.TRAINING,) * 20 + (part,) * 20)) == ("counts", 0.1)


def test_texts_that_wait_for_labels_count():
    corpus = corpus_of(["a", "b", *TEXTS], ["x", "y", *[None] * len(TEXTS)])
    assert chosen(corpus)[0] == "presence"


def test_a_sample_keeps_its_settings_until_a_choice_needs_others():
    sample = Experiment(*Sample.named("reviews").load())
    assert finish(starting.with_options(sample, {"loss": "hinge"})).notes == ()
    found = finish(starting.with_options(sample, {"values": "tfidf", "strength": 0.5}))
    assert (found.experiment.settings.learning_rate, found.experiment.settings.strength) == (2, 0.5)


def test_long_texts_train_from_python():
    model = explorer.train(TEXTS, LABELS)
    assert model.summary["validation"]["accuracy"] == 1
    assert model.settings["values"] == "presence"
    assert "presence" in model.notes[0]
    with pytest.warns(UserWarning, match="unstable.*Give .*learning_rate="):
        explorer.train(TEXTS, LABELS, values="counts", learning_rate=0.1)
