"""Lessons 5 to 10, played in the window. Each figure is the run's own, or is worked out here."""

import math
import re
from types import SimpleNamespace

import numpy as np
from pytest import approx
from scipy.special import expit, softmax

from explorer.explain.comparison.sweep import STRENGTHS
from explorer.gui.looks.squash.look import SquashLook
from explorer.gui.looks.surface.look import SurfaceLook
from explorer.gui.tabs.compare.sweep_card import SweepCard
from tests.lessons.playing import play
from tests.making import as_number, margins, weight

SHOWN = {
    SquashLook: lambda view: {"scores": np.array(view.scores)},
    SurfaceLook: lambda view: {"figure": view.plot.figure},
    SweepCard: lambda view: {"trials": view.source.trials},
}
USEFUL = {"tasty", "fresh", "friendly", "warm", "generous", "spotless", "quick", "cosy"}
USEFUL |= {"bland", "stale", "rude", "cold", "stingy", "grubby", "slow", "noisy"}


class Played:
    """A page, with what the window held before its reveal and after it."""

    def __init__(self, page, before):
        self.page, self.before, self.after = page, before, before

    def says(self, *phrases):
        words = f"{self.page.note} {self.page.question} {self.page.answer}"
        words = words.replace("{-}", "-").replace("−", "-").replace("$", "")
        for phrase in phrases:
            assert re.search(rf"(?<![\d.-]){re.escape(phrase)}(?!\.?\d)", words), (phrase, words)

    def has_key(self, value):
        """The key, and a figure of the answer, are this value at the key's precision."""
        right = self.page.ask.key.right
        assert as_number(right) == approx(round(value, len(right.partition(".")[2])))
        assert right in self.page.answer.replace("{-}", "-")

    def chooses(self, choice):
        assert self.page.ask.key.right == choice


def give(app, number):
    """The lesson's pages, by title."""
    pages = {}
    for _, revealed in play(app, number):
        page, seen = app.window.teaching.course.page, SimpleNamespace()
        if run := app.snapshot:
            seen.run, seen.settings, seen.row = run, app.state.settings, app.state.selected_row
            seen.training, seen.validation = run.measures.training, run.measures.validation
            seen.curve = run.curves_so_far()["training_loss"]
        for kind, read in SHOWN.items():
            for view in app.window.findChildren(kind):
                if view.isVisible():
                    vars(seen).update(read(view))
        if revealed:
            pages[page.title].after = seen
        else:
            pages[page.title] = Played(page, seen)
    assert list(pages)[-1] == "Recap"
    assert sum(played.page.ask is not None for played in pages.values()) >= 3
    return pages


def rises(curve):
    """How much the curve goes up, in total."""
    return np.diff(curve).clip(min=0).sum()


def strongest(run, count=4):
    return {run.problem.features[at] for side in (0, 1) for at in run.strongest(side, count)}


