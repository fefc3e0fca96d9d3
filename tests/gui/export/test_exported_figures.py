"""Every figure that can be exported has a title, and none of the interface."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from explorer.cli import main
from explorer.gui.looks.registry import LOOKS
from explorer.gui.plots.plot import Plot
from explorer.gui.shell.view_menu import panel_menu
from explorer.gui.widgets.painted import Painted
from explorer.gui.widgets.panels import visible_panels
from tests.gui.driver import choosing, submenu, text_of_pdf

INTERFACE = re.compile(r"\b([Cc]lick|[Dd]rag|Point at|[Hh]over|[Ss]croll|Press|Type|Select)\b")
VIEWS = [
    {"tab": "texts"},
    {"tab": "texts", "texts_clusters": True},
    {"tab": "vectors"},
    *({"tab": "train", "weights": view} for view in ("bars", "histogram", "table")),
    *({"tab": "train", "look": look} for look in LOOKS),
    {"tab": "train", "look": "step", "step_phase": "update"},
    {"tab": "evaluate"},
    {"tab": "compare"},
    {"tab": "compare", "compare_details": "Now"},
    {"tab": "compare", "compare_view": "strength"},
    *(
        {"tab": "language", "language_view": view}
        for view in ("zipf", "next", "sentence", "perplexity")
    ),
]


def words_of(path):
    return " ".join(text_of_pdf(path).split())


def picture_actions(app, name, plot=None):
    """Copy, PNG, PDF and the report, from the right-click menu of a panel or of its plot."""
    menu = panel_menu(app.window, app.state, name, plot.viewport() if plot else None)
    return (submenu(menu.actions()[-1]) if plot else menu).actions()[-4:]


def copied(app, name):
    picture_actions(app, name)[0].trigger()
    image = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    return image


def saved_words(app, path, name, plot=None):
    path.unlink(missing_ok=True)
    with app.answering(choosing(path)):
        picture_actions(app, name, plot)[2].trigger()
    return words_of(path)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: "-".join(map(str, view.values())))
def test_every_figure_has_a_title_and_no_interface(app, tmp_path, view):
    app.seek(40)
    app.state.scene.set(**view)
    app.settle()
    app.settle()
    panels = visible_panels(app.window)
    assert panels
    for name in ["look"] if "look" in view else panels:
        panel = panels[name]
        parts = [part for part in panel.findChildren(QWidget) if part.isVisible()]
        plots = [part for part in parts if isinstance(part, Plot)]
        for number, plot in enumerate([None, *plots]):
            words = saved_words(app, tmp_path / f"{name}{number}.pdf", name, plot)
            assert f"Texts: {app.state.corpus.name}" in words, name
            assert not INTERFACE.search(words), words
            if view["tab"] in ("train", "evaluate"):
                assert "Logistic regression, by SGD, step 40" in words
        picture_actions(app, name)[3].trigger()
        assert "Settings: " in app.state.document.project.report[-1].settings
        labels = [(part, part.text()) for part in parts if isinstance(part, QLabel)]
        at_rest = copied(app, name)
        assert all(part.text() == text for part, text in labels)
        for part in parts:
            if isinstance(part, Plot | Painted) and part.height() > 60:
                app.hover(part, QPoint(part.width() * 3 // 5, part.height() * 2 // 5))
                assert copied(app, name) == at_rest, (name, part)


def test_the_title_names_the_part_and_the_hint_stays_on_screen(app, tmp_path):
    app.press("End")
    tab = app.tab("Evaluate")
    for part in ("Training", "Validation"):
        app.click(part)
        texts = f"({len(tab.evaluation.assessment)} {part.lower()} texts)"
        assert texts in saved_words(app, tmp_path / "matrix.pdf", "confusion")
    plain = copied(app, "confusion")
    grid = tab.matrix.grid
    app.click(grid, QPoint(grid.width() * 3 // 4, grid.height() * 3 // 4))
    assert grid.cell
    assert copied(app, "confusion") == plain
    assert tab.matrix.note.text == "Click a cell to list its texts."


def test_an_untrained_model_has_no_hints(app, tmp_path):
    for look in (None, *LOOKS):
        app.state.scene.set(look=look)
        app.settle()
        for name in ["look"] if look else visible_panels(app.window):
            assert not INTERFACE.findall(saved_words(app, tmp_path / "figure.pdf", name)), look


def test_a_text_that_reads_like_a_hint_is_kept(app, tmp_path):
    app.open_texts(["Click here to win.", "See you at noon."], ["spam", "ham"])
    app.tab("Texts")
    assert "Click here to win." in saved_words(app, tmp_path / "texts.pdf", "texts")


@pytest.mark.parametrize("panel", ["map", "curves", "accuracy", "weights", "confusion"])
def test_render_has_a_title_and_no_interface(app, tmp_path, panel):
    path = tmp_path / f"{panel}.pdf"
    words = ["render", "--sample", "reviews", "--step", "40", "--panel", panel]
    assert not main([*words, "--out", str(path)])
    text = words_of(path)
    assert f"Texts: {app.state.corpus.name} (" in text
    assert "Logistic regression, by SGD, step 40" in text
    assert not INTERFACE.search(text)
