"""The theme as Qt's palette and style sheet.

A widget picks a look through its `role` property, as the functions of `widgets.basics` do.
"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from explorer.bundled import RESOURCES
from explorer.gui.theme import theme as themes
from explorer.gui.theme.theme import Theme, blend

_BETTER_THAN_DEJAVU = ("Inter", "Noto Sans", "Cantarell", "Ubuntu", "Segoe UI", "Liberation Sans")


def apply_theme(app: QApplication, theme: Theme) -> None:
    themes.use(theme)
    # Fusion is the one style that follows a palette of our own on every system.
    if not app.styleSheet():
        app.setStyle("Fusion")
    # Replacing one sheet by another restyles each widget once for each of its ancestors.
    app.setStyleSheet("")
    font = app.font()
    if font.family() in ("Sans Serif", "DejaVu Sans", "MS Shell Dlg"):
        font.setFamily(next(filter(QFontDatabase.hasFamily, _BETTER_THAN_DEJAVU), font.family()))
        app.setFont(font)
    app.setFont(font := theme.for_print().font())
    app.setPalette(_palette(theme))
    app.setStyleSheet(_sheet(theme))
    # A new style brings back the system's own fonts for menus, message boxes and lists.
    app.setFont(font)
    QToolTip.setFont(font)


def apply_theme_to(root: QWidget, theme: Theme) -> None:
    """In place of the application's, for a widget off the screen. Call again for new children."""
    if not root.styleSheet():
        root.setStyleSheet(f"* {{ color: {theme.ink}; }}" + _sheet(theme))
    # Under a style sheet, a widget does not inherit its parent's font or palette.
    for widget in (root, *root.findChildren(QWidget)):
        if not widget.property("themed"):
            widget.setProperty("themed", True)
            if not widget.testAttribute(Qt.WidgetAttribute.WA_SetFont):
                widget.setFont(theme.for_print().font())
            if not widget.testAttribute(Qt.WidgetAttribute.WA_SetPalette):
                widget.setPalette(_palette(theme))


def _palette(t: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(t.card), QColor(t.window))
    for colour, roles in (
        (t.ink, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText)),
        (t.card, (role.Base, role.AlternateBase)),
        (t.accent_wash, (role.Highlight,)),
        (t.accent, (role.Accent, role.Link)),
        (t.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(t.faint))
    return palette


