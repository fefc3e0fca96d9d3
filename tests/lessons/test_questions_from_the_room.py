"""The lessons on unbalanced classes, error analysis and word vectors, and the figures in them."""

import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax

from explorer.experiment.samples import Sample
from explorer.gui.looks.sentence import SentenceLook
from explorer.lessons import library
from tests.lessons.playing import play
from tests.making import as_number, snapshots

ANIMALS = ("cat", "dog", "horse", "rabbit")
VEHICLES = ("bus", "taxi", "train", "tram")
FOODS = ("bread", "cake", "rice", "soup")


def played(app, number):
    """Each page by its title, with what the window held `before` and `after` its reveal."""
    (path,) = (path for path in library.bundled() if path.name.startswith(f"{number}-"))
    pages = [SimpleNamespace(**dict(page)) for page in library.load(path).pages]
    for index, revealed in play(app, number):
        looks = [look for look in app.window.findChildren(SentenceLook) if look.isVisible()]
        seen = SimpleNamespace(run=app.snapshot, why=looks[0].explanation if looks else None)
        setattr(pages[index], "after" if revealed else "before", seen)
    return {page.title: page for page in pages}


def check_key(page, value, decimals=0):
    assert as_number(page.ask.key.right) == round(value, decimals), page.title


def quotes(page, *phrases):
    words = f"{page.note} {page.question} {page.answer}".replace("−", "-")
    for phrase in phrases:
        assert phrase in words, page.title


def labels_of(run, examples):
    return np.array([run.dataset.corpus.labels[row][0] for row in examples.rows])


def confusion(run):
    """TN, FP, FN and TP on the validation set."""
    validation = run.problem.validation
    actual = labels_of(run, validation) == run.problem.classes[1]
    predicted = run.model.scores(validation.matrix).ravel() > math.log(
        run.settings.threshold / (1 - run.settings.threshold)
    )
    return np.bincount(2 * actual + predicted, minlength=4).tolist()


def weights_of(run):
    return dict(zip(run.problem.features, run.weights.ravel().tolist(), strict=True))


def labels_with(run, feature, examples):
    """How many texts of each class have the feature."""
    counts = examples.matrix[:, [list(run.problem.features).index(feature)]].toarray().ravel()
    return Counter(labels_of(run, examples)[counts > 0].tolist())


def vectors_of(run, words):
    return run.network.hidden.weights[[list(run.problem.features).index(word) for word in words]]


def chance_of(seen, word):
    return seen.why.probabilities[seen.run.problem.classes.index(word)]


def test_unbalanced_classes(app):
    pages = played(app, 16)
    check_key(pages["Unbalanced classes"], 100 * (1000 - 50) / 1000)

    page = pages["Reading the matrix"]
    tn, fp, fn, tp = confusion(run := page.before.run)
    check_key(page, fn)
    assert tn + tp == tn + fp, "The model is no more accurate than the baseline."
    quotes(page, f"its {tn + fp + fn + tp} validation", f"gets {tn + tp} right")
    quotes(page, f"is {(tn + tp) / 80:.0%}", f"{fn} of the {fn + tp} urgent")

    precision, recall = tp / (tp + fp), tp / (tp + fn)
    check_key(pages["Precision and recall"], recall, 3)
    quotes(pages["Precision and recall"], f"TP = {tp}, FP = {fp} and FN = {fn}", f"= {precision}")
    check_key(pages["F1"], 2 * tp / (2 * tp + fp + fn), 2)
    quotes(pages["F1"], f"P = {precision}", f"R = {recall}", f"{precision + recall} = 0.2")

    page = pages["The threshold"]
    _, more_fp, fewer_fn, _ = confusion(page.after.run)
    assert fewer_fn < fn
    assert more_fp > fp
    assert np.array_equal(page.before.run.weights, page.after.run.weights)
    quotes(page, f"only {fewer_fn} urgent", f"{more_fp} false alarms")

    costs = pages["Choosing a threshold"]
    check_key(costs, 100 * fewer_fn + more_fp)
    quotes(costs, f"cost {100 * fn + fp} euros")
    for seen in (page.before, page.after):
        tn, fp, fn, tp = confusion(seen.run)
        rates = f"{tp / (tp + fp):.3f} | {tp / (tp + fn):.3f} | {(tn + tp) / 80:.1%}"
        quotes(costs, f"| {seen.run.settings.threshold} | {tp} | {fp} | {fn} | {rates} |")

    sizes, page = Counter(labels_of(run, run.problem.training)), pages["Class weights"]
    check_key(page, sizes.total() / (2 * sizes["urgent"]))
    quotes(page, f"{sizes['urgent']} are urgent and {sizes['routine']} are routine")
    quotes(page, f"= {sizes.total() / (2 * sizes['routine']):.2f}")

    page = pages["Training with class weights"]
    _, fp, fn, tp = confusion(page.after.run)
    quotes(page, f"finds {tp} urgent messages instead of {confusion(run)[3]}")
    quotes(page, f"{fp} false alarms instead of {confusion(run)[1]}")


