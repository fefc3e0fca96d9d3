"""Lessons 1 to 6, played in the real window. Each figure that they quote is the run's own."""

import math
import re
from typing import NamedTuple

import numpy as np
from pytest import approx
from sklearn.svm import SVC

from explorer.experiment.snapshot import Snapshot
from explorer.explain.surface.slices import WholeSurface
from explorer.gui.looks.losses import LossesLook
from explorer.gui.looks.sentence import SentenceLook
from explorer.gui.looks.surface.look import SurfaceLook
from explorer.gui.looks.word import WordLook
from explorer.lessons.schema import Page
from explorer.work import finish
from tests.lessons.playing import play, shown_model
from tests.making import margins


class Seen(NamedTuple):
    page: Page
    snapshot: Snapshot
    row: int | None
    ghost: object

    def says(self, *phrases):
        words = f"{self.page.note} {self.page.question} {self.page.answer}"
        for phrase in phrases:
            whole = re.escape(re.sub(r"-(?=\d)", "−", phrase))
            assert re.search(rf"(?<![\d.−]){whole}(?!\.?\d)", words), f"“{phrase}” in {words}"

    @property
    def features(self):
        return list(self.snapshot.dataset.vectors.vocabulary.features)

    @property
    def text(self):
        return self.snapshot.dataset.corpus.texts[self.row]

    @property
    def x(self):
        return self.snapshot.dataset.vectors.matrix.toarray()[self.row]

    @property
    def weights(self):
        return dict(zip(self.features, self.snapshot.weights[:, 0], strict=True))

    @property
    def score(self):
        return self.x @ self.snapshot.weights[:, 0] + self.snapshot.bias[0]

    @property
    def across(self):
        assert self.snapshot.picture.texts_move
        return self.snapshot.picture.points[0]

    @property
    def loss(self):
        return self.snapshot.measures.training.loss

    @property
    def accuracy(self):
        return self.snapshot.measures.training.accuracy

    @property
    def curve(self):
        return self.snapshot.curves_so_far()["training_loss"]

    @property
    def rate(self):
        return self.snapshot.settings.learning_rate


def give(app, number):
    """What was on show before each page's reveal, and after it."""
    before, after = [], []
    for _, revealed in play(app, number):
        page = app.window.teaching.course.page
        seen = Seen(page, app.snapshot, app.state.selected_row, app.player.ghost)
        (after if revealed else before).append(seen)
    return before, after


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def test_from_text_to_vector(app):
    (_, *before), (line, bag, order, stuck, bigrams, price) = give(app, 1)

    praise, blame = line.snapshot.weights[:, 0]
    assert line.snapshot.problem.features == ("words for positive", "words for negative")
    assert praise > 0 and blame / praise == approx(-1, abs=0.35)
    line.says(f"{line.snapshot.measures.validation.accuracy:.1%}")
    counts = {word: count for word, count in zip(bag.features, bag.x, strict=True) if count}
    assert (len(counts), counts.pop("not"), set(counts.values())) == (7, 3, {1})
    bag.says(bag.text, f"{len(bag.features)} training words", f"{(bag.x == 0).sum()} columns")

    assert (before[1].text, order.text) == ("good, not bad", "bad, not good")
    assert before[1].x.tolist() == order.x.tolist() == [1, 1, 1]

    assert (stuck.snapshot.step, stuck.accuracy * 6) == (40, 3)
    assert stuck.curve == approx(math.log(2))
    assert stuck.snapshot.weights == approx(0)

    assert bigrams.accuracy == 1
    assert -bigrams.weights["not good"] > bigrams.weights["good"] > 0

    words, columns = len(before[4].features), len(price.features)
    price.says(f"{words} columns", f"{columns:,}")
    assert 3.8 < columns / words < 4
    dataset = price.snapshot.dataset
    uses = (dataset.vectors.matrix[price.snapshot.problem.training.rows] > 0).sum(axis=0)
    assert np.mean(uses[[" " in name for name in price.features]] == 1) > 0.5


def test_the_four_parts(app):
    before, (features, probability, loss, update, edited) = give(app, 2)
    assert features.x.tolist() == [3, 2, 1, 3, 0, math.log(66)]
    assert len(before[0].x) == 6
    features.says(f"[3, 2, 1, 3, 0, {features.x[5]:.2f}]")

    assert not before[1].snapshot.weights.any()
    listed = ", ".join(f"{weight:g}" for weight in probability.weights.values())
    z = probability.score
    probability.says(f"w = [{listed}]", f"b = {probability.snapshot.bias[0]:g}")
    probability.says(f"x = [3, 2, 1, 3, 0, {probability.x[5]:.2f}]")
    probability.says(f"z = {z:.3f}", f"σ(z) = {sigmoid(z):.3f}")

    assert loss.score == z
    line = update.snapshot.line
    assert (line.row, line.target, line.score) == (0, 1, approx(z))
    loss.says(f"−ln {line.probability:.3f} = {line.loss:.3f}")

    moves = (update.snapshot.weights - probability.snapshot.weights)[:, 0]
    assert moves == approx(0.1 * (1 - sigmoid(z)) * features.x)
    assert update.features[moves.argmax()] == "[log length]"
    update.says(f"to {update.weights['[log length]']:.3f}", f"at {update.weights['[has !]']:g}")

    assert (before[4].score, edited.score) == approx((z, z - 2))
    edited.says(f"to {edited.score:.3f}", f"to {sigmoid(edited.score):.3f}")


