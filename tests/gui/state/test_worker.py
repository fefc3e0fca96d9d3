import threading

from PySide6.QtCore import QEvent, QObject, QTimer

from explorer.gui.files import recovery
from explorer.work import Progress, in_one_go


def until(event):
    while not event.wait(0.001):
        yield Progress("Waiting", 0.0)
    return threading.current_thread()


def test_waiting_paints_and_lets_nothing_else_in(app):
    worker, painted, heard = app.state.worker, threading.Event(), []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and heard:
                painted.set()
            return False

    def meanwhile():
        heard.append(app.window.close())
        app.window.update()

    app.window.installEventFilter(Watcher(app.window))
    worker.submit("other", in_one_go(lambda: "other", "Working"), heard.append)
    worker.submit("save", until(painted), heard.append)
    QTimer.singleShot(0, meanwhile)
    worker.wait_for("save")
    closed, thread = heard
    assert not closed and thread is not threading.main_thread()
    app.settle()
    assert heard[2:] == ["other"]


def test_a_copy_that_is_no_longer_wanted_goes_when_its_writing_ends(app, own_folder, monkeypatch):
    undone, save = threading.Event(), recovery._save

    def slow_save(*what):
        yield from until(undone)
        yield from save(*what)

    monkeypatch.setattr(recovery, "_save", slow_save)
    app.add_text("mine")
    app.wait(lambda: app.state.worker.is_running("recovery"))
    app.state.undo()
    undone.set()
    app.settle()
    assert not list(own_folder.glob("recovery/*"))