def test_fooling_the_model(app):
    pages = played(app, 17)
    page = pages["Negation"]
    run, bad, not_bad = page.before.run, page.before.why.scores[0], page.after.why.scores[0]
    weights, accuracy = weights_of(run), run.measures.validation.accuracy
    quotes(pages["The model only adds up weights"], f"{accuracy:.0%}")
    check_key(page, not_bad, 2)
    quotes(page, f"weight {weights['not']:.2f}", f"{bad:.2f} - {-weights['not']:.2f}")

    page = pages["Marking negation"]
    marked = page.after.run
    assert labels_with(marked, "NOT_bad", marked.problem.training) == {"positive": 1}
    quotes(page, f"gets {weights_of(marked)['NOT_bad']:.2f}")
    assert not_bad < page.after.why.scores[0] < 0

    page = pages["An unseen word"]
    assert list(page.after.why.sentence.unknown) == ["marvellous"]
    assert page.before.why.scores[0] > 0
    check_key(page, page.after.why.scores[0], 2)
    quotes(page, f"{weights['film']:.2f} - {-page.after.why.bias:.2f}")

    planted = pages["The model learns the accident"].after.run
    training = labels_with(planted, "tuesday", planted.problem.training)
    assert training == {"positive": pytest.approx(0.6 * 160, rel=0.15)}
    assert training.total() > 4 * labels_with(run, "wonderful", run.problem.training).total()
    validation = labels_with(planted, "tuesday", planted.problem.validation)
    assert validation == dict.fromkeys(run.problem.classes, pytest.approx(0.3 * 40, abs=4))
    assert planted.problem.features[planted.weights.argmax()] == "tuesday"

    page = pages["The accident does not repeat"]
    (tn, fp, fn, tp), (_, more_fp, more_fn, _) = map(confusion, (page.before.run, page.after.run))
    assert more_fp > fp
    assert more_fn > fn
    quotes(page, f"is {accuracy:.0%}", f"{tn + tp} of {tn + fp + fn + tp}")
    quotes(page, f"falls to {page.after.run.measures.validation.accuracy:.0%}")

    page = pages["Analyse a mistake"]
    why, row = page.before.why, page.setup.row
    assert row in run.problem.validation.rows
    assert run.dataset.corpus.labels[row] == ("positive",)
    assert not why.sentence.unknown
    negated = weights["not"] + weights["bad"] + weights["never"] + weights["bored"]
    assert negated < why.scores[0] < 0, "Without these words, the prediction would be right."


def test_word_vectors(app):
    pages = played(app, 18)
    check_key(pages["The same softmax"], softmax([2, 0, 0])[0], 2)
    quotes(pages["The same softmax"], f"{math.exp(2):.2f}")
    check_key(pages["Comparing word vectors"], math.dist((1, 1), (-2, 5)))

    page = pages["A pair that was never seen"]
    corpus = page.before.run.dataset.corpus
    assert set(corpus.texts) == {*ANIMALS, *VEHICLES, *FOODS}
    quotes(
        pages["Predicting the next word is classification"],
        *(f"{len(corpus)} made-up", f"{len(corpus.classes)} verbs"),
    )
    pairs = zip(corpus.texts, corpus.labels, strict=True)
    assert {label for text, (label,) in pairs if text == "rabbit"} == {"eats", "runs"}
    linear = chance_of(page.after, "sleeps")
    assert 0 < linear < min(np.sort(page.after.why.probabilities)[-4], 0.03)

    run = pages["Similar words get similar rows"].after.run
    others = ["cat", "dog", "soup", "cake", "bus", "tram"]
    (distances,) = cdist(vectors_of(run, ["rabbit"]), vectors_of(run, others))
    assert 5 * distances[:2].max() < distances[2:].min()

    run = pages["The vectors move during training"].after.run
    animals, vehicles, foods = (
        np.tanh(vectors_of(run, group) + run.network.hidden.bias)
        for group in (ANIMALS, VEHICLES, FOODS)
    )
    assert (animals > 0.5).all()
    assert (vehicles * (-1, 1) > 0.5).all()
    assert (foods[:, 1] < -0.5).all()

    page = pages["What one word teaches about another"]
    cat, rabbit = chance_of(page.before, "sleeps"), chance_of(page.after, "sleeps")
    assert rabbit == pytest.approx(cat, abs=0.01)
    assert rabbit > 5 * linear
    quotes(page, f"about {rabbit:.0%}")
    picked = np.tanh(vectors_of(run, ["rabbit"])[0] + run.network.hidden.bias)
    assert page.after.why.values == pytest.approx(picked)


@pytest.mark.parametrize("strength", [0.002, 0.01], ids=["the lesson's", "the sample's"])
def test_each_words_nearest_row_is_of_its_own_kind_from_any_start(strength):
    sample = Sample.named("next-word")
    for seed in range(10):
        settings = sample.settings | {"hidden": 2, "strength": strength, "seed": seed}
        (run,) = snapshots(sample.load()[0], [None], **settings)
        vectors = vectors_of(run, ANIMALS + VEHICLES + FOODS)
        distances = cdist(vectors, vectors)
        np.fill_diagonal(distances, np.inf)
        assert np.array_equal(distances.argmin(axis=1) // 4, np.arange(12) // 4), seed
