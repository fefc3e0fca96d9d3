import numpy as np
import pytest
from PySide6.QtCore import QByteArray, QMarginsF, QRectF, QSize
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from explorer.errors import Refusal
from explorer.gui.export.worksheet import write_worksheet
from explorer.typesetting import typeset
from tests.gui.driver import poppler, text_of_pdf
from tests.making import random_corpus, snapshots


@pytest.mark.parametrize("notation", [None, "summed", "theta"])
def test_the_key_is_a_file_of_its_own(tmp_path, notation):
    (snapshot,) = snapshots(random_corpus(3), [9], batch_size=4, penalty="l1")
    write_worksheet(snapshot, tmp_path / "step.pdf", notation)
    write_worksheet(snapshot, tmp_path / "key.pdf", notation, key=True)
    sheet, key = (" ".join(text_of_pdf(tmp_path / n).split()) for n in ("step.pdf", "key.pdf"))
    assert sheet.startswith("Step 9 by hand") and "Answer key" not in sheet
    assert key.startswith("Answer key")
    assert {None: "λ = ", "summed": "α = ", "theta": "Θ before"}[notation] in sheet
    assert "Update the weight" in sheet and "Update the weight" in key


def test_there_is_none_before_the_first_step(qapp, tmp_path):
    (snapshot,) = snapshots(random_corpus(), [0])
    with pytest.raises(Refusal, match="Take a step"):
        write_worksheet(snapshot, tmp_path / "step.pdf", None)
    assert not list(tmp_path.iterdir())


def test_a_formula_takes_no_more_ink_in_a_pdf_than_on_screen(qapp, tmp_path):
    drawing = QSvgRenderer(QByteArray(typeset(r"z = x_1 w_1 + e^{0.5}", "#000000").drawing))
    writer, on_screen = QPdfWriter(str(tmp_path / "z.pdf")), QImage(800, 800, QImage.Format_RGB32)
    writer.setPageSize(QPageSize(QSize(200, 200)))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(72)
    on_screen.fill("white")
    for device, scale in ((writer, 1), (on_screen, 4)):
        with QPainter(device) as painter:
            drawing.render(painter, QRectF(0, 0, 150 * scale, 24 * scale))
    on_paper = QImage.fromData(poppler("pdftoppm", "-r", "288", tmp_path / "z.pdf"))
    inks = [(255 - np.array(image.constBits(), int)).sum() for image in (on_paper, on_screen)]
    assert inks[0] == pytest.approx(inks[1], rel=0.15) and inks[1]
