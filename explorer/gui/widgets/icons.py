"""The few icons, as paths on a 24 by 24 grid. An icon font would add a tenth to the launch."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from explorer.gui.theme.theme import theme

# A closed path is filled; an open one is only stroked.
_PATHS = {
    "play": ["M8 5.5v13l10-6.5z"],
    "pause": ["M7 6h2.5v12H7z", "M14.5 6H17v12h-2.5z"],
    "rewind": ["M6 6v12", "M18 6.5v11L10 12z"],
    "back": ["M14.5 6l-6 6 6 6"],
    "forward": ["M9.5 6l6 6-6 6"],
    "epoch": ["M6 6l6 6-6 6", "M13 6l6 6-6 6"],
    "end": ["M18 6v12", "M6 6.5v11l8-5.5z"],
    "flag": ["M7 19V5", "M7 5.5h10l-2.5 3.5 2.5 3.5H7z"],
    "down": ["M6 9.5l6 6 6-6"],
    "up": ["M6 14.5l6-6 6 6"],
    "copy": ["M9 9h10v10H9V9", "M5 15V5h10"],
    "bin": ["M5 7h14", "M10 4.5h4", "M7.5 7l.7 12h7.6l.7-12"],
    "undo": ["M9 5L5 9l4 4", "M5 9h9a5 5 0 0 1 0 10h-3"],
    "redo": ["M15 5l4 4-4 4", "M19 9h-9a5 5 0 0 0 0 10h3"],
    "edit": ["M5 19l1-4.5L15.5 5 19 8.5 9.5 18 5 19"],
    "close": ["M7 7l10 10", "M17 7L7 17"],
    "add": ["M12 6v12", "M6 12h12"],
}


def icon(name: str, colour: str | None = None) -> QIcon:
    both = QIcon(_drawn(name, colour or theme().ink))
    both.addPixmap(_drawn(name, theme().faint), QIcon.Mode.Disabled)
    return both


def _drawn(name: str, colour: str) -> QPixmap:
    paths = "".join(
        f'<path d="{path}" fill="{colour if path.endswith("z") else "none"}"/>'
        for path in _PATHS[name]
    )
    drawing = (
        f'<svg viewBox="0 0 24 24"><g stroke="{colour}" stroke-width="2.2" '
        f'stroke-linecap="round" stroke-linejoin="round">{paths}</g></svg>'
    )
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return pixmap
