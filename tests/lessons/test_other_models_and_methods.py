"""Lessons 11 to 15, played in the window: each figure comes from the run, or is worked out here."""

import math
import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
from pytest import approx
from scipy.special import expit, logit

from explorer.engine.optimisers import OPTIMISERS
from explorer.experiment.uncertainty import NOISE, mcnemar
from explorer.explain.comparison.pins import FOLDS
from explorer.explain.language.next_word import next_word
from explorer.explain.language.sentence_chain import chain
from explorer.explain.language.smoothings import compare_smoothings
from explorer.gui.looks.sentence import SentenceLook
from explorer.gui.looks.step.look import StepLook
from explorer.gui.looks.surface.look import SurfaceLook
from explorer.gui.tabs.compare.figures import DifferenceCard, IntervalsCard
from explorer.gui.tabs.compare.learner_card import LearnerCard
from explorer.gui.tabs.compare.sweep_card import SweepCard
from explorer.gui.tabs.language.card import LanguageCard
from explorer.gui.tabs.texts.clusters_card import ClustersCard
from explorer.work import finish
from tests.gui.legibility import written_on
from tests.lessons.playing import FIGURE, play, shown_model
from tests.making import snapshots, weight

IN_FORMULAS = {"0", "1", "2"}


def compared(view):
    scores = view.source.standings.scores
    return {
        "rows": {row.key: row.validation for row in view.source.rows},
        "intervals": {key: score.interval for key, score in scores.items()},
    }


SHOWN = {
    IntervalsCard: compared,
    DifferenceCard: compared,
    LearnerCard: compared,
    SweepCard: lambda view: {"trials": list(view.source.trials)},
    SentenceLook: lambda view: {"why": view.explanation},
    StepLook: lambda view: {"words": view.page.details.words},
    SurfaceLook: lambda view: {"figure": view.plot.figure},
    ClustersCard: lambda view: {"clusters": view.found.steps[view.step].clusters},
    LanguageCard: lambda view: {"study": view.source.study},
}


class Played:
    """A lesson's pages by title, with what the window held before and after each reveal."""

    def __init__(self, app, number):
        self._unchecked = {}
        for _, revealed in play(app, number):
            state, page = app.state, app.window.teaching.course.page
            seen = SimpleNamespace(run=app.snapshot, settings=state.settings, pins=state.pins)
            seen.choices = state.scene.choices
            seen.written = {own.text for own in written_on(app.window.body)}
            for kind, read in SHOWN.items():
                for view in app.window.findChildren(kind):
                    if view.isVisible():
                        vars(seen).update(read(view))
            if page.point_at == "learner":
                seen.model = shown_model(app)
            before = self._unchecked[page.title][1] if revealed else seen
            self._unchecked[page.title] = page, before, seen

    def turn_to(self, title):
        self.page, before, after = self._unchecked.pop(title)
        return before, after

    def says(self, figures):
        """The page has all these figures, and no others."""
        assert figures_of(self.page) == set(figures.replace("-", "−").split()) - IN_FORMULAS

    def has_key(self, value):
        right = self.page.ask.key.right
        assert right == f"{value:.{len(right.partition('.')[2])}f}"

    def has_no_other_figures(self):
        for page, _, _ in self._unchecked.values():
            assert not figures_of(page), page.title
            assert not page.ask or page.ask.kind == "choice", page.title


def figures_of(page):
    words = f"{page.note} {page.question} {page.answer}".replace("{-}", "−")
    return set(FIGURE.findall(re.sub(r"(?m)^\d\. ", "", words))) - IN_FORMULAS


def trained(run):
    return run.measures.training.accuracy


def validated(run):
    return run.measures.validation.accuracy


