"""Frames of the real window, and of a bare pyqtgraph one."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from explorer.gui.app import application
from tests.benchmarks.corpora import REVIEWS

SIZE = (1600, 900)


def run_until(done):
    loop, timer = QEventLoop(), QTimer(interval=20)
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    loop.exec()


def run_for(seconds):
    end = time.perf_counter() + seconds
    run_until(lambda: time.perf_counter() > end)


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
    run_for(4)
    return float(np.median(np.diff(moments[20:])))


def open_window(paths, **settings):
    application()
    from explorer.gui.opening import Request
    from explorer.gui.window import Window

    window = Window()
    window.resize(*SIZE)
    window.show()
    window.opening.open(Request(paths, settings=settings))
    run_until(lambda: window.state.snapshot)
    window.banner.hide()
    return window


def playing(paths=REVIEWS, seconds=6):
    """From one painted map to the next, at maximum speed."""
    from explorer.gui.train.map_plot import MapPlot

    moments = timing_paints(MapPlot)
    window = open_window(paths, epochs=200)
    player = window.state.player
    player.set_speed("max")
    player.play()
    run_for(0.5)
    moments.clear()
    first, started = player.step, time.perf_counter()
    run_for(seconds)
    rate, frames = (player.step - first) / (time.perf_counter() - started), np.diff(moments)
    window.state.close()
    return {"median": np.median(frames), "slowest": np.percentile(frames, 99), "steps": rate}
