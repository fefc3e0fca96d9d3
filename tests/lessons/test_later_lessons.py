"""Lessons 7 to 12, played in the window: each figure on a page is one that its run gives."""

import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit, softmax

from explorer.explain.clustering import cluster
from explorer.explain.comparison.learners import study
from explorer.explain.comparison.sweep import LADDER
from explorer.explain.language.next_word import next_word
from explorer.explain.language.sentence_chain import chain
from explorer.explain.language.smoothings import K_LADDER, compare_smoothings
from explorer.gui.looks.learners.look import LearnersLook
from explorer.gui.looks.squash.look import SquashLook
from explorer.gui.tabs.compare.sweep_card import SweepCard
from explorer.gui.tabs.language.tab import LanguageTab
from explorer.gui.tabs.texts.clusters_card import ClustersCard
from explorer.work import finish
from tests.lessons.playing import play
from tests.making import margins, snapshots, weight

# Digits that touch a letter are part of a name or a formula, as in L2 or 2ηλ.
FIGURE = re.compile(r"(?<![\w.])−?\d+(?:\.\d+)?%?(?!\w)")
SHOWN = {
    SquashLook: lambda view: {"scores": view.scores, "function": view.function.value},
    SweepCard: lambda view: {"rungs": dict(zip(LADDER, view.rungs, strict=True))},
    LearnersLook: lambda view: {"results": dict(view.results)},
    ClustersCard: lambda view: {
        "clusters": view.found.steps[view.step].clusters,
        "by_label": view.by_label.terms.lines,
    },
    LanguageTab: lambda view: {"study": view.study},
}


def pages(app, number):
    """Each page, with what the window held before and after its reveal."""
    before = None
    for _, revealed in play(app, number):
        state = app.state
        seen = SimpleNamespace(run=app.snapshot, pin=state.scene.pins.get("A"), scene=state.scene)
        seen.settings, seen.row = state.settings, state.selected_row
        for kind, read in SHOWN.items():
            for view in filter(kind.isVisible, app.window.findChildren(kind)):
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
    assert weight(after.run, "ground").argmax() == weight(after.run, "current").argmax() == 0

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
    for curve in ("training_loss", "validation_loss"):
        assert after.run.curves_so_far()[curve] == pytest.approx(after.pin.samples[curve])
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
    says(page, f"{abs(hinge.step.slopes.item()):g}")
    assert 0 < abs(entropy.step.slopes.item()) < 0.5
    assert not np.array_equal(entropy.before.frozen().weights, entropy.after.frozen().weights)

    page, before, after = next(lesson)
    assert 0 < np.sum(margins(before.run) < 1 - 1e-9) < 20
    curves = after.run.curves_so_far()
    rest = curves[curves["step"] > curves["step"][curves["training_loss"] > 0].max()]
    assert len(set(rest["validation_loss"])) == 1
    epoch = np.ceil(rest["step"][0] / len(after.run.problem.training))
    ending = f"{margins(after.run).min():g} {after.run.measures.training.loss:g}"
    says(page, f"{epochs(before.run)} {epochs(after.run)} {epoch:g} {ending}")
    picture = after.run.picture
    assert picture.texts_move and picture.margins
    between = after.run.map_layout.rows[np.abs(picture.points[0]) < 1 - 1e-9]
    assert set() < set(between) <= set(after.run.problem.validation.rows)

    page, before, after = next(lesson)
    assert trained(before.run) == 1
    assert validated(before.run) >= validated(after.run)
    assert np.mean(margins(after.run) > margins(before.run)) > 0.95
    assert after.run.picture.bounds == before.run.picture.bounds
    lead = validated(after.pin) - validated(after.run)
    assert lead * len(after.run.problem.validation) == pytest.approx(1)
    says(
        page,
        f"{epochs(before.run)} {epochs(after.run)} {length(before.run):.2f} "
        f"{length(after.run):.2f} {validated(before.run):.1%} {validated(after.run):.1%}",
    )
    assert not list(lesson)


def test_overfitting_and_its_cure(app):
    lesson = pages(app, 9)
    page, _, after = next(lesson)
    run, problem = after.run, after.run.problem
    for part, classes in ((problem.training, {1}), (problem.validation, {0, 1})):
        counts = part.matrix.toarray()[:, problem.features.index("tuesday")]
        assert set(part.truth[counts > 0]) == classes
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
    run, losses = after.run, after.run.curves_so_far()["validation_loss"]
    rows, spoiled, own = run.problem.training.rows, run.dataset.corpus, run.dataset.source
    flipped = np.mean([spoiled.labels[row] != own.labels[row] for row in rows])
    assert after.run.experiment.settings.flip_share == 1 / 5
    assert flipped == pytest.approx(1 / 6, abs=0.01)
    sizes = f"{run.weights.size} {len(rows)}"
    says(page, f"{trained(run):.0%} {sizes} {losses.min():.2f} {losses[-1]:.2f}")

    page, _, after = next(lesson)
    run = after.run
    assert trained(after.pin) == 1
    assert after.pin.length > 3 * length(run)
    assert 1 - trained(run) < flipped / 2
    late = run.curves_so_far()[-20:], after.pin.samples[-20:]
    assert late[0]["validation_accuracy"].min() > late[1]["validation_accuracy"].max()
    cured = f"{after.settings.strength} {trained(run):.1%} {validated(run):.1%}"
    says(page, f"{validated(after.pin):.1%} {cured}")

    page, _, after = next(lesson)
    rungs = after.rungs.values()
    assert max(rungs, key=trained).value == min(LADDER)
    says(page, f"{max(rungs, key=validated).value}")
    assert not list(lesson)


