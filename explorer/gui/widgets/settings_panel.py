"""The column of controls at the left of a tab."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, SignalInstance
from PySide6.QtGui import QStatusTipEvent
from PySide6.QtWidgets import QWidget

from explorer.gui.state.state import State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import Item, button, column, holder, label, scroller_of, scrolling
from explorer.gui.widgets.bound import NumberControl
from explorer.gui.widgets.icons import icon
from explorer.gui.widgets.panel_style import PanelStyle
from explorer.gui.widgets.sentences import as_many_as_fit
from explorer.gui.widgets.view import View

_EXPLANATION_LINES = 5


class SettingsPanel(View):
    """Its foot explains the control under the mouse or, failing that, the whole panel.

    The foot has a fixed height, so that the controls do not move as the mouse passes over them.
    """

    def __init__(
        self, state: State, style: PanelStyle, hint: str, *watched: SignalInstance
    ) -> None:
        super().__init__(state, *watched)
        self._hint, self._compact = hint, style.compact
        self.explanation = label(hint, "note", wrap=True)
        self.explanation.setContentsMargins(9, 4, 9, 10)
        if self._compact:
            self.explanation.hide()  # The tooltips say the same.
        self.setProperty("role", "card")
        self.setFixedWidth(theme().px(244))
        self.explanation.ensurePolished()
        self.explanation.setAlignment(Qt.AlignmentFlag.AlignBottom)
        lines = "\n".join("x" * _EXPLANATION_LINES)
        self._room = max(self._height_of(lines), self._height_of(hint))
        margins = self.explanation.contentsMargins()
        self.explanation.setFixedHeight(self._room + margins.top() + margins.bottom())
        state.scene.changed.connect(self._follow_scene)
        self._follow_scene()

    def fill(self, *controls: Item) -> None:
        body = scrolling(
            holder(
                column(
                    *controls,
                    None,
                    spacing=8 if self._compact else 10,
                    margin=8 if self._compact else (9, 11, 9, 11),
                )
            )
        )
        self.setLayout(column((body, 1), self.explanation, spacing=0, margin=1))
        # A long title would otherwise push its number box past the edge of the panel.
        for control in self.findChildren(NumberControl):
            control.title.setWordWrap(True)

    def event(self, event: QEvent) -> bool:
        # Qt sends a control's status tip up through its parents as the mouse comes and goes.
        if isinstance(event, QStatusTipEvent):
            sentences = re.split(r"(?<=\.) ", event.tip() or self._hint)
            self.explanation.setText(
                as_many_as_fit(sentences, lambda text: self._height_of(text) <= self._room)
            )
            return True
        return super().event(event)

    def _height_of(self, text: str) -> int:
        """The height of `text` when it is wrapped at the foot of the panel."""
        margins = self.explanation.contentsMargins()
        width = self.maximumWidth() - margins.left() - margins.right() - 2
        metrics = self.explanation.fontMetrics()
        return metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()

    def gives_way(self) -> bool:
        return "controls" in self.state.scene.choices.hidden_now

    def _follow_scene(self) -> None:
        if (hides := self.gives_way()) or self.parentWidget():
            self.setVisible(not hides)


class Fold(QWidget):
    """Rare controls, out of the way until their title is clicked."""

    def __init__(self, title: str, tip: str, *controls: Item) -> None:
        super().__init__()
        self.title = button(title, self.toggle, "link", tip=tip, icon="forward")
        self.body = holder(column(*controls, margin=(theme().px(5), 0, 0, 0)))
        self.body.hide()
        self.summary = label("", "note", wrap=True)
        self.summary.setIndent(theme().px(28))
        self.summary.hide()
        self.setLayout(column(self.title, self.summary, self.body, spacing=6))

    def summarise(self, chosen: Sequence[str]) -> None:
        """What is folded away must not shape the run unseen, so a closed fold lists it."""
        self.summary.setText(f"In use: {', '.join(chosen)}" if chosen else "")
        self.summary.setVisible(bool(chosen) and self.body.isHidden())

    def toggle(self) -> None:
        unfolding = self.body.isHidden()
        self.body.setVisible(unfolding)
        self.summary.setVisible(bool(self.summary.text()) and not unfolding)
        self.title.setIcon(icon("down" if unfolding else "forward"))
        if unfolding and (area := scroller_of(self)) and (content := area.widget()):
            for _ in range(4):  # Each pass tells one more of the layouts around it.
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            # As much of it as fits, from its title down.
            top = self.mapTo(content, QPoint()).y() - theme().px(8)
            foot = top + self.height() + theme().px(16)
            area.verticalScrollBar().setValue(min(top, foot - area.viewport().height()))


def unfold_to(widget: QWidget) -> None:
    """Open each fold that it is in."""
    for fold in widget.window().findChildren(Fold):
        if fold.body.isHidden() and fold.isAncestorOf(widget):
            fold.toggle()
