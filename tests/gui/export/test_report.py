import re
from html.parser import HTMLParser

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

from explorer.cli import main
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import Pin
from explorer.gui.export.report_dialog import ReportDialog
from explorer.gui.shell.tabs import TABS
from explorer.gui.widgets.panels import visible_panels
from explorer.gui.widgets.table_menu import table_around
from explorer.lessons import library
from explorer.markup import literal
from explorer.project import storing
from explorer.project.project import Answer, LessonWork, Project
from explorer.project.report import ReportItem
from explorer.work import finish
from tests.gui.driver import choosing, poppler, text_of_pdf
from tests.project.test_report import picture

MARKUP = '<script>a()</script> <img src=x onerror="b()"> &amp; R&D'


def right_click(app, widget, kind):
    at = QPoint(30, 10)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
    QApplication.sendEvent(widget, event)
    menu, title = QApplication.activePopupWidget(), f"Add to my report as a {kind}"
    action = next(a for a in menu.actions() if a.text().replace("&", "") == title)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    app.settle()


def add_map(app):
    right_click(app, visible_panels(app.window)["map"].plot.viewport(), "picture")


def add_texts(app):
    right_click(app, app.tab("Texts").findChild(QTableView).viewport(), "table")


def items(app):
    return app.state.document.project.report


def rendered(project, out):
    path = out.with_suffix(".sgdx")
    finish(storing.save(storing.ProjectFile(project), path))
    assert not main(["render", str(path), "--panel", "report", "--out", str(out)])
    return out


def marked_up():
    answers = {
        1: Answer(question=rf"What is $\frac{{w}}{{2}}$? {literal(MARKUP)}", text=f"$x$ {MARKUP}"),
        2: Answer(question="Reach 80%.", model=Pin(settings=Settings(penalty="l1"))),
    }
    words = {"title": "T", "caption": MARKUP, "settings": MARKUP}
    report = ReportItem(**words, picture=picture()), ReportItem(**words, cells=((MARKUP,),) * 2)
    lessons = {"<i>Lab": LessonWork(answers=answers)}
    return Project(author=MARKUP, notes=MARKUP, report=report, lessons=lessons)


def test_an_item_stays_as_it_was_added(app):
    app.state.change(learning_rate=0.3)
    app.seek(7)
    add_map(app)
    (item,) = items(app)
    assert "step 7" in item.settings
    assert "learning rate = 0.3" in item.settings
    assert "your report" in app.state.unsaved
    app.menu("Edit", "Undo")
    assert not items(app)
    app.menu("Edit", "Redo")
    app.state.change(learning_rate=1.0)
    app.press("End")
    assert items(app) == (item,)


def test_every_panel_and_table_can_be_added(app):
    app.press("End")
    for title, *_ in TABS.values():
        app.tab(title)
        for panel in visible_panels(app.window).values():
            before = len(items(app))
            app.menu("File", "Export", panel.accessibleName(), "Add to my report")
            assert len(items(app)) == before + 1
            for view in panel.findChildren(QTableView):
                if view.isVisible() and (table := table_around(view)) and table.as_cells()[1:]:
                    right_click(app, view.viewport(), "table")
                    assert len(items(app)[-1].cells) == min(len(table.as_cells()), 1001)


def test_caption_reorder_remove_and_export(app, tmp_path):
    add_map(app)
    add_texts(app)
    app.menu("File", "My report")
    dialog = app.window.findChild(ReportDialog)
    assert dialog.preview.table.isVisible()
    app.qtbot.keyClicks(dialog.caption, "<b>My texts")
    app.click(app.button("Move up", dialog))
    assert [item.caption for item in items(app)] == ["<b>My texts", ""]
    assert dialog.items.currentItem().text() == "Table 1. <b>My texts"
    with app.answering(choosing(tmp_path / "r.pdf")):
        app.click(app.button("Export as PDF or web page…", dialog))
    app.settle()
    text = text_of_pdf(tmp_path / "r.pdf")
    assert text.index("Table 1. <b>My texts") < text.index("Figure 1. Map")
    app.click(app.button("Remove", dialog))
    assert dialog.preview.picture.isVisible()
    app.click(app.button("Remove", dialog))
    assert dialog.preview.empty.isVisible()
    app.menu("File", "Export", "My report")
    assert "The report is empty" in app.notice
    for _ in range(4):
        app.menu("Edit", "Undo")
    assert [(bool(item.picture), item.caption) for item in items(app)] == [(True, ""), (False, "")]
    dialog.close()


def test_an_item_from_a_lesson_is_in_the_project_and_its_recovery_copy(app):
    app.window.teaching.open(library.bundled()[0])
    app.settle()
    assert app.state.document.page
    app.tab("Train")
    add_map(app)
    recovery = app.window.saving.recovery
    app.wait(recovery._path.exists)
    assert finish(storing.load(recovery._path)).project.report == items(app) != ()


def test_a_very_long_table_says_that_it_was_cut(app):
    app.open_texts([f"text {n}" for n in range(1200)], ["a", "b"] * 600)
    add_texts(app)
    assert "the first 1,000 of 1,200 rows" in items(app)[0].settings


def test_the_page_keeps_text_as_text_and_needs_nothing_else(tmp_path):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(rendered(marked_up(), tmp_path / "r.html").read_text(encoding="utf-8"))
    assert not {tag for tag, _ in tags} & {"script", "i", "link", "a"}
    assert not any(name.startswith("on") for _, attributes in tags for name in attributes)
    sources = [re.split("[;,]", attributes["src"])[0] for tag, attributes in tags if tag == "img"]
    assert sources == ["data:image/svg+xml", "data:image/png"]
    assert "".join(texts).count(MARKUP) == 10
    assert f"Answer: $x$ {MARKUP}" in texts


def test_the_pdf_keeps_text_as_text(tmp_path):
    text = " ".join(text_of_pdf(rendered(marked_up(), tmp_path / "r.pdf")).split())
    assert text.count(MARKUP) == 10
    assert "penalty = L1" in text
    assert "frac" not in text


def test_figures_stay_whole_and_tables_continue(tmp_path):
    figures = [ReportItem(title="Tall", picture=picture((900, 1500 + n))) for n in range(3)]
    cells = [[f"r{row}c{at}." for at in range(20)] for row in range(120)]
    out = rendered(
        Project(report=(*figures, ReportItem(title="T", cells=cells))), tmp_path / "r.pdf"
    )
    pages = text_of_pdf(out).split("\f")[:-1]
    assert b"A4" in poppler("pdfinfo", out)
    images = poppler("pdfimages", "-list", out).decode().splitlines()[2:]
    assert [line.split()[0] for line in images] == ["1", "2", "3"]
    assert all(f"Figure {n}." in pages[n - 1] for n in (1, 2, 3))
    assert all("r0c0." in page for page in pages[3:])
    assert {cell for row in cells for cell in row} <= {*" ".join(pages).split()}


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--sample", "tiny", "--out", "r.pdf"], "kept in a project"),
        (["p.sgdx", "--out", "r.png"], ".pdf or .html"),
        (["p.sgdx", "--step", "3", "--out", "r.pdf"], "as it was saved"),
    ],
)
def test_render_refuses_what_is_no_report(tmp_path, monkeypatch, capsys, words, reason):
    monkeypatch.chdir(tmp_path)
    finish(storing.save(storing.ProjectFile(Project(notes="Hello")), tmp_path / "p.sgdx"))
    assert main(["render", "--panel", "report", *words])
    assert reason in capsys.readouterr().err
    assert not list(tmp_path.glob("r.*"))