def test_why_l1_gives_zeros(app):
    lesson = pages(app, 10)
    page, before, after = next(lesson)
    rate, strength = after.settings.learning_rate, after.settings.strength
    (start,), (end,) = weight(before.run, "film"), weight(after.run, "film")
    decay = 1 - 2 * rate * strength
    assert end == pytest.approx(start * decay**6)
    says(page, f"{rate} {strength} 1 {decay} {start:.3f} {end:.3f}")

    page, before, after = next(lesson)
    trainer, film, path = before.run.trainer(), before.run.problem.features.index("film"), []
    for _ in range(6):
        trainer.advance(1)
        path.append(trainer.model.frozen().weights[film, 0])
    assert not np.any([*path[1:], *weight(after.run, "film")])
    start = weight(before.run, "film")[0]
    fee = path[0] - start
    pushed = start - before.run.step * fee
    says(page, f"{fee:.3f} {pushed:.3f} {start:.3f} {path[0]:.3f} {abs(path[1]):g}")

    page, _, after = next(lesson)
    run = after.run
    assert (after.pin.zeros, after.pin.settings.strength) == (0, after.settings.strength)
    assert validated(run) >= validated(after.pin)
    sizes = f"{run.weights.size} {np.count_nonzero(run.weights)} {run.zeros}"
    says(page, f"{sizes} {validated(run):.1%} {validated(after.pin):.1%}")

    page, before, after = next(lesson)
    assert not any(rung.zeros for rung in before.rungs.values())
    left = {strength: np.count_nonzero(rung.weights) for strength, rung in after.rungs.items()}
    assert list(left.values()) == sorted(left.values(), reverse=True)
    features, size = after.run.problem.features, after.run.weights.size
    four = [features.index(word) for word in page.setup.scene.strengths_words]
    paths = np.abs([rung.weights[four, 0] for rung in after.rungs.values()])
    lives = np.count_nonzero(paths, axis=0)[paths[0].argsort()]
    assert list(lives) == sorted(lives) and lives[0] < lives[1]
    assert np.all(np.diff(np.sign(paths), axis=0) <= 0)
    emptied = min(strength for strength in left if not left[strength])
    says(page, f"0.01 {size - left[0.01]} {emptied} {size}")

    page, before, after = next(lesson)
    assert after.settings.strength == 5 * before.settings.strength
    assert after.run.zeros == 0
    texts, both = len(after.run.problem.training), (before, after)
    widths = listed([(2 * texts * seen.settings.strength) ** -0.5 for seen in both], ".2f")
    excellent = listed([weight(seen.run, "excellent")[0] for seen in both], ".2f")
    says(page, f"1 {texts} {before.settings.strength:g} {widths} {excellent}")
    assert after.run.picture.bounds == before.run.picture.bounds
    wide, narrow = (np.abs(seen.run.picture.points[0]).mean() for seen in both)
    assert narrow / wide == pytest.approx(0.5, abs=0.05)
    assert not list(lesson)


def test_kinds_of_learning(app):
    lesson = pages(app, 11)
    page, _, after = next(lesson)
    held_out = len(after.run.problem.validation)
    direct, bayes = (after.results[n].validation.accuracy for n in ("logistic", "naive-bayes"))
    assert (direct - bayes) * held_out == pytest.approx(2)
    says(page, f"{direct:.1%} {bayes:.1%}")
    leads = set()
    for seed in range(1, 5):
        settings = after.run.experiment.settings.changed(split_seed=seed)
        (run,) = snapshots(after.run.dataset.corpus, [0], **dict(settings))
        direct, bayes = (finish(study(n, run, settings)) for n in ("logistic", "naive-bayes"))
        leads.add(np.sign(direct.validation.accuracy - bayes.validation.accuracy))
    assert leads >= {0, -1}

    page, before, after = next(lesson)
    raw = after.results["naive-bayes"]
    says(
        page, f"{before.settings.add_k:g} {raw.impossible} {held_out} {raw.validation.accuracy:.1%}"
    )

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
    languages = np.array(after.run.dataset.corpus.labels)[:, 0]
    (mixed,) = set(after.clusters[languages == "German"])
    english = Counter(after.clusters[languages == "English"])
    sizes = f"{np.sum(languages == 'German')} {english.total()}"
    says(page, f"{sizes} {english[1 - mixed]} {english[mixed]} 0")
    assert sorted(map(int, after.by_label[mixed].cells)) == [english[mixed], 100]
    assert sorted(map(int, after.by_label[1 - mixed].cells)) == [0, english[1 - mixed]]
    other = finish(cluster(after.run.dataset, 2, seed=0)).steps[-1].clusters
    agreed = np.sum(other == (languages == "German"))
    assert min(agreed, len(other) - agreed) > 2 * english[mixed]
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
    best_k = f"{K_LADDER[found.curve[1].argmin()]} {found.curve[1].min():.0f}"
    says(
        page,
        f"2 {len(after.study.material.vocabulary)} {held_out['add-k'].perplexity:.0f} "
        f"{held_out['add-k'].entropy:.2f} {best_k} {held_out['backoff'].perplexity:.0f}",
    )

    page, before, after = next(lesson)
    two, three = (finish(compare_smoothings(s.study)).scores["backoff"] for s in (before, after))
    assert np.mean(after.study.model.grams.counts == 1) > 0.5
    assert three[1].perplexity >= two[1].perplexity
    says(page, listed([score.perplexity for score in (*two, *three)], ".0f"))
    assert not list(lesson)
