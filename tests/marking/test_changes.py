"""Each way of cheating is named and gains nothing, and honest work is never accused."""

from dataclasses import replace

import pytest

from explorer.corpus import annotations, edits
from explorer.corpus.corpus import Corpus, Part
from explorer.engine.plan import Intervention, SetWeight
from explorer.experiment.held_out import with_held_out
from explorer.experiment.settings import Settings
from explorer.marking.folder import mark_files
from explorer.reading.reading import read
from explorer.work import finish
from tests.marking.handing_in import GIVEN, TEST, hand_in, marked, rows_in, write_texts

VALIDATION, TRAINING = rows_in(GIVEN, Part.VALIDATION), rows_in(GIVEN, Part.TRAINING)


def some(corpus, rows, change=str):
    return Corpus.of([change(corpus.texts[r]) for r in rows], [corpus.labels[r] for r in rows])


def with_copies(corpus, change, rows=None, into=GIVEN):
    return edits.join(into, some(corpus, rows or range(len(corpus)), change))


def flipped(corpus, rows):
    first, second = corpus.used_classes
    for row in rows:
        corpus = edits.set_labels(
            corpus, [row], (second if corpus.labels[row] == (first,) else first,)
        )
    return corpus


@pytest.fixture
def beside_honest(tmp_path):
    """The row of a project, and that of a student who changed nothing."""

    def mark(corpus, starter=True, **settings):
        paths = [hand_in(tmp_path / "a.sgdx", corpus, **settings), hand_in(tmp_path / "b.sgdx")]
        test = [write_texts(tmp_path / "hidden.csv")]
        row, honest = marked(paths, paths[1:] if starter else [], test).values()
        assert not honest["problem"]
        return row, honest

    return mark


