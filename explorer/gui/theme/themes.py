"""The themes that the user can choose, and how large they are drawn."""

from dataclasses import replace

from PySide6.QtCore import QSize

from explorer.gui.theme.theme import LIGHT, Theme
from explorer.project import preferences

DARK = Theme(
    window="#12151d",
    card="#1c212d",
    sunken="#282f3f",
    line="#363e51",
    ink="#eceff6",
    muted="#a7b0c4",
    faint="#6c768d",
    accent="#a79bff",
    on_accent="#14112b",
    accent_wash="#322e58",
    danger="#ff9186",
    success="#7fd99a",
    danger_wash="#472327",
    glow="#fff3b0",
    classes=(
        *("#ff8a3d", "#4cb0f0", "#2fd0a3", "#f09bcb", "#f5c542", "#a8dcfa"),
        *("#e0679f", "#c9c95a", "#9183f0", "#62c26f"),
    ),
    series=(
        "#a79bff",
        "#3fd0d6",
        "#ff7ab8",
        "#e0bd45",
        "#9db4c8",
        "#8fd35a",
        "#ff9166",
        "#6cb6ff",
        "#dc9bf5",
        "#d1a77f",
    ),
)
HIGH_CONTRAST = Theme(
    window="#d9d9d9",
    sunken="#e8e8e8",
    line="#404040",
    ink="#000000",
    muted="#1c1c1c",
    faint="#666666",
    accent="#2b12c4",
    accent_wash="#ddd7ff",
    danger="#9c0000",
    classes=(
        *("#b84400", "#004f94", "#00704f", "#a8397a", "#8f6200", "#0f7fb0"),
        *("#661140", "#5e5e00", "#221366", "#0a5220"),
    ),
    series=(
        "#2b12c4",
        "#00646a",
        "#a3005a",
        "#6b5400",
        "#34495c",
        "#2d6600",
        "#9c2f00",
        "#004a94",
        "#691a87",
        "#5a3410",
    ),
    weight=1.3,
)
THEMES = {"Light": LIGHT, "Dark": DARK, "High contrast": HIGH_CONTRAST}


_TAB, _PANEL, _LESSONS = QSize(1200, 675), QSize(900, 510), QSize(280, 0)
"""The room that each needs at scale 1, with the header."""
_ROOMY = QSize(1200, 630)
"""A smaller window is laid out compactly."""
COMPACT_SCALE = 0.89
"""Type of 12 pixels, the usual size on Windows."""
_SLIDE = QSize(665, 499)
"""Which makes the body's type 20 pixels on a screen 768 high."""


def is_small(window: QSize) -> bool:
    return window.width() < _ROOMY.width() or window.height() < _ROOMY.height()


def sized(
    name: str,
    screen: QSize,
    *,
    compact: bool = False,
    presenting: bool = False,
    alone: bool = False,
    lessons: bool = False,
    slide: bool = False,
) -> Theme:
    """A large screen is usually read from further away, and a projector from further still.

    `alone` says that one panel fills the window, and `lessons` that they stand beside it.
    """
    theme = THEMES[name]
    if compact:
        theme = replace(theme, scale=COMPACT_SCALE, button_padding=6)
        if not (presenting and alone):
            return replace(theme, presenting=presenting, weight=1.6 if presenting else theme.weight)
    if not presenting:
        return replace(theme, scale=1.2 if screen.height() >= 1000 else 1.0)
    if slide:
        theme, needed = replace(theme, smallest_type="body"), _SLIDE
    else:
        needed = (_PANEL if alone else _TAB) + (_LESSONS if lessons else QSize(0, 0))
    scale = min(screen.width() / needed.width(), screen.height() / needed.height())
    return replace(theme, scale=round(max(1.0, scale), 2), weight=1.4, presenting=True)


def remembered() -> str:
    return preferences.remembered("theme", THEMES) or "Light"
