"""A report as a PDF on A4 pages. Nothing here reads a text as HTML."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)

from explorer.export.report import PICTURE_SCALE, Figure, Question, Report, Role, Table, Words
from explorer.gui.export.posing import LOSSLESS
from explorer.gui.export.rendering import buffered
from explorer.gui.theme.theme import LIGHT
from explorer.gui.widgets.prose import Prose
from explorer.work import Progress, Work

_DOTS_AN_INCH = 120
"""Lengths below are in these dots."""
_FOOT, _GAP, _PADDING, _CELL_TYPE = 36, 8, 8, 14
_NARROWEST = 220
"""A column is not wrapped to less than this. The next columns go into a further table."""
_PAPER = LIGHT.for_print()
_STYLES: dict[Role, tuple[int, bool, int]] = {
    "title": (30, True, 0),
    "heading": (22, True, 22),
    "subheading": (17, True, 12),
    "body": (17, False, 0),
    "caption": (16, False, 0),
    "small": (13, False, 0),
}
"""The size of the type, whether it is bold, and the space above."""


def write_pdf(report: Report, path: Path) -> Work[None]:
    """It uses a widget, so it must run on the window's thread."""
    with buffered(path) as buffer:
        writer = QPdfWriter(buffer)
        writer.setCreator("SGD Explorer")
        writer.setTitle(report.title)
        writer.setResolution(_DOTS_AN_INCH)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(20, 18, 20, 12), QPageLayout.Unit.Millimeter)
        with QPainter(writer) as painter:
            painter.setRenderHint(LOSSLESS)
            pages = _Pages(writer, painter)
            for done, block in enumerate(report.blocks):
                yield (progress := Progress("Writing the report", done / len(report.blocks)))
                if isinstance(block, Table):
                    yield from (progress for _ in pages.table(block))
                elif isinstance(block, Figure):
                    pages.figure(block)
                elif isinstance(block, Question):
                    pages.question(block)
                else:
                    pages.words(block)
            pages.finish()


def _font(size: int, bold: bool = False) -> QFont:
    font = QFont(_PAPER.font(bold=bold))
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class _Lines:
    """Plain text, wrapped to a width, to be drawn one line at a time."""

    def __init__(self, text: str, font: QFont, width: float, *, right: bool = False) -> None:
        option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self.pitch = 1.4 * font.pixelSize()
        self.layout = layout = QTextLayout("\N{LINE SEPARATOR}".join(text.splitlines()), font)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
        layout.endLayout()
        self.count = layout.lineCount()
        self.height = self.count * self.pitch


