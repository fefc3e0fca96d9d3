"""A step as a PDF: a worksheet with blanks to fill, or its answer key."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from explorer.errors import Refusal
from explorer.experiment.snapshot import Snapshot
from explorer.explain.hints import exporting, shown
from explorer.explain.step.details import StepDetails, phases_of, step_details
from explorer.explain.step.formulas import working_of
from explorer.explain.step.givens import given_facts, given_words
from explorer.files import replacing
from explorer.gui.theme.theme import LIGHT
from explorer.gui.widgets.painted import LEFT, RIGHT, write
from explorer.typesetting import typeset
from explorer.wording import one_line

_DOTS_AN_INCH = 120
"""Lengths below are in these dots."""
_INDENT, _ROW, _BLANK = 24, 22, 34
_PAPER = LIGHT.for_print()
"""Paper is white, whatever the window's theme."""


def write_worksheet(
    snapshot: Snapshot, path: Path, notation: str | None, *, key: bool = False
) -> None:
    """The step that led to `snapshot`, for the first text of its batch."""
    if snapshot.record is None:
        raise Refusal("A worksheet is about one step, and none has been taken. Take a step first.")
    details = step_details(snapshot, notation=notation)
    with replacing(path) as temporary:
        writer = QPdfWriter(str(temporary))
        writer.setTitle(f"Step {snapshot.step:,} by hand" + (": answer key" if key else ""))
        writer.setResolution(_DOTS_AN_INCH)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(18, 15, 18, 15), QPageLayout.Unit.Millimeter)
        with QPainter(writer) as painter:
            sheet = _Sheet(writer, painter)
            _givens(sheet, details, answers=key)
            _phases(sheet, details, answers=key)
        del painter, sheet, writer  # Windows cannot replace a file that is still open.


class _Sheet:
    """Writes down the page, and on to the next when there is no room."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._width, self._top = writer.width(), 0.0

    def turn(self) -> None:
        self._writer.newPage()
        self._top = 0.0

    def keep(self, height: float) -> None:
        """Keep this much of what follows on one page."""
        if self._top + height > self._writer.height():
            self.turn()

    def take(self, height: float, indent: float = 0) -> QRectF:
        self.keep(height)
        self._top += height
        return QRectF(indent, self._top - height, self._width - indent, height)

    def text(self, text: str, size: int = 15, indent: int = 0, *, bold: bool = False) -> None:
        font, flags = _font(size, bold=bold), int(Qt.TextFlag.TextWordWrap)
        room = QRectF(0, 0, self._width - indent, 0)
        height = QFontMetricsF(font, self._writer).boundingRect(room, flags, text).height()
        box = self.take(height + 3, indent)
        self._painter.setFont(font)
        self._painter.setPen(QColor(_PAPER.ink))
        self._painter.drawText(box, flags, text)

    def table(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """In two halves side by side. Each row is a name and two figures."""
        half, width = (len(rows) + 1) // 2, self._width / 2 - _INDENT
        whole = self.take((half + 1) * _ROW)
        for left, half_rows in ((0.0, rows[:half]), (self._width - width, rows[half:])):
            for at, cells in enumerate([headings, *half_rows] if half_rows else []):
                top, font = whole.top() + at * _ROW, _font(15, bold=not at)
                for cell, start, share in zip(
                    cells, (0, 0.4, 0.68), (0.4, 0.28, 0.32), strict=True
                ):
                    box = QRectF(left + start * width, top, share * width, _ROW)
                    side = RIGHT if start else LEFT
                    write(self._painter, box, one_line(cell), _PAPER.ink, font, side)
                self._rule(left, left + width, top + _ROW)

    def formula(self, *parts: tuple[str, str], blank: bool = False) -> None:
        """LaTeX with its colour, in one line. A `blank` to write on takes the rest of it."""
        drawn = [typeset(*part) for part in parts]
        scale = min(1.0, (self._width - _INDENT) / sum(part.width + 4 for part in drawn))
        above = scale * max(-part.top for part in drawn)
        below = scale * max(part.top + part.height for part in drawn)
        line = self.take(max(above + below + 7, _BLANK if blank else _ROW + 4), _INDENT)
        left, baseline = line.left(), line.bottom() - max(below, 6)
        for part in drawn:
            box = QRectF(left, baseline + scale * part.top, scale * part.width, scale * part.height)
            QSvgRenderer(QByteArray(part.drawing)).render(self._painter, box)
            left = box.right() + 4 * scale
        if blank:
            self._rule(left + 4, line.right(), baseline + 3)

    def _rule(self, left: float, right: float, top: float) -> None:
        self._painter.fillRect(QRectF(left, top, right - left, 0.7), QColor(_PAPER.faint))


def _font(size: int, *, bold: bool) -> QFont:
    font = QFont(_PAPER.font(bold=bold))
    font.setPixelSize(size)
    return font


def _givens(sheet: _Sheet, details: StepDetails, *, answers: bool) -> None:
    step, dataset = details.step, details.dataset
    title = f"Answer key: step {step.number:,}" if answers else f"Step {step.number:,} by hand"
    sheet.text(title, 26, bold=True)
    if not answers:
        sheet.text(f"Name: {'_' * 32}")
    sheet.text(
        f"Work out one step of gradient descent for the text below. The model uses the "
        f"{details.problem.output} output, the {step.settings.loss} loss and the random seed "
        f"{step.settings.seed}. Keep {details.decimals} decimal places. The numbers are rounded, "
        "so yours may differ in the last one or two digits."
    )
    sheet.take(6)
    sheet.text(f"“{one_line(dataset.corpus.texts[details.rows[0]])}”", 18)
    sheet.take(6)
    for fact in given_facts(details):
        sheet.text(fact)
    sheet.take(6)
    names = "axis" if dataset.input_plane else "word"
    sheet.table((names, "value x", details.notation.plain("w before")), given_words(details))


def _phases(sheet: _Sheet, details: StepDetails, *, answers: bool) -> None:
    for place, phase in enumerate(phases_of(details.step.settings)[2:], 1):
        working = working_of(details, phase)
        sheet.keep(110 + _BLANK * (len(working.rules) + len(working.lines)))
        sheet.take(12)
        sheet.text(f"{place}. {one_line(working.title)}", 17, bold=True)
        with exporting():
            sheet.text(shown(working.explanation), 13, _INDENT)
        sheet.formula((r", \qquad ".join(working.rules), _PAPER.muted if answers else _PAPER.ink))
        for line in working.lines:
            if answers:
                result = [(f"= {line.result}", _PAPER.accent)] if line.result else []
                sheet.formula((line.working, _PAPER.ink), *result)
            elif line.result:
                sheet.formula((line.question, _PAPER.ink), blank=True)