def test_the_worked_example_can_be_edited_as_its_last_page_says(app):
    give(app, 2)
    look = app.window.findChild(SentenceLook)
    app.click(look.tally.terms, look.tally.terms.rect().center() * 0.1)
    assert app.state.selected_feature == "[list: negative]"
    app.type_in(app.window.findChild(WordLook).weights, "-4")
    assert app.snapshot.weights[:, 0].tolist() == [2.5, -4, -1.2, 0.5, 2, 0.7]


def test_from_likelihood_to_cross_entropy(app):
    before, (trained, cost, gradient, second, learned) = give(app, 3)

    def likelihood(seen):
        labels = seen.snapshot.dataset.corpus.labels
        signs = [1 if own == ("positive",) else -1 for own in labels]
        return math.prod(map(sigmoid, signs * seen.snapshot.scores[:, 0]))

    assert trained.loss == approx(-math.log(likelihood(trained)) / 8)
    trained.says(f"1 in {1 / likelihood(before[0]):g}", f"To {likelihood(trained):.2f}")
    trained.says(f"from {before[0].loss:.3f} to {trained.loss:.3f}")

    p = 1 - sigmoid(cost.score)
    cost.says(cost.text, f"p(label) = {p:.3f}", f"{-math.log(p):.3f}")

    line = gradient.snapshot.line
    gradient.says(gradient._replace(row=line.row).text)
    gradient.says(f"({line.probability:g} − 1) × 1 = {line.slope:g}")

    moved = {word: weight for word, weight in gradient.weights.items() if weight}
    assert moved == dict.fromkeys(["a", "good", "film"], 0.25)
    assert (gradient.snapshot.bias[0], gradient.rate) == (0.25, 0.5)

    line, weights = second.snapshot.line, second.weights
    second.says(second._replace(row=line.row).text, f"falls by {-line.move:.3f}")
    second.says(f"z = {line.score:g}", f"σ(z) = {line.probability:.3f}")
    second.says(f"“bad” to {weights['bad']:.3f}", f"“film” to {weights['film']:.3f}")

    first, last = sigmoid(before[4].score), sigmoid(learned.score)
    learned.says(learned.text, f"error of {first:.3f}", f"down to {last:.3f}")
    assert round(first / last) == 10


def test_the_likelihood_that_is_asked_for_is_on_show(app):
    pages = play(app, 3)
    for shown in (f"{1 / 256:.4g}", "0.6274"):
        next(pages)
        view = app.window.findChild(LossesLook)
        assert view.isVisible()
        assert view.count.text.endswith(f" is {shown}.")
        assert math.exp(-8 * app.snapshot.measures.training.loss) == approx(float(shown), 1e-3)


def test_centroids_and_margins(app):
    pages, drawn = [], {}
    for index, revealed in play(app, 4):
        if revealed:
            page = app.window.teaching.course.page
            pages.append(Seen(page, app.snapshot, app.state.selected_row, None))
        if index == 2:
            model_map = shown_model(app)
            drawn[model_map.trained.experiment.settings.learner] = model_map
        if (index, revealed) == (3, False):
            exact = app.snapshot
    centroid, perceptron, widest, pca, flat = pages

    corpus = centroid.snapshot.dataset.corpus
    points = np.array([[text.count("good"), text.count("bad")] for text in corpus.texts])
    positive = np.array([own == ("positive",) for own in corpus.labels])
    high, low = points[positive].mean(axis=0), points[~positive].mean(axis=0)
    centroid.says(*(f"({x:g}, {y:g})" for x, y in (high, low, high - low)))
    assert centroid.snapshot.weights[:, 0] == approx(high - low)
    assert centroid.snapshot.bias[0] == approx((low @ low - high @ high) / 2)
    assert [corpus.texts[row] for row in np.flatnonzero(centroid.snapshot.wrong)] == ["good"]

    assert perceptron.accuracy == 1
    assert not perceptron.curve[-10:].any()
    assert np.array_equal(perceptron.snapshot.weights, widest.snapshot.weights)
    least = margins(perceptron.snapshot).min()
    assert least / np.linalg.norm(perceptron.snapshot.weights) == approx(drawn["perceptron"].margin)
    assert drawn["perceptron"].margin < 0.6 * drawn["max-margin"].margin

    best = drawn["max-margin"]
    widest.says(f"each {best.margin:.3f}")
    assert len(best.support) == 3
    for kept in (slice(None), best.support):
        outsider = SVC(kernel="linear", C=1e6, tol=1e-9).fit(points[kept], positive[kept])
        distances = np.abs(outsider.decision_function(points)) / np.linalg.norm(outsider.coef_)
        assert distances[best.support] == approx(best.margin, abs=1e-4)
        assert distances.min() == approx(best.margin, abs=1e-4)

    assert exact.picture.misplaced is None
    assert np.array_equal(exact.weights, pca.snapshot.weights)
    pca.says(f"{pca.snapshot.picture.misplaced}, about half", f"{len(pca.features)} dimensions")
    pca.says(f"{pca.snapshot.picture.points.shape[1]} texts")

    assert pca.accuracy > 0.99
    flat.says(f"all {len(pca.features)} words")
    flat.says(f"About {flat.accuracy:.0%}")


