"""Frames of the real window, and of a bare pyqtgraph one."""

import resource
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from explorer.gui.app import application, freeze_start_up
from tests.benchmarks.corpora import REVIEWS, recombined
from tests.surroundings import run_python

SIZE = (1600, 900)
BARE_FRAME = "from tests.benchmarks import frames; print(frames.bare_frame())"
PARTIAL_FIT = "from tests.benchmarks import engine; print(engine.partial_fit_steps_a_second())"


def run_until(done):
    loop, timer = QEventLoop(), QTimer(interval=20)  # Asking more often would slow the worker.
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    loop.exec()


def run_for(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def timing_paints(widget_class):
    """The moments at which widgets of a class finish painting, as they happen."""
    moments, paint = [], widget_class.paintEvent

    def timed(self, event):
        paint(self, event)
        moments.append(time.perf_counter())

    widget_class.paintEvent = timed
    return moments


def bare_frame():
    """3,000 moving points and one curve, with pyqtgraph's defaults and no training."""
    import pyqtgraph as pg

    pg.mkQApp()

    class Bare(pg.GraphicsLayoutWidget):
        pass

    moments, window, random = timing_paints(Bare), Bare(size=SIZE), np.random.default_rng(0)
    points, curve = random.normal(size=(3000, 2)), np.exp(-np.linspace(0, 3, 500))
    scatter = pg.ScatterPlotItem(pen=None, brush=pg.mkBrush("#0072b2"), size=7)
    left, right = window.addPlot(), window.addPlot()
    left.addItem(scatter)
    left.setRange(xRange=(-4, 4), yRange=(-4, 4))
    right.setRange(xRange=(0, 500), yRange=(0, 1))
    line = right.plot()

    def move():
        scatter.setData(pos=points + 0.01 * np.sin(len(moments) + points))
        line.setData(curve * (1 + 0.01 * np.sin(len(moments))))

    timer = QTimer(interval=0)
    timer.timeout.connect(move)
    window.show()
    timer.start()
    run_for(2)
    return 1e3 * float(np.median(np.diff(moments[20:])))


class Watched:
    """The real window, with the moments at which its map was painted."""

    def __init__(self):
        application()
        from explorer.gui.plots.map.plot import MapPlot
        from explorer.gui.shell.window import Window

        self.paints = timing_paints(MapPlot)
        self.window = Window()
        self.state, self.player = self.window.state, self.window.state.player
        self.plot = self.window.show_tab("train").map.plot
        self.window.resize(*SIZE)
        self.window.show()
        freeze_start_up()
        self.painted_after(lambda: self.window.opening.open_sample("reviews"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.state.close()

    def painted_after(self, act):
        """Milliseconds from `act` until the map of what it asked for has been painted."""
        started, shown = time.perf_counter(), []

        def note():
            shown.append(time.perf_counter())

        def done():
            idle = self.player.settled and self.state.worker.idle
            return idle and shown and self.paints and self.paints[-1] > shown[-1]

        self.player.frame_shown.connect(note)
        act()
        run_until(done)
        self.player.frame_shown.disconnect(note)
        return 1e3 * (next(at for at in self.paints if at > shown[-1]) - started)

    def open(self, paths):
        from explorer.project.loading import LoadRequest

        taken = self.painted_after(lambda: self.window.opening.open(LoadRequest(paths)))
        self.window.banner.hide()
        return taken

    def play(self):
        self.state.change(epochs=10_000)
        self.player.set_speed("max")
        self.player.play()


def playing(paths=REVIEWS, *, hover=False, **settings):
    """From one painted map to the next, at maximum speed.

    Spells of play take turns with the references, so that a slow spell of the machine hits both.
    """
    frames, rates, bare, fitted = [], [], [], []
    with Watched() as app:
        app.open(paths)
        app.state.change(**settings)
        for spell in range(5):
            bare.append(float(run_python("-c", BARE_FRAME)))
            app.play()
            if hover:
                QTest.mouseMove(
                    app.plot.viewport(), app.plot.rect().center() + QPoint(9, 9 + spell)
                )
            run_for(1)
            app.paints.clear()
            first, started = app.player.step, time.perf_counter()
            run_for(1.5)
            rates.append((app.player.step - first) / (time.perf_counter() - started))
            assert not hover or app.plot.called_out is not None
            frames += (1e3 * np.diff(app.paints)).tolist()
            app.player.pause()
            run_until(lambda: app.player.settled)
            if paths is REVIEWS and not settings:
                fitted.append(float(run_python("-c", PARTIAL_FIT)))
    return {
        "median": [np.median(frames), np.median(bare)],
        "slowest": [np.percentile(frames, 99), np.median(bare)],
        "steps": [np.median(rates), np.median(fitted or [0])],
    }


def longest_freeze():
    """The longest that a 1 ms timer had to wait, while opening and then re-vectorising."""
    paths, ticks = recombined(100_000), []
    with Watched() as app:
        timer = QTimer(interval=1)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        app.open(paths)
        for change in ({"ngrams": 2}, {"values": "tfidf"}, {"ngrams": 1, "keep_case": True}):
            app.painted_after(lambda change=change: app.state.change(**change))
    return 1e3 * np.diff(ticks).max()


def slider():
    with Watched() as app:
        app.painted_after(app.player.go_to_end)
        control = app.window.findChild(QWidget, "learning_rate").slider
        return np.median(
            [app.painted_after(lambda at=at: control.setValue(at)) for at in range(15, 30)]
        )


def slowest_seek():
    with Watched() as app:
        app.open(REVIEWS)
        app.painted_after(app.player.go_to_end)
        steps = np.random.default_rng(0).integers(app.player.step, size=40).tolist()
        return max(app.painted_after(lambda step=step: app.player.seek(step)) for step in steps)


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def footprint(size):
    """Seconds to open, and the peak of memory after playing: on the sample, or `size` texts."""
    with Watched() as app:
        taken = app.open(recombined(size)) / 1e3 if size else 0
        app.play()
        run_for(4)
    return {
        "seconds": taken,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 976.6,
    }


def long_play(minutes):
    """Memory at the end, and after the first fifth of the time. The run never comes to its end."""
    with Watched() as app:
        app.open(recombined(10_000))
        app.play()
        run_for(12 * minutes)
        early = megabytes()
        run_for(48 * minutes)
        assert app.player.playing
        return [megabytes(), early]


def paused():
    """Milliseconds of processor time in three seconds."""
    with Watched() as app:
        app.play()
        run_for(1)
        app.player.pause()
        run_for(1)
        started = time.process_time()
        run_for(3)
        return 1e3 * (time.process_time() - started)
