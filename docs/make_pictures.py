"""Remakes the manual's pictures from the real window: python docs/make_pictures.py"""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer, QVariantAnimation
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton

from explorer.gui.app import application
from explorer.lessons.scene import SceneChoices

PICTURES = Path(__file__).with_name("pictures")
SCENES = {
    "train": {},
    "step": {"look": "step", "step_phase": "update"},
    "texts": {"tab": "texts"},
    "vectors": {"tab": "vectors"},
    "evaluate": {"tab": "evaluate"},
    "language-model": {"tab": "language"},
}


def picture(window, pause=20):
    """The window, once it has nothing left to work out."""
    state, loop = window.state, QEventLoop()
    while True:
        QTimer.singleShot(pause, loop.quit)
        loop.exec()
        if state.player.settled and state.worker.idle:
            for easing in window.findChildren(QVariantAnimation):
                easing.stop()
            return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def main(folder=PICTURES):
    application(screen=False)
    from explorer.gui.shell.window import Window

    window = Window()
    window.resize(1366, 740)
    window.show()
    window.opening.open_sample("reviews")
    state, frames = window.state, [picture(window)]
    steps, times = np.unique(np.geomspace(1, state.snapshot.last_step, 34).round()), [1500]
    for plane in ("exact", "still"):
        state.choose_map(plane)
        for step in steps:
            state.player.seek(int(step))
            frames.append(picture(window))
        times += [*[600 if plane == "exact" else 300] * 4, *[220] * (len(steps) - 5), 2000]
    palette = Image.fromarray(np.vstack([frames[at] for at in (3, len(steps), -8)])).quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(folder / "run.gif", save_all=True, append_images=rest, duration=times, loop=0)

    state.choose_map("exact")
    state.player.seek(2000)
    state.select_row(None)
    for name, scene in SCENES.items():
        state.scene.replace(SceneChoices(**scene))
        picture(window, 900).save(folder / f"{name}.png", optimize=True)
    state.player.go_to_end()
    state.scene.replace(SceneChoices(tab="compare"))
    picture(window)
    for title in ("With the hinge loss (a linear SVM)", "With an L1 penalty", "Naive Bayes"):
        next(item for item in window.findChildren(QAction) if item.text() == title).trigger()
        picture(window)
    next(it for it in window.findChildren(QPushButton) if it.text() == "Cross-validate").click()
    picture(window, 900).save(folder / "compare.png", optimize=True)
    state.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as own_folder:
        os.environ["SGD_EXPLORER_HOME"] = own_folder  # So that the user's theme does not apply.
        main()
