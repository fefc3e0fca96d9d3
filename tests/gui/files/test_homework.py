from PySide6.QtWidgets import QLabel

from explorer.cli import main
from explorer.corpus.corpus import Part
from explorer.gui.export.report_dialog import ReportDialog
from explorer.project.storing import load
from explorer.work import finish
from tests.gui.driver import choosing, text_of_pdf
from tests.making import write_table


def test_notes_are_work_and_are_saved(app, tmp_path):
    app.menu("File", "My report")
    dialog = app.window.findChild(ReportDialog)
    assert "To keep all this, save the project." in map(QLabel.text, dialog.findChildren(QLabel))
    app.qtbot.keyClicks(dialog.author, "Ada")
    app.qtbot.keyClicks(dialog.notes, "<b>It overfits")
    assert app.state.unsaved == ["the author's name", "notes"]
    with app.answering(choosing(tmp_path / "p.sgdx")):
        app.menu("File", "Save")
    project = finish(load(tmp_path / "p.sgdx")).project
    assert (project.author, project.notes) == ("Ada", "<b>It overfits")
    app.open_sample("tiny")
    assert not (dialog.author.text() or dialog.notes.toPlainText() or app.state.unsaved)
    dialog.close()


def test_a_file_becomes_the_validation_texts_until_undone(app, tmp_path):
    before = app.state.corpus
    path = write_table(tmp_path / "v.csv", ["A fine film", "A dull film"], before.used_classes)
    with app.answering(choosing(path)):
        app.menu("File", "Hold out a file", "As the validation")
    assert app.state.dataset.rows_of(Part.VALIDATION).tolist() == [len(before), len(before) + 1]
    app.menu("Edit", "Undo")
    assert (app.state.corpus.texts, app.state.corpus.parts) == (before.texts, before.parts)


def test_render_gives_each_seed_its_worksheet_and_draws_the_matrix(tmp_path):
    def rendered(panel, *more):
        out = tmp_path / "out.pdf"
        assert not main(
            ["render", "--sample", "reviews", "--panel", panel, "--out", str(out), *more]
        )
        return text_of_pdf(out)

    assert rendered("worksheet", "--step", "9") != rendered(
        "worksheet", "--step", "9", "--seed", "1"
    )
    assert "Answer key" in rendered("key", "--step", "9")
    matrix = rendered("confusion", "--learner", "naive-bayes")
    assert all(word in matrix for word in ("Naive Bayes", "validation texts", "Predicted"))
