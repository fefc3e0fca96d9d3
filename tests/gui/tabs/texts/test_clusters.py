import json

from explorer.gui.tabs.texts.cluster_map import cluster_style
from explorer.gui.tabs.train.map_card import MapCard
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.panels import visible_panels
from explorer.lessons import library
from tests.gui.driver import count_of, pixels
from tests.making import random_corpus


def k_means(app):
    tab = app.tab("Texts")
    app.click("k-means")
    return tab.clusters.currentWidget()


def test_a_format_1_lesson_finds_k_means_on_the_texts_tab(app, tmp_path):
    setup = {"texts": "topics", "scene": {"look": "clusters", "clusters.step": 2}}
    page = {"title": "A", "point_at": "Closer look", "setup": setup}
    page["reveal"] = {"scene": {"look": "losses"}}
    lesson = {"format": "sgd-explorer lesson", "version": 1, "title": "Old", "pages": [page]}
    (path := tmp_path / "old.sgdlesson").write_text(json.dumps(lesson))
    app.window.teaching.course.start(library.load(path))
    app.settle()
    app.settle()
    assert visible_panels(app.window)["clusters"].step == 2
    app.press("PgDown")
    assert "look" in visible_panels(app.window)


def test_unlabelled_texts_are_clustered_step_by_step_and_adopted(app):
    app.open_texts(random_corpus(3).texts, [None] * 60)
    app.tab("Train")
    assert "k-means" in app.window.findChild(MapCard).plot.message
    look = k_means(app)
    colour = theme().class_colour(cluster_style(0))
    assigned = count_of(colour, pixels(look.map), 40)
    app.click(look.previous)
    assert look.headline.text().startswith("Step 0")
    assert count_of(colour, pixels(look.map), 40) < assigned
    assert not look.adopt.isEnabled()
    app.click(look.next)
    app.click(look.next)
    assert app.state.scene.choices.clusters_step == 2
    assert "Move" in look.headline.text()
    app.click(look.end)
    app.enter("clusters", 4)
    assert "done" in look.headline.text()
    sizes = [int(line.cells[0]) for line in look.table.terms.lines]
    assert (len(sizes), sum(sizes)) == (4, 60)
    app.click(look.adopt)
    assert [size for _, size in sorted(app.state.corpus.class_sizes.items())] == sizes
    assert app.snapshot is not None
    app.press("Ctrl+Z")
    assert app.state.corpus.labelled_count == 0
    assert not app.state.corpus.classes


def test_labels_are_replaced_only_when_asked(app):
    look, before = k_means(app), app.state.corpus
    app.click(look.adopt)
    assert app.state.corpus is before
    assert "would replace" in app.notice
    app.click("Replace the labels")
    assert all(name.startswith("cluster") for name in app.state.corpus.class_sizes)
    app.press("Ctrl+Z")
    assert app.state.corpus.labels == before.labels


def test_too_many_clusters_are_explained(app):
    app.open_texts(["a", "b"], [None, None])
    look = k_means(app)
    assert "fewer clusters" in look.map.message
    app.enter("clusters", 2)
    assert look.found.steps[-1].sizes.tolist() == [1, 1]
