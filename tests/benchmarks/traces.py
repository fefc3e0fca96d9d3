"""Recording and checking a student's loop, which takes its texts from a dense array."""

from functools import partial

import numpy as np

from explorer.tracing.trace import Trace
from tests.benchmarks.engine import seconds

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.poisson(0.004, (3000, 5000)).astype(float), RANDOM.integers(0, 2, 3000)


def loop(steps, trace=None, bias_penalty=0.0):
    w, b = np.zeros(X.shape[1]), 0.0
    if trace:
        trace.record(w, b)
    for i in np.arange(steps) % len(Y):
        error = 1 / (1 + np.exp(-(X[i] @ w + b))) - Y[i]
        w = w - 0.1 * (error * X[i] + 0.002 * w)
        b = b - 0.1 * (error + bias_penalty * b)
        if trace:
            trace.record(w, b, batch=i)
    return trace


def batched_loop(steps, trace=None):
    w, b = np.zeros(X.shape[1]), 0.0
    if trace:
        trace.record(w, b)
    for rows in np.arange(32 * steps).reshape(steps, 32) % len(Y):
        x = X[rows]
        errors = 1 / (1 + np.exp(-(x @ w + b))) - Y[rows]
        w = w - 0.1 * (errors @ x / 32 + 0.002 * w)
        b = b - 0.1 * errors.mean()
        if trace:
            trace.record(w, b, batch=rows)


def new_trace():
    return Trace(X, Y, 0.1, penalty="l2", strength=0.001)


def checking():
    """The slower of a correct loop and one with a mistake."""
    traces = [loop(1000, new_trace(), bias_penalty) for bias_penalty in (0.0, 0.002)]
    assert [trace.check().mistakes for trace in traces] == [[], ["bias-penalised"]]
    return max(seconds(*(trace.check for trace in traces)))


def recording(steps, loop=loop):
    """The loop with a trace, and without. Making the trace, which copies X, is not counted."""
    traces = [new_trace() for _ in range(7)]
    times = seconds(lambda: loop(steps, traces.pop()), partial(loop, steps))
    return [1000 * time for time in times]
