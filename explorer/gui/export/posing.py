"""Takes the interface out of a widget while it is painted for export, and puts it back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from explorer.explain import hints
from explorer.gui.plots.plot import Plot
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.inputs import Choices
from explorer.gui.widgets.painted import CENTRE, LEFT, write

LOSSLESS = QPainter.RenderHint.LosslessImageRendering
"""Without it, a PDF holds a heat map as a JPEG, in the wrong colours."""


class _PlainControls(QObject):
    """Paints a choice as plain words, since it says what is shown, and other controls not at all.

    Hiding the controls would move the layout and the keyboard's focus. A button that serves as a
    plot's legend is painted as its icon and the words of its property `legend`.
    """

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Paint:
            return False
        if isinstance(watched, QComboBox) and watched.currentText() != self._heading:
            with QPainter(watched) as painter:
                write(
                    painter, QRectF(watched.rect()), watched.currentText(), theme().ink, align=LEFT
                )
        elif isinstance(watched, QAbstractButton) and (words := watched.property("legend")):
            side = theme().px(10)
            with QPainter(watched) as painter:
                watched.icon().paint(painter, 0, (watched.height() - side) // 2, side, side)
                write(
                    painter,
                    QRectF(watched.rect()).adjusted(1.5 * side, 0, 0, 0),
                    words,
                    theme().ink,
                )
        elif isinstance(watched, QAbstractButton) and watched.isChecked():
            text = watched.text().replace("&&", "&")
            with QPainter(watched) as painter:
                write(painter, QRectF(watched.rect()), text, theme().ink, align=CENTRE)
        return True


@contextmanager
def posing(widget: QWidget, heading: str = "") -> Iterator[None]:
    """No controls, no frame for the keyboard's focus, and nothing that follows the mouse.

    Inside `hints.exporting`, the hints go too. Words that only repeat `heading` are left out.
    """
    for easing in widget.findChildren(QVariantAnimation):
        easing.stop()
    controls = _PlainControls(heading)
    with ExitStack() as undo:
        for part in [widget, *widget.findChildren(QWidget)]:
            if part.isWindow() and part is not widget:
                continue
            QCoreApplication.sendEvent(part, QEvent(QEvent.Type.Leave))
            # A box that lost the focus would apply what is half typed in it.
            if part.hasFocus() and not isinstance(part, QLineEdit):
                part.clearFocus()
                undo.callback(part.setFocus)
            if _is_interface(part, heading):
                styled = Qt.WidgetAttribute.WA_StyledBackground
                undo.callback(part.setAttribute, styled, part.testAttribute(styled))
                part.setAttribute(styled, False)
                part.installEventFilter(controls)
                undo.callback(part.removeEventFilter, controls)
            elif isinstance(part, Plot):
                # A cached background would go into a PDF as a bitmap.
                part.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
                part.setRenderHint(LOSSLESS)
        if hints.is_exporting():
            for part in [widget, *widget.findChildren(QWidget)]:
                _drop_hints(part, undo)
        yield


def _is_interface(part: QWidget, heading: str) -> bool:
    if _is_kept(part):
        return False
    if isinstance(part, QLabel):
        return bool(heading) and part.text() == heading
    if isinstance(part, QLineEdit):
        return not part.text()
    return isinstance(part, QAbstractButton | QAbstractSlider | QComboBox | Choices)


def _is_kept(part: QWidget | None) -> bool:
    """The controls that a slide is about are part of its picture."""
    return part is not None and (bool(part.property("kept")) or _is_kept(part.parentWidget()))


def _drop_hints(part: QWidget, undo: ExitStack) -> None:
    """From text that Qt paints. Widgets that paint their own text call `hints.shown`."""
    if isinstance(part, QLabel) and (plain := hints.shown(part.text())) != part.text():
        undo.callback(part.setText, part.text())
        # The same height keeps the plot beside it where it is.
        undo.callback(part.setMinimumHeight, part.minimumHeight())
        part.setMinimumHeight(part.height())
        part.setText(plain)
    elif isinstance(part, QLineEdit | QPlainTextEdit):
        undo.callback(part.setPlaceholderText, part.placeholderText())
        part.setPlaceholderText("")
    elif isinstance(part, Plot):
        undo.callback(part.name_axes, *part.axis_names)
        part.name_axes(*map(hints.shown, part.axis_names))