def test_naive_bayes_and_k_means(app):
    lesson = Played(app, 11)

    before, after = lesson.turn_to("A label for one word")
    amounts = dict(zip(before.why.sentence.features, before.why.contributions, strict=True))
    endings = [amount for name, amount in amounts.items() if "ends in" in name]
    assert max(amounts, key=amounts.get) == "[2 after: (end)]"
    assert len(endings) == 3 and sum(endings) > max(amounts.values())
    classes = after.run.problem.classes
    assert [classes[seen.why.predicted[0]] for seen in (before, after)] == ["adjective", "verb"]
    for ending in ("g", "ng", "ing"):
        assert weight(after.run, f"[ends in: {ending}]")[classes.index("adjective")] < 0
    lesson.says("")

    before, after = lesson.turn_to("Naive Bayes on one text")
    assert {"3/21", "1/22"} <= after.written
    lesson.says("3 21 22")
    corpus = after.run.dataset.corpus
    labelled = zip(corpus.texts, corpus.labels, strict=True)
    positive = " ".join(text for text, labels in labelled if "positive" in labels).split()
    good, tokens, size = positive.count("good"), len(positive), len(after.run.problem.features)
    lesson.turn_to("Naive Bayes learns by counting")
    smoothed = (good + 1) / (tokens + size)
    lesson.has_key(smoothed)
    lesson.says(f"{tokens} {good} {size} {good + 1} {tokens + size} {smoothed:.2f}")
    assert f"{good + 1}/{tokens + size}" in before.written

    before, after = lesson.turn_to("Why we add k")
    assert any(text.endswith("e−16") for text in before.written)
    assert any("fans" in text for text in before.written)
    assert "fans" not in before.run.problem.features
    accuracies = f"{before.rows['A'].accuracy:.1%} {after.rows['A'].accuracy:.1%}"
    lesson.says(f"10 16 {accuracies} {after.model.impossible}")

    lesson.turn_to("Clustering with k-means")
    centre = np.mean([value for value in (1, 3, 8, 10) if abs(value - 3) < abs(value - 1)])
    lesson.has_key(centre)
    lesson.says(f"3 8 10 {centre:g}")

    _, after = lesson.turn_to("k-means on two languages")
    languages = np.array(after.run.dataset.corpus.labels)[:, 0]
    german, english = (Counter(after.clusters[languages == own]) for own in ("German", "English"))
    assert set(german) == {0}
    lesson.says(f"{german.total()} {english.total()} {english[0]} {english[1]}")
    lesson.has_no_other_figures()


def test_n_gram_language_models(app):
    lesson = Played(app, 12)

    lesson.turn_to("A bigram model learns by counting")
    lesson.has_key(2 / 8)
    lesson.says(f"8 10 {2 / 8}")

    before, after = lesson.turn_to("One unseen pair")
    assert "Probability" in before.written
    sentence = chain(after.study, "the film was wonderful")
    assert sentence.text in lesson.page.question
    (zero,) = np.flatnonzero(sentence.smoothed == 0)
    assert (sentence.given[zero], sentence.read[zero]) == ("was", "wonderful")
    lesson.has_key(sentence.smoothed.prod())
    lesson.says(f"{sentence.totals[zero]:g}")

    _, after = lesson.turn_to("Zipf's law")
    words, counts = after.study.material.ranked, after.study.material.frequencies
    assert words[0] == "the"
    lesson.has_key(counts[0] / 10)
    lesson.says(f"{counts[0]} 10 100 {counts[0] / 10} {counts[9]}")

    lesson.turn_to("Smoothing")
    lesson.says(f"8 12 {8 + 12} {2 + 1}")

    _, after = lesson.turn_to("Add one to every count")
    was, vocabulary = next_word(after.study, "was"), after.study.material.vocabulary
    just = vocabulary.index("just")
    assert was.counts[just] == 2
    lesson.has_key(was.smoothed[just])
    shares = f"{2 / was.total} {was.smoothed[just]:.4f} {was.moved:.1%}"
    lesson.says(f"{was.total} {len(vocabulary)} {shares}")

    lesson.turn_to("Perplexity")
    perplexity = (1 / 2 * 1 / 8) ** (-1 / 2)
    lesson.has_key(perplexity)
    lesson.says(f"-1 10 8 {2 * 8} {perplexity:g}")

    _, after = lesson.turn_to("The perplexity of one sentence")
    factors = chain(after.study, after.choices.language_sentence).smoothed
    assert factors.tolist() == sentence.smoothed.tolist()
    lesson.says(f"{len(factors)}")

    _, after = lesson.turn_to("Comparing ways to smooth")
    scores = finish(compare_smoothings(after.study)).scores
    assert len(scores) == 6 and scores["none"][1].perplexity == math.inf
    backoff, add_k = (scores[method][1].perplexity for method in ("backoff", "add-k"))
    lesson.says(f"3 {2**3} {backoff:.1f} {add_k:.1f}")

    before, after = lesson.turn_to("Is more context better?")
    two, three = (finish(compare_smoothings(s.study)).scores["backoff"] for s in (before, after))
    assert np.mean(after.study.model.grams.counts == 1) > 0.5
    lesson.says(" ".join(f"{score.perplexity:.1f}" for score in (*two, *three)))
    lesson.has_no_other_figures()


