"""Using the window as a person does: by clicks and keys, looking at what is drawn."""

import shutil
import subprocess
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QCheckBox,
    QLineEdit,
    QMenu,
    QMessageBox,
    QWidget,
)

from explorer.corpus import edits
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.gui.looks.host import LookHost
from explorer.gui.shell import tabs
from explorer.gui.shell.window import Window
from explorer.gui.widgets.settings_panel import Fold
from explorer.project.loading import LoadRequest
from tests.making import corpus_of

TABS = [tab.title for tab in tabs.TABS.values()]
Answer = QMessageBox.StandardButton


def pixels(widget):
    """What a widget draws, as (height, width, RGB)."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def poppler(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"Reading a PDF needs Poppler's {tool}.")
    return subprocess.check_output([tool, *arguments])


def text_of_pdf(path):
    return poppler("pdftotext", path, "-").decode()


def rgb(colour):
    return np.array([int(colour[at : at + 2], 16) for at in (1, 3, 5)])


def count_of(colour, image, tolerance=12):
    return int((np.abs(image - rgb(colour)).max(axis=-1) <= tolerance).sum())


def submenu(action):
    """As `QAction.menu`, after which PySide6 6.9 takes the menu's actions for deleted."""
    menu = action.parent()
    return menu if isinstance(menu, QMenu) and menu.menuAction() is action else None


def chips(view):
    return [view.chips.chip(at) for at in range(view.chips.rowCount())]


def middle_of(table, row):
    return table.visualRect(table.model().index(row, 0)).center()


def results(page):
    """The cells of Compare's table, by the row's key and then by the column's heading."""
    headings = page.results.table.as_cells()[0][1:]
    return {
        line.name.partition(":")[0]: dict(zip(headings, line.cells, strict=True))
        for line in page.results.table.lines
    }


def drag(widget, start, *way):
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    for place in way:
        QTest.mouseMove(widget, place)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=way[-1])


