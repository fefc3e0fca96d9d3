"""Remakes the manual's pictures from the real window: python docs/make_pictures.py"""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer, QVariantAnimation

import explorer
from explorer.gui.app import application
from explorer.lessons import library
from explorer.lessons.scene import SceneChoices
from explorer.project.loading import LoadRequest

PICTURES = Path(__file__).with_name("pictures")
SCENES = {
    "step": {"look": "step", "step_phase": "update"},
    "texts": {"tab": "texts"},
    "evaluate": {"tab": "evaluate"},
}


def picture(window, pause=20, part=None):
    """The window, or one of its dialogs, once there is nothing left to work out."""
    state, loop = window.state, QEventLoop()
    while True:
        QTimer.singleShot(pause, loop.quit)
        loop.exec()
        if state.player.settled and state.worker.idle:
            for easing in window.findChildren(QVariantAnimation):
                easing.stop()
            return ImageQt.fromqpixmap((part or window).grab()).convert("RGB")


def save(window, name, part=None):
    """A palette of 256 colours makes the file a third of the size."""
    image = picture(window, 900, part).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    image.save(PICTURES / f"{name}.png", optimize=True)


def film_the_run(window):
    state, frames = window.state, [picture(window)]
    steps = np.unique(np.geomspace(1, state.snapshot.last_step, 34).round())
    for step in steps:
        state.player.seek(int(step))
        frames.append(picture(window))
    times = [1500, *[600] * 4, *[220] * (len(steps) - 5), 2500]
    palette = Image.fromarray(np.vstack([frames[at] for at in (3, -8, -1)])).quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(PICTURES / "run.gif", save_all=True, append_images=rest, duration=times, loop=0)


def show_tabs(window):
    window.state.player.seek(2000)
    window.state.select_row(None)
    for name, scene in SCENES.items():
        window.state.scene.replace(SceneChoices(**scene))
        save(window, name)


def show_lessons(window):
    teaching, lesson = window.teaching, library.bundled()[1]
    teaching.open(lesson)
    picture(window)
    teaching.course.go_to(12)
    save(window, "lesson")
    teaching.course.go_to(10)
    picture(window)
    window.appearance.toggle_presenting()
    window.showNormal()  # The full screen is not the same size on every computer.
    window.resize(1366, 740)
    save(window, "slide")
    window.appearance.toggle_presenting()
    teaching.course.leave()
    window.resize(1366, 740)
    teaching.edit(library.ready_to_set()[0])
    save(window, "editor")


def write_wrong_trace(path):
    """A loop that never updates its bias."""
    texts, labels = explorer.sample("tiny")
    words = sorted({word for text in texts for word in text.split()})
    counts = np.array([[text.split().count(word) for word in words] for text in texts], float)
    y, w = (np.array(labels) == max(labels)).astype(int), np.zeros(len(words))
    trace = explorer.Trace(counts, y, learning_rate=0.5, features=words, texts=texts)
    trace.record(w, 0.0)
    for row in [*range(len(y))] * 10:
        w = w - 0.5 * (1 / (1 + np.exp(-counts[row] @ w)) - y[row]) * counts[row]
        trace.record(w, 0.0, batch=row)
    trace.save(path)


def show_trace(window, folder):
    write_wrong_trace(folder / "run.sgdtrace")
    window.opening.open(LoadRequest([folder / "run.sgdtrace"]))
    picture(window)
    window.state.player.seek(1)
    window.state.scene.replace(SceneChoices(**SCENES["step"]))
    window.banner.hide()
    save(window, "trace")


def new_window():
    from explorer.gui.shell.window import Window

    window = Window()
    window.resize(1366, 740)
    window.show()
    window.opening.open_sample("reviews")
    picture(window)
    return window


def main(folder):
    os.environ["SGD_EXPLORER_HOME"] = str(folder)  # So that the user's theme does not apply.
    application(screen=False)
    for show in (film_the_run, show_tabs, show_lessons, lambda window: show_trace(window, folder)):
        show(window := new_window())
        window.state.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
