"""A seeded monkey at the real window. It finds the controls itself, so it covers new views too."""

import random
from collections import deque
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from explorer.corpus import edits
from explorer.document.saved import SavedFile
from explorer.gui.files.saving import Saving
from explorer.gui.plots.weights.table import WeightTable
from explorer.gui.state import pinning
from explorer.gui.state.state import State
from explorer.gui.tabs.texts.editors import class_menu
from explorer.gui.tabs.train.map_card import MAPS
from explorer.project.loading import LoadRequest
from explorer.project.storing import load
from explorer.work import finish
from tests.gui import awkward
from tests.gui.driver import drag, submenu, turn_wheel
from tests.gui.pinning import pin_run
from tests.gui.truth import assert_shows_the_truth

KEYS = (
    *("Space", "Right", "Right", "Left", "Shift+Right", "Home", "End", "Up", "Down", "M", "B"),
    *("1", "2", "3", "0", "-", "Delete", "Return", "Escape", "Tab", "Tab", "PgUp", "PgDown"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+A"),
)
TYPED = (
    *("0", "1", "2", "0.5", "-3", "1e-9", "1000", "1e9", "nan", "all", "max", "", " "),
    *("good", "bad", "the", "not good at all", "<b>&x</b>", "שלום 👍🏽", "a\tb\nc"),
)
# Quitting ends the test, and a download would use the network.
NEVER = ("Quit", "Download public data")
# Each of these takes as long as a hundred other actions.
SELDOM = ("Present", "Theme", "Export")
MOST_STEPS = 1500
"""A run is cut to about this length before it is checked, so that checking stays quick."""
LEFT = Qt.MouseButton.LeftButton


class Monkey:
    def __init__(self, app, seed, folder):
        self.app, self.random, self.folder = app, random.Random(seed), folder
        self.files = awkward.write_files(folder)
        self.log = deque(maxlen=40)
        self.acts = [
            *[self.click_button] * 8,
            *[self.press_key] * 7,
            *[self.use_surface] * 6,
            *[self.choose_from_menu] * 4,
            *[self.storm_slider, self.type_in_box, self.pick_from_list] * 3,
            *[self.change_tab] * 2,
            self.resize,
            self.open_file,
            *[self.pin, self.draft_lesson, self.change_class, self.choose_map, self.type_weight],
            *[self.change_learner] * 2,
            self.save_from_two_windows,
            self.follow_lesson,
        ]
        self.answerer = QTimer(interval=0)
        # A timer does not fire within its own slot, and an answer may open another dialog.
        self.answerer.timeout.connect(lambda: QTimer.singleShot(0, self.answer_dialog))
        self.answering = []
        self.replaced = False

    def burst(self, actions):
        """Act without waiting for anything, so that changes land in the middle of work."""
        for _ in range(actions):
            self.answerer.start()
            self.random.choice(self.acts)()
            QApplication.processEvents()
            self.answer_dialog()
            self.answerer.stop()
            # As the app's own event loop would.
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def check(self):
        app, player = self.app, self.app.player
        self.answerer.start(5)
        player.pause()
        if app.state.settings.epochs > 12:
            app.state.change(epochs=self.random.randint(1, 12))
        if app.snapshot and player.step > MOST_STEPS:
            player.seek(self.random.randrange(MOST_STEPS))
        if not app.state.dataset:
            player.redo(leave_ghost=False)  # The monkey may have cancelled its making.
        # A lesson's reveal may still arrive and start playing.
        app.wait(lambda: player.pause() or (player.settled and app.state.worker.idle))
        app.settle()
        self.answerer.stop()
        self.answerer.setInterval(0)
        assert_shows_the_truth(app)
        state = app.state
        named = {state.settings.focus, state.settings.planted_class, state.settings.positive}
        weights = [own for change in state.experiment.interventions for own in change.weights]
        named |= {own.column for own in weights if own.layer != "hidden"}
        assert named <= {None, *state.corpus.class_named}
        if state.document.draft.pages:
            state.document.draft.lesson()

    def visible(self, kind):
        widgets = self.app.window.findChildren(kind)
        return [widget for widget in widgets if widget.isVisible() and widget.isEnabled()]

    def one_of(self, widgets, doing):
        if not widgets:
            return None
        widget = self.random.choice(widgets)
        self.log.append(f"{doing} {type(widget).__name__} {widget.accessibleName()[:40]!r}")
        return widget

    def spot(self, widget):
        return QPoint(*(self.random.randrange(max(1, side)) for side in widget.size().toTuple()))

    def click_button(self):
        if button := self.one_of(self.visible(QAbstractButton), "click"):
            if menu := getattr(button, "menu", lambda: None)():
                self.choose_from(menu)
            else:
                QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def press_key(self):
        key = self.random.choice(KEYS)
        self.log.append(f"press {key}")
        self.app.press(key, settle=False)

    def use_surface(self):
        """Click, drag, hover over or scroll whatever lies under a random point."""
        window = self.app.window
        at = self.spot(window) + QPoint(0, 44)
        widget = window.childAt(at)
        if widget is None or isinstance(widget, QAbstractButton | QComboBox):
            return
        at, gesture = widget.mapFrom(window, at), self.random.randrange(6)
        self.log.append(
            f"gesture {gesture} on {type(widget.parent()).__name__}/{type(widget).__name__}"
        )
        if gesture == 0:
            turn_wheel(widget, at, self.random.choice([-480, 120, 960]))
        elif gesture == 1:
            QTest.mouseMove(widget, at)
            tip = QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at))
            QApplication.sendEvent(widget, tip)
        elif gesture == 2:
            drag(widget, at, self.spot(widget))
        else:
            (QTest.mouseDClick if gesture == 3 else QTest.mouseClick)(widget, LEFT, pos=at)

    def storm_slider(self):
        if slider := self.one_of(self.visible(QSlider), "storm"):
            QTest.mousePress(slider, LEFT, pos=self.spot(slider))
            for _ in range(3):
                QTest.mouseMove(slider, self.spot(slider))
            QTest.mouseRelease(slider, LEFT, pos=self.spot(slider))

    def type_in_box(self):
        boxes = [*self.visible(QLineEdit), *self.visible(QPlainTextEdit)]
        if box := self.one_of([box for box in boxes if not box.isReadOnly()], "type in"):
            self.type_into(box)
            QTest.keyClick(box, Qt.Key.Key_Return)

    def type_into(self, box):
        QApplication.clipboard().setText(text := self.random.choice(TYPED))
        self.log.append(f"typed {text!r}")
        box.setFocus()
        box.selectAll()
        box.paste()

    def pick_from_list(self):
        if dropdown := self.one_of(self.visible(QComboBox), "pick from"):
            for _ in range(self.random.randint(1, 4)):
                QTest.keyClick(dropdown, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def choose_from_menu(self):
        menus = [submenu(action) for action in self.app.window.header.menus.actions()]
        weights = [1 if menu.title() in ("&File", "&Help") else 4 for menu in menus]
        self.choose_from(self.random.choices(menus, weights)[0])

    def choose_from(self, menu):
        menu.aboutToShow.emit()
        choices = []
        for action in menu.actions():
            if action.text() and action.isEnabled() and not self.shuns(action.text()):
                choices += [action] * (
                    len(submenu(action).actions()) // 2 + 1 if submenu(action) else 1
                )
        if choices:
            action = self.random.choice(choices)
            self.log.append(f"menu {action.text()[:40]!r}")
            self.choose_from(submenu(action)) if submenu(action) else action.trigger()

    def shuns(self, text):
        name = text.replace("&", "")
        return name.startswith(NEVER) or (name.startswith(SELDOM) and self.random.random() > 0.1)

    def change_tab(self):
        bar = self.app.window.header.tabs
        index = self.random.choice([*range(bar.count()), 2, 2])
        self.log.append(f"tab {index}")
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())

    def resize(self):
        self.app.window.resize(self.random.randint(700, 1500), self.random.randint(450, 850))

    def open_file(self):
        if self.random.random() < 0.3:
            self.log.append(f"open {(path := self.random.choice(self.files)).name}")
            self.app.window.opening.open(LoadRequest([path]))

    def pin(self):
        self.log.append("pin")
        pinning.remove(self.app.state, self.random.choice("ABCDEF"))
        if self.app.snapshot:
            pin_run(self.app.state)
        view = self.random.choice(["models", "models", "batch_size", "training_share"])
        details = self.random.choice([None, None, "Now", "A"])
        self.app.state.scene.set(compare_view=view, compare_details=details)

    def draft_lesson(self):
        self.log.append("draft a lesson")
        self.app.state.scene.set(lessons="making")
        QApplication.processEvents()
        buttons = [own for own in self.visible(QAbstractButton) if own.text().startswith("Capture")]
        if button := self.one_of(buttons, "click"):
            QTest.mouseClick(button, LEFT)

    def follow_lesson(self):
        course = self.app.window.teaching.course
        if course.lesson:
            act = self.random.choice([course.forward, course.back, course.reset_page, course.leave])
            self.log.append(f"lesson: {act.__name__}")
            act()
        else:
            self.log.append("try the draft")
            self.app.window.teaching.try_draft()

    def change_class(self):
        state = self.app.state
        if state.corpus.classes:
            menu = class_menu(self.app.window, state, self.random.choice(state.corpus.classes))
            self.log.append("change a class")
            menu.actions()[0].trigger() if self.random.random() < 0.7 else self.choose_from(menu)
            menu.deleteLater()

    def choose_map(self):
        self.log.append(f"map {(plane := self.random.choice([*MAPS]))}")
        self.app.window.show_tab("train")
        self.app.state.choose_map(plane)

    def change_learner(self):
        """Its controls are two folds deep, where chance would seldom find them."""
        choices = {
            "optimiser": ("sgd", "momentum", "adagrad", "adam"),
            "hidden": (0, 0, 2, 5),
            "activation": ("tanh", "relu"),
            "schedule": ("constant", "inverse-step", "inverse-root"),
            "average": (False, False, True),
            "bias": (True, True, False),
            "positive": (None, *self.app.state.corpus.class_named),
        }
        for name in self.random.sample(sorted(choices), 2):
            self.log.append(f"{name} {(value := self.random.choice(choices[name]))}")
            self.app.state.change(**{name: value})

    def type_weight(self):
        self.app.window.show_tab("train")
        self.app.state.scene.set(weights="table")
        QApplication.processEvents()
        if (table := self.one_of(self.visible(WeightTable), "type in")) and table.cells.rowCount():
            sides = table.cells.rowCount(), table.cells.columnCount()
            table.setFocus()
            table.setCurrentIndex(table.cells.index(*map(self.random.randrange, sides)))
            self.app.press(self.random.choice("123"), "Return", settle=False)

    def save_from_two_windows(self):
        """What another window has saved is never replaced without the question."""
        app = self.app
        app.window.saving.save()
        app.state.worker.wait_for("save")
        if not (path := app.state.path):
            return
        self.log.append("save from two windows")
        other, text = State(window := QWidget()), f"other {self.random.getrandbits(48)}"
        content = finish(load(path))
        other.open_project(content.project, content.point, SavedFile(path, content.digest))
        saving = Saving(window, other)
        other.edit(partial(edits.add_texts, texts=[text]))
        saving.save()
        other.worker.wait_for("save")
        other.close()
        window.deleteLater()
        self.replaced = False
        app.window.saving.save()
        app.state.worker.wait_for("save")
        assert self.replaced or finish(load(path)).experiment.corpus.texts[-1] == text

    def answer_dialog(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu) and self.random.random() < 0.7:
                self.choose_from(popup)
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog) and not any(dialog is other for other in self.answering):
            self.answering.append(dialog)
            self.answer(dialog)
            self.answering.pop()

    def answer(self, dialog):
        self.log.append(f"answer {type(dialog).__name__}")
        if isinstance(dialog, QMessageBox):
            button = self.random.choice(dialog.buttons())
            self.replaced |= button.text() == "Replace it"
            button.click()
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"saved {self.random.getrandbits(48)}" if saving else None
            path = self.folder / (name or self.random.choice(sorted(self.folder.iterdir())))
            dialog.findChild(QLineEdit).setText(str(path))
            if saving or dialog.fileMode() != QFileDialog.FileMode.Directory:
                dialog.accept()
        else:
            for box in (*dialog.findChildren(QLineEdit), *dialog.findChildren(QPlainTextEdit)):
                self.type_into(box)
            if buttons := [
                each for each in dialog.findChildren(QAbstractButton) if each.isVisible()
            ]:
                self.random.choice(buttons).click()
        if dialog is QApplication.activeModalWidget():
            dialog.reject()
        self.app.window.activateWindow()
