import itertools
import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.engine.losses import LOSSES
from explorer.engine.settings import TrainSettings
from explorer.explain.notation import notation_of
from explorer.explain.step.details import MEAN, Moves, phases_of, step_details
from explorer.explain.step.formulas import pseudocode, start, working_of
from explorer.explain.step.givens import given_facts, given_words
from explorer.explain.step.tables import TABLES, tables_for
from tests.making import (
    as_number,
    corpus_of,
    random_corpus,
    sample_corpus,
    snapshots,
    unbalanced_corpus,
)

PLAIN = phases_of(TrainSettings())


def calculated(latex):
    """What a calculator makes of a sum as it is typeset."""
    for old, new in (
        (r"\{-\}", "-"),
        (r"\\,", ""),
        (r" \\times 10\^\{(.*?)\}", r"e\1"),
        (r"\\times", "*"),
        (r"e\^\{(.*?)\}", r"exp(\1)"),
        (r"\^2", "**2"),
        (r"\^\{(.*?)\}", r"**(\1)"),
        (r"\\sqrt\{(.*?)\}", r"(\1)**0.5"),
        (r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1)/(\2)"),
        (r"\\", ""),
    ):
        latex = re.sub(old, new, latex)
    functions = {"exp": lambda power: math.exp(min(power, 700)), "ln": math.log, "tanh": math.tanh}
    return eval(latex, functions)


@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("notation", [None, "summed", "theta"])
def test_every_worked_line_comes_to_its_result(output, loss, penalty, notation):
    checked, rates = set(), (0.01, 0.137) if LOSSES[output, loss].diverges_as else (0.137, 30)
    for classes, size, rate in itertools.product((2, 3), (1, 2), rates):
        settings = {"output": output, "loss": loss, "penalty": penalty, "strength": 0.02}
        run = snapshots(
            random_corpus(classes), [1, 9, 40], batch_size=size, learning_rate=rate, **settings
        )
        phases = phases_of(run[0].settings)
        for snapshot, text, phase in itertools.product(run, (0, 1, MEAN), phases):
            details = step_details(snapshot, text, notation=notation)
            # The summed loss's gradient has fewer decimals, as it is m times as large.
            scale = details.notation.scale if phase == "gradient" else 1
            for line in working_of(details, phase).lines:
                sides = re.split(r" = |\\leftarrow ", line.working)
                if len(sides) == 2 and line.result and "cdots" not in line.working:
                    expected = pytest.approx(
                        calculated(line.result),
                        rel=1e-7,
                        abs=6e-5 if phase == "loss" else 3e-6 * scale,
                    )
                    assert calculated(sides[1]) == expected, line
                    checked.add(phase)
    assert checked >= {"scores", "squash", "loss", "gradient", "update"}


@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adagrad", "adam"])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize(
    "model",
    [{}, {"bias": False, "average": True}, {"hidden": 3}, {"hidden": 2, "activation": "relu"}],
)
def test_optimisers_and_hidden_layers_can_be_worked_by_hand(optimiser, penalty, model):
    checked, settings = (
        set(),
        {"optimiser": optimiser, "penalty": penalty, "strength": 0.02} | model,
    )
    for classes, size in ((2, 1), (3, 2)):
        run = snapshots(random_corpus(classes), [1, 9], batch_size=size, **settings)
        phases = phases_of(run[0].settings)
        for snapshot, text, phase in itertools.product(run, (0, MEAN), phases):
            details = step_details(snapshot, text)
            assert given_facts(details)
            for name in tables_for(details, phase):
                table = TABLES[name](details, phase)
                assert all(table.name(row) for row in range(table.rows))
                assert {len(part.values) for part in table.columns} == {table.rows}
                for line in working_of(details, phase, of_units=name == "units").lines:
                    sides = re.split(r" = |\\leftarrow ", line.working)
                    if len(sides) == 2 and line.result and "cdots" not in line.working:
                        near = 6e-5 if phase == "loss" else 3e-6
                        expected = pytest.approx(calculated(line.result), rel=3e-6, abs=near)
                        assert calculated(sides[1]) == expected, line
                        checked.add(phase)
    # With no bias, the score's one line is cut short with dots.
    assert checked >= set(phases) - {"pick", "vector", "penalty", *["scores"] * ("bias" in model)}


