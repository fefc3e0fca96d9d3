"""Lessons 1 to 4, played in the real window. Each figure comes from the run, or from a sum here."""

import math
import re
from typing import NamedTuple

import numpy as np
from pytest import approx
from sklearn.svm import SVC

from explorer.experiment.snapshot import Snapshot
from explorer.explain.answers import read_number
from explorer.gui.looks.losses import LossesLook
from explorer.lessons.judging import judge
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson, Page
from explorer.project.project import Answer
from explorer.work import finish
from tests.lessons.playing import play, shown_model
from tests.making import margins


class Slide(NamedTuple):
    lesson: Lesson
    page: Page
    snapshot: Snapshot
    row: int | None
    learner: object

    def says(self, *phrases):
        words = f"{self.page.note} {self.page.question} {self.page.answer}"
        words = words.replace("{-}", "-").replace("−", "-")
        for phrase in phrases:
            whole = rf"(?<![\d.-]){re.escape(phrase)}(?!\.?\d)"
            assert re.search(whole, words), f"“{phrase}” in {words}"

    def accepts(self, value):
        """It marks the value right, and gives each expected mistake its hint."""

        def verdict(typed):
            return finish(judge(self.page, Answer(text=typed), SetupLoader(self.lesson)))

        assert verdict(str(value)).right
        if key := self.page.ask.key:
            for typed, hint in key.hints.items():
                assert verdict(typed) == (False, hint)
            if self.page.ask.kind == "number":
                assert read_number(key.right) == approx(value, abs=0.006)

    @property
    def features(self):
        return list(self.snapshot.dataset.vectors.vocabulary.features)

    @property
    def text(self):
        return self.snapshot.dataset.corpus.texts[self.row]

    @property
    def vectors(self):
        return self.snapshot.dataset.vectors.matrix.toarray()

    @property
    def x(self):
        return self.vectors[self.row]

    @property
    def values(self):
        return {name: x for name, x in zip(self.features, self.x, strict=True) if x}

    @property
    def weights(self):
        return self.snapshot.weights[:, 0]

    @property
    def bias(self):
        return self.snapshot.bias[0]

    @property
    def scores(self):
        return self.vectors @ self.weights + self.bias

    @property
    def is_positive(self):
        return np.array([label == ("positive",) for label in self.snapshot.dataset.corpus.labels])


def slides(app, number):
    """By title, what each page shows before its reveal, and after it."""
    before, after, course = {}, {}, app.window.teaching.course
    for _, revealed in play(app, number):
        page = course.page
        learner = shown_model(app) if page.point_at == "learner" else None
        slide = Slide(course.lesson, page, app.snapshot, app.state.selected_row, learner)
        (after if revealed else before)[page.title] = slide
    return before, after


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def listed(numbers):
    return ", ".join(f"{number:.3g}" for number in numbers)


def test_the_bag_of_words(app):
    before, after = slides(app, 1)
    assert len(before["Classes and labels"].vectors) == 8

    tokens = ["a", "good", "film", "a", "bad", "film"]
    before["Tokens and the vocabulary"].says(f"{len(tokens)} tokens")
    before["Tokens and the vocabulary"].accepts(len(set(tokens)))

    first, second = before["A bag of words"], after["A bag of words"]
    first.says(f"{len(first.x)} words", f"“{first.text}” has {sum(first.x == 0)} zeros")
    assert second.values == {"good": 2, "cast": 1, "plot": 1}
    second.says(second.text)
    second.accepts(sum(second.x == 0))

    first, second = before["Word order is lost"], after["Word order is lost"]
    assert first.x.tolist() == second.x.tolist()
    first.says(first.text, second.text, f"[{listed(first.x)}]")
    first.accepts("It does not differ.")

    first, second = before["Bigrams and n-grams"], after["Bigrams and n-grams"]
    first.says(f"{len(first.x)} columns", *(first.values.keys() ^ second.values.keys()))
    first.accepts(sum(first.x != second.x))

    before["TF-IDF"].says(f"10 = {3 * math.log10(100 / 10):g}$")
    counts, tfidf = before["TF-IDF for one text"], after["TF-IDF for one text"]
    uses = dict(zip(counts.features, (counts.vectors > 0).sum(axis=0), strict=True))
    counts.says(*(f"{uses[word]} use “{word}”" for word in counts.values))
    assert tfidf.values["a"] == tfidf.values["good"]
    tfidf.says(f"{tfidf.values['film']:.3f} for “film”", f"{tfidf.values['a']:.3f} for the others")
    tfidf.accepts(f"“{max(tfidf.values, key=tfidf.values.get)}”")

    split = before["The training set and the validation set"]
    problem = split.snapshot.problem
    split.says(f"{len(split.vectors)} film reviews", f"{len(problem.training)} training texts")
    split.says(f"{len(problem.validation)} validation texts")
    before["Accuracy and the baseline"].says(f"68 of 80 texts correct, it is {68 / 80:.0%}")
    before["Accuracy and the baseline"].accepts(60 / (60 + 20))