def test_the_learning_rate(app):
    pages = give(app, 5)
    pages["The size of a step"].says(f"= {1 - 0.1 * 2:g}")
    pages["The size of a step"].has_key(1 - 0.01 * 2)

    page = pages["A step can be too long"]
    for rate in (0.1, 0.5, 1, 1.5):
        page.says(rf"1 - {rate} \times 2 = {1 - rate * 2:g}")
    page.says(f"falls to {0.8**2:g}")
    page.has_key((1 - 1.5 * 2) ** 2)

    page = pages["Steps towards the minimum"]
    figure = page.after.figure
    page.says(rf"\eta = {page.after.settings.learning_rate:g}")
    page.chooses("shorter")
    assert len(page.before.run.batch_rows) == 10
    assert (np.diff(np.linalg.norm(np.diff(figure.path), axis=0)) < 0).all()
    assert figure.path[:, -1] == approx(figure.levels.minimum, abs=0.05)

    page = pages["Steps across the minimum"]
    page.says(f"{page.before.run.step} steps", rf"\eta = {page.after.settings.learning_rate:g}")
    page.chooses("Jump from side to side")
    across = np.diff(page.after.figure.path.sum(axis=0))[-10:]
    assert (across[1:] * across[:-1] < 0).all()
    assert abs(across[-1]) > abs(across[0])

    low, high = (pages[f"A learning rate that is too {word}"] for word in ("low", "high"))
    for page in (low, high):
        page.says(*(rf"\eta = {s.settings.learning_rate:g}" for s in (page.before, page.after)))
    low.says(f"{low.after.training.loss:.3f} instead of {low.before.training.loss:.3f}")
    low.chooses("higher")
    high.says(f"ends at {high.after.training.loss:.2f}")
    high.chooses("much rougher")
    assert high.after.training.loss > high.after.curve[0]
    assert rises(high.after.curve) > 10 * rises(high.before.curve)

    page = pages["Training with decay"]
    page.says(f"{page.after.training.loss:.2f} instead of {page.before.training.loss:.2f}")
    page.chooses("In the later epochs")
    first_epoch = page.after.run.samples["epochs"] <= 1
    assert page.after.curve[first_epoch] == approx(page.before.curve[first_epoch])
    assert rises(page.after.curve[-20:]) < rises(page.before.curve[-20:]) / 5
    rates = [next(page.after.run.plan.segment(0).rates(epoch, 1)) for epoch in range(5)]
    pages["Learning-rate decay"].says(f"2/1 = {rates[0]:g}", f"2/2 = {rates[1]:g}")
    pages["Learning-rate decay"].has_key(rates[4])


def test_mini_batches(app):
    pages = give(app, 6)
    pages["The gradient of a batch"].has_key(np.mean([0.6, -0.2, 0, 0.4]))

    page = pages["One step with two texts"]
    run = page.after.run
    page.says(*(run.dataset.corpus.texts[row] for row in run.batch_rows))
    page.says(f"= {weight(run, 'good')[0]:g}", f"g = {-weight(run, 'good')[0] / 0.5:g}")
    assert run.record.step.score_gradients[:, 0].tolist() == [-0.5, 0.5]
    assert weight(run, "a") == weight(run, "film") == 0

    page = pages["All the texts in each step"]
    one, whole = page.before, page.after
    page.says(f"{whole.training.loss:.3f} instead of {one.training.loss:.3f}")
    page.says(f"{whole.run.step} steps instead of {one.run.step:,}")
    page.says(f"all {len(whole.run.batch_rows)} texts", rf"\eta = {one.settings.learning_rate}")
    page.chooses("higher")
    assert rises(whole.curve) == 0

    page = pages["A mini-batch in each step"]
    page.says(f"{page.after.run.step} steps", f"ends at {page.after.training.loss:.3f}")
    page.chooses("smoother, and fall more slowly")
    assert rises(page.after.curve) == 0 < rises(page.before.curve)
    pages["Counting the steps"].says(f"{len(one.run.problem.training)} training texts")
    pages["Counting the steps"].has_key(page.after.run.step)

    page = pages["Larger batches, longer steps"]
    page.says(f"reaches only {page.before.training.loss:.3f}")
    page.has_key(16 * one.settings.learning_rate)
    page.has_key(page.after.settings.learning_rate)
    page.says(f"reached {one.training.loss:.3f}", f"reach {page.after.training.loss:.3f}")

    page = pages["Training on sorted texts"]
    assert page.before.run.problem.training.truth.argmax(axis=1).tolist() == [1] * 8 + [0] * 8
    page.says(f"B = {page.before.settings.batch_size}")
    page.chooses("Make them smaller")
    assert rises(page.after.curve) < rises(page.before.curve) / 2