def check_weighted_step(corpus, **settings):
    for size in (1, 3):
        chosen = {"batch_size": size, "learning_rate": 0.02, "class_weight": "balanced"}
        run, checked = snapshots(corpus, range(1, 12), **chosen, **settings), set()
        for snapshot, text in itertools.product(run, (0, MEAN)):
            details = step_details(snapshot, text)
            assert any(" c = " in fact for fact in given_facts(details))
            for phase in phases_of(snapshot.settings):
                for line in working_of(details, phase).lines:
                    sides = re.split(r" = |\\leftarrow ", line.working)
                    if len(sides) > 1 and line.result and "cdots" not in line.working:
                        weighting = r"c \, " in line.working
                        if len(sides) == 2 or weighting:
                            near = 3e-4 if phase == "loss" else 1e-5
                            expected = pytest.approx(calculated(line.result), abs=near)
                            assert calculated(sides[-1]) == expected, line
                            checked.add((phase, weighting))
        assert checked >= {("pick", False), ("loss", True), ("gradient", True), ("update", False)}


@pytest.mark.parametrize(("output", "loss"), LOSSES)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_step_with_class_weights_can_be_worked_by_hand(classes, output, loss):
    check_weighted_step(unbalanced_corpus(classes), output=output, loss=loss)


def test_class_weights_with_several_labels_or_a_hidden_layer_can_be_worked_by_hand():
    check_weighted_step(random_corpus(3, multi_label=True))
    check_weighted_step(unbalanced_corpus(), hidden=2, optimiser="adam")


def symbols_in(latex):
    """The letters that a formula uses as symbols, without the constant e."""
    for name, letter in {"eta": "η", "lambda": "λ", "alpha": "α", "beta": "β"}.items():
        latex = latex.replace(f"\\{name}", f" {letter} ")
    for name, letter in {"delta": "δ", "sigma": "σ", "Theta": "Θ"}.items():
        latex = latex.replace(f"\\{name}", f" {letter} ")
    return set(re.findall(r"[^\W\d_]", re.sub(r"\\text\{.*?\}|\\[a-zA-Z]+|e\^|m_k", "", latex)))


@pytest.mark.parametrize("notation", [None, "summed", "theta"])
@pytest.mark.parametrize(
    "settings",
    [
        *({"output": output, "loss": loss} for output, loss in LOSSES),
        *(
            {"optimiser": optimiser, "penalty": penalty}
            for optimiser in ("sgd", "momentum", "adagrad", "adam")
            for penalty in ("none", "l1", "l2")
        ),
        {"hidden": 2},
        {"class_weight": "balanced"},
    ],
)
def test_each_phase_defines_its_symbols_and_the_batch_size_is_b(settings, notation):
    (snapshot,) = snapshots(random_corpus(3), [5], batch_size=3, **settings)
    details = step_details(snapshot, notation=notation)
    workings = {phase: working_of(details, phase) for phase in phases_of(snapshot.settings)}
    for phase, working in {"start": start(details.notation, snapshot.settings), **workings}.items():
        used = symbols_in(" ".join(working.rules))
        assert used <= set(re.findall(r"\b\w\b", working.explanation)), phase
        assert "n" not in used and ("σ" not in used or phase == "squash")
    assert ("B", "3") in workings["pick"].lines and "B" in workings["gradient"].rules[1]
    code = pseudocode(snapshot.problem.output, snapshot.settings, details.notation)
    assert not re.search(r"\bn\b", " ".join([*code.values(), *given_facts(details)]))


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_only_a_run_with_a_penalty_writes_one(penalty):
    (snapshot,) = snapshots(random_corpus(), [5], penalty=penalty)
    update, penalised = working_of(step_details(snapshot), "update"), penalty != "none"
    assert ("+ r" in update.rules[0]) == (" + " in update.lines[0].working) == penalised
    assert ("R(w)" in start(notation_of(None, 1), snapshot.settings).rules[1]) == penalised
    assert ("penalty" in phases_of(snapshot.settings)) == penalised


