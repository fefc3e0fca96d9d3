"""News and problems, shown in place."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from explorer.gui.phrasing import counted, one_line
from explorer.gui.state import Notice, State
from explorer.gui.theme import theme
from explorer.gui.widgets.basics import button, column, label, row

_NEWS_MILLISECONDS = 7000


class Banner(QFrame):
    """Floats over the foot of `page`, so that nothing moves when it comes or goes.

    Plain news goes by itself. A problem, or news with details, stays until it is dealt with.
    """

    def __init__(self, page: QWidget, state: State) -> None:
        super().__init__(page.parentWidget())
        self._page = page
        self.text = label(wrap=True)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setFixedHeight(theme().px(96))
        self.more = button("", self._unfold, "link")
        self.dismiss = button("", self.hide, "quiet", tip="Dismiss", icon="close")
        self._notice = Notice("")
        self.offers = [button("", partial(self._accept, index), "link") for index in range(2)]
        layout = column(
            row((self.text, 1), self.more, *self.offers, self.dismiss), self.details, spacing=4
        )
        layout.setContentsMargins(16, 7, 8, 7)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        state.noticed.connect(self.show_notice)
        state.opened.connect(self.hide)
        self._player = state.player
        state.player.changed.connect(self._give_way)
        self.hide()

    def show_notice(self, notice: Notice) -> None:
        self.setProperty("role", notice.kind)
        self.style().polish(self)
        self.text.setText(one_line(notice.text, 600))
        self.details.setPlainText("\n".join(notice.details))
        self.details.hide()
        self.more.setText(counted(len(notice.details), "note"))
        self.more.setVisible(bool(notice.details))
        self._notice = notice
        for index, offer in enumerate(self.offers):
            offer.setVisible(index < len(notice.offers))
            offer.setText(notice.offers[index][0] if index < len(notice.offers) else "")
        self._timer.stop()
        if notice.kind == "news" and not notice.details:
            self._timer.start()
        self.show()
        self.raise_()
        self.place()

    def place(self) -> None:
        t, page = theme(), self._page.geometry()
        words = self.text.fontMetrics().horizontalAdvance(self.text.text()) + t.px(12)
        wanted = self.sizeHint().width() - self.text.sizeHint().width() + words
        width = min(wanted if self.details.isHidden() else page.width(), t.px(860), page.width())
        height = self.heightForWidth(width)
        self.setGeometry(
            page.center().x() - width // 2, page.bottom() - t.px(66) - height, width, height
        )
        self.update()

    def _give_way(self) -> None:
        """Once the user has moved on to playing, news must not cover the step."""
        if self._player.playing and self._notice.kind == "news":
            self.hide()

    def _accept(self, index: int) -> None:
        self.hide()
        self._notice.offers[index][1]()

    def _unfold(self) -> None:
        self.details.setVisible(self.details.isHidden())
        self.place()