def test_logistic_regression(app):
    before, after = slides(app, 2)
    review, short = before["The vector of a review"], after["The vector of a review"]
    assert review.x.tolist() == [3, 2, 1, 3, 0, math.log(66)]
    review.says(f"x = [{listed(review.x)}]", short.text)
    short.accepts(f"[{listed(short.x[:5])}]")
    before["Designed features"].says(f"9 tokens give {short.x[5]:.3f}", f"give {review.x[5]:.2f}")
    before["Weights, the bias and the score"].says(f"= {np.dot([2, -1], [3, 4]) + 0.5}")

    model, edited = before["Changing a weight"], after["Changing a weight"]
    z, products = model.scores[0], model.x * model.weights
    score = before["The score of the review"]
    score.says(*(listed(row).replace(",", " |") for row in (model.x, model.weights)))
    score.says(f"b = {model.bias}", f"{listed(products[:5])} and {products[5]:.3f}")
    score.says(f"sum is {products.sum():.3f}", f"z = {z:.3f}")
    score.accepts(z)

    before["The sigmoid"].says(f"{math.e:.3f}")
    for at in (-4, 4):
        power = math.exp(-at)
        before["The sigmoid"].says(f"{at} | {power:.3f} | 1 / {1 + power:.3f} = {sigmoid(at):.3f}")
    curve = before["The sigmoid curve"]
    curve.says(f"(2) = {sigmoid(2):.3f}", f"e^2 = {math.exp(2):.3f}", f"= {sigmoid(-2):.3f}")
    curve.accepts(sigmoid(-2))
    decision = before["From the probability to a class"]
    decision.says(f"z = {z:.3f}", f"= {math.exp(-z):.3f}", f"= {sigmoid(z):.3f}")
    decision.accepts(sigmoid(z))

    assert (edited.weights - model.weights).tolist() == [0, -1, 0, 0, 0, 0]
    lower = edited.scores[0]
    edited.says(f"score, {z:.3f}", f"to {lower:.3f}", f"{sigmoid(lower):.1%}")
    edited.accepts(lower)

    line, moved = before["The map"], after["The map"]
    line.says(f"w = [{listed(line.weights)}]", f"b = {line.bias:g}", f"bias to {moved.bias}")
    for slide in (line, moved):
        *others, last = np.sort(slide.snapshot.scores[slide.is_positive, 0])
        slide.says(f"{listed(others)} and {last:g}")
    assert not line.snapshot.wrong.any()
    moved.accepts(moved.snapshot.wrong.sum())

    trained = after["Training"]
    this, rows = trained.features.index("this"), trained.snapshot.problem.training.rows
    trained.says(f"{len(rows)} reviews", f"weight is {trained.weights[this]:.3f}")
    uses = trained.vectors[rows, this]
    assert uses[trained.is_positive[rows]].sum() / uses.sum() == approx(0.5, abs=0.05)
    many = before["The map with many features"]
    many.says(f"{len(many.features)} features")
    assert (many.scores[~many.is_positive] > 0).any()