def test_softmax(app):
    pages = give(app, 7)
    pages["More than two classes"].has_key(100 * 3)

    page = pages["A weight for each class"]
    bank = dict(zip(page.after.run.problem.columns, weight(page.after.run, "bank"), strict=True))
    page.says(f"adds {bank['finance']:.2f}", f"{bank['rivers']:.2f} to the score of rivers")
    page.says(f"takes {-bank['electricity']:.2f}")

    page = pages["The classes share the probability"]
    scores = page.before.scores
    figures = (*np.exp(scores[:2]), np.exp(scores).sum(), *softmax(scores))
    pages["The softmax function"].says(*(f"{figure:.3f}" for figure in figures))
    page.says(f"{math.exp(2):.3f}/{np.exp(page.after.scores).sum():.3f}")
    page.has_key(softmax(page.after.scores)[0])

    page = pages["Only differences matter"]
    assert page.after.scores - page.before.scores == approx(1)
    page.chooses("stay the same")

    pages["One-hot labels and the loss"].has_key(-math.log(0.2))

    page = pages["One step with three classes"]
    run = page.after.run
    gradients = -weight(run, "nile") / run.settings.learning_rate
    assert run.problem.columns[2] == "rivers"
    assert gradients == approx([1 / 3, 1 / 3, 1 / 3 - 1])
    page.says(f"= {gradients[2]:.3f}")

    seen = pages["Several labels for one text"].before
    assert seen.run.dataset.corpus.labels[seen.row] == ("food", "price")
    assert (expit(seen.scores) > 0.5).tolist() == [True, True, False]


def test_the_hinge_loss(app):
    pages = give(app, 8)
    pages["The margin of one text"].has_key(-1 * -2)
    pages["The hinge loss"].says(f"L = {1 - 0.4:g}")
    pages["The hinge loss"].has_key(max(0, 1 - (-1 * 0.5)))

    page = pages["Three losses on one chart"]
    assert np.mean(margins(page.before.run) >= 1) < 0.5
    assert np.mean(margins(page.after.run) > 1 - 1e-9) > 0.9
    page.chooses("to $m = 1$ or beyond")

    page = pages["One step with the hinge loss"]
    run, line = page.after.run, page.after.run.line
    page.says(run.dataset.corpus.texts[line.row], rf"\eta = {run.settings.learning_rate}")
    page.says(f"score is {line.score:g}", f"m = {line.score * line.target:g}")
    page.says(f"= {weight(run, 'bad')[0]:g}")

    page = pages["A text that is already correct"]
    hinge, entropy = page.before.run, page.after.run
    assert hinge.batch_rows == entropy.batch_rows
    assert hinge.record.step.score_gradients.item() == 0
    page.says(f"margin of {hinge.line.score * hinge.line.target:g}")
    page.says(f"p = {entropy.line.probability:.3f}")
    page.says(f"g = {entropy.record.step.score_gradients.item():.3f}")
    page.chooses("Yes, a little")

    page = pages["Training with the hinge loss stops"]
    run = page.after.run
    assert 0 < np.sum(margins(page.before.run) < 1 - 1e-9) < 20
    assert margins(run).min() == approx(1)
    assert len(set(run.curves_so_far()["validation_loss"][-20:])) == 1
    between = run.map_layout.rows[np.abs(run.picture.points[0]) < 1 - 1e-9]
    assert set() < set(between) <= set(run.problem.validation.rows)
    page.chooses("The weights stop changing")

    page = pages["Cross-entropy does not stop"]
    before, after = page.before, page.after
    assert before.training.accuracy == 1
    assert np.mean(margins(after.run) > margins(before.run)) > 0.95
    page.says(f"falls from {before.training.loss:.3f} to {after.training.loss:.3f}")
    page.says(f"goes from {before.validation.loss:.3f} to {after.validation.loss:.3f}")
    page.chooses("move away from 0")