def turn_wheel(widget, at, angle):
    places = QPointF(at), QPointF(widget.mapToGlobal(at))
    held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QPoint(), QPoint(0, angle), *held, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(widget, QWheelEvent(*places, *turn))


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.state = qtbot, window, window.state
        self.player = window.state.player

    @property
    def snapshot(self):
        return self.state.snapshot

    @property
    def notice(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        """Wait until the run has stopped and the worker is idle, and cut any easing short."""
        player, worker = self.player, self.state.worker
        self.wait(lambda: player.settled and not player.playing and worker.idle)
        for easing in self.window.findChildren(QVariantAnimation):
            easing.stop()
        QApplication.processEvents()

    def open_corpus(self, corpus, **settings):
        self.state.open(Experiment(corpus, Settings().changed(**settings)))
        self.settle()

    def open_texts(self, texts, labels, **settings):
        self.open_corpus(corpus_of(texts, labels), **settings)

    def open_sample(self, name):
        self.window.opening.open_sample(name)
        self.settle()

    def open_files(self, *paths):
        self.window.opening.open(LoadRequest(paths))
        self.settle()

    def add_text(self, text):
        """Make an edit, and do not wait for the run to follow."""
        self.state.edit(partial(edits.add_texts, texts=[text]))

    def capture_page(self):
        """Open the lesson editor, and add a page of the app as it is."""
        self.state.scene.set(lessons="making")
        self.settle()
        self.click("Capture a new page")

    def seek(self, step):
        self.player.seek(step)
        self.settle()

    def look(self, title):
        """Open the closer look whose title starts with `title`."""
        self.menu("View", "Look closer", title)
        return self.window.findChild(LookHost).pages.currentWidget()

    def add_rows(self, *titles):
        """Open Compare, and add the rows whose lines in the menu start with these."""
        page = self.tab("Compare").pages.currentWidget()
        for title in titles:
            next(
                own for own in page.results.add.menu().actions() if own.text().startswith(title)
            ).trigger()
            self.settle()
        return page

    def add_learners(self):
        """Open Compare, and add a row for each learner that has none by default."""
        return self.add_rows("All ")

    def choose_row(self, name):
        """Click the first row of Compare whose key is `name`, or whose words start with it."""
        page = self.add_rows()
        key = next(
            row.key for row in page.source.rows if row.key == name or row.words.startswith(name)
        )
        place = [line.key for line in page.results.table.lines].index(key)
        page.results.table.scrollTo(page.results.table.model().index(place, 0))
        self.click(page.results.table, middle_of(page.results.table, place))
        return page

    def details(self, name):
        """Open the map and the details of a row of Compare."""
        page = self.choose_row(name)
        if not page.learner.isVisible():
            self.click("Map and details")
        return page.learner

    def sweep(self, setting):
        tab = self.tab("Compare")
        self.click(tab.which.buttons[setting])
        return tab.pages.currentWidget()

    def watch_jobs(self, monkeypatch):
        """A set that gathers the kind of each job that the worker is given from now on."""
        kinds, submit = set(), self.state.worker.submit

        def noting(kind, *rest, **options):
            kinds.add(kind)
            submit(kind, *rest, **options)

        monkeypatch.setattr(self.state.worker, "submit", noting)
        return kinds

    def tab(self, name):
        bar = self.window.header.tabs
        index = [bar.tabText(at) for at in range(bar.count())].index(name)
        self.click(bar, bar.tabRect(index).center())
        return self.window.pages.currentWidget()

    def control(self, setting):
        """The visible control of a setting, after opening any folds that it is in."""
        controls = self.window.findChildren(QWidget, setting)
        if not any(own.isVisible() for own in controls):
            for fold in self.window.findChildren(Fold):
                if (
                    fold.body.isHidden()
                    and fold.isVisible()
                    and any(map(fold.isAncestorOf, controls))
                ):
                    self.click(fold.title)
        return next(own for own in controls if own.isVisible())

    def button(self, name, within=None):
        """The visible button whose text or accessible name is `name`, or else starts with it."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        named = [(own.text() or own.accessibleName(), own) for own in buttons if own.isVisible()]
        named.sort(key=lambda pair: pair[0] != name)
        return next(own for text, own in named if text.startswith(name))

    def click(self, target, at=None, *, settle=True):
        """Click a widget, or the button of that name."""
        widget = self.button(target) if isinstance(target, str) else target
        if at is None and isinstance(widget, QCheckBox):
            at = QPoint(8, widget.height() // 2)
        QTest.mouseClick(_surface(widget), Qt.MouseButton.LeftButton, pos=_point(at) or QPoint())
        if settle:
            self.settle()

    def hover(self, widget, at):
        for nudge in (1, 0):
            QTest.mouseMove(_surface(widget), _point(at) + QPoint(nudge, 0))

    def press(self, *keys, settle=True):
        """Press keys such as "Space" or "Ctrl+Z", wherever the focus is."""
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        if settle:
            self.settle()

    def enter(self, target, text):
        """Type over what is in a box, or in a setting's box, and press Enter."""
        box = self.control(target).findChild(QLineEdit) if isinstance(target, str) else target
        self.click(box)
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def type_in(self, table, text, row=0, column=0):
        """Click a cell, type over it, and press Enter."""
        self.click(table, table.visualRect(table.model().index(row, column)).center())
        for key in text:
            QTest.keyClicks(QApplication.focusWidget(), key)
        self.press("Return")
        self.settle()

    def pick(self, dropdown, text):
        """Open a dropdown and click one of its lines."""
        self.click(dropdown)
        view, index = dropdown.view(), dropdown.model().index(dropdown.findText(text), 0)
        assert index.isValid()
        view.scrollTo(index)
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.window.activateWindow()
        self.settle()

    def menu(self, *names):
        """Choose from the menu bar, as in menu("File", "New")."""
        actions = self.window.header.menus.actions()
        for name in names:
            action = next(a for a in actions if a.text().replace("&", "").startswith(name))
            if menu := submenu(action):
                menu.aboutToShow.emit()
                actions = menu.actions()
        assert action.isEnabled()
        action.trigger()
        self.settle()

    @contextmanager
    def answering(self, *answers):
        """Hand each modal dialog that opens in the block to the next of `answers`."""
        waiting, seen, timer = list(answers), [], QTimer(interval=5)

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog and waiting and not any(dialog is other for other in seen):
                seen.append(dialog)
                QTimer.singleShot(0, lambda answer=waiting.pop(0): answer(dialog))  # noqa: B008

        timer.timeout.connect(look)
        timer.start()
        yield
        timer.stop()
        assert not waiting
        self.window.activateWindow()
        QApplication.processEvents()


@contextmanager
def second_window(app):
    """Another window beside the first, with nothing open."""
    other = Driver(app.qtbot, Window())
    other.window.show()
    try:
        yield other
    finally:
        other.state.close()
        other.window.hide()
        other.window.deleteLater()
        app.window.activateWindow()


def choosing(path):
    """An answer for a file dialog."""

    def answer(dialog):
        dialog.findChild(QLineEdit).setText(str(path))
        dialog.accept()

    return answer


def pressing(standard_button):
    """An answer for a message box."""
    return lambda box: QTest.mouseClick(box.button(standard_button), Qt.MouseButton.LeftButton)


def _surface(widget):
    return widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget


def _point(at):
    return at.toPoint() if isinstance(at, QPointF) else at