def test_cross_entropy_and_gradient_descent(app):
    before, after = slides(app, 3)
    before["The likelihood"].accepts(0.8 * (1 - 0.4))
    logs = " | ".join(f"{math.log(a):.3f}" for a in (0.01, 0.1, 0.5, 0.9))
    before["The natural logarithm"].says("0.01 | 0.1 | 0.5 | 0.9 | 1", f"{logs} | 0")
    losses = -np.log([0.8, 0.6])
    before["From the likelihood to a loss"].says(
        f"{losses[0]:.3f} + {losses[1]:.3f}", f"is {losses.mean():.3f}"
    )

    one = after["The loss of one text"]
    p = sigmoid(one.scores[one.row])
    assert not one.is_positive[one.row]
    one.says(one.text, f"p = {p:.3f}", f"= {1 - p:.3f}", f"= {-math.log(1 - p):.2f}")
    one.accepts(-math.log(1 - p))

    before["Derivatives and the gradient"].accepts((0.68 - 0.70) / 0.01)
    before["Gradient descent"].accepts(1 - 0.1 * -2)

    step = after["One step by hand"]
    line, very = step.snapshot.line, step.features.index("very")
    assert (step.is_positive[line.row], step.vectors[line.row, very]) == (False, 2)
    gradient, new = 2 * line.probability, step.weights[very]
    rate = step.snapshot.settings.learning_rate
    step.says(f"p = {line.probability:.2f}", rf"\eta = {rate}", f"2 = {gradient:.2f}")
    step.says(rf"{new + rate * gradient:.2f} - {rate} \times {gradient:.2f} = {new:.2f}")
    step.accepts(0.23 - 0.5 * 0.62 * 2)

    run = after["Stochastic gradient descent"]
    curve = run.snapshot.curves_so_far()["training_loss"]
    run.says(f"{len(run.vectors)} texts", f"{run.snapshot.step} steps")
    run.says(f"from {curve[0]:.3f} to {curve[-1]:.3f}")
    run.accepts(320 * 3)


def test_the_loss_chart_shows_the_likelihood_of_its_texts(app):
    course = app.window.teaching.course
    next(place for place in play(app, 3) if course.page.title == "The loss of one text")
    likelihood = math.prod(map(sigmoid, margins(app.snapshot)))
    assert app.window.findChild(LossesLook).count.text.endswith(f" is {likelihood:.4g}.")


def test_linear_classifiers(app):
    before, after = slides(app, 4)
    wrong, right = before["One step of the perceptron"], after["One step of the perceptron"]
    texts, positive = wrong.snapshot.dataset.corpus.texts, wrong.is_positive
    points = np.array([[text.count("good"), text.count("bad")] for text in texts])
    high, low = points[positive].mean(axis=0), points[~positive].mean(axis=0)
    before["Centroids"].says(*(f"({listed(point)})" for point in [*points, high]))
    before["Centroids"].accepts(f"({listed(low)})")
    nearest = before["The nearest centroid"]
    nearest.says(f"distance {math.dist((1, 0), low):g}")
    nearest.accepts(math.dist((1, 0), high))
    before["The nearest centroid is linear"].says(
        f"w = [{listed(high - low)}]", f"b = {(low @ low - high @ high) / 2:g}"
    )

    before["The margin of a text"].accepts(-1 * -2)
    before["The perceptron"].says(f"“{texts[0]}”, has $x = [{listed(points[0])}]$")
    wrong.says(f"After {wrong.snapshot.step} steps", f"({listed(points[right.snapshot.line.row])})")
    for slide, mistakes in ((wrong, 2), (right, 0)):
        slide.says(f"w = [{listed(slide.weights)}]", f"b = {slide.bias:g}")
        assert (margins(slide.snapshot) <= 0).sum() == mistakes
    right.accepts(right.weights[1])

    before["The margin of a classifier"].accepts(2 / math.hypot(3, -4))
    perceptron, widest = before["The support vector machine"], after["The support vector machine"]
    least = margins(right.snapshot).min() / np.linalg.norm(right.weights)
    assert perceptron.learner.margin == approx(least)
    widest.says(f"margin is {least:.3f}", f"It is {widest.learner.margin:.3f}")
    widest.accepts(f"It is at least {least:.3f}.")

    def margin_of(kept):
        svm = SVC(kernel="linear", C=1e6, tol=1e-9).fit(points[kept], positive[kept])
        return 1 / np.linalg.norm(svm.coef_)

    rows, support = np.arange(len(points)), before["Support vectors"]
    assert margin_of(rows) == approx(support.learner.margin, abs=1e-4)
    support.says(f"= {margin_of(rows):.3f}")
    moves = [row for row in rows if margin_of(rows != row) > margin_of(rows) + 1e-3]
    assert moves == sorted(support.learner.support)
    (choice,) = {f"The text at ({listed(points[row])})" for row in moves} & {
        *support.page.ask.choices
    }
    support.accepts(choice)