def test_adagrad_gives_a_rare_word_a_longer_step_than_the():
    (snapshot,) = snapshots(sample_corpus("reviews"), [200], optimiser="adagrad", batch_size=4)
    table = TABLES["words"](step_details(snapshot, MEAN), "moments")
    sizes = next(part.values for part in table.columns if part.heading == "step size r")
    size_of = {table.name(row): size for row, size in enumerate(sizes)}
    uses = dict(
        zip(snapshot.problem.features, snapshot.problem.training.matrix.sum(axis=0), strict=True)
    )
    rare = [size for word, size in size_of.items() if uses.get(word) == 1]
    assert min(rare) > 2 * size_of["the"]


def test_what_is_owed_is_what_was_due_less_what_was_paid():
    settings = {"penalty": "l1", "strength": 0.05, "batch_size": "all", "epochs": 12}
    paid = 0
    for snapshot in snapshots(random_corpus(), range(1, 12), **settings):
        moves = step_details(snapshot, MEAN).words.moves
        moves = Moves(*(part[moves.features.argsort()] for part in moves))
        sign = np.where(moves.before - 0.1 * moves.gradient < 0, -1, 1)
        assert_allclose(moves.owed, snapshot.step * 0.1 * 0.05 + sign * paid, atol=1e-12)
        paid = paid + moves.penalty
    assert paid.any()


@pytest.mark.parametrize(
    ("corpus", "settings"),
    [
        (random_corpus(3, multi_label=True), {"batch_size": 4}),
        (random_corpus(77, texts=200), {"batch_size": "all"}),
        (random_corpus(), {"plane": "features", "train_on_axes": True}),
        (random_corpus(), {"learning_rate": 1000, "strength": 1000, "values": "tfidf"}),
        (corpus_of(["...", "!", "a"], ["x", "y", "x"]), {"shuffle": False}),
    ],
)
def test_the_tables_add_up_in_unusual_runs(corpus, settings):
    (snapshot,) = snapshots(corpus, [2], **settings)
    for text, phase in itertools.product((0, MEAN), PLAIN):
        details = step_details(snapshot, text)
        assert working_of(details, phase).rules
        tables = {name: TABLES[name](details, phase) for name in tables_for(details, phase)}
        words = {part.heading: part.values for part in tables["words"].columns}
        after = words["w before"] - details.step.rate * words["gradient g"] + words["penalty r"]
        assert_allclose(after[0], snapshot.bias[details.column], atol=1e-9)
        assert_allclose(
            after[1:], snapshot.weights[details.words.moves.features, details.column], atol=1e-9
        )
        if "x·w" in words:
            assert_allclose(words["x·w"].sum(), details.step.scores[0, details.column], atol=1e-9)


def test_the_users_words_stay_out_of_the_latex():
    corpus = corpus_of(["zebra", "zebra quagga"], ["\\zebra{", "$quagga"])
    (snapshot,) = snapshots(corpus, [2])
    workings = [working_of(step_details(snapshot), phase) for phase in PLAIN]
    assert "zebra" in workings[-1].title
    assert not re.search("zebra|quagga", str([(part.rules, part.lines) for part in workings]))


def test_the_givens_of_a_long_text_add_up_to_its_score():
    words = [f"word{at}" for at in range(30)]
    corpus = corpus_of([" ".join(words), " ".join(words[:20])], ["a", "b"])
    (snapshot,) = snapshots(corpus, [3], shuffle=False)
    details = step_details(snapshot)
    rest = next(fact for fact in given_facts(details) if "leaves out" in fact).split()[-5]
    rows = [*given_words(details), ("", "1", rest)]
    score = sum(float(x) * as_number(w) for _, x, w in rows)
    assert score == pytest.approx(snapshot.record.step.scores[0, 0], abs=1e-5)
