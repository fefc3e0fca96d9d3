import csv
from threading import Event

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from explorer.cli import main
from explorer.gui.export.exports import FILMING, Filming
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.panels import visible_panels
from tests.gui.driver import choosing, count_of, submenu, text_of_pdf


def export(app, path, *names):
    with app.answering(choosing(path)):
        app.menu("File", "Export", *names)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def shows_every_class(app, image, least=300):
    colours = map(theme().class_colour, app.snapshot.dataset.styles)
    return all(count_of(colour, np.array(image.convert("RGB"), int)) > least for colour in colours)


def test_right_click_copies_the_panel(app):
    card = visible_panels(app.window)["map"]
    surface, at = card.plot.viewport(), QPoint(30, 30)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, surface.mapToGlobal(at))
    QApplication.sendEvent(surface, event)
    menu = QApplication.activePopupWidget()
    actions = {action.text().replace("&", ""): action for action in menu.actions()}
    actions["Copy picture"].trigger()
    assert QApplication.clipboard().image().width() == card.width() * 2
    whole = QApplication.clipboard().image().height()
    assert whole > card.height() * 2
    submenu(actions["The plot alone"]).actions()[0].trigger()
    assert card.plot.height() * 2 < QApplication.clipboard().image().height() < whole
    menu.close()
    QApplication.clipboard().clear()


def test_png_and_vector_pdf(app, tmp_path):
    app.press("End")
    export(app, tmp_path / "map.png", "Map", "Save as PNG")
    with Image.open(tmp_path / "map.png") as image:
        assert shows_every_class(app, image)
    for name in ("Map", "Curves"):
        export(app, tmp_path / f"{name}.pdf", name, "Save as PDF")
        content = (tmp_path / f"{name}.pdf").read_bytes()
        assert b"/FontDescriptor" in content
        assert b"/DCTDecode" not in content
    export(app, tmp_path / "map.jpg", "Map", "Save as PNG")
    assert "ends in .png" in app.notice
    assert not (tmp_path / "map.jpg").exists()


def test_the_figures_of_a_pdf_can_be_copied(app, tmp_path):
    app.press("End")
    export(app, tmp_path / "step.pdf", "This step", "Save as PDF")
    text = text_of_pdf(tmp_path / "step.pdf")
    assert all(figure in text for _, figure in app.tab("Train").strip.chain.links)


def test_the_language_model_has_panels_to_export(app, tmp_path):
    app.tab("Language model")
    export(app, tmp_path / "next.png", "Next word", "Save as PNG")
    with Image.open(tmp_path / "next.png") as image:
        assert image.width == 2 * visible_panels(app.window)["next_word"].width()


def test_tables_hold_this_steps_numbers_and_render_agrees(app, tmp_path):
    app.seek(37)
    snapshot = app.snapshot
    for name in ("Weights", "Curves"):
        export(app, tmp_path / name.lower(), f"{name} as CSV")
        words = ["render", "--sample", "reviews", "--step", "37", "--panel", name.lower()]
        assert not main([*words, "--out", str(tmp_path / "rendered.csv")])
        assert rows_of(tmp_path / "rendered.csv") == rows_of(tmp_path / f"{name.lower()}.csv")
    heading, bias, *weights = rows_of(tmp_path / "weights.csv")
    assert (heading, float(bias[1])) == (["feature", "positive"], snapshot.bias[0])
    assert [float(row[1]) for row in weights] == snapshot.weights[:, 0].tolist()
    heading, first, *_, last = rows_of(tmp_path / "curves.csv")
    assert float(first[heading.index("training_loss")]) == pytest.approx(np.log(2))
    assert (first[heading.index("batch_loss")], last[0]) == ("", "37")
    assert float(last[heading.index("validation_loss")]) == snapshot.measures.validation.loss


def test_a_gif_has_a_frame_a_step_shown_and_one_palette(app, tmp_path):
    app.state.change(batch_size="all", epochs=5)
    app.settle()
    export(app, tmp_path / "run.gif", "The run as")
    with Image.open(tmp_path / "run.gif") as film:
        assert film.n_frames == 6
        colours = set()
        for index in range(6):
            film.seek(index)
            assert shows_every_class(app, film, 50)  # The texts are still heaped on the line.
            colours |= {colour for _, colour in film.convert("RGB").getcolors()}
    assert len(colours) <= 256
    assert app.snapshot.step == 0


def test_cancelling_a_gif_keeps_the_old_file(app, tmp_path, monkeypatch):
    path = tmp_path / "run.gif"
    path.write_text("old")
    encoding, released = Event(), Event()

    def encode_once_released(frames):
        encoding.set()
        released.wait()
        return b"new"

    monkeypatch.setattr("explorer.export.film._encoded", encode_once_released)
    app.state.change(batch_size="all", epochs=2)
    app.settle()
    activity, worker = app.window.header.activity, app.state.worker
    Filming(app.state, app.snapshot, path)
    try:
        app.wait(encoding.is_set)
        app.wait(lambda: activity.isVisible() and worker.slowest().kind == FILMING)
        app.click("Cancel")
    finally:
        released.set()
    app.settle()
    assert "not written" in app.notice
    app.wait(lambda: [*tmp_path.glob("*.gif")] == [path])  # The temporary file goes too.
    assert path.read_text() == "old"


def test_worksheet_and_script(app, tmp_path):
    export(app, tmp_path / "sheet.pdf", "This step as a worksheet")
    assert "Take a step first" in app.notice
    app.press("Right")
    export(app, tmp_path / "sheet.pdf", "This step as a worksheet")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
    export(app, tmp_path / "run.py", "The run as a NumPy script")
    out = tmp_path / "again" / "run.py"
    out.parent.mkdir()
    assert not main(["render", "--sample", "reviews", "--step", "1", "--out", str(out)])
    assert out.read_bytes() == (tmp_path / "run.py").read_bytes()


def test_the_starter_notebook_is_written(app, tmp_path):
    export(app, tmp_path / "mine.ipynb", "A starter notebook")
    assert "explorer.Trace(" in (tmp_path / "mine.ipynb").read_text(encoding="utf-8")
