"""The colours, type sizes and spacing of everything: widgets, plots and formulas."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen
from PySide6.QtWidgets import QApplication

from explorer.palette import Palette, mixed

Size: TypeAlias = Literal["small", "body", "large", "huge"]
_PIXELS: dict[Size, int] = {"small": 12, "body": 13, "large": 16, "huge": 24}


@dataclass(frozen=True)
class Theme(Palette):
    scale: float = 1.0
    presenting: bool = False
    smallest_type: Size = "small"
    button_padding: int = 8
    weight: float = 1.0
    """How much thicker lines are, and bigger marks, than the scale alone makes them."""
    steady_digits: bool = True
    """Digits of one width keep a changing number from jittering, but a PDF loses their meaning."""

    def px(self, pixels: float) -> int:
        """A length in the theme's scale."""
        return round(pixels * self.scale)

    def font(self, size: Size = "body", *, bold: bool = False) -> QFont:
        size = self.smallest_type if size == "small" else size
        return _font(self.px(_PIXELS[size]), bold, self.steady_digits)

    def for_print(self) -> "Theme":
        """Its digits can be copied from a PDF, and searched for."""
        return replace(self, steady_digits=False)

    def pen(self, colour: str | QColor, width: float = 1.0, *, dashed: bool = False) -> QPen:
        pen = QPen(QColor(colour), width * self.scale * self.weight)
        if dashed:
            pen.setDashPattern([4, 3])
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen


LIGHT = Theme()
_in_use = [LIGHT]
_meanwhile: ContextVar[Theme | None] = ContextVar("theme", default=None)


def theme() -> Theme:
    """The theme in use. Like Qt's palette, it belongs to the whole application."""
    return _meanwhile.get() or _in_use[0]


def use(new: Theme) -> None:
    _in_use[0] = new


@contextmanager
def using(other: Theme) -> Iterator[None]:
    """For what is drawn into a file. The window must not paint until the block ends."""
    token = _meanwhile.set(other)
    try:
        yield
    finally:
        _meanwhile.reset(token)


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@lru_cache(maxsize=2048)
def blend(ground: str, colour: str, share: float) -> QColor:
    """An opaque colour is quicker to paint than a translucent one. The result is shared."""
    return QColor(mixed(QColor(ground).name(), QColor(colour).name(), share))


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool, steady_digits: bool) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setFeature(QFont.Tag("tnum"), steady_digits)
    font.setFeature(QFont.Tag("calt"), 0)  # A PDF would lose the signs that this swaps.
    return font
