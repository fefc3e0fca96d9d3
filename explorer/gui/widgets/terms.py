"""Tooltips from the glossary, for whichever term is under the pointer."""

import html
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QHelpEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QGraphicsTextItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QToolTip,
    QWidget,
)

from explorer.glossary import GlossaryEntry, terms_in


class WrittenText(NamedTuple):
    text: str
    font: QFont
    box: QRectF
    alignment: Qt.AlignmentFlag


recordings: list[list[WrittenText]] = []


def written_on(widget: QWidget) -> list[WrittenText]:
    """Each line that `painted.write` puts on the widget, found by painting it once more."""
    written: list[WrittenText] = []
    recordings.append(written)
    try:
        widget.grab()
    finally:
        recordings.pop()
    return written


def entry_as_html(entry: GlossaryEntry) -> str:
    term, meaning, formula, example = map(html.escape, entry[:4])
    return f"<p><b>{term}.</b> {meaning}</p><p><i>{formula}</i></p><p>Example: {example}</p>"


def show_tooltip(event: QHelpEvent, widget: QWidget, tip: str, entry: GlossaryEntry | None) -> None:
    """The widget's own `tip`, which is HTML, and then the entry."""
    parts = [tip, entry_as_html(entry) if entry else ""]
    QToolTip.showText(event.globalPos(), "<hr>".join(filter(None, parts)), widget)
    event.accept()


def explain_terms_in(widget: QWidget) -> None:
    """For the widget and all within it, except parts that have a tooltip of their own."""
    widget.installEventFilter(_tooltips())


class _TermTooltips(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt hands the event up from the widget under the pointer, until one shows a tooltip.
        if isinstance(event, QHelpEvent) and isinstance(watched, QWidget):
            widget = watched.childAt(event.pos()) or watched
            if entry := term_at(widget, widget.mapFrom(watched, event.pos())):
                show_tooltip(event, watched, watched.toolTip(), entry)
                return True
        return False


@cache
def _tooltips() -> _TermTooltips:
    return _TermTooltips()


def term_at(widget: QWidget, place: QPoint) -> GlossaryEntry | None:
    parent = widget.parentWidget()
    if isinstance(widget, QAbstractButton):
        return _first_term(widget.text())
    if isinstance(widget, QComboBox):
        return _first_term(widget.currentText())
    if isinstance(parent, QHeaderView):
        section = parent.logicalIndexAt(place)
        return _first_term(str(parent.model().headerData(section, parent.orientation())))
    if isinstance(widget, QLabel):
        box, alignment = QRectF(widget.contentsRect()), widget.alignment()
        return _term_in_text(widget.text(), widget.font(), box, alignment, place)
    if isinstance(parent, QGraphicsView):
        for item in parent.items(place):
            if isinstance(item, QGraphicsTextItem):
                return _first_term(item.toPlainText())
    for written in written_on(widget):
        if written.box.contains(place) and (entry := _term_in_text(*written, place)):
            return entry
    return None


def _first_term(text: str) -> GlossaryEntry | None:
    return next((entry for _, entry in terms_in(text)), None)


def _term_in_text(
    text: str, font: QFont, box: QRectF, alignment: Qt.AlignmentFlag, place: QPoint
) -> GlossaryEntry | None:
    """The text is laid out again as it was drawn, to find the letter under the pointer."""
    document = QTextDocument(text, defaultFont=font, documentMargin=0)
    document.setDefaultTextOption(QTextOption(alignment))
    document.setTextWidth(box.width() + 3)
    top = box.top()
    if alignment & Qt.AlignmentFlag.AlignVCenter:
        top += max(0.0, box.height() - document.size().height()) / 2
    within = QPointF(place) - QPointF(box.left(), top)
    letter = document.documentLayout().hitTest(within, Qt.HitTestAccuracy.ExactHit)
    return next((entry for span, entry in terms_in(text) if letter in span), None)