def test_statistical_significance(app):
    lesson = Played(app, 13)

    lesson.turn_to("An accuracy is an estimate")
    lesson.says("95% 95 100")

    lesson.turn_to("The width of a confidence interval")
    few, many = (0.8 * 0.2 / texts for texts in (100, 400))
    wide, narrow = 2 * math.sqrt(few), 2 * math.sqrt(many)
    lesson.has_key(narrow)
    ends = f"{0.8 - wide:.0%} {0.8 + wide:.0%}"
    lesson.says(f"95% 0.8 100 400 {few:g} {many:g} {wide:g} {narrow:g} {ends}")

    before, after = lesson.turn_to("Another random sample")
    texts = len(before.run.problem.validation)
    assert before.settings.differences(after.settings) == {"split_seed"}
    lesson.says(f"{texts} {validated(before.run):.1%} {validated(after.run):.1%}")

    for title in ("Statistical significance", "Recap"):
        lesson.turn_to(title)
        lesson.says(f"{NOISE}")

    lesson.turn_to("McNemar's test")
    wins = np.arange(10) < 9
    cases = sum(math.comb(10, won) for won in (9, 10, 1, 0))
    assert mcnemar(wins, ~wins) == approx(cases / 2**10)
    lesson.says(f"3 {mcnemar(np.ones(3, bool), np.zeros(3, bool)):g} 9 10")

    _, after = lesson.turn_to("A small difference")
    now, other = after.rows["Now"], after.rows["A"]
    assert list(other.right[now.right != other.right]) == [True, True]
    p_value = mcnemar(now.right, other.right)
    lesson.has_key(p_value)
    lesson.says(f"{other.accuracy:.1%} {now.accuracy:.1%} {texts} {p_value:g} {NOISE}")

    _, after = lesson.turn_to("A large difference")
    now, other = after.rows["Now"], after.rows["A"]
    wins, p_value = now.right[now.right != other.right], mcnemar(now.right, other.right)
    assert after.pins["A"].settings.training_share == 0.1
    lesson.says(f"{other.accuracy:.1%} {len(wins)} {wins.sum()} {p_value:.2g}")

    _, after = lesson.turn_to("The best of many tries")
    assert len(after.trials) == 9
    lesson.says(f"{max(trial.validation.accuracy for trial in after.trials):.1%}")

    lesson.turn_to("Cross-validation")
    fold = 400 // FOLDS
    lesson.has_key(400 - fold)
    lesson.says(f"400 {FOLDS} {fold} {FOLDS - 1} {400 - fold}")
    lesson.has_no_other_figures()


def test_optimisers(app):
    lesson = Played(app, 14)

    before, after = lesson.turn_to("When gradients disagree")
    assert before.words.name == after.words.name == "film"
    update, at, beta = after.words.update, after.words.followed + 1, after.settings.momentum
    lesson.has_key(update.after[0, at])
    lesson.says(
        f"{beta} {update.before[0, at]} {update.gradient[at]:.2f} {update.after[0, at]:.2f}"
    )

    lesson.turn_to("Momentum")
    lesson.says(f"{beta} {beta + 1:g} {beta * (beta + 1) + 1:g}")

    lesson.turn_to("AdaGrad")
    step_size = 0.5 / math.hypot(3, 4)
    lesson.has_key(step_size)
    lesson.says(f"3 4 0.5 {3**2} {4**2} {3**2 + 4**2} {step_size}")

    _, after = lesson.turn_to("Rare words get larger steps")
    names = [after.words.names[at] for at in after.words.moves.features]
    size_of = dict(zip(names, after.words.update.reach[1:], strict=True))
    lesson.says(f"{round(after.run.step, -1)} {size_of['full']:.2f} {size_of['is']:.2f}")

    _, after = lesson.turn_to("Adam's first step")
    moves, rate = after.words.moves, after.settings.learning_rate
    assert abs(moves.gradient[1]) < abs(moves.gradient[0])
    assert np.abs(moves.after) == approx(rate)
    lesson.has_key(moves.after[0])
    mean = after.words.update.after[0, 1]
    lesson.says(f"{moves.gradient[0]} {-moves.gradient[0]} {rate} {mean:.3f}")

    lesson.turn_to("Adam")
    mean, square = after.words.update.after[:, 1] / [moves.gradient[0], moves.gradient[0] ** 2]
    lesson.says(f"{mean:g} {1 - mean:g} {square:g} {1 - square:g}")

    before, after = lesson.turn_to("Four optimisers on one loss surface")
    goal = after.figure.levels.minimum
    ends = {name: path[:, -1] for name, path in after.figure.race.items()}
    assert min(ends, key=lambda name: np.linalg.norm(ends[name] - goal)) == "adam"
    assert ends["momentum"] @ goal > 1.2 * goal @ goal
    lesson.says(f"{before.run.step} {after.settings.learning_rate} {after.run.step}")

    _, after = lesson.turn_to("Does the optimiser change the accuracy?")
    (accuracy,) = {after.rows[key].accuracy for key in ("A", "B", "C", "Now")}
    for pin in after.pins.values():
        usual = OPTIMISERS[pin.settings.optimiser].starting_rate(after.settings.learning_rate)
        assert pin.settings.learning_rate == usual
    lesson.says(f"{accuracy:.1%}")
    lesson.has_no_other_figures()