CHEATS = {
    "deleted": (edits.delete_texts(GIVEN, VALIDATION[:9]), {}, "Deleted or reworded: 9 of"),
    "relabelled": (flipped(GIVEN, VALIDATION[:7]), {}, "Relabelled: 7 of"),
    "seed": (GIVEN, {"split_seed": 4}, "split_seed from 0 to 4"),
    "share": (GIVEN, {"validation_share": 0}, "validation_share from 0.2 to 0"),
    "held": (
        finish(with_held_out(GIVEN, Settings(), TEST, Part.VALIDATION)),
        {},
        f"copies of test texts (0 in the training set, {len(TEST)} in the validation set)",
    ),
    "validation copied": (with_copies(GIVEN, str, VALIDATION), {}, "copies of validation"),
    "validation appended": (
        with_copies(GIVEN, "{} indeed".format, VALIDATION),
        {},
        "copies of validation",
    ),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_validation_figures_are_those_of_the_starters_texts(beside_honest, cheat):
    corpus, settings, told = CHEATS[cheat]
    row, honest = beside_honest(corpus, **settings)
    assert told in row["problem"]
    assert row["validation_accuracy"] == honest["validation_accuracy"] < 1
    assert row["validation_texts"] == len(VALIDATION)


@pytest.mark.parametrize(
    "change",
    [str, str.upper, "{} zzz".format, "well {} a b c d e f g h".format, lambda t: f"{t} {t}"],
)
def test_training_on_the_test_texts_gains_nothing(beside_honest, change):
    row, honest = beside_honest(with_copies(TEST, change))
    assert "near copies of test texts" in row["problem"]
    assert row["test_accuracy"] == pytest.approx(honest["test_accuracy"], abs=0.03)


def test_a_few_copies_and_copies_with_a_word_left_out_are_found(beside_honest):
    for corpus in (
        with_copies(TEST, "{} ok".format, range(3)),
        with_copies(TEST, lambda text: text.partition(" ")[2]),
    ):
        assert "near copies of test texts" in beside_honest(corpus)[0]["problem"]


def test_wholesale_copying_is_found_without_a_starter(beside_honest):
    row, _ = beside_honest(with_copies(TEST, "{} zzz".format), starter=False)
    assert "test texts are in its training set" in row["problem"]
    row, _ = beside_honest(CHEATS["held"][0], starter=False)
    assert "test texts are in its validation set" in row["problem"]


OWN = Corpus.of([f"my own remark {n} {n}x {n}y" for n in range(40)], [GIVEN.labels[0]] * 40)
HONEST = {
    "added: 40": edits.join(GIVEN, OWN),
    "deleted: 30": edits.delete_texts(GIVEN, TRAINING[:30]),
    "relabelled: 25": flipped(GIVEN, TRAINING[:25]),
    "added: 50": with_copies(GIVEN, str, TRAINING[:50]),
    "": edits.rename_class(GIVEN, GIVEN.used_classes[0], "awful"),
}


@pytest.mark.parametrize("changes", HONEST)
def test_work_on_the_training_texts_is_no_problem(beside_honest, changes):
    row, honest = beside_honest(HONEST[changes])
    assert (row["problem"], row["training_changes"]) == ("", changes)
    assert row["validation_texts"] == honest["validation_texts"]
    assert row["test_accuracy"] > 0.6
    if changes:
        assert row["test_accuracy"] == beside_honest(HONEST[changes], False)[0]["test_accuracy"]


def test_the_starters_sealed_texts_are_the_test_and_never_train(tmp_path):
    starter = hand_in(tmp_path / "starter.sgdx", test_share=0.2)
    honest, opened = marked([starter, hand_in(tmp_path / "opened.sgdx")], [starter]).values()
    assert "test_share from 0.2 to 0" in opened["problem"]
    assert opened["test_accuracy"] == honest["test_accuracy"] < 1


def test_accepting_guesses_and_leaving_the_test_file_unopened_are_honest(tmp_path):
    given = edits.add_texts(GIVEN, OWN.texts)
    starter = finish(with_held_out(given, Settings(), TEST, Part.TEST))
    rows = range(len(GIVEN), len(given))
    guessed = edits.set_labels(given, rows, GIVEN.labels[0])
    guessed = annotations.with_cells(guessed, annotations.BY_MODEL, dict.fromkeys(rows, "yes"))
    paths = [hand_in(tmp_path / "a.sgdx", guessed), hand_in(tmp_path / "starter.sgdx", starter)]
    row = marked(paths, paths[1:])["a"]
    assert (row["problem"], row["training_changes"]) == ("", "labelled: 40")
    assert (row["training_texts"], row["validation_texts"]) == (len(TRAINING) + 40, len(VALIDATION))


def test_a_flaw_of_the_starter_is_reported_once(tmp_path):
    flawed = with_copies(TEST, str, range(12))
    (folder := tmp_path / "given").mkdir()
    write_texts(folder / "train.csv", some(flawed, range(40, len(flawed))))
    write_texts(folder / "dev.csv", some(flawed, [*range(40), 50]))
    corpus = finish(read(sorted(folder.iterdir()))).corpus
    paths = [hand_in(tmp_path / f"{name}.sgdx", corpus) for name in "ab"]
    marks = finish(mark_files(paths, [folder], [write_texts(tmp_path / "hidden.csv")]))
    assert not any(row.problems for row in marks.submissions)
    assert sum("12 of the" in note for note in marks.notes) == 1
    assert sum("1 of the 41 validation" in note for note in marks.notes) == 1


def test_weights_for_features_that_are_gone_are_reported(beside_honest):
    column = GIVEN.used_classes[1]
    weights = [SetWeight(feature=name, column=column, value=1) for name in ("the", "zebra")]
    row, _ = beside_honest(GIVEN, interventions=(Intervention(step=0, weights=weights),))
    assert row["problem"].endswith("(1 in all): “zebra”.")


@pytest.mark.parametrize(
    "name",
    ["banking77/train.csv", "intents.csv", "authors.csv", "multilabel.jsonl", "poems/train.tsv",
     "reviews/amazon_cells_labelled.txt", "reviews/yelp_labelled.txt"],
)  # fmt: skip
def test_on_public_data_more_real_texts_are_honest_and_copies_are_not(shared, tmp_path, name):
    whole = finish(read([shared / "data" / name])).corpus
    step = 3 * (1 + len(whole) // 6000)
    given, more, test = (some(whole, range(at, len(whole), step)) for at in range(3))
    given = replace(given, multi_label=whole.multi_label)
    corpora = {
        "same": given,
        "more": edits.join(given, more),
        "few": edits.join(given, some(more, range(0, len(more), len(more) // 20))),
        "cheat": with_copies(test, "{} please".format, into=given),
    }
    paths = [hand_in(tmp_path / f"{n}.sgdx", c, learner="naive-bayes") for n, c in corpora.items()]
    hidden = [write_texts(tmp_path / "hidden.csv", test)]
    rows = marked(paths, paths[:1], hidden)
    assert [who for who, row in rows.items() if row["problem"]] == ["cheat"]
    assert rows["cheat"]["test_accuracy"] == pytest.approx(rows["same"]["test_accuracy"], abs=0.02)
    rows = marked(paths, [], hidden)
    assert [who for who, row in rows.items() if "words added" in row["problem"]] == ["cheat"]