def _sheet(t: Theme) -> str:
    px, icons = t.px, (RESOURCES / "icons").as_posix()
    small, large = t.font("small").pixelSize(), t.font("large").pixelSize()
    groove = blend(t.card, t.ink, 0.16 * t.weight).name()
    return f"""
    QFrame[role=card] {{ background: {t.card}; border: 1px solid {t.line}; border-radius: 10px; }}
    QFrame[role=bar], QDialog {{ background: {t.card}; }}
    QFrame[role=side] {{ background: {t.card}; border-left: 1px solid {t.line}; }}
    QFrame[role=choices] {{ background: {t.sunken}; border-radius: 8px; }}
    QFrame[role=news], QFrame[role=question] {{ background: {t.accent_wash};
        border: 2px solid {t.accent}; border-radius: 10px; }}
    QFrame[role=problem] {{ background: {t.danger_wash}; border: 2px solid {t.danger};
        border-radius: 10px; }}
    QFrame[role=alert] {{ background: {t.danger_wash}; border-radius: 8px; }}
    QFrame[role=wash] {{ background: {t.accent_wash}; border-radius: 8px; }}
    QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}

    QLabel[role=title] {{ font-weight: 600; }}
    QLabel[role=heading] {{ font-weight: 600; font-size: {large}px; }}
    QLabel[role=muted] {{ color: {t.muted}; }}
    QLabel[role=note] {{ color: {t.muted}; font-size: {small}px; }}
    QLabel[role=warning] {{ color: {t.danger}; font-size: {small}px; }}
    QToolTip {{ background: {t.ink}; color: {t.card}; border: none; padding: 5px; }}

    QPushButton {{ background: {t.card}; border: 1px solid {t.line}; border-radius: 7px;
        padding: {px(5)}px {px(11)}px; outline: none; }}
    QPushButton:hover {{ background: {t.sunken}; }}
    QPushButton:pressed, QPushButton:checked {{ background: {t.accent_wash}; color: {t.accent}; }}
    QPushButton::menu-indicator {{ image: none; width: 0; }}
    QPushButton[role=menu] {{ padding-right: {px(26)}px; }}
    QPushButton[role=menu]::menu-indicator {{ image: url("{icons}/down.svg"); width: {px(12)}px;
        height: {px(12)}px; subcontrol-origin: border; subcontrol-position: right center;
        left: -{px(8)}px; }}
    QPushButton[role=primary] {{ background: {t.accent}; border-color: {t.accent};
        color: {t.on_accent}; font-weight: 600; }}
    QPushButton[role=primary]:disabled {{ background: {t.sunken}; border-color: {t.line}; }}
    QPushButton[role=quiet], QPushButton[role=link] {{ background: transparent;
        border-color: transparent; padding: {px(3)}px {px(6)}px; }}
    QPushButton[role=link] {{ color: {t.accent}; text-align: left; }}
    QPushButton[role=quiet]:hover, QPushButton[role=link]:hover {{ background: {t.sunken}; }}
    QPushButton[role=quiet]:checked {{ background: {t.accent_wash}; }}
    QPushButton[role=choice] {{ background: transparent; border-color: transparent;
        border-radius: 6px; color: {t.muted}; padding: {px(3)}px {px(t.button_padding)}px; }}
    QPushButton[role=choice]:hover {{ color: {t.ink}; }}
    QPushButton[role=choice]:checked {{ background: {t.accent}; color: {t.on_accent}; }}
    QPushButton:focus {{ border-color: {t.ink}; text-decoration: underline; }}
    QPushButton:disabled {{ color: {t.faint}; }}
    QPushButton[role=choice]:checked:disabled {{ background: {t.faint}; }}

    QTabBar::tab {{ background: transparent; color: {t.muted}; font-weight: 600;
        padding: {px(11)}px {px(14)}px {px(9)}px; border-bottom: 3px solid transparent; }}
    QTabBar::tab:hover {{ color: {t.ink}; }}
    QTabBar::tab:selected {{ color: {t.accent}; border-bottom-color: {t.accent}; }}
    QMenuBar, QMenuBar::item {{ background: transparent; color: {t.muted}; }}
    QMenuBar::item {{ padding: {px(5)}px {px(8)}px; border-radius: 6px; }}
    QMenuBar::item:selected {{ background: {t.sunken}; color: {t.ink}; }}
    QMenu {{ background: {t.card}; border: 1px solid {t.line}; padding: 4px; }}
    QMenu::item {{ padding: {px(6)}px {px(18)}px; border-radius: 5px; }}
    QMenu::item:selected {{ background: {t.accent_wash}; }}
    QMenu::item:disabled {{ color: {t.faint}; }}
    QMenu::separator {{ height: 1px; background: {t.line}; margin: 4px 8px; }}

    QLineEdit, QPlainTextEdit, QComboBox {{ background: {t.card}; border: 1px solid {t.line};
        border-radius: 6px; padding: {px(3)}px {px(6)}px;
        selection-background-color: {t.accent}; selection-color: {t.on_accent}; }}
    QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus {{ border-color: {t.accent}; }}
    QComboBox {{ combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; width: {px(20)}px; }}
    QComboBox::down-arrow {{ image: url("{icons}/down.svg"); width: {px(12)}px; }}
    QComboBox QAbstractItemView {{ border: 1px solid {t.line}; }}
    QCheckBox, QRadioButton {{ spacing: {px(7)}px; outline: none; }}
    QCheckBox:focus {{ color: {t.accent}; }}
    QCheckBox::indicator {{ width: {px(14)}px; height: {px(14)}px; border-radius: 4px;
        border: 1px solid {t.faint}; background: {t.card}; }}
    QCheckBox::indicator:checked {{ background: {t.accent}; border-color: {t.accent};
        image: url("{icons}/tick.svg"); }}

    QSlider {{ min-height: {px(20)}px; }}
    QSlider::groove:horizontal {{ height: {2 * px(2)}px; background: {groove};
        border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px; }}
    QSlider::sub-page:horizontal:disabled {{ background: {t.faint}; }}
    QSlider::handle:horizontal {{ background: {t.card}; border: 2px solid {t.accent};
        width: {2 * px(8) - 4}px; margin: -{px(8) - px(2)}px 0; border-radius: {px(8)}px; }}
    QSlider::handle:horizontal:focus {{ background: {t.accent}; }}
    QSlider::handle:horizontal:disabled {{ border-color: {t.faint}; }}
    QProgressBar {{ background: {groove}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px; }}

    QAbstractItemView {{ background: {t.card}; border: none; outline: none;
        selection-background-color: {t.accent_wash}; selection-color: {t.ink}; }}
    QHeaderView::section {{ background: {t.card}; color: {t.muted}; border: none;
        border-bottom: 1px solid {t.line}; padding: {px(4)}px; font-size: {small}px; }}
    QScrollBar {{ background: transparent; width: 10px; height: 10px; }}
    QScrollBar::handle {{ background: {t.line}; border-radius: 3px; margin: 2px;
        min-height: 24px; min-width: 6px; }}
    QScrollBar::handle:horizontal {{ min-height: 6px; min-width: 24px; }}
    QScrollBar::handle:hover {{ background: {t.faint}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    """