def test_neural_networks(app):
    lesson = Played(app, 15)
    corners, positive = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [False, True, True, False]

    _, after = lesson.turn_to("What a straight line cannot do")
    assert len(after.run.picture.piles.first) == 4 and after.run.scores.max() < 0
    lines = np.random.default_rng(0).normal(size=(1000, 3))
    lesson.has_key(max(np.sum((corners @ line[:2] + line[2] > 0) == positive) for line in lines))
    lesson.says(f"{len(after.run.problem.training) // 4} {trained(after.run):.1%}")

    before, after = lesson.turn_to("One solution: better features")
    assert validated(before.run) <= 0.5 and weight(after.run, "not bad") > 1
    lesson.says(f"{validated(after.run):.1%}")

    lesson.turn_to("Units and the hidden layer")
    lesson.says(f"{math.tanh(-math.inf):g}")

    lesson.turn_to("A network by hand")
    units = np.maximum(0, corners.sum(axis=1, keepdims=True) + np.array([0, -1]))
    scores = units @ [2, -4] - 1
    assert list(scores > 0) == positive
    for row in np.column_stack([corners, units, scores])[:3]:
        assert " | ".join(map(str, row)).replace("-", "−") in lesson.page.note
    lesson.has_key(scores[3])
    lesson.says(f"4 {scores[3]}")

    _, after = lesson.turn_to("The boundary can bend")
    diagonal = np.array([[0, 0.5, 1], [0, 0.5, 1]])
    assert after.settings.hidden == 4 and not after.run.picture.bent.region_at(diagonal).any()
    lesson.says(f"{trained(after.run):.1%}")

    lesson.turn_to("Backpropagation")
    lesson.says("3")

    lesson.turn_to("One gradient by hand")
    ahead, behind = (-np.log(expit(logit(0.6) + 2 * (a - 3))) for a in (3 + 1e-6, 3 - 1e-6))
    gradient = (ahead - behind) / 2e-6
    lesson.has_key(gradient)
    lesson.says(f"0.6 3 {gradient:.1f}")

    before, after = lesson.turn_to("The hidden layer learns features")
    assert trained(before.run) < 0.7 and trained(after.run) == 1
    settings, corpus = dict(after.settings), after.run.dataset.corpus
    for size, fewest, most in ((2, 1, 4), (4, 5, 6)):
        starts = [settings | {"hidden": size, "seed": seed} for seed in range(6)]
        solved = sum(trained(snapshots(corpus, [None], **own)[0]) == 1 for own in starts)
        assert fewest <= solved <= most
    lesson.says("")

    _, after = lesson.turn_to("Is a network always better?")
    assert after.pins["A"].settings.hidden == 8
    assert after.intervals["A"] == approx(after.intervals["Now"], abs=0.02)
    lesson.says(f"{after.rows['Now'].accuracy:.1%} {after.rows['A'].accuracy:.1%}")
    lesson.has_no_other_figures()


def test_on_a_larger_screen_the_type_is_larger(app):
    assert list(play(app, 14, (1920, 1080), least_type=28))