class _Pages:
    """Writes down the page, and on to the next when there is no room."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._width, self._height = writer.width(), writer.height() - _FOOT
        self._top, self._page = 0.0, 1
        self._headings: list[Words] = []
        """They wait for what follows, so that none is left at the foot of a page."""

    def words(self, words: Words) -> None:
        if words.role in ("heading", "subheading"):
            self._headings.append(words)
        else:
            self._begin(min(self._height_of(words), 80))
            self._write(words)

    def question(self, question: Question) -> None:
        prose = Prose()
        prose.show_text(question.text, _font(_STYLES["body"][0]), _PAPER.muted)
        height = prose.heightForWidth(self._width)
        prose.resize(self._width, height)
        scale = min(1.0, 0.85 * self._height / max(1, height))
        self._begin(scale * height + 60)
        self._painter.save()
        self._painter.translate(0, self._top)
        self._painter.scale(scale, scale)
        prose.paint(self._painter)
        self._painter.restore()
        self._top += scale * height + _GAP
        prose.deleteLater()

    def figure(self, figure: Figure) -> None:
        image, below = QImage.fromData(figure.png), _caption(figure)
        scale = min(
            1 / PICTURE_SCALE,
            self._width / max(1, image.width()),
            0.7 * self._height / max(1, image.height()),
        )
        width, height = scale * image.width(), scale * image.height()
        self._begin(height + _GAP + min(sum(map(self._height_of, below)), 0.2 * self._height))
        self._painter.drawImage(QRectF(0, self._top, width, height), image)
        self._top += height + _GAP
        for words in below:
            self._write(words)
        self._top += 2 * _GAP

    def table(self, table: Table) -> Iterator[None]:
        """Yields after each row. Every page repeats the headings."""
        above, numeric = _caption(table), table.numeric
        rows_kept = min(len(table.cells), 12) * (1.4 * _CELL_TYPE + 6)
        self._begin(sum(map(self._height_of, above)) + rows_kept)
        for words in above:
            self._write(words)
        for widths in _column_groups(table.cells, self._width):
            heading = _row(table.cells[0], widths, numeric, bold=True)
            self._keep(100)
            self._draw_row(heading, widths)
            for cells in table.cells[1:]:
                self._draw_row(_row(cells, widths, numeric), widths, heading)
                yield
            self._top += 3 * _GAP

    def finish(self) -> None:
        """Number the page."""
        foot = QRectF(0, self._height, self._width, _FOOT)
        self._painter.setFont(_font(_STYLES["small"][0]))
        self._painter.setPen(QColor(_PAPER.muted))
        align = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        self._painter.drawText(foot, align, str(self._page))

    def _keep(self, height: float) -> bool:
        """Turn the page unless this much fits on it. Returns whether it turned."""
        if not self._top or self._top + height <= self._height:
            return False
        self.finish()
        self._writer.newPage()
        self._top, self._page = 0.0, self._page + 1
        return True

    def _begin(self, height: float) -> None:
        """Write the waiting headings on the same page as this much of what follows."""
        self._keep(sum(map(self._height_of, self._headings)) + height)
        while self._headings:
            self._write(self._headings.pop(0))

    def _lines(self, words: Words) -> _Lines:
        return _Lines(words.text, _font(*_STYLES[words.role][:2]), self._width)

    def _height_of(self, words: Words) -> float:
        return _STYLES[words.role][2] + self._lines(words).height + _GAP

    def _write(self, words: Words) -> None:
        lines = self._lines(words)
        self._top += _STYLES[words.role][2] if self._top else 0
        for at in range(lines.count):
            self._keep(lines.pitch)
            self._painter.setPen(QColor(_PAPER.muted if words.role == "small" else _PAPER.ink))
            lines.layout.lineAt(at).draw(self._painter, QPointF(0, self._top))
            self._top += lines.pitch
        self._top += _GAP

    def _draw_row(
        self, row: Sequence[_Lines], widths: dict[int, float], heading: Sequence[_Lines] = ()
    ) -> None:
        """Only a row that is taller than half a page is divided between pages."""
        tallest = max(row, key=lambda cell: cell.count)
        for at in range(tallest.count):
            needed = tallest.pitch if at else min(tallest.height + 6, self._height / 2)
            if self._keep(needed) and heading:
                self._draw_row(heading, widths)
            self._top += 0 if at else 3
            self._painter.setPen(QColor(_PAPER.ink))
            left = float(_PADDING)
            for cell, width in zip(row, widths.values(), strict=True):
                if at < cell.count:
                    cell.layout.lineAt(at).draw(self._painter, QPointF(left, self._top))
                left += width
            self._top += tallest.pitch
        rule = QRectF(0, self._top + 1, sum(widths.values()), 0.6 if heading else 1.2)
        self._painter.fillRect(rule, QColor(_PAPER.faint if heading else _PAPER.ink))
        self._top += 3


def _caption(block: Figure | Table) -> list[Words]:
    return [Words(block.caption, "caption"), Words(block.settings, "small")]


def _row(
    cells: Sequence[str], widths: dict[int, float], numeric: Sequence[bool], *, bold: bool = False
) -> list[_Lines]:
    font = _font(_CELL_TYPE, bold)
    return [
        _Lines(cells[at], font, width - 2 * _PADDING, right=numeric[at])
        for at, width in widths.items()
    ]


def _column_groups(cells: Sequence[Sequence[str]], room: float) -> Iterator[dict[int, float]]:
    """The widths of the columns that fit side by side. Each group begins with the first column."""
    bold, plain = (QFontMetricsF(_font(_CELL_TYPE, bold)) for bold in (True, False))
    wanted, least = [], []
    for heading, *column in zip(*cells, strict=True):
        edges = 2 * _PADDING + 3
        body = max((plain.horizontalAdvance(cell[:200]) for cell in column), default=0)
        word = max(map(bold.horizontalAdvance, heading.split()), default=0)
        wanted.append(min(room, edges + max(body, bold.horizontalAdvance(heading))))
        least.append(min(_NARROWEST, edges + max(body, word)))
    groups = [[0]]
    for at in range(1, len(least)):
        if sum(least[other] for other in groups[-1]) + least[at] > room:
            groups.append([0])
        groups[-1].append(at)
    for group in groups:
        widths = {at: least[at] for at in group}
        # The columns that need the least further room are served first.
        for served, at in enumerate(sorted(group, key=lambda at: wanted[at] - least[at])):
            share = (room - sum(widths.values())) / (len(group) - served)
            widths[at] = min(wanted[at], least[at] + share)
        yield widths