def test_overfitting_and_l2(app):
    pages = give(app, 9)
    page = pages["Watching a model overfit"]
    assert page.after.training.loss < page.before.training.loss
    assert page.after.validation.loss > 2 * page.before.validation.loss
    assert "barber" in strongest(page.after.run)
    assert not USEFUL & strongest(page.after.run)
    page.chooses("rise")

    page = pages["Early stopping"]
    curves = page.before.run.curves_so_far()
    best = curves["step"][curves["validation_loss"].argmin()]
    assert page.after.run.step == best == page.after.run.plan.epochs_at(page.after.run.step)
    page.says(f"epoch {best:g}", f"is {page.after.validation.loss:.3f}")
    page.says(f"risen to {page.before.validation.loss:.3f}")
    page.chooses("The first 40 epochs")

    pages["Regularisation with the L2 penalty"].has_key(0.5 + 0.1 * (3**2 + (-1) ** 2))
    pages["L2 shrinks every weight"].has_key(2 - 0.5 * (0 + 2 * 0.1 * 2))

    page = pages["Training with the L2 penalty"]
    before, after = page.before, page.after
    page.says(f"falls from {before.training.accuracy:.0%} to {after.training.accuracy:.1%}")
    page.says(f"rises from {before.validation.accuracy:.1%} to {after.validation.accuracy:.1%}")
    page.says(rf"\lambda = {after.settings.strength}")
    page.chooses("Training falls, validation rises")
    assert strongest(after.run) <= USEFUL

    page = pages["Too much regularisation"]
    after = page.after
    page.says(f"Training accuracy is {after.training.accuracy:.1%}")
    page.says(f"validation accuracy is {after.validation.accuracy:.1%}")
    page.says(rf"\lambda = {after.settings.strength:g}")
    page.chooses("Both will fall")
    from_words = after.run.problem.training.matrix @ after.run.weights
    assert np.mean(np.abs(from_words) < np.abs(after.run.bias)) > 0.5

    page = pages["Choosing λ"]
    trials = page.after.trials
    best = max(trials, key=lambda trial: trial.validation.accuracy)
    page.says(f"{best.value} here")
    assert trials[0].training.accuracy - trials[0].validation.accuracy > 0.2
    assert trials[-1].validation.accuracy < trials[0].validation.accuracy
    assert trials[-1].training.accuracy < 0.7


def test_l1_and_sparsity(app):
    pages = give(app, 10)
    pages["The L1 penalty"].has_key(np.abs([3, -2, 0]).sum())
    pages["The L1 penalty"].says(f"= {np.square([3, -2, 0]).sum()}")

    page = pages["One weight with L2"]
    rate, strength = page.after.settings.learning_rate, page.after.settings.strength
    (start,), (end,) = weight(page.before.run, "film"), weight(page.after.run, "film")
    decay = 1 - 2 * rate * strength
    page.says(rf"\eta = {rate}", rf"\lambda = {strength}", f"= {decay}", f"now {start:.3f}")
    page.has_key(end)
    page.has_key(round(start, 3) * decay**6)

    page = pages["One weight with L1"]
    run = page.before.run
    trainer, path = run.trainer(), [weight(run, "film")[0]]
    for _ in range(6):
        trainer.advance(1)
        path.append(trainer.model.frozen().weights[run.problem.features.index("film"), 0])
    page.says(f"now {path[0]:.3f}", f"= {path[1] - path[0]:.3f}", f"to {path[1]:.3f}")
    page.has_key(path.index(0))
    assert not any(path[2:])

    page = pages["Counting the zeros"]
    before, after = page.before, page.after
    assert (before.run.zeros, before.settings.strength) == (0, after.settings.strength)
    page.says(f"{after.run.weights.size} words", f"{after.run.zeros} weights")
    page.says(f"{after.validation.accuracy:.1%} on", f"against {before.validation.accuracy:.1%}")
    page.chooses("Most of them")

    page = pages["A stronger penalty"]
    trials, features = page.after.trials, page.after.run.problem.features
    assert not any(trial.zeros for trial in page.before.trials)
    assert [trial.zeros for trial in trials] == sorted(trial.zeros for trial in trials)
    assert (trials[-1].value, trials[-1].zeros) == (max(STRENGTHS), len(features))
    kept_for = {
        word: sum(trial.weights[features.index(word), 0] != 0 for trial in trials)
        for word in page.page.setup.scene.strengths_words
    }
    assert kept_for.pop("love") < min(kept_for.values())
    page.chooses("“love”")

    page = pages["The circle and the diamond"]
    assert page.before.figure.levels.minimum.all()
    assert page.after.figure.levels.minimum[0] > page.after.figure.levels.minimum[1] == 0
    assert weight(page.after.run, "bad") == 0
    page.chooses("At a corner")

    page = pages["L2 keeps many small weights"]
    texts = len(page.after.run.problem.training)
    wide, narrow = ((2 * texts * s.settings.strength) ** -0.5 for s in (page.before, page.after))
    page.says(f"from {wide:.3f} to {narrow:.3f}")
    page.chooses("narrower")
    assert page.after.run.zeros == 0
