"""News and problems, shown in place."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFrame,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTableView,
    QWidget,
)

from explorer.gui.state.state import Notice, State
from explorer.gui.theme.theme import theme
from explorer.gui.widgets.basics import button, column, label, row
from explorer.gui.widgets.chain import ValueChain
from explorer.lessons.scene import Tab
from explorer.wording import counted, one_line

_NEWS_MILLISECONDS = 7000
_KEPT_IN_SIGHT = (ValueChain, QTableView, QAbstractButton, QComboBox, QLineEdit, QSlider)


class Banner(QFrame):
    """Floats over `page`, so that nothing moves when it comes or goes.

    On the Train tab it keeps within a plot, clear of the step's numbers and of every control.
    Plain news goes by itself. A problem, or news with details, stays until it is dealt with
    or the user goes to another tab. Only a question stays in sight on every tab.
    """

    def __init__(self, page: QWidget, state: State) -> None:
        super().__init__(page.parentWidget())
        self._page, self._state = page, state
        self.text = label(wrap=True)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setFixedHeight(theme().px(96))
        self.more = button("", self._unfold, "link")
        self.dismiss = button("", self.hide, "quiet", tip="Dismiss", icon="close")
        self._notice = Notice("")
        self._tab: Tab | None = None
        """The tab that the notice belongs to."""
        self.offers = [button("", partial(self._accept, index), "link") for index in range(2)]
        line = row((self.text, 1), self.more, *self.offers, self.dismiss)
        self.setLayout(column(line, self.details, spacing=4, margin=(16, 7, 8, 7)))
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        state.noticed.connect(self.show_notice)
        state.opened.connect(self.hide)
        # Layouts settle a moment after the scene or the window has changed.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._follow_scene)
        state.scene.changed.connect(self._soon.start)
        page.installEventFilter(self)
        state.player.changed.connect(self._hide_news_in_play)
        self.hide()

    @property
    def waiting(self) -> Notice | None:
        """The notice that is up, if it stays until it is dealt with."""
        return None if self.isHidden() or self._timer.isActive() else self._notice

    def show_notice(self, notice: Notice) -> None:
        self.setProperty("role", notice.kind)
        self.style().polish(self)
        self.text.setText(one_line(notice.text, 600))
        self.details.setPlainText("\n".join(notice.details))
        self.details.hide()
        self.more.setText(counted(len(notice.details), "note"))
        self.more.setVisible(bool(notice.details))
        # The action that gave the notice may still change the tab, so the tab is noted later.
        self._notice, self._tab = notice, None
        self._soon.start()
        for index, offer in enumerate(self.offers):
            offer.setVisible(index < len(notice.offers))
            offer.setText(notice.offers[index][0] if index < len(notice.offers) else "")
        self._timer.stop()
        if notice.kind == "news" and not notice.details:
            self._timer.start()
        self.show()
        self.raise_()
        self.place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._soon.start()
        return False

    def _follow_scene(self) -> None:
        tab = self._state.scene.choices.tab
        if self._tab not in (None, tab) and self._notice.kind != "question":
            self.hide()
        self._tab = tab
        self.place()

    def place(self) -> None:
        if self.isHidden():
            return
        t, page = theme(), self._page.geometry()
        if self._page.isHidden():  # A lesson's words have taken its place.
            page = self._page.window().rect()
        places = [self._at_foot_of(page.adjusted(0, 0, 0, -t.px(66)))]
        if self._state.scene.choices.tab == "train":
            plots = sorted(self._boxes_of(QGraphicsView), key=_area, reverse=True)
            places[:0] = [self._at_foot_of(plot.adjusted(6, 0, -6, -t.px(40))) for plot in plots]
            # With a table alone on the screen, only the top of the window is left.
            places.append(places[-1].translated(0, -places[-1].top()))
            kept = self._boxes_of(*_KEPT_IN_SIGHT)
            places = [place for place in places if place.top() >= 0] or places
            places.sort(key=lambda place: sum(_area(place & box) for box in kept))
        self.setGeometry(places[0])
        self.update()

    def _at_foot_of(self, room: QRect) -> QRect:
        t = theme()
        words = self.text.fontMetrics().horizontalAdvance(self.text.text()) + t.px(12)
        wanted = self.sizeHint().width() - self.text.sizeHint().width() + words
        width = min(wanted if self.details.isHidden() else room.width(), t.px(860), room.width())
        width = max(width, self.minimumSizeHint().width())
        height = self.heightForWidth(width)
        return QRect(room.center().x() - width // 2, room.bottom() - height, width, height)

    def _boxes_of(self, *kinds: type[QWidget]) -> list[QRect]:
        """Where the page shows widgets of those kinds."""
        page = self._page
        return [
            QRect(page.pos() + widget.mapTo(page, QPoint()), widget.size())
            for kind in kinds
            for widget in page.findChildren(kind)
            if widget.isVisible()
        ]

    def _hide_news_in_play(self) -> None:
        """Once the user has moved on to playing, news must not cover the map."""
        if self._state.player.playing and self._notice.kind == "news":
            self.hide()

    def _accept(self, index: int) -> None:
        self.hide()
        self._notice.offers[index][1]()

    def _unfold(self) -> None:
        self.details.setVisible(self.details.isHidden())
        self.place()


def _area(box: QRect) -> int:
    return box.width() * box.height()
