"""The longest that the window goes without answering, in actions that change much at once."""

import os
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from explorer.corpus.corpus import Corpus
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from tests.benchmarks.corpora import corpus_of, recombined
from tests.benchmarks.frames import Watched, run_for, run_until

TABS = ("texts", "vectors", "evaluate", "compare", "language", "train")


def longest(app, *acts, clock=time.perf_counter):
    """In milliseconds, until all that each act has started is done."""
    ticks, timer = [], QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(clock()))
    timer.start()
    for act in acts:
        ticks.append(clock())
        act()
        for _ in range(2):
            run_until(lambda: app.player.settled and app.state.worker.idle)
            run_for(0.1)
    timer.stop()
    return 1e3 * np.diff(ticks).max()


def tab_changes(app):
    return [lambda name=name: app.window.show_tab(name) for name in TABS]


def used(app):
    """A window that has shown every tab has the most to make anew."""
    longest(app, app.player.go_to_end, *tab_changes(app))
    return app.window.appearance


def theme():
    with Watched() as app:
        appearance = used(app)
        return longest(app, lambda: appearance.choose("Dark"), lambda: appearance.choose("Light"))


def presenting():
    with Watched() as app:
        toggle = used(app).toggle_presenting
        return longest(app, toggle, toggle)


def saving_a_lesson():
    from explorer.gui.lessons import editing

    with Watched() as app:
        app.open(recombined(100_000))
        longest(app, lambda: app.state.scene.set(lessons="making"))
        editing.capture_page(app.state)
        path = Path(os.environ["SGD_EXPLORER_HOME"], "large.sgdlesson")
        path.write_text("{}")
        app.window.saving.mark_draft_saved(path)
        taken = longest(app, app.window.saving.save_draft)
        assert path.stat().st_size > 5e6
        return taken


def many_classes():
    texts = corpus_of(recombined(5_000)).texts
    corpus = Corpus.of(texts, [(f"class {row % 1000}",) for row in range(len(texts))])
    with Watched() as app:
        run = Experiment(corpus, Settings(epochs=1, batch_size=32))
        return longest(app, lambda: app.state.open(run), app.player.go_to_end, *tab_changes(app))