def test_the_learning_rate(app):
    before, (good, low, over, high, decayed) = give(app, 5)
    for seen in (good, low, over, high):
        seen.says(f"η = {seen.rate:g}")
    good.says(f"{before[0].loss:.3f}", f"At {good.loss:.2f}")
    assert not before[0].across.any()
    assert np.median(margins(good.snapshot)) > 1

    low.says(f"to {low.loss:.2f}")
    assert low.curve[-1] < low.curve[-9] < low.curve[0]
    assert np.array_equal(low.ghost["training_loss"], good.curve)
    assert np.abs(low.across).max() < 0.4
    assert low.snapshot.picture.bounds == good.snapshot.picture.bounds

    heights = over.curve + over.snapshot.curves_so_far()["penalty"]
    assert over.snapshot.step == len(heights) - 1 == 10
    assert heights[0] > heights[1] < heights[2] < heights[3]

    high.says(f"at {high.loss:.2f}")
    assert high.loss > math.log(2)
    decayed.says(f"at {decayed.loss:.2f} instead of {high.loss:.2f}")
    assert [next(decayed.snapshot.plan.segment(0).rates(epoch, 1)) for epoch in range(3)] == [
        2,
        2 / 2,
        2 / 3,
    ]
    first_epoch = decayed.snapshot.samples["epochs"] <= 1
    assert decayed.curve[first_epoch] == approx(high.curve[first_epoch])


def test_the_valley_that_is_described_is_on_show(app):
    next(place for place in play(app, 5) if place == (2, True))
    view = app.window.findChild(SurfaceLook)
    figure = view.plot.figure
    assert view.isVisible()
    assert figure.whole
    across_valley = np.diff(figure.path.sum(axis=0))
    assert len(across_valley) == 10
    assert (across_valley[1:] * across_valley[:-1] < 0).all()
    # The contours have the best bias and not the run's, and step 3 must climb on them too.
    run = figure.snapshot
    surface = WholeSurface(run.problem, run.settings, run.weights, run.bias, figure.axes)
    drawn = finish(surface.objective(figure.path))
    assert drawn[3] > drawn[2] + 0.05


def test_one_text_a_few_or_all(app):
    _, (one, whole, pair, batch, faster) = give(app, 6)
    one.says(f"{len(one.snapshot.problem.training)} training texts", f"to {one.loss:.3f}")
    one.says(f"{one.snapshot.step:,} steps")
    assert (np.diff(one.curve) > 0).sum() > 10

    whole.says(f"all {len(whole.snapshot.batch_rows)} gradients")
    whole.says(f"it: {whole.loss:.3f}", f"below {one.loss:.3f}", f"still {one.rate:g}")
    assert (whole.snapshot.step, whole.rate) == (10, one.rate)
    assert (np.diff(whole.curve) < 0).all()

    pair.says(*(pair._replace(row=row).text for row in pair.snapshot.batch_rows))
    assert pair.snapshot.record.step.score_gradients[:, 0].tolist() == [-0.5, 0.5]
    moved = {word: weight for word, weight in pair.weights.items() if weight}
    assert moved == {"good": 0.125, "bad": -0.125}

    batch.says(f"at {batch.loss:.3f} after {batch.snapshot.step} steps")
    batch.says(f"{batch.snapshot.step // 10} steps an epoch", f"{whole.loss:.3f}")
    batch.says(f"gave {one.loss:.3f}")
    assert (np.diff(batch.curve) < 0).all()

    faster.says(*(f"both end at {seen.loss:.3f}" for seen in (faster, one)))
    faster.says(f"to {faster.rate:g}", f"{one.snapshot.step:,} single")
    assert faster.snapshot.step == 200
    assert (np.diff(faster.curve) > 0).sum() > 10
