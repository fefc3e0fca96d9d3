"""The menu of public data sets, each with its size, credit and licence."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from explorer.gui.phrasing import as_caption, as_tooltip, counted
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import label
from explorer.reading import public


def public_menu(parent: QWidget, pick: Callable[[str], object]) -> QMenu:
    """`pick` is given the name that `public.fetch` takes."""
    menu = QMenu("&Download public data", parent, toolTipsVisible=True)
    for name, entry in public.catalogue().items():
        if not menu.isEmpty():
            menu.addSeparator()
        texts, classes = (
            counted(entry.texts, "text"),
            counted(len(entry.classes), "class", "classes"),
        )
        size = f"{texts} · {classes} · {entry.size / 1000:,.0f} kB"
        action = menu.addAction(f"{as_caption(entry.title)}\t{size}")
        action.setToolTip(as_tooltip(f"{entry.about}\nClasses: {_some_classes(entry)}."))
        action.triggered.connect(lambda _=False, name=name: pick(name))
        menu.addAction(_small_print(menu, f"{entry.credit} · {entry.licence}"))
    return menu


def _some_classes(entry: public.PublicSet, shown: int = 4) -> str:
    names = list(entry.classes.values())
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more


def _small_print(menu: QMenu, text: str) -> QWidgetAction:
    """A line that the arrow keys pass over, and that is easier to read than a disabled item."""
    line, px = label(text, "muted"), theme().px
    line.setContentsMargins(px(18), 0, px(18), px(4))
    action = QWidgetAction(menu)
    action.setDefaultWidget(line)
    action.setEnabled(False)
    line.setEnabled(True)
    return action
