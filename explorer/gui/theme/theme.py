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

from explorer.corpus.corpus import LabelClass

Size: TypeAlias = Literal["small", "body", "large", "huge"]
_PIXELS: dict[Size, int] = {"small": 12, "body": 13, "large": 16, "huge": 24}


@dataclass(frozen=True)
class Theme:
    window: str = "#eef0f5"
    card: str = "#ffffff"
    sunken: str = "#eef0f5"
    """Grooves, and the bed of a row of choices."""
    line: str = "#d9dde7"
    ink: str = "#1a2030"
    muted: str = "#596379"
    faint: str = "#a5adbf"
    accent: str = "#5443d6"
    on_accent: str = "#ffffff"
    accent_wash: str = "#ebe8fc"
    danger: str = "#b42318"
    danger_wash: str = "#fdecea"
    success: str = "#17692f"
    glow: str = "#ffd400"
    """Behind the texts that a step moved."""
    # Okabe and Ito's colour-blind-safe set, without its yellow, then four of Paul Tol's.
    classes: tuple[str, ...] = (
        *("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
        *("#882255", "#999933", "#332288", "#117733"),
    )
    series: tuple[str, ...] = (
        "#5443d6",
        "#00898f",
        "#c2317a",
        "#8a6d00",
        "#5b7083",
        "#4a8a1c",
        "#c4491b",
        "#1668b8",
        "#8b3fa8",
        "#7a5230",
    )
    """For lines that stand for something other than a class."""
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

    def colour(self, name: str | LabelClass) -> str:
        """The code of a class's colour, or of one of those above. A code stays as it is."""
        if isinstance(name, LabelClass):
            return self.class_colour(name)
        if name.startswith("series "):
            return self.series[int(name.removeprefix("series "))]
        return name if name.startswith("#") else str(getattr(self, name))

    def class_colour(self, label_class: LabelClass | None) -> str:
        """Grey stands for no class."""
        if label_class is None:
            return self.faint
        return label_class.colour or self.classes[label_class.slot % len(self.classes)]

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
    """`colour` washed over `ground`, as an opaque colour, which is quicker to paint. Shared."""
    under, over = QColor(ground), QColor(colour)
    return QColor(
        round(under.red() + share * (over.red() - under.red())),
        round(under.green() + share * (over.green() - under.green())),
        round(under.blue() + share * (over.blue() - under.blue())),
    )


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool, steady_digits: bool) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setFeature(QFont.Tag("tnum"), steady_digits)
    font.setFeature(QFont.Tag("calt"), 0)  # A PDF would lose the signs that this swaps.
    return font
