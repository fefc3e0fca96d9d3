"""Lessons 7 to 15, played in the window: each figure on a page is one that its run gives."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit, softmax

from explorer.engine.optimisers import OPTIMISERS
from explorer.experiment.uncertainty import mcnemar
from explorer.explain.comparison.sweep import STRENGTHS
from explorer.explain.language.next_word import next_word
from explorer.explain.language.sentence_chain import chain
from explorer.explain.language.smoothings import compare_smoothings
from explorer.gui.looks.sentence import SentenceLook
from explorer.gui.looks.squash.look import SquashLook
from explorer.gui.looks.step.look import StepLook
from explorer.gui.looks.surface.look import SurfaceLook
from explorer.gui.tabs.compare.figures import ComparedCurvesCard, DifferenceCard, IntervalsCard
from explorer.gui.tabs.compare.learner_card import LearnerCard
from explorer.gui.tabs.compare.results_card import ResultsCard
from explorer.gui.tabs.compare.sweep_card import SweepCard
from explorer.gui.tabs.language.card import LanguageCard
from explorer.gui.tabs.texts.clusters_card import ClustersCard
from explorer.work import finish
from tests.gui.pinning import outcome_of
from tests.lessons.playing import FIGURE, play, shown_model
from tests.making import margins, snapshots, weight


def compared(view):
    scores = view.source.standings.scores
    return {
        "rows": {row.key: row.validation for row in view.source.rows},
        "intervals": {key: score.interval for key, score in scores.items()},
    }


SHOWN = {
    SquashLook: lambda view: {"scores": view.scores, "function": view.function.value},
    SweepCard: lambda view: {
        "rungs": dict(zip(view.source.values, view.source.trials, strict=True))
    },
    **dict.fromkeys(
        (ResultsCard, IntervalsCard, ComparedCurvesCard, DifferenceCard, LearnerCard), compared
    ),
    SentenceLook: lambda view: {"why": view.explanation},
    StepLook: lambda view: {"details": view.page.details},
    SurfaceLook: lambda view: {"figure": view.plot.figure},
    ClustersCard: lambda view: {
        "clusters": view.found.steps[view.step].clusters,
        "by_label": view.by_label.terms.lines,
    },
    LanguageCard: lambda view: {"study": view.source.study},
}


def pages(app, number):
    """Each page, with what the window held before and after its reveal."""
    before = None
    for _, revealed in play(app, number):
        state = app.state
        seen = SimpleNamespace(run=app.snapshot, pin=state.pins.get("A"), scene=state.scene)
        seen.settings, seen.row, seen.pins = state.settings, state.selected_row, state.pins
        for kind, read in SHOWN.items():
            for view in app.window.findChildren(kind):
                if view.isVisible():
                    vars(seen).update(read(view))
        if revealed:
            yield app.window.teaching.course.page, before, seen
        before = seen


def says(page, figures):
    """The page has all these figures, in this order, and no others."""
    written = FIGURE.findall(f"{page.note} {page.question} {page.answer}")
    assert written == figures.replace("-", "−").split(), page.title


def length(run):
    return np.linalg.norm(run.weights)


def epochs(run):
    return f"{float(run.plan.epochs_at(run.step)):g}"


def trained(run):
    return run.measures.training.accuracy


def validated(run):
    return run.measures.validation.accuracy


def listed(values, form):
    return " ".join(format(value, form) for value in values)


def test_from_sigmoid_to_softmax(app):
    lesson = pages(app, 7)
    page, _, after = next(lesson)
    assert after.run.problem.columns == ("electricity", "finance", "rivers")
    says(page, listed(weight(after.run, "bank")[[1, 2, 0]], ".2f"))

    page, before, after = next(lesson)
    assert (before.function, after.function) == ("sigmoid", "softmax")
    alone, shared = expit(before.scores), softmax(after.scores)
    says(page, f"{listed(alone, '.2f')} {alone.sum():.2f} {shared.sum():g} {shared[1]:.2f}")

    page, before, after = next(lesson)
    (added,) = set((after.scores - before.scores).round(9))
    says(page, f"{before.scores.max()} {softmax(after.scores).max():.3f} {added:g}")

    page, before, after = next(lesson)
    assert (before.function, after.function) == ("softmax", "sigmoid")
    assert after.scores == np.diff(before.scores)
    two = f"{listed(before.scores, 'g')} {listed(softmax(before.scores), '.3f')}"
    says(page, f"{two} {expit(after.scores[0]):.3f} {after.scores[0]}")

    page, _, after = next(lesson)
    says(page, f"{after.pin.settings.learning_rate} {after.settings.learning_rate}")
    assert (after.pin.settings.output, after.pin.settings.penalty) == ("sigmoid", "none")
    assert after.run.weights[:, 0] == pytest.approx(-after.run.weights[:, 1])
    pinned = outcome_of(after.pin, after.run.experiment).trained.solution.curves
    for curve in ("training_loss", "validation_loss"):
        assert after.run.curves_so_far()[curve] == pytest.approx(pinned[curve])
    assert not list(lesson)


def test_hinge_against_cross_entropy(app):
    lesson = pages(app, 8)
    page, before, after = next(lesson)
    (start,) = set(np.abs(margins(before.run)))
    assert epochs(after.run) == "1"
    found = margins(after.run)
    says(page, f"1 {len(found)} {start:g} {np.sum(found > 1 - 1e-9)}")

    page, before, after = next(lesson)
    assert before.run.batch_rows == after.run.batch_rows
    hinge, entropy = before.run.record, after.run.record
    assert all(seen.run.line.score * seen.run.line.target > 1 for seen in (before, after))
    assert np.array_equal(hinge.before.frozen().weights, hinge.after.frozen().weights)
    says(page, f"{abs(hinge.step.score_gradients.item()):g}")
    assert 0 < abs(entropy.step.score_gradients.item()) < 0.5
    assert not np.array_equal(entropy.before.frozen().weights, entropy.after.frozen().weights)

    page, before, after = next(lesson)
    assert 0 < np.sum(margins(before.run) < 1 - 1e-9) < 20
    curves = after.run.curves_so_far()
    rest = curves[curves["step"] > curves["step"][curves["training_loss"] > 0].max()]
    assert len(set(rest["validation_loss"])) == 1
    ending = f"{margins(after.run).min():g} {after.run.measures.training.loss:g}"
    says(page, f"{epochs(before.run)} {epochs(after.run)} {ending}")
    picture = after.run.picture
    assert picture.texts_move and picture.margins
    between = after.run.map_layout.rows[np.abs(picture.points[0]) < 1 - 1e-9]
    assert set() < set(between) <= set(after.run.problem.validation.rows)

    page, before, after = next(lesson)
    assert trained(before.run) == 1
    assert validated(before.run) >= validated(after.run)
    assert np.mean(margins(after.run) > margins(before.run)) > 0.95
    assert after.run.picture.bounds == before.run.picture.bounds
    assert after.run.measures.training.loss < before.run.measures.training.loss
    says(
        page,
        f"{epochs(before.run)} {epochs(after.run)} "
        f"{validated(before.run):.1%} {validated(after.run):.1%}",
    )
    assert not list(lesson)


HONEST = {"tasty", "fresh", "friendly", "warm", "generous", "spotless", "quick", "cosy"}
HONEST |= {"bland", "stale", "rude", "cold", "stingy", "grubby", "slow", "noisy"}


def strongest(run, count=4):
    return {run.problem.features[at] for side in (0, 1) for at in run.strongest(side, count)}


def test_overfitting_and_its_cure(app):
    lesson = pages(app, 9)
    page, _, after = next(lesson)
    run, problem = after.run, after.run.problem
    for part, classes in ((problem.training, {1}), (problem.validation, {0, 1})):
        counts = part.matrix.toarray()[:, problem.features.index("tuesday")]
        assert set(part.truth[counts > 0].argmax(axis=1)) == classes
    assert problem.features.index("brilliant") in run.strongest(1, 3)
    both = listed([*weight(run, "tuesday"), *weight(run, "brilliant")], ".2f")
    says(page, f"{both} {trained(run):.0%} {validated(run):.1%}")

    page, before, after = next(lesson)
    run = after.run
    assert np.abs(before.run.weights).max() == weight(before.run, "tuesday")
    assert weight(run, "brilliant") < weight(before.run, "brilliant")
    assert validated(run) == validated(before.run)
    says(page, f"{after.settings.strength} {weight(run, 'tuesday')[0]:.2f} {validated(run):.1%}")

    page, _, after = next(lesson)
    run = after.run
    assert run.curves_so_far()["validation_accuracy"].max() > validated(run) + 0.04
    assert not HONEST & strongest(run)
    says(page, f"{trained(run):.0%} {validated(run):.1%}")

    page, before, after = next(lesson)
    run = after.run
    assert length(before.run) > 3 * length(run)
    assert strongest(run) <= HONEST
    says(page, f"{after.settings.strength} {trained(run):.1%} {validated(run):.1%}")

    page, _, after = next(lesson)
    rungs = after.rungs.values()
    assert max(rungs, key=lambda rung: rung.training.accuracy).value == min(STRENGTHS)
    assert max(rungs, key=lambda rung: rung.validation.accuracy).value >= after.settings.strength
    says(page, "")
    assert not list(lesson)


def test_why_l1_gives_zeros(app):
    lesson = pages(app, 10)
    page, before, after = next(lesson)
    rate, strength = after.settings.learning_rate, after.settings.strength
    (start,), (end,) = weight(before.run, "film"), weight(after.run, "film")
    decay = 1 - 2 * rate * strength
    assert end == pytest.approx(start * decay**6)
    says(page, f"{rate} {strength} 1 2 {decay} {start:.3f} {end:.3f}")

    page, before, after = next(lesson)
    trainer, film, path = before.run.trainer(), before.run.problem.features.index("film"), []
    for _ in range(6):
        trainer.advance(1)
        path.append(trainer.model.frozen().weights[film, 0])
    assert not np.any([*path[1:], *weight(after.run, "film")])
    start = weight(before.run, "film")[0]
    fee = path[0] - start
    says(page, f"{fee:.3f} {start:.3f} {abs(path[1]):g}")

    page, before, after = next(lesson)
    run = after.run
    assert (before.run.zeros, before.settings.strength) == (0, after.settings.strength)
    says(page, f"{run.weights.size} {run.zeros} {validated(run):.1%} {validated(before.run):.1%}")

    page, before, after = next(lesson)
    assert not any(rung.zeros for rung in before.rungs.values())
    left = {strength: np.count_nonzero(rung.weights) for strength, rung in after.rungs.items()}
    assert list(left.values()) == sorted(left.values(), reverse=True)
    features = after.run.problem.features
    four = [features.index(word) for word in page.setup.scene.strengths_words]
    paths = np.abs([rung.weights[four, 0] for rung in after.rungs.values()])
    lives = np.count_nonzero(paths, axis=0)[paths[0].argsort()]
    assert list(lives) == sorted(lives) and lives[0] < lives[1]
    assert np.all(np.diff(np.sign(paths), axis=0) <= 0)
    assert not left[max(STRENGTHS)]
    says(page, "")

    page, before, after = next(lesson)
    assert before.figure.levels.minimum.all()
    says(page, f"{np.abs(after.figure.levels.minimum).min():g}")
    assert after.figure.levels.minimum.any()

    page, before, after = next(lesson)
    assert after.settings.strength == 5 * before.settings.strength
    assert after.run.zeros == 0
    texts, both = len(after.run.problem.training), (before, after)
    widths = listed([(2 * texts * seen.settings.strength) ** -0.5 for seen in both], ".2f")
    excellent = listed([weight(seen.run, "excellent")[0] for seen in both], ".2f")
    says(page, f"2 1 {texts} {before.settings.strength:g} {widths} {excellent}")
    assert not list(lesson)


def test_kinds_of_learning(app):
    lesson = pages(app, 11)
    page, _, after = next(lesson)
    held_out = len(after.run.problem.validation)
    assert after.pin.settings.learner == "logistic"
    assert mcnemar(after.rows["A"].right, after.rows["B"].right) > 0.05
    direct, bayes = (after.rows[key].accuracy for key in "AB")
    assert (direct - bayes) * held_out == pytest.approx(2)
    says(page, f"{direct:.1%} {bayes:.1%}")

    page, before, after = next(lesson)
    raw = shown_model(app)
    settings = raw.trained.experiment.settings
    assert (settings.learner, settings.add_k) == ("naive-bayes", 0)
    says(page, f"{before.pin.settings.add_k:g} {raw.impossible} {after.rows['A'].accuracy:.1%}")

    page, before, after = next(lesson)
    assert (before.run.weights.shape[1], after.run.weights.shape[1]) == (1, 3)
    assert set(after.run.scores.argmax(axis=1)) == {0, 1, 2}
    assert after.run.picture.shape == "triangle"
    says(page, "")

    page, _, after = next(lesson)
    assert after.run.dataset.corpus.texts[after.row] in page.question
    assert after.run.dataset.corpus.labels[after.row] == ("food", "service")
    assert after.run.problem.columns == ("food", "price", "service")
    assert after.run.problem.output == "sigmoid"
    shares = expit(after.run.scores[after.run.map_layout.rows.searchsorted(after.row)])
    says(page, f"{np.ceil(shares.sum()):g} {listed(shares, '.0%')}")

    page, _, after = next(lesson)
    why, corpus = after.why, after.run.dataset.corpus
    amounts = dict(zip(why.sentence.features, why.contributions, strict=True))
    assert not any("cheerful" in text for text in corpus.texts)
    assert after.run.problem.classes[why.predicted[0]] == "adjective"
    assert min(amounts["[ends in: ful]"], amounts["[1 before: very]"]) > 0
    says(page, "")

    page, _, after = next(lesson)
    languages = np.array(after.run.dataset.corpus.labels)[:, 0]
    (mixed,) = set(after.clusters[languages == "German"])
    english = Counter(after.clusters[languages == "English"])
    sizes = f"{np.sum(languages == 'German')} {english.total()}"
    says(page, f"{sizes} {english[1 - mixed]} {english[mixed]}")
    assert sorted(map(int, after.by_label[mixed].cells)) == [english[mixed], 100]
    assert sorted(map(int, after.by_label[1 - mixed].cells)) == [0, english[1 - mixed]]
    assert not list(lesson)


def test_zipf_smoothing_and_perplexity(app):
    lesson = pages(app, 12)
    page, _, after = next(lesson)
    words, counts = after.study.material.ranked, after.study.material.frequencies
    says(page, f"{len(words)} {counts[words.index('the')]} {np.sum(counts == 1)}")
    slope = np.polyfit(np.log(np.arange(len(counts)) + 1), np.log(counts), 1)[0]
    assert slope == pytest.approx(-1, abs=0.15)

    page, _, after = next(lesson)
    sentence = chain(after.study, after.scene.choices.language_sentence)
    assert sentence.text in page.question
    (zero,) = np.flatnonzero(sentence.smoothed == 0)
    assert (sentence.given[zero], sentence.read[zero]) == ("was", "wonderful")
    says(page, f"{sentence.smoothed.prod():g}")

    page, _, after = next(lesson)
    was = next_word(after.study, after.scene.choices.language_context)
    assert was.smoothed == pytest.approx((was.counts + 1) / (was.total + len(was.counts)))
    says(page, f"{was.total} {was.followers} {len(was.counts)} {was.moved:.1%}")

    page, _, after = next(lesson)
    found = finish(compare_smoothings(after.study))
    held_out = {method: scores[1] for method, scores in found.scores.items()}
    assert min(held_out, key=held_out.get) == "backoff"
    says(
        page,
        f"2 {len(after.study.material.vocabulary)} {held_out['add-k'].perplexity:.0f} "
        f"{held_out['add-k'].entropy:.2f} {held_out['backoff'].perplexity:.0f}",
    )

    page, before, after = next(lesson)
    two, three = (finish(compare_smoothings(s.study)).scores["backoff"] for s in (before, after))
    assert np.mean(after.study.model.grams.counts == 1) > 0.5
    assert three[1].perplexity >= two[1].perplexity
    says(page, listed([score.perplexity for score in (*two, *three)], ".0f"))
    assert not list(lesson)


def test_is_the_difference_real(app):
    lesson = pages(app, 13)

    page, before, after = next(lesson)
    texts, (low, high) = len(before.run.problem.validation), after.intervals["Now"]
    assert before.settings.differences(after.settings) == {"split_seed"}
    assert (high - low) / 2 == pytest.approx(0.1, abs=0.02)
    says(page, f"{validated(before.run):.1%} {texts} {texts} {validated(after.run):.1%} {texts}")

    page, _, after = next(lesson)
    one, other = after.rows["Now"], after.rows["A"]
    assert mcnemar(one.right, other.right) == 0.5
    says(page, f"{one.accuracy:.1%} {other.accuracy:.1%} {np.sum(one.right != other.right)}")

    page, _, after = next(lesson)
    one, other = after.rows["Now"], after.rows["A"]
    few = outcome_of(after.pin, after.run.experiment).training
    assert len(few) == pytest.approx(len(after.run.problem.training) / 10, rel=0.3)
    assert np.mean(one.right[one.right != other.right]) > 0.85
    assert mcnemar(one.right, other.right) < 0.001
    says(page, f"{other.accuracy:.1%} {texts}")

    page, _, after = next(lesson)
    top = max(after.rungs.values(), key=lambda rung: rung.validation.accuracy).validation
    level = [mcnemar(top.right, own.validation.right) > 0.05 for own in after.rungs.values()]
    assert len(level) == 9 and sum(level) > 3
    says(page, "")
    assert not list(lesson)


def test_momentum_and_adam(app):
    lesson = pages(app, 14)

    page, before, after = next(lesson)
    was, now = (seen.details.words for seen in (before, after))
    at = now.followed + 1
    assert was.name == now.name == "film"
    assert now.update.before[0, at] == was.update.after[0, was.followed + 1]
    moments = f"{now.update.gradient[at]:.2f} {now.update.after[0, at]:.2f}"
    says(page, f"{after.settings.momentum} {now.update.before[0, at]} {moments}")

    page, _, after = next(lesson)
    words = after.details.words
    names = [words.names[at] for at in words.moves.features]
    size_of = dict(zip(names, words.update.reach[1:], strict=True))
    says(page, f"{after.run.step} {size_of['full']:.2f} {size_of['is']:.2f}")

    page, _, after = next(lesson)
    moves, rate = after.details.words.moves, after.settings.learning_rate
    assert abs(moves.gradient[0] / moves.gradient[1]) == pytest.approx(3)
    assert np.abs(moves.after) == pytest.approx(rate)
    says(page, f"{rate} {rate}")

    page, _, after = next(lesson)
    goal, ends = after.figure.levels.minimum, {n: p[:, -1] for n, p in after.figure.race.items()}
    assert min(ends, key=lambda name: np.linalg.norm(ends[name] - goal)) == "adam"
    shares = {name: end @ goal / (goal @ goal) for name, end in ends.items()}
    assert shares["momentum"] > 1.2
    assert [shares["sgd"], shares["adagrad"]] == pytest.approx([0.5, 0.5], abs=0.11)
    says(page, f"0 {after.settings.learning_rate} {after.run.step}")

    page, _, after = next(lesson)
    (accuracy,) = {after.rows[key].accuracy for key in ("A", "B", "C", "Now")}
    for pin in after.pins.values():
        usual = OPTIMISERS[pin.settings.optimiser].starting_rate(after.settings.learning_rate)
        assert pin.settings.learning_rate == usual
    says(page, f"{accuracy:.1%} {accuracy:.1%}")
    assert not list(lesson)


def test_why_a_hidden_layer(app):
    lesson = pages(app, 15)

    page, _, after = next(lesson)
    assert len(after.run.picture.piles.first) == 4
    says(page, f"{trained(after.run):.1%}")

    page, _, after = next(lesson)
    assert all(name.startswith("not ") for name in strongest(after.run))
    assert trained(after.run) == validated(after.run) == 1

    page, _, after = next(lesson)
    assert (trained(after.run), after.settings.hidden) == (1, 4)
    assert (
        after.run.picture.bent.region_at(np.array([[0, 0.5, 1], [0, 0.5, 1]])).tolist() == [0] * 3
    )

    page, before, after = next(lesson)
    assert trained(before.run) < 0.7
    assert trained(after.run) == 1
    settings, corpus = dict(after.settings), after.run.dataset.corpus
    for units, fewest, most in ((2, 1, 4), (4, 5, 6)):
        starts = [settings | {"hidden": units, "seed": seed} for seed in range(6)]
        solved = sum(trained(snapshots(corpus, [None], **own)[0]) == 1 for own in starts)
        assert fewest <= solved <= most

    page, _, after = next(lesson)
    assert after.pin.settings.hidden == 8
    says(page, f"{after.rows['Now'].accuracy:.1%} {after.rows['A'].accuracy:.1%}")
    assert not list(lesson)


def test_on_a_larger_screen_the_type_is_larger(app):
    assert list(play(app, 14, (1920, 1080), least_type=28))
