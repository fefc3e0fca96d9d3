"""The Vectors tab, by clicks and keys."""

import json
import re
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.corpus.corpus import Part
from explorer.gui.theme.theme import blend, theme
from explorer.gui.widgets.panels import visible_panels
from explorer.lessons import library
from tests.gui.driver import chips, count_of, drag, pixels


def table(card):
    model = card.model
    return [
        [model.headerData(row, Qt.Orientation.Vertical)]
        + [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def sort_by(app, card, section):
    heads = card.table.horizontalHeader()
    app.click(heads, QPoint(heads.sectionViewportPosition(section) + 20, 10))


@pytest.fixture
def tiny(app):
    app.open_sample("tiny")
    return app.tab("Vectors")


def test_a_text_becomes_tokens_a_vector_and_a_label(app, tiny):
    assert not tiny.text.back.isEnabled()
    for _ in range(3):
        app.click("Next text")
    assert app.state.selected_row == 3
    assert [chip.text for chip in chips(tiny.text.tokens)] == ["very", "very", "bad", "acting"]
    words = [(chip.above, chip.text, chip.below) for chip in chips(tiny.text.vector)]
    assert words == [("very", "2", ""), ("acting", "1", ""), ("bad", "1", "")]
    app.click("Full vector")
    assert "".join(chip.text for chip in chips(tiny.text.vector)) == "011000002"
    assert [(c.above, c.text) for c in chips(tiny.text.one_hot)] == [
        ("negative", "1"),
        ("positive", "0"),
    ]
    tint = blend(theme().card, theme().classes[0], 0.24).name()
    assert count_of(tint, pixels(tiny.text.vector), 2) > 600
    assert "23 of 72" in tiny.controls.sparsity.text()
    view = tiny.text.tokens
    app.click(view, view.visualRect(view.chips.index(2)).center())
    assert app.state.selected_feature == "bad"
    assert tiny.matrix.map.selected == (1, 2)


def test_under_the_full_vector_there_are_only_column_numbers(app):
    card = app.tab("Vectors").text
    assert [chip.text for chip in chips(card.vector)] == ["1"] * 9
    app.click("Full vector")
    covered = []
    for chip in chips(card.vector):
        first, _, last = chip.below.partition("–")
        columns = range(int(first), int(last or first) + 1)
        assert not last or chip.text == f"{len(columns)} zeros"
        covered += columns
    assert covered == list(range(745))
    app.click("Words")
    assert len(chips(card.vector)) == 9


@pytest.mark.parametrize(("version", "tab"), [(1, "Vectors"), (2, "vectors")])
def test_a_lesson_of_a_released_format_still_shows_the_zeros(app, tmp_path, version, tab):
    page = {"setup": {"texts": "tiny", "row": 0, "scene": {"tab": tab}}, "reveal": {"row": 3}}
    lesson = {"format": "sgd-explorer lesson", "version": version, "title": "T", "pages": [page]}
    (path := tmp_path / "old.sgdlesson").write_text(json.dumps(lesson))
    app.window.teaching.course.start(library.load(path))
    app.settle()
    app.press("PgDown")
    card = visible_panels(app.window)["text"]
    assert "".join(chip.text for chip in chips(card.vector)) == "011000002"


def test_settings_are_live(app, tiny):
    app.click("Full vector")
    app.click("TF-IDF")
    expected = TfidfVectorizer(token_pattern=r"\w+").fit_transform(app.state.corpus.texts)
    shown = [float(chip.text) for chip in chips(tiny.text.vector)]
    assert shown == pytest.approx(expected.toarray()[0], abs=5e-4)
    app.click("Leave out stop words")
    app.enter("min_count", 3)
    marks = [(chip.text, chip.struck, chip.dashed) for chip in chips(tiny.text.tokens)]
    assert marks == [("a", True, False), ("good", False, False), ("film", False, True)]
    app.click(app.control("ngrams").choices.buttons[2])
    assert chips(tiny.text.tokens)[-1].text == "good film"
    app.open_texts(["Good, good!"], [None])
    tab = app.tab("Vectors")
    app.click("Keep capital letters")
    app.click("Count punctuation")
    assert [chip.above for chip in chips(tab.text.vector)] == ["!", ",", "Good", "good"]


def test_cells_are_drawn_read_and_selected(app, tiny):
    heat = tiny.matrix.map
    image, dense = pixels(heat), heat.terms.matrix.toarray()
    assert heat.terms.rows.tolist() == [1, 3, 5, 7, 0, 2, 4, 6]
    for (line, column), value in np.ndenumerate(dense):
        corner = heat.picture.area(line, column).topLeft().toPoint()
        red, _, blue = image[corner.y() + 4, corner.x() + 4]
        assert np.sign(red - blue) == (0 if not value else 1 if line < 4 else -1)
    place = heat.picture.area(1, 8).center()
    app.hover(heat, place)
    assert "the value 2 in text 4" in tiny.matrix.reading.text
    app.click(heat, place)
    assert (app.state.selected_row, app.state.selected_feature) == (3, "very")


def test_vocabulary_is_searched_sorted_and_selected(app, tiny):
    card = tiny.vocabulary
    assert table(card)[0] == ["good", "5", "0", "5", "6"]
    sort_by(app, card, 1)
    assert [row[2] for row in table(card)] == list("222211110")
    app.click("Word")
    app.click("Word")
    assert table(card)[0][0] == "very"
    app.enter(card.search, "A")
    assert [row[0] for row in table(card)] == ["a", "cast", "bad", "acting"]
    app.click(card.table, card.table.visualRect(card.model.index(1, 0)).center())
    app.press("Down")
    assert app.state.selected_feature == "bad"


def test_test_texts_stay_sealed(app):
    app.state.change(test_share=0.3)
    tab = app.tab("Vectors")
    dataset = app.state.dataset
    sealed = dataset.parts == Part.TEST
    assert sorted(tab.matrix.map.terms.rows) == np.flatnonzero(~sealed).tolist()
    uses = sum(int(row[1].replace(",", "")) for row in table(tab.vocabulary))
    assert uses == dataset.vectors.counts[np.flatnonzero(~sealed)].sum()
    assert sum(len(s.columns) for s in tab.text.bag.stretches) == dataset.vectors.matrix.shape[1]
    app.state.select_row(int(sealed.argmax()))
    assert "sealed" in tab.text.message.text()
    assert not tab.text.tokens.isVisible()


def test_every_non_zero_of_a_huge_matrix_is_visible_and_can_be_zoomed_to(app):
    app.open_texts([f"w{at:06}" for at in range(100_000)], [None] * 100_000)
    tab = app.tab("Vectors")
    heat = tab.matrix.map
    assert "99.9990%" in tab.controls.sparsity.text()
    dark = pixels(heat).max(axis=-1) < 150
    for at in [*range(0, 100_000, 997), 99_999]:
        centre = heat.picture.area(at, at).center().toPoint()
        assert dark[centre.y() - 1 : centre.y() + 2, centre.x() - 1 : centre.x() + 2].any()
    app.enter(tab.vocabulary.search, "w054321")
    app.click("Zoom to cells")
    app.click(heat, heat.picture.area(54_321, 54_321).center())
    assert app.state.selected_row == 54_321
    start, grip = heat.across.start, heat.box.center().toPoint()
    drag(heat, grip, grip - QPoint(100, 0))
    assert heat.across.start == pytest.approx(start + 100 / heat.picture.area(0, 0).width())
    app.click("Show all")
    heat.setFocus()
    app.press("+", "Right")
    assert heat.across[1:] == (37_500, 50_000)


@pytest.mark.parametrize(
    ("texts", "labels", "tokens", "message"),
    [
        ([], [], None, "no texts"),
        (["...", "!"], ["a", "b"], 0, "vocabulary is empty"),
        (["ab c " * 20_000, "c"], ["a", None], 40_000, ""),
        (["שלום עולם 👍🏽", "مرحبا"], [("a", "b"), ()], 3, ""),
    ],
    ids=["no texts", "no features", "long", "emoji and right to left"],
)
def test_awkward_texts(app, texts, labels, tokens, message):
    app.tab("Vectors")
    app.open_texts(texts, labels)
    tab = app.tab("Vectors")
    assert (tab.text.bag and len(tab.text.bag.tokens)) == tokens
    assert message in tab.matrix.map.message
    assert (tab.matrix.map.terms is None) == bool(message)
    assert count_of(theme().card, pixels(tab)) > 100_000


def test_counts_by_class_with_77_classes(app, shared):
    app.open_files(next(shared.rglob("banking77/train.csv")))
    card, corpus = app.tab("Vectors").vocabulary, app.state.corpus
    app.enter(card.search, "card")
    expected = Counter()
    for text, (name,) in zip(corpus.texts, corpus.labels, strict=True):
        expected[name] += re.findall(r"\w+(?:['’]\w+)*", text.lower()).count("card")
    counts = [int(cell) for cell in table(card)[0][2:-1]]
    assert counts == [expected[name] for name in app.state.dataset.classes]
    assert len(counts) == 77
