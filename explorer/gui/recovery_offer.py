"""Offering work back after a crash, at a moment when nothing will cover the offer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from explorer.gui import recovery
from explorer.gui.state import Notice, State

_OPENING_JOBS = {"open", "open a lesson", "lesson"}


class RecoveryOffer(QObject):
    def __init__(
        self,
        state: State,
        copies: recovery.Recovery,
        offer: Callable[[tuple[str, ...]], None],
        notice_in_sight: Callable[[], bool],
    ) -> None:
        super().__init__(state)
        self._state, self._copies = state, copies
        self._offer, self._notice_in_sight = offer, notice_in_sight
        self._notice = Notice("")
        self._offered: set[Path] = set()
        state.noticed.connect(self._note)

    def start(self) -> None:
        """Look now, and again once the lock of a window that has only just died is stale."""
        self._look()
        QTimer.singleShot(recovery.STALE_MILLISECONDS + 1000, self, self._look)

    def _note(self, notice: Notice) -> None:
        self._notice = notice

    def _look(self) -> None:
        found = {copy for copy, _ in self._copies.leftovers()}
        if found <= self._offered:
            return
        shown = self._notice if self._notice_in_sight() else None
        opening = _OPENING_JOBS & self._state.worker.jobs.keys() or QApplication.activeModalWidget()
        if opening or (shown and shown.kind != "news"):
            QTimer.singleShot(250, self, self._look)
        else:
            self._offered = found
            self._offer((shown.text, *shown.details) if shown else ())
