"""SGD the slow way: dense, a text at a time, with nothing lazy and none of the engine's code."""

import math

import numpy as np

TIE = 1e-9


def loss_and_slope(z, y, output, loss):
    """For one text's scores z and its targets y of 0 and 1."""
    sign = np.where(y, 1.0, -1.0)
    if loss == "squared":
        return ((z - sign) ** 2).sum() / 2, z - sign
    if output == "sigmoid":
        if loss == "perceptron":
            return np.maximum(0, -sign * z).sum(), -sign * (sign * z <= TIE)
        if loss == "hinge":
            inside = sign * z < 1 - TIE
            return (1 - sign * z)[inside].sum(), -sign * inside
        assert loss == "cross-entropy", f"Define {loss} here."
        p = 1 / (1 + np.exp(-z))
        return np.logaddexp(0, -sign * z).sum(), p - y
    own = int(np.argmax(y))
    if loss == "cross-entropy":
        p = np.exp(z) / np.exp(z).sum()
        return -math.log(p[own]), p - y
    wrong = [k for k in range(len(z)) if k != own]
    rival = next(k for k in wrong if z[k] >= max(z[wrong]) - TIE)
    slope = np.zeros(len(z))
    lead = z[own] - z[rival]
    if loss == "ranking":
        close = [k for k in wrong if z[own] - z[k] < 1 - TIE]
        slope[close], slope[own] = 1, -len(close)
        return sum(1 - (z[own] - z[k]) for k in close), slope
    if loss in ("log", "perceptron"):
        pull = 1 / (1 + math.exp(lead)) if loss == "log" else float(lead <= TIE)
        slope[own], slope[rival] = -pull, pull
        return math.log(1 + math.exp(-lead)) if loss == "log" else max(0, -lead), slope
    assert loss == "hinge", f"Define {loss} here."
    if z[own] - z[rival] >= 1 - TIE:
        return 0.0, slope
    slope[own], slope[rival] = -1, 1
    return 1 - (z[own] - z[rival]), slope


def descend(x, y, output, settings, interventions=()):
    """W and b after `settings["epochs"]` passes over x, (texts, features), and y."""
    now = dict(settings)
    w, b = np.zeros((x.shape[1], y.shape[1])), np.zeros(y.shape[1])
    u, q, step = 0.0, np.zeros_like(w), 0
    for epoch in range(now["epochs"]):
        waiting = list(np.random.default_rng([now["seed"], epoch]).permutation(len(x)))
        while waiting:
            for change in (change for change in interventions if change.step == step):
                now.update(change.settings)
                if change.weights or {"penalty", "strength"} & set(change.settings):
                    u, q = 0.0, np.zeros_like(w)
                for weight in change.weights:
                    column = int(weight.column[1:]) if len(b) > 1 else 0
                    row = b if weight.feature is None else w[int(weight.feature[1:])]
                    row[column] = weight.value

            size = len(x) if now["batch_size"] == "all" else now["batch_size"]
            batch, waiting = waiting[:size], waiting[size:]
            slopes = np.array(
                [loss_and_slope(x[i] @ w + b, y[i], output, now["loss"])[1] for i in batch]
            )
            rate = now["learning_rate"] / (1 + epoch if now["schedule"] == "inverse" else 1)
            decay = max(0, 1 - 2 * rate * now["strength"]) if now["penalty"] == "l2" else 1
            w = decay * w - rate * x[batch].T @ slopes / len(batch)
            b = b - rate * slopes.mean(axis=0)
            if now["penalty"] == "l1":
                u += rate * now["strength"]
                moved = w.copy()
                moved[w > 0] = np.maximum(0, w - (u + q))[w > 0]
                moved[w < 0] = np.minimum(0, w + (u - q))[w < 0]
                w, q = moved, q + moved - w
            step += 1
    return w, b
